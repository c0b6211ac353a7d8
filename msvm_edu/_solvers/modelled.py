"""Run the cvxpy solvers, at other scalings where the first loses digits."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from msvm_edu._clarabel import SolverFailure
from msvm_edu._solvers.certificate import certify
from msvm_edu._solvers.problem import Options, Problem, Solution, first_good
from msvm_edu._solvers.program import Iterate, Program

Model = Callable[[Program, float, int | None], Iterate]


def solve(model: Model, program: Program, options: Options) -> Solution:
    def fits() -> Iterator[Solution]:
        for s in scales(program.problem):
            with suppress(SolverFailure):
                yield certify(program, model(program, s, options.max_iter), options.tol)

    def is_good(fit: Solution) -> bool:
        options.report(fit.solver, fit.n_iter, fit.gap)
        return fit.gap <= min(options.tol, 1e-9) or fit.n_iter == options.max_iter

    return first_good(fits(), is_good)


def scales(problem: Problem) -> list[float]:
    """Numbers s by which a solver may divide J, in the order in which to try them.

    Multiplying K by s and dividing C by s changes no score, but it decides which digits a
    solver sees. The first s suits a J that is mostly loss. The others suit a hard margin,
    where J is mostly penalty, and far below C.
    """
    C = float(problem.C.mean())
    hardness = C * float(problem.gram.diagonal.mean())
    return [C, C / hardness**0.5, C / hardness] if hardness > 100 else [C]


def bytes_needed(problem: Problem) -> float:
    """Rounded up from the measured peaks of cvxpy and Clarabel."""
    n, k = len(problem.y), problem.formula.k
    return n * (k * (150 * problem.gram.max_rank + 800 * k) + 500 * problem.pieces)
