"""The frame that all explorers share: controls, one kept figure, and a read-out."""

import html
import io
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

import ipywidgets as ipw
import matplotlib as mpl

from msvm_edu._threads import one_thread
from msvm_edu.losses import Loss
from msvm_edu.losses._base import trace
from msvm_edu.plots import loss_style
from msvm_edu.plots._style import STYLE
from msvm_edu.widgets._canvas import WIDTH, Canvas


class Explorer(ipw.VBox):
    """Calls ``draw(canvas, **values)`` when a control moves, and shows the text it returns."""

    def __init__(
        self, draw: Callable[..., str], alt: str, canvas: Canvas, **controls: Any
    ) -> None:
        self._draw, self._alt, self._canvas, self._controls = draw, alt, canvas, controls
        # A fixed size, and room for the longest read-out, so that the page never jumps.
        size = {"width": f"{WIDTH}px", "max_width": "100%"}
        self._picture = ipw.Image(format="jpeg", width=WIDTH, height=canvas.height, layout=size)
        self._readout = ipw.HTML(layout={"min_height": "6.5em", **size})
        row = ipw.Box(list(controls.values()), layout={"flex_flow": "row wrap", **size})
        super().__init__([row, self._picture, self._readout])
        for control in controls.values():
            control.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, change: Any = None) -> None:
        values = {name: control.value for name, control in self._controls.items()}
        try:
            with mpl.rc_context(STYLE), one_thread():
                self._canvas.clear()
                text = self._draw(self._canvas, **values)
                self._drawn = self._canvas.render()
            # At this quality it looks like the PNG, and takes a fifth of the time to write.
            self._picture.value = self._encode("jpeg", quality=95, subsampling=0)
            self._say(text)
        except Exception as error:
            # JupyterLab sends a callback's errors to a log that few people open.
            self._say(f"This setting could not be drawn. {error}")
            raise

    def _encode(self, kind: str, **options: int) -> bytes:
        self._drawn.save(buffer := io.BytesIO(), kind, **options)
        return buffer.getvalue()

    def _say(self, text: str) -> None:
        self._text = text
        self._readout.value = f'<p style="line-height: 1.5">{html.escape(text)}</p>'

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, and a still picture for readers who have no kernel."""
        live = super()._repr_mimebundle_(**kwargs)
        still = {"text/plain": self._text, "image/png": self._encode("png")}
        return {**live, **still}, {"image/png": {"alt": self._alt}}


def slider(label: str, values: Iterable[Any], start: Any) -> Any:
    """A slider with a stop at each of the values."""
    options = [(number(value), value) for value in values]
    return ipw.SelectionSlider(options=options, value=start, **_labelled(label))


def menu(label: str, options: Mapping[str, Any], start: int = 0) -> Any:
    """A drop-down list of named values."""
    return ipw.Dropdown(options=list(options.items()), index=start, **_labelled(label))


def loss_menu(losses: Iterable[Loss], start: int = 0, own: Loss | None = None) -> Any:
    """A menu of losses. A learner's `own` is added to them, and chosen."""
    options = {loss_style(loss)["label"]: loss for loss in [*losses, *own_loss(own)]}
    return menu("loss", options, start if own is None else list(options.values()).index(own))


def own_loss(loss: Loss | None) -> list[Loss]:
    """The learner's loss, if there is one, after checking that it works for three classes."""
    if loss is None:
        return []
    trace(loss, 3)
    return [loss]


def c_slider(start: float = 1) -> Any:
    return slider("weight of the loss, C", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], start)


def steps(low: float, high: float, step: float) -> list[float]:
    return [round(low + i * step, 6) for i in range(round((high - low) / step) + 1)]


def number(x: Any) -> str:
    return (str(x) if isinstance(x, Fraction) else f"{x + 0:.4g}").replace("-", "−")


def _labelled(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "170px"},
        "layout": {"width": "430px"},
    }
