"""Run the fits of a study through joblib, and gather their rows."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from tqdm.auto import tqdm

from msvm_edu._counts import whole
from msvm_edu._threads import one_thread

Row = dict[str, Any]
Task = tuple[Row, Callable[[], Row]]  # what is known before the fit, and the fit


def run(
    tasks: Sequence[Task], results: Sequence[str], n_jobs: int | None, progress: bool
) -> pd.DataFrame:
    """One row for each task, in order, with the columns `results` and then ``problem``."""
    outcomes = Parallel(n_jobs=n_jobs, return_as="generator")(
        delayed(_guarded)(fit) for _, fit in tasks
    )
    bar = tqdm(outcomes, total=len(tasks), unit="fit", leave=False, disable=not progress)
    blank = dict.fromkeys(results, np.nan)
    return pd.DataFrame([{**known, **blank, **found} for found, (known, _) in zip(bar, tasks)])


def seeds(random_state: int | None, count: int, name: str) -> list[int]:
    """One seed for each repetition. More repetitions leave the first ones as they were."""
    if random_state is not None:
        whole(random_state, "random_state, unless it is None,", least=0)
    return np.random.SeedSequence(random_state).generate_state(whole(count, name)).tolist()


def _guarded(fit: Callable[[], Row]) -> Row:
    # One thread, so that the last digits, and the argmax at a tie, are the same on a worker.
    with warnings.catch_warnings(record=True) as caught, one_thread():
        warnings.simplefilter("always", UserWarning)
        try:
            row = fit()
        except Exception as error:
            return {"problem": _described(error)}
    return {**row, "problem": _described(caught[0].message) if caught else ""}


def _described(error: Any) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())}"
