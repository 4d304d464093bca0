"""What one function's body does with its `**kwargs`, before any call is followed."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from types import CodeType

from . import expressions, inference
from .expressions import Expression
from .inference import Frame, Live

_MERGES = ("DICT_MERGE", "DICT_UPDATE")
_BY_KEY = ("get", "pop", "setdefault", "__contains__", "__getitem__")
# Where the key is among the operands, counted from the mapping.
_KEY_OFFSETS = {expressions.ITEM: 1, "DELETE_SUBSCR": 1, "STORE_SUBSCR": 1, "CONTAINS_OP": -1}
_SEE_ALL_VARIABLES = frozenset(["locals", "eval", "exec", "_getframe", "currentframe"])


class Uses:
    """Follows the mapping through variables, copies and nested functions."""

    def __init__(self, frame: Frame) -> None:
        self.read: set[str] = set()
        self.written: set[str] = set()
        self.is_updated = False  # with keys that are not known
        self.is_rebound = False
        self.must_be_empty = False  # as in `if kwargs: raise TypeError`
        self.calls: list[tuple[Expression, Frame, set[str]]] = []  # that get it as `**`, with the keywords they add
        self.escapes: list[tuple[Expression, Frame]] = []  # any other use, which may read any key
        self._followed: set[tuple[CodeType, str]] = set()
        self._refusing_blocks: set[tuple[CodeType, int]] = set()
        code = frame.code
        name = code.co_varnames[code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & inspect.CO_VARARGS)]
        self._variable(name, frame, is_parameter=True)
        self.escapes = [(use, at) for use, at in self.escapes if (at.code, use.block) not in self._refusing_blocks]

    def _variable(self, name: str, frame: Frame, is_parameter: bool = False) -> None:
        if (frame.code, name) in self._followed:
            return
        self._followed.add((frame.code, name))
        body = expressions.of(frame.code)
        for each in body:
            if each.operation == expressions.LOCAL and each.argument == name:
                self._mapping(each, frame, set())
            elif _sees_all_variables(each):
                self.escapes.append((each, frame))
            elif is_parameter and each.operation == expressions.STORE and each.argument == name:
                self.is_rebound = True
                if each.block == 0 and not _is_used(name, body, each):
                    return  # It is replaced on every path before anything has looked at it.
        for nested in frame.code.co_consts:
            if type(nested) is CodeType and name in nested.co_freevars:
                self._variable(name, frame._replace(code=nested, outer=frame))

    def _mapping(self, mapping: Expression, frame: Frame, added: set[str]) -> None:
        if not mapping.users:
            self.escapes.append((mapping, frame))
        for use in mapping.users:
            if not self._is_understood(use, mapping, frame, added):
                self.escapes.append((use, frame))

    def _is_understood(self, use: Expression, mapping: Expression, frame: Frame, added: set[str]) -> bool:
        operation, at = use.operation, use.operands.index(mapping)
        if operation in _KEY_OFFSETS:
            is_the_container = at == (operation in ("STORE_SUBSCR", "CONTAINS_OP"))
            keys = self.written if operation == "STORE_SUBSCR" else self.read
            return is_the_container and _add_key(keys, use.operands[at + _KEY_OFFSETS[operation]], frame)
        if operation == expressions.ATTRIBUTE:
            return bool(use.users) and all(self._is_known_method(use, call, frame) for call in use.users)
        if operation in _MERGES:
            keys = {key for each in use.operands for key in _stated_keys(each)}
            self.written |= keys
            self.is_updated |= any(each is not mapping and not _is_display(each) for each in use.operands)
            self._mapping(use, frame, added | keys if operation == "DICT_MERGE" else set())
        elif operation == expressions.EITHER or (at and _is_call_of_dict(use)):
            self.is_updated |= len(use.operands) > 2
            self._mapping(use, frame, set())
        elif operation == expressions.SPREAD_CALL and at == 2:
            self.calls.append((use, frame, added))
        elif operation == expressions.STORE and use.argument not in frame.code.co_freevars:
            self._variable(use.argument, frame)
        elif operation == expressions.TEST:
            guarded = [each for each in expressions.of(frame.code) if each.block == use.block + 1]
            if any(each.operation == "RAISE_VARARGS" for each in guarded):
                self.must_be_empty = True
                self._refusing_blocks.add((frame.code, use.block + 1))
        else:
            return operation == "POP_TOP"
        return True

    def _is_known_method(self, method: Expression, call: Expression, frame: Frame) -> bool:
        if call.operation != expressions.CALL or call.operands[0] is not method:
            return False
        if method.argument == "copy":
            self._mapping(call, frame, set())
        elif method.argument == "update":
            self.is_updated = True
        else:
            return (
                method.argument in _BY_KEY and len(call.operands) > 1 and _add_key(self.read, call.operands[1], frame)
            )
        return True


def _is_used(name: str, body: list[Expression], before: Expression) -> bool:
    return any(each.argument == name for each in body[: before.position] if type(each.argument) is str)


def _sees_all_variables(expression: Expression) -> bool:
    if expression.operation not in (expressions.GLOBAL, expressions.ATTRIBUTE):
        return False
    if expression.argument == "vars":
        return any(len(call.operands) == 1 for call in expression.users)
    is_builtin = expression.operation == expressions.GLOBAL
    return expression.argument in _SEE_ALL_VARIABLES and (is_builtin or "frame" in expression.argument)


def _add_key(keys: set[str], key: Expression, frame: Frame) -> bool:
    """Return whether the key is known: a string, or a constant that holds one."""
    try:
        found = inference.values(key, frame)
    except inference.UnknownError:
        return False
    known = [each.value for each in found if type(each) is Live and type(each.value) is str]
    keys.update(known)
    return 0 < len(known) == len(found)


def _is_call_of_dict(call: Expression) -> bool:
    callee = call.operands[0]
    is_call = call.operation in (expressions.CALL, expressions.SPREAD_CALL)
    return is_call and (callee.operation, callee.argument) == (expressions.GLOBAL, "dict")


def _is_display(mapping: Expression) -> bool:
    return mapping.operation in ("BUILD_MAP", "BUILD_CONST_KEY_MAP")


def _stated_keys(mapping: Expression) -> Iterator[str]:
    if mapping.operation == "BUILD_MAP":
        yield from (key.argument for key in mapping.operands[::2] if key.operation == expressions.CONSTANT)
    elif mapping.operation == "BUILD_CONST_KEY_MAP":
        yield from mapping.operands[-1].argument
