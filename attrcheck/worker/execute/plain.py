"""A call's result as JSON, so that results from two twins can be compared outside this process."""

from __future__ import annotations

import contextlib
import enum
import fnmatch
import hashlib
import inspect
import io
import itertools
import json
import math
import re
import sys
from collections.abc import AsyncIterable, Callable, Iterable, Iterator, Mapping, MappingView, Set, Sized
from types import ModuleType
from typing import Any, NamedTuple

from ..static import ADDRESS, class_attribute, has_slot, is_a, is_public, names
from . import stored

MAX_ITEMS = 10_000
_MAX_DEPTH = 12
_MAX_OBJECTS_DEEP = 3
_MAX_TEXT, _HUGE_TEXT, _SHOWN_TEXT = 10_000, 1 << 20, 60
_PLAIN = {type(None), bool, int, float, str, bytes, list, tuple, dict, set, frozenset}
_AS_THEY_ARE = {type(None), bool, float}
_SMALL = 1 << 64
_READS_ARRAY = ("tolist", "__array__", "shape", "dtype")
_READS_ITEMS = ("__iter__", "__next__", "__aiter__", "__anext__", "__len__", "__getitem__", "items")
_DEFAULT_REPR = re.compile(r"<(?:[\w. ]|<\w+>)+ at 0x[0-9a-fA-F]+>")
# The text of the first value met among equal ones, such as Decimal("1.0") and Decimal("1.00").
_spellings: dict[tuple[type, object], str] = {}


class Lens(NamedTuple):
    """How to look into a twin that `settle` leaves as it is."""

    twin: type
    members: list[tuple[str, str, bool]]  # the key to file it under, its name, and whether it is called
    private: bool
    skipped: list[str]
    twin_names: re.Pattern[str] | None = None  # to hide in text, where an instance may have been turned into a string


