"""A call's result as JSON, so that results from two twins can be compared outside this process."""

from __future__ import annotations

import contextlib
import enum
import fnmatch
import inspect
import itertools
import json
import math
import sys
from collections.abc import AsyncIterable, Callable, Iterable, Iterator, Mapping, MappingView, Set, Sized
from typing import Any, NamedTuple

from ..static import ADDRESS, class_attribute, has_slot, is_a, is_public

MAX_ITEMS = 10_000
_MAX_DEPTH = 12
_MAX_OBJECTS_DEEP = 3
_MAX_TEXT = 200
_PLAIN = (type(None), bool, int, float, str, bytes, list, tuple, dict, set, frozenset)
_READS_ARRAY = ("tolist", "__array__", "shape", "dtype")
_READS_ITEMS = ("__iter__", "__next__", "__aiter__", "__anext__", "__len__", "__getitem__", "items")


class Lens(NamedTuple):
    """How to look into a twin that `settle` leaves as it is."""

    twin: type
    members: list[tuple[str, str, bool]]  # the key to file it under, its name, and whether it is called
    private: bool
    skipped: list[str]


class Converter:
    """For one call."""

    def __init__(self, settle: Callable[[Any], Any], wait: Callable[[Any], Any], lens: Lens) -> None:
        self._settle = settle
        self._wait = wait
        self._lens = lens
        self._budget = 5 * MAX_ITEMS

    def result(self, value: Any) -> Any:
        if type(value).__module__ == "contextlib":
            return self._entered(value)
        try:
            settled = self._settle(value)
        except Exception:
            # A `settle` that expects a twin's own results need not know plain ones.
            if type(value) not in _PLAIN:
                raise
            settled = value
        return self._settled(settled, 0, 0)

    def state(self, instance: Any) -> Any:
        settled = self._settle(instance)
        if settled is instance and (self._lens.members or self._lens.private):
            return self._object(instance, 0, 0)
        return self._settled(settled, 0, 0)

    def _entered(self, manager: Any) -> Any:
        """What a function made with `contextmanager` does, it does only in a `with`."""
        with contextlib.ExitStack() as stack:
            if not hasattr(manager, "__aenter__"):
                return self.result(stack.enter_context(manager))
            given = self._wait(manager.__aenter__())
            stack.callback(lambda: self._wait(manager.__aexit__(None, None, None)))
            return self.result(given)

    def _item(self, value: Any, depth: int, objects: int) -> Any:
        return self._settled(value if type(value) in _PLAIN else self._settle(value), depth + 1, objects)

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
        # An array with `keys` has labels, which its values alone would leave out.
        if depth > _MAX_DEPTH or self._budget < 0 or (has_slot(value, "__array__") and has_slot(value, "keys")):
            return _opaque(value)
        found = self._array(value, depth) or self._container(value, depth, objects)
        return found or self._object(value, depth, objects)

    def _array(self, value: Any, depth: int) -> Any:
        numpy = sys.modules.get("numpy")
        if not (has_slot(value, "tolist") or has_slot(value, "__array__")) or self._must_not(value, _READS_ARRAY):
            return None
        try:
            array = value if has_slot(value, "tolist") or not numpy else numpy.asarray(value)
            shape, dtype = [int(size) for size in array.shape], str(array.dtype).rpartition(".")[2].lower()
            values = [(array if math.prod(shape) <= MAX_ITEMS else array.reshape(-1)[:MAX_ITEMS]).tolist()]
            while values and isinstance(values[0], list):
                values = [item for row in values for item in row]
        except Exception:
            # Its items are arrays of the same kind, and no easier to read.
            return _opaque(value) if has_slot(value, "shape") and not self._lens.members else None
        items = [item if type(item) in (bool, int, float) else self._settled(item, depth + 1, 0) for item in values]
        return {**_tagged("array", dtype, items), "shape": shape, "size": math.prod(shape)}

    def _container(self, value: Any, depth: int, objects: int) -> Any:
        def items(source: Any) -> list[Any]:
            return [self._item(item, depth, objects) for item in itertools.islice(source, MAX_ITEMS)]

        is_whole = isinstance(value, (Iterator, Mapping, Set, list, tuple)) or hasattr(type(value), "__anext__")
        if (is_a(value, self._lens.twin) and not is_whole) or self._must_not(value, _READS_ITEMS):
            return None
        if isinstance(value, Mapping):
            name, found = "dict", sorted(items(value.items()), key=lambda pair: json.dumps(pair["value"][0]))
        elif isinstance(value, Set) and not isinstance(value, MappingView):
            name, found = "set", sorted(items(value), key=json.dumps)
        elif isinstance(value, AsyncIterable):
            name, found = "iterable", items(self._wait(_drain(value)))
        elif isinstance(value, Iterable) and not is_a(value, type):
            name, found = "list" if type(value) is list else "tuple" if is_a(value, tuple) else "iterable", items(value)
        else:
            return None
        size = {"size": len(value)} if len(found) == MAX_ITEMS and isinstance(value, Sized) else {}
        return {**_tagged("items", name, found), **size}

    def _object(self, value: Any, depth: int, objects: int) -> Any:
        if objects >= _MAX_OBJECTS_DEEP or is_a(value, type) or inspect.isroutine(value):
            return _opaque(value)
        is_twin = is_a(value, self._lens.twin)
        if is_twin:
            looks = self._lens.members + [(name, name, False) for name in _stored(value) if self._lens.private]
            looks = [look for look in looks if not self._must_not(value, [look[1]])]
            objects = _MAX_OBJECTS_DEEP - 1
        else:
            looks = [(name, name, False) for name in _stored(value) + _properties(value) if is_public(name)]
        if looks:
            fields = {key: self._item(self._look(value, *how), depth, objects + 1) for key, *how in looks}
            return _tagged("object", type(value).__name__, fields)
        text = "" if is_twin else repr(value)
        if not text or ADDRESS.search(text):
            return _opaque(value)
        # Equal values, such as Decimal("1.0") and Decimal("1.00"), can be spelt differently. They hash alike.
        is_hashable = class_attribute(type(value), "__hash__") not in (None, vars(object)["__hash__"])
        return {**_tagged("text", type(value).__name__, text), **({"hash": hash(value)} if is_hashable else {})}

    def _look(self, holder: Any, name: Any, is_called: Any) -> Any:
        try:
            found = getattr(holder, name)
            found = self._wait(found() if is_called else found)
            return iter(list(itertools.islice(found, MAX_ITEMS))) if name == "__iter__" else found
        except Exception:
            return "(raises)"

    def _must_not(self, value: object, names: Iterable[str]) -> bool:
        """Whether reading a twin in this way would touch a member that the probe skips."""
        if not is_a(value, self._lens.twin):
            return False
        return any(fnmatch.fnmatchcase(name, pattern) for pattern in self._lens.skipped for name in names)


def shorten(value: object) -> str:
    text = ADDRESS.sub("", " ".join(repr(value).split()))
    return text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + "..."


def _stored(value: object) -> list[str]:
    slots = [name for base in type(value).__mro__ for name in vars(base).get("__slots__", ())]
    return [name for name in [*slots, *getattr(value, "__dict__", ())] if not name.startswith("__")]


def _properties(value: object) -> list[str]:
    # A type that spells itself out, as a path does, has said all there is.
    if type(value).__repr__ is not object.__repr__ and not ADDRESS.search(repr(value)):
        return []
    listed = (each for base in type(value).__mro__ for each in vars(base).items())
    return [name for name, member in listed if is_a(member, property) and not name.startswith("_")]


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
