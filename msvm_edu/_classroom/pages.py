"""The instructor's marking pages, and each student's page of feedback."""

import re
import secrets
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from msvm_edu._classroom import assets, sheet
from msvm_edu._classroom.handout import Handout
from msvm_edu._classroom.marks import written_mark
from msvm_edu._classroom.running import Result
from msvm_edu._classroom.sets import is_answer, is_check

_LONGEST = 10_000  # characters shown of one output
_IMAGES = ("image/png", "image/jpeg", "image/gif")


def feedback(
    folder: Path, handout: Handout, results: dict[str, Result], marks: sheet.Sheet
) -> None:
    """These get the points and the checks' messages, and never a cell of the source."""
    folder.mkdir(exist_ok=True)
    for student, name in _file_names(list(results)).items():
        result, row = results[student], marks.rows[sheet.key(student)]
        written = {p.name: written_mark(row, result, p) for p in handout.problems}
        _write(
            folder / name, "feedback", handout=handout, result=result, row=row, written=written
        )


def marking(folder: Path, handout: Handout, results: dict[str, Result]) -> None:
    """One page for each problem that a person marks, with the students in the sheet's order."""
    assets.copy(folder, "mathjax.js")
    problems = [problem for problem in handout.problems if problem.written_points]
    for problem in problems:
        cells = [cell for cell in problem.cells if not is_check(cell)]
        _write(
            folder / f"{problem.name}.html",
            "marking",
            problem=problem,
            problems=problems,
            question=[cell for cell in cells if not is_answer(cell)],
            solution=[cell for cell in cells if is_answer(cell)],
            results=results,
            nonce=secrets.token_hex(),
        )


def _file_names(students: list[str]) -> dict[str, str]:
    """Names that any system accepts, and that differ even where letter case does not count."""
    stems = {s: re.sub(r"[^\w .-]|^[ .-]|[ .]$", "_", s[:60]) for s in students}
    uses = Counter(stem.casefold() for stem in stems.values())
    reserved = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
    return {
        student: f"{sheet.key(student)}_{stem}.html"
        if uses[stem.casefold()] > 1 or reserved.match(stem)
        else f"{stem}.html"
        for student, stem in stems.items()
    }


def _markdown(text: str, attachments: Any = None) -> Markup:
    """Markdown with mathematics and pasted pictures. Any HTML in it stays text."""
    for name, data in attachments.items() if isinstance(attachments, dict) else ():
        for link in name, _MARKDOWN.normalizeLink(name):
            text = text.replace(f"(attachment:{link}", f"({_image(data)}")
    return Markup(_MARKDOWN.render(text))


def _formula(tex: str, options: dict[str, Any]) -> str:
    return Markup(r"\[{}\]" if options["display_mode"] else r"\({}\)").format(tex)


def _outputs(outputs: Any) -> Iterator[tuple[str, str]]:
    """Each output as a picture or as plain text. Saved ones may be malformed."""
    for output in outputs if isinstance(outputs, list) else ():
        try:
            data = output.get("data", {})
            text = "".join(output.get("text") or data.get("text/plain", ""))
            if "ename" in output:
                text = f"{output['ename']}: {output['evalue']}"
        except (AttributeError, KeyError, TypeError):
            continue
        yield _image(data), text[:_LONGEST] + " …" * (len(text) > _LONGEST)


def _image(data: Any) -> str:
    kind = next((kind for kind in _IMAGES if isinstance(data, dict) and kind in data), None)
    if kind is None or not isinstance(data[kind], str | list):
        return ""
    encoded = re.sub(r"[^\w+/=]", "", "".join(map(str, data[kind])))
    return f"data:{kind};base64,{encoded}"


def _write(path: Path, template: str, **values: Any) -> None:
    page = _JINJA.get_template(f"{template}.html.j2").render(values)
    path.write_bytes(page.encode(errors="replace"))


_MARKDOWN = (
    MarkdownIt("js-default")
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    .use(amsmath_plugin, renderer=lambda tex: _formula(tex, {"display_mode": True}))
)
_JINJA = jinja2.Environment(loader=jinja2.FileSystemLoader(assets.TEMPLATES), autoescape=True)
_JINJA.filters |= {"markdown": _markdown, "outputs": _outputs, "g": "{:g}".format}
