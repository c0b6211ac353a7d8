"""The explorer of a learner's own loss."""

from functools import cache

from matplotlib.axes import Axes

from msvm_edu import datasets, losses, plots, population
from msvm_edu._estimators import MulticategorySVC
from msvm_edu.losses._base import trace
from msvm_edu.plots._simplex import mark
from msvm_edu.widgets._canvas import Canvas
from msvm_edu.widgets._explorer import Explorer, c_slider, own_loss, slider
from msvm_edu.widgets._population import NO_LABELS, count_sliders, draw_map, draw_risk, shares


def lab(loss: losses.Loss | None = None) -> Explorer:
    """Lesson 15: a loss's map, its risk at one p, a fit with it, and its verdict.

    The pictures have three classes, and the verdict has k. With no `loss`, it shows a
    reinforced one.
    """
    (shown,) = own_loss(loss) or [losses.Reinforced(0.75)]
    data = datasets.blobs(spread=0.7)

    @cache
    def fit(C: float) -> tuple[MulticategorySVC, float]:
        model = MulticategorySVC(shown, C=C).fit(*data)
        return model, data.error(model)

    def draw_fit(C: float, ax: Axes) -> None:
        plots.decision_regions(fit(C)[0], *data, ax=ax).set_title("a fit to three clouds")

    @cache
    def verdict(k: int) -> str:
        if not trace(shown, 3).is_piecewise_linear:
            return "This loss is smooth, so there is no exact verdict on all p at once."
        try:
            p = population.find_counterexample(shown, k)
        except (ValueError, IndexError) as refusal:  # a loss may be written for one k
            return f"There is no verdict for {k} classes: {refusal}"
        if p is None:
            return f"With {k} classes it is Fisher consistent."
        return f"With {k} classes it is not Fisher consistent: it fails at p = {p}."

    def draw(canvas: Canvas, k: int, C: float, **counts: int) -> str:
        if not (p := shares(counts)):
            return NO_LABELS
        left, middle, right = canvas.axes
        mark(canvas.keep(draw_map, shown, ax=left), p)
        best = draw_risk(canvas, shown, p, 3.2, middle)
        middle.set_title("risk at the star")
        canvas.keep(draw_fit, C, ax=right)
        return (
            f"{verdict(k)} {best} Counting every mistake alike, "
            f"the fit's true error is "
            f"{fit(C)[1]:.1%}; the best possible is {data.bayes_error:.1%}."
        )

    return Explorer(
        draw,
        "A loss's map of the simplex, its risk surface at one p, and a fit to three clouds.",
        Canvas([1, 1, 1], 380, gap=48),
        **count_sliders(8, 6, 2),
        k=slider("classes in the verdict, k", range(2, 6), 3),
        C=c_slider(),
    )
