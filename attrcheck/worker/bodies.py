"""What a function's body does, read from bytecode so that no source file is needed."""

from __future__ import annotations

import dis
import inspect
from types import CodeType
from typing import Any

from .static import python_layers

_RAISE = dis.opmap["RAISE_VARARGS"]
_HANDS_BACK = {"RETURN_VALUE", "RETURN_CONST", "YIELD_VALUE", "YIELD_FROM"}
_STORES = {"STORE_ATTR", "STORE_SUBSCR", "STORE_GLOBAL"}


def is_placeholder(function: Any) -> bool:
    layers = python_layers(function)
    # A dispatcher's own body is only the case that nothing was registered for.
    if any("registry" in vars(layer) for layer in layers):
        return False
    return any(_only_raises(layer.__code__) for layer in layers)


def is_async(function: Any) -> bool | None:
    """None where a plain wrapper holds an `async def`, and may either run it or hand it back."""
    layers = python_layers(function)
    for depth, layer in enumerate(layers):
        if layer.__code__.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
            handed_back = all(_returns_inner_call(outer.__code__) for outer in layers[:depth])
            return True if handed_back else None
    return not layers and inspect.iscoroutinefunction(function)


def _only_raises(code: CodeType) -> bool:
    if _RAISE not in code.co_code[::2]:
        return False
    reachable, has_effects, previous = True, False, ""
    for step in dis.get_instructions(code):
        # Python 3.9 keeps a dead `return None` after the last raise.
        reachable = reachable or step.is_jump_target
        loops = "JUMP" in step.opname and step.argval < step.offset
        if reachable and (step.opname in _HANDS_BACK or loops):
            return False
        if step.opname in _STORES or (step.opname == "POP_TOP" and previous.startswith("CALL")):
            has_effects = True
        if step.opcode == _RAISE and not getattr(code, "co_exceptiontable", b""):
            reachable = False
        previous = step.opname
    return not has_effects or "NotImplementedError" in code.co_names


def _returns_inner_call(code: CodeType) -> bool:
    names = [step.opname for step in dis.get_instructions(code)]
    return ("CALL_FUNCTION_EX", "RETURN_VALUE") in zip(names, names[1:])
