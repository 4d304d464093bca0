"""A result as plain data, which outlives its instance and can be compared with the other twin's.

A plain value is None, a number, a string, or a node: the tuple `(kind, type, contents, extent)`.

| kind   | contents             | extent                                  |
| ------ | -------------------- | --------------------------------------- |
| items  | a list               | the whole length, if only some was read |
| dict   | values by spelt key  | the same                                |
| array  | a flat list          | the shape; the type is the dtype        |
| scalar | a list of one number | `()`; the type is the dtype             |
| object | fields by name       |                                         |
| text   | its `repr`           | the `repr` of the first equal value     |
| opaque | nothing: it is no data, such as a function or a coroutine       |
| unread | nothing: it may be data, which could not be read                |
"""

from __future__ import annotations

import contextlib
import enum
import fnmatch
import functools
import hashlib
import inspect
import io
import itertools
import math
import re
import sys
from collections.abc import AsyncIterable, Callable, Iterable, Iterator, Mapping, MappingView, Set, Sized
from types import ModuleType
from typing import Any, NamedTuple

from ..static import ADDRESS, class_attribute, full_name, has_slot, is_a, is_public, names
from . import stored
from .spelling import spell_key

MAX_ITEMS = 10_000
HIDDEN_NAME, HIDDEN_OBJECT = "<twin>", "<object>"
_MAX_DEPTH, _MAX_OBJECTS_DEEP = 12, 3
_MAX_TEXT, _SHOWN_TEXT = 10_000, 60
_AS_THEY_ARE = {type(None), bool, int, float, complex}
BUILT_IN = {*_AS_THEY_ARE, str, bytes, list, tuple, dict, set, frozenset}
# Python's own numbers have these dtypes.
_PYTHON_DTYPES = ("bool", "int64", "float64", "complex128")
# SKIP guards the twins' own code. These classes are only ever read through their library's.
_PLAIN_ARRAYS = ("numpy.ndarray", "torch.Tensor", "paddle.Tensor")
_READS_ITEMS = ("__iter__", "__next__", "__aiter__", "__anext__", "__len__", "__getitem__", "items")
_DEFAULT_REPR = re.compile(r"<(?:[\w. ]|<\w+>)+ at 0x[0-9a-fA-F]+>")
# The text of the first value met among equal ones, such as Decimal("1.0") and Decimal("1.00").
_spellings: dict[tuple[type, object], str] = {}


class Lens(NamedTuple):
    """How to look into a twin that `settle` leaves as it is."""

    twin: type
    members: list[tuple[str, str, bool]]  # the key to file it under, its name, and whether it is called
    has_private_attributes: bool = False
    skipped: tuple[str, ...] = ()
    reads_values: bool = True  # of arrays, which may have none


