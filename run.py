"""Set up the course in .venv, and then open it or test it.

python run.py [DIR] [Jupyter options] open JupyterLab on lesson 00
python run.py test [pytest options]   run every test and every notebook
python run.py site                    build the web site in site/
python run.py setup                   only install, with all that those need
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "msvm-edu-installed"
UNFINISHED = "unfinished"
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
SPHINX = ["sphinx", "--fail-on-warning", "--conf-dir=docs/site", "."]
TOOLS = ["test"], ["site"], ["setup"]


def fingerprint() -> str:
    """Changes with the pins, and when the folder moves, since .venv records its place."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"".join([*files, os.fsencode(ROOT)])).hexdigest()


def install(extras: str) -> None:
    state = STAMP.read_text() if STAMP.exists() else ""
    wanted = f"{fingerprint()} {extras}"
    if state.startswith(wanted) and PYTHON.exists():
        return
    print("Installing into .venv. This needs the network, and about a minute.", flush=True)
    if state == UNFINISHED or not PYTHON.exists():
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    STAMP.write_text(UNFINISHED)
    uv = ["uv", "pip", "install", "--python", str(PYTHON), "--compile-bytecode"]
    steps = [
        ["ensurepip"],
        ["pip", "install", "--quiet", "--disable-pip-version-check", "uv"],
        [*uv, "--quiet", "--constraint", "constraints.txt", "--editable", f".[{extras}]"],
    ]
    if "instructor" in extras:  # so that testing leaves no grading menus in JupyterLab
        steps.append(
            ["jupyterlab.labextensions", "disable", "@jupyter/nbgrader", "--log-level=40"]
        )
    for step in steps:
        if subprocess.call([PYTHON, "-m", *step], cwd=ROOT, stdout=subprocess.DEVNULL):
            sys.exit(
                f"The install failed in {step[0]}; see above. Check the network, and on Debian "
                "or Ubuntu install python3-venv. Then run the same command again."
            )
    STAMP.write_text(wanted)


def hand_over(module: list[str]) -> None:
    command = [str(PYTHON), "-m", *module]
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child to answer
    sys.exit(subprocess.call(command))


def main(args: list[str]) -> None:
    if args[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    install("dev,instructor,cluster,docs" if args[:1] in TOOLS else "dev")
    if args[:1] == ["test"]:
        hand_over([*PYTEST, *args[1:]])
    elif args[:1] == ["site"]:
        hand_over([*SPHINX, *(args[1:] or ["site"])])
    elif args != ["setup"]:
        print("Starting JupyterLab. To stop it, press Ctrl-C twice.", flush=True)
        hand_over(["msvm_edu", "lab", *args])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to start afresh.")
