"""Find the notebook among a student's files that answers this hand-out."""

import json
import re
from typing import Any

from msvm_edu._classroom.collect import File, opened
from msvm_edu._classroom.faults import Ungraded
from msvm_edu._classroom.handout import FORMAT, RECORD, Handout
from msvm_edu._classroom.work import Cell, Work, identify, sort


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
            _check_set(file.name, cells, record, handout)
            found[file.name] = record, sort(cells, handout)
        except Ungraded as fault:
            faults.append(fault)
    others = [fault for fault in faults if fault.status != "wrong set"]
    if not found:
        raise (others or faults)[0]
    chosen, *copies = _choose({name: work for name, (_, work) in found.items()})
    record, work = found[chosen]
    _check_seed(work.other_numbers, record, handout)
    work.notes += [f"Passed over: {name} has the same answers." for name in copies]
    work.notes += [f"Passed over: {fault}" for fault in others]
    # These may be proofs on paper or, in a badly named download, another student's work.
    if unread := [f.name for f in files if f not in notebooks and not f.name.endswith(".txt")]:
        work.notes.append(f"Not read: {', '.join(unread[:5])}{' and more' * bool(unread[5:])}.")
    return work


def _choose(works: dict[str, Work]) -> list[str]:
    """The one notebook with work in it, and its copies. An untouched hand-out is no rival."""
    texts = {
        name: [c.source for at, cells in work.after.items() for c in cells if "title" not in at]
        for name, work in works.items()
    }
    names = [name for name in works if texts[name]] or [*works][:1]
    if any(texts[name] != texts[names[0]] for name in names):
        raise Ungraded(
            "several notebooks",
            f"Keep only one of {', '.join(names)}. If they are by different students, give "
            "each a folder directly inside the download.",
        )
    return names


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
    flags = cell.get("metadata", {}).get("nbgrader", {})
    ids = str(flags.get("grade_id", "")), str(cell.get("id", ""))
    source = "".join(cell["source"]).replace("\r\n", "\n").encode(errors="replace").decode()
    saved = cell.get("outputs"), cell.get("attachments"), flags.get("checksum")
    return Cell(cell["cell_type"], source, ids, *saved)


def _check_set(name: str, cells: list[Cell], record: dict[str, Any], handout: Handout) -> None:
    wanted = {problem.name for problem in handout.problems}
    if record["problems"] and (missing := sorted(wanted - record["problems"])):
        has = " ".join(sorted(map(str, record["problems"])))
        raise Ungraded("wrong set", f"{name} has the problems {has}, and lacks {missing[0]}.")
    ours = {cell.id for problem in handout.problems for cell in problem.cells}
    if not ours & set(identify(cells, handout)):
        raise Ungraded("wrong set", f"{name} holds none of the problems of {handout.name}.")


def _check_seed(
    other: list[tuple[str, bool]], record: dict[str, Any], handout: Handout
) -> None:
    if (seed := record.get("seed")) != handout.seed:
        made, graded = (
            f"seed {s}" if s is not None else "no seed" for s in (seed, handout.seed)
        )
        if "format" not in record and handout.reseeded and not other:
            raise Ungraded(
                "wrong seed",
                f"It has the numbers of {graded}, but has lost its record of that. "
                "Paste the answers into a fresh hand-out.",
            )
        raise Ungraded("wrong seed", f"It was made with {made}, but graded with {graded}.")
    if handed_out := [problem for problem, is_untouched in other if is_untouched]:
        raise Ungraded(
            "wrong seed",
            f"It was handed out with other numbers in {handed_out[0]}. Grade it with the "
            "--seed and the --source that made it.",
        )
