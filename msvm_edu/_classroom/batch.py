"""Run a class's notebooks side by side, and keep each result for the next time."""

import hashlib
import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path
from threading import Event
from typing import Any

import joblib
import psutil
from tqdm import tqdm

from msvm_edu._classroom import running, sheet, submission
from msvm_edu._classroom.collect import File
from msvm_edu._classroom.faults import Ungraded
from msvm_edu._classroom.handout import RECORD, Handout
from msvm_edu._classroom.kernel import Limits
from msvm_edu._classroom.running import Result


class Batch:
    def __init__(self, handout: Handout, limits: Limits, folder: Path) -> None:
        self.handout, self.limits, self.folder = handout, limits, folder
        self.changed: dict[str, list[str]] = {}  # by student, the problems answered anew
        self._cancelled, self._record = Event(), handout.key.metadata[RECORD]
        code = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
        self._setting = _digest((handout.key, handout.blank, limits, code))

    def run(self, students: dict[str, list[File]]) -> dict[str, Result]:
        self.folder.mkdir(parents=True, exist_ok=True)
        room = psutil.virtual_memory().total / (self.limits.memory_mb * 1e6)
        with ThreadPoolExecutor(max(1, min(joblib.cpu_count(), int(room)))) as pool:
            try:
                jobs = {s: pool.submit(self._one, s, files) for s, files in students.items()}
                bar = tqdm(as_completed(jobs.values()), "Grading", len(jobs), unit="student")
                for job in bar:
                    job.result()
            finally:
                self._cancelled.set()
                pool.shutdown(cancel_futures=True)
        return {student: job.result() for student, job in jobs.items()}

    def earlier(self, keys: Iterable[str]) -> dict[str, Result]:
        """The last results under these keys of the sheet, where there are any."""
        return {kept["student"]: self._last(kept) for kept in map(self._kept, keys) if kept}

    def _last(self, kept: dict[str, Any]) -> Result:
        entries = [kept[kind] for kind in ("fault", "run") if kind in kept]
        for entry in entries:
            if entry["handout"] == self._record:
                return Result(**entry["result"])
        what = "set" if entries[-1]["handout"]["seed"] == self.handout.seed else "seed"
        return Result(f"wrong {what}", [f"It was last graded with another {what}."])

    def _one(self, student: str, files: list[File]) -> Result:
        run = self._kept(sheet.key(student)).get("run", {})
        try:
            work = submission.read(files, self.handout)
        except Ungraded as fault:
            result = Result(fault.status, [str(fault)])
            # The last run stays, since the fault may be a slip in the instructor's command.
            self._keep(student, run=run, fault=self._entry(result))
            return result
        stamp = _digest((self._setting, work))
        if run.get("stamp") != stamp:
            result = running.run(work, self.handout, self.limits, self._cancelled)
            old, new = _texts(run["result"]["cells"] if run else {}), _texts(result.cells)
            self.changed[student] = [p for p in new if old.get(p, new[p]) != new[p]]
            run = self._entry(result) | {"stamp": stamp}
        self._keep(student, run=run)
        return Result(**run["result"])

    def _entry(self, result: Result) -> dict[str, Any]:
        return {"handout": self._record, "result": asdict(result)}

    def _keep(self, student: str, **entries: dict[str, Any]) -> None:
        kept = {"student": student} | {kind: entry for kind, entry in entries.items() if entry}
        (self.folder / f"{sheet.key(student)}.json").write_text(json.dumps(kept), "ascii")

    def _kept(self, key: str) -> dict[str, Any]:
        try:
            return json.loads((self.folder / f"{Path(key).name}.json").read_bytes())
        except (OSError, ValueError):
            return {}


def _digest(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _texts(cells: dict[str, list[dict[str, Any]]]) -> dict[str, list[str]]:
    return {problem: [cell["source"] for cell in own] for problem, own in cells.items()}
