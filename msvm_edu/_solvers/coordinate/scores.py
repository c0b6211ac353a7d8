"""Keep every point's scores in step with the multipliers: through w, or through the kernel."""

import numpy as np

from msvm_edu._solvers.coordinate.rows import add_rows, centred_block, exp_in_place
from msvm_edu._solvers.coordinate.steps import Intercept, WorkingSet
from msvm_edu._solvers.problem import Problem


class LinearScores:
    """h = X Wᵀ. Only the weights are kept, and no n × n matrix."""

    def __init__(self, problem: Problem, beta: np.ndarray) -> None:
        self.gram = problem.gram
        self.W = beta.T @ self.gram.X
        self.size = max(1, 10**8 // self.W.size)  # a sweep of at most 0.1 s
        self.m, self.spread = np.zeros(1), float(self.gram.diagonal.mean())  # X comes centred

    def h(self, b: Intercept) -> np.ndarray:
        return self.gram.X @ self.W.T

    def choose(self, violation: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The points that violate their conditions, or nearly do."""
        points = np.flatnonzero(violation > -0.1 * violation.max())
        return points if len(points) <= self.size else rng.choice(points, self.size, False)

    def working_set(self, points: np.ndarray, h: np.ndarray) -> WorkingSet:
        return WorkingSet(points, self.gram.X[points], self.gram.diagonal[points], self.W, True)

    def visits(self, points: np.ndarray, n_iter: int) -> int:
        """How many visits are worth making between two surveys."""
        return 10 * len(self.gram.X)

    def update(self, points: np.ndarray, dU: np.ndarray, b: Intercept) -> float:
        """Nothing is left to do: the steps changed W in place."""
        return self.gram.X.size * len(self.W) * 1e-10


class KernelScores:
    """h = K U, brought up to date from the rows of the points that moved.

    With an intercept we work with the centred kernel K_il − m_i − m_l + mean(m), where m is
    the mean of a few rows. That changes nothing once Σ β = 0, and it removes most of K's
    largest eigenvalue, which would shorten every step.
    """

    def __init__(self, problem: Problem, beta: np.ndarray) -> None:
        self.gram, self.cache, (n, k) = problem.gram, problem.gram.cache, beta.shape
        self.cache.compute = self.gram.rows(exp_in_place)
        self.H = self.gram.times(beta).T.copy()
        self.max_size = min(int(np.clip(2.5 * np.sqrt(n * k), 256, 1024)), self.cache.capacity)
        self.size = min(64, self.max_size)  # few at first, while the scores say little
        self.fresh = self.kept = np.zeros(0, dtype=int)
        self.m, self.spread, self.classes = np.zeros(n), 0.0, []
        if problem.fit_intercept:
            self.classes = [np.flatnonzero(problem.y == j) for j in range(k)]
            some = np.linspace(0, n - 1, min(n, 16)).astype(int)
            K = self.cache.compute(some)
            self.m = K.mean(axis=0) - K[:, some].mean() / 2
            self.spread = float(K[:, some].diagonal().mean() - K[:, some].mean())

    def h(self, b: Intercept) -> np.ndarray:
        return (self.H - np.outer(b.total, self.m)).T

    def choose(self, violation: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The worst violators, and some of the points that have just moved.

        The worst are often neighbours, which all pull one way. Chance, and the points that
        pulled the other way a moment ago, give the steps more directions.
        """
        priority = violation * rng.random(len(violation)) ** 0.3
        self.kept = rng.permutation(self.fresh)[: self.size // 3]
        # Under Σ β = 0, no class can move unless the others do.
        for members in self.classes:
            quota = min(len(members), self.size // (4 * len(self.classes)) + 1)
            priority[members[np.argpartition(-priority[members], quota - 1)[:quota]]] = 1e300
        priority[self.kept] = np.inf
        size = min(self.size, len(priority))
        self.size = min(self.size * 3 // 2, self.max_size)
        points = np.sort(np.argpartition(-priority, size - 1)[:size])
        return points[(priority[points] > 0) | self.cache.holds(points)]

    def working_set(self, points: np.ndarray, h: np.ndarray) -> WorkingSet:
        if len(self.m) <= 8 * self.max_size or not len(points):
            # Whole rows are short, and most of these will be needed.
            K, rows, columns = self.cache.rows, self.cache.fetch(points), points
        else:
            K = np.ascontiguousarray(self.gram.block(points, exp_in_place))
            rows = columns = np.arange(len(points))
        K = centred_block(K, rows, columns, self.m[points])
        return WorkingSet(points, K, np.maximum(K.diagonal(), 0), h[points].T.copy(), False)

    def visits(self, points: np.ndarray, n_iter: int) -> int:
        """How many visits are worth making between two surveys: few, while the set changes."""
        return min(100, 4 + n_iter**2 // 12) * len(points)

    def update(self, points: np.ndarray, dU: np.ndarray, b: Intercept) -> float:
        """Pass the changes on to all the scores. Return roughly the seconds that this took."""
        moved = dU.any(axis=1)
        new = np.count_nonzero(~self.cache.holds(points[moved]))
        add_rows(self.H, self.cache.rows, self.cache.fetch(points[moved]), dU[moved])
        b.shift[:] -= self.m[points] @ dU
        self.fresh = np.setdiff1d(points[moved], self.kept, assume_unique=True)
        return 1e-9 * (
            len(self.m) * (5 * new + np.count_nonzero(dU) / 3) + 6 * len(points) ** 2
        )
