"""What a function's body does, read from bytecode so that no source file is needed."""

from __future__ import annotations

import dis
import functools
import inspect
import sys
from types import CodeType, FunctionType
from typing import Any

from ..static import class_attribute, closure, has_slot, is_public, layers, python_layers, wrapped_by
from . import bytecode

_RAISE, _RETURN = dis.opmap["RAISE_VARARGS"], dis.opmap["RETURN_VALUE"]
_HANDS_BACK = {"RETURN_VALUE", "RETURN_CONST", "YIELD_VALUE", "YIELD_FROM"}
_ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_MAX_NAMES_TO_DEFER = 3
_STORES = {"STORE_ATTR", "STORE_SUBSCR", "STORE_GLOBAL"}


def is_placeholder(function: Any) -> bool:
    stack = python_layers(function)
    # A dispatcher's own body is only the case that nothing was registered for.
    if any("registry" in vars(layer) for layer in stack):
        return False
    for layer in stack:
        if _only_raises(layer.__code__):
            return True
        if _name_of_wrapped(layer) is None:
            break  # It took only the name and docstring of what it wraps.
    return False


def is_empty(function: Any) -> bool:
    """Whether the body uses no name at all, like `...` or `return None`."""
    if type(function) is not FunctionType or function.__code__.co_names:
        return False
    return all(
        step.operation not in (bytecode.LOAD_LOCAL, "LOAD_CLOSURE") for step in bytecode.steps(function.__code__)
    )


def defers_to_placeholder(function: Any, cls: type, owner: type, name: str) -> bool:
    """Whether a short method starts by calling something that only raises: a helper, or what it overrides."""
    if type(function) is not FunctionType or len(function.__code__.co_names) > _MAX_NAMES_TO_DEFER:
        return False
    code, callees = function.__code__, {}
    for used in code.co_names:
        callees["global", used] = function.__globals__.get(used)
        if not is_public(used):
            callees["self", used] = class_attribute(cls, used)
    if "super" in code.co_names:
        callees["super", name] = class_attribute(cls, name, after=owner)
    raising = {key for key, callee in callees.items() if type(callee) is FunctionType and is_placeholder(callee)}
    steps = bytecode.steps(code) if raising else []
    for index, step in enumerate(steps):
        if "JUMP" in step.operation or step.operation in _STORES or step.operation.startswith(("SETUP", "FOR_")):
            break
        on_self = steps[index - 1][:2] == (bytecode.LOAD_LOCAL, *code.co_varnames[:1])
        attribute = "self" if on_self else "super"
        looks_in = {
            "LOAD_GLOBAL": "global",
            "LOAD_SUPER_ATTR": "super",
            "LOAD_ATTR": attribute,
            "LOAD_METHOD": attribute,
        }
        if step.operation in looks_in and (looks_in[step.operation], step.argument) in raising:
            later = [each.operation for each in steps[index:]]
            return "PUSH_EXC_INFO" not in later and any(each.startswith("CALL") for each in later)
    return False


def is_async(function: Any) -> bool | None:
    """None where a plain wrapper holds an `async def`, and may either run it or hand it back."""
    stack = python_layers(function)
    for depth, layer in enumerate(stack):
        if layer.__code__.co_flags & _ASYNC:
            handed_back = all(_returns_inner_call(outer.__code__) for outer in stack[:depth])
            return True if handed_back else None
    if stack:
        return False
    code = compiled_code(layers(function)[-1])
    return bool(code and code.co_flags & _ASYNC) or inspect.iscoroutinefunction(function)


def compiled_code(function: Any) -> CodeType | None:
    """The code object that Cython gives a function under `binding=True`."""
    code = function.__code__ if has_slot(function, "__code__") else None
    return code if type(code) is CodeType else None


def supplied_arguments(wrapper: FunctionType) -> int:
    """How many arguments a wrapper puts before its `*args`, beyond its own: one in `inner(self, session, *args)`."""
    name = _name_of_wrapped(wrapper)
    return _supplied_arguments(wrapper.__code__, name) if name else 0


@functools.lru_cache(maxsize=256)
def _supplied_arguments(code: CodeType, callee: str) -> int:
    if not code.co_flags & inspect.CO_VARARGS:
        return 0
    passed_on = (bytecode.LOAD_LOCAL, code.co_varnames[code.co_argcount + code.co_kwonlyargcount])
    steps, counts = bytecode.steps(code), []
    for start, step in enumerate(steps):
        if step[:2] == (bytecode.LOAD_LOCAL, callee) and (end := bytecode.call_of(steps, start)):
            pairs = zip(steps[start:end], steps[start + 1 : end])
            leading = (one.argument for one, then in pairs if one.operation == "BUILD_LIST" and then[:2] == passed_on)
            counts.append(next(leading, 0) - code.co_argcount)
    return max(min(counts, default=0), 0)


def _name_of_wrapped(wrapper: FunctionType) -> str | None:
    """The variable through which a wrapper reaches what it wraps."""
    inner = wrapped_by(wrapper)
    return None if inner is None else next((name for name, held in closure(wrapper).items() if held is inner), None)


@functools.lru_cache(maxsize=256)
def _only_raises(code: CodeType) -> bool:
    operations = code.co_code[::2]
    # Disassembling is slow, and from 3.10 on a `return` that was compiled can be reached.
    if _RAISE not in operations or (sys.version_info >= (3, 10) and _RETURN in operations):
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
