"""Runs the right twin's steps through a probe's `mode`, such as a compiler."""

from __future__ import annotations

import contextlib
import itertools
import linecache
import os
import sys
from collections.abc import Callable
from typing import Any

_numbers = itertools.count()


def new_function(source: str, names: dict[str, Any]) -> Any:
    """Define a scenario's function anew, in a file of its own that `inspect` can read.

    Compilers keep their graphs, and count their recompilations, by code object or by file and line.
    """
    file = f"<scenario {next(_numbers)}>"
    linecache.cache[file] = len(source), None, f"{source}\n".splitlines(keepends=True), file
    scope = {**names, "__name__": "scenario"}
    exec(compile(source, file, "exec"), scope)
    return scope["scenario"]


def warm_up(mode: Callable[..., Any], array: Any) -> None:
    """A compiler loads itself on first use, which would else be again in each copy of this process."""
    with contextlib.suppress(Exception):
        mode(_double)(array)


def _double(x: Any) -> Any:
    return x + x


def is_declined(error: BaseException, probe_file: str) -> bool:
    """Whether the probe, or a ready one, has raised NotImplementedError. The twin's own is a failure like any other."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    file = last.tb_frame.f_code.co_filename if last else ""
    is_ready = os.path.dirname(os.path.realpath(file)) == os.path.realpath(sys.modules["_attrcheck_probes"].__path__[0])
    return isinstance(error, NotImplementedError) and (file == probe_file or is_ready)
