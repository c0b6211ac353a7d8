"""Verdicts in words, for a notebook. They count classes from 1, as formulas do."""

from collections.abc import Iterable, Sequence
from typing import Any

from msvm_edu.population._cells import top_classes


def why_inconsistent(f: Sequence[Any], j: int, bayes: set[int]) -> str:
    """A sentence's end, for a minimiser f that puts class j on top."""
    place = "alone on top" if top_classes(f) == {j} else "in a tie for the top"
    return (
        f"{best_prediction(bayes)}. But the scores $f = {latex_vector(f)}$ have the least "
        f"risk, and they put {class_names([j])} {place}."
    )


def best_prediction(bayes: set[int]) -> str:
    return f"the best prediction is {class_names(sorted(bayes))}"


def class_names(classes: Iterable[int]) -> str:
    return " or ".join(f"class {j + 1} (`y = {j}`)" for j in classes)


def latex_vector(v: Iterable[Any]) -> str:
    return "(" + ", ".join(map(latex_number, v)) + ")"


def latex_number(x: Any) -> str:
    if isinstance(x, float):
        return f"{round(x, 5) + 0:g}"
    if x.denominator == 1:
        return str(x)
    return rf"{'-' * (x < 0)}\tfrac{{{abs(x.numerator)}}}{{{x.denominator}}}"
