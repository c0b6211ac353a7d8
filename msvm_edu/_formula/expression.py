"""Symbolic scores: arithmetic on them records a formula instead of computing a number."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NoReturn

from msvm_edu._formula.exact import to_fraction

Function = Literal["maximum", "square", "exp", "logsumexp"]

_NO_BRANCHES = (
    "A formula cannot compare scores, as max, min, sorted and if do: it is called once, "
    "on symbols. Write maximum(a, b), minimum(a, b) or hinge(u), from msvm_edu.losses. "
    "Conditions on classes, such as `if j != y`, are fine."
)
_NO_PRODUCTS = (
    "A formula cannot multiply or divide by a score, only by a number. For a score times "
    "itself write square(u), from msvm_edu.losses."
)
_NO_FLOATS = (
    "A formula cannot pass a score to math or NumPy: it is called once, on symbols. Write "
    "hinge, maximum, minimum, square, exp or logsumexp, from msvm_edu.losses."
)


@dataclass(frozen=True, eq=False)
class Term:
    """The expression ``weight * function(*args)``."""

    weight: Fraction
    function: Function
    args: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Expr:
    """The expression ``constant + Σ_j slopes[j] f_j + Σ terms``."""

    constant: Fraction = Fraction(0)
    slopes: dict[int, Fraction] = field(default_factory=dict)
    terms: tuple[Term, ...] = ()

    @property
    def is_constant(self) -> bool:
        return not self.slopes and not self.terms

    @property
    def functions(self) -> set[Function]:
        """Every function that is called, at any depth."""
        inner = (u.functions for term in self.terms for u in term.args)
        return {term.function for term in self.terms}.union(*inner)

    @property
    def is_piecewise_linear(self) -> bool:
        return self.functions <= {"maximum"}

    def __add__(self, other: Any) -> Expr:
        other = as_expr(other)
        slopes = dict(self.slopes)
        for j, a in other.slopes.items():
            slopes[j] = slopes.get(j, 0) + a
        slopes = {j: a for j, a in slopes.items() if a}
        return Expr(self.constant + other.constant, slopes, self.terms + other.terms)

    def __mul__(self, other: Any) -> Expr:
        if isinstance(other, Expr):
            raise TypeError(_NO_PRODUCTS)
        w = to_fraction(other)
        if w == 0:
            return Expr()
        slopes = {j: w * a for j, a in self.slopes.items()}
        terms = tuple(Term(w * t.weight, t.function, t.args) for t in self.terms)
        return Expr(w * self.constant, slopes, terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Expr:
        if isinstance(other, Expr):
            raise TypeError(_NO_PRODUCTS)
        return self * (1 / to_fraction(other))

    def __rtruediv__(self, other: Any) -> NoReturn:
        raise TypeError(_NO_PRODUCTS)

    def __pos__(self) -> Expr:
        return self

    def __neg__(self) -> Expr:
        return self * -1

    def __sub__(self, other: Any) -> Expr:
        return self + -as_expr(other)

    def __rsub__(self, other: Any) -> Expr:
        return -self + other

    def __abs__(self) -> Expr:
        return call("maximum", 0, self, -self)  # the 0 shows cvxpy that it is not negative

    def __pow__(self, power: Any) -> Expr:
        if power != 2:
            raise TypeError(f"A formula's only power is 2, as in square(u), not {power}.")
        return call("square", self)

    def _compare(self, other: Any = None) -> NoReturn:
        raise TypeError(_NO_BRANCHES)

    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _compare

    def __float__(self) -> NoReturn:
        raise TypeError(_NO_FLOATS)

    # np.exp(u) and its kin look for a method of their own name.
    exp = log = log1p = sqrt = tanh = __float__


class Scores(tuple[Expr, ...]):
    """The k symbols that a formula receives as f."""

    def _as_a_whole(self, other: Any = None) -> NoReturn:
        # For a plain tuple, 2 * f would quietly repeat the scores.
        raise TypeError(
            "A formula does its arithmetic one score at a time. Write, for example, "
            "[2 * f[j] for j in range(len(f))] in place of 2 * f."
        )

    __mul__ = __rmul__ = __truediv__ = __sub__ = __rsub__ = __neg__ = _as_a_whole
    __radd__ = _as_a_whole


def symbols(k: int) -> Scores:
    """The symbols f_0, …, f_{k−1}."""
    return Scores(Expr(slopes={j: Fraction(1)}) for j in range(k))


def as_expr(u: Any) -> Expr:
    """The expression u, or the constant expression for a number u."""
    return u if isinstance(u, Expr) else Expr(to_fraction(u))


def call(function: Function, *args: Any) -> Expr:
    """The expression ``function(*args)``."""
    return Expr(terms=(Term(Fraction(1), function, tuple(map(as_expr, args))),))
