"""The names that a stub or a source file binds, as a type checker sees them. Files are parsed and never run."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib.util
import operator
import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_TOP_LEVEL = re.compile(rb"^(?=[\w@\"'])", re.MULTILINE)
_DEFINITION = re.compile(rb"(?:class|def|async def) \w+(?=[(:\[])")
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_FACTS = {
    "sys.version_info": sys.version_info,
    "sys.version_info.major": sys.version_info.major,
    "sys.version_info.minor": sys.version_info.minor,
    "sys.platform": sys.platform,
    "sys.byteorder": sys.byteorder,
    "os.name": os.name,
}
_PLAIN_TYPES = (bool, int, str, tuple, type(None), type(sys))


class Scope(NamedTuple):
    """The names that a module, or a class in it, binds."""

    module: str
    definitions: dict[str, list[Any]]  # functions, classes, and the names that aliases stand for
    assignments: dict[str, Any]  # the first `x = ...`, `x: T` or `type x = ...` of each name
    imports: dict[str, tuple[str, str]]  # the module, and the name in it unless the module itself is meant
    star_imports: list[str]
    re_exports: set[str]  # imported as `x as x`


@functools.cache
def of_stub(module: str) -> Scope | None:
    top, *rest = module.split(".")
    separate = [os.path.join(folder, *rest) for folder in _stub_packages(top)]
    return _first(module, [*separate, *_stems(module)], ".pyi")


@functools.cache
def of_source(module: str) -> Scope | None:
    """Of a module that is loaded, the bodies of functions and classes are left out: the live ones say more."""
    return _first(module, _stems(module), ".py", in_outline=module in sys.modules)


@functools.cache
def of_class(node: ast.ClassDef) -> Scope:
    return _scope("", "", node.body)


def is_module(name: str) -> bool:
    return name in sys.modules or bool(of_stub(name) or of_source(name)) or any(map(os.path.isdir, _stems(name)))


def decorators(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> set[str]:
    """The last name of each decorator, without its arguments."""
    called = (each.func if isinstance(each, ast.Call) else each for each in node.decorator_list)
    return {ast.unparse(each).rpartition(".")[2] for each in called}


def forget() -> None:
    for cached in (of_stub, of_source, of_class, _stub_packages):
        cached.cache_clear()


@functools.cache
def _stub_packages(top: str) -> list[str]:
    return [path for folder in sys.path if os.path.isdir(path := os.path.join(folder, top + "-stubs"))]


def _stems(module: str) -> list[str]:
    """The paths, less a suffix, at which the module's files may be. Nothing is imported to find them."""
    top, *rest = module.split(".")
    if top in sys.modules:
        loaded = getattr(sys.modules[top], "__dict__", {})
        folders, file = loaded.get("__path__"), loaded.get("__file__")
    else:
        try:
            spec = importlib.util.find_spec(top)
        except (ImportError, ValueError):
            spec = None
        folders, file = (spec.submodule_search_locations, spec.origin) if spec else (None, None)
    roots = list(folders or ([os.path.join(os.path.dirname(file), top)] if file else []))
    return [os.path.join(root, *rest) for root in roots]


def _first(module: str, stems: list[str], suffix: str, in_outline: bool = False) -> Scope | None:
    for stem in stems:
        for file, package in [(os.path.join(stem, "__init__"), module), (stem, module.rpartition(".")[0])]:
            if os.path.isfile(file + suffix):
                return _scope(module, package, _read(file + suffix, in_outline))
    return None


def _read(file: str, in_outline: bool) -> list[ast.stmt]:
    try:
        with open(file, "rb") as stream:
            source = stream.read()
        if in_outline:
            # It is not Python where a string's lines start at the margin.
            with contextlib.suppress(SyntaxError):
                return ast.parse(b"".join(map(_without_body, _TOP_LEVEL.split(source)))).body
        return ast.parse(source).body
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return []  # What it would have said is then reported as uncompared.


def _without_body(statement: bytes) -> bytes:
    head = _DEFINITION.match(statement)
    return head[0] + b"(): ...\n" if head else statement


def _scope(module: str, package: str, body: list[ast.stmt]) -> Scope:
    scope = Scope(module, {}, {}, {}, [], set())
    for node in _statements(body):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            scope.definitions.setdefault(node.name, []).append(node)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                scope.imports[alias.asname or top] = (alias.name if alias.asname else top, "")
        elif isinstance(node, ast.ImportFrom) and node.level <= (package.count(".") + 1 if package else 0):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            scope.re_exports.update(alias.name for alias in node.names if alias.asname == alias.name)
            for alias in node.names:
                if alias.name == "*":
                    scope.star_imports.append(source)
                else:
                    scope.imports.setdefault(alias.asname or alias.name, (source, alias.name))
        elif (name := _assigned_name(node)) and name not in scope.imports:
            scope.assignments.setdefault(name, node)
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name):
                scope.definitions.setdefault(name, [node.value])
    return scope


def _assigned_name(node: Any) -> str | None:
    target: object
    if isinstance(node, ast.Assign):
        target = node.targets[0]
    else:
        target = node.target if isinstance(node, ast.AnnAssign) else getattr(node, "name", None)  # `type x = ...`
    return target.id if isinstance(target, ast.Name) else None


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If):
            taken = holds(node.test)
            yield from _statements(node.body + node.orelse if taken is None else node.body if taken else node.orelse)
        elif isinstance(node, (ast.Try, ast.With)):
            yield from _statements(node.body)
        else:
            yield node


def holds(test: ast.expr, live: Mapping[str, Any] | None = None) -> bool | None:
    """The value of a test on the Python version, the platform or `TYPE_CHECKING`; None for any other.

    With `live`, a module's globals, it is the value when the module ran, and may depend on its constants too.
    """
    if isinstance(test, ast.BoolOp):
        parts, decisive = [holds(each, live) for each in test.values], isinstance(test.op, ast.Or)
        return decisive if decisive in parts else None if None in parts else not decisive
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        opposite = holds(test.operand, live)
        return None if opposite is None else not opposite
    try:
        return bool(_value(test, live))
    except (LookupError, TypeError, ValueError, AttributeError):
        return None


def _value(node: Any, live: Mapping[str, Any] | None) -> Any:
    """Raises LookupError or ValueError for an expression that is not made of constants and known facts."""
    if isinstance(node, ast.Compare):
        values = [_value(each, live) for each in (node.left, *node.comparators)]
        comparisons: list[Any] = [_COMPARISONS[type(each)] for each in node.ops]
        return all(compare(one, other) for compare, one, other in zip(comparisons, values, values[1:]))
    if isinstance(node, ast.Call) and getattr(node.func, "attr", None) in ("startswith", "endswith"):
        method: Any = node.func
        return getattr(_value(method.value, live), method.attr)(*(_value(each, live) for each in node.args))
    if isinstance(node, ast.Subscript):
        return _value(node.value, live)[_value(node.slice, live)]
    if isinstance(node, ast.Slice):
        return slice(*(each and _value(each, live) for each in (node.lower, node.upper, node.step)))
    if not isinstance(node, (ast.Name, ast.Attribute)):
        return ast.literal_eval(node)
    name = ast.unparse(node)
    if name.rpartition(".")[2] == "TYPE_CHECKING":
        return live is None
    return live[name] if live and type(live.get(name, ...)) in _PLAIN_TYPES else _FACTS[name]
