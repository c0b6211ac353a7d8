"""Newton's method against cvxpy, for every kind of smooth loss."""

import numpy as np
import pytest
from common import SMOOTH, D, assert_solves, own, random_problem, sample
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression

from msvm_edu import MulticategorySVC
from msvm_edu.losses import Logistic, square


@pytest.mark.parametrize("seed", range(4 * len(SMOOTH)))
def test_it_agrees_with_cvxpy_and_no_gap_understates(seed):
    X, y, w, settings = random_problem(seed)
    settings["loss"] = list(SMOOTH.values())[seed % len(SMOOTH)]
    optimum = MulticategorySVC(solver="primal", **settings).fit(X, y, w).objective_
    assert_solves("newton", settings, X, y, w, optimum, max_iter=2 + seed % 5)


@pytest.mark.parametrize("load", [load_wine, load_iris])
def test_probabilities_agree_with_logistic_regression_on_raw_features(load):
    X, y = load(return_X_y=True)
    ours = MulticategorySVC(Logistic(), kernel="linear", solver="newton").fit(X, y)
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("name", ["logistic", "squared (c)"])
def test_a_kernel_fit_equals_a_linear_one_on_the_kernel_s_features(name):
    X, y = sample(900)
    features = np.column_stack([X**2, np.sqrt(2) * X.prod(axis=1)])
    kernel = MulticategorySVC(
        SMOOTH[name], kernel="poly", degree=2, gamma=1, solver="newton"
    ).fit(X, y)
    linear = MulticategorySVC(SMOOTH[name], kernel="linear", solver="newton").fit(features, y)
    assert kernel.class_scores(X) == pytest.approx(linear.class_scores(features), abs=1e-4)


def test_a_point_that_pays_nothing_is_no_support_vector():
    X, y = sample(200)
    model = MulticategorySVC(loss := SMOOTH["squared (c)"]).fit(X, y)
    assert list(model.support_) == list(np.flatnonzero(loss(model.class_scores(X), y)))
    assert len(model.support_) < len(y)


def test_refusals():
    X, y = sample()
    with pytest.raises(ValueError, match="needs a smooth loss"):
        MulticategorySVC(D, solver="newton").fit(X, y)
    unbounded = own(lambda f, y: square(f[0]) + f[2] - f[1])
    for solver in "auto", "newton":
        with pytest.raises(ValueError, match="bounded below"):
            MulticategorySVC(unbounded, solver=solver).fit(X, y)
