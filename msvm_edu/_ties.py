"""Which classes a fitted classifier puts on top, even from inside a pipeline or a search."""

from typing import Any

import numpy as np


def top_classes(model: Any, X: np.ndarray, tol: float | None) -> tuple[np.ndarray, np.ndarray]:
    """Labels, and a column of booleans for each. A model that only predicts never ties."""
    inner, Z = unwrapped(model, with_names(model, X))
    if hasattr(inner, "top_classes"):
        return inner.classes_, inner.top_classes(Z, tol)
    labels, guess = np.unique(inner.predict(Z), return_inverse=True)
    return labels, guess[:, None] == np.arange(len(labels))


def unwrapped(model: Any, X: Any) -> tuple[Any, Any]:
    """The classifier at the end of a pipeline or a search, and the points as it sees them."""
    if hasattr(model, "best_estimator_"):
        return unwrapped(model.best_estimator_, X)
    if hasattr(model, "steps"):
        return unwrapped(model[-1], model[:-1].transform(X) if len(model) > 1 else X)
    return model, X


def with_names(model: Any, X: np.ndarray) -> Any:
    """The points, under the column names that the model was fitted with, if it had any."""
    if (names := getattr(model, "feature_names_in_", None)) is None:
        return X
    import pandas as pd  # slow, and already loaded by whoever made the names

    return pd.DataFrame(X, columns=names)
