"""Points that only a kernel function can read, such as strings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing


@dataclass(frozen=True, eq=False)
class Objects:
    """A list, an array or a pandas object, which is indexed like a matrix of points."""

    items: Any

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.items), 1

    def __getitem__(self, rows: Any) -> "Objects":
        return Objects(_safe_indexing(self.items, np.arange(len(self.items))[rows]))


def unwrap(X: Any) -> Any:
    """The points as the user gave them."""
    return X.items if isinstance(X, Objects) else X
