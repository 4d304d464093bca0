"""What array libraries leave unspecified. Each rule excuses only the elements that it speaks of.

A library's ready module says which rule holds for which of its members, in UNSPECIFIED.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..scenarios.scenario import MODULE, Step
from ..scenarios.values import Dtype, Variable, leaves, map_leaves
from .compare import Mismatch
from .data import NUMBER_DTYPES, Numbers, Outcome, as_numbers
from .messages import GRADIENT_PART, INSTANCE_PART, Part


class Call(NamedTuple):
    """The last call of a scenario, with each array as the left twin had it."""

    arguments: list[Any]  # a method's instance comes first
    keywords: dict[str, Any]

    @property
    def values(self) -> list[Any]:
        return list(leaves([self.arguments, self.keywords]))

    @property
    def arrays(self) -> list[Numbers]:
        """The operands, without `out`."""
        given = [self.arguments, {name: value for name, value in self.keywords.items() if name != "out"}]
        return [value for value in leaves(given) if type(value) is Numbers]

    def argument(self, position: int, name: str, default: Any = None) -> Any:
        return self.arguments[position] if position < len(self.arguments) else self.keywords.get(name, default)


def call_of(step: Step, left: Outcome) -> Call:
    def as_data(leaf: Any) -> Any:
        return left.parts.get(Part(INSTANCE_PART, leaf.name)) if type(leaf) is Variable else leaf

    instance = [] if step.on == MODULE else [Variable(step.on)]
    arguments = map_leaves(instance + [value.data for value in step.arguments], as_data)
    return Call(arguments, {name: map_leaves(value.data, as_data) for name, value in step.keywords})


def still_specified(mismatch: Mismatch, call: Call, rules: Sequence[str]) -> Mismatch | None:
    """Return the mismatch without the elements that the rules excuse, or None if none is left."""
    left, right = as_numbers(mismatch.left), as_numbers(mismatch.right)
    if not (mismatch.positions and left and right and call.arrays):
        return mismatch
    positions = mismatch.positions
    for rule in rules:
        if mismatch.part.kind == GRADIENT_PART:
            if rule in _AFFECTS_GRADIENTS and _AFFECTS_GRADIENTS[rule](call):
                return None
        else:
            is_excused = RULES[rule](call, left, right)
            positions = [position for position in positions if not is_excused(position)]
    return mismatch._replace(positions=positions) if positions else None


Excuse = Callable[[int], bool]  # says of a position in the result whether its element is unspecified


def _always(is_so: bool) -> Excuse:
    return lambda position: is_so


def _indices_of_ties(call: Call, left: Numbers, right: Numbers) -> Excuse:
    """Either of two equal elements may be pointed to, unless the call asks for a stable order."""
    operand = call.arrays[0]
    is_permutation = left.size == operand.size
    if _is_stable(call) or "int" not in left.dtype or (is_permutation and _sorted(left) != _sorted(right)):
        return _always(False)

    def point_to_equals(position: int) -> bool:
        one, other = left.element(position), right.element(position)
        return any(
            0 <= one < len(lane) and 0 <= other < len(lane) and _are_equal(lane[one], lane[other])
            for lane in _lanes_through(operand, _coordinates(position, left.shape))
        )

    return point_to_equals


def _is_stable(call: Call) -> bool:
    return call.keywords.get("stable") is True or any(value in ("stable", "mergesort") for value in _strings(call))


def _has_ties(call: Call) -> bool:
    elements = call.arrays[0].elements
    return not _is_stable(call) and len(set(map(repr, elements))) < len(elements)


def _order_unless_sorted(call: Call, left: Numbers, right: Numbers) -> Excuse:
    """With `sorted=False`, the same elements may come in any order."""
    return _always(call.argument(4, "sorted", True) is False and _sorted(left) == _sorted(right))


def _order_within_partitions(call: Call, left: Numbers, right: Numbers) -> Excuse:
    """Only the kth elements have a fixed place. The right twin has to have the same elements between them."""
    return _always(_are_partitioned_alike(call, list(left.elements), list(right.elements), left.shape))


def _indices_within_partitions(call: Call, left: Numbers, right: Numbers) -> Excuse:
    operand, axis = call.arrays[0], _axis(call, left.shape)

    def pointed_to(indices: Numbers) -> list[Any]:
        stride = math.prod(indices.shape[axis + 1 :])
        starts = (at - _coordinates(at, indices.shape)[axis] * stride for at in range(indices.size))
        return [operand.element(start + index * stride) for start, index in zip(starts, indices.elements)]

    if left.size != operand.size or _sorted(left) != _sorted(right):
        return _always(False)
    return _always(_are_partitioned_alike(call, pointed_to(left), pointed_to(right), left.shape))


def _are_partitioned_alike(call: Call, left: list[Any], right: list[Any], shape: tuple[int, ...]) -> bool:
    if not shape:
        return False
    axis, kth = _axis(call, shape), call.argument(1, "kth")
    pivots = [int(k) % shape[axis] for k in (kth.elements if type(kth) is Numbers else leaves(kth))]

    def by_segment(elements: list[Any]) -> list[Any]:
        found = []
        for position, element in enumerate(elements):
            coordinates = _coordinates(position, shape)
            place = coordinates.pop(axis)
            segment = sum((place >= pivot) + (place > pivot) for pivot in pivots)
            found.append((coordinates, segment, repr(element + 0)))
        return sorted(found)

    return by_segment(left) == by_segment(right)


def _axis(call: Call, shape: tuple[int, ...]) -> int:
    axis = call.argument(2, "axis", -1)
    return axis % len(shape) if type(axis) is int and shape else 0


def _winner_of_a_repeated_index(call: Call, left: Numbers, right: Numbers) -> Excuse:
    """Where several elements are written to one place, any of them may stay."""
    sources = {repr(element) for array in call.arrays[1:] if array.dtype == left.dtype for element in array.elements}
    if not _has_repeated_index(call):
        return _always(False)
    return lambda position: {repr(left.element(position)), repr(right.element(position))} <= sources


def _has_repeated_index(call: Call) -> bool:
    """Only `scatter` has a whole lane of indices for each place along the other axes."""
    if True in [value for value in call.values if type(value) is bool] or _strings(call):
        return False  # It accumulates or reduces.
    indices = next((array for array in call.arrays[1:] if "int" in array.dtype), None)
    if not indices:
        return False
    dim = call.argument(1, "dim")
    if type(dim) is not int or len(indices.shape) < 2:
        return len(set(indices.elements)) < indices.size
    places = []
    for position in range(indices.size):
        coordinates = _coordinates(position, indices.shape)
        coordinates[dim] = indices.element(position)
        places.append(tuple(coordinates))
    return len(set(places)) < len(places)


def _shift_out_of_range(call: Call, left: Numbers, right: Numbers, count_at: int = 1) -> Excuse:
    """A count that is negative, or as large as the dtype is wide, is undefined in C."""
    counts = as_numbers(call.arguments[count_at] if count_at < len(call.arguments) else call.values[-1])
    bounds = _bounds(left.dtype)
    if not counts or not bounds:
        return _always(False)
    width = (bounds.stop - bounds.start).bit_length() - 1
    return lambda position: not 0 <= _broadcast(counts, _coordinates(position, left.shape)) < width


def _reflected_shift_out_of_range(call: Call, left: Numbers, right: Numbers) -> Excuse:
    return _shift_out_of_range(call, left, right, count_at=0)


def _cast_out_of_range(call: Call, left: Numbers, right: Numbers) -> Excuse:
    """An integer dtype has no value for NaN, an infinity, or a float beyond its range."""
    bounds = _bounds(left.dtype)
    sources = [array for array in call.arrays if "float" in array.dtype or "complex" in array.dtype]
    if not bounds or not sources:
        return _always(False)

    def has_no_value(number: Any) -> bool:
        return not (math.isfinite(number.real) and int(number.real) in bounds)

    if sources[0].shape == left.shape and not any(type(value) is Dtype for value in call.keywords.values()):
        return lambda position: has_no_value(sources[0].element(position))
    return _always(any(has_no_value(number) for source in sources for number in source.elements))


def _cast_by_an_option(call: Call, left: Numbers, right: Numbers) -> Excuse:
    """`dtype=` casts the operands before a reduction, as in `x.sum(dtype=int32)`."""
    asks_for_it = any(type(value) is Dtype and value.name == left.dtype for value in call.values)
    return _cast_out_of_range(call, left, right) if asks_for_it else _always(False)


def _left_empty(call: Call, left: Numbers, right: Numbers) -> Excuse:
    return _always("empty" in _strings(call))


RULES: dict[str, Callable[[Call, Numbers, Numbers], Excuse]] = {
    "indices of ties": _indices_of_ties,
    "order unless sorted": _order_unless_sorted,
    "order within partitions": _order_within_partitions,
    "indices within partitions": _indices_within_partitions,
    "winner of a repeated index": _winner_of_a_repeated_index,
    "shift out of range": _shift_out_of_range,
    "reflected shift out of range": _reflected_shift_out_of_range,
    "cast out of range": _cast_out_of_range,
    "cast by an option": _cast_by_an_option,
    "left empty": _left_empty,
}
# The gradient goes to whichever element was chosen.
_AFFECTS_GRADIENTS = {"indices of ties": _has_ties, "winner of a repeated index": _has_repeated_index}


def _strings(call: Call) -> list[str]:
    return [value for value in call.values if type(value) is str]


def _are_equal(one: Any, other: Any) -> bool:
    return bool(one == other or (one != one and other != other))


def _sorted(array: Numbers) -> list[str]:
    return sorted(
        repr(element) for element in array.elements if type(element) in NUMBER_DTYPES or hasattr(element, "item")
    )


def _bounds(dtype: str) -> range | None:
    sign, is_integer, bits = dtype.partition("int")
    if not is_integer or not bits.isdigit():
        return None
    return range(2 ** int(bits)) if sign == "u" else range(-(2 ** (int(bits) - 1)), 2 ** (int(bits) - 1))


def _coordinates(position: int, shape: tuple[int, ...]) -> list[int]:
    coordinates: list[int] = []
    for length in reversed(shape):
        position, coordinate = divmod(position, length)
        coordinates.insert(0, coordinate)
    return coordinates


def _broadcast(array: Numbers, coordinates: Sequence[int]) -> Any:
    """Return the element that lies at these coordinates once the array is broadcast."""
    position = 0
    for length, coordinate in zip(array.shape, coordinates[len(coordinates) - len(array.shape) :]):
        position = position * length + coordinate % length
    return array.element(position)


def _lanes_through(operand: Numbers, coordinates: list[int]) -> Iterator[Sequence[Any]]:
    """Yield each run of elements that an index at these coordinates of a result could point into."""
    if len(coordinates) <= 1:
        yield operand.elements
    for axis, length in enumerate(operand.shape):
        # The result keeps the axis that it indexes, or drops it.
        after = axis + 1 if len(coordinates) == len(operand.shape) else axis
        if len(operand.shape) - len(coordinates) in (0, 1):
            yield [_broadcast(operand, [*coordinates[:axis], at, *coordinates[after:]]) for at in range(length)]
