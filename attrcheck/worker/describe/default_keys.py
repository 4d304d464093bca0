"""A default value as data: `text` to show, and `key`, which is the same for equal values.

Three kinds of key say more to `rules/signatures/defaults.py`: `name N from PACKAGE` for a class or function,
`state CLASS ... from MODULE` for an object known only by its attributes, and `opaque ...`, which proves nothing by
being different.
"""

from __future__ import annotations

import ast
import contextlib
import datetime
import enum
import functools
import inspect
import numbers
import os
import re
import sys
import time
import zlib
from collections.abc import Callable
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from ..static import ADDRESS, class_attribute, is_a, mro, names, namespace

SENTINEL = "sentinel"
_STAND_IN = re.compile(r"<(?!.* at 0x)[\w -]+>")
_EMPTY_MAKERS = (bool, bytes, dict, float, frozenset, int, list, set, str, tuple)
_SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_NOW = "<now>"
_TIMES = re.compile(r"datetime\(((?:\d+, ){6}\d+)[^()]*\)|\b\d{10}(?:\.\d+)?\b")
_MAX_DEPTH = 5
_MAX_TEXT = 200
_SEQUENCES: dict[type[Any], str] = {tuple: "()", list: "[]", set: "{}", frozenset: "{}"}
_described: dict[int, tuple[object, dict[str, str | None]]] = {}


class _UnreadableError(Exception):
    pass


def from_value(value: object) -> dict[str, str | None]:
    if value is None or type(value) is bool or (type(value) is int and abs(value) < 2**30):
        return _of_constant(value)  # Nearly every default, so it takes the short way.
    # Keyed by identity, since a value need not be hashable. Holding it keeps its id from being reused.
    if id(value) not in _described:
        _described[id(value)] = value, _describe(value)
    return _described[id(value)][1]


def forget() -> None:
    _described.clear()


@functools.lru_cache(maxsize=1024, typed=True)
def _of_constant(value: int | None) -> dict[str, str | None]:
    return {"text": sys.intern(repr(value)), "key": sys.intern(_key(value, 0))}


def _describe(value: object) -> dict[str, str | None]:
    try:
        text = _without_local_folders(_text(value))
    except Exception:
        return {"text": f"<{type(value).__name__}>", "key": None}
    try:
        key = _opaque_key(value) or _key(value, 0) + _origin(value)
    except Exception:
        key = None
    if len(text) > _MAX_TEXT:
        text = f"{text[:_MAX_TEXT]}... #{zlib.crc32(text.encode(errors='backslashreplace')):08x}"
    return {"text": text, "key": key}


def from_factory(factory: Any) -> dict[str, str | None]:
    """The default of a field that gets a new value for each instance. Only what can have no effect is called."""
    code = factory.__code__ if type(factory) is FunctionType else None
    is_constant = code and not (code.co_names or code.co_freevars or code.co_argcount or code.co_flags & _SUSPENDS)
    if is_constant or any(factory is each for each in _EMPTY_MAKERS):
        with contextlib.suppress(Exception):
            return from_value(factory())
    if not callable(factory):
        return {"text": "<factory>", "key": None}
    named = from_value(factory)
    return {"text": f"{named['text']}()", "key": named["key"] and re.sub(r"^(name \S+)", r"\1()", named["key"])}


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
    return {"text": text, "key": None if value is ... else from_value(value)["key"]}


def _without_local_folders(text: str) -> str:
    """The text goes into committed files. With a folder taken out, it is bracketed so as not to pass for a literal."""
    if "/" not in text and "\\" not in text:
        return text
    roots = {os.getcwd(), sys.prefix, sys.base_prefix, os.path.expanduser("~"), *filter(os.path.isabs, sys.path)}
    spellings = {each for root in roots if os.path.dirname(root) != root for each in (root, repr(root)[1:-1])}
    folders = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    shortened = re.sub(rf"(?<![\w/])({folders})(?![\w.-])", "<root>", text)
    return text if shortened == text else f"<{shortened}>"


