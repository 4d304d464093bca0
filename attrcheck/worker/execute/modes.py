"""Runs the right twin's steps through a probe's `mode`, such as a compiler."""

from __future__ import annotations

import contextlib
import itertools
import linecache
import traceback
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from ..scenarios.values import Array

_MOST_KEPT = 32
_numbers = itertools.count()


class Decorated:
    """Gives a scenario's function as the mode has decorated it."""

    def __init__(self, mode: Any) -> None:
        self._mode = mode
        self._kept: dict[object, tuple[Any, Any]] = {}
        # If allowed, arrays that differ only in their numbers share a function, which a compiler then compiles once.
        self.may_reuse = self.has_reused = False

    def function(self, lines: list[str], names: dict[str, Any], arrays: Sequence[Array]) -> Any:
        # Hoisted arguments are among the names, and a tracer would keep their first values.
        hoisted = [repr(value) for name, value in names.items() if name.startswith("argument")]
        key = *lines, *hoisted, *(array.replace(numbers=()) for array in arrays)
        self.has_reused = self.may_reuse and bool(arrays) and key in self._kept
        if not self.has_reused:
            if len(self._kept) == _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
            plain = new_function(lines, names)
            self._kept[key] = plain, self._mode(plain)
        plain, decorated = self._kept[key]
        plain.__globals__.update(names)
        return decorated


def new_function(lines: list[str], names: dict[str, Any]) -> Any:
    """Define the function `steps` anew, in a file of its own that `inspect` can read.

    Compilers keep their graphs, and count their recompilations, by code object or by file and line.
    """
    file, source = f"<scenario {next(_numbers)}>", "".join(f"{line}\n" for line in lines)
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    scope = {**names, "__name__": "scenario"}
    exec(compile(source, file, "exec"), scope)
    return scope["steps"]


def warm_up(mode: Callable[..., Any], arrays: list[Any]) -> None:
    """A compiler loads its parts on first use, which would else be again in each copy of this process."""
    for array in arrays:
        with contextlib.suppress(Exception):
            mode(_double)(array)


def _double(x: Any) -> Any:
    return x + x


def is_declined(error: BaseException, probe: ModuleType) -> bool:
    """Whether the probe, or a ready one, has raised NotImplementedError. The twin's own is a failure like any other."""
    if not isinstance(error, NotImplementedError):
        return False
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    # A ready probe goes by its name, since the inspected interpreter may have another copy of attrcheck.
    module = str(frame.f_globals.get("__name__"))
    return module == probe.__name__ or module.startswith(("attrcheck.probes.", "_attrcheck_probes."))
