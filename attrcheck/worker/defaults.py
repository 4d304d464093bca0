"""A default value as data: `text` to show, and `key`, which is the same for equal values."""

from __future__ import annotations

import ast
import enum
import inspect
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .static import is_a

SENTINEL = "sentinel"
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_MAX_DEPTH = 5
_MAX_TEXT = 200
_SEQUENCES = {tuple: "()", list: "[]", set: "{}", frozenset: "{}"}


class _UnreadableError(Exception):
    pass


def from_value(value: object) -> dict[str, str | None]:
    try:
        text = _text(value)
    except Exception:
        return {"text": f"<{type(value).__name__}>", "key": None}
    try:
        key = _key(value, 0)
    except Exception:
        key = None
    return {"text": text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + "...", "key": key}


def from_source(text: str, look_up: Callable[[str], object] = sys.modules.__getitem__) -> dict[str, str | None]:
    """A default that a stub or a docstring spells out. Names are looked up, and nothing is run."""
    try:
        if re.fullmatch(r"[^\W\d][\w.]*", text) and text not in ("None", "True", "False"):
            first, *rest = text.split(".")
            value = look_up(first)
            for name in rest:
                value = inspect.getattr_static(value, name)
        else:
            value = ast.literal_eval(text)
    except Exception:
        return {"text": text, "key": None}
    return {"text": text, "key": from_value(value)["key"]}


def _text(value: Any) -> str:
    if is_a(value, type, ModuleType) or inspect.isroutine(value):
        return str(value.__name__)
    if is_a(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if type(value) in (set, frozenset) and value:
        return "{" + ", ".join(sorted(map(_text, value))) + "}"
    return "..." if value is ... else ADDRESS.sub("", repr(value))


def _key(value: Any, depth: int) -> str:
    if depth > _MAX_DEPTH or value is ...:
        raise _UnreadableError
    if value is None:
        return "None"
    if is_a(value, int):
        return repr(int(value))
    if is_a(value, float):
        return repr(int(value)) if value.is_integer() else float.__repr__(value)
    if is_a(value, str):
        return str.__repr__(value)
    for kind, brackets in _SEQUENCES.items():
        if is_a(value, kind):
            items = [_key(item, depth + 1) for item in value]
            return brackets[0] + ", ".join(sorted(items) if brackets == "{}" else items) + brackets[1]
    if is_a(value, dict):
        return "dict" + _key({(_key(name, depth + 1), _key(item, depth + 1)) for name, item in value.items()}, 0)
    return _object_key(value, depth)


def _object_key(value: Any, depth: int) -> str:
    # Twins keep their own copies of helper classes and functions, so the module is left out.
    if is_a(value, type, ModuleType) or inspect.isroutine(value):
        if value.__name__ == "<lambda>":
            raise _UnreadableError
        return f"name {value.__name__}"
    text = repr(value)
    if re.fullmatch(r"<[\w -]+>", text) and not ADDRESS.search(text):
        # Such as `<no value>`: it stands in for a default that is chosen inside the function.
        raise _UnreadableError
    if is_a(value, enum.Enum):
        return SENTINEL if len(type(value).__members__) == 1 else f"member {value.name}"
    if _is_marker(value):
        return SENTINEL
    if not ADDRESS.search(text):
        return f"object {text}"
    state = getattr(value, "__dict__", None)
    if not state:
        raise _UnreadableError
    return f"object {type(value).__name__} {_key(state, depth + 1)}"


def _is_marker(value: object) -> bool:
    """An instance of a class written in Python that holds nothing, or that calls itself a sentinel."""
    if "sentinel" in type(value).__name__.lower():
        return True
    bases = type(value).__mro__[:-1]
    in_python = all("__dict__" in vars(base) or vars(base).get("__slots__") == () for base in bases[-1:])
    has_slots = any(vars(base).get("__slots__") for base in bases)
    return in_python and not has_slots and not getattr(value, "__dict__", None)
