"""The dual problem in cvxpy, written to be read. One dual serves every convex table.

Each piece c + a·f gets a multiplier α ≥ 0. For point i put u_i = −G_i − Σ α a, and
β_i = u_i − mean(u_i). The dual is

    maximise    Σ α c − ½ Σ_{i,l} K_il ⟨β_i, β_l⟩
    subject to  Σ α ≤ cap within each hinge,   Σ_i β_i = 0 (only with an intercept).

The fit is h = Σ_i β_i K(x_i, ·), and b is the multiplier of the last constraint. A bound
f_j ≥ floor is the piece floor − f_j, whose multiplier has no cap.
"""

import cvxpy as cp
import numpy as np

from msvm_edu import _clarabel
from msvm_edu._solvers.program import Iterate, Program, plane


def solve(program: Program, s: float, max_iter: int | None) -> Iterate:
    """Solve the dual, divided by s. Its multipliers are a point of the primal."""
    problem, hinges, (n, k) = program.problem, program.hinges, program.G.shape
    Q = plane(k)
    Phi = np.sqrt(s) * problem.gram.features

    alpha = cp.Variable(len(hinges.c), nonneg=True)
    U = -program.G / s - cp.reshape(hinges.A.T @ alpha, (n, k), order="C")
    constraints = []
    if (soft := ~hinges.is_bound).any():
        constraints.append(hinges.S[soft] @ alpha <= hinges.cap[soft] / s)

    # In the coordinates of the plane, subtracting the mean is multiplying by Qᵀ.
    beta = cp.Variable((n, k - 1))
    constraints.append(beta == U @ Q.T)
    balance = cp.sum(beta, axis=0) == 0
    if problem.fit_intercept:
        constraints.append(balance)
    W = cp.Variable((Phi.shape[1], k - 1))
    constraints.append(Phi.T @ beta == W)  # so that ‖W‖² = Σ K_il ⟨β_i, β_l⟩

    D = hinges.c @ alpha - cp.sum_squares(W) / 2
    n_iter = _clarabel.solve(cp.Problem(cp.Maximize(D), constraints), max_iter)

    b = balance.dual_value @ Q if problem.fit_intercept else np.zeros(k)
    return Iterate("dual", n_iter, s * alpha.value, b, np.sqrt(s) * W.value @ Q)
