"""Problem in, Solution out. A solver knows nothing of labels or of scikit-learn."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np
from threadpoolctl import ThreadpoolController

from msvm_edu._solvers import choice, dca, smooth
from msvm_edu._solvers.problem import Options, Problem, Solution
from msvm_edu._solvers.program import convex_part

SOLVERS = ("auto", "interior-point", "coordinate", "primal", "dual")

_thread_pools = cache(ThreadpoolController)


def solve(problem: Problem, options: Options, starts: Iterable[np.ndarray] = ()) -> Solution:
    """Minimise J. Only a non-convex loss reads `starts`, the scores to begin DCA from."""
    formula = problem.formula
    if not formula.is_piecewise_linear and options.solver not in ("auto", "primal"):
        raise ValueError(
            f"solver={options.solver!r} needs a piecewise-linear loss, and this one uses "
            "square, exp or logsumexp. Use solver='primal' or solver='auto'."
        )
    choice.check_size(problem, options.solver)
    # NumPy and SciPy each bring their own threads, which get in each other's way: on two
    # cores, small factorisations took 15 times as long. Threads also vary the last digits.
    with _thread_pools().limit(limits=1, user_api="blas"):
        if formula.has_concave_part:
            return dca.solve(problem, starts, partial(choice.solve, options=options), options)
        if formula.is_piecewise_linear:
            fit = choice.solve(convex_part(problem), None, options)
        else:
            fit = smooth.solve(problem, options)
    return replace(fit, history=(fit.objective,))
