import cvxpy as cp
import numpy as np
import pytest
from common import SOLVERS, D, E, sample
from sklearn.datasets import load_digits
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel
from sklearn.utils.estimator_checks import parametrize_with_checks

from msvm_edu import ImportVectorSVC, MulticategorySVC, datasets
from msvm_edu.losses import Logistic, Psi

X, y = sample(40)


def least_J(loss, K, y, S):
    """The best J on the points S, from a linear machine on an eigenbasis of their span."""
    values, vectors = np.linalg.eigh(K[np.ix_(S, S)])
    return (
        MulticategorySVC(loss, kernel="linear")
        .fit(K[:, S] @ vectors / np.sqrt(values), y)
        .objective_
    )


@pytest.mark.filterwarnings("ignore:The classes .* have no weight")
@parametrize_with_checks([ImportVectorSVC(D, max_support=4)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_fit_is_the_best_on_its_points(solver):
    model, K = (
        ImportVectorSVC(max_support=5, gamma=1, solver=solver).fit(X, y),
        rbf_kernel(X, gamma=1),
    )
    S, beta, b = model.support_, cp.Variable((5, 3)), cp.Variable((1, 3))
    F = K[:, S] @ beta + np.ones((len(y), 1)) @ b
    J = cp.sum_squares(np.linalg.cholesky(K[np.ix_(S, S)]).T @ beta) / 2 - cp.sum(
        cp.multiply(np.eye(3)[y], F)
    )
    best = cp.Problem(cp.Minimize(J), [F >= -1, cp.sum(beta, axis=1) == 0, cp.sum(b) == 0])
    assert model.objective_ == pytest.approx(
        best.solve(cp.CLARABEL, canon_backend="SCIPY"), rel=1e-6
    )


@pytest.mark.parametrize("loss", [E, D, Logistic()])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "precomputed"])
def test_the_attributes_give_back_the_scores_and_j(loss, kernel):
    Z, labels = np.r_[X, X] + 2, np.r_[y, y]  # every row twice, away from the origin
    K = pairwise_kernels(Z, metric="linear" if kernel == "linear" else "rbf")
    Z = K if kernel == "precomputed" else Z
    model = ImportVectorSVC(loss, max_support=7, kernel=kernel, gamma="auto").fit(Z, labels)
    S, beta = model.support_, model.dual_coef_.T
    F = K[:, S] @ beta + model.intercept_
    assert len(S) == (2 if kernel == "linear" else 7) and model.gap_ <= 1e-6
    assert model.class_scores(Z) == pytest.approx(F, abs=1e-9)
    assert model.objective_ == pytest.approx(
        np.sum(beta * (K[np.ix_(S, S)] @ beta)) / 2 + loss(F, labels).sum()
    )
    assert loss != E or F.min() >= -1 - 1e-6


def test_with_enough_points_it_is_the_full_fit():
    thin, full = ImportVectorSVC(max_support=99).fit(X, y), MulticategorySVC(E).fit(X, y)
    assert thin.objective_ == pytest.approx(full.objective_, rel=1e-5)
    assert thin.class_scores(X).min() >= -1 - 1e-6


@pytest.mark.parametrize("size", [3, 6, 15])
@pytest.mark.parametrize("loss", [E, D])
@pytest.mark.parametrize("name", ["blobs", "rings", "digits"])
def test_the_greedy_choice_beats_the_median_of_ten_random_ones(name, loss, size):
    Z, labels = (
        getattr(datasets, name)(75)
        if name != "digits"
        else (a[:100] for a in load_digits(return_X_y=True))
    )
    K, rng = rbf_kernel(Z, gamma=1 / Z.var(axis=0).sum()), np.random.default_rng(0)
    random = [least_J(loss, K, labels, rng.permutation(len(K))[:size]) for _ in range(10)]
    greedy = ImportVectorSVC(loss, max_support=size, kernel="precomputed").fit(K, labels)
    assert greedy.objective_ < np.median(random)


def test_refusals_and_degenerate_data():
    for size in 0, 2.5, None:
        with pytest.raises(ValueError, match="max_support must be"):
            ImportVectorSVC(max_support=size).fit(X, y)
    with pytest.raises(ValueError, match="only a convex loss"):
        ImportVectorSVC(Psi(), max_support=3).fit(X, y)
    for kernel in "linear", "rbf":
        model = ImportVectorSVC(max_support=3, kernel=kernel).fit(0 * X, y)
        assert model.predict(X[:1] * 0) == [0]
