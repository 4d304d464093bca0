"""A package's modules as their files show them, and whether one is a script. Nothing below the root is run."""

from __future__ import annotations

import ast
import inspect
import os
import re
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

_CLASS = re.compile(r"class[ \t]+(\w+)[ \t]*(?:\[[^\n]*?\])?(?:\(([^:]*)|:)")
_NAME = re.compile(r"\w+")
_STARTS_A_PROGRAM = re.compile(r"\b(?:main|exit|SystemExit|parse_args|input|asyncio\.run)\(")
_SETS_UP_A_MODULE = re.compile(r"__all__|__name__|globals\(|register|suppress|warn")
_AT_TOP_LEVEL = re.compile(r"\n[^\s#][^\n]*")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.If, ast.Try)
_files: dict[str, str] = {}


def modules(root: ModuleType, name: str, is_deep: bool, pieces: list[str]) -> list[list[Any]]:
    """Return the fields of `discovery.inventory.Module` for the root and, if `is_deep`, for all that is below it."""
    found: list[list[Any]] = [[name, [], [], pieces]]
    for module, file in _walk(name, vars(root).get("__path__", ()) if is_deep else (), set()):
        _files[module] = file
        if not file.endswith(".py"):
            found.append([module, [], [], pieces])
            continue
        text = _text(file)
        classes = _CLASS.findall(text)
        bases = {base for _, listed in classes for base in _NAME.findall(listed)}
        bases |= set(_renamed(text, bases))
        found.append([module, [each for each, _ in classes], sorted(bases), [each for each in pieces if each in text]])
    return found


def is_script(module: str, may_hold_twins: bool) -> bool:
    """Whether importing the module would start a program, or would do some work and define no class."""
    file = _files.get(module, "")
    if not file.endswith(".py") or os.path.basename(file) == "__init__.py":
        return False
    text = _text(file)
    is_library = may_hold_twins or _CLASS.search(text) is not None
    if is_library and not _STARTS_A_PROGRAM.search("".join(_AT_TOP_LEVEL.findall("\n" + text))):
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


def _text(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            return stream.read().decode("utf-8-sig", "replace")
    except OSError:
        return ""  # Importing it will say why.


def _renamed(text: str, bases: set[str]) -> Iterator[str]:
    """The first names of the bases that are imported or assigned under another."""
    for base in bases:
        for mark in (f" as {base}", f"\n{base} = "):
            at = text.find(mark)
            if at >= 0:
                yield from _NAME.findall(text[text.rfind("\n", 0, at + 1) + 1 :].partition("\n")[0])


def _starts_a_program(node: ast.stmt) -> bool:
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
    return any(_STARTS_A_PROGRAM.search(ast.unparse(call.func) + "(") for call in calls)


def _does_work(node: ast.stmt) -> bool:
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    return (is_call or isinstance(node, (ast.With, ast.While))) and not _SETS_UP_A_MODULE.search(ast.unparse(node))
