"""Results and instances as data, which outlives them and can be compared with the other twin's.

Data is None, a number, a string, or one of the records here.
"""

from __future__ import annotations

import marshal
import math
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple, Union

from .messages import THE_RESULT, Look, Part

Data = Any
Key = Union[str, int]  # a field, a dict's key as it is spelt, or a position
NUMBER_DTYPES = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}
ARRAY, SCALAR, NUMBER = "array", "scalar", "number"


class Numbers(NamedTuple):
    """An array, or one of its scalars that has a dtype of its own."""

    dtype: str
    shape: tuple[int, ...]
    elements: Any  # row by row: a list, or a flat NumPy array if there are many; empty if values are not compared
    form: str = ARRAY

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def element(self, position: int) -> Data:
        found = self.elements[position]
        return found if type(self.elements) is list else found.item()


class Items(NamedTuple):
    """What a container or an iterator holds."""

    kind: str  # list, tuple, set, iterator, or `iterable` for any other
    items: list[Data]
    names: tuple[str, ...] = ()  # of a named tuple's fields
    is_cut: bool = False  # there were more than could be read
    length: int | None = None  # of the whole, if it was cut and has one


class Entries(NamedTuple):
    """A mapping."""

    items: dict[str, Data]
    is_ordered: bool = False  # its order is part of its value, as in an OrderedDict
    is_cut: bool = False


class Record(NamedTuple):
    """An object, by its public attributes."""

    cls: str  # the name of its class, or `twin`
    items: dict[str, Data]
    identity: Any = None  # its class
    has_declared_fields: bool = False  # as a dataclass has


class Text(NamedTuple):
    """A value that is known by its `repr`, such as a decimal."""

    cls: str
    text: str
    canonical: str = ""  # the `repr` of the first equal value, since `1.0` and `1.00` are one decimal


class NoData(NamedTuple):
    """A function, a coroutine or the like. If it `may_be_data`, it is an array or an object that could not be read."""

    cls: str
    may_be_data: bool = False


# The stages at which a run can fail.
MAKING, SET_UP, LAST_STEP, SETTLING, BACKWARD = "making", "set-up", "call", "settling", "backward"


class Failure(NamedTuple):
    stage: str  # one of the above, or DECLINED or PROTECTED
    name: str
    handlers: Sequence[str]  # the classes whose handlers would catch it, its own first, as both twins would name them
    text: str
    is_deliberate: bool
    is_the_twins_own: bool = False  # its class is neither Python's nor from the left twin's package
    is_refusal: bool = False  # it is one of the allow-list's `unsupported`


class Loss(NamedTuple):
    """A result has lost the class of its operands, or one of their fields."""

    text: str  # what it is instead
    look: Look


class Outcome:
    """What a scenario came to on one twin."""

    def __init__(self, failure: Failure | None = None, parts: dict[Part, Data] | None = None) -> None:
        self.failure = failure
        self.parts: dict[Part, Data] = parts or {}
        self.stored: dict[Part, str] = {}  # digests of what the first instance, and a result that is a twin, store
        self.result_is = ""  # see Baseline
        self.returns: Part | None = None  # the instance that the result is
        self.is_whole = True  # whether all of the result could be read
        self.is_erased = False
        self.holds_an_operand = False
        self.path = 0
        self.wrapped: list[Part] = []  # the parts that are instances of what `wrap` makes
        self.operand_strides: list[Any] = []
        self.lost_class: Loss | None = None
        self.description = ""

    @property
    def result(self) -> Data:
        return self.parts.get(THE_RESULT)

    def at(self, part: Part, keys: Sequence[Key]) -> Data:
        """Return what lies at a place, or None if this outcome has no such place."""
        try:
            found = self.parts[part]
            for key in keys:
                found = child_at(found, key)
        except (LookupError, TypeError, AttributeError):
            return None
        return found


def child_at(data: Data, key: Key) -> Data:
    """Return its element, item or field. A position in an object means one among the items that it iterates over."""
    if type(data) is Numbers:
        return data.elements[key]
    if type(data) is Record and type(key) is int:
        data = contents(data)
    return data.items[key]


def contents(data: Data) -> Items | None:
    """Return the items of a sequence, or of an object that has some."""
    found = data.items.get("__iter__") if type(data) is Record else data
    return found if type(found) is Items else None


def as_numbers(data: Data) -> Numbers | None:
    """Return an array as it is, and one of Python's numbers as an array of one."""
    if type(data) is Numbers:
        return data
    return Numbers(NUMBER_DTYPES[type(data)], (), [data], NUMBER) if type(data) in NUMBER_DTYPES else None


def is_array(data: Data) -> bool:
    return type(data) is Numbers and data.form == ARRAY


def array_in(data: Data) -> Numbers | None:
    """Return the data if it is an array, or the array that `settle` has put in a dict beside its metadata."""
    arrays = list(filter(is_array, data.items.values() if type(data) is Entries else [data]))
    return arrays[0] if len(arrays) == 1 else None


def type_name(data: Data) -> str:
    """Name its type in a way that holds for both twins' own classes."""
    if type(data) is Numbers:
        return ARRAY if data.form == ARRAY else type_name(data.elements[0])
    if type(data) is Items:
        return "iterable" if data.kind == "iterator" else data.kind
    if type(data) is NoData:
        return "unread" if data.may_be_data else "opaque"
    names = {type(None): "None", Entries: "dict", Record: "object", Text: "text"}
    return names.get(type(data), type(data).__name__)


def fingerprint(data: Data) -> bytes:
    """Equal only for the very same data: it tells 6 from 6.0, and takes NaN for NaN."""
    try:
        return marshal.dumps(data, 2)  # Later versions depend on which objects are shared.
    except ValueError:  # It is a record, or holds one.
        pass
    if type(data) is Numbers:
        elements = fingerprint(data.elements) if type(data.elements) is list else data.elements.tobytes()
        return marshal.dumps((data.dtype, data.shape, elements), 2)
    if type(data) is list:
        return b",".join(map(fingerprint, data))
    if type(data) is Items:
        return data.kind.encode() + fingerprint(data.items)
    if type(data) in (Entries, Record):
        return fingerprint(list(data.items)) + fingerprint(list(data.items.values()))
    return marshal.dumps(tuple(data), 2)


def digest(data: Data, start: int = 0) -> int:
    return zlib.crc32(fingerprint(data), start)
