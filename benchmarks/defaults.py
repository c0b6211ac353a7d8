"""Each machine as it comes: no loss, C, γ or tolerance is named, unless a table varies it."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import in_new_process, in_turn, load, peak_bytes, seconds
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

from msvm_edu import MulticategorySVC, datasets, losses
from msvm_edu.losses._looks import look

SETS = "iris", "wine", "glass", "vehicle", "digits", "satellite", "letter"
CONVEX = (
    losses.SquaredWestonWatkins(),
    losses.Naive(),
    losses.LeeLinWahba(),
    losses.WestonWatkins(),
    losses.CrammerSinger(),
    losses.Bounded(),
    losses.OneVsRest(),
    losses.Reinforced(0.5),
    losses.Adversarial(),
    losses.Logistic(),
)
TOLERANCE_SETS = {
    "iris": 150,
    "wine": 178,
    "glass": 214,
    "vehicle": 846,
    "satellite": 2000,
    "letter": 1000,
}
Row = tuple[Any, ...]


def splits(folder: Path, name: str) -> Iterator[tuple[np.ndarray, ...]]:
    """Seeded splits, with 30% held out, and scaled by the training rows."""
    X, y = load(folder, name)
    count = 20 if len(y) < 1000 else 5 if len(y) < 10_000 else 3
    for train, test in StratifiedShuffleSplit(count, test_size=0.3, random_state=0).split(X, y):
        scaler = StandardScaler().fit(X[train])
        yield scaler.transform(X[train]), y[train], scaler.transform(X[test]), y[test]


def accuracy(folder: Path) -> Iterator[Row]:
    """Test accuracy of the defaults, with the rbf kernel and then the linear one."""
    rows = []
    for name in SETS:
        models = [kind(kernel=k) for k in ("rbf", "linear") for kind in (MulticategorySVC, SVC)]
        scores = [
            [model.fit(X, y).score(X_test, y_test) for model in models]
            for X, y, X_test, y_test in splits(folder, name)
        ]
        rows.append(np.mean(scores, axis=0))
        yield name, *(f"{score:.3f}" for score in rows[-1])
    yield "mean", *(f"{score:.3f}" for score in np.mean(rows, axis=0))


def speed(folder: Path) -> Iterator[Row]:
    """The default's fit beside SVC's, on each set in full."""
    ratios = []
    for name in SETS:
        X, y = load(folder, name)
        runs = 101 if len(y) < 500 else 21 if len(y) < 2000 else 5
        ours, theirs = in_turn([MulticategorySVC(), SVC()], X, y, runs)
        ratios.append(theirs / ours)
        yield name, f"{len(y):,}", ours, theirs, ratios[-1]
    yield "geometric mean", "", "", "", statistics.geometric_mean(ratios)
    X, y = datasets.blobs(2000, spread=0.8)
    ours, theirs = in_turn([MulticategorySVC(), SVC()], X, y)
    yield "blobs", "2,000", ours, theirs, theirs / ours


def probabilities(folder: Path) -> Iterator[Row]:
    """A fit and predict_proba, beside Platt scaling of SVC."""
    for name in SETS:
        results = [
            [
                _forecast(model, *split)
                for model in (MulticategorySVC(), CalibratedClassifierCV(SVC()))
            ]
            for split in splits(folder, name)
        ]
        times = np.median(results, axis=0)[:, 0]
        _, brier, zeros = np.mean(results, axis=0).T
        yield name, times[1] / times[0], *(f"{score:.3f}" for score in brier), f"{zeros[0]:.1%}"


def _forecast(
    model: Any, X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> tuple[float, float, float]:
    """The seconds, the Brier score, and the share of rows whose true class gets 0."""
    start = time.process_time()
    P = model.fit(X, y).predict_proba(X_test)
    elapsed = time.process_time() - start
    is_true = y_test[:, None] == model.classes_
    return elapsed, np.sum((P - is_true) ** 2, axis=1).mean(), np.mean(P[is_true] == 0)


def tolerance(folder: Path) -> Iterator[Row]:
    """The time at the default tol over that at tol=1e-3, for C = 1, 10 and 100."""
    samples = [load(folder, name, n) for name, n in TOLERANCE_SETS.items()]
    for loss in CONVEX:
        yield look(loss).label, *(_slowdowns(loss, X, y) for X, y in samples)


def _slowdowns(loss: losses.Loss, X: np.ndarray, y: np.ndarray) -> str:
    if loss == losses.Bounded() and len(y) >= 1000:
        return "not run"  # it would take longer than all the rest
    if loss == losses.Adversarial() and y.max() >= 10:
        return "refused"
    ratios = []
    for C in 1, 10, 100:
        models = MulticategorySVC(loss, C=C), MulticategorySVC(loss, C=C, tol=1e-3)
        is_quick = seconds(models[0], X, y, runs=1) < 0.1
        fine, rough = in_turn(models, X, y, runs=7 if is_quick else 1)
        ratios.append(f"**{fine / rough:.1f}**" if fine > 3 * rough else f"{fine / rough:.1f}")
    return ", ".join(ratios)


def classes(folder: Path) -> Iterator[Row]:
    """The default on 2,000 made-up rows in many classes, each fit in a new process."""
    for k in 50, 200, 500:
        rng, y = np.random.default_rng(0), np.arange(2000) % k
        X = scale(rng.normal(size=(k, 20))[y] + rng.normal(size=(2000, 20)))
        runs = [in_new_process(_first_fit, X, y) for _ in range(3)]
        elapsed, peak = np.median(runs, axis=0)
        yield k, elapsed, peak / 1e9


def _first_fit(X: np.ndarray, y: np.ndarray) -> tuple[float, int]:
    return seconds(MulticategorySVC(), X, y, runs=1), peak_bytes()


def compare(folder: Path) -> Iterator[Row]:
    """Seconds on the clock for `msvm-edu compare`, with both cores."""
    cases = [("glass", 214), *((name, n) for name in SETS[-2:] for n in (500, 5000))]
    for name, n in cases:
        table = pd.read_csv(folder / f"{name}.csv")
        with tempfile.TemporaryDirectory() as scratch:
            table.sample(n, random_state=0).to_csv(path := Path(scratch, "a.csv"), index=False)
            times = [_clock_seconds(path) for _ in range(3 if n < 500 else 1)]
        yield name, f"{n:,}", statistics.median(times)


def _clock_seconds(path: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "msvm_edu", "compare", str(path)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


TABLES = {
    "accuracy": (accuracy, ("data", "ours", "SVC", "ours, linear", "SVC, linear")),
    "speed": (speed, ("data", "rows", "ours, s", "SVC, s", "times as fast")),
    "probabilities": (
        probabilities,
        ("data", "times as fast", "Brier: ours", "Platt", "true class gets 0"),
    ),
    "tolerance": (tolerance, ("loss", *TOLERANCE_SETS)),
    "classes": (classes, ("classes", "s", "peak GB")),
    "compare": (compare, ("data", "rows", "s")),
}
