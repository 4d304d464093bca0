"""The attributes that a class's instances get: declared by annotation, or assigned in a constructor."""

from __future__ import annotations

import dis
import re
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NamedTuple

from .static import class_attribute, mro, namespace, python_layers

_CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__")
_NOT_ON_INSTANCES = re.compile(r"\b(ClassVar|InitVar)\b|KW_ONLY")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")


class Attribute(NamedTuple):
    owner: type
    may_be_callable: bool
    annotation: object = None
    file: str | None = None
    line: int | None = None


class _Step(NamedTuple):
    operation: str
    argument: Any
    line: int
    calls_method: bool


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
                    found.setdefault(name, attribute)
            # A base's constructor runs only if this one calls it.
            if functions and not any(constructor in function.__code__.co_names for function in functions):
                break
    for owner in reversed(mro(cls)):
        for name, annotation in _annotations(owner).items():
            if not _NOT_ON_INSTANCES.search(str(annotation)):
                known = found.get(name, Attribute(owner, False))
                found[name] = known._replace(annotation=annotation, may_be_callable=names_a_callable(annotation))
    return found


def names_a_callable(annotation: object) -> bool:
    return re.search(r"\b(Callable|[tT]ype)\b", str(annotation)) is not None


def _annotations(cls: type) -> dict[str, object]:
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(cls, format=annotationlib.Format.STRING)
    declared = namespace(cls).get("__annotations__")
    return declared if isinstance(declared, dict) else {}


def _with_helpers(cls: type, method: object, seen: set[FunctionType]) -> Iterator[FunctionType]:
    """A constructor, and the methods that it calls on the instance: `self.reset()` is part of it."""
    for function in python_layers(method):
        if function in seen:
            continue
        seen.add(function)
        yield function
        steps = _steps(function)
        receivers = _receivers(function, steps)
        for previous, step in zip(steps, steps[1:]):
            if step.calls_method and _loads(previous, receivers):
                helper = class_attribute(cls, step.argument)
                if type(helper) is FunctionType:
                    yield from _with_helpers(cls, helper, seen)


def _assignments(cls: type, owner: type, function: FunctionType) -> Iterator[tuple[str, Attribute]]:
    steps = _steps(function)
    receivers = _receivers(function, steps)
    start = 0
    for index, step in enumerate(steps[2:], 2):
        if not _loads(steps[index - 1], receivers):
            continue
        by_setattr = step.operation == "LOAD_CONST" and steps[index - 2].argument in ("setattr", "__setattr__")
        if isinstance(step.argument, str) and (step.operation == "STORE_ATTR" or by_setattr):
            value = [earlier for earlier in steps[start : index - 1] if earlier.line >= step.line]
            may_be_callable = by_setattr or _may_be_callable(cls, function, value)
            yield step.argument, Attribute(owner, may_be_callable, None, function.__code__.co_filename, step.line)
            start = index + 1


def _may_be_callable(cls: type, function: FunctionType, value: list[_Step]) -> bool:
    """Whether an assigned expression looks like a function: a lambda, an alias, or something made from a method."""
    if not value:
        return False
    last = value[-1]
    if last.operation in ("MAKE_FUNCTION", "SET_FUNCTION_ATTRIBUTE", "LOAD_ATTR"):
        return True
    if last.operation == "LOAD_GLOBAL":
        return callable(function.__globals__.get(last.argument))
    if last.operation == "LOAD_FAST":
        return names_a_callable(function.__annotations__.get(last.argument))
    return any(
        step.argument == "partial"
        or (step.operation == "LOAD_ATTR" and not step.calls_method and callable(class_attribute(cls, step.argument)))
        for step in value
    )


def _steps(function: FunctionType) -> list[_Step]:
    lines = dict(dis.findlinestarts(function.__code__))
    steps, line = [], function.__code__.co_firstlineno
    for each in dis.get_instructions(function):
        line = lines.get(each.offset) or line
        if "LOAD_FAST" in each.opname or each.opname == "LOAD_DEREF":
            # Python 3.13 packs two locals into one instruction.
            names = each.argval if isinstance(each.argval, tuple) else [each.argval]
            steps += [_Step("LOAD_FAST", name, line, False) for name in names]
        elif each.opname != "EXTENDED_ARG":
            calls_method = each.opname == "LOAD_METHOD" or (each.opname in _ATTRIBUTE_LOADS and "NULL" in each.argrepr)
            steps.append(_Step(each.opname, each.argval, line, calls_method))
    return steps


def _receivers(function: FunctionType, steps: list[_Step]) -> set[str]:
    code = function.__code__
    if code.co_name != "__new__":
        return set(code.co_varnames[: min(code.co_argcount, 1)])
    pairs = zip(steps, steps[1:])
    return {load.argument for load, then in pairs if load.operation == "LOAD_FAST" and then.operation == "RETURN_VALUE"}


def _loads(step: _Step, names: set[str]) -> bool:
    return step.operation == "LOAD_FAST" and step.argument in names
