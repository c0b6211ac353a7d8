"""Smooth convex losses: the primal in cvxpy, certified through tangent planes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from msvm_edu._clarabel import SolverFailure
from msvm_edu._formula.convex import convex_values
from msvm_edu._solvers import dual
from msvm_edu._solvers.certificate import certify
from msvm_edu._solvers.hinges import Template, lay_out
from msvm_edu._solvers.modelled import scales
from msvm_edu._solvers.primal import Model
from msvm_edu._solvers.problem import Options, Problem, Solution, first_good
from msvm_edu._solvers.program import Program, bounded

# Tangent planes a step from the fit lie within about its square of the loss. The optimum
# must be among them, so a loss with kinks, or an inaccurate fit, needs more of them.
_STEPS = ((1e-4,), (1e-7, 1e-5, 1e-3), (1e-7, 1e-5, 1e-3, 0.1, 3.0), (30.0,))


def solve(problem: Problem, options: Options) -> Solution:
    """Fit a smooth loss.

    A convex loss lies above its tangent planes. So the dual of the problem with the loss
    replaced by a few planes round the fit gives a true lower bound on J.
    """
    s = scales(problem)[0]
    model, loss = Model(problem, s), 0
    for j, V in enumerate(problem.formula.expressions):
        rows = np.flatnonzero(problem.y == j)
        loss += problem.C[rows] @ convex_values(V, model.F[rows])
    floor = problem.formula.floor
    bounds = [] if floor is None else [float(floor) <= model.F]
    n_iter = model.minimise(loss, bounds, options.max_iter)
    W, b = model.fit()

    def fits() -> Iterator[Solution]:
        for steps in _STEPS:
            below = _tangent_program(problem, problem.gram.features @ W + b, steps)
            with suppress(SolverFailure):
                point = replace(dual.solve(below, s, None), solver="primal", n_iter=n_iter)
                yield certify(below, replace(point, W=W, b=b), options.tol, problem.loss)

    return first_good(fits(), lambda fit: fit.gap <= options.tol)


def _tangent_program(problem: Problem, F: np.ndarray, steps: tuple[float, ...]) -> Program:
    """The problem with each loss replaced by its highest plane at F_i and a step from it."""
    n, k = F.shape
    moves = np.vstack([sign * step * (np.eye(k) - 1 / k) for step in steps for sign in (1, -1)])
    centre = _planes(problem, F)
    # The highest plane is the one at the centre, plus a hinge of the differences.
    rest = np.stack([_planes(problem, F + move) - centre for move in moves], axis=1)
    size = np.maximum(np.abs(rest).max(axis=(1, 2)), 1e-12)
    rest /= size[:, None, None]
    templates = [
        bounded(Template(r, [len(r)], [s]), problem.formula) for r, s in zip(rest, size)
    ]
    hinges = lay_out(templates, np.arange(n), problem.C)
    weighted = problem.C[:, None] * centre
    return Program(problem, weighted[:, 0].sum(), weighted[:, 1:], hinges)


def _planes(problem: Problem, F: np.ndarray) -> np.ndarray:
    """Rows (c, a) of the tangent planes c + a·f of V(·, y_i) at F_i."""
    a = problem.formula.gradients(F, problem.y)
    return np.column_stack([problem.formula.values(F, problem.y) - np.sum(a * F, axis=1), a])
