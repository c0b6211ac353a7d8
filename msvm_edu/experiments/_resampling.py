"""Studies on one data set, by splitting and resampling it. Scaling stays inside each split."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_X_y, resample
from sklearn.utils.multiclass import type_of_target

from msvm_edu._counts import whole
from msvm_edu.experiments._errors import COLUMNS, observed_errors
from msvm_edu.experiments._machines import Machines, Prices, fitted, folds, named, prices
from msvm_edu.experiments._running import Row, run, seeds


def compare(
    machines: Machines,
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: int = 5,
    kernel: str = "rbf",
    C: Prices = (0.1, 1, 10, 100),
    scale: bool = True,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """The test errors of the machines, by nested cross-validation.

    In each of `cv` stratified folds, each machine is scaled, tuned and fitted on the other
    folds alone. The parameters and the error columns are described under `experiments`.

    Returns
    -------
    DataFrame
        A row for each ``machine`` and ``fold``, with the chosen ``C``, the errors, and
        ``problem``.
    """
    (X, y), Cs, (seed,) = _read(X, y), prices(C), seeds(random_state, 1, "")
    models = named(machines, kernel, Cs, scale)
    tasks = [
        ({"machine": name, "fold": fold}, partial(_fold, model, X, y, split, Cs, seed))
        for fold, split in enumerate(folds(y, whole(cv, "cv", least=2), seed))
        for name, model in models.items()
    ]
    return run(tasks, ["C", *COLUMNS], n_jobs, progress)


def stability(
    machines: Machines,
    X: ArrayLike,
    y: ArrayLike,
    *,
    repeats: int = 20,
    kernel: str = "linear",
    C: float | None = 1.0,
    scale: bool = True,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """How often two bootstrap fits of a machine disagree.

    Each repeat holds out a third of the rows, and fits the machine to two bootstrap samples
    of the rest, drawn within each class. C is not tuned, because copies of one row would
    land on both sides of a split. The other parameters are described under `experiments`.

    Returns
    -------
    DataFrame
        A row for each ``machine`` and ``repeat``. On the held-out rows, ``disagreement`` is
        the share that the two fits predict differently, and the errors are their means.
    """
    (X, y), Cs = _read(X, y), _one_price(C)
    models = named(machines, kernel, Cs, scale)
    tasks = [
        (
            {"machine": name, "repeat": repeat},
            partial(_pair, model, X, y, folds(y, 3, seed)[0], Cs, seed),
        )
        for repeat, seed in enumerate(seeds(random_state, repeats, "repeats"))
        for name, model in models.items()
    ]
    return run(tasks, ["disagreement", *COLUMNS], n_jobs, progress)


def variable_selection(
    machines: Machines,
    X: ArrayLike,
    y: ArrayLike,
    keep: int,
    *,
    repeats: int = 50,
    C: float | None = 1.0,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Which features a linear machine leans on, over random halves of the rows.

    Each repeat standardises a stratified half, fits it, and selects the `keep` features with
    the largest weights. A feature's weight is the length of its column of ``coef_``, and
    one whose weight is zero is never selected. The other parameters are described under
    `experiments`.

    Returns
    -------
    DataFrame
        A row for each ``machine``, ``repeat`` and ``feature`` (a DataFrame's column, or a
        number), with its ``weight``, and ``selected`` as 1 or 0. The mean of ``selected`` is
        the share of halves that chose it.
    """
    names = getattr(X, "columns", None)
    (X, y), Cs = _read(X, y), _one_price(C)
    models = named(machines, "linear", Cs, scale=True)
    if whole(keep, "keep") > X.shape[1]:
        raise ValueError(f"keep must be at most the {X.shape[1]} features, not {keep}.")
    features = list(range(X.shape[1]) if names is None else names)
    tasks = [
        (
            {"machine": name, "repeat": repeat, "feature": features},
            partial(_half, model, X, y, folds(y, 2, seed)[0][0], Cs, keep),
        )
        for repeat, seed in enumerate(seeds(random_state, repeats, "repeats"))
        for name, model in models.items()
    ]
    table = run(tasks, columns := ["weight", "selected"], n_jobs, progress)
    for column in columns:  # a failed fit has one NaN, where the others have a list
        table[column] = [np.broadcast_to(x, len(features)) for x in table[column]]
    table = table.explode(["feature", *columns], ignore_index=True)
    return table.astype(dict.fromkeys(columns, float)).infer_objects()


def _fold(
    model: Any, X: np.ndarray, y: np.ndarray, split: Any, Cs: list[float], seed: int
) -> Row:
    train, test = split
    fit, C = fitted(model, X[train], y[train], Cs, seed)
    return {"C": C, **observed_errors(fit, X[test], y[test])}


def _pair(
    model: Any, X: np.ndarray, y: np.ndarray, split: Any, Cs: list[float], seed: int
) -> Row:
    (train, test), rng = split, np.random.RandomState(seed)
    draws = [resample(train, stratify=y[train], random_state=rng) for _ in range(2)]
    first, second = (fitted(model, X[rows], y[rows], Cs, seed)[0] for rows in draws)
    errors = pd.DataFrame([observed_errors(fit, X[test], y[test]) for fit in (first, second)])
    return {
        "disagreement": np.mean(first.predict(X[test]) != second.predict(X[test])),
        **errors.mean(),
    }


def _half(
    model: Any, X: np.ndarray, y: np.ndarray, rows: np.ndarray, Cs: list[float], keep: int
) -> Row:
    weight = np.linalg.norm(fitted(model, X[rows], y[rows], Cs, 0)[0][-1].coef_, axis=0)
    selected = np.zeros(len(weight))
    selected[np.argsort(-weight, kind="stable")[:keep]] = 1
    return {"weight": weight, "selected": selected * (weight > 1e-8 * weight.max())}


def _read(X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    X, y = check_X_y(X, y, dtype=float)
    if len(np.unique(y)) > max(len(y) / 2, 20) or type_of_target(y) == "continuous":
        raise ValueError(
            f"The labels take {len(np.unique(y)):,} values, such as {y[0]}, so they look like "
            "measurements or names, and not classes. Choose another column as the target."
        )
    if len(np.unique(y)) < 2:
        raise ValueError(f"Every label is {y[0]}. A classifier needs at least two classes.")
    return X, y


def _one_price(C: Any) -> list[float]:
    if len(Cs := prices(C)) > 1:
        raise ValueError(
            f"This study takes one C, not {C!r}. To compare several, pass a dict of "
            "classifiers that have their own, and C=None."
        )
    return Cs