class Converter:
    """Converts one twin's results and instances. `is_whole` tells whether all of the last one was read."""

    def __init__(self, settle: Callable[[Any], Any], wait: Callable[[Any], Any], lens: Lens) -> None:
        self._settle, self._wait, self.lens = settle, wait, lens
        self._budget = 0
        self._is_in_twin = False
        self.is_whole = True
        self.hidden_names: re.Pattern[str] | None = None  # the twins' own, where an instance may have become text

    def result(self, value: Any, own_way: Callable[[Any], Any] | None = None) -> Any:
        """`own_way` is the member's function in the probe's SETTLE."""
        self._budget, self.is_whole, self._is_in_twin = 5 * MAX_ITEMS, True, False
        if type(value).__module__ == "contextlib":
            return self._entered(value)
        try:
            settled = self._settle(value)
        except Exception:
            # A `settle` that expects a twin's own results need not know plain ones.
            if type(value) not in BUILT_IN:
                raise
            settled = value
        if own_way:
            is_sequence = type(settled) in (list, tuple)
            items = (item if type(item) in BUILT_IN else self._settle(item) for item in settled) if is_sequence else ()
            settled = self._wait(own_way(type(settled)(items) if is_sequence else settled))
        return self._settled(settled, 0, 0)

    def state(self, instance: Any) -> Any:
        self._budget, self._is_in_twin = 5 * MAX_ITEMS, False
        settled = self._settle(instance)
        if settled is instance and (self.lens.members or self.lens.has_private_attributes):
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

    def _items(self, source: Any, depth: int, objects: int) -> list[Any]:
        found = list(itertools.islice(source, MAX_ITEMS))
        self._budget -= len(found)
        if _AS_THEY_ARE.issuperset(map(type, found)):
            return found
        settle, inner = self._settle, depth + 1
        return [self._settled(item if type(item) in BUILT_IN else settle(item), inner, objects) for item in found]

    def _settled(self, value: Any, depth: int, objects: int) -> Any:
        cls: Any = type(value)
        if cls in _AS_THEY_ARE:
            return value
        is_too_far = depth > _MAX_DEPTH or self._budget < 0
        if cls in (list, tuple) and len(value) < MAX_ITEMS and not is_too_far:
            return "items", cls.__name__, self._items(value, depth, objects), None
        nature = _nature(cls)
        if nature == "number":
            return next(each(value) for each in (int, float, complex) if is_a(value, each))
        if nature == "text":
            return self._text(value)
        if nature == "enum":
            return "text", "enum", value.name, ""
        if nature == "scalar":
            dtype, item = dtype_name(value.dtype), value.item()
            is_own = dtype not in _PYTHON_DTYPES and type(item) in _AS_THEY_ARE
            return ("scalar", dtype, [item], ()) if is_own else self._settled(item, depth + 1, objects)
        if is_too_far or nature == "labelled":
            return self._without_contents("unread", value)
        found = self._array(value, depth) if nature == "array" else None
        return found or self._container(value, depth, objects) or self._object(value, depth, objects)

    def _text(self, value: Any) -> Any:
        if not is_a(value, str):
            shortened = _shortened(bytes(value))
            return "text", "bytes", shortened if type(shortened) is str else repr(shortened), ""
        text = str.__str__(value)
        text = _DEFAULT_REPR.sub(HIDDEN_OBJECT, text) if " at 0x" in text else text
        return _shortened(self.hidden_names.sub(HIDDEN_NAME, text) if self.hidden_names else text)

    def _array(self, value: Any, depth: int) -> Any:
        has_list = hasattr(type(value), "tolist") and not self._must_not(value, ("tolist", "shape", "dtype"))
        if not has_list and (not has_slot(value, "__array__") or self._must_not(value, ("__array__",))):
            return None
        try:
            array = value if has_list else sys.modules["numpy"].asarray(value)
            shape, dtype = tuple(map(int, array.shape)), dtype_name(array.dtype)
            if not self.lens.reads_values:
                return "array", dtype, [], shape
            is_cut = math.prod(shape) > MAX_ITEMS
            items = [(array.reshape(-1)[:MAX_ITEMS] if is_cut else array).tolist()]
            while items and type(items[0]) is list:
                items = list(itertools.chain.from_iterable(items))
        except Exception:
            # Its items are arrays of the same kind, and no easier to read.
            is_array = has_slot(value, "shape") and not self.lens.members
            return self._without_contents("unread", value) if is_array else None
        self.is_whole &= not is_cut
        return "array", dtype, self._items(items, depth, 0), shape

    def _container(self, value: Any, depth: int, objects: int) -> Any:
        is_whole = isinstance(value, (Iterator, Mapping, Set, list, tuple)) or hasattr(type(value), "__anext__")
        if (is_a(value, self.lens.twin) and not is_whole) or self._must_not(value, _READS_ITEMS):
            return None
        if (is_a(value, io.IOBase) and not (value.closed or value.readable())) or inspect.isawaitable(value):
            return self._without_contents("opaque", value)
        name, source = "iterable", value
        if isinstance(value, Mapping):
            name, source = "dict", value.items()
        elif isinstance(value, Set) and not isinstance(value, MappingView):
            name = "set"
        elif isinstance(value, AsyncIterable):
            source = self._wait(_drain(value))
        elif isinstance(value, Iterable) and not is_a(value, type):
            name = "list" if type(value) is list else "tuple" if is_a(value, tuple) else name
        elif has_slot(value, "__next__"):
            source = iter(value.__next__, object())
        else:
            return None
        found = self._items(source, depth, objects)
        length = len(value) if len(found) == MAX_ITEMS and isinstance(value, Sized) else 0
        self.is_whole &= length <= MAX_ITEMS
        extent = length if length > MAX_ITEMS else None
        if name == "dict":
            return name, name, {spell_key(pair[2][0]): pair[2][1] for pair in found if pair[2]}, extent
        return "items", name, sorted(found, key=spell_key) if name == "set" else found, extent

    def _object(self, value: Any, depth: int, objects: int) -> Any:
        is_twin, was_in_twin = issubclass(type(value), self.lens.twin), self._is_in_twin
        if not is_twin and (is_a(value, type, ModuleType) or inspect.isroutine(value)):
            return self._without_contents("opaque", value)
        if objects >= _MAX_OBJECTS_DEEP:
            return self._without_contents("unread", value)
        if is_twin:
            # Each view would lead to more twins, as a path's `parent` does, so only contents are read further in.
            looks = [each for each in self.lens.members if each[2] or not was_in_twin]
            attributes = _stored(value) if self.lens.has_private_attributes and not was_in_twin else {}
            if was_in_twin and not looks:
                return "text", "twin", "...", ""
        else:
            looks = [(name, name, False) for name in _properties(value)]
            attributes = {name: item for name, item in _stored(value).items() if is_public(name)}
        if looks or attributes:
            self._is_in_twin |= is_twin
            fields = {**attributes, **{key: self._look(value, name, is_called) for key, name, is_called in looks}}
            items = self._items(fields.values(), depth, objects + 1)
            self._is_in_twin = was_in_twin
            return "object", "twin" if is_twin else type(value).__name__, dict(zip(fields, items)), None
        # Twins in two packages each have their own copy of a helper class.
        text = "" if is_twin else repr(value).replace(names(type(value))[0] + ".", "")
        if not text or ADDRESS.search(text):
            return self._without_contents("opaque", value)
        return "text", type(value).__name__, _shortened(text), _first_spelling(value, text)

    def _look(self, holder: Any, name: str, is_called: bool) -> Any:
        try:
            found = getattr(holder, name)
            # A future that is only held may never be meant to finish.
            found = self._wait(found()) if is_called else self._wait(found) if inspect.iscoroutine(found) else found
            return iter(list(itertools.islice(found, MAX_ITEMS))) if name == "__iter__" else found
        except Exception:
            return "(raises)"

    def _must_not(self, value: object, members: tuple[str, ...]) -> bool:
        """Whether reading a twin in this way would touch a member that the probe skips."""
        is_skipped = _is_any_skipped(members, self.lens.skipped) and is_a(value, self.lens.twin)
        return is_skipped and full_name(type(value)) not in _PLAIN_ARRAYS

    def _without_contents(self, kind: str, value: object) -> Any:
        self.is_whole = False
        return kind, "twin" if is_a(value, self.lens.twin) else type(value).__name__, None, None


