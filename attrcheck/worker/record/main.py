"""Runs a script or a module as `python` would, while a log takes in its calls."""

from __future__ import annotations

import importlib
import os
import runpy
import sys
import traceback
from typing import Any

from ..execute.own_code import OURS
from .log import Log


def main() -> None:
    """The arguments are the folder to write to, the framework, and then those that `python` would get."""
    folder, library, *command = sys.argv[1:]
    framework: Any = importlib.import_module(f"_attrcheck_probes._recording_{library}")
    log = Log(framework, folder)
    framework.install(log.note)
    try:
        _run(command)
    except Exception as error:
        _print_without_our_frames(error)
        sys.exit(1)
    finally:
        log.close()


def _run(command: list[str]) -> None:
    if command[0] == "-m":
        sys.argv[:] = command[1:]
        sys.path.insert(0, os.getcwd())
        runpy.run_module(command[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv[:] = command
        sys.path.insert(0, os.path.dirname(os.path.realpath(command[0])))
        runpy.run_path(os.path.abspath(command[0]), run_name="__main__")


def _print_without_our_frames(error: Exception) -> None:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if not frame.filename.startswith(OURS) and "runpy" not in frame.filename
    ]
    print(*report.format(), sep="", end="", file=sys.stderr)
