"""Find a student's notebook among their files, and their own cells in it."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from msvm_edu._classroom.collect import File, opened
from msvm_edu._classroom.faults import Ungraded
from msvm_edu._classroom.handout import FORMAT, RECORD, TEXT_STUB, Handout
from msvm_edu._classroom.sets import is_answer, is_check, is_given


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    ids: tuple[str, ...]  # nbgrader's, if it has one, and then Jupyter's
    outputs: Any
    attachments: Any


@dataclass
class Work:
    """What a student wrote, each cell filed under the hand-out's cell that it follows."""

    after: dict[str, list[Cell]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read(files: list[File], handout: Handout) -> Work:
    """The work in the one notebook that answers this hand-out, or else `Ungraded`."""
    if not (files := opened(files)):
        raise Ungraded("no submission", "The folder is empty.")
    notebooks = [file for file in files if ".ipynb" in file.parts[-1].lower()]
    if not notebooks:
        names = ", ".join(file.parts[-1] for file in files[:5])
        raise Ungraded("not a notebook", f"There is no .ipynb file, only {names}.")
    found, faults = {}, []
    for file in notebooks:
        try:
            cells, record = _parse(file)
            _is_this_set(file.name, cells, record, handout)
            found[file.name] = cells, record
        except Ungraded as fault:
            faults.append(fault)
    others = [fault for fault in faults if fault.status != "wrong set"]
    if not found:
        raise (others or faults)[0]
    if len(found) > 1:
        raise Ungraded("several notebooks", f"Keep only one of {', '.join(found)}.")
    ((cells, record),) = found.values()
    if (seed := record.get("seed")) != handout.seed:
        made, graded = (
            f"seed {s}" if s is not None else "no seed" for s in (seed, handout.seed)
        )
        raise Ungraded("wrong seed", f"It was made with {made}, but graded with {graded}.")
    work = _sort(cells, handout)
    work.notes += [f"Passed over: {fault}" for fault in others]
    return work


def _parse(file: File) -> tuple[list[Cell], dict[str, Any]]:
    """Not nbformat's reader, which would refuse, or mend, the ids of copied cells."""
    raw = file.read()
    if not raw.strip():
        raise Ungraded("empty", f"{file.name} is empty.")
    if re.match(rb"\s*(%PDF|PK\x03|<)", raw):
        raise Ungraded("not a notebook", f"{file.name} is a PDF, a web page or a zip.")
    try:
        notebook = json.loads(raw)
        cells = list(map(_cell, notebook["cells"]))
        record = dict(notebook.get("metadata", {}).get(RECORD, {}))
        is_newer = record.get("format", FORMAT) > FORMAT
        record["problems"] = set(record.get("problems", []))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        detail = f"{type(error).__name__}: {error}"
        raise Ungraded("corrupt", f"{file.name} is a damaged notebook ({detail}).") from None
    if not cells:
        raise Ungraded("empty", f"{file.name} has no cells.")
    if is_newer:
        raise Ungraded("newer format", f"{file.name} needs a later msvm-edu. Upgrade it.")
    return cells, record


def _cell(cell: dict[str, Any]) -> Cell:
    metadata = cell.get("metadata", {})
    ids = str(metadata.get("nbgrader", {}).get("grade_id", "")), str(cell.get("id", ""))
    source = "".join(cell["source"]).replace("\r\n", "\n").encode(errors="replace").decode()
    return Cell(cell["cell_type"], source, ids, cell.get("outputs"), cell.get("attachments"))


def _is_this_set(
    name: str, cells: list[Cell], record: dict[str, Any], handout: Handout
) -> None:
    wanted = {problem.name for problem in handout.problems}
    if record["problems"] and not wanted <= record["problems"]:
        raise Ungraded("wrong set", f"{name} is {record.get('set')}, and not {handout.name}.")
    ours = {cell.id for problem in handout.problems for cell in problem.cells}
    if not ours & set(_identify(cells, handout)):
        raise Ungraded("wrong set", f"{name} holds none of the problems of {handout.name}.")


def _identify(cells: list[Cell], handout: Handout) -> list[str | None]:
    """Each cell's id in the hand-out, by its text if an editor has dropped the ids."""
    by_id = {cell.id: cell.id for cell in handout.cells if not cell.id.startswith("_")}
    by_id |= {c.metadata.nbgrader.grade_id: c.id for c in handout.cells if is_answer(c)}
    by_text = {c.source: c.id for c in handout.blank.cells if c.source and not is_answer(c)}
    return [
        by_id.get(cell.ids[0] or cell.ids[1])
        or (None if cell.ids[0] else by_text.get(cell.source))
        for cell in cells
    ]


def _sort(cells: list[Cell], handout: Handout) -> Work:
    work, known = Work(), _identify(cells, handout)
    place: str | None = handout.cells[0].id
    for cell, name in zip(cells, known):
        if name:
            place = name
        elif cell.ids[0]:  # of a problem that is not being graded
            place = None
        if place and _is_own(cell, handout.released[name] if name else None):
            work.after.setdefault(place, []).append(cell)
    for problem in handout.problems:
        if not {cell.id for cell in problem.cells} & set(known):
            work.notes.append(f"{problem.name} is missing from the notebook.")
        _defer_scratch_copies(work, problem.checks, problem.cells, cells, known)
    return work


def _is_own(cell: Cell, original: Any) -> bool:
    """Whether the student wrote it. An edit of a check, or of its numbers, is dropped."""
    if cell.source.strip() in ("", TEXT_STUB):
        return False
    if original is None:
        return True
    is_fixed = is_check(original) or is_given(original)
    return not is_fixed and cell.source.strip() != original.source.strip()


def _defer_scratch_copies(
    work: Work, checks: list[Any], originals: list[Any], cells: list[Cell], known: list[Any]
) -> None:
    """If an answer stands both above and below its check, the check sees the one above."""
    if not checks or checks[-1].id not in known:
        return
    above = cells[: len(known) - known[::-1].index(checks[-1].id)]
    for answer in filter(is_answer, originals[: originals.index(checks[-1])]):
        versions = work.after.get(answer.id, [])
        if early := [cell for cell in versions if any(cell is other for other in above)]:
            work.after[answer.id] = early
            work.after.setdefault(checks[-1].id, []).extend(versions[len(early) :])
