"""Each explorer in JupyterLab, moved by the keyboard."""

import pytest
from chromium import EXPLORERS, explorers, move, new_page

from msvm_edu import widgets


@pytest.fixture(scope="module")
def boxes(tmp_path_factory):
    with new_page() as page, explorers(page, tmp_path_factory.mktemp("lab é")) as found:
        yield dict(zip(EXPLORERS, found.all(), strict=True))


def in_view(explorer):
    """Some versions of JupyterLab hide the cells that are off the screen."""
    explorer.evaluate("""box => {
        const notebook = jupyterapp.shell.currentWidget.content;
        return notebook.scrollToItem(notebook.widgets.findIndex(c => c.node.contains(box)));
    }""")
    explorer.wait_for()
    return explorer


def pixels(explorer):
    return explorer.locator("img").screenshot()


@pytest.mark.parametrize("name", widgets.__all__)
def test_a_control_changes_the_picture_and_nothing_jumps(boxes, name):
    explorer = in_view(boxes[name])
    height = explorer.bounding_box()["height"]
    for key in "End", "Home":
        if not is_at(explorer, key):
            before = pixels(explorer)
            assert move(explorer, 0, key), "No new picture came."
            assert pixels(explorer) != before
            assert explorer.bounding_box()["height"] == height
            readout = explorer.locator(".widget-html").inner_text()
            assert len(readout.split()) > 5 and "could not" not in readout
    assert not explorer.page.locator("[data-mime-type$='jupyter.stderr']").count()


def is_at(explorer, key):
    handle = explorer.locator(".noUi-handle").first
    end = {"Home": "aria-valuemin", "End": "aria-valuemax"}[key]
    return handle.get_attribute("aria-valuenow") == handle.get_attribute(end)


@pytest.mark.parametrize("name", widgets.__all__)
def test_it_fits_a_laptop_and_no_label_is_cut(boxes, name):
    explorer = in_view(boxes[name])
    assert explorer.bounding_box()["height"] < 700
    for part in explorer, *explorer.locator("label:visible").all():
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth"), part.inner_text()
