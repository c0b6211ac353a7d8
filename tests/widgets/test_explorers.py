import pytest
from common import own

from msvm_edu import widgets
from msvm_edu.losses import exp, hinge, minimum, square
from msvm_edu.widgets._canvas import Canvas
from msvm_edu.widgets._explorer import Explorer, slider


def view(explorer):
    return bytes(explorer._picture.value), explorer._readout.value


def sweep(explorer):
    """Move each control to both ends (through every entry of a menu), and back."""
    for name, control in explorer._controls.items():
        start, last, views = control.index, len(control.options) - 1, []
        is_menu = type(control).__name__ == "Dropdown"
        for control.index in range(last + 1) if is_menu else (0, last):
            views.append(view(explorer))
        assert len(set(views)) == len(views), f"{name} changes nothing"
        control.index = start


@pytest.mark.parametrize("name", widgets.__all__)
def test_every_control_does_something(name):
    explorer = getattr(widgets, name)()
    first = view(explorer)
    sweep(explorer)
    assert view(explorer) == first
    assert all(control.description for control in explorer._controls.values())


@pytest.mark.parametrize("name", widgets.__all__)
def test_all_controls_at_one_end(name):
    explorer = getattr(widgets, name)()
    for end in 0, -1:
        for control in explorer._controls.values():
            control.index = range(len(control.options))[end]
        picture, text = view(explorer)
        assert picture.startswith(b"\xff\xd8") and "could not" not in text


def test_the_sweep_catches_a_dead_control_and_an_error():
    with pytest.raises(AssertionError, match="x changes nothing"):
        sweep(Explorer(lambda canvas, x: "same", "", Canvas([1]), x=slider("x", [0, 1, 2], 1)))
    broken = Explorer(
        lambda canvas, x: str(1 / x), "", Canvas([1]), x=slider("x", [0, 1, 2], 1)
    )
    with pytest.raises(ZeroDivisionError):
        sweep(broken)
    assert "could not be drawn" in broken._readout.value


def test_one_output_carries_the_widget_and_a_still_picture():
    data, metadata = widgets.simplex()._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} < set(data)
    assert metadata["image/png"]["alt"]


@pytest.mark.parametrize("name", ["scores", "machines", "risk_surface", "simplex", "lab"])
@pytest.mark.parametrize(
    "loss",
    [
        own(lambda f, y: (1 + y) * minimum(hinge(2 - f[y]), 3), floor=lambda self, k: -2),
        own(lambda f, y: square(hinge(1 - f[y])) + exp(-f[y])),
    ],
)
def test_a_learners_loss_in_an_explorer(name, loss):
    explorer = getattr(widgets, name)
    assert view(explorer(loss)) != view(explorer())
    with pytest.raises(ValueError, match="must be an instance"):
        explorer(type(loss))


def test_the_lab_gives_a_verdict_for_each_k():
    lab = widgets.lab(own(lambda f, y: hinge(1 - f[y])))
    assert "3 classes it is not" in lab._readout.value
    lab._controls["k"].value = 2
    assert "2 classes it is Fisher consistent" in lab._readout.value


@pytest.mark.parametrize("name", widgets.__all__)
def test_kept_panels_give_the_picture_that_a_fresh_canvas_draws(name):
    explorer = getattr(widgets, name)()
    explorer._canvas._kept.clear()
    explorer._redraw()  # the very first drawing places the contours' labels differently
    for control in explorer._controls.values():
        control.index = (control.index + 1) % len(control.options)
        with_kept = view(explorer)
        explorer._canvas._kept.clear()
        explorer._redraw()
        assert view(explorer) == with_kept
