"""A class's or a module's members as plain data. No property is ever triggered."""

from __future__ import annotations
import __future__

import collections
import contextlib
import enum
import functools
import importlib
import inspect
import sys
import types
from collections.abc import Callable, Container, Iterable
from typing import Any

from ..static import (
    annotations_of,
    class_attribute,
    full_name,
    has_slot,
    is_a,
    is_public,
    mro,
    names,
    namespace,
    python_layers,
)
from ..targets import summarise
from . import abstract, bodies, callables, fields, forms, forwarding, imported, inference, keywords, live, places, typed
from .annotations import classes
from .instances import Attribute, instance_attributes, names_a_callable
from .site import Site

Member = dict[str, Any]
_TUPLE_FIELD = type(vars(collections.namedtuple("Row", "field"))["field"])
# These have a `__get__` that binds nothing.
_NEVER_BOUND = (types.MethodType,) if sys.version_info >= (3, 14) else (types.MethodType, functools.partial)
_IN_EVERY_CLASS = ("__dict__", "__doc__", "__module__", "__weakref__")
_DATA_KINDS = ("property", "attribute", "value", "dynamic")
_MODULE_MACHINERY = {
    *vars(types.ModuleType("empty")),
    *("__all__", "__builtins__", "__cached__", "__dir__", "__file__", "__getattr__", "__path__"),
    *("__annotations__", "__annotate__", "__conditional_annotations__", "__warningregistry__"),
}


def describe(
    target: Any, unread: Container[str] = (), with_types: bool = False, listed: set[int] | None = None
) -> dict[str, Any]:
    """Members of a class that are among the `unread` are only named. `listed` is for `classes.namesakes`."""
    if with_types and classes.are_outdated():
        callables.forget()
    if is_a(target, type):
        members = _class_members(target, unread, with_types)
        lineage = [full_name(base) for base in mro(target)[:-1]]
        surface = {"kind": "class", "name": names(target)[1], "lineage": lineage, **places.of_class(target)}
    else:
        members = _module_members(target, with_types)
        place = places.at(vars(target).get("__file__"), 1)
        surface = {"kind": "module", "name": target.__name__, "lineage": [target.__name__], **place}
    types = typed.of_surface(target, members, set() if listed is None else listed) if with_types else {}
    return {**surface, **types, "members": members}


def stored_by_both(left: Any, right: Any) -> set[str]:
    return _owners(left).keys() & _owners(right) if is_a(left, type) and is_a(right, type) else set()


def _guarded(read: Callable[..., Member], *arguments: Any) -> Member:
    try:
        return read(*arguments)
    except (Exception, SystemExit) as error:
        return {"kind": "unknown", "why": f"reading it raised {summarise(error)}"}


def _owners(cls: type) -> dict[str, type]:
    return {
        name: base
        for base in reversed(mro(cls))
        for name, value in namespace(base).items()
        if is_public(name) and not _is_cython_pickling(name, value)
    }


def _class_members(cls: type, unread: Container[str], with_types: bool) -> dict[str, Member]:
    attributes = instance_attributes(cls)
    members = {
        name: {"kind": "unknown"} if name in unread else _guarded(_stored, cls, owner, name, attributes, with_types)
        for name, owner in _owners(cls).items()
    }
    for name, attribute in attributes.items():
        if name not in members and is_public(name):
            members[name] = _instance_attribute(cls, name, attributes)
            if with_types:
                members[name].update(typed.of_data(None, Site(name, True, "", cls, attribute.owner), attribute))
    # A metaclass can serve names that no class stores. Its `__dir__` is believed only where they resolve.
    with contextlib.suppress(Exception):
        for name in dir(cls):
            is_new = is_public(name) and name not in members and class_attribute(cls, name) is None
            if is_new and not has_slot(cls, name) and hasattr(cls, name):
                members[name] = {"kind": "unknown", "why": "its metaclass makes it on demand"}
    return dict(sorted(members.items()))


def _is_cython_pickling(name: str, value: Any) -> bool:
    """Cython adds these to every class, often only to refuse."""
    if name not in ("__reduce__", "__setstate__") or not callable(value):
        return False
    return inspect.isroutine(value) and getattr(value, "__name__", "") == f"{name[:-2]}_cython__"


