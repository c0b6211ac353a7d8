"""The ``msvm-edu`` command. Each subcommand imports what is slow only when it runs."""

import argparse
import io
import sys
from collections.abc import Sequence

from msvm_edu import __version__
from msvm_edu._cli import instructor, learner


def main(argv: Sequence[str] | None = None) -> None:
    argv = list(sys.argv[1:] if argv is None else argv)
    # Everything from the first option on is Jupyter's, so `--port 9000` names no folder.
    options: list[str] = []
    if argv[:1] == ["lab"] and not {"-h", "--help"} & set(argv):
        first = next((i for i, word in enumerate(argv) if word.startswith("-")), len(argv))
        argv, options = argv[:first], argv[first:]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a dash or a Greek letter
        sys.stdout.reconfigure(errors="replace")
    args = _parser().parse_args(argv, argparse.Namespace(jupyter_options=options))
    try:
        args.run(args)
    except OSError as error:
        sys.exit(f"msvm-edu: {error}. Choose a folder that you can write to.")
    except ValueError as error:
        sys.exit(f"msvm-edu: {error}")
    except KeyboardInterrupt:
        sys.exit("msvm-edu: stopped. Nothing is lost; run the same command to go on.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="msvm-edu", description="A course on multicategory support vector machines."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    learner.add_commands(commands)
    instructor.add_commands(commands)
    return parser
