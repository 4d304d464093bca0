"""Looking at objects without running their code: metaclasses, proxies and descriptors may lie or raise."""

from __future__ import annotations

import contextlib
import dis
import inspect
import itertools
import re
import sys
from collections.abc import Mapping
from types import FunctionType, MethodType, ModuleType
from typing import Any

ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_MAX_WRAPPERS, _MAX_BARE_WRAPPERS = 32, 4
VARIADIC = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_FORWARDS = dis.opmap["CALL_FUNCTION_EX"]


def mro(cls: type) -> tuple[type, ...]:
    return vars(type)["__mro__"].__get__(cls)  # type: ignore[no-any-return]


def namespace(cls: type) -> Mapping[str, Any]:
    return vars(type)["__dict__"].__get__(cls)  # type: ignore[no-any-return]


def class_attribute(cls: type, name: str, after: type | None = None) -> Any:
    """What the class or a base stores under the name, else None. With `after`, as `super` would find it."""
    bases = mro(cls) if after is None else bases_from(cls, after)[1:]
    return next((namespace(base)[name] for base in bases if name in namespace(base)), None)


def bases_from(cls: type, first: type) -> tuple[type, ...]:
    return tuple(itertools.dropwhile(lambda base: base is not first, mro(cls)))


def heirs(cls: type) -> list[type]:
    """The loaded classes that derive from it, however indirectly."""
    found: dict[int, type] = {}
    pending: list[type] = type.__subclasses__(cls)
    while pending:
        heir = pending.pop()
        if id(heir) not in found:
            found[id(heir)] = heir
            pending += type.__subclasses__(heir)
    return list(found.values())


def is_a(value: object, *classes: type) -> bool:
    return issubclass(type(value), classes)


def is_public(name: object) -> bool:
    return isinstance(name, str) and (not name.startswith("_") or (name[:2] == name[-2:] == "__" and len(name) > 4))


def has_slot(value: object, name: str) -> bool:
    return class_attribute(type(value), name) is not None


def names(cls: type) -> tuple[str, str]:
    """The class's module and its qualified name."""
    try:
        module = vars(type)["__module__"].__get__(cls)
    except AttributeError:
        module = None
    return module if type(module) is str else "", vars(type)["__qualname__"].__get__(cls)


def full_name(cls: type) -> str:
    return sys.intern(".".join(names(cls)))


def annotations_of(holder: Any) -> dict[str, Any]:
    """The annotations of a function, or a class's or a module's own."""
    if sys.version_info >= (3, 14):
        import annotationlib

        # They are evaluated only now, and may name what is imported under `TYPE_CHECKING` alone.
        for form in (annotationlib.Format.VALUE, annotationlib.Format.STRING):
            with contextlib.suppress(Exception):
                return annotationlib.get_annotations(holder, format=form)
        return {}
    if is_a(holder, type, ModuleType):
        found = (namespace(holder) if is_a(holder, type) else vars(holder)).get("__annotations__")
    else:
        found = getattr(holder, "__annotations__", None)
    return found if isinstance(found, dict) else {}


def layers(function: Any) -> list[Any]:
    """A callable and all that it wraps, outermost first."""
    found = [function]
    while len(found) < _MAX_WRAPPERS:
        last = found[-1]
        if type(last) is FunctionType:
            inner = wrapped_by(last)
        elif is_a(last, MethodType, staticmethod, classmethod):
            inner = last.__func__
        elif is_a(last, type) or inspect.getattr_static(last, "__wrapped__", None) is None:
            inner = None
        else:
            inner = last.__wrapped__
        if inner is None:
            break
        found.append(inner)
    return found


def wrapped_by(function: FunctionType, depth: int = _MAX_BARE_WRAPPERS) -> Any:
    """What `functools.wraps` recorded, else the one function that a decorator without it hid in a closure."""
    if "__wrapped__" in function.__dict__:
        return function.__dict__["__wrapped__"]
    code = function.__code__
    if not (depth and function.__closure__ and code.co_flags & VARIADIC and _FORWARDS in code.co_code[::2]):
        return None
    held = [each for each in closure(function).values() if type(each) is FunctionType and each is not function]
    hidden = [each for each in held if _was_decorated(each) or wrapped_by(each, depth - 1)]
    return hidden[0] if len(hidden) == 1 else None


def closure(function: FunctionType) -> dict[str, Any]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # an empty cell
            found[name] = cell.cell_contents
    return found


def _was_decorated(function: FunctionType) -> bool:
    """Whether the name that its `def` bound now holds something else."""
    first, *rest = function.__qualname__.split(".")
    if "<locals>" in rest:
        return rest[-2] != "<locals>"  # A local class cannot be looked up, and its method is taken on trust.
    stored: Any = function.__globals__.get(first)
    for name in rest:
        stored = namespace(stored).get(name) if is_a(stored, type) else None
    return (
        stored is not None and (stored.__func__ if is_a(stored, staticmethod, classmethod) else stored) is not function
    )


def python_layers(function: Any) -> list[FunctionType]:
    return [layer for layer in layers(function) if type(layer) is FunctionType]
