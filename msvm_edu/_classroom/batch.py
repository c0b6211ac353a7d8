"""Run a class's notebooks side by side, and keep each result for the next time."""

import hashlib
import json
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

_EARLIER = "It is not in the latest download, so this is its earlier result."


class Batch:
    def __init__(self, handout: Handout, limits: Limits, folder: Path) -> None:
        self.handout, self.limits, self.folder = handout, limits, folder
        self.changed: dict[str, list[str]] = {}  # by student, the problems answered anew
        self._cancelled = Event()
        code = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
        self._setting = repr((handout.key, handout.blank, limits, code))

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

    def earlier(self, marks: sheet.Sheet) -> dict[str, Result]:
        """The results behind the sheet's scores, for students whom a later download lacks."""
        results = {}
        for kept in (self._kept(key) for key, row in marks.rows.items() if row.get("score")):
            if kept.get("handout") == self.handout.key.metadata[RECORD]:
                results[kept["student"]] = result = Result(**kept["result"])
                result.reasons.append(_EARLIER)
        return results

    def _one(self, student: str, files: list[File]) -> Result:
        try:
            work = submission.read(files, self.handout)
        except Ungraded as fault:
            return Result(fault.status, [str(fault)])
        stamp = hashlib.sha256(f"{self._setting}{work!r}".encode()).hexdigest()
        if (kept := self._kept(sheet.key(student))).get("stamp") == stamp:
            return Result(**kept["result"])
        result = running.run(work, self.handout, self.limits, self._cancelled)
        old, new = _texts(kept.get("result", {}).get("cells", {})), _texts(result.cells)
        self.changed[student] = [name for name in new if old.get(name, new[name]) != new[name]]
        record = {"student": student, "handout": self.handout.key.metadata[RECORD]}
        text = json.dumps(record | {"stamp": stamp, "result": asdict(result)})
        (self.folder / f"{sheet.key(student)}.json").write_text(text, "ascii")
        return result

    def _kept(self, key: str) -> dict[str, Any]:
        try:
            return json.loads((self.folder / f"{Path(key).name}.json").read_bytes())
        except (OSError, ValueError):
            return {}


def _texts(cells: dict[str, list[dict[str, Any]]]) -> dict[str, list[str]]:
    return {problem: [cell["source"] for cell in own] for problem, own in cells.items()}
