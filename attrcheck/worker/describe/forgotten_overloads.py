"""Overloads that `typing` has not kept, as before Python 3.11 in a module that was imported before attrcheck."""

from __future__ import annotations

import ast
import functools
import linecache
import typing
from typing import Any

from ..static import python_layers
from . import scopes, stubs
from .forms import Form
from .site import Site


def from_source(function: Any, site: Site, has_receiver: bool) -> list[Form]:
    if hasattr(typing, "get_overloads") or typing.overload.__module__ != "typing":
        return []
    for inner in python_layers(function)[-1:]:
        code = inner.__code__
        source = "".join(linecache.getlines(code.co_filename))
        declared = _overloads(source).get(code.co_firstlineno) if "overload" in source else None
        scope = scopes.of_source(inner.__module__) if declared else None
        if declared and scope:
            return stubs.Declaration(scope, declared, None).forms(has_receiver, site.with_types)
    return []


@functools.lru_cache(maxsize=8)
def _overloads(source: str) -> dict[int, list[Any]]:
    """The overloads that precede each function, by the first line of the function or its decorators."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return {}
    functions = [node for node in ast.walk(tree) if isinstance(node, scopes.FUNCTIONS)]
    found, pending = {}, dict[str, list[Any]]()
    for node in sorted(functions, key=lambda node: node.lineno):
        if "overload" in scopes.decorators(node):
            pending.setdefault(node.name, []).append(node)
        elif node.name in pending:
            found[min(each.lineno for each in [node, *node.decorator_list])] = pending.pop(node.name)
    return found
