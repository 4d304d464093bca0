"""The comparator: every aspect in which two outcomes of a scenario differ."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import floats
from .floats import Path, Precision
from .spelling import fingerprint, spell_key

VALUE, SHAPE, DTYPE, TYPE = "value", "shape", "dtype", "type"
STATUS, ERROR = "status", "error"  # one twin raises; both do, and not alike
DOUBT = "doubt"  # the two cannot be compared; `left` says why
_NUMBERS = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}
_NO_DATA = ("object", "text", "opaque")


class Failure(NamedTuple):
    stage: str  # making, set-up, call, settling or backward
    name: str
    handlers: list[str]  # the classes whose handlers would catch it, its own first, as both twins would name them
    text: str
    is_deliberate: bool


class Outcome:
    """What a scenario came to on one twin."""

    __slots__ = ("failure", "is_erased", "is_whole", "makeup", "parts", "path", "result_is", "returns", "stored")

    def __init__(self, failure: Failure | None = None) -> None:
        self.failure = failure
        self.parts: dict[str, Any] = {}  # plain values: the result under "", then the instances and the arguments
        self.stored: dict[str, str] = {}  # digests of what `x` and a twin result store
        self.result_is = self.makeup = ""
        self.returns: str | None = None  # the variable whose instance the result is
        self.is_whole = True  # whether all of the result could be read
        self.is_erased = False  # whether SETTLE has made None of it
        self.path = 0


class Mismatch(NamedTuple):
    aspect: str
    path: Path  # a part of the outcome, then the fields, keys and positions within it
    left: Any = None
    right: Any = None
    array: Path | None = None  # the path of the array that holds it
    precision: Precision = floats.DOUBLE  # to which two floats were held


def outcomes(
    left: Outcome, right: Outcome, tolerance: Precision | None = None, minds_signed_zeros: bool = False
) -> list[Mismatch]:
    """`tolerance` is the probe's own for this member."""
    if left.failure and right.failure:
        return [] if left.failure.handlers[0] in right.failure.handlers else [Mismatch(ERROR, ())]
    if left.failure or right.failure:
        return [Mismatch(STATUS, ())]
    if left.is_whole and fingerprint(left.parts) == fingerprint(right.parts):
        return []
    precision, found = coarsest(left), []
    # A result that is the instance would show each difference twice.
    for part in (part for part in left.parts if part in right.parts and not part == left.returns == right.returns):
        is_twin = part or left.result_is == right.result_is == "twin"
        comparer = Comparer(tolerance, precision, minds_signed_zeros and not part)
        for each in comparer.values(left.parts[part], right.parts[part], (part,)):
            # Each twin may be read in its own way, as an array on one and through its members on the other.
            is_own_form = is_twin and each.aspect == TYPE and not each.path[1:] and kind(each.left) != kind(each.right)
            is_own_form = is_own_form and not {kind(each.left), kind(each.right)}.isdisjoint(_NO_DATA)
            found.append(Mismatch(DOUBT, each.path, _against(each.left, each.right)) if is_own_form else each)
    return found


def coarsest(outcome: Outcome) -> Precision:
    """Return the precision of the coarsest array among an outcome's parts. Python's floats may have come from it."""
    dtypes = (dtype for part in outcome.parts.values() for dtype in _dtypes(part))
    return max(floats.PRECISIONS.get(each, floats.DOUBLE) for each in {"float64", *dtypes})


def _dtypes(value: Any) -> Iterator[str]:
    if kind(value) in ("array", "scalar"):
        yield value[1]
    elif kind(value) in ("items", "dict", "object"):
        for item in value[2] if value[0] == "items" else value[2].values():
            yield from _dtypes(item) if type(item) is tuple else ()


def array_in(value: Any) -> Any:
    """Return the value if it is an array, or the array that `settle` has put in a dict beside its metadata."""
    arrays = [each for each in (value[2].values() if kind(value) == "dict" else [value]) if kind(each) == "array"]
    return arrays[0] if len(arrays) == 1 else None


def kind(value: Any) -> str:
    return str(value[0]) if type(value) is tuple else "number" if type(value) in _NUMBERS else "plain"


def type_name(value: Any) -> str:
    """Name a value's type in a way that holds for both twins' own classes."""
    if type(value) is not tuple:
        return "None" if value is None else type(value).__name__
    return type_name(value[2][0]) if value[0] == "scalar" else str(value[1] if value[0] == "items" else value[0])


