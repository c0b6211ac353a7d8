"""Data, timing and tables for the benchmarks."""

import multiprocessing
import signal
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.preprocessing import scale

from msvm_edu import MulticategorySVC

BUNDLED = {"iris": load_iris, "wine": load_wine, "digits": load_digits}
SETS = ("glass", "vehicle", "digits", "satellite", "letter")


def load(folder: Path, name: str, n: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """At most n rows of a data set, shuffled and standardised, with classes 0, …, k − 1."""
    if name in BUNDLED:
        X, y = BUNDLED[name](return_X_y=True)
    else:
        table = pd.read_csv(folder / f"{name}.csv")
        X, y = table.iloc[:, :-1].to_numpy(float), pd.factorize(table.iloc[:, -1], sort=True)[0]
    rows = np.random.default_rng(0).permutation(len(y))[:n]
    return scale(X[rows]), y[rows]


def warm_up() -> None:
    """Load the compiled code, so that no timing includes it."""
    X, y = load_digits(return_X_y=True)
    for kernel in "rbf", "linear":  # on few rows, so that the peak of memory stays low
        MulticategorySVC(kernel=kernel, C=100).fit(X[:100, 20:24], y[:100])


def repeats(n: int) -> int:
    return 21 if n < 1000 else 5 if n < 10_000 else 1


def seconds(model: Any, X: np.ndarray, y: np.ndarray, runs: int | None = None) -> float:
    """The median processor time of the model's fit."""
    times = []
    for _ in range(runs or repeats(len(y))):
        start = time.process_time()
        model.fit(X, y)
        times.append(time.process_time() - start)
    return statistics.median(times)


def in_turn(
    models: Sequence[Any], X: Any, y: np.ndarray, runs: int | None = None
) -> list[float]:
    """The median time of each. They take turns, so that a busy spell slows them all."""
    rounds = [
        [seconds(m, X, y, runs=1) for m in models] for _ in range(runs or repeats(len(y)))
    ]
    return np.median(rounds, axis=0).tolist()


def peak_bytes() -> int:
    """The most memory that this process has held. Linux and macOS only."""
    if sys.platform == "linux":  # there, getrusage would count the parent's peak too
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def in_new_process(function: Callable[..., Any], *args: Any) -> Any:
    """The function's result, from a new, warmed-up process."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(warm_up)
        return pool.apply(function, args)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TimeoutError after this much processor time."""

    def stop(*_: Any) -> None:
        raise TimeoutError

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = (f"{x:.3g}" if isinstance(x, float) else str(x) for x in row)
        print(f"| {' | '.join(cells)} |", flush=True)
