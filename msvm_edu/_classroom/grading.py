"""From a download of submissions to a marks sheet, marking pages and feedback."""

import hashlib
import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from threading import Event

import joblib
import psutil
from tqdm import tqdm

from msvm_edu._classroom import collect, pages, running, sheet, submission
from msvm_edu._classroom.collect import File
from msvm_edu._classroom.faults import Ungraded
from msvm_edu._classroom.handout import Handout
from msvm_edu._classroom.kernel import Limits
from msvm_edu._classroom.running import Result


def grade(handout: Handout, submissions: Path, out: Path, limits: Limits) -> None:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError(f"{out} is inside {submissions}. Choose an --out that is outside it.")
    path = out / "grades.csv"
    sheet.read(path, handout)  # to refuse a bad one at once
    with ExitStack() as stack:
        students = collect.by_student(submissions, stack)
        results = _Batch(handout, limits, out / "runs").run(students)
    marks = sheet.read(path, handout)  # afresh, since marks may have been typed meanwhile
    warnings = sheet.update(marks, results, handout)
    sheet.write(marks, path)
    pages.marking(out / "marking", handout, results)
    pages.feedback(out / "feedback", handout, results, marks)
    _report(marks, warnings, out)


class _Batch:
    """Keeps each result, so that a second run executes only what is new or changed."""

    def __init__(self, handout: Handout, limits: Limits, folder: Path) -> None:
        self.handout, self.limits, self.folder = handout, limits, folder
        self.cancelled = Event()
        code = sorted(Path(__file__).parents[1].rglob("*.py"))
        self.setting = repr(
            (handout.key, handout.blank, limits, [p.read_bytes() for p in code])
        )

    def run(self, students: dict[str, list[File]]) -> dict[str, Result]:
        self.folder.mkdir(parents=True, exist_ok=True)
        room = psutil.virtual_memory().total / (self.limits.memory_mb * 1e6)
        with ThreadPoolExecutor(max(1, min(joblib.cpu_count(), int(room)))) as pool:
            try:
                jobs = {s: pool.submit(self.one, s, files) for s, files in students.items()}
                bar = tqdm(as_completed(jobs.values()), "Grading", len(jobs), unit="student")
                for job in bar:
                    job.result()
            finally:
                self.cancelled.set()
                pool.shutdown(cancel_futures=True)
        return {student: jobs[student].result() for student in sorted(jobs, key=sheet.collate)}

    def one(self, student: str, files: list[File]) -> Result:
        try:
            work = submission.read(files, self.handout)
        except Ungraded as fault:
            return Result(fault.status, [str(fault)])
        path = self.folder / f"{sheet.key(student)}.json"
        stamp = hashlib.sha256(f"{self.setting}{work!r}".encode()).hexdigest()
        with suppress(OSError, ValueError, KeyError):
            if (kept := json.loads(path.read_bytes()))["stamp"] == stamp:
                return Result(**kept["result"])
        result = running.run(work, self.handout, self.limits, self.cancelled)
        path.write_text(json.dumps({"stamp": stamp, "result": asdict(result)}), "ascii")
        return result


def _report(marks: sheet.Sheet, warnings: list[str], out: Path) -> None:
    rows = sorted(marks.rows.values(), key=lambda row: sheet.collate(row["student"]))
    counts = Counter(row["status"] for row in rows).most_common()
    print(f"{len(rows)} in all: {', '.join(f'{n} {status}' for status, n in counts)}.")
    for row in (row for row in rows if row["reason"]):
        print(f"  {row['student']} ({row['status']}): {row['reason']}")
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    print(f"Marks are in {out / 'grades.csv'}, and students' pages in {out / 'feedback'}.")
    if waiting := sum(bool(row["score"]) and not row["total"] for row in rows):
        print(
            f"Written answers to mark: {waiting} of the rows. Read them in {out / 'marking'}, "
            "type the marks into the sheet, and run this again."
        )
