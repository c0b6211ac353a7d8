"""Explorers of finite samples."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from msvm_edu import datasets, losses, plots
from msvm_edu._estimators import ImportVectorSVC, MulticategorySVC
from msvm_edu.widgets._canvas import Canvas
from msvm_edu.widgets._explorer import Explorer, c_slider, slider


def sample_size() -> Explorer:
    """Lesson 13: machines (b) and (d) on three clouds, as n and their overlap change."""

    def draw(canvas: Canvas, n: int, spread: float, C: float) -> str:
        data, text = datasets.blobs(n, spread=spread), []
        reach = 1 + 3 * spread  # the same for every n, so that the picture holds still
        limits = -reach, reach, -reach, reach
        for ax, loss in zip(canvas.axes, [losses.LeeLinWahba(), losses.CrammerSinger()]):
            model, name = (
                MulticategorySVC(loss, C=C).fit(*data),
                plots.loss_style(loss)["label"],
            )
            plots.decision_regions(model, *data, limits=limits, ax=ax).set_title(name)
            text.append(f"{data.error(model):.1%} for {name[:3]}")
        split = np.mean(data.p(data.X).max(axis=1) < 0.5)
        return (
            f"The true error is {' and '.join(text)}; the best possible is "
            f"{data.bayes_error:.1%}. At {split:.0%} of the points, no class has a majority."
        )

    return Explorer(
        draw,
        "The regions of machines (b) and (d), fitted to the same three clouds.",
        Canvas([1, 1]),
        n=slider("training points, n", [15, 30, 60, 120, 240, 480], 120),
        spread=slider("spread of each cloud", [0.4, 0.7, 1, 1.5, 2, 3], 0.7),
        C=c_slider(),
    )


def import_points() -> Explorer:
    """Lesson 14: loss (e) on a few import points, as useless features are added."""
    train, test = datasets.blobs(90), datasets.blobs(3000, random_state=1)
    noise = np.random.default_rng(2).normal(0, 0.5, (3090, 298))

    @cache
    def padded(d: int) -> tuple[np.ndarray, np.ndarray, float]:
        """The training and the test rows with d features, and the full fit's test error."""
        X, fresh = np.c_[train.X, noise[:90, : d - 2]], np.c_[test.X, noise[90:, : d - 2]]
        return (
            X,
            fresh,
            1 - MulticategorySVC(losses.Bounded()).fit(X, train.y).score(fresh, test.y),
        )

    def draw_points(ax: Axes) -> None:
        plots.points(*train, ax=ax).set_title("the two useful features")

    def draw(canvas: Canvas, d: int, size: int) -> str:
        X, fresh, full = padded(d)
        model = ImportVectorSVC(max_support=size, tol=1e-3).fit(X, train.y)
        errors = [1 - model.score(X, train.y), 1 - model.score(fresh, test.y), full]
        left, right = canvas.axes
        canvas.keep(draw_points, ax=left)
        rings = train.X[model.support_].T
        left.plot(*rings, "ko", mfc="none", ms=11, mew=0.9, label="import point", zorder=5)
        names = "import points:\ntraining", "import points:\ntest", "all points:\ntest"
        right.bar(names, errors, color=["#DDDDBB", "#999933", "0.5"])
        right.axhline(train.bayes_error, color="black", ls=":", lw=1.2, label="Bayes error")
        right.set(ylabel="error", ylim=(0, 0.7))
        return (
            f"With {d} features and {len(model.support_)} import points, the test error is "
            f"{errors[1]:.1%}. With all 90 points it is {full:.1%}."
        )

    return Explorer(
        draw,
        "Three clouds with their import points ringed, and bars of training and test error.",
        Canvas([1, 1]),
        d=slider("features in all", [2, 3, 5, 10, 30, 100, 300], 2),
        size=slider("import points", [1, 2, 3, 5, 8, 12, 18, 30, 50], 8),
    )
