"""Turn the point at which a solver stopped into a sparse, feasible, certified fit."""

from collections.abc import Callable, Iterator

import numpy as np

from msvm_edu._clarabel import SolverFailure
from msvm_edu._solvers.feasible import feasible
from msvm_edu._solvers.problem import Problem, Solution, first_good
from msvm_edu._solvers.program import Iterate, Program, centre

Loss = Callable[[np.ndarray], float]

# An interior-point method leaves tiny coefficients where the optimum has zeros. We drop
# those below the first of these shares of the largest that leaves the gap within `tol`.
_NEGLIGIBLE = (1e-6, 1e-9, 0.0)


def certify(program: Program, point: Iterate, tol: float, loss: Loss | None = None) -> Solution:
    """The fit at `point`, with its gap to a feasible dual point.

    J is the program's objective, unless another `loss` is given that lies above its own.
    """
    problem = program.problem
    if (alpha := feasible(program, point.alpha)) is None:
        raise SolverFailure("no feasible point of the dual")
    dense = program.beta(alpha)
    h = problem.gram.times(dense)
    D = program.constant + program.hinges.c @ alpha - np.vdot(dense, h) / 2

    def fit(beta: np.ndarray) -> Solution:
        scores = h if beta is dense else h + problem.gram.times(beta - dense)
        b = point.b
        if point.W is not None:  # with Σ β = 0, h may match Φ W only up to a constant
            b = b + np.mean(problem.gram.features @ point.W - scores, axis=0)
        t, b, penalty, J = _polish(problem, loss or program.loss, beta, scores, b)
        gap = float(abs(J - D)) / problem.size(J)  # only rounding can make J − D negative
        F = t * scores + b
        return Solution(t * beta, b, F, penalty, J, gap, alpha, point.solver, point.n_iter)

    candidates = _sparse_coefficients(problem, dense, point.W)
    best = first_good(map(fit, candidates), lambda fit: fit.gap <= tol)
    # A solver nears a degenerate optimum only as the root of the gap, which can hide a tie.
    # The usual one is h = 0, where a class has exactly half of the labels.
    if 1e-6 < np.abs(h).max() / problem.unit < 1e-3:
        return min(fit(np.zeros(dense.shape)), best, key=lambda fit: fit.objective)
    return best


def _sparse_coefficients(
    problem: Problem, dense: np.ndarray, W: np.ndarray | None
) -> Iterator[np.ndarray]:
    size = np.sqrt(np.einsum("ij,ij->i", dense, dense))
    for share in _NEGLIGIBLE:
        support = size >= share * size.max()
        if W is None and not size[~support].any():
            yield dense
            return
        beta = np.zeros(dense.shape)
        beta[support] = _balanced(problem, dense[support])
        if W is not None:
            beta[support] += _towards(problem, W, beta[support], problem.gram.features[support])
        yield centre(beta)


def _towards(problem: Problem, W: np.ndarray, beta: np.ndarray, Phi: np.ndarray) -> np.ndarray:
    """A small change in β, after which Φᵀβ = W.

    The solver knows W to more digits than Φᵀβ, which is a sum of large terms that cancel.
    """
    change = np.linalg.lstsq(_balanced(problem, Phi).T, W - Phi.T @ beta, rcond=1e-6)[0]
    return _balanced(problem, change)


def _balanced(problem: Problem, M: np.ndarray) -> np.ndarray:
    """With an intercept, Σ β must stay 0."""
    return M - M.mean(axis=0) if problem.fit_intercept else M


def _polish(
    problem: Problem, loss: Loss, beta: np.ndarray, h: np.ndarray, b: np.ndarray
) -> tuple[float, np.ndarray, float, float]:
    """A feasible fit t·h + b near h + b, or as good: t, b, its penalty and its J."""
    floor, penalty = problem.formula.floor, float(np.vdot(beta, h)) / 2

    def scaled(t: float, b: np.ndarray) -> tuple[float, np.ndarray, float, float]:
        F = h + b
        if floor is not None and t * F.min() < floor:
            t = float(floor) / F.min()  # towards f = 0, which obeys any floor
        return t, t * b, t * t * penalty, float(t * t * penalty + loss(t * F))

    best = scaled(1, b := b * problem.fit_intercept)
    # At large C, a margin that misses 1 by rounding is dear, and a slight stretch cures it.
    for stretch in (1e-11, 1e-9, 1e-7):
        if (longer := scaled(1 + stretch, b))[-1] >= best[-1]:
            break
        best = longer
    if problem.fit_intercept:
        # With balanced classes and small C, many intercepts are optimal, and most of them
        # drown h. So we prefer the one that centres the training scores, if it is optimal.
        centred = scaled(1, -(problem.C @ h) / problem.C.sum())
        if centred[-1] <= best[-1] + 1e-13 * problem.size(best[-1]):
            return centred
    return best