class Comparer(NamedTuple):
    tolerance: Precision | None = None
    of_python_floats: Precision = floats.DOUBLE
    minds_signed_zeros: bool = False

    def values(self, left: Any, right: Any, path: Path = ()) -> Iterator[Mismatch]:
        kinds = {kind(left), kind(right)}
        if kinds <= {"number", "scalar", "array"}:
            yield from self._numbers(left, right, path)
        elif kinds == {"items", "object"} and None not in (both := (contents(left), contents(right))):
            # One twin may give a plain list where the other gives one of its own kind.
            yield from self.values(*both, path)
        elif _cannot_be_told(left, right, kinds, path):
            yield Mismatch(DOUBT, path, _against(left, right))
        elif len(kinds) > 1 or type(left) is not type(right):
            yield Mismatch(TYPE, path, left, right)
        elif kinds == {"items"}:
            yield from self._sequences(left, right, path)
        elif kinds <= {"dict", "object"}:
            yield from self._by_key(left, right, path)
        elif left != right if kinds == {"plain"} else left[2] != right[2] and not (left[3] and left[3] == right[3]):
            is_alike = kinds == {"plain"} or left[1] == right[1]
            yield Mismatch(VALUE, path, left, right) if is_alike else Mismatch(DOUBT, path, _against(left, right))

    def _numbers(self, left: Any, right: Any, path: Path) -> Iterator[Mismatch]:
        """Compare arrays, their scalars and Python's numbers. Another dtype or type hides no value."""
        (_, dtype, ours, shape), (_, other_dtype, theirs, other_shape) = map(_as_array, (left, right))
        are_arrays = kind(left) == "array", kind(right) == "array"
        if are_arrays[0] != are_arrays[1] or (not are_arrays[0] and type(ours[0]) is not type(theirs[0])):
            yield Mismatch(TYPE, path, left, right)
        else:
            yield from [Mismatch(SHAPE, path, left, right)] * (shape != other_shape)
            yield from [Mismatch(DTYPE, path, left, right)] * (dtype != other_dtype)
        if [each for each in shape if each != 1] != [each for each in other_shape if each != 1]:
            return
        precisions = [floats.PRECISIONS.get(each, floats.DOUBLE) for each in (dtype, other_dtype)]
        precision = self.tolerance or max(*precisions, floats.DOUBLE if all(are_arrays) else self.of_python_floats)
        for at, (one, other) in enumerate(zip(ours, theirs)):
            inner = (*path, at) if type(left) is tuple else path
            if type(one) not in _NUMBERS or type(other) not in _NUMBERS:
                yield from (each._replace(array=path) for each in self.values(one, other, inner))
            elif not floats.are_close(one, other, precision) or (
                self.minds_signed_zeros and floats.are_unlike_zeros(one, other)
            ):
                yield Mismatch(VALUE, inner, one, other, path, precision)
        if math.prod(shape) > len(ours) > 0:
            yield Mismatch(DOUBT, path, "too many items")

    def _sequences(self, left: Any, right: Any, path: Path) -> Iterator[Mismatch]:
        types, ours, theirs = {left[1], right[1]}, left[2], right[2]
        # A drained iterator stands for any sequence or set. Only its first items are known, if it has many.
        if len(types) > 1 and "iterable" not in types:
            yield Mismatch(TYPE, path, left, right)
        if len(ours) != len(theirs) or (left[3] != right[3] and "iterable" not in types):
            yield Mismatch(VALUE, path, left, right)
            return
        if "set" in types:
            ours, theirs = sorted(ours, key=spell_key), sorted(theirs, key=spell_key)
        for at, (one, other) in enumerate(zip(ours, theirs)):
            if type(one) is tuple or type(one) is not type(other) or one != other:
                yield from self.values(one, other, (*path, at))
        if left[3] or right[3]:
            yield Mismatch(DOUBT, path, "too many items")

    def _by_key(self, left: Any, right: Any, path: Path) -> Iterator[Mismatch]:
        ours, theirs = left[2], right[2]
        for key in (key for key in ours if key in theirs):
            yield from self.values(ours[key], theirs[key], (*path, key))
        is_same = ours.keys() == theirs.keys() and left[3] == right[3]
        if left[0] == "dict" and not is_same:
            yield Mismatch(VALUE, path, left, right)
        elif not is_same or left[3]:
            yield Mismatch(DOUBT, path, "too many items" if left[3] else _against(left, right))


def _cannot_be_told(left: Any, right: Any, kinds: set[str], path: Path) -> bool:
    """Data against no data is a difference. Two things that are no data may or may not stand for each other."""
    if "unread" in kinds:
        return left is not None and right is not None
    if "opaque" not in kinds:
        return kinds == {"object", "text"}
    is_twin = any(type(each) is tuple and each[:2] == ("opaque", "twin") for each in (left, right))
    is_private = any(type(key) is str and key.startswith("_") for key in path)
    return kinds.issubset(_NO_DATA) or is_private or (is_twin and not kinds & {"number", "plain"})


def _as_array(value: Any) -> Any:
    return value if type(value) is tuple else ("number", _NUMBERS[type(value)], [value], ())


def contents(value: Any) -> Any:
    """Return the items of a sequence, or of an object that has some."""
    return value if value[0] == "items" else value[2].get("__iter__")


def _against(left: Any, right: Any) -> str:
    return " against ".join(
        dict.fromkeys(each[1] if type(each) is tuple else type_name(each) for each in (left, right))
    )
