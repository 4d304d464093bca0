"""The file and line where something is defined."""

from __future__ import annotations

import ast
import functools
import linecache
import os
import sys
from typing import Any

from ..static import names, python_layers

_MAX_DECORATOR_LINES = 200


def of_function(function: Any) -> dict[str, Any]:
    for inner in reversed(python_layers(function)):
        file, first = inner.__code__.co_filename, inner.__code__.co_firstlineno
        if not linecache.getline(file, first):
            continue
        if not linecache.getline(file, first).lstrip().startswith("@"):
            return at(file, first)
        for line in range(first, first + _MAX_DECORATOR_LINES):
            if linecache.getline(file, line).lstrip().startswith(("def ", "async def ")):
                return at(file, line)
    return {}


def of_class(cls: type, member: str | None = None) -> dict[str, Any]:
    module, qualified_name = names(cls)
    return of_name(module, f"{qualified_name}.{member}" if member else qualified_name)


def of_name(module: str, qualified_name: str) -> dict[str, Any]:
    """Where a module's source binds `name`, `Class` or `Class.name`."""
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    is_source = isinstance(file, str) and file.endswith(".py")
    return at(file, _bindings(file).get(qualified_name)) if is_source else {}


def at(file: str | None, line: int | None) -> dict[str, Any]:
    return {"file": os.path.abspath(file), "line": line} if file and line and not file.startswith("<") else {}


def forget() -> None:
    linecache.checkcache()
    _bindings.cache_clear()


@functools.cache
def _bindings(file: str) -> dict[str, int]:
    lines: dict[str, int] = {}

    def visit(node: ast.AST, prefix: str) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.ClassDef):
                lines[prefix + child.name] = child.lineno
                visit(child, f"{prefix}{child.name}.")
            elif isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
                lines.setdefault(prefix + child.name, child.lineno)
                for inner in child.body:
                    if isinstance(inner, ast.ClassDef):
                        visit(ast.Module([inner], []), f"{prefix}{child.name}.<locals>.")
            elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                lines.setdefault(prefix + child.id, child.lineno)
            elif isinstance(child, (ast.stmt, ast.Tuple, ast.ExceptHandler)):
                visit(child, prefix)

    try:
        visit(ast.parse("".join(linecache.getlines(file))), "")
    except (SyntaxError, ValueError, RecursionError):
        return {}
    return lines
