"""Two ways to solve Newton's system: for the weights of h, or for the multipliers.

With Δβ = −pull(y), both find the ΔW, Δb and y for which

    D y = g + a·(Δh + Δb),     ΔW = lag + (the coefficients of Δβ),     Σ Δβ = −imbalance.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from msvm_edu._kernels.kernel import blocks
from msvm_edu._solvers.interior.curvature import Curvature
from msvm_edu._solvers.problem import Problem
from msvm_edu._solvers.program import Program

Step = tuple[np.ndarray, np.ndarray, np.ndarray]
Solve = Callable[[np.ndarray, np.ndarray, np.ndarray, bool], Step]

MAX_ORDER = 4000  # a larger matrix would take over a second to factor, deaf to a stop


class Cost(NamedTuple):
    """Roughly what one iteration takes."""

    flops: float
    bytes: float


class FeatureSpace:
    """h = Φ W, where Φ has r columns. Eliminating y leaves r(k − 1) unknowns."""

    is_primal = True

    def __init__(self, program: Program) -> None:
        problem = program.problem
        self.Phi = self.Psi = problem.gram.features
        n, self.width = self.Phi.shape
        if problem.fit_intercept:
            self.Psi = np.column_stack([self.Phi, np.ones(n)])

    @staticmethod
    def cost(problem: Problem) -> Cost:
        n, k, r = len(problem.y), problem.formula.k, problem.gram.likely_rank
        order = r * (k - 1)
        flops = n * k * (k - 1) * r * (r + 30) + order**3 / 3
        return Cost(flops if order <= MAX_ORDER else np.inf, 8 * (4 * n * r + 2 * order**2))

    def scores(self, W: np.ndarray) -> np.ndarray:
        return self.Phi @ W

    def coefficients(self, beta: np.ndarray) -> np.ndarray:
        return self.Phi.T @ beta

    def penalty(self, W: np.ndarray) -> float:
        return float(np.vdot(W, W)) / 2

    def factor(self, curvature: Curvature) -> Solve:
        Psi, M = self.Psi, curvature.blocks()
        r, p, q = self.width, Psi.shape[1], M.shape[1]
        H = np.zeros((q, p, q, p))
        for j, l in zip(*np.tril_indices(q)):
            H[j, :, l, :] = Psi.T @ (M[:, j, l, None] * Psi)
        H = H.reshape(q * p, q * p)
        H.flat[:: q * p + 1] += np.tile(np.arange(p) < r, q)  # b is not penalised
        inverse = _inverse(H)

        def solve(
            g: np.ndarray, lag: np.ndarray, imbalance: np.ndarray, accurate: bool
        ) -> Step:
            y, step = curvature.divide(g[:, None])[:, 0], np.zeros((p, q))
            for _ in range(3 if accurate else 1):  # each round corrects the last one's rounding
                right = np.vstack([lag - step[:r], imbalance])[:p] - Psi.T @ curvature.pull(y)
                change = inverse(right.T.ravel()).reshape(q, p).T
                step += change
                y += curvature.divide(curvature.along(Psi @ change)[:, None])[:, 0]
            return step[:r], step[r:].sum(axis=0), y

        return solve


class MultiplierSpace:
    """h = K W. Eliminating ΔW leaves (D + Q) y − a·Δb = …, where Q_rs = K_il a_r·a_s.

    Most multipliers settle at a limit, and there D swamps Q. So only the heaviest pieces
    are factored, and conjugate gradients correct for what that leaves out.
    """

    is_primal = False

    def __init__(self, program: Program) -> None:
        self.problem, n = program.problem, len(program.G)
        self.width, self.K, rows = n, np.empty((n, n)), program.problem.gram.rows()
        for block in blocks(n, n):
            self.K[block] = rows(np.arange(n)[block])
        self.order = min(len(program.hinges.c), 1000)

    @staticmethod
    def cost(problem: Problem) -> Cost:
        n, k = len(problem.y), problem.formula.k
        order = min(m := n * problem.pieces, MAX_ORDER)
        products = 0 if m <= 1000 else 200
        flops = order**3 / 3 + 400 * order**2 + products * n * n * (20 + 2 * k)
        return Cost(flops, 8 * (n * n + 4 * order**2))

    def scores(self, W: np.ndarray) -> np.ndarray:
        return self.K @ W

    def coefficients(self, beta: np.ndarray) -> np.ndarray:
        return beta

    def penalty(self, W: np.ndarray) -> float:
        return float(np.vdot(W, self.scores(W))) / 2

    def factor(self, curvature: Curvature) -> Solve:
        E = curvature.a if self.problem.fit_intercept else curvature.a[:, :0]
        rough = self._rough_inverse(curvature)
        towards = rough(E)
        schur = _inverse(E.T @ towards)

        def times(y: np.ndarray) -> np.ndarray:
            return curvature.times(y) + curvature.along(self.scores(curvature.pull(y)))

        def guess(right: np.ndarray, total: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
            """y and Δb from the rough inverse, with Eᵀy = total exactly."""
            y = rough(right[:, None])[:, 0]
            db = schur(total - E.T @ y)
            return y + towards @ db, db

        def solve(
            g: np.ndarray, lag: np.ndarray, imbalance: np.ndarray, accurate: bool
        ) -> Step:
            right = g + curvature.along(self.scores(lag))
            y, db = guess(right, imbalance[: E.shape[1]])
            enough = (1e-8 if accurate else 1e-4) * abs(y @ (right + E @ db))
            residual = right + E @ db - times(y)
            direction, previous = 0, np.inf
            for steps in range(500):
                v, shift = guess(residual, 0)
                residual, db = residual + E @ shift, db + shift
                if (rho := residual @ v) <= enough:
                    break
                direction, previous = v + rho / previous * direction, rho
                if (bend := direction @ (image := times(direction))) <= 0:
                    break
                y, residual = y + rho / bend * direction, residual - rho / bend * image
            if steps > 50:
                self.order = min(int(1.3 * self.order), len(g), MAX_ORDER)
            return lag - curvature.pull(y), db if len(db) else 0 * imbalance, y

        return solve

    def _rough_inverse(self, curvature: Curvature) -> Callable[[np.ndarray], np.ndarray]:
        """The inverse of D + Q, with the light pieces reduced to their diagonal."""
        a, point = curvature.a, curvature.layout.point
        own = self.K.diagonal()[point] * np.einsum("rj,rj->r", a, a)
        heavy = np.sort(np.argsort(-own * curvature.d, kind="stable")[: self.order])
        owner, coupling = curvature.owner[heavy], 1 / curvature.d_pivot[curvature.owner]
        H = self.K[np.ix_(point[heavy], point[heavy])] * (a[heavy] @ a[heavy].T)
        H += (owner[:, None] == owner) * coupling[heavy]
        H.flat[:: len(H) + 1] += 1 / curvature.d[heavy]
        inverse, diagonal = _inverse(H), own + 1 / curvature.d + coupling

        def rough(V: np.ndarray) -> np.ndarray:
            result = V / diagonal[:, None]
            result[heavy] = inverse(V[heavy])
            return result

        return rough


Space = FeatureSpace | MultiplierSpace


def cheaper_space(problem: Problem) -> type[Space]:
    # Features keep more digits, so they may cost a little more.
    quick = FeatureSpace.cost(problem).flops < 2 * MultiplierSpace.cost(problem).flops + 1e7
    return FeatureSpace if quick else MultiplierSpace


def _inverse(H: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """v ↦ H⁻¹v, from the lower triangle of a matrix that rounding may have made indefinite."""
    diagonal = np.maximum(H.diagonal(), 1e-300)
    for shift in (0, *np.logspace(-15, 3, 10)):
        H.flat[:: len(H) + 1] = (1 + shift) * diagonal
        try:
            factor = cho_factor(H.T, check_finite=False)
        except LinAlgError:
            continue
        return lambda v: cho_solve(factor, v, check_finite=False)
    raise LinAlgError("Newton's system is singular.")
