"""The attributes that a class's instances get: declared by annotation, or assigned in a constructor."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator
from types import FunctionType
from typing import NamedTuple

from ..static import annotations_of, class_attribute, mro, namespace, python_layers
from . import bytecode
from .bytecode import LOAD_LOCAL, Step
from .live import annotation_text

_CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__")
_NOT_ON_INSTANCES = re.compile(r"\b(ClassVar|InitVar)\b|KW_ONLY")


class Attribute(NamedTuple):
    owner: type
    may_be_callable: bool
    annotation: str | None = None
    function: FunctionType | None = None  # that assigns it
    line: int | None = None
    assigned_in: tuple[FunctionType, ...] = ()  # all that do


def instance_attributes(cls: type) -> dict[str, Attribute]:
    found: dict[str, Attribute] = {}
    seen: set[FunctionType] = set()
    for constructor in _CONSTRUCTORS:
        for owner in mro(cls):
            if constructor not in namespace(owner):
                continue
            functions = list(_with_helpers(cls, namespace(owner)[constructor], seen))
            for function in functions:
                for name, attribute in _assignments(cls, owner, function):
                    first = found.setdefault(name, attribute)
                    if function not in first.assigned_in:
                        found[name] = first._replace(assigned_in=(*first.assigned_in, function))
            # A base's constructor runs only if this one calls it.
            if functions and not any(constructor in function.__code__.co_names for function in functions):
                break
    for owner in reversed(mro(cls)):
        for name, declared in annotations_of(owner).items():
            annotation = annotation_text(declared)
            if not _NOT_ON_INSTANCES.search(annotation or ""):
                known = found.get(name, Attribute(owner, False))
                found[name] = known._replace(annotation=annotation, may_be_callable=names_a_callable(annotation))
    return found


def names_a_callable(annotation: str | None) -> bool:
    return re.search(r"\b(Callable|[tT]ype)\b", annotation or "") is not None


def _with_helpers(cls: type, method: object, seen: set[FunctionType]) -> Iterator[FunctionType]:
    """A constructor, and the methods that it calls on the instance: `self.reset()` is part of it."""
    for function in python_layers(method):
        if function in seen:
            continue
        seen.add(function)
        yield function
        steps = bytecode.steps(function.__code__)
        for index in _after_receiver(function, steps):
            if steps[index].operation in ("LOAD_ATTR", "LOAD_METHOD"):
                helper = class_attribute(cls, steps[index].argument)
                if type(helper) is FunctionType and bytecode.is_called(steps, index):
                    yield from _with_helpers(cls, helper, seen)


def _assignments(cls: type, owner: type, function: FunctionType) -> Iterator[tuple[str, Attribute]]:
    steps = bytecode.steps(function.__code__)
    start = 0
    for index in _after_receiver(function, steps):
        step = steps[index]
        by_setattr = step.operation == "LOAD_CONST" and steps[index - 2].argument in ("setattr", "__setattr__")
        if isinstance(step.argument, str) and (step.operation == "STORE_ATTR" or by_setattr):
            value = [earlier for earlier in steps[start : index - 1] if earlier.line >= step.line]
            may_be_callable = by_setattr or _may_be_callable(cls, function, value)
            yield step.argument, Attribute(owner, may_be_callable, None, function, step.line)
            start = index + 1


def _may_be_callable(cls: type, function: FunctionType, value: list[Step]) -> bool:
    """Whether an assigned expression looks like a function: a lambda, an alias, or something made from a method."""
    if not value:
        return False
    last = value[-1]
    if last.operation in ("MAKE_FUNCTION", "SET_FUNCTION_ATTRIBUTE", "LOAD_ATTR", "LOAD_SUPER_ATTR"):
        return True
    if last.operation == "LOAD_GLOBAL":
        return callable(function.__globals__.get(last.argument, getattr(builtins, last.argument, None)))
    if last.operation == LOAD_LOCAL:
        is_nested_function = any(getattr(each, "co_name", "") == last.argument for each in function.__code__.co_consts)
        return is_nested_function or names_a_callable(annotation_text(annotations_of(function).get(last.argument)))
    return any(
        step.argument == "partial"
        or (
            step.operation == "LOAD_ATTR"
            and callable(class_attribute(cls, step.argument))
            and not bytecode.is_called(value, index)
        )
        for index, step in enumerate(value)
    )


def _after_receiver(function: FunctionType, steps: list[Step]) -> list[int]:
    """The index of each step that follows a load of the instance."""
    code = function.__code__
    loads = [index for index, step in enumerate(steps[:-1]) if step.operation == LOAD_LOCAL]
    if code.co_name == "__new__":
        receivers = {steps[index].argument for index in loads if steps[index + 1].operation == "RETURN_VALUE"}
    else:
        receivers = set(code.co_varnames[: min(code.co_argcount, 1)])
    return [index + 1 for index in loads if steps[index].argument in receivers]
