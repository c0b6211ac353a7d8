"""The explorer of a learner's own loss."""

from functools import cache

from matplotlib.figure import Figure

from msvm_edu import datasets, losses, plots, population
from msvm_edu._estimators import MulticategorySVC
from msvm_edu.losses._base import trace
from msvm_edu.widgets._explorer import Explorer, c_slider, own_loss, slider
from msvm_edu.widgets._population import NO_LABELS, count_sliders, draw_map, shares


def lab(loss: losses.Loss | None = None) -> Explorer:
    """Lesson 15: a loss's map, its risk at one p, a fit with it, and its verdict.

    The pictures have three classes, and the verdict has k. With no `loss`, it shows a
    reinforced one.
    """
    (shown,) = own_loss(loss) or [losses.Reinforced(0.75)]
    data = datasets.blobs(spread=0.7)

    @cache
    def fit(C: float) -> MulticategorySVC:
        return MulticategorySVC(shown, C=C).fit(*data)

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

    def draw(fig: Figure, k: int, C: float, **counts: int) -> str:
        if not (p := shares(counts)):
            return NO_LABELS
        left, middle, right = fig.subplots(1, 3)
        draw_map(shown, p, left)
        plots.risk_surface(shown, p, limit=3.2, ax=middle).set_title("risk at the star")
        plots.decision_regions(fit(C), *data, ax=right).set_title("a fit to three clouds")
        return (
            f"{verdict(k)} {population.minimizers(shown, p)} Counting every mistake alike, "
            f"the fit's true error is "
            f"{data.error(fit(C)):.1%}; the best possible is {data.bayes_error:.1%}."
        )

    return Explorer(
        draw,
        "A loss's map of the simplex, its risk surface at one p, and a fit to three clouds.",
        height=3.7,
        **count_sliders(8, 6, 2),
        k=slider("classes in the verdict, k", range(2, 6), 3),
        C=c_slider(),
    )
