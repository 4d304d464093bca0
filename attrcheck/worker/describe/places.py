"""The file and line where something is defined."""

from __future__ import annotations

import functools
import linecache
import os
import re
import sys
from collections.abc import Mapping
from typing import Any

from ..static import names, namespace, python_layers
from . import outline, scopes

_MAX_DECORATOR_LINES = 200
_CLASS_STATEMENT = re.compile(r"[ \t]*class[ \t]+(\w+)")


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
    file = _source_of(module)
    # Parsing is slow, and the text alone settles most cases.
    if not file or (member and member.startswith("__") and member not in _text(file)):
        return {}
    statements = _class_lines(file).get(qualified_name.rpartition(".")[2], [])
    if not member and len(statements) == 1 and linecache.getline(file, statements[0]).startswith("class"):
        return at(file, statements[0]) if "." not in qualified_name else {}
    blocks = _blocks(file).get(qualified_name)
    if not blocks:
        return {} if member else of_name(module, qualified_name)
    block = max(reversed(blocks), key=lambda each: _likeness(each, cls, file)) if blocks[1:] else blocks[0]
    return at(file, block.bindings.get(member) if member else block.first_line)


def of_name(module: str, name: str) -> dict[str, Any]:
    """Where a module's source binds the name."""
    file = _source_of(module)
    blocks = _blocks(file).get("") if file else None
    return at(file, blocks[0].bindings.get(name)) if blocks else {}


def at(file: str | None, line: int | None) -> dict[str, Any]:
    return {"file": _absolute(file), "line": line} if file and line and not file.startswith("<") else {}


def forget() -> None:
    linecache.checkcache()
    for cached in (_absolute, _text, _class_lines, _blocks):
        cached.cache_clear()


_absolute = functools.cache(os.path.abspath)


def _globals(module: str) -> Mapping[str, Any]:
    return getattr(sys.modules.get(module), "__dict__", {})


def _source_of(module: str) -> str | None:
    file = _globals(module).get("__file__")
    return file if isinstance(file, str) and file.endswith(".py") else None


def _likeness(block: outline.Block, cls: type, file: str) -> tuple[bool, bool, int]:
    """How well a `class` statement fits the live class, where several have its name, as in an `if`'s branches."""
    stored = namespace(cls)
    values = (value.fget if type(value) is property else value for value in stored.values())
    codes = [layer.__code__ for value in values for layer in python_layers(value)]
    lines = range(block.first_line, block.last_line + 1)
    has_its_code = any(code.co_filename == file and code.co_firstlineno in lines for code in codes)
    live = _globals(names(cls)[0])
    may_have_run = all(scopes.holds(test, live) in (leads_here, None) for test, leads_here in block.conditions)
    return has_its_code, may_have_run, sum(1 if name in stored else -1 for name in block.bindings)


@functools.lru_cache(maxsize=8)
def _text(file: str) -> str:
    return "".join(linecache.getlines(file))


@functools.cache
def _class_lines(file: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for number, line in enumerate(linecache.getlines(file), 1):
        if "class" in line and (statement := _CLASS_STATEMENT.match(line)):
            found.setdefault(statement[1], []).append(number)
    return found


@functools.cache
def _blocks(file: str) -> dict[str, list[outline.Block]]:
    return outline.blocks(_text(file))
