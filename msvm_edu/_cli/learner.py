"""The commands that a learner uses: lab, init and compare."""

import os
import shutil
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
FIRST_LESSON = "notebooks/00_start_here.ipynb"
DEFAULT_FOLDER = "msvm-course"


def init(folder: Path, solutions: bool = False) -> None:
    """Copy the course into the folder, and keep every file that is already there."""
    source = course()
    parts = ["notebooks", "exercises", *(["solutions"] if solutions else [])]
    files = [
        path.relative_to(source)
        for part in parts
        for path in sorted((source / part).rglob("*.ipynb"))
        if ".ipynb_checkpoints" not in path.parts
    ]
    new = [name for name in files if not os.path.lexists(folder / name)]
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, folder / name)
    print(f"Copied {len(new)} notebooks to {folder}, and kept {len(files) - len(new)}.")


def lab(folder: Path | None, options: Sequence[str]) -> None:
    """Run JupyterLab on the first lesson, with its usual token and loopback address."""
    if folder is None and course() == PACKAGE.parent:
        folder = course()
    else:
        folder = folder or Path(DEFAULT_FOLDER)
        init(folder)
    ours = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        ours.append("--allow-root")

    from jupyterlab.labapp import main as run_jupyterlab  # slow, and only needed here

    run_jupyterlab([*ours, *options])


def course() -> Path:
    """The folder that holds the notebooks: inside an installed wheel, or the checkout."""
    return PACKAGE / "_course" if (PACKAGE / "_course").is_dir() else PACKAGE.parent


def _compare(args: Namespace) -> None:
    from msvm_edu._compare import compare_file

    compare_file(args.file, args.target, args.out, args.kernel)


def add_commands(commands: Any) -> None:
    text = "open JupyterLab on lesson 00"
    command = commands.add_parser(
        "lab", help=text, description=text, usage="%(prog)s [DIR] [Jupyter options]"
    )
    command.add_argument(
        "dir",
        metavar="DIR",
        nargs="?",
        type=Path,
        help="copy the course here first (default: use the checkout, or else "
        f"./{DEFAULT_FOLDER})",
    )
    command.set_defaults(run=lambda args: lab(args.dir, args.jupyter_options))

    text = "copy the course to a folder, and never overwrite a file"
    command = commands.add_parser("init", help=text, description=text)
    command.add_argument("dir", metavar="DIR", type=Path)
    command.add_argument("--solutions", action="store_true", help="copy the solutions too")
    command.set_defaults(run=lambda args: init(args.dir, args.solutions))

    text = "compare the losses (a) to (e) on a CSV file, by nested cross-validation"
    command = commands.add_parser("compare", help=text, description=text)
    command.add_argument(
        "file", metavar="FILE", type=Path, help="numbers, and one column of labels"
    )
    command.add_argument(
        "--target", metavar="COLUMN", help="the labels' column (default: the last)"
    )
    command.add_argument(
        "--out", metavar="DIR", type=Path, help="save the tables and a figure here"
    )
    command.add_argument("--kernel", choices=["rbf", "linear"], default="rbf")
    command.set_defaults(run=_compare)
