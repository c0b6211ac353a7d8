"""Time the solvers, on one thread, and print the tables of docs/performance.md."""

import argparse
import os
import platform
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

for _name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS":
    os.environ[_name] = "1"  # before NumPy loads; R and our other processes inherit it

import peers  # noqa: E402
from harness import SETS, in_new_process, load, peak_bytes, print_table, seconds, warm_up  # noqa: E402

from msvm_edu import MulticategorySVC, datasets, losses  # noqa: E402

LOSSES = {
    "(a)": losses.Naive(),
    "(b)": losses.LeeLinWahba(),
    "(c)": losses.WestonWatkins(),
    "(d)": losses.CrammerSinger(),
    "(e)": losses.Bounded(),
}
PATIENCE = 60  # seconds for which we wait for cvxpy
Row = tuple[Any, ...]


def cvxpy(folder: Path) -> Iterator[Row]:
    """Each loss on at most 1,000 rows: our seconds / those of the cvxpy dual = their ratio."""
    samples = {name: load(folder, name, 1000) for name in SETS}
    samples["blobs"] = tuple(datasets.blobs(1000, spread=0.8))
    for name, (X, y) in samples.items():
        yield name, f"{len(y):,}", *(_beside_cvxpy(loss, X, y) for loss in LOSSES.values())


def _beside_cvxpy(loss: losses.Loss, X: Any, y: Any) -> str:
    ours = seconds(model := MulticategorySVC(loss, gamma="auto"), X, y)
    peer = MulticategorySVC(loss, gamma="auto", solver="dual")
    try:
        result = in_new_process(_fit, peer, X, y, limit=PATIENCE)
    except ValueError as refusal:
        if "would need" not in str(refusal):
            raise
        return f"{ours:.2g} / too large"
    if result is None:
        return f"{ours:.2g} / >{PATIENCE} = **>{PATIENCE / ours:.0f}**"
    peer, theirs, _ = result
    if model.gap_ > 1e-6 or abs(model.objective_ / peer.objective_ - 1) > 2e-6:
        raise RuntimeError(f"The two fits of {loss!r} disagree.")
    return f"{ours:.2g} / {theirs:.2g} = **{theirs / ours:.0f}**"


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


def _fit(model: Any, X: Any, y: Any) -> tuple[Any, float, tuple[int, int]]:
    """The fitted model, its time, and the process's peak memory before and after."""
    before = peak_bytes()
    return model, seconds(model, X, y, runs=1), (before, peak_bytes())


TABLES = {
    "binary": (peers.binary, peers.HEADER),
    "linear": (peers.linear, peers.HEADER),
    "spoc": (peers.spoc, peers.HEADER),
    "kbb": (peers.kbb, peers.HEADER),
    "letter": (letter, ("loss", "s", "gap", "peak GB", "support vectors", "test accuracy")),
    "growth": (growth, ("kernel", "2,000: s", "MB", "20,000: s", "MB")),
    "cvxpy": (cvxpy, ("data", "rows", *LOSSES)),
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
