"""The values in a scenario: arrays, and plain Python data that may hold a few placeholders."""

from __future__ import annotations

import marshal
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Union

_CONSTANT_TYPES = (type(None), type(...), bool, int, float, complex, str, bytes)
_MUTABLE_TYPES = (list, dict, set, bytearray)


class Variable(NamedTuple):
    """One of the scenario's instances."""

    name: str


class DtypeOf(NamedTuple):
    """The dtype of one of the scenario's instances."""

    variable: str


class RowOf(NamedTuple):
    """The first row of one of the scenario's arrays, which shares its memory."""

    variable: str


class Dtype(NamedTuple):
    """A dtype of the array library, such as `torch.float64`."""

    name: str


class Constant(NamedTuple):
    """One of the array library's own, as a recorded program has passed it."""

    source: str


class Given(NamedTuple):
    """One of the probe's own values that is no literal. Only the worker has the object."""

    name: str
    cls: str = ""  # the dotted name of its class
    may_hold_a_path: bool = False


class Function(NamedTuple):
    """One of a few harmless functions."""

    source: str
    arity: int = 1


class IteratorOver(NamedTuple):
    """A new iterator over a list."""

    items: list[Any]


class NewInstance(NamedTuple):
    """In a guess, an instance that has no variable yet. With no sample, it gets that of the call."""

    sample: Sample | None
    kind: str = "twin"  # how it relates to the first instance, or `dtype` if only its dtype is passed


FUNCTIONS = (
    Function("str"),
    Function("abs"),
    Function("lambda a: a"),
    Function("lambda a: -a"),
    Function("lambda a: a == 1"),
    Function("lambda a, b: a + b", 2),
    Function("lambda: 1", 0),
)
# Spells a placeholder otherwise than the lock does, or returns None to leave it as it is.
Style = Callable[[Any], "str | None"]


class Value:
    """Python data as a sample or an argument. Two are equal if they are written alike, so `1` is not `1.0`."""

    __slots__ = ("data", "text")

    def __init__(self, data: Any, text: str | None = None) -> None:
        self.data = data
        self.text = spell(data) if text is None else text

    def __eq__(self, other: object) -> bool:
        return type(other) is Value and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Value, (self.data, self.text)

    def __repr__(self) -> str:
        return f"Value({self.text})"

    def spell(self, style: Style | None = None) -> str:
        return spell(self.data, style) if style else self.text

    def holds(self, *kinds: type) -> list[Any]:
        """Return the leaves of these types."""
        return [leaf for leaf in leaves(self.data) if type(leaf) in kinds]

    def mapped(self, change: Callable[[Any], Any]) -> Value:
        return Value(map_leaves(self.data, change))

    @property
    def variables(self) -> list[str]:
        return [leaf.name if type(leaf) is Variable else leaf.variable for leaf in self.holds(Variable, DtypeOf, RowOf)]

    @property
    def is_constant(self) -> bool:
        """Whether a compiler would see it as a constant: a number, a string, or a tuple of those."""
        items = self.data if type(self.data) is tuple else [self.data]
        return all(type(item) in _CONSTANT_TYPES for item in items)

    @property
    def is_mutable(self) -> bool:
        """Whether a call could change it."""
        return (type(self.data) in _MUTABLE_TYPES or bool(self.holds(Given))) and not self.variables


