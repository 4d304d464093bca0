"""What an instance stores in its attributes, read without running any of its code."""

from __future__ import annotations

import collections
import contextlib
import functools
import itertools
import marshal
import types
import zlib
from typing import Any

from ..static import is_a, mro, namespace

_SCALARS = {type(None), bool, int, float, str, bytes}
_NUMBERS = _SCALARS - {str, bytes}
_CONTAINERS = (list, tuple, collections.deque, set, frozenset, bytearray)
_CODE = (type, types.ModuleType, types.FunctionType)
_MAX_DEPTH, _MAX_ITEMS, _MAX_NODES, _MAX_TEXT = 5, 64, 400, 1000
_flat = itertools.chain.from_iterable


def attributes(value: object) -> dict[str, Any]:
    cls: Any = type(value)
    found: dict[str, Any] = {}
    for name, slot in _slots(cls):
        with contextlib.suppress(AttributeError):
            found[name] = slot.__get__(value)
    try:
        return {**found, **object.__getattribute__(value, "__dict__")}
    except (AttributeError, TypeError):
        return found


class Walk:
    """One pass over the first levels of what a value stores."""

    def __init__(self, value: object) -> None:
        self._left = _MAX_NODES
        self._is_partial = False
        self.contents = self._of(value, 0)

    def digest(self) -> str:
        """Equal for values that store the same. It ends in `?` if some of what is stored cannot be read."""
        return f"{zlib.crc32(marshal.dumps(self.contents, 2)):x}" + "?" * self._is_partial

    def _of(self, value: Any, depth: int) -> Any:
        cls: Any = type(value)
        if cls in _SCALARS:
            return value[:_MAX_TEXT] if cls in (str, bytes) else value
        self._left -= 1
        if issubclass(cls, _CODE):
            return None
        if depth == _MAX_DEPTH or self._left < 0:
            self._is_partial = True
            return None
        if cls in (list, tuple) and len(value) < _MAX_ITEMS and _NUMBERS.issuperset(map(type, value)):
            return list(value)
        read_items, has_native_state = _storage(cls)
        items = itertools.islice(read_items(value), _MAX_ITEMS) if read_items else ()
        found = [item if type(item) in _NUMBERS else self._of(item, depth + 1) for item in items]
        self._is_partial |= has_native_state or len(found) == _MAX_ITEMS
        if cls in _CONTAINERS or cls is dict:
            return found
        return found + [(name, self._of(item, depth + 1)) for name, item in attributes(value).items()]


@functools.lru_cache(maxsize=1024)
def _storage(cls: type) -> tuple[Any, bool]:
    """Return what reads its items if it is a container, and whether it derives from another compiled class."""
    plain: Any = (collections.OrderedDict, dict, *_CONTAINERS)
    base = next((each for each in plain if issubclass(cls, each)), None)
    reader = base and (base.__iter__ if base in _CONTAINERS else lambda value: _flat(base.items(value)))
    others = [each for each in mro(cls) if each not in (object, *plain)]
    return reader, any(is_a(namespace(each).get("__new__"), types.BuiltinFunctionType) for each in others)


@functools.lru_cache(maxsize=1024)
def _slots(cls: type) -> list[tuple[str, Any]]:
    return [
        (name, slot)
        for base in mro(cls)
        if "__slots__" in namespace(base)
        for name, slot in namespace(base).items()
        if type(slot) is types.MemberDescriptorType
    ]
