"""The comparator: every aspect in which two outcomes of a scenario differ."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from . import floats
from .data import (
    ARRAY,
    NUMBER_DTYPES,
    Data,
    Entries,
    Items,
    Key,
    NoData,
    Numbers,
    Outcome,
    Record,
    Text,
    as_numbers,
    contents,
    type_name,
)
from .floats import Precision
from .messages import INCOMPARABLE, INSTANCE_PART, RESULT_PART, THE_RESULT, TOO_LARGE, Part, Reason
from .printing import show_key

VALUE, SHAPE, DTYPE, TYPE = "value", "shape", "dtype", "type"
CLASS, LAYOUT = "class", "layout"
STATUS, ERROR = "status", "error"  # one twin raises; both do, and not alike
UNKNOWN = "unknown"  # the two cannot be compared
_PRIMITIVES = {type(None), str, *NUMBER_DTYPES}
_OBJECTS = (Record, Text, NoData)


class Mismatch(NamedTuple):
    aspect: str
    part: Part = THE_RESULT
    keys: tuple[Key, ...] = ()  # the fields, keys and positions that lead from the part to what differs
    left: Data = None
    right: Data = None
    positions: Sequence[int] = ()  # of the elements that differ, if both are numbers or arrays
    precision: Precision = floats.DOUBLE  # to which those were held
    reason: Reason | None = None  # if the aspect is UNKNOWN

    @property
    def is_of_a_failure(self) -> bool:
        return self.aspect in (STATUS, ERROR)

    @property
    def may_be_rounding(self) -> bool:
        """Whether its elements are unequal floats, and the probe has no tolerance of its own for them."""
        if not self.positions or not self.precision.epsilon:
            return False
        left, right = self.elements_at(self.positions[0])
        return {type(left), type(right)} <= {float, complex} and left != right

    def elements_at(self, position: int) -> tuple[Data, Data]:
        left, right = as_numbers(self.left), as_numbers(self.right)
        assert left and right
        return left.element(position), right.element(position)


def same_name(left: type, right: type) -> bool:
    return left.__name__ == right.__name__


class Comparator(NamedTuple):
    tolerance: Precision | None = None  # the probe's own, for this member
    minds_signed_zeros: bool = False
    correspond: Callable[[type, type], bool] = same_name  # whether two classes are each twin's own version of one

    def outcomes(self, left: Outcome, right: Outcome) -> list[Mismatch]:
        if left.failure and right.failure:
            return [] if left.failure.handlers[0] in right.failure.handlers else [Mismatch(ERROR)]
        if left.failure or right.failure:
            return [Mismatch(STATUS)]
        found: list[Mismatch] = []
        for part, ours in left.parts.items():
            # A result that is an instance would show each difference twice.
            if part not in right.parts or part == left.returns == right.returns:
                continue
            theirs = right.parts[part]
            if self._is_plainly_equal(ours, theirs):
                continue
            is_twin = part.kind == INSTANCE_PART or (part == THE_RESULT and left.result_is == right.result_is == "twin")
            if is_twin and _are_read_in_unlike_ways(ours, theirs):
                found.append(_unknown(ours, theirs, part, ()))
            else:
                found += self.data(ours, theirs, part)
        return found

    def data(self, left: Data, right: Data, part: Part = THE_RESULT, keys: tuple[Key, ...] = ()) -> Iterator[Mismatch]:
        kinds = {type(left), type(right)}
        ours, theirs = as_numbers(left), as_numbers(right)
        if ours and theirs:
            yield from self._numbers(Mismatch(VALUE, part, keys, left, right), ours, theirs)
        elif kinds == {Items, Record} and contents(left) and contents(right):
            # One twin may give a plain list where the other gives one of its own kind.
            yield from self.data(contents(left), contents(right), part, keys)
        elif _cannot_be_told_apart(left, right, keys):
            yield _unknown(left, right, part, keys)
        elif len(kinds) > 1:
            yield Mismatch(TYPE, part, keys, left, right)
        elif kinds == {Items}:
            yield from self._sequences(left, right, part, keys)
        elif kinds == {Entries}:
            yield from self._mappings(left, right, part, keys)
        elif kinds == {Record}:
            yield from self._records(left, right, part, keys)
        elif kinds == {Text}:
            if left.text != right.text and not (left.canonical and left.canonical == right.canonical):
                yield (
                    Mismatch(VALUE, part, keys, left, right)
                    if left.cls == right.cls
                    else _unknown(left, right, part, keys)
                )
        elif left != right:
            yield Mismatch(VALUE, part, keys, left, right)

    def _is_plainly_equal(self, left: Data, right: Data) -> bool:
        """A short cut for what nearly every scenario comes to."""
        if type(left) is not type(right) or self.minds_signed_zeros:
            return False
        if type(left) is Numbers:
            are_lists = type(left.elements) is type(right.elements) is list
            return are_lists and left.dtype != "object" and left == right
        return type(left) in _PRIMITIVES and bool(left == right)

    def _numbers(self, place: Mismatch, left: Numbers, right: Numbers) -> Iterator[Mismatch]:
        """Compare arrays, their scalars and Python's numbers. Another dtype or type hides no value."""
        if (left.form == ARRAY) != (right.form == ARRAY):
            yield place._replace(aspect=TYPE if left.size == right.size else SHAPE)
        elif left.form != ARRAY and type(left.elements[0]) is not type(right.elements[0]):
            yield place._replace(aspect=TYPE)
        else:
            if left.shape != right.shape:
                yield place._replace(aspect=SHAPE)
            if left.dtype != right.dtype:
                yield place._replace(aspect=DTYPE)
        if _squeezed(left.shape) != _squeezed(right.shape) or len(left.elements) != len(right.elements):
            return
        if not (_holds_only_numbers(left) and _holds_only_numbers(right)):
            for position in range(len(left.elements)):
                yield from self.data(
                    left.element(position), right.element(position), place.part, (*place.keys, position)
                )
            return
        precision = self.tolerance or floats.precision_of(left.dtype, right.dtype)
        if positions := floats.positions_apart(left.elements, right.elements, precision):
            yield place._replace(positions=positions, precision=precision)
        elif self.minds_signed_zeros and place.part.kind == RESULT_PART:
            pairs = enumerate(zip(left.elements, right.elements))
            if positions := [position for position, pair in pairs if floats.are_unlike_zeros(*pair)]:
                yield place._replace(positions=positions)

    def _sequences(self, left: Items, right: Items, part: Part, keys: tuple[Key, ...]) -> Iterator[Mismatch]:
        kinds = {left.kind, right.kind}
        # A view, or a container of the twin's own, stands for any sequence or set.
        if len(kinds) > 1 and "iterable" not in kinds:
            yield Mismatch(TYPE, part, keys, left, right)
        is_renamed = bool(left.names and right.names) and left.names != right.names
        if is_renamed or _lengths_differ(left, right):
            yield Mismatch(VALUE, part, keys, left, right)
            return
        ours, theirs = left.items, right.items
        if "set" in kinds:
            ours, theirs = sorted(ours, key=show_key), sorted(theirs, key=show_key)
        for position, (one, other) in enumerate(zip(ours, theirs)):
            if not self._is_plainly_equal(one, other):
                yield from self.data(one, other, part, (*keys, position))
        if left.is_cut or right.is_cut:
            yield Mismatch(UNKNOWN, part, keys, reason=Reason(TOO_LARGE))

    def _mappings(self, left: Entries, right: Entries, part: Part, keys: tuple[Key, ...]) -> Iterator[Mismatch]:
        yield from self._shared_items(left, right, part, keys)
        is_reordered = left.is_ordered and right.is_ordered and list(left.items) != list(right.items)
        if left.is_cut and right.is_cut:
            yield Mismatch(UNKNOWN, part, keys, reason=Reason(TOO_LARGE))
        elif is_reordered or left.items.keys() != right.items.keys() or left.is_cut != right.is_cut:
            yield Mismatch(VALUE, part, keys, left, right)

    def _records(self, left: Record, right: Record, part: Part, keys: tuple[Key, ...]) -> Iterator[Mismatch]:
        if left.identity and right.identity and self._are_unlike_classes(left.identity, right.identity):
            yield Mismatch(TYPE, part, keys, left, right)
            return
        yield from self._shared_items(left, right, part, keys)
        if left.items.keys() == right.items.keys():
            return
        # Any other object may hold what only its own twin needs, such as an event loop.
        if left.has_declared_fields and right.has_declared_fields:
            yield Mismatch(VALUE, part, keys, left, right)
        else:
            yield _unknown(left, right, part, keys)

    def _shared_items(self, left: Data, right: Data, part: Part, keys: tuple[Key, ...]) -> Iterator[Mismatch]:
        for key, item in left.items.items():
            if key in right.items and not self._is_plainly_equal(item, right.items[key]):
                yield from self.data(item, right.items[key], part, (*keys, key))

    def _are_unlike_classes(self, left: type, right: type) -> bool:
        """`Ok` is not `Err`. But a twin whose module has no class of the other's name may name its own freely."""
        if issubclass(right, left) or issubclass(left, right) or self.correspond(left, right):
            return False
        neighbours = vars(sys.modules.get(right.__module__, sys)).values()
        return any(isinstance(cls, type) and self.correspond(left, cls) for cls in list(neighbours))