class Array:
    """An array as a sample. It has its numbers, so that a lock or a script needs no generator."""

    __slots__ = ("_key", "_text", "context", "dtype", "gradient", "is_plain", "layout", "numbers", "shape", "variant")

    def __init__(
        self,
        dtype: str,
        shape: tuple[int, ...],
        numbers: tuple[Any, ...],
        layout: str = "",
        variant: Value | None = None,
        gradient: bool | str = False,
        is_plain: bool = False,
        context: str = "",
    ) -> None:
        variant = None if is_plain else variant
        self.dtype, self.shape = dtype, shape
        self.numbers = numbers  # row by row
        self.layout = layout  # one of the library's LAYOUTS, or empty for a contiguous array
        self.variant = variant  # one of the probe's VARIANTS
        self.gradient = gradient  # True, SECOND_ORDER, or OF_A_COPY where the call gets a copy of the array
        self.is_plain = is_plain  # the right twin too gets it as it is, and not wrapped
        self.context = context  # one of the library's CONTEXTS. That of a scenario's first array holds for all of it.
        # Unlike `==`, these bytes tell 0.0 from -0.0, and take NaN for NaN.
        self._key = marshal.dumps(
            (dtype, shape, numbers, layout, variant.text if variant else "", gradient, is_plain, context), 2
        )
        self._text = ""

    def __eq__(self, other: object) -> bool:
        return type(other) is Array and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (
            self.dtype,
            self.shape,
            self.numbers,
            self.layout,
            self.variant,
            self.gradient,
            self.is_plain,
            self.context,
        )

    def __repr__(self) -> str:
        return f"Array{self.text}"

    @classmethod
    def of_rows(cls, dtype: str, rows: Any, **marks: Any) -> Array:
        """`rows` is a number, nested lists of numbers, or the shape of an empty array as a tuple."""
        if type(rows) is tuple:
            return cls(dtype, rows, (), **marks)
        shape, numbers = [], [rows]
        while numbers and type(numbers[0]) is list:
            shape.append(len(numbers[0]))
            numbers = [item for row in numbers for item in row]
        return cls(dtype, tuple(shape), tuple(numbers), **marks)

    def replace(self, **changes: Any) -> Array:
        return Array(**{**self._fields(), **changes})

    @property
    def size(self) -> int:
        return len(self.numbers)

    @property
    def is_floating(self) -> bool:
        return self.dtype.startswith(("float", "bfloat", "complex"))

    @property
    def is_complex(self) -> bool:
        return self.dtype.startswith("complex")

    @property
    def rows(self) -> Any:
        """What `of_rows` takes."""
        if not self.numbers:
            return self.shape
        rows: list[Any] = list(self.numbers)
        for length in reversed(self.shape):
            rows = [rows[start : start + length] for start in range(0, len(rows), length)]
        return rows[0]

    @property
    def text(self) -> str:
        self._text = self._text or self.spell()
        return self._text

    def spell(self, style: Style | None = None) -> str:
        marks: dict[str, Any] = {
            "gradient": self.gradient,
            "layout": self.layout,
            "plain": self.is_plain,
            "context": self.context,
        }
        marks = {name: mark for name, mark in marks.items() if mark}
        if self.variant:
            marks["variant"] = self.variant.data
        return spell((self.dtype, self.rows, marks) if marks else (self.dtype, self.rows), style)

    def _fields(self) -> dict[str, Any]:
        return {
            "dtype": self.dtype,
            "shape": self.shape,
            "numbers": self.numbers,
            "layout": self.layout,
            "variant": self.variant,
            "gradient": self.gradient,
            "is_plain": self.is_plain,
            "context": self.context,
        }


OF_A_COPY, SECOND_ORDER = "of a copy", "second order"
# What an instance is made from.
Sample = Union[Array, Value]


def leaves(data: Any) -> Iterator[Any]:
    """Yield what is in nested lists, tuples and the values of dicts."""
    if type(data) in (list, tuple, dict):
        for item in data.values() if type(data) is dict else data:
            yield from leaves(item)
    else:
        yield data


def map_leaves(data: Any, change: Callable[[Any], Any]) -> Any:
    if type(data) is dict:
        return {key: map_leaves(item, change) for key, item in data.items()}
    if type(data) in (list, tuple):
        return type(data)(map_leaves(item, change) for item in data)
    return change(data)


def spell(data: Any, style: Style | None = None) -> str:
    """Return the data as Python."""
    cls = type(data)
    if cls is float:
        return repr(data) if math.isfinite(data) else f"float('{data}')"
    if cls is complex:
        return f"complex({spell(data.real)}, {spell(data.imag)})"
    if cls in _CONSTANT_TYPES:
        return "..." if data is ... else repr(data)
    if cls is list:
        return f"[{', '.join([spell(item, style) for item in data])}]"
    if cls is tuple:
        items = [spell(item, style) for item in data]
        return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
    if cls is dict:
        return "{" + ", ".join(f"{spell(key, style)}: {spell(item, style)}" for key, item in data.items()) + "}"
    if cls in (set, frozenset) and data:
        text = "{" + ", ".join(sorted(map(spell, data))) + "}"
        return text if cls is set else f"frozenset({text})"
    if cls is slice:
        bounds = (data.start, data.stop) if data.step is None else (data.start, data.stop, data.step)
        return f"slice({', '.join(map(spell, bounds))})"
    return (style and style(data)) or _spell_leaf(data)


def _spell_leaf(leaf: Any) -> str:
    cls = type(leaf)
    if cls is Variable:
        return str(leaf.name)
    if cls is DtypeOf:
        return f"{leaf.variable}.dtype"
    if cls is RowOf:
        return f"{leaf.variable}[0]"
    if cls is Dtype:
        return f"dtype({leaf.name!r})"
    if cls is Given:
        return f"given({leaf.name!r})"
    if cls in (Function, Constant):
        return str(leaf.source)
    if cls is IteratorOver:
        return f"iter({spell(leaf.items)})"
    if cls is NewInstance:
        return f"<{'dtype of ' if leaf.kind == 'dtype' else ''}{leaf.sample.text if leaf.sample else 'instance'}>"
    return repr(leaf).removeprefix("datetime.")


def for_people(leaf: Any) -> str | None:
    """The style of reports."""
    return str(leaf.name) if type(leaf) in (Given, Dtype) else None
