"""Explorers of kernel machines and multicategory machines."""

from itertools import permutations
from typing import Any

import numpy as np

from msvm_edu import datasets
from msvm_edu._estimators import BinarySVC, MulticategorySVC
from msvm_edu.losses import LeeLinWahba, Loss
from msvm_edu.losses._looks import HINGE_LOSSES, look
from msvm_edu.plots import to_plane
from msvm_edu.population._inputs import Vector, bayes_classes
from msvm_edu.widgets import _plane
from msvm_edu.widgets._analysis import Analysis, checked, round_up
from msvm_edu.widgets._engine import wording
from msvm_edu.widgets._engine.controls import Menu, Slider, c_slider, probabilities
from msvm_edu.widgets._engine.explorer import Explorer
from msvm_edu.widgets._engine.forms import form, join
from msvm_edu.widgets._engine.scene import Node, lines, panel, scene
from msvm_edu.widgets._fits import CLASSES, SIGNS, Training, editable, errors, regions, rings
from msvm_edu.widgets._population import by_label

_KERNELS = {"Gaussian (rbf)": "rbf", "polynomial, degree 2": "poly", "linear": "linear"}
_MISTAKES = {f"L{y + 1}{j + 1}": (y, j) for y, j in permutations(range(3), 2)}
CLOUDS = -3.2, 3.2, -2.6, 3.0  # a window on three clouds


def kernels() -> Explorer:
    data, window = datasets.rings(), (-1.9, 1.9, -1.7, 1.7)
    x1 = np.linspace(*window[:2], 153)

    def draw(kernel: str, gamma: float, C: float, points: Any) -> Node:
        training = Training.of(data, points)
        model = BinarySVC(kernel=_KERNELS[kernel], gamma=gamma, C=C, degree=2, coef0=1)
        model.fit(training.X, training.signs)
        marks = [
            *regions(model, window, levels=True),
            lines([[(x1[0], 0), (x1[-1], 0)]], "accent", 1.2, label="the slice"),
            *training.marks(),
            rings(training.X[model.support_]),
        ]
        g = model.decision_function(np.column_stack([x1, 0 * x1]))
        readout = errors(model, training, data, training.signs)
        readout += " The linear kernel has no γ." * (kernel == "linear")
        return scene([training.panel("the fit", window, marks), _slice(x1, g)], readout)

    return Explorer(
        "A kernel SVM on two rings, and its function g along a line through their centre.",
        draw,
        [
            Menu("kernel", "kernel", "Gaussian (rbf)", list(_KERNELS)),
            Slider("gamma", "scale, γ", 1, [0.03, 0.1, 0.3, 1, 3, 10, 30, 100]),
            c_slider(),
            editable(SIGNS),
        ],
        {
            "Narrow bumps": {"gamma": 100},
            "Wide bumps": {"gamma": 0.03},
            "Wide, with a large C": {"gamma": 0.03, "C": 100},
            "A parabola": {"kernel": "polynomial, degree 2"},
        },
    )


def _slice(x1: np.ndarray, g: np.ndarray) -> Node:
    low, high = (float(round_up(max(2, 1.05 * reach))) for reach in (-g.min(), g.max()))
    marks = [
        lines([[(x1[0], 0), (x1[-1], 0)]], width=1),
        lines([[(x1[0], c), (x1[-1], c)] for c in (-1, 1)], "muted", 1, dashes=(5, 3)),
        lines([np.column_stack([x1, g])], "accent", 2.5),
    ]
    axes = "feature 1", "g(x)"
    return panel(
        "g along the slice", x1[[0, -1]].tolist(), (-low, high), marks, axes=axes, shape=0.89
    )


def machines(own: Loss | None = None) -> Explorer:
    data, losses = datasets.blobs(), by_label(*HINGE_LOSSES, *checked(own))
    names = list(losses)

    def draw(loss: str, kernel: str, C: float, points: Any) -> Node:
        training = Training.of(data, points)
        X, y = training.X, training.y
        model = MulticategorySVC(losses[loss], kernel=_KERNELS[kernel], C=C).fit(X, y)
        marks = [*regions(model, CLOUDS), *training.marks(), rings(X[model.support_])]
        F = model.class_scores(X)
        limit = float(round_up(max(3, 1.05 * np.abs(F).max())))
        right = _plane.plane_panel("their scores f(x)", limit, [], training.marks(to_plane(F)))
        left = training.panel("the points x", CLOUDS, marks)
        return scene([left, right], errors(model, training, data, y))

    return Explorer(
        "Three clouds with a machine's regions, and the same points in the plane of scores.",
        draw,
        [
            Menu("loss", "loss", look(own).label if own else names[1], names),
            Menu("kernel", "kernel", "linear", ["linear", "Gaussian (rbf)"]),
            c_slider(),
            editable(CLASSES),
        ],
        {
            "The largest C": {"C": 100},
            "Crammer–Singer there": {"loss": names[3], "C": 100},
            "Gaussian kernel": {"kernel": "Gaussian (rbf)"},
            "The least C": {"C": 0.01},
        },
    )


def costs() -> Explorer:
    data = datasets.blobs(120, spread=0.7)
    training = Training.of(data, None)
    fresh = datasets.blobs(6000, spread=0.7, random_state=1).X
    blind = MulticategorySVC(LeeLinWahba(), gamma=0.5).fit(*data).predict(fresh)

    def draw(p: Vector, **prices: float) -> Node:
        L = np.zeros((3, 3))
        for name, entry in _MISTAKES.items():
            L[entry] = prices[name]
        analysis = Analysis(LeeLinWahba(L))
        model = MulticategorySVC(analysis.loss, gamma=0.5).fit(*data)
        fit = training.panel(
            "fitted to 120 points", CLOUDS, [*regions(model, CLOUDS), *training.marks()]
        )
        del fit["points"]
        paid, rows = data.p(fresh) @ L, np.arange(len(fresh))
        summary = (
            f"\nOver all x, the Bayes rule pays {paid.min(axis=1).mean():.2f} on average. "
            f"This fit pays {paid[rows, model.predict(fresh)].mean():.2f}, and one that "
            f"ignores the costs pays {paid[rows, blind].mean():.2f}."
        )
        panels = analysis.map_panel("with unlimited data: drag p"), fit
        return scene(panels, join(*_expected_costs(analysis, p), summary))

    sliders = [
        Slider(
            name,
            f"{y + 1} taken for {j + 1}",
            4 if y == 2 else 1,
            list(range(1, 9)),
            on_pages=name in ("L12", "L31"),
        )
        for name, (y, j) in _MISTAKES.items()
    ]
    ones = dict.fromkeys(_MISTAKES, 1)
    return Explorer(
        "The best prediction at each p under a cost matrix, and a fit with the same costs.",
        draw,
        [*sliders, probabilities(10, 6, 4)],
        {
            "Every cost 1": ones,
            "Every cost 4": dict.fromkeys(_MISTAKES, 4),
            "One dear mistake": ones | {"L12": 6},
        },
        free="p",
    )


def _expected_costs(analysis: Analysis, p: Vector) -> list[Any]:
    def cheapest(p: Vector) -> str:
        best = sorted(bayes_classes(analysis.cost, p))
        return f"The cheapest is class {wording.listed((j + 1 for j in best), 'or')}."

    a, b, c = (form([0, *column], "decimal") for column in zip(*analysis.cost))
    opening = "At this p, predicting class 1, 2 or 3 costs "
    return [opening, a, ", ", b, " or ", c, " on average. ", analysis.at(p, cheapest)]
