"""``grades.csv``: written for Excel, and read back as Excel saves it."""

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import UnicodeDammit

from msvm_edu._classroom.handout import Handout
from msvm_edu._classroom.running import Result
from msvm_edu._classroom.sets import Problem

Row = dict[str, str]

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?")
_OURS = re.compile(
    r"(?i)student|status|(max[_ ])?(score|total)|(auto|written)[_ ][\d.]+|adjustment|comment"
    r"|reason|key"
)
# What a spreadsheet would take for a formula, or turn into a number, a date or a truth value.
_FORMULA = re.compile(r"['=+\-@]")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOT_TEXT = re.compile(
    rf"(?i)\W.*|true|false|\d[\d .,:/%e+-]*([ap]m)?|(?=.*\d)[\d ./-]*{_MONTH}[\d .,/-]*"
)


@dataclass
class Sheet:
    columns: list[str] = field(default_factory=list)
    rows: dict[str, Row] = field(default_factory=dict)  # by key


def key(student: str) -> str:
    """Plain letters that identify a row, since a spreadsheet may garble the name."""
    return "k" + hashlib.sha256(student.encode()).hexdigest()[:8]


def number(text: str) -> float | None:
    text = text.replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def read(path: Path, handout: Handout) -> Sheet:
    """The sheet as the instructor left it, or an empty one."""
    if not path.exists() or not (raw := path.read_bytes()).strip():
        return Sheet()
    try:
        sheet = _parse(raw)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path} was left as it is. {error}") from None
    theirs = {name for name in sheet.columns if re.fullmatch(r"(auto|written)_[\d.]+", name)}
    if theirs and not theirs & set(_columns(handout)):
        raise ValueError(f"{path} holds the marks of another hand-out. Choose another --out.")
    return sheet


def update(sheet: Sheet, results: dict[str, Result], handout: Handout) -> list[str]:
    """Fill in what is computed, keep all that was typed, and return any warnings."""
    sheet.columns = list(dict.fromkeys([*_columns(handout), *sheet.columns]))
    for student in results:
        sheet.rows.setdefault(key(student), {})["student"] = student
    absent = Result("no submission", ["Nothing under this name is among the submissions."])
    by_key = {key(student): result for student, result in results.items()}
    warnings: list[str] = []
    for row_key, row in sheet.rows.items():
        result = by_key.get(row_key, absent)
        row.update(_computed(result, handout), key=row_key)
        row["total"] = _show(_total(row, result, handout))
        warnings += _doubts(row, handout)
    return warnings


def write(sheet: Sheet, path: Path) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_guard("", name) for name in sheet.columns)
    for row in sorted(sheet.rows.values(), key=lambda row: collate(row["student"])):
        writer.writerow(_guard(name, row.get(name, "")) for name in sheet.columns)
    draft = path.with_suffix(".tmp")  # so that an interruption never leaves half a sheet
    draft.write_bytes(text.getvalue().encode("utf-8-sig", errors="replace"))
    try:
        draft.replace(path)
    except PermissionError:
        draft.unlink()
        raise ValueError(f"{path} is locked. Close it in Excel, and run this again.") from None


def written_mark(row: Row, result: Result, problem: Problem) -> float | None:
    """The typed mark. Where nothing was typed, an answer that was left blank counts 0."""
    if typed := row.get(f"written_{problem.name}"):
        return number(typed)
    return 0 if result.points is not None and not result.cells[problem.name] else None


def _columns(handout: Handout) -> list[str]:
    auto = [f"auto_{p.name}" for p in handout.problems if p.checks]
    written = [f"written_{p.name}" for p in handout.problems if p.written_points]
    start, end = ["student", "status", "score", "max_score"], ["adjustment", "comment"]
    return [*start, *auto, *written, *end, "total", "max_total", "reason", "key"]


def _computed(result: Result, handout: Handout) -> Row:
    points = result.points or {}
    most = sum(problem.auto_points for problem in handout.problems)
    return {
        "status": result.status,
        "score": _show(None if result.points is None else sum(points.values())),
        "max_score": _show(most),
        **{f"auto_{p.name}": _show(points.get(p.name)) for p in handout.problems if p.checks},
        "max_total": _show(most + sum(p.written_points for p in handout.problems)),
        "reason": " ".join(result.reasons),
    }


def _total(row: Row, result: Result, handout: Handout) -> float | None:
    marks = [written_mark(row, result, p) for p in handout.problems if p.written_points]
    parts = [number(row["score"]), number(row.get("adjustment") or "0"), *marks]
    return None if None in parts else sum(part or 0 for part in parts)


def _doubts(row: Row, handout: Handout) -> Iterator[str]:
    most = {f"written_{p.name}": p.written_points for p in handout.problems}
    for name in filter(row.get, [*most, "adjustment"]):
        mark, where = number(row[name]), f"{row['student']}, {name}: {row[name]!r}"
        if mark is None:
            yield f"{where} is not a number, so the total is left empty."
        elif name in most and not 0 <= mark <= most[name]:
            yield f"{where} is counted, but is not from 0 to {most[name]:g}."


def _parse(raw: bytes) -> Sheet:
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    header, lines = _table(unicodedata.normalize("NFC", text))
    sheet = Sheet(header)
    for cells in lines:
        row = {name: _unguard(cell) for name, cell in zip(header, cells) if cell}
        row.setdefault("student", "")
        if any(cells[len(header) :]) or not (row["student"] or row.get("key")):
            raise ValueError(
                f"The row that holds {next(filter(None, cells))!r} has no student, or has "
                "more cells than the header. Mend or remove it."
            )
        if (row_key := row.get("key", "").lower() or key(row["student"])) in sheet.rows:
            raise ValueError(f"{row['student']} has two rows. Keep one.")
        sheet.rows[row_key] = row
    return sheet


def _table(text: str) -> tuple[list[str], list[list[str]]]:
    """The header, which is the first row with a cell "student", and the rows below it."""
    for separator in ",;\t":
        stream = io.StringIO(text, newline="")
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        lines = [cells for line in reader if any(cells := [cell.strip() for cell in line])]
        for start, cells in enumerate(lines):
            if "student" in map(str.lower, cells) and len(cells) > 1:
                return _header(cells, lines[start + 1 :]), lines[start + 1 :]
    raise ValueError("It has no column called student. Restore the header, and save as CSV.")


def _header(cells: list[str], lines: list[list[str]]) -> list[str]:
    names = [
        cell.lower().replace(" ", "_") if _OURS.fullmatch(cell) else _unguard(cell)
        for cell in cells
    ]
    while not names[-1] and not any(any(line[len(names) - 1 :]) for line in lines):
        names.pop()
    names = [name or f"column {place}" for place, name in enumerate(names, 1)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two columns are called {twice[0]}. Rename one.")
    return names


def _guard(column: str, text: str) -> str:
    """A leading apostrophe keeps text from being read as anything else."""
    if column == "student":
        is_safe = re.fullmatch(r"[1-9]\d{0,10}", text) or not _NOT_TEXT.fullmatch(text)
    elif number(text) is not None:
        is_mark = column.startswith("written_") or column == "adjustment"
        return _show(number(text)) if is_mark else text
    else:
        is_safe = not _FORMULA.match(text)
    return text if is_safe else f"'{text}"


def _unguard(text: str) -> str:
    return text.removeprefix("'")


def _show(points: float | None) -> str:
    return "" if points is None else f"{points:.10g}"


def collate(name: str) -> tuple[str, str]:
    return unicodedata.normalize("NFKD", name).casefold(), name