def _stored(cls: type, owner: type, name: str, attributes: dict[str, Attribute], with_types: bool) -> Member:
    if owner is object and cls is not object and name != "__init__":
        return _of_object(name, with_types)
    value, attribute = namespace(owner)[name], attributes.get(name)
    if is_a(cls, enum.EnumMeta) and name in namespace(owner).get("_member_map_", ()):
        # How a member is stored changes from one Python to the next.
        return {"kind": "value", **places.of_class(owner, name), "owner": full_name(owner)}
    site = Site(name, with_types, "", cls, owner)
    member = (_new if name == "__new__" else _method)(value, site) or _descriptor(cls, owner, value)
    if attribute and (member is None or is_a(value, types.MemberDescriptorType)) and not callable(value):
        member = _instance_attribute(cls, name, attributes)
    if member is None:
        member = _plain(value, "staticmethod", site)
        if member["kind"] == "value":
            # An instance can shadow a class's value only in a `__dict__` of its own.
            member["writable"] = _assignable(cls) and vars(type)["__dictoffset__"].__get__(cls) != 0
    function = value.fget if type(value) is property else value
    if bodies.defers_to_placeholder(function, cls, owner, name):
        member["placeholder"] = True
    elif member["kind"] != "value" and (destination := forwarding.destination(function, name, cls, attributes)):
        member["forwards_to"] = destination
    if why := abstract.reason(cls, owner, name, member.get("placeholder", False)):
        member["abstract"] = why
    if _is_variadic(member):
        member.update(keywords.of_member(member, value, cls, name))
    if value is object.__init__ and class_attribute(cls, "__new__") is object.__new__:
        member["signatures"] = [forms.form([], None, "live")]
    if name == "__init__" and len(member.get("signatures", ())) == 1:
        member["signatures"] = [fields.completed(cls, member["signatures"][0], site)]
    if with_types and member["kind"] in _DATA_KINDS and name not in _IN_EVERY_CLASS:
        member.update(typed.of_data(value, site, attribute))
    if "file" not in member and "__module__" in namespace(owner) and name not in _IN_EVERY_CLASS:
        member.update(places.of_class(owner, name))
    return {**member, "owner": full_name(owner)}


def _is_variadic(member: Member) -> bool:
    """Whether it has `*args` or `**kwargs`, and is written in Python: C's may stand for parameters left unstated."""
    listed = () if "compiled" in member else member.get("signatures", ())
    return any(each["kind"].startswith("var") for form in listed for each in form["parameters"])


@functools.cache
def _of_object(name: str, with_types: bool) -> Member:
    """Most members of a small class are `object`'s, and the same for all."""
    return _stored(object, object, name, {}, with_types)


def _new(value: Any, site: Site) -> Member:
    """A static method that takes a receiver all the same: the class."""
    function = value.__func__ if is_a(value, staticmethod) else value
    return {"kind": "staticmethod", **callables.describe(function, True, site)}


def _method(value: Any, site: Site) -> Member | None:
    if is_a(value, functools.singledispatchmethod):
        inner = _method(value.func, site)
        return inner and {**inner, "placeholder": False}
    if is_a(value, functools.partialmethod):
        kind = type(value.func).__name__ if is_a(value.func, staticmethod, classmethod) else "method"
        return {"kind": kind, **callables.describe_partial(value, site)}
    if is_a(value, staticmethod):
        return _plain(value.__func__, "staticmethod", site)
    if is_a(value, classmethod) and callable(value.__func__):
        return {"kind": "classmethod", **callables.describe(value.__func__, True, site)}
    if is_a(value, types.ClassMethodDescriptorType):
        return {"kind": "classmethod", **callables.describe(value, True, site)}
    binds = type(value) is types.FunctionType or (has_slot(value, "__get__") and not has_slot(value, "__set__"))
    if binds and callable(value) and not is_a(value, *_NEVER_BOUND):
        return {"kind": "method", **callables.describe(value, True, site)}
    return None


def _descriptor(cls: type, owner: type, value: Any) -> Member | None:
    if is_a(value, property, functools.cached_property):
        return _property(value)
    if is_a(value, types.MemberDescriptorType):
        return {"kind": "attribute", "writable": _assignable(cls) if "__slots__" in namespace(owner) else None}
    if is_a(value, _TUPLE_FIELD):
        return {"kind": "attribute", "writable": False}
    if has_slot(value, "__set__"):
        return {"kind": "attribute", **({"compiled": True} if is_a(value, types.GetSetDescriptorType) else {})}
    return {"kind": "dynamic"} if has_slot(value, "__get__") and not callable(value) else None


