"""The constants that a member's code tests for. They make good arguments."""

from __future__ import annotations

import dis
import functools
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from ..static import class_attribute, is_a, python_layers

_MAX_NUMBER, _MAX_WORD, _MAX_SEPARATOR, _MAX_CONSTANTS = 1100, 16, 2, 24
_TESTS = ("COMPARE_OP", "CONTAINS_OP")


def of_member(target: Any, name: str) -> list[Any]:
    """Return those of the member, then those of the functions and methods that it names."""
    functions = _functions(target, name)
    helpers = [
        helper
        for function in functions
        for used in function.__code__.co_names
        for helper in _functions(target, used) or _python_functions(function.__globals__.get(used))
        if helper.__module__ == function.__module__
    ]
    found = [each for function in functions + helpers for each in _of_code(function.__code__)]
    return list({repr(each): each for each in found}.values())[:_MAX_CONSTANTS]


def _functions(target: Any, name: str) -> list[FunctionType]:
    return _python_functions(class_attribute(target, name) if is_a(target, type) else vars(target).get(name))


def _python_functions(member: Any) -> list[FunctionType]:
    parts = [member.fget, member.fset] if is_a(member, property) else [member]
    try:
        return [function for part in parts if part is not None for function in python_layers(part)[-1:]]
    except Exception:
        return []


@functools.cache
def _of_code(code: CodeType) -> list[Any]:
    return list(_walk(code))


def _walk(code: CodeType) -> Iterator[Any]:
    instructions = list(dis.get_instructions(code))
    for instruction, after in zip(instructions, instructions[1:]):
        if instruction.opname not in ("LOAD_CONST", "LOAD_SMALL_INT"):
            continue
        value, is_tested = instruction.argval, after.opname in _TESTS
        if type(value) is CodeType:
            yield from _walk(value)
        for each in sorted(value, key=repr) if is_tested and type(value) in (tuple, frozenset) else [value]:
            is_number = type(each) in (int, float) and abs(each) <= _MAX_NUMBER
            if is_number or (type(each) is str and len(each) <= (_MAX_WORD if is_tested else _MAX_SEPARATOR)):
                yield each
