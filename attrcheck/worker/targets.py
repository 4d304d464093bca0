"""From a target's name to the class or module."""

from __future__ import annotations

import contextlib
import difflib
import gc
import importlib
import importlib.machinery
import importlib.util
import os
import pkgutil
import sys
import sysconfig
import traceback
from types import ModuleType
from typing import Any

_ABSENT = object()


class TargetError(Exception):
    """A failure that is already worded for the user."""


def extend_import_path(folders: list[str]) -> None:
    sys.path[:0] = folders


def distrust_stale_bytecode() -> None:
    """Python keeps a `.pyc` while its source has the same size and second. Edited source must win."""
    installed = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib"))
    loader = importlib.machinery.SourceFileLoader
    original, stat = loader.get_code, os.stat

    def get_code(self: importlib.machinery.SourceFileLoader, fullname: str) -> Any:
        source = str(self.path)
        if not source.startswith(installed):
            compiled = importlib.util.cache_from_source(source)
            with contextlib.suppress(OSError):
                status = stat(source)
                # On Windows, `st_ctime` is when the file was made.
                changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns
                if changed >= stat(compiled).st_mtime_ns:
                    return self.source_to_code(self.get_data(source), source)
        return original(self, fullname)

    loader.get_code = get_code  # type: ignore[method-assign, assignment]


def collect_garbage_seldom() -> None:
    """An import makes many objects and little garbage, and a worker is killed, not tidied up."""
    gc.set_threshold(100_000, 50, 100)


def resolve(target: str) -> Any:
    """Return the class or module. All that comes before a `:` must be a module, and nothing need follow it."""
    first, *rest = target.rstrip(":").replace(":", ".").split(".")
    found: Any = _import(first)
    if found is _ABSENT:
        hint = _nearest(first, [module.name for module in pkgutil.iter_modules()])
        raise TargetError(f"{_not_installed(first)}{hint}")
    path = first
    module_parts = target.partition(":")[0].count(".") if ":" in target else 0
    for index, name in enumerate(rest):
        found = _step(found, path, name, must_be_module=index < module_parts)
        path += "." + name
    if not isinstance(found, (type, ModuleType)):
        raise TargetError(f"{target} is a {type(found).__name__}, and a target is a class or a module")
    return found


def explain_failure(error: BaseException) -> str:
    """One line on an exception from the inspected code, with the place in that code that raised it."""
    if isinstance(error, TargetError):
        return str(error)
    ours = os.path.dirname(__file__)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(("<frozen", ours)) and frame.filename != importlib.__file__
    ]
    place = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg} ({error.filename}:{error.lineno})"
    if isinstance(error, SystemExit):
        return f"it called sys.exit({error.code!r}){place}"
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"{_not_installed(error.name)}{place}"
    return summarise(error) + place


def explain_briefly(error: BaseException) -> str:
    """The same with no path or advice, for a module that the run can do without."""
    if isinstance(error, SystemExit):
        return f"it called sys.exit({error.code!r})"
    return summarise(error, width=160)


def summarise(error: BaseException, width: int = 400) -> str:
    """On one line. A long message loses its middle: the gist is as often at the end as at the start."""
    try:
        text = " ".join(str(error).split())
    except Exception:
        text = ""
    if len(text) > width:
        text = f"{text[: width // 2].rsplit(' ', 1)[0]} ... {text[-width // 2 :].split(' ', 1)[-1]}"
    return type(error).__name__ + (f": {text}" if text else "")


def _step(parent: Any, path: str, name: str, must_be_module: bool) -> Any:
    child = _ABSENT if must_be_module else getattr(parent, name, _ABSENT)
    if not isinstance(child, (type, ModuleType)) and isinstance(parent, ModuleType):
        # A package may hide a submodule behind a function of the same name.
        submodule = _import(f"{parent.__name__}.{name}")
        child = getattr(parent, name, _ABSENT) if submodule is _ABSENT else submodule
    if child is _ABSENT:
        submodules = [module.name for module in pkgutil.iter_modules(getattr(parent, "__path__", []))]
        raise TargetError(f"{path} has no {name!r}.{_nearest(name, [*dir(parent), *submodules])}")
    return child


def _import(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        return _ABSENT


def _not_installed(name: str) -> str:
    return (
        f"no module named {name!r} in {sys.executable}. "
        "Use --python for the interpreter that has it, or --path for the folder that holds it."
    )


def _nearest(name: str, known: list[str]) -> str:
    matches = difflib.get_close_matches(name, known, n=1, cutoff=0.7)
    return f" Did you mean {matches[0]!r}?" if matches else ""
