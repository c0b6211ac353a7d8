"""Error rates, raw and tie-aware."""

from typing import Any

import numpy as np

from msvm_edu._estimators.base import BaseSVC, tie_tolerance
from msvm_edu._ties import unwrapped
from msvm_edu.datasets import Dataset
from msvm_edu.datasets._dataset import fresh_points

COLUMNS = ["error", "tie_error", "tied", "loose_tie_error", "loose_tied"]


def observed_errors(model: Any, X: np.ndarray, y: np.ndarray) -> dict[str, float]:
    """The errors on labelled test rows."""
    return _errors(model, X, y[:, None] != model.classes_)


def true_errors(model: Any, data: Dataset) -> dict[str, float]:
    """The errors under the distribution of simulated data, as in `Dataset.error`."""
    p = data.p(X := fresh_points(data))
    excess = p.max(axis=1, keepdims=True) - p[:, np.searchsorted(data.classes, model.classes_)]
    return _errors(model, X, data.bayes_error + excess)


def _errors(model: Any, X: np.ndarray, wrong: np.ndarray) -> dict[str, float]:
    """`wrong[i, j]` is the error of predicting the model's class j at X[i]."""
    model, X = unwrapped(model, X)
    if isinstance(model, BaseSVC):
        F, tol = model.class_scores(X), tie_tolerance(model)
    else:
        F, tol = 1.0 * (model.predict(X)[:, None] == model.classes_), 0.0
    values = [wrong[np.arange(len(F)), F.argmax(axis=1)].mean()]
    for width in tol, 100 * tol:
        top = F.max(axis=1, keepdims=True) - F <= width
        values += [np.average(wrong, axis=1, weights=top).mean(), np.mean(top.sum(axis=1) > 1)]
    return dict(zip(COLUMNS, map(float, values)))
