"""Time the solvers, on one thread, and print the tables of docs/performance.md."""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

for _name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS":
    os.environ[_name] = "1"  # before NumPy loads; R and our other processes inherit it

import defaults  # noqa: E402
import peers  # noqa: E402
from harness import (  # noqa: E402
    SETS,
    in_new_process,
    in_turn,
    load,
    peak_bytes,
    print_table,
    seconds,
    time_limit,
    warm_up,
)
from sklearn.base import clone  # noqa: E402
from sklearn.exceptions import ConvergenceWarning  # noqa: E402

from msvm_edu import MulticategorySVC, losses  # noqa: E402

LOSSES = {
    "(a)": losses.Naive(),
    "(b)": losses.LeeLinWahba(),
    "(c)": losses.WestonWatkins(),
    "(d)": losses.CrammerSinger(),
    "(e)": losses.Bounded(),
}
Row = tuple[Any, ...]


def auto(folder: Path) -> Iterator[Row]:
    """The time of solver="auto" over that of our better solver, at the default tol."""
    cases = [("iris", 30, "rbf", 1), ("iris", 150, "linear", 1), ("iris", 150, "rbf", 100)]
    cases += [("glass", 214, "rbf", 1), ("glass", 214, "linear", 1), ("vehicle", 846, "rbf", 1)]
    cases += [("vehicle", 846, "linear", 1), ("letter", 200, "rbf", 1)]
    for name, n, kernel, C in cases:
        X, y = load(folder, name, n)
        models = (
            MulticategorySVC(V, kernel=kernel, C=C, gamma="auto") for V in LOSSES.values()
        )
        yield name, n, kernel, C, *(_beside_the_better(model, X, y) for model in models)


def _beside_the_better(model: Any, X: Any, y: Any) -> str:
    """The ratio, and the better solver's initial. One that misses tol does not count."""
    ours = seconds(model, X, y, runs=1)
    runs = 7 if ours < 0.1 else 1
    times = {}
    for solver in "coordinate", "interior-point":
        other = clone(model).set_params(solver=solver)
        with suppress(TimeoutError), warnings.catch_warnings(), time_limit(3 * ours + 0.1):
            warnings.simplefilter("ignore", ConvergenceWarning)
            if other.fit(X, y).gap_ <= model.tol:
                times[solver] = other
    ours, *others = in_turn([model, *times.values()], X, y, runs)
    best, solver = min(zip(others, times))
    return f"{ours / best:.1f} {solver[0]}"


def smooth(folder: Path) -> Iterator[Row]:
    """Smooth losses on satellite, with the rbf kernel, beside loss (c)."""
    X, y = load(folder, "satellite")
    named = {"(c)": LOSSES["(c)"], "logistic": losses.Logistic()}
    for name, loss in (named | {"squared (c)": losses.SquaredWestonWatkins()}).items():
        model = MulticategorySVC(loss, gamma="auto", tol=1e-3)
        _, time, (_, peak) = in_new_process(_fit, model, X, y)
        yield name, time, peak / 1e9


def start(folder: Path) -> Iterator[Row]:
    """A new process that imports the package, and fits iris."""
    program = (
        "from sklearn.datasets import load_iris; from msvm_edu import MulticategorySVC; "
        "import time; MulticategorySVC().fit(*load_iris(return_X_y=True)); "
        "print(time.process_time())"
    )
    runs = [subprocess.check_output([sys.executable, "-c", program]) for _ in range(5)]
    yield (statistics.median(map(float, runs)),)


def letter(folder: Path) -> Iterator[Row]:
    """All of letter. The accuracy is of a second fit, to 16,000 rows, on the other 4,000."""
    X, y = load(folder, "letter")
    for name in "(b)", "(c)", "(d)":
        model = MulticategorySVC(LOSSES[name], gamma="auto", tol=1e-3)
        fit, time, (_, peak) = in_new_process(_fit, model, X, y)
        accuracy = model.fit(X[:16_000], y[:16_000]).score(X[16_000:], y[16_000:])
        yield name, time, f"{fit.gap_:.1e}", peak / 1e9, f"{len(fit.support_):,}", accuracy


def growth(folder: Path) -> Iterator[Row]:
    """Loss (d) on 2,000 and on 20,000 rows of letter. Memory is what the fit adds."""
    for kernel in "rbf", "linear":
        model = MulticategorySVC(LOSSES["(d)"], kernel=kernel, gamma="auto", tol=1e-3)
        row: list[Any] = [kernel]
        for n in 2000, 20_000:
            _, time, (before, after) = in_new_process(_fit, model, *load(folder, "letter", n))
            row += [time, f"{(after - before) / 1e6:,.0f}"]
        yield tuple(row)
    row = ["linear, sparse"]
    for n in 2000, 20_000:
        _, time, (before, after) = in_new_process(_fit, model, *peers.words(n))
        row += [time, f"{(after - before) / 1e6:,.0f}"]
    yield tuple(row)


def _fit(model: Any, X: Any, y: Any) -> tuple[Any, float, tuple[int, int]]:
    """The fitted model, its time, and the process's peak memory before and after."""
    before = peak_bytes()
    return model, seconds(model, X, y, runs=1), (before, peak_bytes())


TABLES = {
    **defaults.TABLES,
    "small": (peers.small, ("data", "rows", "SVC, ms", "(b)", "(c)", "(d)")),
    "logistic": (peers.logistic, peers.HEADER),
    "binary": (peers.binary, peers.HEADER),
    "linear": (peers.linear, peers.HEADER),
    "spoc": (peers.spoc, peers.HEADER),
    "kbb": (peers.kbb, peers.HEADER),
    "letter": (letter, ("loss", "s", "gap", "peak GB", "support vectors", "test accuracy")),
    "growth": (growth, ("kernel", "2,000: s", "MB", "20,000: s", "MB")),
    "auto": (auto, ("data", "rows", "kernel", "C", *LOSSES)),
    "smooth": (smooth, ("loss", "s", "peak GB")),
    "start": (start, ("s",)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds glass.csv, letter.csv and the others")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    args = parser.parse_args()
    if missing := [
        n for n in SETS if n != "digits" and not (args.folder / f"{n}.csv").exists()
    ]:
        parser.error(f"{missing[0]}.csv is not in {args.folder}. See docs/performance.md.")
    packages = "numpy", "scipy", "numba", "scikit-learn", "cvxpy", "clarabel"
    print(
        f"Python {platform.python_version()},", ", ".join(f"{p} {version(p)}" for p in packages)
    )
    warm_up()
    for name in args.only:
        rows, header = TABLES[name]
        print_table(str(rows.__doc__).splitlines()[0], header, rows(args.folder))


if __name__ == "__main__":
    main()
