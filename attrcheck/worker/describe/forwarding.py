"""Methods that only hand their call on to a namesake, as a synchronous twin does to its asynchronous one."""

from __future__ import annotations

import dis
import functools
import re
import sys
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any

from ..static import annotations_of, class_attribute, full_name, is_a, names, python_layers
from . import bodies, bytecode
from .bytecode import LOAD_LOCAL, Step
from .instances import Attribute
from .live import annotation_text

_MAX_NAMES = 8
_DO_MORE = {code for name, code in dis.opmap.items() if name.startswith(("POP_JUMP", "FOR_", "STORE_ATTR"))}
_LOADS_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")


def destination(method: Any, name: str, cls: type, attributes: Mapping[str, Attribute]) -> str | None:
    """`module.Class.name` where the method hands its call to one that only raises.

    `.name` where it passes the call through something else, such as an event loop, to an object of unknown class.
    """
    for function in python_layers(method)[-1:]:
        used = function.__code__.co_names
        # `get`, `aget` and `get_async` are namesakes.
        namesakes = [each for each in used if _stem(each) == _stem(name)] if len(used) <= _MAX_NAMES else []
        # Disassembling is slow, and the bytes alone show a body that does more.
        if namesakes and _DO_MORE.isdisjoint(function.__code__.co_code[::2]):
            steps = bytecode.steps(function.__code__)
            for at, step in enumerate(steps):
                if step.operation in _LOADS_ATTRIBUTE and step.argument in namesakes:
                    return _resolved(function, steps, at, cls, attributes)
    return None


@functools.cache
def _stem(name: str) -> str:
    return re.sub(r"_?a?sync_?|_", "", name).lstrip("a")


def _resolved(
    function: FunctionType, steps: list[Step], at: int, cls: type, attributes: Mapping[str, Attribute]
) -> str | None:
    name, holder = steps[at].argument, steps[at - 1]
    if holder.operation in _LOADS_ATTRIBUTE:
        classes = list(_classes_of_attribute(cls, holder.argument, attributes.get(holder.argument)))
    elif holder.operation == LOAD_LOCAL:
        classes = [cls] if function.__code__.co_varnames[:1] == (holder.argument,) else []
    else:
        classes = list(_classes_named(function.__code__.co_names, function.__globals__))
    for each in classes:
        stored = class_attribute(each, name)
        if bodies.is_placeholder(stored.fget if type(stored) is property else stored):
            return f"{full_name(each)}.{name}"
    is_known = any(class_attribute(each, name) is not None for each in classes)
    calls = sum(step.operation.startswith("CALL") and "INTRINSIC" not in step.operation for step in steps)
    is_passed_through = calls > 1 or (calls == 1 and not bytecode.is_called(steps, at))
    return f".{name}" if is_passed_through and not is_known else None


def _classes_of_attribute(cls: type, name: str, attribute: Attribute | None) -> Iterator[type]:
    """The classes in its annotation, or else those that the function which makes it mentions."""
    stored = class_attribute(cls, name)
    maker = attribute.function if attribute else stored.fget if type(stored) is property else None
    if attribute and attribute.annotation:
        module = sys.modules.get(names(attribute.owner)[0])
        declared: Any = annotations_of(attribute.owner).get(name)
        yield from [declared] if is_a(declared, type) else ()
        yield from _classes_named(re.findall(r"\w+", attribute.annotation), getattr(module, "__dict__", {}))
    elif type(maker) is FunctionType:
        annotations = " ".join(annotation_text(each) or "" for each in annotations_of(maker).values())
        yield from _classes_named([*maker.__code__.co_names, *re.findall(r"\w+", annotations)], maker.__globals__)


def _classes_named(words: Any, live: Mapping[str, Any]) -> Iterator[type]:
    return (live[word] for word in words if is_a(live.get(word), type))
