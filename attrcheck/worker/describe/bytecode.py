"""A function's instructions, in one spelling for every Python version."""

from __future__ import annotations

import dis
import functools
import sys
from types import CodeType
from typing import Any, NamedTuple

LOAD_LOCAL = "LOAD_LOCAL"
# These versions put a marker under a callee, which the call takes off the stack too.
_UNDER_CALLEE = int((3, 11) <= sys.version_info < (3, 13))


class Step(NamedTuple):
    operation: str
    argument: Any
    line: int
    growth: int  # of the stack


@functools.lru_cache(maxsize=256)
def steps(code: CodeType) -> list[Step]:
    lines = dict(dis.findlinestarts(code))
    found, line = [], code.co_firstlineno
    for each in dis.get_instructions(code):
        line = lines.get(each.offset) or line
        name, growth = each.opname, dis.stack_effect(each.opcode, each.arg, jump=False)
        # Python 3.13 packs two locals into one instruction.
        if name == "STORE_FAST_LOAD_FAST":
            found += [Step("STORE_FAST", each.argval[0], line, -1), Step(LOAD_LOCAL, each.argval[1], line, 1)]
        elif name.startswith("LOAD_FAST") or name == "LOAD_DEREF":
            names = each.argval if isinstance(each.argval, tuple) else [each.argval]
            found += [Step(LOAD_LOCAL, local, line, 1) for local in names]
        elif name != "EXTENDED_ARG":
            found.append(Step("LOAD_METHOD" if name == "LOAD_ATTR" and growth else name, each.argval, line, growth))
    return found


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
