"""The hinges of all the training points, laid end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Hinges:
    """The sum Σ_t cap_t · max(0, the pieces of hinge t), over all training points.

    Piece r belongs to hinge ``owner[r]``, and its value is entry r of ``c + A vec(F)``,
    where vec lays the rows of the scores F end to end. For the binary SVM each point has
    one hinge, with the one piece 1 − y_i g(x_i), and its cap is C_i. A bound f_j ≥ floor
    is a hinge too, with the piece floor − f_j and an infinite cap.
    """

    c: np.ndarray
    A: sparse.csr_array
    owner: np.ndarray
    cap: np.ndarray
    point: np.ndarray  # the point to which each hinge belongs
    kind: np.ndarray  # hinges of one kind are copies: they differ only in point and cap

    @cached_property
    def S(self) -> sparse.csr_array:
        """The matrix that adds up the pieces of each hinge."""
        m = len(self.owner)
        entries = np.ones(m), np.arange(m), starts(self.owner, len(self.cap))
        return sparse.csr_array(entries, shape=(len(self.cap), m))

    @cached_property
    def At(self) -> sparse.csc_array:
        return self.A.T

    @cached_property
    def is_bound(self) -> np.ndarray:
        return np.isinf(self.cap)

    @cached_property
    def price(self) -> np.ndarray:
        """The caps, with 0 for the bounds: these must be obeyed, and are not paid for."""
        return np.where(self.is_bound, 0, self.cap)

    def slopes(self, k: int) -> sparse.csr_array:
        """The slope a of each piece c + a·f, as a row of k numbers."""
        entries = self.A.data, self.A.indices % k, self.A.indptr
        return sparse.csr_array(entries, shape=(len(self.c), k))

    def pieces(self, F: np.ndarray) -> np.ndarray:
        return self.c + self.A @ F.ravel()

    def heights(self, F: np.ndarray) -> np.ndarray:
        """The value of each hinge, which the primal calls its slack ξ."""
        xi = np.zeros(len(self.cap))
        np.maximum.at(xi, self.owner, self.pieces(F))
        return xi


@dataclass(frozen=True, eq=False)
class Template:
    """The hinges of one loss V(·, y), for a point of weight 1."""

    pieces: np.ndarray  # rows (c, a)
    sizes: Sequence[int]  # the number of pieces in each hinge
    caps: Sequence[float]


def lay_out(templates: Sequence[Template], which: np.ndarray, C: np.ndarray) -> Hinges:
    """Give point i its own copy of ``templates[which[i]]``, with the weight C_i."""
    table = np.vstack([t.pieces for t in templates])
    k = table.shape[1] - 1
    pieces, point_of_piece = _copies([len(t.pieces) for t in templates], which)
    hinges, point = _copies([len(t.sizes) for t in templates], which)
    a = sparse.csr_array(table[:, 1:])[pieces]
    columns = a.indices + k * np.repeat(point_of_piece, np.diff(a.indptr))
    sizes = np.concatenate([t.sizes for t in templates]).astype(int)[hinges]
    return Hinges(
        c=table[pieces, 0],
        A=sparse.csr_array((a.data, columns, a.indptr), shape=(len(pieces), k * len(which))),
        owner=np.repeat(np.arange(len(hinges)), sizes),
        cap=C[point] * np.concatenate([t.caps for t in templates])[hinges],
        point=point,
        kind=hinges,
    )


def starts(group: np.ndarray, count: int) -> np.ndarray:
    """Where each of the groups 0, …, count − 1 begins in a sorted array, and its end."""
    return np.concatenate([[0], np.cumsum(np.bincount(group, minlength=count))])


def _copies(lengths: list[int], which: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For lists laid end to end: the entries of each list ``which[i]``, and their i."""
    length = np.array(lengths)[which]
    point = np.repeat(np.arange(len(which)), length)
    shift = np.cumsum(lengths)[which] - np.cumsum(length)
    return np.arange(len(point)) + shift[point], point
