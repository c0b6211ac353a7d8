"""Explorers of the convex binary machines."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from msvm_edu import datasets, plots
from msvm_edu._estimators import BinarySVC
from msvm_edu.plots._style import HIGHLIGHT, INK
from msvm_edu.widgets._canvas import Canvas
from msvm_edu.widgets._explorer import Explorer, c_slider, menu, slider, steps


def margins() -> Explorer:
    """Lesson 01: the linear SVM, as C changes and one point moves."""
    X, y = datasets.two_clouds(24, spread=0.4)

    def draw(canvas: Canvas, C: float, x1: float, x2: float) -> str:
        Z, labels = np.vstack([X, [x1, x2]]), np.append(y, 1)
        model = BinarySVC(kernel="linear", C=C).fit(Z, labels)
        (ax,) = canvas.axes
        plots.margins(model, Z, labels, support=True, limits=(-4, 4, -2.3, 2.3), ax=ax)
        ax.plot(x1, x2, "o", mfc="none", mec=HIGHLIGHT, mew=2, ms=17, label="your point")
        slack = np.maximum(1 - labels * model.decision_function(Z), 0)
        role = "is" if len(y) in model.support_ else "is not"
        return (
            f"The margin is {2 / np.linalg.norm(model.coef_):.2f} wide, the slacks sum to "
            f"{slack.sum():.2f}, and there are {len(model.support_)} support vectors. Your "
            f"point has slack {slack[-1]:.2f}, and {role} a support vector."
        )

    return Explorer(
        draw,
        "Two clouds of points, with the SVM's boundary and margin, and one movable point.",
        Canvas([1]),
        C=c_slider(10),
        x1=slider("your point, across", steps(-3, 3, 0.25), 2),
        x2=slider("your point, up", steps(-2, 2, 0.25), 1),
    )


def multipliers() -> Explorer:
    """Lesson 02: each point's multiplier α, against C."""
    X, y = datasets.two_clouds()
    control = c_slider()
    grid = [C for _, C in control.options]

    @cache
    def fit(C: float) -> tuple[BinarySVC, np.ndarray]:
        model, alpha = BinarySVC(kernel="linear", C=C).fit(X, y), np.zeros(len(y))
        alpha[model.support_] = np.abs(model.dual_coef_[0])
        return model, alpha

    def draw_counts(ax: Axes) -> None:
        counts = np.array([_kinds(fit(c)[1], c) for c in grid])
        for count, dashes, name in zip(counts.T, ("v:", "D-", "x--"), ("0", None, "C")):
            kind = rf"$\alpha = {name}$" if name else "free"
            ax.plot(grid, count, dashes, color="0.4", lw=1.1, ms=5, label=kind)
        ax.set(xscale="log", xlabel="$C$", ylabel="points of each kind")
        ax.set(xlim=(0.006, 160), ylim=(-2, len(y) + 2))

    def draw(canvas: Canvas, C: float) -> str:
        model, alpha = fit(C)
        left, middle, right = canvas.axes
        plots.margins(model, X, y, support=True, ax=left)
        u = y * model.decision_function(X)
        middle.plot([-4, 1, 1, 9], [1, 1, 0, 0], color="0.7", lw=1)
        for j, label in enumerate((-1, 1)):
            middle.scatter(u[y == label], alpha[y == label] / C, 18, **plots.class_style(j))
        middle.set(xlabel="signed score $u_i$", ylabel=r"$\alpha_i / C$", xlim=(-4, 9))
        middle.set_ylim(-0.05, 1.05)
        canvas.keep(draw_counts, ax=right).axvline(C, color=HIGHLIGHT)
        zero, free, full = _kinds(alpha, C)
        return (
            f"Of {len(y)} points, {zero} have α = 0, {free} are free "
            f"(0 < α < C), and {full} have α = C. The primal and the dual are both worth "
            f"{model.objective_:.4g}."
        )

    return Explorer(
        draw,
        "An SVM, its multipliers against y g(x), and the three kinds against C.",
        Canvas([1.4, 1, 1]),
        C=control,
    )


def _kinds(alpha: np.ndarray, C: float) -> tuple[int, int, int]:
    """How many multipliers are 0, free, and C."""
    zero, full = int(np.sum(alpha == 0)), int(np.sum(alpha > (1 - 1e-6) * C))
    return zero, len(alpha) - zero - full, full


def kernels() -> Explorer:
    """Lesson 03: the kernel, its scale γ, and C, on two rings."""
    data = datasets.rings()
    X, y = data
    gamma_slider = slider("scale of the kernel, γ", [0.03, 0.1, 0.3, 1, 3, 10, 30, 100], 1)

    def draw(canvas: Canvas, kernel: str, gamma: float, C: float) -> str:
        gamma_slider.disabled = kernel == "linear"
        model = BinarySVC(kernel=kernel, gamma=gamma, C=C, degree=2, coef0=1).fit(X, y)
        left, right = canvas.axes
        plots.margins(model, X, y, support=True, limits=(-1.7, 1.7, -1.7, 1.7), ax=left)
        x1 = np.linspace(-1.7, 1.7, 300)
        right.plot(x1, model.decision_function(np.column_stack([x1, 0 * x1])), color=INK)
        right.axhline(0, color="0.7", lw=1)
        right.set(xlabel="feature 1, with feature 2 at 0", ylabel="$g(x)$", ylim=(-4, 4))
        return (
            f"There are {len(model.support_)} support vectors among {len(y)} points. The "
            f"training error is {1 - model.score(X, y):.1%} and the true error "
            f"{data.error(model):.1%}; the best possible is {data.bayes_error:.1%}."
        )

    names = {"Gaussian (rbf)": "rbf", "polynomial, degree 2": "poly", "linear": "linear"}
    return Explorer(
        draw,
        "A kernel SVM on two rings, and its function g along a line through their centre.",
        Canvas([1, 1]),
        kernel=menu("kernel", names),
        gamma=gamma_slider,
        C=c_slider(),
    )


def bounds() -> Explorer:
    """Lesson 09: the hinge beside the bounded loss, as a well-classified point moves."""
    X, y = datasets.two_clouds(24, spread=0.4)

    def draw(canvas: Canvas, C: float, distance: float) -> str:
        point = distance * np.array([0.8, 0.6])
        Z, labels = np.vstack([X, point]), np.append(y, 1)
        text = []
        for ax, loss in zip(canvas.axes, ("hinge", "bounded")):
            model = BinarySVC(loss, kernel="linear", C=C).fit(Z, labels)
            plots.margins(model, Z, labels, support=True, limits=(-2.5, 4.5, -2, 3.6), ax=ax)
            ax.plot(*point, "o", mfc="none", mec=HIGHLIGHT, mew=2, ms=17, label="your point")
            ax.set_title(loss)
            text.append(
                f"{loss.capitalize()}: {len(model.support_)} of {len(Z)} points have a "
                f"coefficient, the training error is {1 - model.score(Z, labels):.0%}, and "
                f"g = {model.decision_function(Z)[-1]:.2f} at your point."
            )
        return " ".join(text)

    return Explorer(
        draw,
        "The hinge fit and the bounded fit of two clouds, with one movable point.",
        Canvas([1, 1]),
        C=c_slider(10),
        distance=slider("your point, outwards", steps(1, 5, 0.25), 1),
    )
