"""Move a solver's multipliers to a feasible dual point, whose value bounds J from below."""

import numpy as np
from scipy import sparse

from msvm_edu._solvers.program import Program, plane


def feasible(program: Program, alpha: np.ndarray) -> np.ndarray | None:
    """A feasible point of the dual near α, or None if none is found."""
    hinges = program.hinges
    alpha = _within_caps(program, alpha)
    if not program.problem.fit_intercept:
        return alpha
    # A multiplier at one of its limits never moves. If the others are not enough, we free
    # them all, by mixing in a little of a point in the middle of the limits.
    room = np.where(hinges.is_bound, program.problem.C.mean(), hinges.cap)
    middle = (room / (1 + np.diff(hinges.S.indptr)))[hinges.owner]
    little = _imbalance(program, alpha)[1] / (middle.sum() or 1)
    for share in (0, min(little, 0.5), 0.5):
        if (balanced := _balance(program, alpha + share * (middle - alpha))) is not None:
            return balanced
    return None


def _within_caps(program: Program, alpha: np.ndarray) -> np.ndarray:
    hinges, alpha = program.hinges, np.maximum(alpha, 0)
    return alpha / np.maximum(1, hinges.S @ alpha / hinges.cap)[hinges.owner]


def _imbalance(program: Program, alpha: np.ndarray) -> tuple[np.ndarray, float]:
    """Σ_i β_i in the plane's coordinates, and by how much it exceeds its rounding error."""
    n, k = program.G.shape
    pull = (program.hinges.At @ alpha).reshape(n, k)
    residual = -plane(k) @ (np.ones(n) @ (program.G + pull))
    # The unit matters where the only feasible multipliers are 0, which rescaling never reaches.
    rounding = 1e-14 * (np.abs(pull).sum() + np.abs(program.G).sum() + program.problem.unit)
    return residual, max(0, np.abs(residual).max() - rounding)


def _balance(program: Program, alpha: np.ndarray) -> np.ndarray | None:
    """Make Σ_i β_i = 0 by rescaling the multipliers, so that they keep their limits.

    Each α_r changes by the share λ·(a_r − ā), where a_r is the slope of its piece, and ā
    the mean slope Σ α a / cap of its hinge. Then Σβ changes by −Hλ, for a small matrix H.
    """
    hinges, k = program.hinges, program.G.shape[1]
    a, Q = hinges.slopes(k), plane(k)
    for _ in range(40):
        residual, excess = _imbalance(program, alpha)
        if not excess:
            return alpha
        weighted = _scale_rows(a, alpha)
        totals = hinges.S @ weighted
        means = _scale_rows(totals, 1 / hinges.cap)
        second_moment = (a.T @ weighted).toarray()
        H = Q @ (second_moment - (totals.T @ means).toarray()) @ Q.T
        values, vectors = np.linalg.eigh(H)
        movable = vectors[:, usable := values > 1e-14 * np.abs(second_moment).max()]
        if np.linalg.norm(residual @ movable) < np.linalg.norm(residual) / 2:
            return None
        lam = Q.T @ movable @ (residual @ movable / values[usable])
        mean = means @ lam
        share = a @ lam - mean[hinges.owner]
        # What a hinge leaves unused of its cap changes by the share −λ·ā.
        unused = hinges.S @ alpha < hinges.cap * (1 - 1e-14)
        steepest = max(np.max(-share * (alpha > 0)), np.max(mean * unused))
        alpha = _within_caps(program, alpha * (1 + share / max(1, 1.001 * steepest)))
    return None


def _scale_rows(M: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    data = M.data * np.repeat(factors, np.diff(M.indptr))
    return sparse.csr_array((data, M.indices, M.indptr), shape=M.shape)
