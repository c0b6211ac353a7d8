"""The explorer of the DC algorithm."""

import warnings
from functools import cache

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from msvm_edu import datasets, plots
from msvm_edu._estimators import BinarySVC
from msvm_edu.plots._style import HIGHLIGHT, INK
from msvm_edu.widgets._canvas import Canvas
from msvm_edu.widgets._explorer import Explorer, slider, steps

_STEPS = 6
_OUTLIERS = np.array([[0, 0], [0.25, 0.15], [0.05, -0.25]])
_LIMITS = (-2.5, 6.5, -2.5, 4.5)


def dca() -> Explorer:
    """Lesson 11: ψ-learning one DCA step at a time, with movable outliers."""
    X0, y0 = datasets.two_clouds(30, spread=0.5)
    y = np.append(y0, [-1, -1, -1])

    @cache
    def fit(step: int, x1: float, x2: float) -> tuple[np.ndarray, BinarySVC]:
        X = np.vstack([X0, np.array([x1, x2]) + _OUTLIERS])
        return X, _stopped_after(step, X, y)

    def draw(canvas: Canvas, step: int, x1: float, x2: float) -> str:
        (X, model), history = fit(step, x1, x2), fit(_STEPS, x1, x2)[1].history_
        left, right = canvas.axes
        plots.margins(model, X, y, limits=_LIMITS, ax=left)
        lost = y * model.decision_function(X) < -1e-7
        left.plot(*X[lost].T, "x", color=HIGHLIGHT, ms=11, mew=1.5, label="given up next")
        right.plot(np.arange(1, len(history) + 1), history, "o-", color=INK)
        done = len(model.history_)
        right.plot(done, model.objective_, "o", color=HIGHLIGHT, ms=12)
        right.set(xlabel="step", ylabel="$J$", xticks=range(1, _STEPS + 1), ylim=(0, 40))
        right.set_xlim(0.5, _STEPS + 0.5)
        state = "J falls no further." if done == len(history) < _STEPS else ""
        ended = f"DCA ended at step {done}. " if done < step else ""
        return (
            f"{ended}After step {done}, J = {model.objective_:.2f}, and {lost.sum()} points "
            f"are on the wrong side. {state}"
        )

    return Explorer(
        draw,
        "A linear fit to two clouds and three outliers, and J after each step of DCA.",
        Canvas([1.7, 1]),
        step=slider("step of DCA", range(1, _STEPS + 1), 1),
        x1=slider("outliers, across", steps(-2, 6, 0.5), 4),
        x2=slider("outliers, up", steps(-2, 4, 0.5), 1.5),
    )


def _stopped_after(step: int, X: np.ndarray, y: np.ndarray) -> BinarySVC:
    """ψ-learning from g = 0, so that the first step is a plain SVM."""
    model = BinarySVC("psi", kernel="linear", max_dca_steps=step)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "J was still falling", ConvergenceWarning)
        return model.fit(X, y, init_scores=np.zeros(len(y)))
