"""The time from a key on a slider to the new picture, in JupyterLab in Chromium.

Usage: python benchmarks/explorers.py [FOLDER]   (a folder gets screenshots, light and dark)
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import print_table

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from chromium import EXPLORERS, command_in, explorers, move, new_page  # noqa: E402

# These leave the picture as it is, and change only the read-out.
SILENT = {("lab", 3)}


def times(name: str, explorer: Any) -> Iterator[float]:
    """Each slider goes up to two stops each way. Only a first visit to a setting counts."""
    for i, handle in enumerate(explorer.locator(".noUi-handle").all()):
        if (name, i) in SILENT:
            continue
        handle.focus()  # the scrolling that this causes is no part of the wait
        explorer.page.wait_for_timeout(500)
        now, last = (int(float(handle.get_attribute(f"aria-value{x}"))) for x in ("now", "max"))
        for out, back, room in ("Right", "Left", last - now), ("Left", "Right", now):
            for key in [out] * min(room, 2) + [back] * min(room, 2):
                taken = move(explorer, i, f"Arrow{key}")
                explorer.page.wait_for_timeout(200)
                if key == out and taken:
                    yield taken


def screenshots(page: Any, boxes: Any, folder: Path) -> None:
    for theme in "Light", "Dark":
        command_in(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        page.wait_for_timeout(4000)
        for i, name in enumerate(EXPLORERS):
            boxes.nth(i).screenshot(path=folder / f"{theme}-{name}.png")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        new_page() as page,
        explorers(page, Path(folder)) as boxes,
    ):
        runs = ((name, list(times(name, boxes.nth(i)))) for i, name in enumerate(EXPLORERS))
        print_table(
            "From slider to picture",
            ["explorer", "moves", "median, ms", "slowest, ms"],
            (
                [f"`{name}`", len(t), round(statistics.median(t)), round(max(t))]
                for name, t in runs
            ),
        )
        if sys.argv[1:]:
            screenshots(page, boxes, Path(sys.argv[1]))