@functools.lru_cache(maxsize=1024)
def _nature(cls: type) -> str:
    def has(name: str) -> bool:
        return class_attribute(cls, name) is not None

    if issubclass(cls, (str, bytes, bytearray, memoryview)):
        return "text"
    if "numpy" in sys.modules and issubclass(cls, sys.modules["numpy"].generic):
        return "scalar"
    if issubclass(cls, (int, float, complex)):
        return "number"
    if issubclass(cls, enum.Enum):
        return "enum"
    if has("__array__") and has("keys"):
        return "labelled"  # Its values alone would leave the labels out.
    return "array" if (has("tolist") or has("__array__")) and not has("__next__") else ""


@functools.lru_cache(maxsize=256)
def dtype_name(dtype: object) -> str:
    return str(dtype).rpartition(".")[2].lower()


@functools.cache
def _is_any_skipped(members: tuple[str, ...], patterns: tuple[str, ...]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns for name in members)


def _shortened(text: str | bytes) -> str | bytes:
    """Replace a long text with its start, its length and a digest of the whole."""
    if len(text) <= _MAX_TEXT:
        return text
    digest = hashlib.sha256(text.encode(errors="surrogatepass") if isinstance(text, str) else text).hexdigest()
    return f"{text[:_SHOWN_TEXT]!s}... (length {len(text)}, sha256 {digest[:16]})"


def _first_spelling(value: object, text: str) -> str:
    if class_attribute(type(value), "__hash__") in (None, vars(object)["__hash__"]) or len(text) > _MAX_TEXT:
        return ""
    if len(_spellings) > MAX_ITEMS:
        _spellings.clear()
    try:
        return _spellings.setdefault((type(value), value), text)
    except Exception:
        return ""


def _stored(value: object) -> dict[str, Any]:
    return {name: item for name, item in stored.attributes(value).items() if not name.startswith("__")}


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
