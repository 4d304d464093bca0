"""What an instance stores in its attributes, read without running any of its code."""

from __future__ import annotations

import collections
import contextlib
import functools
import itertools
import types
import zlib
from typing import Any

from ..static import is_a, mro, names, namespace
from .spelling import fingerprint

_SCALARS = {type(None), bool, int, float, str, bytes}
_NUMBERS = _SCALARS - {str, bytes}
_CONTAINERS = (list, tuple, collections.deque, set, frozenset, bytearray)
_CODE = (type, types.ModuleType, types.FunctionType)
_MAX_DEPTH, _MAX_ITEMS, _MAX_NODES, _MAX_TEXT = 5, 64, 400, 1000


def attributes(value: object) -> dict[str, Any]:
    cls: Any = type(value)
    found = {}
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
        self._classes: set[type] = set()
        self._left = _MAX_NODES
        self._is_partial = False
        self.contents = self._of(value, 0)

    def digest(self) -> str:
        """Equal for values that store the same. It ends in `?` if some of what is stored cannot be read."""
        return f"{zlib.crc32(fingerprint(self.contents)):x}" + "?" * self._is_partial

    def makeup(self) -> str:
        """The classes of which the value is built."""
        return " ".join(sorted(name for module, name in map(names, self._classes) if module != "builtins"))

    def _of(self, value: Any, depth: int) -> Any:
        cls: Any = type(value)
        if cls in _SCALARS:
            return value[:_MAX_TEXT] if cls in (str, bytes) else value
        self._classes.add(cls)
        self._left -= 1
        if issubclass(cls, _CODE):
            return None
        if depth == _MAX_DEPTH or self._left < 0:
            self._is_partial = True
            return None
        if cls in (list, tuple) and len(value) < _MAX_ITEMS and _NUMBERS.issuperset(map(type, value)):
            return list(value)
        items: Any = ()
        if issubclass(cls, dict):
            keeper: Any = collections.OrderedDict if issubclass(cls, collections.OrderedDict) else dict
            items = itertools.chain.from_iterable(keeper.items(value))
        elif issubclass(cls, _CONTAINERS):
            items = next(base for base in _CONTAINERS if issubclass(cls, base)).__iter__(value)
        found = [self._of(item, depth + 1) for item in itertools.islice(items, _MAX_ITEMS)]
        self._is_partial |= len(found) == _MAX_ITEMS or _has_native_state(cls)
        if cls in _CONTAINERS or cls is dict:
            return found
        return found + [(name, self._of(item, depth + 1)) for name, item in attributes(value).items()]


@functools.lru_cache(maxsize=1024)
def _has_native_state(cls: type) -> bool:
    """Whether it derives from a compiled class that is no plain container."""
    bases = [base for base in mro(cls) if base not in (object, dict, collections.OrderedDict, *_CONTAINERS)]
    return any(is_a(namespace(base).get("__new__"), types.BuiltinFunctionType) for base in bases)


@functools.lru_cache(maxsize=1024)
def _slots(cls: type) -> list[tuple[str, Any]]:
    return [
        (name, slot)
        for base in mro(cls)
        if "__slots__" in namespace(base)
        for name, slot in namespace(base).items()
        if type(slot) is types.MemberDescriptorType
    ]
