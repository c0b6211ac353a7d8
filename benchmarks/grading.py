"""Grade 100 submissions of set 08, a fifth of them broken, beside plain nbgrader.

Usage: python benchmarks/grading.py   (about ten minutes; it needs the extra `instructor`)
"""

import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from submissions import RUNAWAYS, as_bytes, edited, handout, rows, save, worked  # noqa: E402

SEED = 2026
FOLDER = "08_no_majority"
POINTS = {problem.name: problem.auto_points for problem in handout("08").problems}
Case = tuple[dict[str, Any], str, float | None]  # files, and the status and score that are due


def sound(rng: random.Random) -> Case:
    """A student who skips each problem with the chance 1/4."""
    skip = [name for name in POINTS if rng.random() < 0.25]
    score = sum(points for name, points in POINTS.items() if name not in skip)
    return {"problems (1).ipynb": worked("08", SEED, skip)}, "ok", score


def broken() -> list[Case]:
    full, most = worked("08", SEED), sum(POINTS.values())
    cells, wrong = full["cells"], edited(full, "answer-08-4", source="p = [0.2] * 5")
    notebooks = [
        *(
            (edited(full, "answer-08-3", source), status, most - POINTS["08.3"])
            for source, status in RUNAWAYS.items()
        ),
        (full | {"cells": cells[::-1]}, "ok", most),
        (full | {"cells": cells[:6] + cells[4:]}, "ok", most),
        (full | {"cells": [c for c in cells if "check" not in c["id"]]}, "ok", most),
        (edited(wrong, "check-08-4", source="pass"), "ok", most - POINTS["08.4"]),
        (as_bytes(full)[:5000], "corrupt", None),
        (b"", "empty", None),
        (worked("07", SEED), "wrong set", None),
        (worked("08", SEED + 1), "wrong seed", None),
        (worked("08", SEED) | {"metadata": {}}, "wrong seed", None),
        (as_bytes(full) + b" " * 60_000_000, "refused", None),
    ]
    return [
        *(
            ({"problems.ipynb": notebook}, status, score)
            for notebook, status, score in notebooks
        ),
        ({"Übung 8 final.ipynb": full}, "ok", most),
        ({"problems.pdf": b"%PDF-1.7"}, "not a notebook", None),
        ({"problems.ipynb": full, "problems-1.ipynb": wrong}, "several notebooks", None),
        ({"../problems.ipynb": full}, "refused", None),
    ]


def seconds(folder: Path, *words: Any) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", *map(str, words)]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return time.perf_counter() - start


def ours(folder: Path, name: str, cases: dict[str, Case]) -> float:
    with zipfile.ZipFile(folder / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student, (files, _, _) in cases.items():
            for file, content in files.items():
                above, slash, base = file.rpartition("/")
                archive.writestr(f"{above}{slash}{student}_{base}", as_bytes(content))
    taken = seconds(
        folder, "msvm_edu", "grade", "08", f"{name}.zip", "--out", name, "--seed", SEED
    )
    found = {
        student: (row["status"], float(row["score"]) if row["score"] else None)
        for student, row in rows(folder / name).items()
    }
    due = {student: case[1:] for student, case in cases.items()}
    assert found == due, found.items() ^ due.items()
    return taken


def nbgrader(folder: Path, cases: dict[str, Case]) -> float:
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    seconds(
        folder, "msvm_edu", "assign", "08", "--seed", SEED, "--out", "x", "--key", "solutions"
    )
    seconds(folder, "nbgrader", "generate_assignment", FOLDER)
    for student, (files, _, _) in cases.items():
        (notebook,) = files.values()
        save(folder / "submitted" / student / FOLDER, {"problems.ipynb": notebook})
    taken = seconds(folder, "nbgrader", "autograde", FOLDER)
    seconds(folder, "nbgrader", "export")
    with (folder / "grades.csv").open(encoding="utf-8") as sheet:
        found = {row["student_id"]: float(row["score"]) for row in csv.DictReader(sheet)}
    assert found == {student: case[2] for student, case in cases.items()}, found
    return taken


if __name__ == "__main__":
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # nbgrader runs alembic
    rng = random.Random(0)
    good = {f"sound_student_{1000 + i}": sound(rng) for i in range(80)}
    bad = {f"odd_élève_{2000 + i}": case for i, case in enumerate(broken())}
    with tempfile.TemporaryDirectory() as name:
        here = Path(name)
        print(f"ours, all {len(good | bad)}: {ours(here, 'all', good | bad):.0f} s", flush=True)
        print(f"ours, all again: {ours(here, 'all', good | bad):.0f} s", flush=True)
        print(f"ours, the {len(good)} sound: {ours(here, 'sound', good):.0f} s", flush=True)
        print(f"nbgrader, the {len(good)} sound: {nbgrader(here, good):.0f} s")
    print("Every status and every score was as expected.")
