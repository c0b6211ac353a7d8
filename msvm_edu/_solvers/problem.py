"""What a solver is given, and what it returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from msvm_edu._clarabel import SolverFailure
from msvm_edu._formula import Formula
from msvm_edu._kernels import Gram


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise J = ½ Σ_j ‖h_j‖² + Σ_i C_i V(f(x_i), y_i), where f = b + h sums to zero."""

    gram: Gram
    y: np.ndarray  # classes 0, …, k − 1
    C: np.ndarray  # C_i = C w_i > 0
    formula: Formula
    fit_intercept: bool
    least_size: float = 1.0  # J is measured against its own size, but never a smaller one

    @property
    def unit(self) -> float:
        """The natural size of J and of the scores, which shrink together at small C."""
        return min(self.least_size, float(self.C.sum()))

    @property
    def pieces(self) -> int:
        """The most multipliers that a point has in the dual."""
        formula = self.formula
        if not formula.is_piecewise_linear:
            return 2 * formula.k  # tangent planes
        bounds = 0 if formula.floor is None else formula.k
        return bounds + max(sum(map(len, table.plus)) for table in formula.tables)

    def loss(self, F: np.ndarray) -> float:
        """Σ_i C_i V(F_i, y_i)."""
        return float(self.C @ self.formula.values(F, self.y))

    def size(self, J: float) -> float:
        """What a gap is relative to."""
        return max(abs(J), self.unit)


@dataclass(frozen=True)
class Options:
    """How to solve."""

    solver: str
    tol: float
    max_iter: int | None
    max_dca_steps: int
    verbose: bool

    def report(self, solver: str, n_iter: int, gap: float) -> None:
        if self.verbose:
            print(f"{solver} {n_iter:5d}: gap about {gap:.1e}", flush=True)


@dataclass(frozen=True, eq=False)
class Solution:
    """The fit f = b + Σ_i β_i K(x_i, ·), with a certificate."""

    beta: np.ndarray  # (n, k), with zero rows off the support
    b: np.ndarray  # (k,)
    F: np.ndarray  # the training scores
    penalty: float  # ½ Σ_j ‖h_j‖²
    objective: float  # J
    gap: float  # J − D over the size of J; in DCA, of the last convex problem
    alpha: np.ndarray  # the feasible dual point whose value is D
    solver: str
    n_iter: int
    history: tuple[float, ...] = ()  # J after each DCA step
    settled: bool = True  # False if DCA ran out of steps


def first_good(fits: Iterable[Solution], is_good: Callable[[Solution], bool]) -> Solution:
    """The first fit that is good enough or, failing that, the best."""

    def rank(fit: Solution) -> tuple[float, float]:
        return min(fit.gap, 0.01), fit.objective  # large gaps say little about which is better

    best = None
    for fit in fits:
        if is_good(fit):
            return fit
        best = fit if best is None else min(best, fit, key=rank)
    if best is None:
        raise SolverFailure("no feasible point of the dual")
    return best
