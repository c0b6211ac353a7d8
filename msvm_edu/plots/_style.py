"""One look for every figure: the colours of classes and losses, legends and alt text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import Image, display
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from msvm_edu import losses
from msvm_edu._formula.exact import to_fraction

# Both palettes are safe for colour-blind readers: Okabe and Ito's for the classes, and
# Paul Tol's muted one for the losses. Markers and dashes repeat what the colours say.
_CLASS_COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#F0E442",
    "#000000",
)
_CLASS_MARKERS = "os^DvPX*"
_LOSSES: dict[type, tuple[str, str, Any]] = {
    losses.Naive: ("(a) naive", "#882255", "-"),
    losses.LeeLinWahba: ("(b) Lee–Lin–Wahba", "#332288", "-"),
    losses.WestonWatkins: ("(c) Weston–Watkins", "#44AA99", "-."),
    losses.CrammerSinger: ("(d) Crammer–Singer", "#CC6677", "-"),
    losses.Bounded: ("(e) bounded", "#999933", "-."),
    losses.Psi: ("ψ", "#AA4499", "-."),
    losses.Reinforced: ("reinforced", "#88CCEE", "-"),
    losses.Adversarial: ("adversarial", "#DDCC77", "-"),
    losses.Logistic: ("logistic", "#117733", ":"),
}
_BINARY = {
    "hinge": {"label": "hinge", "color": "#882255", "linestyle": "-"},
    "bounded": {"label": "bounded", "color": "#999933", "linestyle": "-."},
    "truncated": {"label": "truncated", "color": "#332288", "linestyle": "--"},
    "psi": {"label": "ψ", "color": "#AA4499", "linestyle": "-."},
}

INK = "#222222"
HIGHLIGHT = "#D55E00"
TIE: dict[str, Any] = {"facecolor": "#E8E8E8", "edgecolor": "#8C8C8C", "hatch": "///"}
STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.figsize": (5.6, 4),
    "font.size": 10,
    "hatch.linewidth": 0.6,
    "legend.columnspacing": 1.4,
    "legend.frameon": False,
    "lines.linewidth": 2,
}


def use_style() -> None:
    """Give all later Matplotlib figures the course's sizes and fonts."""
    plt.rcParams.update(STYLE)


def class_style(j: int) -> dict[str, Any]:
    """The colour and marker of class j, counted from 0, as keywords for Matplotlib."""
    return {
        "color": _CLASS_COLOURS[j % len(_CLASS_COLOURS)],
        "marker": _CLASS_MARKERS[j % len(_CLASS_MARKERS)],
    }


def loss_style(loss: losses.Loss | str) -> dict[str, Any]:
    """The label, colour and line style of a loss, or of the name of a `BinarySVC` loss."""
    if isinstance(loss, str):
        if loss not in _BINARY:
            raise ValueError(f"loss must be a Loss or one of {tuple(_BINARY)}, not {loss!r}.")
        return dict(_BINARY[loss])
    if isinstance(loss, losses.Truncated):
        base = loss_style(loss.base)
        name = base["label"].split()[0] if type(loss.base) in _LOSSES else base["label"]
        s = str(to_fraction(loss.s)).replace("-", "−")
        return {**base, "label": f"truncated {name}, s = {s}", "linestyle": "--"}
    label, colour, dashes = _LOSSES.get(type(loss), (repr(loss), INK, "-"))
    if type(loss) is losses.Reinforced:
        label += f", γ = {to_fraction(loss.gamma)}"
    if type(loss) is losses.LeeLinWahba and loss.cost is not None:
        label = "(b) with costs"
    return {"label": label, "color": colour, "linestyle": dashes}


def show(alt: str, fig: Figure | None = None) -> None:
    """Display a figure (the current one by default) with alt text, and close it.

    Unless some panel has a legend, one for all panels is added below them.
    """
    fig = fig or plt.gcf()
    if not fig.legends and not any(ax.get_legend() for ax in fig.axes):
        add_legend(fig)
    display(Image(to_png(fig, bbox_inches="tight"), alt=alt), metadata={"alt": alt})
    plt.close(fig)


def add_legend(fig: Figure) -> None:
    """One legend under the figure, with each label once."""
    entries: dict[str, Any] = {}
    for ax in fig.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles))
    # The classes come first and in order, whichever panel happened to draw them.
    order = sorted(entries, key=lambda label: label if "class " in label else "~")
    handles = [entries[label] for label in order]
    place: Any = "outside lower center" if fig.get_constrained_layout() else "lower center"
    for rows in range(1, len(order) + 1):
        legend = fig.legend(handles, order, loc=place, ncols=-(-len(order) // rows))
        if legend.get_window_extent().width <= fig.bbox.width or rows == len(order):
            return
        legend.remove()


def to_png(fig: Figure, **options: Any) -> bytes:
    buffer = io.BytesIO()
    fig.savefig(buffer, format="png", metadata={"Software": None}, **options)
    return buffer.getvalue()


@contextmanager
def axes(ax: Axes | None) -> Iterator[Axes]:
    """The given axes, or new ones that get a legend once they are drawn."""
    if ax is not None:
        yield ax
        return
    fig, new = plt.subplots(layout="constrained")
    yield new
    add_legend(fig)


def tint(j: int) -> tuple[float, float, float]:
    """A pale version of the colour of class j, for the areas where it wins."""
    r, g, b = (0.75 + 0.25 * x for x in to_rgb(class_style(j)["color"]))
    return r, g, b
