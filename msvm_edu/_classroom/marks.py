"""What grading writes into the sheet, and what it makes of the marks that were typed."""

import re
from collections.abc import Iterator

from msvm_edu._classroom.handout import Handout
from msvm_edu._classroom.running import Result
from msvm_edu._classroom.sets import Problem
from msvm_edu._classroom.sheet import Row, Sheet, columns, key, number, show


def update(sheet: Sheet, results: dict[str, Result], handout: Handout) -> list[str]:
    """Fill in what is computed, keep all that was typed, and return any warnings."""
    sheet.columns = list(dict.fromkeys([*columns(handout), *sheet.columns]))
    for student in results:
        sheet.rows.setdefault(key(student), {})["student"] = student
    absent = Result("no submission", ["Nothing under this name is among the submissions."])
    by_key = {key(student): result for student, result in results.items()}
    warnings: list[str] = []
    for row_key, row in sheet.rows.items():
        result = by_key.get(row_key, absent)
        row.update(_computed(result, handout), key=row_key)
        row["total"] = show(_total(row, result, handout))
        warnings += _doubts(row, handout)
    return warnings


def typed_over(sheet: Sheet, written: Sheet) -> Iterator[str]:
    """Warnings of values that stand in computed columns, but were not written there."""
    for row_key, row in sheet.rows.items():
        ours = written.rows.get(row_key, {})
        for name in filter(re.compile(r"score|total|auto_[\d.]+").fullmatch, row):
            if row[name] != ours.get(name) and not _is_near(row[name], ours.get(name, "")):
                yield (
                    f"{row['student']}, {name}: {row[name]!r} was replaced, since that "
                    "column is computed. To change a total, use adjustment."
                )


def _is_near(first: str, second: str) -> bool:
    """A spreadsheet may show, and so save, fewer decimals."""
    a, b = number(first), number(second)
    return a is not None and b is not None and abs(a - b) <= 0.005


def written_mark(row: Row, result: Result, problem: Problem) -> float | None:
    """The typed mark. Where nothing was typed, an answer that was left blank counts 0."""
    if typed := row.get(f"written_{problem.name}"):
        return number(typed)
    return 0 if result.points is not None and not result.cells[problem.name] else None


def _computed(result: Result, handout: Handout) -> Row:
    points = result.points or {}
    most = sum(problem.auto_points for problem in handout.problems)
    return {
        "status": result.status,
        "score": show(None if result.points is None else sum(points.values())),
        "max_score": show(most),
        **{f"auto_{p.name}": show(points.get(p.name)) for p in handout.problems if p.checks},
        "max_total": show(most + sum(p.written_points for p in handout.problems)),
        "reason": " ".join(result.reasons),
    }


def _total(row: Row, result: Result, handout: Handout) -> float | None:
    marks = [written_mark(row, result, p) for p in handout.problems if p.written_points]
    score = number(row["score"])
    # Work on paper gets a total too, but a slip in the instructor's command must not give one.
    if score is None and row.get("adjustment") and not result.status.startswith("wrong"):
        score = 0
        marks = [
            number(text) for name, text in row.items() if name.startswith("written_") and text
        ]
    parts = [score, number(row.get("adjustment") or "0"), *marks]
    return None if None in parts else sum(part or 0 for part in parts)


def _doubts(row: Row, handout: Handout) -> Iterator[str]:
    most = {f"written_{p.name}": p.written_points for p in handout.problems}
    for name in filter(row.get, [*most, "adjustment"]):
        mark, where = number(row[name]), f"{row['student']}, {name}: {row[name]!r}"
        if mark is None:
            yield f"{where} is not a number, so the total is left empty."
        elif name in most and not 0 <= mark <= most[name]:
            yield f"{where} is counted, but is not from 0 to {most[name]:g}."
