"""The explorer of cost matrices."""

from itertools import permutations

import numpy as np

from msvm_edu import datasets, losses, plots
from msvm_edu._estimators import MulticategorySVC
from msvm_edu.widgets._canvas import Canvas
from msvm_edu.widgets._explorer import Explorer, slider

_MISTAKES = list(permutations(range(3), 2))


def costs() -> Explorer:
    """Lesson 12: the Bayes rule of a cost matrix, and machine (b) fitted with those costs."""
    data = datasets.blobs(120, spread=0.7)
    X, y = data
    fresh = datasets.blobs(6000, spread=0.7, random_state=1).X
    p = data.p(fresh)
    blind = MulticategorySVC(gamma=0.5).fit(X, y).predict(fresh)

    def draw(canvas: Canvas, **prices: int) -> str:
        L = np.zeros((3, 3), dtype=int)
        L[tuple(zip(*_MISTAKES))] = list(prices.values())
        model = MulticategorySVC(loss := losses.LeeLinWahba(L), gamma=0.5).fit(X, y)
        left, right = canvas.axes
        plots.simplex_map(loss, ax=left).set_title("with unlimited data")
        plots.decision_regions(model, X, y, ax=right).set_title("fitted to 120 points")
        w, rows = p @ L, np.arange(len(p))
        return (
            f"The best rule for these costs pays {w.min(axis=1).mean():.2f} for each point, on "
            f"average. This fit pays {w[rows, model.predict(fresh)].mean():.2f}, and a fit "
            f"that ignores the costs pays {w[rows, blind].mean():.2f}."
        )

    prices = {
        f"L{y}{j}": slider(
            f"cost if {y + 1} is taken for {j + 1}", range(1, 9), 4 if y == 2 else 1
        )
        for y, j in _MISTAKES
    }
    return Explorer(
        draw,
        "The best prediction at each p under a cost matrix, and a fit's regions.",
        Canvas([1, 1]),
        **prices,
    )
