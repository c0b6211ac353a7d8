"""Explorers of finite samples."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from matplotlib.axes import Axes

from msvm_edu import datasets, losses, plots
from msvm_edu._estimators import ImportVectorSVC, MulticategorySVC
from msvm_edu.widgets._canvas import Canvas
from msvm_edu.widgets._explorer import Explorer, c_slider, slider


def sample_size() -> Explorer:
    """Lesson 13: machines (b) and (d) on three clouds, as n and their overlap change."""

    def draw(canvas: Canvas, n: int, spread: float, C: float) -> str:
        data, errors = datasets.blobs(n, spread=spread), []
        reach = 1 + 3 * spread  # the same for every n, so that the picture holds still
        limits = -reach, reach, -reach, reach
        with ThreadPoolExecutor(1) as helper:  # a second core finds the errors meanwhile
            for ax, loss in zip(canvas.axes, [losses.LeeLinWahba(), losses.CrammerSinger()]):
                model = MulticategorySVC(loss, C=C).fit(*data)
                errors.append(helper.submit(data.error, model))
                plots.decision_regions(model, *data, limits=limits, ax=ax)
                ax.set_title(plots.loss_style(loss)["label"])
        b, d = (error.result() for error in errors)
        split = np.mean(data.p(data.X).max(axis=1) < 0.5)
        return (
            f"The true error is {b:.1%} for (b) and {d:.1%} for (d); the best possible is "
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

    def pad(d: int) -> tuple[np.ndarray, np.ndarray, float]:
        """The training and the test rows with d features, and the full fit's test error."""
        X, fresh = np.c_[train.X, noise[:90, : d - 2]], np.c_[test.X, noise[90:, : d - 2]]
        full = MulticategorySVC(losses.Bounded()).fit(X, train.y)
        return X, fresh, 1 - full.score(fresh, test.y)

    padded = {d: pad(d) for d in (2, 3, 5, 10, 30, 100, 300)}

    def draw_points(ax: Axes) -> None:
        plots.points(*train, ax=ax).set_title("the two useful features")

    def draw(canvas: Canvas, d: int, size: int) -> str:
        X, fresh, full = padded[d]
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
        d=slider("features in all", padded, 2),
        size=slider("import points", [1, 2, 3, 5, 8, 12, 18, 30, 50], 8),
    )
