"""Loss (e) on a fifth of the points, beside the full fit: a table of docs/performance.md."""

import timeit
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import print_table, warm_up
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from msvm_edu import ImportVectorSVC, MulticategorySVC, datasets, losses

GENERATORS = datasets.two_clouds, datasets.rings, datasets.blobs, datasets.sectors


def splits() -> Iterator[tuple[str, list[np.ndarray]]]:
    for make in GENERATORS:
        (X, y), (X_test, y_test) = make(300), make(20_000, random_state=1)
        yield make.__name__, [X, X_test, y, y_test]
    X, y = load_digits(return_X_y=True)
    yield "digits", train_test_split(X / 16, y, train_size=1000, random_state=0)


def rows() -> Iterator[tuple[Any, ...]]:
    for name, (X, X_test, y, y_test) in splits():
        for C in 1, 10:
            full = MulticategorySVC(losses.Bounded(), C=C).fit(X, y)
            thin = ImportVectorSVC(max_support=len(y) // 5, C=C).fit(X, y)
            seconds = [
                min(timeit.repeat(partial(m.predict, X_test), number=1)) for m in (full, thin)
            ]
            accuracy = (f"{m.score(X_test, y_test):.3f}" for m in (full, thin))
            yield name, f"{len(y):,}", C, *accuracy, f"{seconds[0] / seconds[1]:.1f}"


if __name__ == "__main__":
    warm_up()
    header = "data", "rows", "C", "accuracy: full", "a fifth", "predicts times as fast"
    print_table(__doc__, header, rows())
