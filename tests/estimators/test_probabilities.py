import numpy as np
import pytest
from common import SMOOTH, SQUARED, B, centred, sample
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from msvm_edu import BinarySVC, MulticategorySVC, population
from msvm_edu._estimators.probabilities import (
    inverse_link,
    probabilities,
    stationary_distribution,
)
from msvm_edu.losses import Logistic, SquaredWestonWatkins

LOSS = SquaredWestonWatkins()
rng = np.random.default_rng(0)


@pytest.mark.parametrize("k", [2, 3, 5, 30])
@pytest.mark.parametrize("spread", [0.01, 0.5, 3, 1e12])
def test_the_scores_minimise_the_risk_at_their_probabilities(k, spread):
    F = centred(np.random.default_rng(k).normal(0, spread, (40, k)))
    P = stationary_distribution(F)
    assert P.min() >= 0 and P.sum(axis=1) == pytest.approx(1, abs=1e-14)
    slopes = sum(P[:, [y]] * LOSS.gradient(F, y) for y in range(k))
    assert slopes == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("p", [[0.4, 0.35, 0.25], [0.7, 0.3, 0], [0.3, 0.3, 0.3, 0.1]])
def test_they_invert_the_population_minimiser(p):
    (f,) = population.minimizers(LOSS, p).pieces[0].vertices
    assert stationary_distribution(np.array([f], float))[0] == pytest.approx(p, abs=1e-4)


def test_a_class_a_whole_margin_behind_gets_exactly_zero():
    P = stationary_distribution(np.array([[0.5, 0, -1.25], [2, 1, 0.5]]))
    assert P[0] == pytest.approx([0.75, 0.25, 0]) and P[0, 2] == 0
    assert P[1].tolist() == [1, 0, 0]


@pytest.mark.parametrize("loss", [LOSS, Logistic()])
@pytest.mark.parametrize("nudge", [0, 1e-300, 1e-17, 1e-16, 1e-15])
def test_the_argmax_is_that_of_the_scores_at_ties_too(loss, nudge):
    F = rng.choice([0, 0, -0.3, -0.7], (3000, 5)) + nudge * rng.integers(-2, 3, (3000, 5))
    P = probabilities(inverse_link(loss, 5), F)
    assert (P.argmax(axis=1) == F.argmax(axis=1)).all()
    assert P.sum(axis=1) == pytest.approx(1, abs=1e-14)


def test_a_fit_recovers_the_frequencies_and_agrees_with_predict():
    counts = np.array([[50, 30, 20], [40, 40, 20], [10, 45, 45], [30, 30, 30]])
    X, y = np.repeat(np.eye(4), 3, axis=0), np.tile(["a", "b", "c"], 4)
    model = MulticategorySVC(C=1000).fit(X, y, counts.ravel())
    P = model.predict_proba(np.eye(4))
    assert pytest.approx(counts / counts.sum(axis=1, keepdims=True), abs=1e-4) == P
    assert (model.classes_[P.argmax(axis=1)] == model.predict(np.eye(4))).all()


def test_a_learners_copy_of_the_loss_has_them_too():
    X, y = sample()
    ours, theirs = (MulticategorySVC(V).fit(X, y) for V in (LOSS, SMOOTH["squared (c)"]))
    assert theirs.predict_proba(X) == pytest.approx(ours.predict_proba(X))


@pytest.mark.parametrize(
    "model", [MulticategorySVC(B), MulticategorySVC(SQUARED["with costs"]), BinarySVC()]
)
def test_any_other_loss_names_the_ways_out(model):
    X, y = sample(k=2)
    for _ in "unfitted", "fitted":
        assert not hasattr(model, "predict_proba")
        with pytest.raises(AttributeError, match=r"SquaredWeston.*Logistic.*CalibratedClassif"):
            model.predict_proba(X)
        model.fit(X, y)
    assert CalibratedClassifierCV(model).fit(X, y).predict_proba(X).shape == (30, 2)


def test_it_needs_a_fit_and_passes_through_a_pipeline():
    X, y = load_wine(return_X_y=True)
    with pytest.raises(NotFittedError):
        MulticategorySVC().predict_proba(X)
    P = make_pipeline(StandardScaler(), MulticategorySVC()).fit(X[::2], y[::2]).predict_proba(X)
    assert np.mean(P[1::2].argmax(axis=1) == y[1::2]) > 0.95
