"""Squared hinges in the dual, against cvxpy, and against Newton's method on the formula."""

import numpy as np
import pytest
from common import (
    SMOOTH,
    SOLVERS,
    SQUARED,
    C,
    assert_certified,
    assert_solves,
    own,
    random_problem,
    sample,
)
from scipy import sparse
from sklearn.svm import LinearSVC

from msvm_edu import MulticategorySVC, datasets
from msvm_edu._solvers.backends.coordinate import ascent
from msvm_edu._solvers.model.hinges import Hinges
from msvm_edu.losses import SquaredWestonWatkins, hinge, square


@pytest.mark.parametrize("seed", range(6 * len(SQUARED)))
def test_all_solvers_agree_and_no_gap_understates(seed):
    X, y, w, settings = random_problem(seed)
    settings["loss"] = list(SQUARED.values())[seed % len(SQUARED)]
    optimum = MulticategorySVC(solver="primal", **settings).fit(X, y, w).objective_
    assert_certified(
        MulticategorySVC(solver="newton", **settings).fit(X, y, w), X, y, w, optimum
    )
    for solver in SOLVERS:
        assert_solves(solver, settings, X, y, w, optimum, max_iter=2 + seed % 5)


@pytest.mark.parametrize("name", SQUARED)
def test_the_shape_of_the_formula_chooses_coordinate_ascent(name):
    assert MulticategorySVC(SQUARED[name]).fit(*sample(90)).solver_ == "coordinate"


@pytest.mark.parametrize(
    "loss",
    [
        SMOOTH["free least squares"],
        SMOOTH["huber (b)"],
        own(lambda f, y: square(hinge(1 - f[y]) + hinge(f[y] - 2))),
        own(lambda f, y: square(1 + hinge(1 - f[y]))),
    ],
)
def test_other_squares_go_to_newtons_method(loss):
    assert MulticategorySVC(loss).fit(*sample()).solver_ == "newton"
    with pytest.raises(ValueError, match="needs a sum of hinges and squared hinges"):
        MulticategorySVC(loss, solver="coordinate").fit(*sample())


def test_a_squared_hinge_with_a_negative_weight_is_refused():
    with pytest.raises(ValueError, match="visibly convex"):
        MulticategorySVC(own(lambda f, y: -square(hinge(f[y])))).fit(*sample())


def test_the_default_is_squared_weston_watkins():
    assert MulticategorySVC().loss == SquaredWestonWatkins()
    F = np.random.default_rng(0).normal(size=(20, 4))
    by_hand = np.sum(np.maximum(1 - F[:, 2:3] + F, 0) ** 2, axis=1) - 1
    assert SquaredWestonWatkins()(F, 2) == pytest.approx(by_hand)


def test_two_classes_give_scikit_learns_squared_hinge():
    X, y = datasets.two_clouds(60, spread=1)
    ours = MulticategorySVC(kernel="linear", fit_intercept=False).fit(X, y)
    theirs = LinearSVC(C=2, fit_intercept=False, tol=1e-12).fit(X, y)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-4)


@pytest.mark.parametrize(("kernel", "n"), [("linear", 300), ("rbf", 300), ("rbf", 1200)])
def test_points_clear_of_the_margin_have_exact_zeros(kernel, n):
    X, y = sample(n)
    model = MulticategorySVC(kernel=kernel).fit(X, y)
    F = model.class_scores(X)
    margins = F[range(n), y] - np.where(np.eye(3)[y], -np.inf, F).max(axis=1)
    assert set(np.flatnonzero(margins < 0.99)) <= set(model.support_)
    assert set(model.support_) <= set(np.flatnonzero(margins < 1.01))
    assert (margins > 1.01).any()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_sparse_input_gives_the_dense_fit(kernel):
    X = sparse.random_array((150, 900), density=0.01, format="csr", random_state=0)
    y = np.arange(150) % 4
    first, second = (MulticategorySVC(kernel=kernel).fit(Z, y) for Z in (X, X.toarray()))
    assert first.solver_ == "coordinate"
    assert first.objective_ == pytest.approx(second.objective_, rel=1e-6)


def test_a_warm_start_survives_a_change_of_solver():
    X, y = sample(90)
    model = MulticategorySVC(warm_start=True)
    for solver in "newton", "coordinate", "interior-point", "auto", "newton", "auto":
        cold = MulticategorySVC(C=2 * model.C, solver="dual").fit(X, y)
        model.set_params(C=cold.C, solver=solver).fit(X, y)
        assert model.objective_ == pytest.approx(cold.objective_, rel=1e-6)


def many_classes(n, k):
    rng, y = np.random.default_rng(0), np.arange(n) % k
    return 1.5 * rng.normal(size=(k, 8))[y] + rng.normal(size=(n, 8)), y


@pytest.mark.parametrize("drops_too_many", [False, True])
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("loss", [SquaredWestonWatkins(), C])
def test_dropping_hinges_changes_no_optimum(loss, fit_intercept, drops_too_many, monkeypatch):
    X, y = many_classes(1100, 20)
    model = MulticategorySVC(loss, gamma=0.04, fit_intercept=fit_intercept)
    shrink, shares = ascent.Ascent.shrink, []

    def watched(self):
        with monkeypatch.context() as patch:
            if drops_too_many and not shares:  # every hinge that has no multiplier yet
                patch.setattr(Hinges, "pieces", lambda self, F: np.full(len(self.c), -np.inf))
            shrink(self)
        shares.append(1 if self.is_kept is None else self.is_kept.mean())

    with monkeypatch.context() as patch:
        patch.setattr(ascent, "_FEWEST_TO_SHRINK", np.inf)
        optimum = model.fit(X, y).objective_ * (1 - model.gap_)
    monkeypatch.setattr(ascent.Ascent, "shrink", watched)
    model.fit(X, y)
    assert shares[0] < 0.5 and (len(shares) > 1 or not drops_too_many)
    assert model.gap_ <= 1e-6 and model.objective_ == pytest.approx(optimum, rel=2e-6)


@pytest.mark.parametrize(
    ("name", "solver", "C"),
    [
        ("default", "interior-point", 10),
        ("(d)", "interior-point", 10),
        ("default", "auto", 1000),
    ],
)
def test_tiny_classes_with_balanced_weights(name, solver, C):
    y = np.repeat(range(6), [14, 80, 2, 2, 100, 1])
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    model = MulticategorySVC(SQUARED[name], C=C, class_weight="balanced", solver=solver)
    assert model.fit(X, y).gap_ <= 1e-6 and model.solver_ != "newton"
