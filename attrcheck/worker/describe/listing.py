"""A package's modules as their files show them, and whether one is a script. Nothing below the root is run."""

from __future__ import annotations

import ast
import inspect
import os
import re
from collections.abc import Iterable, Iterator
from types import ModuleType

_CLASS = re.compile(r"\bclass[ \t]+(\w+)[ \t]*[(:\[]")
_STARTS_A_PROGRAM = re.compile(r"\b(?:main|exit|SystemExit|parse_args|input|asyncio\.run)\(")
_SETS_UP_A_MODULE = re.compile(r"__all__|__name__|globals\(|register|suppress|warn")
_AT_TOP_LEVEL = re.compile(r"\n[^\s#][^\n]*")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.If, ast.Try)
_files: dict[str, str] = {}


def modules(root: ModuleType, name: str, is_deep: bool) -> list[str]:
    """Return the root's name and, if `is_deep`, those of all that is below it."""
    below = dict(_walk(name, vars(root).get("__path__", ()) if is_deep else (), set()))
    _files.update(below)
    return [name, *below]


def class_names(module: str) -> list[str]:
    return _CLASS.findall(_text(module))


def is_script(module: str, pieces: list[str]) -> bool:
    """Whether importing the module would start a program, or would do some work and can hold no twin.

    It can hold one if it has a class statement, or any of these `pieces` of twins' names.
    """
    text = _text(module)
    if not text or os.path.basename(_files[module]) == "__init__.py":
        return False
    top_level = "".join(_AT_TOP_LEVEL.findall("\n" + text))
    is_library = _CLASS.search(text) is not None or any(piece in text for piece in pieces)
    if not (_STARTS_A_PROGRAM.search(top_level) if is_library else "(" in top_level):
        return False
    try:
        statements = [node for node in ast.parse(text).body if not isinstance(node, _DEFINITIONS)]
    except (SyntaxError, ValueError, RecursionError):
        return False
    return any(_starts_a_program(node) or (not is_library and _does_work(node)) for node in statements)


def _walk(package: str, folders: Iterable[str], seen: set[str]) -> Iterator[tuple[str, str]]:
    for folder in folders:
        if not os.path.isdir(folder) or os.path.realpath(folder) in seen:
            continue
        seen.add(os.path.realpath(folder))
        with os.scandir(folder) as listing:
            entries = sorted((entry.name, entry.is_dir()) for entry in listing)
        for entry, is_folder in entries:
            path = os.path.join(folder, entry)
            name = entry if is_folder else inspect.getmodulename(entry)
            if not name or not name.isidentifier() or name == "__pycache__":
                continue
            if is_folder:
                yield from _walk(f"{package}.{name}", [path], seen)
            else:
                yield package if name == "__init__" else f"{package}.{name}", path


def _text(module: str) -> str:
    file = _files.get(module, "")
    if not file.endswith(".py"):
        return ""
    try:
        with open(file, "rb") as stream:
            return stream.read().decode("utf-8-sig", "replace")
    except OSError:
        return ""  # Importing it will say why.


def _starts_a_program(node: ast.stmt) -> bool:
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
    return any(_STARTS_A_PROGRAM.search(ast.unparse(call.func) + "(") for call in calls)


def _does_work(node: ast.stmt) -> bool:
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    return (is_call or isinstance(node, (ast.With, ast.While))) and not _SETS_UP_A_MODULE.search(ast.unparse(node))
