"""Seeded random problems: every solver finds the same J, and no gap understates."""

import warnings

import numpy as np
import pytest
from common import (
    CONVEX,
    SOLVERS,
    assert_certified,
    assert_solves,
    objective,
    own,
    random_problem,
)
from sklearn.exceptions import ConvergenceWarning

from msvm_edu import MulticategorySVC, datasets
from msvm_edu.losses import CrammerSinger, LeeLinWahba, hinge, minimum

FLAT = [96, 426, 702]  # losses on free scores that are flat along a ray of intercepts


@pytest.mark.parametrize("seed", [*range(60), *FLAT])
def test_all_solvers_agree_and_no_gap_understates(seed):
    X, y, w, settings = random_problem(seed)
    optimum = objective(MulticategorySVC(solver="primal", **settings).fit(X, y, w), X, y, w)
    for solver in SOLVERS:
        assert_solves(solver, settings, X, y, w, optimum, max_iter=2 + seed % 5)


@pytest.mark.parametrize("seed", range(100, 120))
def test_our_solvers_agree_on_more_points_than_a_working_set_holds(seed):
    X, y, w, settings = random_problem(seed, n=520)
    optimum = MulticategorySVC(solver="interior-point", **settings).fit(X, y, w).objective_
    assert_certified(MulticategorySVC(**settings).fit(X, y, w), X, y, w, optimum)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = MulticategorySVC(solver="coordinate", max_iter=seed - 99, **settings).fit(
            X, y, w
        )
    assert_certified(model, X, y, w, optimum)


@pytest.mark.parametrize("loss", CONVEX)
def test_a_large_matrix_of_low_rank_is_factored_from_a_few_rows(loss):
    X, y = datasets.blobs(2100, spread=0.8)
    first, second = (
        MulticategorySVC(loss, C=0.02, gamma=0.1, solver=solver).fit(X, y)
        for solver in ("interior-point", "coordinate")
    )
    assert first.objective_ == pytest.approx(second.objective_, rel=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("C", [1e-4, 1, 1e3])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    "loss",
    [
        LeeLinWahba([[0, 1, 0], [1, 0, 0], [1, 1, 0]]),
        LeeLinWahba([[0, 0, 0], [1, 0, 0], [1, 0, 0]]),
        own(lambda f, y: hinge(1 + minimum(f[j] for j in range(3) if j != y))),
    ],
)
def test_a_loss_that_the_intercept_alone_brings_to_zero(loss, kernel, C, solver):
    model = MulticategorySVC(loss, C=C, kernel=kernel, solver=solver).fit(*datasets.blobs(30))
    assert model.objective_ == pytest.approx(0, abs=1e-6 * min(1, 30 * C))


@pytest.mark.parametrize("solver", ["auto", "primal", "dual"])
@pytest.mark.parametrize("scale", [1, 5, 50])
def test_a_class_with_exactly_half_the_labels_still_ties(scale, solver):
    """The optimum f = 0 is degenerate here, so the scores converge as the root of the gap."""
    counts = scale * np.array([[50, 30, 20], [20, 50, 30], [35, 20, 45]])
    X = np.repeat(np.eye(3), counts.sum(axis=1), axis=0)
    y = np.repeat(np.tile(range(3), 3), counts.ravel())
    assert (
        MulticategorySVC(CrammerSinger(), solver=solver).fit(X, y).top_classes(np.eye(3)).all()
    )
