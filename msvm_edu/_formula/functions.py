"""The functions that a formula is written with. Each takes plain numbers too."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from msvm_edu._formula.expression import Expr, Function, call
from msvm_edu._formula.values import NUMERIC


def hinge(u: Any) -> Any:
    """The positive part [u]₊ = max(u, 0).

    >>> print(hinge(-2), hinge(3))
    0 3
    """
    return maximum(0, u)


def maximum(*terms: Any) -> Any:
    """The largest of any number of terms, given one by one or as one iterable."""
    args = _unpack(terms)
    return args[0] if len(args) == 1 else _apply("maximum", *args)


def minimum(*terms: Any) -> Any:
    """The smallest of any number of terms, given one by one or as one iterable."""
    return -maximum([np.negative(u) if isinstance(u, Sequence) else -u for u in _unpack(terms)])


def square(u: Any) -> Any:
    """The square u². A loss that uses it is smooth, so its results are numerical."""
    return _apply("square", u)


def exp(u: Any) -> Any:
    """The exponential of u. A loss that uses it is smooth, as with `square`."""
    return _apply("exp", u)


def logsumexp(*terms: Any) -> Any:
    """log Σ exp(u), the smooth `maximum` of terms given one by one or as one iterable."""
    return _apply("logsumexp", *_unpack(terms))


def _unpack(terms: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(terms) == 1 and isinstance(terms[0], Iterable):
        terms = tuple(terms[0])
    if not terms:
        raise ValueError("maximum, minimum and logsumexp need at least one term.")
    return terms


def _apply(function: Function, *args: Any) -> Any:
    if any(isinstance(u, Expr) for u in args):
        return call(function, *args)
    if any(isinstance(u, Iterable) and any(isinstance(v, Expr) for v in u) for u in args):
        raise TypeError(
            "hinge, square and exp take one score at a time. Write, for example, "
            "sum(hinge(1 + f[j]) for j in range(len(f)))."
        )
    return NUMERIC[function](*args)
