"""One look for every figure: the sizes, and the colours of classes and losses."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.colors import to_rgb

from msvm_edu import losses
from msvm_edu.losses._names import NAMES, label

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
_LOSSES: dict[type, tuple[str, str]] = {
    losses.Naive: ("#882255", "-"),
    losses.LeeLinWahba: ("#332288", "-"),
    losses.WestonWatkins: ("#44AA99", "-."),
    losses.CrammerSinger: ("#CC6677", "-"),
    losses.Bounded: ("#999933", "-."),
    losses.Psi: ("#AA4499", "-."),
    losses.Reinforced: ("#88CCEE", "-"),
    losses.Adversarial: ("#DDCC77", "-"),
    losses.Logistic: ("#117733", ":"),
}
_BINARY = {  # each in the colour of a loss that it equals when k = 2
    "hinge": {"label": "hinge", "color": "#332288", "linestyle": "-"},
    "bounded": {"label": "bounded", "color": "#999933", "linestyle": "-."},
    "truncated": {"label": "truncated", "color": "#CC6677", "linestyle": "--"},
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
        return {**loss_style(loss.base), "label": label(loss), "linestyle": "--"}
    colour, dashes = _LOSSES.get(type(loss), (INK, "-"))
    return {"label": label(loss), "color": colour, "linestyle": dashes}


def named_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Styles for the machines of a study. A name that is a loss's label gets its colour."""
    others, styles = cycle([INK, "#999999", HIGHLIGHT, "#56B4E9"]), {}
    for name, marker in zip(dict.fromkeys(names), cycle(_CLASS_MARKERS)):
        word = name.removeprefix("truncated ").replace(",", " ").split(" ")[0]
        known = [_LOSSES[kind] for kind in _LOSSES if NAMES[kind].split()[0] == word]
        known += [(s["color"], s["linestyle"]) for s in _BINARY.values() if s["label"] == name]
        colour, dashes = known[0] if known else (next(others), ":")
        dashes = "--" if name.startswith("truncated") else dashes
        styles[name] = {"color": colour, "linestyle": dashes, "marker": marker}
    return styles


def plain(text: Any) -> str:
    """A user's text, kept from being read as mathematics."""
    return str(text).replace("$", r"\$")


def tint(j: int) -> tuple[float, float, float]:
    """A pale version of the colour of class j, for the areas where it wins."""
    r, g, b = (0.75 + 0.25 * x for x in to_rgb(class_style(j)["color"]))
    return r, g, b
