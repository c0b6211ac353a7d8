"""Recognise a loss that treats all the classes alike."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from msvm_edu._formula.table import Affine, Table


def is_symmetric(tables: Sequence[Table], cost: Sequence[Sequence[Fraction]]) -> bool:
    """True only if no renaming of the classes changes the loss, and the cost is 0–1 in shape.

    A symmetric loss that is written in a lopsided way may be missed, which only costs time.
    """
    k, right, wrong = len(tables), cost[0][0], cost[0][1]
    if any(cost[y][j] != (right if y == j else wrong) for y in range(k) for j in range(k)):
        return False
    # A swap and a rotation generate all the renamings.
    swap, rotation = [1, 0, *range(2, k)], [*range(1, k), 0]
    forms = [_canonical(table, range(k)) for table in tables]
    return right < wrong and all(
        _canonical(tables[new[y]], new) == forms[y]
        for new in (swap, rotation)
        for y in range(k)
    )


def _canonical(table: Table, order: Sequence[int]) -> tuple[Affine, Counter, Counter]:
    """The table with its scores in this order, in a form that does not depend on its writing.

    max(0, pieces) singles out one piece. We subtract the mean piece from all of them instead.
    """
    total = list(_reordered(table.affine, order))
    hinges: dict[int, Counter] = {1: Counter(), -1: Counter()}
    for sign, group in (1, table.plus), (-1, table.minus):
        for hinge in group:
            pieces = [
                (Fraction(0),) * len(total),
                *(_reordered(piece, order) for piece in hinge),
            ]
            mean = [sum(column, Fraction(0)) / len(pieces) for column in zip(*pieces)]
            total = [x + sign * m for x, m in zip(total, mean)]
            hinges[sign][frozenset(tuple(x - m for x, m in zip(p, mean)) for p in pieces)] += 1
    return tuple(total), hinges[1], hinges[-1]


def _reordered(piece: Affine, order: Sequence[int]) -> Affine:
    return (piece[0], *(piece[1 + j] for j in order))
