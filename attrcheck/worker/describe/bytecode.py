"""A function's instructions, in one spelling for every Python version."""

from __future__ import annotations

import dis
import functools
import re
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

LOAD_LOCAL = "LOAD_LOCAL"
# These versions put a marker under a callee, which the call takes off the stack too.
_UNDER_CALLEE = int((3, 11) <= sys.version_info < (3, 13))
_VERBS = re.compile("LOAD|STORE|DELETE")
_JUMPS = {*dis.hasjrel, *dis.hasjabs}


class Step(NamedTuple):
    operation: str
    argument: Any
    line: int
    growth: int  # of the stack
    offset: int  # where a jump to it leads
    jump_growth: int | None = None  # of the stack, if it is a jump and is taken


@functools.lru_cache(maxsize=256)
def steps(code: CodeType) -> list[Step]:
    lines = dict(dis.findlinestarts(code))
    found: list[Step] = []
    line, prefix = code.co_firstlineno, None
    for each in dis.get_instructions(code):
        line, offset = lines.get(each.offset) or line, each.offset if prefix is None else prefix
        name, growth = each.opname, dis.stack_effect(each.opcode, each.arg, jump=False)
        prefix = offset if name == "EXTENDED_ARG" else None
        if "_FAST" in name or name == "LOAD_DEREF":
            found += _of_variables(name, each.argval, line, offset, code)
        elif prefix is None:
            argument = each.argrepr if name == "LOAD_SPECIAL" else each.argval
            if name == "LOAD_ATTR" and growth:
                name = "LOAD_METHOD"
            elif name == "BINARY_OP" and each.argrepr == "[]":
                name = "BINARY_SUBSCR"
            jump_growth = dis.stack_effect(each.opcode, each.arg, jump=True) if each.opcode in _JUMPS else None
            found.append(Step(name, argument, line, growth, offset, jump_growth))
    return found


def _of_variables(instruction: str, argument: Any, line: int, offset: int, code: CodeType) -> Iterator[Step]:
    """Python 3.13 packs two variables into one instruction, and loads a cell as it does a plain variable."""
    variables = argument if isinstance(argument, tuple) else [argument]
    for verb, variable in zip(_VERBS.findall(instruction), variables):
        if verb != "LOAD":
            yield Step(f"{verb}_FAST", variable, line, -(verb == "STORE"), offset)
        elif instruction != "LOAD_DEREF" and (variable in code.co_cellvars or variable in code.co_freevars):
            yield Step("LOAD_CLOSURE", variable, line, 1, offset)
        else:
            yield Step(LOAD_LOCAL, variable, line, 1, offset)


def call_of(listed: list[Step], index: int) -> int | None:
    """The index of the step that calls what step `index` loads, if it is loaded to be called."""
    height = 1
    for at in range(index + 1, len(listed)):
        step = listed[at]
        height += step.growth
        if step.operation in ("CALL", "CALL_KW") or step.operation.startswith("CALL_FUNCTION"):
            if height <= 1 - _UNDER_CALLEE:
                return at if height == 1 - _UNDER_CALLEE else None
        elif height < 1:
            return None
    return None


def is_called(listed: list[Step], index: int) -> bool:
    return listed[index].operation == "LOAD_METHOD" or call_of(listed, index) is not None
