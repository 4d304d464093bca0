"""A callable member: its call forms from the best source there is, and what its body shows."""

from __future__ import annotations

import functools
import sys
from types import (
    BuiltinFunctionType,
    ClassMethodDescriptorType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

from ..static import has_slot, is_a, is_public, layers, names, namespace
from . import (
    bodies,
    default_keys,
    docstrings,
    forgotten_overloads,
    forms,
    inference,
    live,
    places,
    scopes,
    stubs,
    typed,
)
from .forms import Form
from .site import Site, stub_path

_CYTHON_MODULE_MARKS = {"__pyx_capi__", "__test__"}
_MOST_REMEMBERED = 20_000  # functions, at some 2 KB each
_described: dict[tuple[int, bool, int], tuple[object, dict[str, Any]]] = {}


def describe(function: Any, has_receiver: bool, site: Site) -> dict[str, Any]:
    described = dict(_from_live_object(function, has_receiver, site))
    stated, innermost = described.get("signatures"), layers(function)[-1]
    is_compiled = type(innermost) is not FunctionType
    if is_compiled:
        described["compiled"] = True
    # A bound method's stub and docstring are those of a method.
    has_receiver = has_receiver or is_bound(function)
    if not stated or (stated[0]["source"] == "slot" and forms.takes_anything(stated[0])):
        declared = _declaration(innermost, has_receiver, site, follow_source=True)
        signatures = (
            (declared and declared.forms(has_receiver, site.with_types))
            or _from_docstring(innermost, has_receiver, site)
            or _from_class(innermost, site)
        )
        if signatures:
            described["signatures"] = signatures
    elif (is_compiled and stated[0]["source"] != "slot") or site.with_types:
        declared = _declaration(innermost, has_receiver, site, follow_source=is_compiled and site.with_types)
        if declared and site.with_types:
            described["signatures"] = [typed.from_stub(form, declared, has_receiver) for form in stated]
    else:
        return described
    if declared and is_compiled and declared.is_async:
        described["async"] = True
    elif not declared and _may_hide_async(innermost):
        described["may_be_async"] = True
    if declared and site.with_types and declared.is_deprecated:
        described["deprecated"] = True
    return described


def is_bound(function: Any) -> bool:
    """Whether it is some object's method, as `random.seed` is, and so has a receiver already."""
    is_method = is_a(function, MethodType, BuiltinFunctionType)
    # A C function's `__self__` may also be its module, or private data of pybind11's.
    return is_method and (is_a(function, MethodType) or has_slot(function.__self__, function.__name__))


def describe_partial(method: functools.partialmethod[Any], site: Site) -> dict[str, Any]:
    """The method as it is once bound: what was filled in by position is gone, and by keyword is a default."""
    target = layers(method.func)[1] if is_a(method.func, staticmethod, classmethod) else method.func
    receiver = [] if is_a(method.func, staticmethod) else [None]
    signature = live.signature(functools.partial(target, *receiver, *method.args, **method.keywords), site)
    return {**_from_body(target), **({"signatures": [signature]} if signature else {})}


def forget() -> None:
    _described.clear()
    default_keys.forget()
    inference.forget()
    scopes.forget()
    typed.forget()


def _from_live_object(function: Any, has_receiver: bool, site: Site) -> dict[str, Any]:
    # Twins share most of their functions. Keyed by identity, since callables need not be hashable.
    key = (id(function), has_receiver, id(site.owner) if site.with_types else 0)
    if key not in _described:
        if len(_described) > _MOST_REMEMBERED:
            _described.clear()
        described = _from_body(function)
        signature, overloads = (
            live.signature(function, site, has_receiver),
            live.overloads(function, site, has_receiver),
        )
        overloads = overloads or forgotten_overloads.from_source(function, site, has_receiver)
        if site.with_types and live.is_deprecated(function):
            described["deprecated"] = True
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


def _declaration(function: Any, has_receiver: bool, site: Site, follow_source: bool) -> stubs.Declaration | None:
    paths = site.stub_paths()
    # An alias such as `__pos__ = Base.positive` is in the stub under its first name.
    home, name = getattr(function, "__objclass__", None), getattr(function, "__name__", None)
    if type(function) is FunctionType and not follow_source:
        paths = paths[:1]  # An override in Python need not take the types that a base's stub declares.
    # Nobody holds the stubs of private helpers to the truth.
    elif isinstance(name, str) and is_public(name):
        if isinstance(home, type):
            paths = [stub_path(home, name), *paths]
        elif isinstance(getattr(function, "__module__", None), str) and not has_receiver:
            paths = [*paths, (function.__module__, [name])]
    return next((each for each in stubs.find(paths, follow_source) if each.functions), None)


def _from_docstring(function: Any, has_receiver: bool, site: Site) -> list[Form]:
    name, docstring = getattr(function, "__name__", None), getattr(function, "__doc__", None)
    if not isinstance(name, str) or not isinstance(docstring, str):
        return []
    return _with_types(docstrings.parse(name, docstring, has_receiver), site)


def _from_class(function: Any, site: Site) -> list[Form]:
    """A compiled class states its constructor's signature as its own: `__init__`'s if it has one, else `__new__`'s."""
    cls: Any = getattr(function, "__objclass__", None) or getattr(function, "__self__", None)
    if not is_a(cls, type) or cls is object:
        return []
    if function is not namespace(cls).get("__init__", namespace(cls).get("__new__")):
        return []
    if cls.__text_signature__ and (stated := live.signature(cls)) and not forms.takes_anything(stated):
        return [stated]
    if not _is_cython(cls) or not isinstance(cls.__doc__, str):
        return []
    return _with_types(docstrings.parse_constructor(cls.__name__, cls.__doc__), site)


def _with_types(found: list[Form], site: Site) -> list[Form]:
    return [typed.from_docstring(form, site) for form in found] if site.with_types else found


def _may_hide_async(function: Any) -> bool:
    """Without `binding=True`, Cython compiles `async def` and `def` to the same kind of object."""
    if not is_a(function, BuiltinFunctionType, MethodDescriptorType, ClassMethodDescriptorType):
        return False
    holder = getattr(function, "__objclass__", None) or sys.modules.get(function.__module__)
    return _is_cython(holder)


def _is_cython(holder: Any) -> bool:
    """Whether Cython compiled this class or module."""
    stored = namespace(holder) if is_a(holder, type) else {}
    if "__pyx_vtable__" in stored or getattr(stored.get("__reduce__"), "__name__", None) == "__reduce_cython__":
        return True
    module = sys.modules.get(names(holder)[0]) if is_a(holder, type) else holder
    return is_a(module, ModuleType) and not _CYTHON_MODULE_MARKS.isdisjoint(vars(module))
