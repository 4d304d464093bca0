"""A call's result as JSON, so that results from two twins can be compared outside this process."""

from __future__ import annotations

import enum
import inspect
import itertools
import json
import math
import sys
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping, Set
from typing import Any

from .defaults import ADDRESS
from .static import has_slot, is_a, is_public

MAX_ITEMS = 10_000
_MAX_DEPTH = 12
_MAX_OBJECTS_DEEP = 3
_MAX_TEXT = 200
_CONTAINERS = (list, tuple, dict, set, frozenset)


class Converter:
    """For one call. `view` says how to look into a twin: by these members, by "private" attributes, or not at all."""

    def __init__(self, settle: Callable[[Any], Any], wait: Callable[[Any], Any], twin: type | None, view: Any) -> None:
        self._settle = settle
        self._wait = wait
        self._twin = twin
        self._view = view
        self._budget = 5 * MAX_ITEMS

    def convert(self, value: Any) -> Any:
        return self._settled(self._settle(value), 0, 0)

    def _item(self, value: Any, depth: int, objects: int) -> Any:
        is_plain = value is None or type(value) in (bool, int, float, str, *_CONTAINERS)
        return self._settled(value if is_plain else self._settle(value), depth + 1, objects)

    def _settled(self, value: Any, depth: int, objects: int) -> Any:
        self._budget -= 1
        if "numpy" in sys.modules and is_a(value, sys.modules["numpy"].generic):
            value = value.item()
        if value is None or is_a(value, bool, float, str):
            return value
        if is_a(value, int):
            return value if int(value).bit_length() < 4000 else _tagged("text", "int", hex(value))
        if is_a(value, complex):
            return _tagged("complex", "complex", [value.real, value.imag])
        if is_a(value, bytes, bytearray):
            return _tagged("text", "bytes", repr(bytes(value)))
        if is_a(value, enum.Enum):
            return _tagged("text", "enum", value.name)
        if depth > _MAX_DEPTH or self._budget < 0:
            return _opaque(value)
        return (
            self._array(value, depth) or self._container(value, depth, objects) or self._object(value, depth, objects)
        )

    def _array(self, value: Any, depth: int) -> Any:
        numpy = sys.modules.get("numpy")
        if not has_slot(value, "tolist") and not has_slot(value, "__array__"):
            return None
        try:
            array = value if has_slot(value, "tolist") or not numpy else numpy.asarray(value)
            shape, dtype = [int(size) for size in array.shape], str(array.dtype).rpartition(".")[2].lower()
            values = [(array if math.prod(shape) <= MAX_ITEMS else array.reshape(-1)[:MAX_ITEMS]).tolist()]
            while values and isinstance(values[0], list):
                values = [item for row in values for item in row]
        except Exception:
            return None
        items = [item if type(item) in (bool, int, float) else self._settled(item, depth + 1, 0) for item in values]
        return {**_tagged("array", dtype, items), "shape": shape}

    def _container(self, value: Any, depth: int, objects: int) -> Any:
        def items(source: Any) -> list[Any]:
            return [self._item(item, depth, objects) for item in itertools.islice(source, MAX_ITEMS)]

        if isinstance(value, Mapping):
            return _tagged("items", "dict", sorted(items(value.items()), key=lambda pair: json.dumps(pair["value"][0])))
        if isinstance(value, Set):
            return _tagged("items", "set", sorted(items(value), key=json.dumps))
        if isinstance(value, AsyncIterator):
            return _tagged("items", "iterable", items(self._wait(_drain(value))))
        if self._is_twin(value) and not isinstance(value, Iterator) and not is_a(value, list, tuple):
            return None
        if isinstance(value, (Iterator, Collection)):
            name = "list" if type(value) is list else "tuple" if is_a(value, tuple) else "iterable"
            return _tagged("items", name, items(value))
        return None

    def _object(self, value: Any, depth: int, objects: int) -> Any:
        if objects >= _MAX_OBJECTS_DEEP or is_a(value, type) or inspect.isroutine(value):
            return _opaque(value)
        is_twin = self._is_twin(value)
        if is_twin and self._view != "private":
            fields = {key: self._look(value, name, is_called) for key, name, is_called in self._view}
            objects = _MAX_OBJECTS_DEEP - 1
        else:
            slots = [name for base in type(value).__mro__ for name in vars(base).get("__slots__", ())]
            stored = {**{name: getattr(value, name, None) for name in slots}, **getattr(value, "__dict__", {})}
            fields = {name: item for name, item in stored.items() if name[:2] != "__" and (is_twin or is_public(name))}
        if fields:
            converted = {key: self._item(item, depth, objects + 1) for key, item in fields.items()}
            return _tagged("object", type(value).__name__, converted)
        text = "" if is_twin else repr(value)
        return _tagged("text", type(value).__name__, text) if text and not ADDRESS.search(text) else _opaque(value)

    def _look(self, twin: Any, name: str, is_called: bool) -> Any:
        try:
            found = getattr(twin, name)
            return self._wait(found() if is_called else found)
        except Exception:
            return "(raises)"

    def _is_twin(self, value: object) -> bool:
        return self._twin is not None and is_a(value, self._twin)


def shorten(value: object) -> str:
    text = ADDRESS.sub("", " ".join(repr(value).split()))
    return text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + "..."


async def _drain(iterator: Any) -> list[Any]:
    items = []
    async for item in iterator:
        items.append(item)
        if len(items) == MAX_ITEMS:
            break
    return items


def _tagged(kind: str, name: str, value: object) -> dict[str, Any]:
    return {"kind": kind, "type": name, "value": value}


def _opaque(value: object) -> dict[str, Any]:
    return _tagged("opaque", type(value).__name__, None)