class Converter:
    """Converts one result or one instance. Afterwards it tells whether all of it was read, and whether it was huge."""

    def __init__(self, settle: Callable[[Any], Any], wait: Callable[[Any], Any], lens: Lens) -> None:
        self._settle = settle
        self._wait = wait
        self._lens = lens
        self._budget = 5 * MAX_ITEMS
        self._is_in_twin = False
        self.is_whole = True
        self.is_huge = False

    def result(self, value: Any, own_way: Callable[[Any], Any] | None = None) -> Any:
        """`own_way` is the member's function in the probe's SETTLE."""
        if type(value).__module__ == "contextlib":
            return self._entered(value)
        try:
            settled = self._settle(value)
        except Exception:
            # A `settle` that expects a twin's own results need not know plain ones.
            if type(value) not in _PLAIN:
                raise
            settled = value
        if own_way:
            is_sequence = type(settled) in (list, tuple)
            settled = self._wait(own_way(type(settled)(map(self._settle_item, settled)) if is_sequence else settled))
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

    def _settle_item(self, value: Any) -> Any:
        return value if type(value) in _PLAIN else self._settle(value)

    def _item(self, value: Any, depth: int, objects: int) -> Any:
        self._budget -= 1
        if type(value) in _AS_THEY_ARE or (type(value) is int and -_SMALL < value < _SMALL):
            return value
        return self._settled(self._settle_item(value), depth + 1, objects)

    def _settled(self, value: Any, depth: int, objects: int) -> Any:
        cls = type(value)
        if cls in _AS_THEY_ARE or (cls is int and -_SMALL < value < _SMALL):
            return value
        if cls in (list, tuple) and len(value) < MAX_ITEMS and depth <= _MAX_DEPTH and self._budget > 0:
            return _tagged("items", cls.__name__, [self._item(item, depth, objects) for item in value])
        if "numpy" in sys.modules and is_a(value, sys.modules["numpy"].generic):
            value = value.item()
        if is_a(value, enum.Enum) and not is_a(value, int, str):
            return _tagged("text", "enum", value.name)
        if value is None or is_a(value, bool, float):
            return value
        if is_a(value, str, bytes, bytearray, memoryview):
            return self._text(value)
        if is_a(value, int):
            return value if int(value).bit_length() < 4000 else _tagged("text", "int", self._shortened(hex(value)))
        if is_a(value, complex):
            return _tagged("complex", "complex", [value.real, value.imag])
        # An array with `keys` has labels, which its values alone would leave out.
        is_labelled = has_slot(value, "__array__") and has_slot(value, "keys")
        if depth > _MAX_DEPTH or self._budget < 0 or is_labelled or is_a(value, ModuleType):
            return self._opaque(value)
        found = self._array(value, depth) or self._container(value, depth, objects)
        return found or self._object(value, depth, objects)

    def _text(self, value: Any) -> Any:
        if is_a(value, str):
            text = str.__str__(value)
            text = _DEFAULT_REPR.sub("<object>", text) if " at 0x" in text else text
            return self._shortened(self._lens.twin_names.sub("<twin>", text) if self._lens.twin_names else text)
        shortened = self._shortened(bytes(value))
        return _tagged("text", "bytes", shortened if type(shortened) is str else repr(shortened))

    def _shortened(self, text: str | bytes) -> str | bytes:
        """Replace a long text with its start, its length and a digest of the whole."""
        if len(text) <= _MAX_TEXT:
            return text
        self.is_huge |= len(text) >= _HUGE_TEXT
        digest = hashlib.sha256(text.encode(errors="surrogatepass") if isinstance(text, str) else text).hexdigest()
        return f"{text[:_SHOWN_TEXT]!s}... (length {len(text)}, sha256 {digest[:16]})"

    def _array(self, value: Any, depth: int) -> Any:
        numpy = sys.modules.get("numpy")
        is_array = (has_slot(value, "tolist") or has_slot(value, "__array__")) and not has_slot(value, "__next__")
        if not is_array or self._must_not(value, _READS_ARRAY):
            return None
        try:
            array = value if has_slot(value, "tolist") or not numpy else numpy.asarray(value)
            shape, dtype = [int(size) for size in array.shape], str(array.dtype).rpartition(".")[2].lower()
            values = [(array if math.prod(shape) <= MAX_ITEMS else array.reshape(-1)[:MAX_ITEMS]).tolist()]
            while values and isinstance(values[0], list):
                values = [item for row in values for item in row]
        except Exception:
            # Its items are arrays of the same kind, and no easier to read.
            return self._opaque(value) if has_slot(value, "shape") and not self._lens.members else None
        items = [item if type(item) in (bool, int, float) else self._settled(item, depth + 1, 0) for item in values]
        return {**_tagged("array", dtype, items), "shape": shape, **self._size(items, math.prod(shape))}

    def _container(self, value: Any, depth: int, objects: int) -> Any:
        def items(source: Any) -> list[Any]:
            return [self._item(item, depth, objects) for item in itertools.islice(source, MAX_ITEMS)]

        is_whole = isinstance(value, (Iterator, Mapping, Set, list, tuple)) or hasattr(type(value), "__anext__")
        if (is_a(value, self._lens.twin) and not is_whole) or self._must_not(value, _READS_ITEMS):
            return None
        if is_a(value, io.IOBase) and not (value.closed or value.readable()):
            return self._opaque(value)
        if isinstance(value, Mapping):
            name, found = "dict", sorted(items(value.items()), key=_key_of_pair)
        elif isinstance(value, Set) and not isinstance(value, MappingView):
            name, found = "set", sorted(items(value), key=json.dumps)
        elif isinstance(value, AsyncIterable):
            name, found = "iterable", items(self._wait(_drain(value)))
        elif isinstance(value, Iterable) and not is_a(value, type):
            name, found = "list" if type(value) is list else "tuple" if is_a(value, tuple) else "iterable", items(value)
        elif has_slot(value, "__next__"):
            name, found = "iterable", items(iter(value.__next__, object()))
        else:
            return None
        is_cut = len(found) == MAX_ITEMS and isinstance(value, Sized)
        return {**_tagged("items", name, found), **self._size(found, len(value) if is_cut else len(found))}

    def _size(self, read: list[Any], size: int) -> dict[str, int]:
        self.is_huge |= len(read) >= MAX_ITEMS
        self.is_whole &= size <= len(read)
        return {"size": size} if size > len(read) else {}

    def _object(self, value: Any, depth: int, objects: int) -> Any:
        if objects >= _MAX_OBJECTS_DEEP or is_a(value, type) or inspect.isroutine(value):
            return self._opaque(value)
        is_twin = is_a(value, self._lens.twin)
        if is_twin and self._is_in_twin:
            # Each view would lead to more twins, as a path's `parent` does, so only contents are read further in.
            looks = [look for look in self._lens.members if look[2]]
            if not looks:
                return _tagged("text", "twin", "...")
        elif is_twin:
            private = [(name, name, False) for name in _stored(value)] if self._lens.private else []
            looks = [look for look in self._lens.members + private if not self._must_not(value, [look[1]])]
        else:
            looks = [(name, name, False) for name in _stored(value) + _properties(value) if is_public(name)]
        if looks:
            was_in_twin, self._is_in_twin = self._is_in_twin, self._is_in_twin or is_twin
            fields = {key: self._item(self._look(value, *how), depth, objects + 1) for key, *how in looks}
            self._is_in_twin = was_in_twin
            return _tagged("object", type(value).__name__, fields)
        # Twins in two packages each have their own copy of a helper class.
        text = "" if is_twin else repr(value).replace(names(type(value))[0] + ".", "")
        if not text or ADDRESS.search(text):
            return self._opaque(value)
        return {**_tagged("text", type(value).__name__, self._shortened(text)), "equals": _first_spelling(value, text)}

    def _look(self, holder: Any, name: Any, is_called: Any) -> Any:
        try:
            found = getattr(holder, name)
            found = self._wait(found() if is_called else found)
            return iter(list(itertools.islice(found, MAX_ITEMS))) if name == "__iter__" else found
        except Exception:
            return "(raises)"

    def _must_not(self, value: object, members: Iterable[str]) -> bool:
        """Whether reading a twin in this way would touch a member that the probe skips."""
        if not self._lens.skipped or not is_a(value, self._lens.twin):
            return False
        return any(fnmatch.fnmatchcase(name, pattern) for pattern in self._lens.skipped for name in members)

    def _opaque(self, value: object) -> dict[str, Any]:
        self.is_whole = False
        return _tagged("opaque", type(value).__name__, None)


def _key_of_pair(pair: Any) -> str:
    return json.dumps(pair["value"] and pair["value"][0])


def _first_spelling(value: object, text: str) -> str:
    if class_attribute(type(value), "__hash__") in (None, vars(object)["__hash__"]) or len(text) > _MAX_TEXT:
        return ""
    if len(_spellings) > MAX_ITEMS:
        _spellings.clear()
    try:
        return _spellings.setdefault((type(value), value), text)
    except Exception:
        return ""


def _stored(value: object) -> list[str]:
    return [name for name in stored.attributes(value) if not name.startswith("__")]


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
