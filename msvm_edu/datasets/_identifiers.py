"""Recognise a column that numbers the rows.

Files are often sorted by class, or were when the numbers were given out. Such a column then
predicts the labels, and a model of pure noise looks nearly perfect.
"""

import re
from collections.abc import Sequence

import numpy as np

from msvm_edu.datasets._numbers import is_gap, is_number, to_float

_FEWEST_VALUES = 20  # fewer may be in order, or all different, by chance
_ID_WORDS = {"id", "idx", "index", "key", "no", "nr", "row", "serial"}


def why_identifier(name: str, column: Sequence[str]) -> str | None:
    """The sign that this column is an identifier, with the way out if it is not; or None."""
    cells = [cell for cell in column if not is_gap(cell)]
    if len(cells) <= _FEWEST_VALUES or not all(map(is_number, cells)):
        return None
    values = np.array([to_float(cell) for cell in cells])
    count = len(np.unique(values))
    if count <= _FEWEST_VALUES or not np.isfinite(values).all():
        return None
    is_whole, is_distinct = not (values % 1).any(), count == len(values)
    steps = np.diff(values)
    is_sorted = (steps >= 0).all() or (steps <= 0).all()

    if is_whole and _has_id_word(name) and (is_sorted or count > 0.9 * len(values)):
        return (
            "its name and its values are those of an identifier. If it is a feature, rename it."
        )
    if is_whole and is_distinct and is_sorted:
        return (
            "its whole numbers follow the order of the rows. If it is a feature, shuffle them."
        )
    if is_whole and is_distinct and np.ptp(values) == count - 1:
        return "it has each whole number of a range once. If it is a feature, divide it by 10."
    return None


def _has_id_word(name: str) -> bool:
    """Whether it ends in one, as sample_id, SampleID and "Case no." do, but not "acid"."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return bool(words) and words[-1].casefold() in _ID_WORDS
