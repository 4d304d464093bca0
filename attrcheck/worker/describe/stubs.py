"""Call forms from a package's `.pyi` files, which are parsed and never run."""

from __future__ import annotations

import ast
import functools
import importlib.util
import operator
import os
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import default_keys, forms
from .forms import Form

_MAX_HOPS = 12
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class _Scope(NamedTuple):
    """The names that a stub module, or a class in it, binds."""

    module: str
    definitions: dict[str, list[Any]]
    imports: dict[str, tuple[str, str]]
    star_imports: list[str]


def parse(module: str, path: list[str], has_receiver: bool) -> list[Form]:
    """The forms of `function` or of `Class.method`, given as a path of names inside a module."""
    try:
        return _parse(module, path, has_receiver)
    except RecursionError:
        return []


def _parse(module: str, path: list[str], has_receiver: bool) -> list[Form]:
    scope = _module_scope(module)
    found = _find(scope, path, _MAX_HOPS, set()) if scope else None
    if not found:
        return []
    home, nodes = found
    functions = [node for node in nodes if isinstance(node, _FUNCTIONS)]
    if any(_decorators(node) & {"property", "cached_property"} for node in functions):
        return []
    described = []
    for node in [node for node in functions if "overload" in _decorators(node)] or functions[:1]:
        bound = "classmethod" in _decorators(node) or (has_receiver and "staticmethod" not in _decorators(node))
        described.append(forms.without_receiver(_form(node, home)) if bound else _form(node, home))
    return described


def forget() -> None:
    _module_scope.cache_clear()
    _class_members.cache_clear()


def _find(scope: _Scope, path: list[str], hops: int, seen: set[object]) -> tuple[_Scope, list[Any]] | None:
    if not hops or (scope.module, *path) in seen:
        return None
    seen.add((scope.module, *path))
    name, *rest = path
    for candidate, inner_path in _leads(scope, name, rest):
        found = candidate and _find(candidate, inner_path, hops - 1, seen)
        if found:
            return found
    nodes = scope.definitions.get(name)
    for inner in rest:
        if not nodes or not isinstance(nodes[0], ast.ClassDef):
            return None
        owner = nodes[0]
        members = _class_members(owner)
        nodes = members.get(inner)
        if nodes and isinstance(nodes[0], ast.Name):
            nodes = members.get(nodes[0].id)
        for base in [] if nodes else owner.bases:
            found = _find(scope, [*ast.unparse(base).split("[")[0].split("."), inner], hops - 1, seen)
            if found:
                return found
    return (scope, nodes) if nodes else None


def _leads(scope: _Scope, name: str, rest: list[str]) -> Iterator[tuple[_Scope | None, list[str]]]:
    """Where else a name is defined: it may be an alias, imported, or a submodule."""
    if name in scope.definitions:
        if isinstance(scope.definitions[name][0], ast.Name):
            yield scope, [scope.definitions[name][0].id, *rest]
    elif name in scope.imports:
        module, original = scope.imports[name]
        if original:
            yield _module_scope(module), [original, *rest]
        if rest:
            yield _module_scope(f"{module}.{original}".rstrip(".")), rest
    else:
        for module in scope.star_imports:
            yield _module_scope(module), [name, *rest]
        if rest:
            yield _module_scope(f"{scope.module}.{name}"), rest


@functools.cache
def _module_scope(module: str) -> _Scope | None:
    top, *rest = module.split(".")
    loaded = getattr(sys.modules.get(top), "__dict__", {})
    roots = [os.path.join(folder, top + "-stubs") for folder in sys.path] + list(loaded.get("__path__", []))
    if not loaded.get("__path__") and loaded.get("__file__"):
        roots.append(os.path.join(os.path.dirname(loaded["__file__"]), top))
    # A `.py` file only shows where a name is re-exported from.
    for suffix in (".pyi", ".py"):
        for stem in (os.path.join(root, *rest) for root in roots):
            for file, package in [(os.path.join(stem, "__init__"), module), (stem, module.rpartition(".")[0])]:
                if os.path.isfile(file + suffix):
                    scope = _scope(module, package, _read(file + suffix))
                    return scope if suffix == ".pyi" else scope._replace(definitions={})
    return None


def _read(file: str) -> list[ast.stmt]:
    try:
        with open(file, "rb") as stream:
            return ast.parse(stream.read()).body
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return []  # Its members are then reported as having no signature.


@functools.cache
def _class_members(node: ast.ClassDef) -> dict[str, list[Any]]:
    return _scope("", "", node.body).definitions


def _scope(module: str, package: str, body: list[ast.stmt]) -> _Scope:
    scope = _Scope(module, {}, {}, [])
    for node in _statements(body):
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            scope.definitions.setdefault(node.name, []).append(node)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Name):
            scope.definitions.setdefault(ast.unparse(node.targets[0]), [node.value])
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                scope.imports[alias.asname or top] = (alias.name if alias.asname else top, "")
        elif isinstance(node, ast.ImportFrom) and node.level <= (package.count(".") + 1 if package else 0):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                if alias.name == "*":
                    scope.star_imports.append(source)
                else:
                    scope.imports.setdefault(alias.asname or alias.name, (source, alias.name))
    return scope


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If):
            holds = _holds(node.test)
            yield from _statements(node.body + node.orelse if holds is None else node.body if holds else node.orelse)
        elif isinstance(node, ast.Try):
            yield from _statements(node.body)
        else:
            yield node


def _holds(test: ast.expr) -> bool | None:
    """The value of a test on `sys.version_info` or `sys.platform`; None for any other."""
    if isinstance(test, ast.BoolOp):
        parts, decisive = [_holds(each) for each in test.values], isinstance(test.op, ast.Or)
        return decisive if decisive in parts else None if None in parts else not decisive
    if not isinstance(test, ast.Compare):
        return None
    facts = {
        "sys.version_info": sys.version_info,
        "sys.version_info[:2]": sys.version_info[:2],
        "sys.platform": sys.platform,
    }
    try:
        compare: Any = _COMPARISONS[type(test.ops[0])]
        return bool(compare(facts[ast.unparse(test.left)], ast.literal_eval(test.comparators[0])))
    except (KeyError, TypeError, ValueError):
        return None


def _decorators(node: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    return {ast.unparse(decorator).rpartition(".")[2] for decorator in node.decorator_list}


def _form(node: ast.FunctionDef | ast.AsyncFunctionDef, scope: _Scope) -> Form:
    def look_up(name: str) -> object:
        module, original = scope.imports.get(name, (name, "") if name in sys.modules else (scope.module, name))
        return vars(sys.modules[module])[original] if original else sys.modules[module]

    listed = node.args
    positional = [(each, forms.POSITIONAL_ONLY) for each in listed.posonlyargs]
    positional += [(each, forms.EITHER) for each in listed.args]
    padded = [None] * (len(positional) - len(listed.defaults)) + listed.defaults
    rows = [(each, kind, default) for (each, kind), default in zip(positional, padded)]
    rows += [(listed.vararg, forms.VAR_POSITIONAL, None)] if listed.vararg else []
    rows += [(each, forms.KEYWORD_ONLY, default) for each, default in zip(listed.kwonlyargs, listed.kw_defaults)]
    rows += [(listed.kwarg, forms.VAR_KEYWORD, None)] if listed.kwarg else []
    parameters = [
        forms.parameter(
            each.arg,
            kind,
            default_keys.from_source(ast.unparse(default), look_up) if default else None,
            ast.unparse(each.annotation) if each.annotation else None,
        )
        for each, kind, default in rows
    ]
    return forms.form(parameters, ast.unparse(node.returns) if node.returns else None, "stub")
