"""A function's body as expressions, rebuilt from bytecode by following the stack."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Sequence
from types import CodeType
from typing import Any

from . import bytecode
from .bytecode import Step

# An expression's operation is one of these, or else the name of its instruction.
LOCAL, GLOBAL, CONSTANT, ATTRIBUTE = bytecode.LOAD_LOCAL, "LOAD_GLOBAL", "LOAD_CONST", "LOAD_ATTR"
ITEM, STORE, TEST = "BINARY_SUBSCR", "STORE_FAST", "POP_JUMP_IF_FALSE"
CALL, SPREAD_CALL = "CALL", "CALL_FUNCTION_EX"  # The second has three operands if it has `**`.
AWAIT, EITHER, UNKNOWN = "AWAIT", "EITHER", "UNKNOWN"
_SYNONYMS = {
    **dict.fromkeys(("CALL_KW", "CALL_METHOD", "CALL_FUNCTION", "CALL_FUNCTION_KW"), CALL),
    **dict.fromkeys(("LOAD_METHOD", "LOAD_SPECIAL"), ATTRIBUTE),
    "LOAD_SMALL_INT": CONSTANT,
    "STORE_DEREF": STORE,
    "POP_JUMP_FORWARD_IF_FALSE": TEST,
}
_CHANGES_NO_VALUE = {
    *("COPY_FREE_VARS", "END_SEND", "GET_AWAITABLE", "GET_YIELD_FROM_ITER", "KW_NAMES", "MAKE_CELL", "NOP"),
    *("NOT_TAKEN", "PRECALL", "RESUME", "SETUP_ASYNC_WITH", "TO_BOOL"),
}
_GIVES_NOTHING = ("DELETE_", "END_FOR", "JUMP", "POP_", "RAISE_", "RERAISE", "RETURN_VALUE", "SETUP_", "STORE_")
_NEVER_FALLS_THROUGH = (
    *("JUMP_ABSOLUTE", "JUMP_BACKWARD", "JUMP_FORWARD"),
    *("RAISE_VARARGS", "RERAISE", "RETURN_CONST", "RETURN_VALUE"),
)
_ENTERS = {"SETUP_WITH": "__enter__", "BEFORE_WITH": "__enter__", "BEFORE_ASYNC_WITH": "__aenter__"}
_ROTATES = {"ROT_TWO": 2, "ROT_THREE": 3, "ROT_FOUR": 4}
_COPIES = {"DUP_TOP": 1, "DUP_TOP_TWO": 2}


class Expression:
    __slots__ = ("argument", "block", "operands", "operation", "position", "users")

    def __init__(self, operation: str, argument: Any, operands: list[Expression], position: int, block: int) -> None:
        self.operation, self.argument, self.operands = operation, argument, operands
        self.position = position  # among the body's expressions
        self.block = block  # the same for those that run in a row, with no jump between them; 0 for the first ones
        self.users: list[Expression] = []  # that have it as an operand


@functools.lru_cache(maxsize=512)
def of(code: CodeType) -> list[Expression]:
    """Every expression and statement, each after its operands."""
    return _Reader().read(bytecode.steps(code))


class _Reader:
    def __init__(self) -> None:
        self._found: list[Expression] = []
        self._block = 0
        self._stack: list[Expression | None] = []  # None is the marker that Python keeps beside a callee

    def read(self, steps: list[Step]) -> list[Expression]:
        arriving: dict[int, list[Expression | None]] = {}
        loops = {step.argument for step in steps if step.jump_growth is not None and step.argument <= step.offset}
        resumes_at = 0
        for step in steps:
            if step.offset < resumes_at:
                continue
            if step.offset in arriving:
                self._stack = self._joined(self._stack, arriving.pop(step.offset))
                self._block += 1
            elif step.offset in loops and step.operation != "END_SEND":
                self._block += 1
            if step.operation in ("SEND", "YIELD_FROM"):
                self._push(AWAIT, None, self._pop(2)[:1])
                resumes_at = step.argument or 0
            elif step.operation not in _CHANGES_NO_VALUE:
                self._run(step)
                if step.jump_growth is not None and step.argument > step.offset:
                    there = self._resized(len(self._stack) + step.jump_growth - step.growth)
                    arriving[step.argument] = self._joined(there, arriving.get(step.argument, []))
                if step.operation.startswith(_NEVER_FALLS_THROUGH):
                    self._stack = []
                self._block += step.jump_growth is not None or step.operation.startswith(_NEVER_FALLS_THROUGH)
        return self._found

    def _run(self, step: Step) -> None:
        name, growth = step.operation, step.growth
        operation = _SYNONYMS.get(name, name)
        if name == "PUSH_NULL":
            self._stack.append(None)
        elif name in _ENTERS:
            enter = self._made(ATTRIBUTE, _ENTERS[name], self._pop(1))
            self._push(UNKNOWN, None, [])
            self._push(CALL, None, [enter])
        elif name in ("COPY", "SWAP", "ROT_N") or name in _ROTATES or name in _COPIES:
            self._rearrange(name, _ROTATES.get(name) or _COPIES.get(name) or step.argument)
        elif name.startswith(_GIVES_NOTHING):
            self._made(operation, step.argument, self._pop(-growth))
        elif operation in (GLOBAL, ATTRIBUTE, "LOAD_SUPER_ATTR"):
            taken = {GLOBAL: 0, ATTRIBUTE: 1}.get(operation, 3)
            operands = self._pop(taken)
            self._stack += [None] * (taken + growth - 1)
            self._push(operation, step.argument, operands)
        elif name == CALL and sys.version_info < (3, 12):
            self._push(CALL, None, self._pop(step.argument + 2))  # Its growth is shared with PRECALL.
        elif growth > 1 or name.startswith("UNPACK_"):
            self._made(operation, step.argument, self._pop(1))
            self._stack = self._resized(len(self._stack) + growth + 1)
        else:
            self._push(operation, step.argument, self._pop(1 - growth))

    def _rearrange(self, name: str, depth: int) -> None:
        while len(self._stack) < depth:
            self._stack.insert(0, self._made(UNKNOWN, None, []))
        stack = self._stack
        if name == "COPY":
            stack.append(stack[-depth])
        elif name == "SWAP":
            stack[-1], stack[-depth] = stack[-depth], stack[-1]
        elif name in _COPIES:
            stack += stack[-depth:]
        else:
            stack[-depth:] = [stack[-1], *stack[-depth:-1]]

    def _joined(self, one: list[Expression | None], other: list[Expression | None]) -> list[Expression | None]:
        """The stack where two paths meet. A handler's is known only from the top down."""
        joined = []
        for values in itertools.zip_longest(reversed(one), reversed(other)):
            distinct = [each for each in dict.fromkeys(values) if each]
            joined.append(self._made(EITHER, None, distinct) if distinct[1:] else next(iter(distinct), None))
        return joined[::-1]

    def _resized(self, height: int) -> list[Expression | None]:
        missing = range(height - len(self._stack))
        return [*self._stack[: max(height, 0)], *(self._made(UNKNOWN, None, []) for _ in missing)]

    def _pop(self, count: int) -> list[Expression]:
        taken = [self._stack.pop() if self._stack else self._made(UNKNOWN, None, []) for _ in range(count)]
        return [each for each in reversed(taken) if each]

    def _push(self, operation: str, argument: Any, operands: list[Expression]) -> None:
        self._stack.append(self._made(operation, argument, operands))

    def _made(self, operation: str, argument: Any, operands: Sequence[Expression]) -> Expression:
        made = Expression(operation, argument, list(operands), len(self._found), self._block)
        for operand in operands:
            operand.users.append(made)
        self._found.append(made)
        return made
