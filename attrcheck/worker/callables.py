"""A callable member: its call forms from the best source there is, and what its body shows."""

from __future__ import annotations

import functools
from types import FunctionType
from typing import Any

from . import bodies, docstrings, forms, live, places, stubs
from .forms import Form
from .static import is_a, is_public, layers

StubPath = tuple[str, list[str]]


def describe(function: Any, has_receiver: bool, stub_paths: list[StubPath]) -> dict[str, Any]:
    described = dict(_from_live_object(function, has_receiver))
    signatures = described.get("signatures")
    innermost = layers(function)[-1]
    # A C slot's `(*args, **kwargs)` is a formality, where a Python function's is the truth.
    if not signatures or (type(innermost) is not FunctionType and forms.takes_anything(signatures[0])):
        signatures = _from_stubs(innermost, has_receiver, stub_paths) or _from_docstring(innermost, has_receiver)
        if signatures:
            described["signatures"] = signatures
    return described


def describe_partial(method: functools.partialmethod[Any]) -> dict[str, Any]:
    """The method as it is once bound: what was filled in by position is gone, and by keyword is a default."""
    target = layers(method.func)[1] if is_a(method.func, staticmethod, classmethod) else method.func
    receiver = [] if is_a(method.func, staticmethod) else [None]
    signature = live.signature(functools.partial(target, *receiver, *method.args, **method.keywords))
    return {**_from_body(target), **({"signatures": [signature]} if signature else {})}


_described: dict[tuple[int, bool], tuple[object, dict[str, Any]]] = {}


def forget() -> None:
    _described.clear()


def _from_live_object(function: Any, has_receiver: bool) -> dict[str, Any]:
    # Twins share most of their functions. Keyed by identity, since callables need not be hashable.
    key = (id(function), has_receiver)
    if key not in _described:
        described = _from_body(function)
        signature, overloads = live.signature(function), live.overloads(function)
        if has_receiver:
            signature = signature and forms.without_receiver(signature)
            overloads = [forms.without_receiver(each) for each in overloads]
        if overloads and (not signature or all(each["kind"].startswith("var") for each in signature["parameters"])):
            described["signatures"] = overloads
        elif signature:
            described.update(signatures=[signature], **({"overloads": overloads} if overloads else {}))
        _described[key] = (function, described)
    return _described[key][1]


def _from_body(function: Any) -> dict[str, Any]:
    described = places.of_function(function)
    is_async = bodies.is_async(function)
    if is_async is not False:
        described["async"] = is_async
    if bodies.is_placeholder(function):
        described["placeholder"] = True
    return described


def _from_stubs(function: Any, has_receiver: bool, paths: list[StubPath]) -> list[Form]:
    # An alias such as `__pos__ = Base.positive` is in the stub under its first name.
    home, name = getattr(function, "__objclass__", None), getattr(function, "__name__", None)
    # Nobody holds the stubs of private helpers to the truth.
    if isinstance(name, str) and is_public(name):
        if isinstance(home, type):
            paths = [(home.__module__, [*home.__qualname__.split("."), name]), *paths]
        elif isinstance(getattr(function, "__module__", None), str) and not has_receiver:
            paths = [*paths, (function.__module__, [name])]
    return next(filter(None, (stubs.parse(module, path, has_receiver) for module, path in paths)), [])


def _from_docstring(function: Any, has_receiver: bool) -> list[Form]:
    name, docstring = getattr(function, "__name__", None), getattr(function, "__doc__", None)
    if isinstance(name, str) and isinstance(docstring, str):
        return docstrings.parse(name, docstring, has_receiver)
    return []