def _are_read_in_unlike_ways(left: Data, right: Data) -> bool:
    """One twin may be read as an array, and the other through its members."""
    is_one_an_object = type(left) is not type(right) and (type(left) in _OBJECTS or type(right) in _OBJECTS)
    return is_one_an_object and not (contents(left) and contents(right))


def _squeezed(shape: tuple[int, ...]) -> list[int]:
    return [length for length in shape if length != 1]


def _holds_only_numbers(array: Numbers) -> bool:
    return type(array.elements) is not list or NUMBER_DTYPES.keys() >= set(map(type, array.elements))


def _lengths_differ(left: Items, right: Items) -> bool:
    if not left.is_cut and not right.is_cut:
        return len(left.items) != len(right.items)
    if left.is_cut and right.is_cut:
        return None not in (left.length, right.length) and left.length != right.length
    cut, whole = (left, right) if left.is_cut else (right, left)
    return len(whole.items) <= len(cut.items) or cut.length not in (None, len(whole.items))


def _cannot_be_told_apart(left: Data, right: Data, keys: tuple[Key, ...]) -> bool:
    """Data against no data is a difference. Two things that are no data may or may not stand for each other."""
    kinds = {type(left), type(right)}
    unreadable = [side for side in (left, right) if type(side) is NoData]
    if not unreadable:
        return kinds == {Record, Text}
    if any(side.may_be_data for side in unreadable):
        return left is not None and right is not None
    is_private = any(type(key) is str and key.startswith("_") for key in keys)
    # A twin that cannot be read may stand for a container or an array, but hardly for a number or a string.
    may_hold_the_other = any(side.cls == "twin" for side in unreadable) and kinds.isdisjoint(_PRIMITIVES)
    return kinds.issubset(_OBJECTS) or is_private or may_hold_the_other


def _unknown(left: Data, right: Data, part: Part, keys: tuple[Key, ...]) -> Mismatch:
    names = (side.cls if type(side) in _OBJECTS else type_name(side) for side in (left, right))
    return Mismatch(
        UNKNOWN, part, keys, left, right, reason=Reason(INCOMPARABLE, " against ".join(dict.fromkeys(names)))
    )
