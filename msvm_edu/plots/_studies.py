"""The results of `experiments`, with their uncertainty."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from msvm_edu.plots._figure import axes
from msvm_edu.plots._style import INK, named_styles, plain

_TITLES = {
    "error": "error of the raw argmax",
    "tie_error": "error, with a tie as a guess",
    "tied": "share of tied points",
    "disagreement": "share on which two fits disagree",
}


def learning_curves(table: Any, *, value: str = "tie_error", ax: Axes | None = None) -> Axes:
    """Draw `experiments.learning_curves`: the mean of the column `value` against n.

    The bars are two standard errors each way.
    """
    with axes(ax) as ax:
        _curves(ax, table, "n", value)
        ax.set(xscale="log", xlabel="training points $n$")
        ax.set_xticks(sizes := sorted(set(table["n"])), map(str, sizes))
        ax.minorticks_off()
    return ax


def label_noise(table: Any, *, value: str = "tie_error", ax: Axes | None = None) -> Axes:
    """Draw `experiments.label_noise`: the mean of the column `value` against the rate.

    The bars are two standard errors each way.
    """
    with axes(ax) as ax:
        _curves(ax, table, "rate", value)
        ax.set(xlabel="share of wrong labels in training")
        ax.locator_params("x", nbins=6)
    return ax


def comparison(table: Any, *, value: str = "tie_error", ax: Axes | None = None) -> Axes:
    """Draw `experiments.compare`: the column `value` in each fold, and each machine's mean.

    Folds share their training rows, so a standard error of their mean would be too small.
    """
    with axes(ax) as ax:
        _dots(ax, table, value, "one fold")
    return ax


def stability(table: Any, *, value: str = "disagreement", ax: Axes | None = None) -> Axes:
    """Draw `experiments.stability`: the column `value` for each pair of fits, and its means."""
    with axes(ax) as ax:
        _dots(ax, table, value, "one pair of fits")
    return ax


def variable_selection(table: Any, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """Draw `experiments.variable_selection`: the `top` features, by how often they won.

    The bars are two standard errors each way. They show the chance in the choice of halves,
    and not that in the data set itself.
    """
    _require(table, "feature", "selected")
    shares = table.groupby("feature", sort=False)["selected"].mean()
    order = shares.sort_values(ascending=False, kind="stable").index[:top]
    with axes(ax) as ax:
        styles = named_styles(table["machine"])
        for i, (name, style) in enumerate(styles.items()):
            chosen = table[table["machine"] == name].groupby("feature")["selected"]
            x = np.arange(len(order)) + 0.5 * ((i + 0.5) / len(styles) - 0.5)
            look = {**style, "linestyle": "", "elinewidth": 1, "label": plain(name)}
            ax.errorbar(x, chosen.mean().loc[order], 2 * chosen.sem().loc[order], **look)
        ax.set_xticks(range(len(order)), map(plain, order), rotation=90)
        ax.set(xlabel="feature", ylabel="share of halves that select it", ylim=(-0.03, 1.05))
    return ax


def _curves(ax: Axes, table: Any, x: str, value: str) -> None:
    _require(table, x, value, "bayes_error")
    for name, style in named_styles(table["machine"]).items():
        values = table[table["machine"] == name].groupby(x)[value]
        look = {
            **style,
            "lw": 1.6,
            "ms": 5,
            "elinewidth": 1,
            "capsize": 2,
            "label": plain(name),
        }
        ax.errorbar(values.mean().index, values.mean(), 2 * values.sem(), **look)
    if value.endswith("error"):
        ax.axhline(
            table["bayes_error"].iloc[0], color="0.6", lw=1, label="Bayes error", zorder=1
        )
    ax.set_ylabel(_TITLES.get(value, plain(value)))


def _dots(ax: Axes, table: Any, value: str, dot: str) -> None:
    _require(table, value)
    styles = named_styles(table["machine"])
    for row, (name, style) in enumerate(styles.items()):
        values = table.loc[table["machine"] == name, value]
        rows = row + np.linspace(-0.2, 0.2, len(values))
        ax.plot(values, rows, "o", color=style["color"], ms=4, alpha=0.8)
        ax.plot(values.mean(), row, "|", color=INK, ms=18, mew=2)
    ax.plot([], [], "o", color="0.5", ms=4, label=dot)
    ax.plot([], [], "|", color=INK, ms=12, mew=2, label="mean")
    ax.set_yticks(range(len(styles)), map(plain, styles))
    ax.set(xlabel=_TITLES.get(value, plain(value)), ylim=(len(styles) - 0.5, -0.5))


def _require(table: Any, *columns: str) -> None:
    present = list(getattr(table, "columns", []))
    if missing := [name for name in ("machine", *columns) if name not in present]:
        raise ValueError(
            f"The table has no column {missing[0]!r}; it has {present}. Pass the result of the "
            "matching function of msvm_edu.experiments."
        )