def _property(value: Any) -> Member:
    writable: bool | None
    if is_a(value, property):
        getter, writable = value.fget, value.fset is not None and not bodies.is_placeholder(value.fset)
        if class_attribute(type(value), "__set__") is not vars(property)["__set__"]:
            writable = writable or None
    else:
        getter, writable = value.func, True
    annotation = live.annotation_text(annotations_of(getter).get("return", inspect.Parameter.empty))
    return {
        "kind": "dynamic" if names_a_callable(annotation) else "property",
        "writable": writable,
        **({"annotation": annotation} if annotation else {}),
        **({"async": True} if bodies.is_async(getter) else {}),
        **({"placeholder": True} if bodies.is_placeholder(getter) else {}),
        **places.of_function(getter),
    }


def _plain(value: Any, callable_kind: str, site: Site) -> Member:
    if is_a(value, type):
        signature = live.signature(value, site)
        return {
            "kind": "class",
            **({"signatures": [fields.completed(value, signature, site)]} if signature else {}),
            **({} if python_layers(class_attribute(value, "__init__")) else {"compiled": True}),
            **({"deprecated": True} if site.with_types and live.is_deprecated(value) else {}),
            **places.of_class(value),
        }
    if callable(value):
        return {"kind": callable_kind, **callables.describe(value, False, site)}
    return {"kind": "value"}


def _instance_attribute(cls: type, name: str, attributes: dict[str, Attribute]) -> Member:
    attribute = attributes[name]
    is_untold = not attribute.may_be_callable and not attribute.annotation
    owner, file = attribute.owner, attribute.function.__code__.co_filename if attribute.function else None
    return {
        "kind": "dynamic" if attribute.may_be_callable else "attribute",
        "owner": full_name(owner),
        "writable": _assignable(cls),
        **({"may_be_callable": True} if is_untold and inference.may_be_callable(cls, name, attributes) else {}),
        **({"annotation": attribute.annotation} if attribute.annotation else {}),
        **(places.at(file, attribute.line) or places.of_class(owner, name)),
    }


def _assignable(cls: type) -> bool | None:
    """Whether instances take assignments: unknown where the class has a `__setattr__` of its own."""
    setter = class_attribute(cls, "__setattr__")
    if getattr(class_attribute(cls, "__dataclass_params__"), "frozen", False) or bodies.is_placeholder(setter):
        return False
    return None if type(setter) is types.FunctionType else True


def _module_members(module: types.ModuleType, with_types: bool) -> dict[str, Member]:
    exported = _strings(lambda: module.__all__)
    listed = exported
    if listed is None:
        listed = {*filter(is_public, [*vars(module), *(_strings(lambda: dir(module)) or ())])} - _MODULE_MACHINERY
    members = {name: _guarded(_global, module, name, exported is not None, with_types) for name in sorted(listed)}
    return {name: member for name, member in members.items() if member}


def _strings(read: Callable[[], Iterable[object]]) -> set[str] | None:
    """None if reading fails, as it may in any way on a lazy module."""
    try:
        return {name for name in read() if isinstance(name, str)}
    except Exception:
        return None


def _global(module: types.ModuleType, name: str, is_exported: bool, with_types: bool) -> Member:
    try:
        value = getattr(module, name)
    except AttributeError:
        if not is_exported:
            return {}
        value = importlib.import_module(f"{module.__name__}.{name}")
    if not is_exported and is_a(value, types.ModuleType, type(__future__.annotations)):
        return {}
    # Like a class method, a bound method needs no instance, and takes none as its first argument.
    site = Site(name, with_types, module.__name__)
    member = _plain(value, "classmethod" if callables.is_bound(value) else "function", site)
    if _is_variadic(member):
        member.update(keywords.of_member(member, value))
    if with_types and member["kind"] == "value":
        member.update(typed.of_data(value, site))
    if not is_exported and imported.is_from_another_package(module.__name__, name, value):
        member["imported"] = True
    return {**({} if "file" in member else places.of_name(module.__name__, name)), **member, "owner": module.__name__}
