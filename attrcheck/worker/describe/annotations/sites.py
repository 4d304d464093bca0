"""The types of live functions and attributes, each resolved where its annotation was written."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import linecache
import re
from typing import Any

from ...static import annotations_of, class_attribute, is_a, mro, names, namespace, python_layers
from . import bare, evaluate, lookup, terms
from .lookup import Context
from .terms import Term

_MAX_STATEMENT_LINES = 40
_classes: dict[int, tuple[Context, dict[str, Any], type]] = {}


def of_signature(found: inspect.Signature, function: Any, owner: type | None, has_receiver: bool) -> dict[str, Term]:
    """The type of each annotated parameter, and of the result under `return`."""
    declared = {each.name: each.annotation for each in found.parameters.values() if each.annotation is not each.empty}
    if is_a(function, type):
        owner, function = function, class_attribute(function, "__init__")
    elif found.return_annotation is not found.empty:
        declared["return"] = found.return_annotation
    if not declared:
        return {}
    stack = python_layers(function.func if is_a(function, functools.partial) else function)
    context = _of_function(stack, owner)
    # A generated `__init__` holds the annotations of fields, which may come from bases in other modules.
    fields = _fields(owner) if owner and stack and stack[-1].__code__.co_filename.startswith("<") else {}
    fields = fields if stack and stack[-1].__name__ == "__init__" else {}
    own = {name: each for name, each in declared.items() if name not in fields}
    typed = _of_annotations(own, stack, context)
    typed.update({name: _of_field(each, fields[name], name) for name, each in declared.items() if name in fields})
    if "return" in typed and any(each.__globals__ is vars(contextlib) for each in stack):
        is_async = bool(stack[-1].__code__.co_flags & inspect.CO_ASYNC_GENERATOR)
        if is_async or stack[-1].__code__.co_flags & inspect.CO_GENERATOR:
            typed["return"] = terms.managing(typed["return"], is_async)
    return terms.with_self(typed, next(iter(found.parameters), "")) if has_receiver else typed


def result_of(getter: Any, owner: type) -> Term | None:
    stack = python_layers(getter)
    declared = annotations_of(stack[0]) if stack else {}
    if "return" not in declared:
        return None
    context, receiver = _of_function(stack, owner), next(iter(stack[-1].__code__.co_varnames), "")
    typed = _of_annotations({name: declared[name] for name in (receiver, "return") if name in declared}, stack, context)
    return terms.with_self(typed, receiver)["return"]


def of_declared(cls: type, name: str) -> Term | None:
    """The type that the class or its nearest base declares for an attribute."""
    for base in mro(cls):
        if name in _declared(base):
            return _of_field(_declared(base)[name], base, name)
    return None


def of_assignment(function: Any, owner: type, name: str, line: int) -> Term | None:
    """The type in `self.name: T = ...`, which Python does not keep."""
    lines = linecache.getlines(function.__code__.co_filename)[line - 1 : line + _MAX_STATEMENT_LINES]
    if not lines or not re.match(rf"\s*\w+\.{re.escape(name)}\s*:", lines[0]):
        return None
    for count in range(1, len(lines) + 1):
        with contextlib.suppress(SyntaxError):
            statement = ast.parse("".join(lines[:count]).lstrip()).body[0]
            if isinstance(statement, ast.AnnAssign):
                return evaluate.term_of(statement.annotation, _of_function([function], owner))
    return None


def _of_annotations(declared: dict[str, Any], stack: list[Any], context: Context) -> dict[str, Term]:
    typed = {name: evaluate.term_of(each, context) for name, each in declared.items()}
    return bare.of_function(_annotated(stack) if stack else None, declared, typed, context)


def _of_field(annotation: object, cls: type, name: str) -> Term:
    return bare.of_data(annotation, evaluate.term_of(annotation, of_class(cls)), name, of_class(cls), names(cls)[1])


def _declared(cls: type) -> dict[str, Any]:
    return _class_facts(cls)[1]


def of_class(cls: type) -> Context:
    return _class_facts(cls)[0]


def _class_facts(cls: type) -> tuple[Context, dict[str, Any], type]:
    # Keyed by identity, since a metaclass may make classes unhashable.
    if id(cls) not in _classes:
        module, name = names(cls)
        local = {name: value for name, value in namespace(cls).items() if _is_type(value) and name[:2] != "__"}
        if "<locals>" in name:
            local.setdefault(name.rpartition(".")[2], cls)
        local.update(_type_parameters(namespace(cls).get("__type_params__")))
        _classes[id(cls)] = (Context(module, local=local), annotations_of(cls), cls)
    return _classes[id(cls)]


def forget() -> None:
    _classes.clear()


def _is_type(value: object) -> bool:
    return is_a(value, type) or lookup.is_alias(value)


def _type_parameters(declared: object) -> dict[str, Any]:
    return {each.__name__: each for each in declared} if type(declared) is tuple else {}


def _fields(cls: type) -> dict[str, type]:
    return {name: base for base in reversed(mro(cls)) for name in _declared(base)}


def _annotated(stack: list[Any]) -> Any:
    """`functools.wraps` copies the annotations of what it wraps, which were written in that function's module."""
    return next((each for each in reversed(stack) if annotations_of(each)), stack[0]) if stack[1:] else stack[0]


def _of_function(stack: list[Any], owner: type | None) -> Context:
    around = of_class(owner) if owner else Context("")
    if not stack:
        return around
    function = _annotated(stack)
    own = _type_parameters(getattr(function, "__type_params__", None))
    live = function.__globals__
    return Context(live.get("__name__", ""), "source", live, {**around.local, **own} if own else around.local)