def _text(value: Any, depth: int = 0) -> str:
    if value is ... or depth > _MAX_DEPTH:
        return "..."
    if _is_named(value):
        return str(value.__name__)
    if is_a(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    # Sets are sorted, wherever they are, so that the text is the same in every run.
    if type(value) in _SEQUENCES and value:
        items, brackets = [_text(item, depth + 1) for item in value], _SEQUENCES[type(value)]
        comma = "," if brackets == "()" and len(items) == 1 else ""
        return brackets[0] + ", ".join(sorted(items) if brackets == "{}" else items) + comma + brackets[1]
    if type(value) is dict:
        return "{" + ", ".join(f"{_text(key, depth + 1)}: {_text(value[key], depth + 1)}" for key in value) + "}"
    if state := _state(value):
        return f"<{type(value).__name__} {', '.join(f'{name}={_text(state[name], depth + 1)}' for name in state)}>"
    if is_a(value, str, bytes):
        return repr(value)
    return _TIMES.sub(_unless_now, re.sub(rf"(?i)\b0x0*{id(value):x}\b", "<hex>", ADDRESS.sub("", repr(value))))


def _unless_now(found: re.Match[str]) -> str:
    value = float(found[0]) if found[1] is None else datetime.datetime(*map(int, found[1].split(", ")))  # type: ignore[arg-type]
    return _NOW if _is_now(value) else found[0]


def _is_now(value: Any) -> bool:
    """Whether it is a reading of the clock, taken on import. A day's leeway covers every time zone."""
    if is_a(value, datetime.datetime):
        return bool(value.microsecond) and abs(value.toordinal() - datetime.date.today().toordinal()) <= 1
    return bool(time.time() - 86_400 < value <= time.time())


def _opaque_key(value: Any) -> str | None:
    if type(value) is FunctionType and value.__name__ == "<lambda>" and not value.__closure__:
        return f"opaque lambda {zlib.crc32(_instructions(value.__code__).encode())}"
    # Such as `<no value>`: it stands in for a default that is chosen inside the function.
    if value is ... or (not _is_named(value) and _STAND_IN.fullmatch(repr(value))):
        return f"opaque {value!r}"
    return None


def _instructions(code: CodeType) -> str:
    constants = [_instructions(each) if is_a(each, CodeType) else _text(each) for each in code.co_consts]
    return repr([code.co_code, code.co_names, constants])


def _key(value: Any, depth: int) -> str:
    if depth > _MAX_DEPTH:
        raise _UnreadableError
    if value is None or type(value) is bool:
        return repr(value)
    if is_a(value, numbers.Real, datetime.datetime) and _is_now(value):
        return _NOW
    if is_a(value, numbers.Integral):
        return repr(int(value))
    if is_a(value, numbers.Real):
        return repr(int(value) if float(value).is_integer() else float(value))
    if is_a(value, str):
        return str.__repr__(value)
    for kind, brackets in _SEQUENCES.items():
        if is_a(value, kind):
            items = [_key(item, depth + 1) for item in value]
            return brackets[0] + ", ".join(sorted(items) if brackets == "{}" else items) + brackets[1]
    if is_a(value, dict):
        items = [f"{_key(name, depth + 1)}: {_key(item, depth + 1)}" for name, item in value.items()]
        return "dict{" + ", ".join(sorted(items)) + "}"
    return _object_key(value, depth)


def _object_key(value: Any, depth: int) -> str:
    if _is_marker(value):
        return SENTINEL
    if type(value).__name__ in ("bool", "bool_"):  # an array library's own
        return repr(bool(value))
    if _is_named(value):
        if value.__name__ == "<lambda>":
            raise _UnreadableError
        return f"name {value.__name__}"
    if is_a(value, enum.Enum):
        return f"member {value.name}"
    if not ADDRESS.search(repr(value)):
        return f"object {value!r}"
    if (state := _state(value)) is None:
        raise _UnreadableError
    return f"state {type(value).__name__} {_key(state, depth + 1)}"


def _origin(value: Any) -> str:
    if _is_marker(value):
        return ""
    if _is_named(value):
        # A C accelerator, such as `_pickle`, stands for its module.
        return " from " + str(getattr(value, "__module__", None)).partition(".")[0].lstrip("_")
    return "" if _state(value) is None else f" from {names(type(value))[0]}"


def _is_named(value: object) -> bool:
    return is_a(value, type, ModuleType) or inspect.isroutine(value)


def _state(value: Any) -> dict[str, Any] | None:
    """The attributes of an object whose `repr` says nothing of them. None if C may hold more."""
    if class_attribute(type(value), "__repr__") is not object.__repr__ or not _is_python(type(value)):
        return None
    slots = [
        name
        for base in mro(type(value))
        for name, stored in namespace(base).items()
        if is_a(stored, MemberDescriptorType)
    ]
    return {**getattr(value, "__dict__", {}), **{name: getattr(value, name, None) for name in slots}}


def _is_python(cls: type) -> bool:
    return all("__dict__" in namespace(base) or "__slots__" in namespace(base) for base in mro(cls)[-2:-1])


def _is_marker(value: Any) -> bool:
    """Whether it is only there to be told from other values: it holds nothing, and does nothing."""
    cls = type(value)
    if is_a(value, type):
        is_constant = value.__name__.startswith("_") or value.__name__.isupper()
        return is_constant and len(mro(value)) <= 2 and _offers_nothing(value)
    if is_a(value, enum.Enum):
        return len(cls.__members__) == 1
    if "sentinel" in cls.__name__.lower():
        return True
    has_slots = any(namespace(base).get("__slots__") for base in mro(cls))
    return _is_python(cls) and _offers_nothing(cls) and not has_slots and not getattr(value, "__dict__", None)


def _offers_nothing(cls: type) -> bool:
    listed = (name for base in mro(cls) for name in namespace(base))
    return all(name.startswith("_") and name != "__call__" for name in listed)
