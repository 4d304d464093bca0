"""Reads one twin's results and instances as data."""

from __future__ import annotations

import collections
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
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from ..static import ADDRESS, class_attribute, full_name, has_slot, is_a, is_public, names
from . import stored
from .data import NUMBER_DTYPES, SCALAR, Data, Entries, Items, NoData, Numbers, Record, Text
from .printing import show_key

# An iterator may never end, so only so many of its items are read. Arrays are always read whole.
MAX_ITEMS = 10_000
_MAX_LENGTH = 1_000_000  # of a container that knows its length
_MAX_NODES = 50_000  # containers and objects within one result
_MAX_DEPTH, _MAX_OBJECTS_DEEP = 12, 3
_MAX_TEXT, _SHOWN_TEXT = 10_000, 60
_MOST_IN_A_LIST = 4096  # A larger array is kept in NumPy's form, if NumPy is loaded.
HIDDEN_NAME, HIDDEN_OBJECT, RAISES = "<twin>", "<object>", "(raises)"
_AS_THEY_ARE = {type(None), *NUMBER_DTYPES}
BUILT_IN = {*_AS_THEY_ARE, str, bytes, list, tuple, dict, set, frozenset}
# SKIP guards the twins' own code. These classes are only ever read through their library's.
_PLAIN_ARRAYS = ("numpy.ndarray", "torch.Tensor", "paddle.Tensor")
_READS_ITEMS = ("__iter__", "__next__", "__aiter__", "__anext__", "__len__", "__getitem__", "items")
_DEFAULT_REPR = re.compile(r"<(?:[\w. ]|<\w+>)+ at 0x[0-9a-fA-F]+>")
# The text of the first value met among equal ones, such as Decimal("1.0") and Decimal("1.00").
_spellings: dict[tuple[type, object], str] = {}


class Shown(NamedTuple):
    """A member through which a twin is seen."""

    key: str  # its name on the left twin
    name: str
    is_called: bool


class Lens(NamedTuple):
    """How to look into a twin that `settle` leaves as it is."""

    twin: type
    members: tuple[Shown, ...] = ()
    has_private_attributes: bool = False
    skipped: tuple[str, ...] = ()
    reads_values: bool = True  # of arrays, which may have none


class _Depth(NamedTuple):
    containers: int = 0
    objects: int = 0
    is_in_twin: bool = False


_TOP = _Depth()


