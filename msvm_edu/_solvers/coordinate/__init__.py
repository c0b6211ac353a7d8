"""Block coordinate ascent on the dual, compiled by numba.

Each round surveys all the points, chooses a working set among those that violate their
optimality conditions, and raises the dual in that set's multipliers alone.
"""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from msvm_edu._solvers.certificate import certify
from msvm_edu._solvers.coordinate.scores import KernelScores, LinearScores
from msvm_edu._solvers.coordinate.steps import Dual, Intercept, ascend, survey
from msvm_edu._solvers.hinges import Hinges, starts
from msvm_edu._solvers.problem import Options, Solution, first_good
from msvm_edu._solvers.program import Iterate, Program, centre

NAME = "coordinate"


def solve(
    program: Program,
    options: Options,
    near: Solution | None = None,
    too_long: Callable[[float], bool] = lambda seconds: False,
) -> Solution:
    """Ascend from the multipliers of `near`, or from 0, until the gap is small or stalls.

    `too_long` may end it sooner. Its seconds are counted from the work done, and not by a
    clock, so that fits are deterministic.
    """
    problem = program.problem
    if near is not None and near.gap > options.tol:
        near = None  # a stalled fit may have a wild intercept

    def goal(J: float, penalty: float) -> float:
        # At small C, h is a tiny part of J. Since J − J* ≥ ½‖h − h*‖², this puts h within the
        # share 10 √tol of its own size. And ties need two more digits than the default tol.
        tol = options.tol
        return min(tol, max(min(100 * tol * penalty / problem.size(J), 1e4 * tol**2), 1e-14))

    def fits() -> Iterator[Solution]:
        ascent, progress, caution = _Ascent(program, near), _Progress(program), 1.0
        for n_iter in count():
            J, penalty, gap = ascent.survey()
            if progress.note(gap, ascent.seconds):
                options.report(NAME, n_iter, gap)
            last = n_iter == options.max_iter or progress.stalled or too_long(ascent.seconds)
            if last or (gap <= caution * goal(J, penalty) and n_iter > 0):
                b = ascent.intercept()
                yield certify(program, Iterate(NAME, n_iter, ascent.dual.alpha, b), options.tol)
                caution = gap / goal(J, penalty) / 4  # the estimate was too hopeful
            if last or caution == 0:
                return
            ascent.advance(n_iter)

    return first_good(fits(), lambda fit: fit.gap <= goal(fit.objective, fit.penalty))


class _Ascent:
    """The multipliers, with the scores and the intercept that go with them."""

    def __init__(self, program: Program, near: Solution | None) -> None:
        problem, (n, k) = program.problem, program.G.shape
        alpha = np.zeros(len(program.hinges.c)) if near is None else near.alpha.copy()
        self.program, self.dual = program, _as_arrays(program.hinges, alpha, n, k)
        self.U = program.beta(alpha)
        self.scores = (LinearScores if problem.gram.is_linear else KernelScores)(
            problem, self.U
        )
        spread = self.scores.spread if self.scores.spread > 0 else 1 / problem.C.sum()
        self.least_sigma = spread / 20 if problem.fit_intercept else 0.0
        shift = np.zeros(k) if near is None else near.b.copy()
        self.b = Intercept(shift, self.U.sum(axis=0), self.least_sigma, 0.0)
        self.rng = np.random.default_rng(0)
        self.seconds, self.before = 0.0, np.zeros(k)

    def survey(self) -> tuple[float, float, float]:
        """Estimates of J, of its penalty, and of the relative gap."""
        program, b = self.program, self.b
        self.h = self.scores.h(b)
        F = np.ascontiguousarray(centre(self.h + b.shift))
        self.violation, cost, excess, breach = survey(self.dual, F)
        penalty = np.vdot(self.U, F) / 2 - b.total @ (b.shift - b.shift.mean()) / 2
        J = penalty + cost + program.constant + np.vdot(program.G, F)
        # Making Σ β = 0 will move the scores, and with them the gap.
        excess = max(excess, np.ptp(b.total) * (b.sigma > 0))
        return J, penalty, excess / program.problem.size(J) + breach

    def intercept(self) -> np.ndarray:
        """The b that keeps the scores, on average, once Σ β is made 0."""
        b = self.b.shift + self.scores.m.mean() * self.b.total
        return b - b.mean()

    def advance(self, n_iter: int) -> None:
        scores, (n, k) = self.scores, self.U.shape
        worst = max(self.violation.max(), 0)
        self._adapt_sigma(worst)
        work = scores.working_set(scores.choose(self.violation, self.rng), self.h)
        visit = 1e-9 * (50 + 15 * len(self.dual.c) / n + work.W.size / 6)  # in seconds
        # Compiled code does not hear a stop, so it must return often.
        visits = min(max(scores.visits(work.points, n_iter), 5000), 0.2 / visit)
        dU, visits = ascend(self.dual, work, self.b, worst / 50, int(visits) + 1, seed=n_iter)
        self.U[work.points] += dU
        self.seconds += scores.update(work.points, dU, self.b) + visits * visit
        self.seconds += 3e-4 + 15e-9 * (len(self.dual.c) + n * k)

    def _adapt_sigma(self, violation: float) -> None:
        """Keep σ small, for long steps in α, unless only the intercept has far to go."""
        shift, total, sigma, _ = self.b
        pull, unchanged = sigma * np.ptp(total), np.ptp(total - self.before) < np.ptp(total) / 4
        # Without the upper limit, σ and the intercept could drive each other to infinity.
        far = np.clip(np.ptp(shift), c := np.abs(self.dual.c).max(), 100 * c) / 8
        sigma = 4 * sigma if unchanged and violation < pull < far else sigma / 2
        sigma, reach = float(max(sigma, self.least_sigma)), float(max(violation / 2, pull))
        self.b = Intercept(shift - shift.mean(), total, sigma, reach)
        self.before = total.copy()


class _Progress:
    """Notice when the gap halves, and when it has stopped doing so."""

    def __init__(self, program: Program) -> None:
        self.n, self.stalled = len(program.G), False
        self.gap, self.rounds, self.told = np.inf, 0, 0.0

    def note(self, gap: float, seconds: float) -> bool:
        """Take in a round's gap. Return whether there is news to report."""
        halved = gap < self.gap / 2
        if halved:
            self.gap, self.rounds = gap, 0
        self.rounds += 1
        self.stalled = self.rounds > 200 + self.n / 10 or not np.isfinite(gap)
        if news := halved or seconds > self.told + 2:
            self.told = seconds
        return news


def _as_arrays(hinges: Hinges, alpha: np.ndarray, n: int, k: int) -> Dual:
    a, first_piece = hinges.slopes(k), starts(hinges.owner, len(hinges.cap))
    model = np.zeros(hinges.kind.max() + 1, dtype=int)
    model[hinges.kind] = first_piece[:-1]
    return Dual(
        starts(hinges.point, n),
        first_piece,
        model[hinges.kind] - first_piece[:-1],
        a.indptr.astype(np.uint32),  # unsigned, so that numba need not check for a sign
        a.indices.astype(np.uint32),
        a.data,
        hinges.c,
        hinges.price,
        alpha,
        unused=np.maximum(hinges.cap - hinges.S @ alpha, 0),
        values=np.zeros(np.diff(first_piece).max(initial=0)),
    )
