"""A fit, with the value J of exactly the numbers that the estimator will keep."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from msvm_edu._kernels import Gram
from msvm_edu._solvers.model import Objective

Loss = Callable[[np.ndarray], float]

_ROUNDING = 1e-13


class Expansion(NamedTuple):
    """The function h = Σ_i β_i K(x_i, ·).

    A linear one predicts from its weights W = Xᵀβ. With unscaled features, that is a sum of
    large terms that cancel, so W is computed once, and everything else follows from it.
    """

    beta: np.ndarray
    W: np.ndarray | None
    h: np.ndarray  # at the training points

    @property
    def penalty(self) -> float:
        return (
            float(np.vdot(self.beta, self.h) if self.W is None else np.vdot(self.W, self.W)) / 2
        )


class Primal(NamedTuple):
    """A feasible fit, with its value. These are the first fields of a `Solution`."""

    beta: np.ndarray
    W: np.ndarray | None
    b: np.ndarray
    F: np.ndarray
    penalty: float
    J: float


def expand(gram: Gram, beta: np.ndarray, solver_weights: np.ndarray | None = None) -> Expansion:
    """The function with these coefficients.

    A solver's own weights on `gram.features` have more digits than Xᵀβ. They are used where
    the two differ only by rounding.
    """
    if not gram.is_linear:
        return Expansion(beta, None, gram.times(beta, keep_rows=False))
    W = gram.X.T @ beta
    if solver_weights is not None and gram.has_own_features:
        rounding = _ROUNDING * (abs(gram.X).T @ np.abs(beta).max(axis=1, keepdims=True))
        W = np.where(np.abs(W - solver_weights) <= rounding, solver_weights, W)
    return Expansion(beta, W, gram.X @ W)


def primal_at(
    objective: Objective, loss: Loss, function: Expansion, b: np.ndarray, stretch: float = 1.0
) -> Primal:
    """The fit h + b, stretched, and then shrunk as far as it must be to obey the floor."""
    t, F, floor = stretch, function.h + b, objective.formula.floor
    if floor is not None and t * F.min() < floor:
        t = float(floor) / F.min()  # towards f = 0, which obeys any floor
    beta, W = function.beta, function.W
    if t != 1:
        beta, W, F = t * beta, None if W is None else t * W, t * F
    penalty = t * t * function.penalty
    return Primal(beta, W, t * b, F, penalty, penalty + loss(F))


def polish(objective: Objective, loss: Loss, function: Expansion, b: np.ndarray) -> Primal:
    """A feasible fit near h + b, or as good."""
    best = primal_at(objective, loss, function, b)
    # At large C, a margin that misses 1 by rounding is dear, and a slight stretch cures it.
    for stretch in 1e-11, 1e-9, 1e-7:
        longer = primal_at(objective, loss, function, b, 1 + stretch)
        if longer.J >= best.J:
            break
        best = longer
    if objective.fit_intercept:
        # With balanced classes and small C, many intercepts are optimal, and most of them
        # drown h. So we prefer the one that centres the training scores, if it is optimal.
        mean = objective.C @ function.h / objective.C.sum()
        centred = primal_at(objective, loss, function, -mean)
        if best.J + 1e-13 * objective.size(best.J) >= centred.J:
            return centred
    return best