class Reader:
    def __init__(self, settle: Callable[[Any], Any], wait: Callable[[Any], Any], lens: Lens) -> None:
        self._settle, self._wait, self.lens = settle, wait, lens
        self._nodes_left = 0
        self.hidden_names: re.Pattern[str] | None = None  # the twins' own, where an instance may have become text
        self.operands: list[Any] = []  # the scenario's further instances
        self.is_whole = True  # whether all of the last result was read
        self.has_met_an_operand = False  # as an element, or as text

    def result(self, value: Any, own_settle: Callable[[Any], Any] | None = None) -> Data:
        """`own_settle` is the member's own function, which follows `settle`."""
        self._nodes_left, self.is_whole = _MAX_NODES, True
        if type(value).__module__ == "contextlib":
            return self._entered(value)
        try:
            settled = self._settle(value)
        except Exception:
            # A `settle` that expects a twin's own results need not know plain ones.
            if type(value) not in BUILT_IN:
                raise
            settled = value
        if own_settle:
            if is_a(settled, list, tuple):
                items = [item if type(item) in BUILT_IN else self._settle(item) for item in settled]
                settled = _rebuilt(settled, items)
            settled = self._wait(own_settle(settled))
        return self._read(settled, _TOP)

    def state(self, instance: Any) -> Data:
        self._nodes_left = _MAX_NODES
        settled = self._settle(instance)
        if settled is instance and (self.lens.members or self.lens.has_private_attributes):
            return self._object(instance, _TOP)
        return self._read(settled, _TOP)

    def _entered(self, manager: Any) -> Data:
        """What a function made with `contextmanager` does, it does only in a `with`."""
        with contextlib.ExitStack() as stack:
            if not hasattr(manager, "__aenter__"):
                return self.result(stack.enter_context(manager))
            given = self._wait(manager.__aenter__())
            stack.callback(lambda: self._wait(manager.__aexit__(None, None, None)))
            return self.result(given)

    def _each(self, items: list[Any], depth: _Depth) -> list[Data]:
        if _AS_THEY_ARE.issuperset(map(type, items)):
            return items
        inner = _Depth(depth.containers + 1, depth.objects, depth.is_in_twin)
        found = []
        for item in items:
            if type(item) not in BUILT_IN:
                self.has_met_an_operand |= any(item is operand for operand in self.operands)
                item = self._settle(item)
            found.append(self._read(item, inner))
        return found

    def _read(self, value: Any, depth: _Depth) -> Data:
        cls: Any = type(value)
        if cls in _AS_THEY_ARE:
            return value
        nature = _nature(cls)
        if nature == "array" and (array := self._array(value, depth)):
            return array
        if nature == "text":
            return self._text(value)
        if nature == "number":
            return next(number(value) for number in (int, float, complex) if is_a(value, number))
        if nature == "enum":
            return Text("enum", value.name)
        if nature == "scalar":
            return self._scalar(value, depth)
        self._nodes_left -= 1
        if depth.containers > _MAX_DEPTH or self._nodes_left < 0 or nature == "labelled":
            return self._no_data(value, may_be_data=True)
        if cls in (list, tuple) and len(value) <= _MAX_LENGTH:
            return Items(cls.__name__, self._each(list(value), depth))
        return self._container(value, depth) or self._object(value, depth)

    def _scalar(self, value: Any, depth: _Depth) -> Data:
        dtype, item = dtype_name(value.dtype), value.item()
        if dtype not in NUMBER_DTYPES.values() and type(item) in _AS_THEY_ARE:
            return Numbers(dtype, (), [item], SCALAR)
        return Text(dtype, repr(value)) if type(item) is type(value) else self._read(item, depth)

    def _text(self, value: Any) -> Data:
        if not is_a(value, str):
            shortened = _shortened(bytes(value))
            return Text("bytes", shortened if type(shortened) is str else repr(shortened))
        whole = text = str.__str__(value)
        if " at 0x" in text:
            text = _DEFAULT_REPR.sub(HIDDEN_OBJECT, text)
        if self.hidden_names:
            text = self.hidden_names.sub(HIDDEN_NAME, text)
        self.has_met_an_operand |= bool(self.operands) and text != whole
        return _shortened(text)

    def _array(self, value: Any, depth: _Depth) -> Data:
        """Return None if it has to be read in another way."""
        has_list = hasattr(type(value), "tolist") and not self._must_not(value, ("tolist", "shape", "dtype"))
        if not has_list and (not has_slot(value, "__array__") or self._must_not(value, ("__array__",))):
            return None
        try:
            array = value if has_list else sys.modules["numpy"].asarray(value)
            shape, dtype = tuple(map(int, array.shape)), dtype_name(array.dtype)
            if not self.lens.reads_values:
                return Numbers(dtype, shape, [])
            if math.prod(shape) > _MOST_IN_A_LIST and (flat := _flat_copy(array)) is not None:
                return Numbers(dtype, shape, flat)
            elements = [array.tolist()]
            while elements and type(elements[0]) is list:
                elements = list(itertools.chain.from_iterable(elements))
        except Exception:
            # Its items are arrays of the same kind, and no easier to read.
            is_array = has_slot(value, "shape") and not self.lens.members
            return self._no_data(value, may_be_data=True) if is_array else None
        return Numbers(dtype, shape, self._each(elements, depth))

    def _container(self, value: Any, depth: _Depth) -> Data:
        """Return None if it is none."""
        is_only_its_items = isinstance(value, (Iterator, Mapping, Set, list, tuple)) or has_slot(value, "__anext__")
        if (is_a(value, self.lens.twin) and not is_only_its_items) or self._must_not(value, _READS_ITEMS):
            return None
        if (is_a(value, io.IOBase) and not (value.closed or value.readable())) or inspect.isawaitable(value):
            return self._no_data(value)
        source = self._iterator_over(value)
        if source is None:
            return None
        length = len(value) if isinstance(value, Sized) and not isinstance(value, Iterator) else None
        limit = length if length is not None and MAX_ITEMS < length <= _MAX_LENGTH else MAX_ITEMS
        found = list(itertools.islice(source, limit + 1))
        is_cut = len(found) > limit
        self.is_whole &= not is_cut
        items = self._each(found[:limit], depth)
        if isinstance(value, Mapping):
            entries = {show_key(pair.items[0]): pair.items[1] for pair in items if type(pair) is Items}
            return Entries(entries, is_a(value, collections.OrderedDict), is_cut or len(entries) < len(items))
        kind = self._kind_of_container(value)
        if kind == "set":
            items.sort(key=show_key)
        return Items(kind, items, _field_names(value), is_cut, length if is_cut else None)

    def _iterator_over(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return iter(value.items())
        if isinstance(value, AsyncIterable):
            return iter(self._wait(_drain(value)))
        if isinstance(value, Iterable) and not is_a(value, type):
            # An object may define `__iter__` only to refuse it. Nobody asked it to iterate, so that is no failure.
            with contextlib.suppress(TypeError, NotImplementedError):
                return iter(value)
            return None
        return iter(value.__next__, object()) if has_slot(value, "__next__") else None

    def _kind_of_container(self, value: Any) -> str:
        if isinstance(value, Set) and not isinstance(value, MappingView):
            return "set"
        if is_a(value, tuple):
            return "tuple"
        if type(value) is list:
            return "list"
        return "iterator" if isinstance(value, Iterator) and not is_a(value, self.lens.twin) else "iterable"

    def _object(self, value: Any, depth: _Depth) -> Data:
        is_twin = is_a(value, self.lens.twin)
        if not is_twin and (is_a(value, type, ModuleType) or inspect.isroutine(value)):
            return self._no_data(value)
        if depth.objects >= _MAX_OBJECTS_DEEP:
            return self._no_data(value, may_be_data=True)
        if is_twin:
            # Each view would lead to more twins, as a path's `parent` does, so only contents are read further in.
            shown = [member for member in self.lens.members if member.is_called or not depth.is_in_twin]
            fields = _stored(value) if self.lens.has_private_attributes and not depth.is_in_twin else {}
            if depth.is_in_twin and not shown:
                return Text("twin", "...")
        else:
            shown = [Shown(name, name, False) for name in _properties(value)]
            fields = {name: item for name, item in _stored(value).items() if is_public(name)}
        fields.update((member.key, self._look(value, member)) for member in shown)
        if fields:
            inner = _Depth(depth.containers, depth.objects + 1, depth.is_in_twin or is_twin)
            items = dict(zip(fields, self._each(list(fields.values()), inner)))
            if is_twin:
                return Record("twin", items)
            return Record(type(value).__name__, items, type(value), _has_declared_fields(value))
        # Twins in two packages each have their own copy of a helper class.
        text = "" if is_twin else repr(value).replace(names(type(value))[0] + ".", "")
        if not text or ADDRESS.search(text):
            return self._no_data(value)
        return Text(type(value).__name__, str(_shortened(text)), _first_spelling(value, text))

    def _look(self, holder: Any, member: Shown) -> Any:
        try:
            found = getattr(holder, member.name)
            if member.is_called:
                found = self._wait(found())
            elif inspect.iscoroutine(found):  # A future that is only held may never be meant to finish.
                found = self._wait(found)
            if member.name == "__iter__":
                return _Contents(list(itertools.islice(found, MAX_ITEMS + 1)))
            return found
        except Exception:
            return RAISES

    def _must_not(self, value: object, members: tuple[str, ...]) -> bool:
        """Whether reading a twin in this way would touch a member that the probe skips."""
        is_skipped = _is_any_skipped(members, self.lens.skipped) and is_a(value, self.lens.twin)
        return is_skipped and full_name(type(value)) not in _PLAIN_ARRAYS

    def _no_data(self, value: object, may_be_data: bool = False) -> NoData:
        self.is_whole = False
        return NoData("twin" if is_a(value, self.lens.twin) else type(value).__name__, may_be_data)


class _Contents:
    """What iterating over a twin gave. It stands for any kind of container."""

    def __init__(self, items: list[Any]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)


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


def _flat_copy(array: Any) -> Any:
    """Return its numbers in NumPy's form, which takes a tenth of a list's memory, or None if NumPy cannot have them."""
    if full_name(type(array)) not in _PLAIN_ARRAYS or "numpy" not in sys.modules:
        return None
    with contextlib.suppress(Exception):
        flat = sys.modules["numpy"].asarray(array.detach() if hasattr(array, "detach") else array).flatten()
        # Paddle gives the bits of `bfloat16` as integers.
        return flat if flat.dtype.kind in "biufc" and flat.dtype.name == dtype_name(array.dtype) else None
    return None


def _field_names(value: object) -> tuple[str, ...]:
    fields = class_attribute(type(value), "_fields") if is_a(value, tuple) else None
    return fields if type(fields) is tuple else ()


def _rebuilt(sequence: Any, items: list[Any]) -> Any:
    """Return the same kind of list or tuple, with other items."""
    return type(sequence)(*items) if _field_names(sequence) else type(sequence)(items)


def _has_declared_fields(value: object) -> bool:
    return is_a(value, SimpleNamespace) or any(
        has_slot(value, name) for name in ("__dataclass_fields__", "__attrs_attrs__")
    )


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
    members = (item for base in type(value).__mro__ for item in vars(base).items())
    return [name for name, member in members if is_a(member, property) and not name.startswith("_")]


async def _drain(iterator: Any) -> list[Any]:
    items = []
    async for item in iterator:
        items.append(item)
        if len(items) > MAX_ITEMS:
            break
    return items
