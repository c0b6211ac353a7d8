"""Fits to the same points, one after another, as along a grid of C."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from msvm_edu._kernels import Gram
from msvm_edu._solvers.model import Objective, Solution


class LastFit:
    """What the next fit may reuse: the kernel's values, and a solution to start from."""

    def __init__(self, objective: Objective, solution: Solution) -> None:
        self.objective, self.solution = objective, solution

    def gram_for(self, gram: Gram) -> Gram:
        """The last Gram matrix, with all that it has computed, if it is the same."""
        last = self.objective.gram
        # A function may have changed its mind.
        if (
            gram.kernel != last.kernel
            or callable(gram.kernel.kind)
            or not _same(gram.X, last.X)
        ):
            return gram
        return last

    def start_for(self, objective: Objective) -> Solution | None:
        """The last solution, made feasible, if only the weights C_i differ."""
        last = self.objective
        is_alike = (
            objective.gram is last.gram
            and objective.formula.is_same(last.formula)
            and objective.fit_intercept == last.fit_intercept
            and np.array_equal(objective.y, last.y)
        )
        if not is_alike:
            return None
        shrink = min(1, (objective.C / last.C).min())
        return replace(self.solution, alpha=shrink * self.solution.alpha)


def _same(A: np.ndarray, B: np.ndarray) -> bool:
    if A.shape != B.shape or sparse.issparse(A) != sparse.issparse(B):
        return False
    return not (A != B).sum()
