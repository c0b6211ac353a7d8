"""Losses, data and checks that many tests share."""

import warnings

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels

from msvm_edu import MulticategorySVC, datasets
from msvm_edu.losses import (
    Bounded,
    CrammerSinger,
    LeeLinWahba,
    Logistic,
    Loss,
    Naive,
    Psi,
    SquaredWestonWatkins,
    Truncated,
    WestonWatkins,
    exp,
    hinge,
    huber,
    logsumexp,
    maximum,
    minimum,
    rivals,
    square,
)

A, B, C, D, E = CONVEX = Naive(), LeeLinWahba(), WestonWatkins(), CrammerSinger(), Bounded()
NONCONVEX = Truncated(D, -0.5), Truncated(B, -0.5), Psi()
SOLVERS = "primal", "dual", "interior-point", "coordinate"
MACHINES = [(loss, solver) for loss in CONVEX + NONCONVEX for solver in SOLVERS]
MACHINES += [(Logistic(), "primal"), (Logistic(), "newton")]


def own(formula, **methods):
    """A learner's loss, from a function of (f, y)."""
    return type("Own", (Loss,), {"formula": lambda self, f, y: formula(f, y), **methods})()


SMOOTH = {
    "logistic": Logistic(),
    "squared (c)": own(lambda f, y: sum(square(hinge(1 - f[y] + r)) for r in rivals(f, y))),
    "huber (b)": own(lambda f, y: sum(huber(hinge(1 + r), 0.5) for r in rivals(f, y))),
    "exponential, with costs": own(lambda f, y: (1 + y) * exp(-f[y]) + exp(f[0] - 1) / 3),
    "free least squares": own(
        lambda f, y: sum(square(f[j] - (j == y)) for j in range(len(f))),
        sums_to_zero=lambda self: False,
    ),
    "nested": own(lambda f, y: huber(hinge(logsumexp(rivals(f, y)) - f[y] + 1))),
    "squared (d), with kinks": own(lambda f, y: square(D.formula(f, y))),
    "a hinge beside a square": own(lambda f, y: hinge(1 - f[y]) + square(f[0]) / 4),
    "with a floor": own(lambda f, y: square(2 - f[y]), floor=lambda self, k: -0.5),
}


SQUARED = {
    "default": SquaredWestonWatkins(),
    "(b)": own(lambda f, y: sum(hinge(1 + r) ** 2 for r in rivals(f, y)) / 3),
    "(d)": SMOOTH["squared (d), with kinks"],
    "with costs": own(
        lambda f, y: sum(
            (1 + j + y) * square(hinge(2 + j + 2 * f[j] - f[y]))
            for j in range(len(f))
            if j != y
        )
    ),
    "free one-vs-rest": own(
        lambda f, y: sum(square(hinge(1 + (-1) ** (j == y) * f[j])) for j in range(len(f))),
        sums_to_zero=lambda self: False,
    ),
    "beside a hinge and a floor": own(
        lambda f, y: square(minimum(f[y] - 1, 0)) + hinge(f[0]) - f[y] / 4,
        floor=lambda self, k: -0.5,
    ),
}


def sample(n=30, k=3, seed=0):
    return tuple(datasets.blobs(n, k, spread=0.8, random_state=seed))


def centred(F):
    return F - np.mean(F, axis=-1, keepdims=True)


def random_loss(rng, k, is_free):
    """A sum of maxima whose number and sizes differ from class to class; perhaps a floor."""
    tables = [
        [rng.integers(-2, 3, (rng.integers(1, 4), k + 1)) for _ in range(rng.integers(0, 3))]
        for _ in range(k)
    ]
    floor = rng.choice([None, None, -1, -0.25])

    def formula(f, y):
        hinges = (
            [c + sum(a_j * f_j for a_j, f_j in zip(a, f)) for c, *a in t] for t in tables[y]
        )
        return maximum(0, 1 - f[y]) + sum(maximum(0, *pieces) for pieces in hinges)

    return own(formula, floor=lambda self, k: floor, sums_to_zero=lambda self: not is_free)


def random_problem(seed, n=None):
    rng = np.random.default_rng(seed)
    k, n = rng.integers(2, 6), n or rng.integers(15, 50)
    y = np.r_[np.arange(k), rng.choice(k, n - k, p=rng.dirichlet(np.full(k, 3)))]
    X = rng.normal(size=(k, d := rng.integers(1, 7)))[y] + rng.normal(size=(n, d))
    settings = {
        "loss": CONVEX[seed // 2 % 5] if seed % 2 else random_loss(rng, k, seed % 6 == 0),
        "kernel": str(rng.choice(["linear", "rbf", "poly"])),
        "C": 10 ** rng.uniform(-3, 0.5),
        "fit_intercept": bool(rng.integers(2)),
    }
    settings |= {"gamma": 1 / d, "degree": 2, "coef0": 1}
    return X, y, rng.uniform(0.3, 2, n), settings


def objective(model, X, y, w):
    """J from the model's public attributes, after checking that it obeys the floor."""
    parameters = {"gamma": model.gamma, "degree": 2, "coef0": 1}
    K = pairwise_kernels(X, metric=model.kernel, filter_params=True, **parameters)
    beta = np.zeros((len(y), len(model.classes_)))
    beta[model.support_] = model.dual_coef_.T
    F = K @ beta + model.intercept_
    assert F.min() >= (model.loss.floor(F.shape[1]) or -np.inf) - 1e-6
    return np.sum(beta * (K @ beta)) / 2 + model.C * w @ model.loss(F, y)


def assert_certified(model, X, y, w, optimum):
    size = max(abs(model.objective_), min(1, model.C * w.sum()))
    assert objective(model, X, y, w) == pytest.approx(model.objective_, abs=1e-9 * size)
    assert -1e-8 <= (model.objective_ - optimum) / size <= model.gap_ + 1e-10


def assert_solves(solver, settings, X, y, w, optimum, max_iter):
    """The solver finds the optimum; and if it is stopped early, its gap is still true."""
    model = MulticategorySVC(solver=solver, **settings).fit(X, y, w)
    assert model.gap_ <= 1e-6 and model.solver_ == solver
    assert_certified(model, X, y, w, optimum)
    for early in {"max_iter": 1}, {"max_iter": max_iter}, {"tol": 0.05}:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            model = MulticategorySVC(solver=solver, **settings, **early).fit(X, y, w)
        assert bool(caught) == (model.gap_ > model.tol)
        assert_certified(model, X, y, w, optimum)
