"""With unscaled and offset features, `objective_` and `gap_` describe the returned model."""

import warnings

import numpy as np
import pytest
from common import B, C, D, E
from sklearn.exceptions import ConvergenceWarning

from msvm_edu import BinarySVC, ImportVectorSVC, MulticategorySVC
from msvm_edu.losses import Logistic, Psi, SquaredWestonWatkins

LOSSES = SquaredWestonWatkins(), B, C, D, E, Logistic(), Psi()
Y = np.arange(30) % 3


def survey(seed):
    """Age, income and a score."""
    return np.random.default_rng(seed).normal([40, 50_000, 0], [10, 20_000, 1], (30, 3))


def awkward(seed):
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(30, 3)) + rng.choice([0, 1, 4]) * rng.normal(size=(3, 3))[Y]
    return Z * 10.0 ** rng.integers(-2, 6, 3) + rng.choice([0, 1e3, 1e6, 1e9], 3)


def fitted(model, X):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        model.fit(X, Y)
    assert bool(caught) == (model.gap_ > model.tol)
    return model


def size(model):
    return max(abs(model.objective_), min(1, 30 * model.C))


def linear_objective(model, X):
    F = X @ model.coef_.T + model.intercept_
    return np.sum(model.coef_**2) / 2 + model.C * model.loss(F, Y).sum()


@pytest.mark.parametrize("seed", range(30))
def test_age_and_income(seed):
    model = MulticategorySVC(B, kernel="linear", C=100).fit(X := survey(seed), Y)
    assert linear_objective(model, X) == pytest.approx(model.objective_, rel=1e-12)
    assert model.gap_ <= 1e-6


@pytest.mark.parametrize("seed", range(42))
def test_the_solvers_agree_within_their_gaps(seed):
    X, loss = (awkward if seed % 3 else survey)(seed), LOSSES[seed % 7]
    settings = {"kernel": "linear", "C": 10.0 ** (seed % 5 - 2)}
    solvers = ["auto", "primal"]
    solvers += ["newton"] if loss == Logistic() else ["interior-point", "coordinate"]
    models = [fitted(MulticategorySVC(loss, solver=s, **settings), X) for s in solvers]
    values = [linear_objective(model, X) for model in models]
    for model, J in zip(models, values):
        allowed = (model.gap_ + 1e-9) * size(model)
        assert abs(J - model.objective_) <= allowed
        assert loss == Psi() or J - min(values) <= 2 * allowed  # ψ has local solutions


@pytest.mark.parametrize("seed", range(24))
def test_a_gram_matrix_with_huge_entries(seed):
    X, loss = survey(seed), LOSSES[seed % 6]
    K = X @ X.T
    model = fitted(MulticategorySVC(loss, kernel="precomputed", C=10.0 ** (seed % 4 - 1)), K)
    S, beta = model.support_, model.dual_coef_.T
    h = K[:, S] @ beta
    J = np.vdot(beta, h[S]) / 2 + model.C * loss(h + model.intercept_, Y).sum()
    assert abs(J - model.objective_) <= (model.gap_ + 1e-9) * size(model)


@pytest.mark.parametrize("seed", range(6))
def test_the_other_machines(seed):
    X = survey(seed)
    few = fitted(ImportVectorSVC(B, max_support=3, kernel="linear", C=100), X)
    assert linear_objective(few, X) == pytest.approx(few.objective_, rel=1e-11)
    signs = np.where(Y == 0, 1, -1)
    two = BinarySVC(kernel="linear", C=100).fit(X, signs)
    slack = np.maximum(1 - signs * (X @ two.coef_[0] + two.intercept_), 0)
    assert np.sum(two.coef_**2) / 2 + 100 * slack.sum() == pytest.approx(
        two.objective_, rel=1e-11
    )
