"""A row of panels that is quick to draw again.

Most of a figure's time goes on its layout, ticks and text, which a slider seldom changes. So
the panels have fixed places, and the pixels of whatever repeats are kept and pasted.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from msvm_edu.plots._figure import legend_entries, place_legend
from msvm_edu.plots._style import STYLE

WIDTH = 900  # pixels, like the other lengths here
_TOP, _LABELS, _LEGEND = 30, 48, 52
_MOST_KEPT = 200
_VIEW = "xlim", "ylim", "aspect", "title", "xlabel", "ylabel"


@dataclass(frozen=True)
class _Layer:
    pixels: np.ndarray
    corner: tuple[int, int]
    view: dict[str, Any]
    entries: dict[str, Any]


class Canvas:
    """`widths` has a share for each panel. `gap` is the room for each one's ticks and label."""

    def __init__(self, widths: Sequence[float], height: int = 430, gap: int = 68) -> None:
        self._figure = Figure((WIDTH / 100, height / 100), dpi=100)
        self._figure.set_layout_engine("none")
        self._renderer = FigureCanvasAgg(self._figure).get_renderer()
        self._scratch = RendererAgg(WIDTH, height, 100)
        self._kept: dict[Hashable, _Layer] = {}
        self.height = height
        self.axes: list[Axes] = []
        left, bottom = 0.0, _LEGEND + min(gap, _LABELS)
        for share in widths:
            width = (WIDTH - 12 - gap * len(widths)) * share / sum(widths)
            box = np.array([left + gap, bottom, width, height - bottom - _TOP])
            with mpl.rc_context(STYLE):
                self.axes.append(self._figure.add_axes(box / ([WIDTH, height] * 2)))
            left += gap + width

    def clear(self) -> None:
        self._renderer.clear()
        self._entries: dict[str, Any] = {}
        self._used: set[Axes] = set()
        for ax in self.axes:
            _take(ax)
            ax.relim()

    def keep(self, paint: Callable[..., Any], *args: Any, ax: Axes, **options: Any) -> Axes:
        """``paint(*args, ax=ax, **options)``, which fixes the limits, and is called once."""
        below = _take(ax)
        key = ax, paint, repr((args, options)), *map(type, args)  # a loss may be unhashable
        if key not in self._kept:
            paint(*args, ax=ax, **options)
            view = {name: getattr(ax, f"get_{name}")() for name in _VIEW}
            entries = legend_entries([ax])
            self._capture(key, _drawable(ax), view, entries)
            _take(ax)
        layer = self._kept[key]
        for name, value in layer.view.items():
            if getattr(ax, f"get_{name}")() != value:
                getattr(ax, f"set_{name}")(value)
        ax.set_autoscale_on(False)  # what is drawn next must line up with the kept pixels
        for artist in below:
            ax.add_artist(artist)
        self._flush(ax)
        self._paste(layer)
        self._used.add(ax)
        return ax

    def render(self) -> Image.Image:
        for ax in self.axes:
            self._flush(ax)
            if ax in self._used:
                self._frame(ax)
        if (key := tuple(self._entries)) and key not in self._kept:
            legend = place_legend(self._figure, self._entries)
            self._capture(key, [legend], {}, {})
            legend.remove()
        if key:
            self._paste(self._kept[key])
        while len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        drawn = Image.fromarray(np.asarray(self._renderer.buffer_rgba()))
        picture = Image.new("RGB", drawn.size, "white")
        picture.paste(drawn, mask=drawn)
        return picture

    def _flush(self, ax: Axes) -> None:
        """Draw what has been added to the panel, and empty it."""
        self._entries |= legend_entries([ax])
        for artist in _drawable(ax):
            artist.draw(self._renderer)
            self._used.add(ax)
        _take(ax)

    def _frame(self, ax: Axes) -> None:
        key = ax, *(getattr(ax, f"get_{name}")() for name in _VIEW)
        if key not in self._kept:
            parts = [*ax.spines.values(), ax.xaxis, ax.yaxis] if ax.axison else []
            self._capture(key, [*parts, ax.title], {}, {})
        self._paste(self._kept[key])

    def _capture(self, key: Hashable, artists: Iterable[Artist], *facts: Any) -> None:
        self._scratch.clear()
        for artist in artists:
            artist.draw(self._scratch)
        pixels = np.asarray(self._scratch.buffer_rgba())
        left, top, right, bottom = Image.fromarray(pixels).getbbox() or (0, 0, 1, 1)
        cropped = pixels[top:bottom, left:right][::-1].copy()
        self._kept[key] = _Layer(cropped, (left, self.height - bottom), *facts)

    def _paste(self, layer: _Layer) -> None:
        self._renderer.draw_image(self._renderer.new_gc(), *layer.corner, layer.pixels)
        self._entries |= layer.entries


def _contents(ax: Axes) -> list[Artist]:
    ours = {*ax.images, *ax.patches, *ax.collections, *ax.lines, *ax.texts}
    return [artist for artist in ax.get_children() if artist in ours]


def _drawable(ax: Axes) -> list[Artist]:
    ax.apply_aspect()
    return sorted(_contents(ax), key=Artist.get_zorder)


def _take(ax: Axes) -> list[Artist]:
    """Remove what is drawn in a panel. ``ax.clear()`` would rebuild its ticks too."""
    ax.get_xlim(), ax.get_ylim()  # settles any autoscaling while the data are there
    for artist in (artists := _contents(ax)):
        Artist.remove(artist)  # a contour's own method would remove its labels twice
    ax.containers.clear()
    return artists
