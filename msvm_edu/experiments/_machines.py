"""Name the machines of a study, and fit each with its own C."""

import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

from msvm_edu._estimators import MulticategorySVC
from msvm_edu._estimators.base import BaseSVC
from msvm_edu.experiments._errors import observed_errors
from msvm_edu.losses import Loss
from msvm_edu.losses._names import label

Machines = Loss | Iterable[Any] | Mapping[str, Any]
Prices = float | Iterable[float] | None


def named(machines: Any, kernel: str, Cs: list[float], scale: bool = False) -> dict[str, Any]:
    """The machines as classifiers, by name; with `scale`, each after a StandardScaler."""
    if not isinstance(machines, Mapping):
        listed = (
            list(machines)
            if isinstance(machines, Iterable) and not hasattr(machines, "fit")
            else [machines]
        )
        machines = {label(m) if isinstance(m, Loss) else repr(m): m for m in listed}
        if len(machines) < len(listed):
            raise ValueError(
                "Two machines have the same name. Pass a dict of names to machines."
            )
    if not machines:
        raise ValueError(
            "There are no machines. Pass a list such as [LeeLinWahba(), Bounded()]."
        )
    models = {str(name): _classifier(machine, kernel) for name, machine in machines.items()}
    for name, model in models.items():
        price = _price_setting(model)
        if price and Cs and [_converted(price, model.get_params()[price])] not in ([1], Cs):
            message = f"The study replaces the C of {name}. To keep its own, pass C=None."
            warnings.warn(message, stacklevel=3)
    return (
        {n: make_pipeline(StandardScaler(), m) for n, m in models.items()} if scale else models
    )


def prices(C: Prices) -> list[float]:
    """The values of C to try, from the smallest, which wins a tie."""
    values = [] if C is None else list(C) if isinstance(C, Iterable) else [C]
    if not all(isinstance(x, Real) and 0 < float(x) < np.inf for x in values) or not (
        values or C is None
    ):
        raise ValueError(f"C must be a number > 0, a list of them to tune, or None, not {C!r}.")
    return sorted(map(float, values))


def fitted(
    model: Any, X: np.ndarray, y: np.ndarray, Cs: list[float], seed: int
) -> tuple[Any, float]:
    """A fitted copy of the model, and its C; NaN if it has none."""
    model = clone(model)
    if not (name := _price_setting(model)):
        return model.fit(X, y), np.nan
    Cs = Cs or [_converted(name, model.get_params()[name])]
    C = Cs[0]
    if Cs[1:]:
        search = GridSearchCV(
            _hasty(clone(model)),
            {name: [_converted(name, C) for C in Cs]},
            scoring=lambda fit, X, y: -observed_errors(fit, X, y)["tie_error"],
            cv=folds(y, 3, seed),
            refit=False,
            n_jobs=1,  # the study is already spread over the workers
            error_score="raise",
        )
        C = Cs[search.fit(X, y).best_index_]
    return model.set_params(**{name: _converted(name, C)}).fit(X, y), C


def folds(y: np.ndarray, count: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Stratified splits into training and test rows. A rare class may miss some folds."""
    if (largest := np.unique(y, return_counts=True)[1].max()) < count:
        raise ValueError(
            f"The commonest label occurs {largest} time(s), which is too few for {count} "
            "folds. Are these the labels? If so, use more rows."
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return list(StratifiedKFold(count, shuffle=True, random_state=seed).split(y, y))


def _price_setting(model: Any) -> str | None:
    """The name of the model's C. None if it has several, or is a search that sets its own."""
    settings = model.get_params()
    last_words = {name: name.rsplit("__", 1)[-1] for name in settings}
    names = [name for name, word in last_words.items() if word == "C"]
    if len(names) != 1 or {"param_grid", "param_distributions"} & set(last_words.values()):
        return None
    # From scikit-learn 1.10, LogisticRegression takes alpha = 1/C instead.
    return f"{names[0][:-1]}alpha" if settings[names[0]] == "deprecated" else names[0]


def _converted(name: str, value: float) -> float:
    """From C to the setting of that name, or back."""
    return value if name.endswith("C") else 1 / value if value else np.inf


def _classifier(machine: Any, kernel: str) -> Any:
    if isinstance(machine, Loss):
        machine = MulticategorySVC(machine, kernel=kernel)
    if isinstance(machine, type) or not (
        hasattr(machine, "get_params") and is_classifier(machine)
    ):
        raise ValueError(
            f"A machine must be a loss or a scikit-learn classifier, such as LeeLinWahba() or "
            f"SVC(), with its brackets, not {machine!r}."
        )
    if get_tags(machine).input_tags.pairwise:
        raise ValueError(
            "A study splits and scales rows of features, so it takes no precomputed kernel. "
            "Pass the features, and the kernel as a function."
        )
    return machine


def _hasty(model: Any) -> Any:
    """Choosing among values of C needs fewer digits than the final fit."""
    last = model
    while isinstance(last, Pipeline):
        last = last[-1]
    if isinstance(last, BaseSVC):
        last.set_params(tol=max(last.tol, 1e-4))
    return model
