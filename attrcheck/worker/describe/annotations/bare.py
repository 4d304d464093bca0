"""Tells a generic alias that was written with no arguments from the type that it stands for.

With `Rows = list[T]`, the annotation `Rows` means `list[Any]`. Once Python has evaluated it, it is `list[T]` itself.
"""

from __future__ import annotations

import ast
import functools
import linecache
from collections.abc import Container, Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any

from .. import scopes
from . import evaluate, lookup, terms
from .lookup import Context
from .terms import Term


def _may_hide_alias(annotation: object, term: Term) -> bool:
    return lookup.is_subscripted(annotation) and bool(terms.variables(term))


def of_function(
    function: Any, declared: Mapping[str, Any], typed: dict[str, Term], context: Context
) -> dict[str, Term]:
    """`typed` has the Terms of the `declared` annotations. Return it with the doubtful ones read again."""
    doubtful = [name for name, each in declared.items() if _may_hide_alias(each, typed[name])]
    if not doubtful:
        return typed
    code = getattr(function, "__code__", None)
    node = code and _definitions(code.co_filename).get((code.co_name, code.co_firstlineno))
    if not node:
        return {**typed, **{name: _by_identity(typed[name], declared.values(), context) for name in doubtful}}
    written = {each.arg: each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)}
    written["return"] = node.returns
    return {**typed, **{name: _as_written(typed[name], written.get(name), context) for name in doubtful}}


def of_data(annotation: object, term: Term, name: str, context: Context, holder: str = "") -> Term:
    """For a variable of a module, or of the class in it that has the qualified name `holder`."""
    if not _may_hide_alias(annotation, term):
        return term
    node = _definitions(lookup.module_globals(context.module).get("__file__") or "").get((holder, 0))
    statement = node and scopes.of_class(node).assignments.get(name)
    if not isinstance(statement, ast.AnnAssign):
        return _by_identity(term, [annotation], context)
    return _as_written(term, statement.annotation, context)


def forget() -> None:
    _definitions.cache_clear()


def _as_written(term: Term, node: ast.expr | None, context: Context) -> Term:
    """The source is believed only if it resolves, since a name may have been local to a function that has returned."""
    written = evaluate.term_of(node, context) if node else term
    return term if terms.has_unresolved(written) and not terms.has_unresolved(term) else written


def _by_identity(term: Term, annotations: Iterable[Any], context: Context) -> Term:
    """With no source, a variable is taken to be an alias's own if it appears only in objects that have names."""
    live = lookup.module_globals(context.module) if context.live is None else context.live
    modules = [lookup.module_globals(each.__name__) for each in live.values() if type(each) is ModuleType]
    named = {id(each) for scope in (live, *modules) for each in scope.values()}
    own = set(_variables_outside(annotations, named))
    hidden = [each for name, each in terms.variables(term).items() if name not in own]
    return terms.substitute(term, terms.bind(hidden, ()))


def _variables_outside(annotations: Iterable[Any], named: Container[int]) -> Iterator[str]:
    for each in annotations:
        if type(each).__name__ in lookup.VARIABLES:
            yield each.__name__
        elif type(each) in (list, tuple):
            yield from _variables_outside(each, named)
        elif lookup.is_subscripted(each) and id(each) not in named:
            yield from _variables_outside(each.__args__, named)


@functools.lru_cache(maxsize=16)
def _definitions(file: str) -> dict[tuple[str, int], Any]:
    """A file's functions by name and first line, and the module and its classes by qualified name and 0."""
    try:
        module = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError, RecursionError):
        return {}
    found: dict[tuple[str, int], Any] = {("", 0): module}
    waiting: list[tuple[ast.AST, str]] = [(module, "")]
    for parent, prefix in waiting:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.ClassDef):
                found[prefix + node.name, 0] = node
                waiting.append((node, f"{prefix}{node.name}."))
            elif isinstance(node, scopes.FUNCTIONS):
                found[node.name, min(each.lineno for each in (node, *node.decorator_list))] = node
                waiting.append((node, f"{prefix}{node.name}.<locals>."))
            elif not isinstance(node, ast.expr):
                waiting.append((node, prefix))
    return found
