"""The ``msvm-edu`` command."""

import argparse
import io
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from msvm_edu import __version__

PACKAGE = Path(__file__).resolve().parent
FIRST_LESSON = "notebooks/00_start_here.ipynb"
DEFAULT_FOLDER = "msvm-course"


def main(argv: Sequence[str] | None = None) -> None:
    argv = list(sys.argv[1:] if argv is None else argv)
    # Everything from the first option on is Jupyter's, so `--port 9000` names no folder.
    options: list[str] = []
    if argv[:1] == ["lab"] and not {"-h", "--help"} & set(argv):
        first = next((i for i, word in enumerate(argv) if word.startswith("-")), len(argv))
        argv, options = argv[:first], argv[first:]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a dash or a Greek letter
        sys.stdout.reconfigure(errors="replace")
    args = _parser().parse_args(argv)
    try:
        if args.command == "init":
            init(args.dir, args.solutions)
        elif args.command == "compare":
            from msvm_edu._compare import compare_file  # slow, and only needed here

            compare_file(args.file, args.target, args.out, args.kernel)
        else:
            lab(args.dir, options)
    except OSError as error:
        sys.exit(f"msvm-edu: {error}. Choose a folder that you can write to.")
    except ValueError as error:
        sys.exit(f"msvm-edu: {error}")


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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="msvm-edu", description="A course on multicategory support vector machines."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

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

    text = "copy the course to a folder, and never overwrite a file"
    command = commands.add_parser("init", help=text, description=text)
    command.add_argument("dir", metavar="DIR", type=Path)
    command.add_argument("--solutions", action="store_true", help="copy the solutions too")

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
    return parser
