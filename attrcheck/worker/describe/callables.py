"""A callable member: its call forms from the best source there is, and what its body shows."""

from __future__ import annotations

import functools
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from ..static import has_slot, is_a, is_public, layers, names, namespace
from . import bodies, docstrings, forms, live, places, stubs
from .forms import Form

StubPath = tuple[str, list[str]]
_CYTHON_MARKS = ("__pyx_vtable__", "__reduce_cython__", "__setstate_cython__")
_described: dict[tuple[int, bool], tuple[object, dict[str, Any]]] = {}


def stub_path(cls: type, name: str) -> StubPath:
    module, qualified_name = names(cls)
    return module, [*qualified_name.split("."), name]


def describe(function: Any, has_receiver: bool, stub_paths: list[StubPath]) -> dict[str, Any]:
    described = dict(_from_live_object(function, has_receiver))
    stated = described.get("signatures")
    if not stated or (stated[0]["source"] == "slot" and forms.takes_anything(stated[0])):
        innermost = layers(function)[-1]
        # A bound method's stub and docstring are those of a method.
        has_receiver = has_receiver or is_bound(function)
        signatures = (
            _from_stubs(innermost, has_receiver, stub_paths)
            or _from_docstring(innermost, has_receiver)
            or _from_class(innermost)
        )
        if signatures:
            described["signatures"] = signatures
    return described


def is_bound(function: Any) -> bool:
    """Whether it is some object's method, as `random.seed` is, and so has a receiver already."""
    is_method = is_a(function, MethodType, BuiltinFunctionType)
    # A C function's `__self__` may also be its module, or private data of pybind11's.
    return is_method and (is_a(function, MethodType) or has_slot(function.__self__, function.__name__))


def describe_partial(method: functools.partialmethod[Any]) -> dict[str, Any]:
    """The method as it is once bound: what was filled in by position is gone, and by keyword is a default."""
    target = layers(method.func)[1] if is_a(method.func, staticmethod, classmethod) else method.func
    receiver = [] if is_a(method.func, staticmethod) else [None]
    signature = live.signature(functools.partial(target, *receiver, *method.args, **method.keywords))
    return {**_from_body(target), **({"signatures": [signature]} if signature else {})}


def forget() -> None:
    _described.clear()
    stubs.forget()


def _from_live_object(function: Any, has_receiver: bool) -> dict[str, Any]:
    # Twins share most of their functions. Keyed by identity, since callables need not be hashable.
    key = (id(function), has_receiver)
    if key not in _described:
        described = _from_body(function)
        signature, overloads = live.signature(function), live.overloads(function)
        if has_receiver:
            signature = signature and forms.without_receiver(signature)
            overloads = [forms.without_receiver(each) for each in overloads]
        # In C, `(*args, **kwargs)` is a formality, where in Python it is the truth.
        if signature and forms.takes_anything(signature) and type(layers(function)[-1]) is not FunctionType:
            signature = {**signature, "source": "slot"}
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
            paths = [stub_path(home, name), *paths]
        elif isinstance(getattr(function, "__module__", None), str) and not has_receiver:
            paths = [*paths, (function.__module__, [name])]
    return next(filter(None, (stubs.parse(module, path, has_receiver) for module, path in paths)), [])


def _from_docstring(function: Any, has_receiver: bool) -> list[Form]:
    name, docstring = getattr(function, "__name__", None), getattr(function, "__doc__", None)
    if isinstance(name, str) and isinstance(docstring, str):
        return docstrings.parse(name, docstring, has_receiver)
    return []


def _from_class(function: Any) -> list[Form]:
    """A compiled class states its constructor's signature as its own: `__init__`'s if it has one, else `__new__`'s."""
    cls: Any = getattr(function, "__objclass__", None) or getattr(function, "__self__", None)
    if not is_a(cls, type) or cls is object:
        return []
    if function is not namespace(cls).get("__init__", namespace(cls).get("__new__")):
        return []
    if cls.__text_signature__ and (stated := live.signature(cls)) and not forms.takes_anything(stated):
        return [stated]
    return _from_docstring(cls, False) if any(mark in namespace(cls) for mark in _CYTHON_MARKS) else []
