"""The primal problem in cvxpy, written to be read.

With K = Φ Φᵀ the training scores are F = Φ W + b, and each hinge gets a slack ξ:

    minimise    ½ ‖W‖² + ⟨G, F⟩ + Σ_t cap_t ξ_t
    subject to  ξ_t ≥ 0,   ξ_t ≥ each piece of hinge t.

A bound F ≥ floor is a hinge with an infinite cap, so it gets no slack.
"""

import cvxpy as cp
import numpy as np

from msvm_edu import _clarabel
from msvm_edu._solvers.problem import Problem
from msvm_edu._solvers.program import Iterate, Program, plane


class Model:
    """The unknowns W and b, with their scores F, in the coordinates of `plane`."""

    def __init__(self, problem: Problem, s: float) -> None:
        self.s, self.Q = s, plane(problem.formula.k)
        Phi = np.sqrt(self.s) * problem.gram.features
        (n, r), width = Phi.shape, len(self.Q)
        self.W = cp.Variable((r, width))
        self.b = cp.Variable((1, width))
        # As a variable of its own, Z keeps the dense Φ out of every other constraint.
        Z = cp.Variable((n, width))
        intercept = np.ones((n, 1)) @ self.b
        self.F = Z @ self.Q
        self.constraints = [Phi @ self.W + intercept == Z]
        if not problem.fit_intercept:
            self.constraints.append(self.b == 0)

    def minimise(self, loss: cp.Expression, constraints: list, max_iter: int | None) -> int:
        J = cp.sum_squares(self.W) / 2 + loss / self.s
        program = cp.Problem(cp.Minimize(J), self.constraints + constraints)
        return _clarabel.solve(program, max_iter)

    def fit(self) -> tuple[np.ndarray, np.ndarray]:
        """W and b, back in the problem's own units."""
        return np.sqrt(self.s) * self.W.value @ self.Q, self.b.value[0] @ self.Q


def solve(program: Program, s: float, max_iter: int | None) -> Iterate:
    """Solve the primal, divided by s. Its multipliers are a point of the dual."""
    model, hinges = Model(program.problem, s), program.hinges
    F = model.F
    loss, slack = cp.sum(cp.multiply(program.G, F)), 0
    if (soft := ~hinges.is_bound).any():
        xi = cp.Variable(soft.sum(), nonneg=True)
        slack = hinges.S[soft].T @ xi
        loss += hinges.cap[soft] @ xi
    pieces = hinges.c + hinges.A @ cp.vec(F, order="C") <= slack
    n_iter = model.minimise(loss, [pieces], max_iter)

    W, b = model.fit()
    return Iterate("primal", n_iter, s * pieces.dual_value, b, W)
