"""Members whose body no instance runs, since subclasses replace it."""

from __future__ import annotations

from types import FunctionType
from typing import Any

from ..static import class_attribute, heirs, is_a, mro, namespace
from . import bodies


def reason(cls: type, owner: type, name: str, only_raises: bool) -> str | None:
    """`declared` for an abstract method or a protocol's; `overridden` for a placeholder that every heir replaces."""
    if is_protocol(cls) and is_protocol(owner):
        return "declared"
    is_declared = is_marked(namespace(owner)[name])
    if is_declared and owner is cls:
        return "declared"
    # A class that inherits an abstract method, and has no heirs to supply it, has left it out.
    if (is_declared or only_raises) and _is_replaced_by_every_heir(cls, name):
        return "declared" if is_declared else "overridden"
    return None


def is_stub(cls: type, name: str) -> bool:
    """Whether a method has an empty body that only stands in for another: a protocol's, or one that heirs replace."""
    stored = class_attribute(cls, name)
    if not bodies.is_empty(stored):
        return False
    is_a_protocols = any(is_protocol(base) and namespace(base).get(name) is stored for base in mro(cls))
    return is_a_protocols or _is_replaced_by_every_heir(cls, name)


def _is_replaced_by_every_heir(cls: type, name: str) -> bool:
    stored = class_attribute(cls, name)
    leaves = [each for each in heirs(cls) if not type.__subclasses__(each)]
    return bool(leaves) and all(class_attribute(each, name) is not stored for each in leaves)


def is_marked(stored: Any) -> bool:
    if is_a(stored, property, staticmethod, classmethod):
        stored = stored.fget if is_a(stored, property) else stored.__func__
    return type(stored) is FunctionType and vars(stored).get("__isabstractmethod__") is True


def is_protocol(cls: type) -> bool:
    return namespace(cls).get("_is_protocol") is True
