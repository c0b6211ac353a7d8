"""A convex piecewise-linear problem, laid out as one quadratic program."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.linalg import helmert

from msvm_edu._formula import Formula
from msvm_edu._formula.table import Hinge
from msvm_edu._solvers.hinges import Hinges, Template, lay_out
from msvm_edu._solvers.problem import Problem


@dataclass(frozen=True, eq=False)
class Program:
    """Minimise ½ Σ_j ‖h_j‖² + constant + ⟨G, F⟩ + hinges(F), over the training scores F."""

    problem: Problem
    constant: float
    G: np.ndarray
    hinges: Hinges

    def loss(self, F: np.ndarray) -> float:
        """The objective less its penalty, at scores that obey the bounds."""
        paid = self.hinges.price @ self.hinges.heights(F)
        return float(self.constant + np.vdot(self.G, F) + paid)

    def beta(self, alpha: np.ndarray) -> np.ndarray:
        """The coefficients β_i = u_i − mean(u_i) that the multipliers stand for."""
        return centre(-self.G - (self.hinges.At @ alpha).reshape(self.G.shape))

    def minus_tangent(self, hinges: Hinges, weights: np.ndarray) -> Program:
        """This program, less the affine function Σ_r weights_r · piece_r of the hinges."""
        G = self.G - (hinges.At @ weights).reshape(self.G.shape)
        return replace(self, constant=self.constant - hinges.c @ weights, G=G)


@dataclass(frozen=True, eq=False)
class Iterate:
    """The point at which a solver stopped, not yet checked."""

    solver: str
    n_iter: int
    alpha: np.ndarray  # one multiplier for each piece
    b: np.ndarray
    W: np.ndarray | None = None  # h = Φ W, from a solver that keeps the primal apart


def convex_part(problem: Problem) -> Program:
    """The program for V₁, where V = V₁ − V₂. A convex loss has V₂ = 0."""
    formula = problem.formula
    affine = np.array([table.affine for table in formula.tables], dtype=float)[problem.y]
    weighted = problem.C[:, None] * affine
    templates = [bounded(_template(t.plus, formula.k), formula) for t in formula.tables]
    hinges = lay_out(templates, problem.y, problem.C)
    return Program(problem, weighted[:, 0].sum(), weighted[:, 1:].copy(), hinges)


def concave_part(problem: Problem) -> Hinges:
    """The hinges of V₂, where V = V₁ − V₂."""
    templates = [_template(table.minus, problem.formula.k) for table in problem.formula.tables]
    return lay_out(templates, problem.y, problem.C)


def bounded(template: Template, formula: Formula) -> Template:
    """The template with a hinge for each bound f_j ≥ floor, if there is a floor."""
    if formula.floor is None:
        return template
    k = formula.k
    pieces = np.column_stack([np.full(k, float(formula.floor)), -np.eye(k)])
    return Template(
        np.vstack([template.pieces, pieces]),
        [*template.sizes, *[1] * k],
        [*template.caps, *[np.inf] * k],
    )


def _template(hinges: tuple[Hinge, ...], k: int) -> Template:
    pieces = np.array([piece for hinge in hinges for piece in hinge], dtype=float)
    return Template(pieces.reshape(-1, k + 1), list(map(len, hinges)), [1] * len(hinges))


def centre(U: np.ndarray) -> np.ndarray:
    """Each row less its mean."""
    k = U.shape[1]
    return U - U @ np.full((k, 1), 1 / k)  # several times as fast as U.mean(axis=1)


@cache
def plane(k: int) -> np.ndarray:
    """k − 1 orthonormal rows Q that span the plane Σ f = 0.

    Scores written as F = Z Q sum to zero by construction, and ‖F‖ = ‖Z‖.
    """
    return helmert(k)
