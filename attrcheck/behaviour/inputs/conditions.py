"""The conditions under which each member of an array is tried. Each changes the operands of an accepted call.

To add one, add a row to one of the tables here, or to `of_library`.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from attrcheck.behaviour.inputs.array_operations import Shape, cast, resized
from attrcheck.worker.execute.messages import Library
from attrcheck.worker.scenarios.scenario import RESULT, WRITE, Scenario, Step
from attrcheck.worker.scenarios.values import OF_A_COPY, Array, Value, for_people

VARIANT, GRADIENT, VIEW = "variant", "gradient", "view"
TIES = "ties"
# Two conditions are of two of these categories, and are applied in this order.
CATEGORIES = ("shape", "dtype", "values", "layout", VARIANT, GRADIENT, VIEW)


class Operand(NamedTuple):
    """One array of a call, as a condition sees it."""

    array: Array
    primary: Array  # the call's first floating operand, since others are often indices or masks
    place: int  # 0 for the primary operand, 1 for the one after it, and so on


Change = Callable[[Operand], Array]
Numbers = Sequence[Any]


@dataclass(frozen=True, eq=False)
class Condition:
    category: str
    name: str
    change: Change = lambda operand: operand.array
    steps: tuple[Step, ...] = ()  # that follow the call
    instead_of: str = ""  # it is tried only where the left twin rejects the condition of this name
    members: Sequence[str] = ()  # of the twins, which it calls. It is left out if the probe skips one.
    needs: tuple[str, ...] = ()  # it is left out if `wrap` does not take the arrays of one of these conditions
    also_with_gradient: bool = False  # the backward pass may go wrong under this one alone

    @property
    def label(self) -> str:
        """What reports call it. One that stands in for another goes by that one's name."""
        return (self.instead_of or self.name).replace("'", "")


def _with_length(axis: int, new: int) -> Callable[[Shape, Shape], Shape]:
    """Every axis that is as long as the primary operand's changes with it, so that the operands still fit."""
    return lambda shape, primary: tuple(new if primary and length == primary[axis] else length for length in shape)


def _with_leading(lengths: Shape, dimensions: int) -> Callable[[Shape, Shape], Shape]:
    """Operands with as many dimensions as the primary one get leading axes, up to so many dimensions."""
    return lambda shape, primary: (
        lengths[: max(dimensions - len(shape), 0)] + shape if len(shape) == len(primary) else shape
    )


# An operand's new shape, from its own and the primary operand's.
_SHAPES: dict[str, Callable[[Shape, Shape], Shape]] = {
    "no dimensions": lambda shape, primary: () if shape == primary else shape,
    "one dimension": lambda shape, primary: shape[-1:],
    "three dimensions": _with_leading((3, 2, 1), 3),
    "five dimensions": _with_leading((2, 1, 2, 1, 1), 5),
    "empty": _with_length(0, 0),
    "empty rows": _with_length(-1, 0),
    "one row": _with_length(0, 1),
    "one column": _with_length(-1, 1),
    "odd rows": _with_length(0, 5),
    "long rows": _with_length(-1, 17),
}


def _each(change: Callable[[Any], Any]) -> Callable[[Numbers], Numbers]:
    return lambda numbers: list(map(change, numbers))


def _repeating(*pattern: int) -> Callable[[Numbers], Numbers]:
    return lambda numbers: list(itertools.islice(itertools.cycle(pattern), len(numbers)))


# An operand's new numbers, from its old ones. An integer operand takes them if they are whole.
_VALUES: dict[str, Callable[[Numbers], Numbers]] = {
    "negative": _each(lambda number: -abs(number)),
    "zero": lambda numbers: (0, *numbers[1:-1], -0.0)[: len(numbers)],
    "all zero": _repeating(0),
    TIES: _repeating(2, -1, 2, -1, -1, 2, 1),
    "all equal": _repeating(1),
    "halves": _each(lambda number: math.floor(number) + 0.5),
    "within 0 and 1": _each(lambda number: round(abs(number) / (1 + abs(number)), 2)),
    "above 1": _each(lambda number: round(abs(number) + 1, 2)),
    "large": _each(lambda number: round(number * 40, 2)),
    "tiny": _each(lambda number: float(f"{number:f}e-30")),
    "huge": _each(lambda number: float(f"{number:f}e30")),
    "nan": lambda numbers: (math.nan, *numbers[1:]),
    "nan last": lambda numbers: (*numbers[:-1], math.nan),
    "infinity": lambda numbers: (math.inf, *numbers[1:-1], -math.inf)[: len(numbers)],
    "infinity last": lambda numbers: (*numbers[:-1], math.inf),
}
_AT_KINKS = ("zero", TIES, "all equal")  # where a function may have no one derivative
_UNLIKE_DTYPES = ("float64", "float16", "int64", "bool")
# Each framework has its own rules for these pairs.
_PROMOTED = ("float32", "int64"), ("float16", "int32"), ("int8", "uint8"), ("float64", "complex64"), ("int32", "int64")
_MOST_NUMBERS = 17 * 17  # in an operand, since a result may have their square
_FEWEST_DIMENSIONS = {"transposed": 2}


def of_library(library: Library) -> list[Condition]:
    found = [Condition("shape", name, _with_shape(shape)) for name, shape in _SHAPES.items()]
    found.append(Condition("shape", "broadcast", _broadcasting))
    found += _of_dtypes(library)
    for name, numbers in _VALUES.items():
        found.append(Condition("values", name, _with_numbers(numbers), also_with_gradient=name in _AT_KINKS))
    found.append(Condition("values", "nan in each", _with_nan_first))
    found.append(Condition("values", "beyond float32", _beyond_float32, needs=("float64",)))
    found.append(Condition("values", "complex zero", _with_complex_zero, needs=("complex64",)))
    found.append(Condition("values", "the limits of the dtype", _at_the_limits))
    found += (Condition("layout", layout, _with_layout(layout)) for layout in library.layouts)
    found += _of_variants(library.variants)
    if library.tracking:
        tracks, copies = library.members_used["gradient"], library.members_used["copy"]
        found.append(Condition(GRADIENT, GRADIENT, _with_gradient(True), members=tracks))
        # Such a library refuses to write to the array whose gradient is asked for.
        on_a_copy, used = _with_gradient(OF_A_COPY), [*tracks, *copies]
        found.append(Condition(GRADIENT, "gradient of a copy", on_a_copy, instead_of=GRADIENT, members=used))
    whole, first = Step(WRITE, RESULT), Step(WRITE, RESULT, arguments=(Value(0),))
    writers = library.members_used["write"]
    found.append(Condition(VIEW, VIEW, steps=(whole,), members=writers))
    found.append(Condition(VIEW, "view among several", steps=(first,), instead_of=VIEW, members=writers))
    return found


def _of_dtypes(library: Library) -> Iterator[Condition]:
    for dtype in library.dtypes:
        yield Condition("dtype", dtype, _with_dtypes(dtype, dtype))
    for dtype in _UNLIKE_DTYPES:
        yield Condition("dtype", f"beside {dtype}", _with_dtypes(None, dtype), needs=(dtype,))
    for first, second in _PROMOTED if library.other else ():
        yield Condition("dtype", f"{first} beside {second}", _with_dtypes(first, second), needs=(first, second))


def _of_variants(variants: Sequence[Value]) -> Iterator[Condition]:
    if len(variants) < 2:
        return
    names = {variant: variant.spell(for_people) for variant in variants}
    for first, second in itertools.product(variants, repeat=2):
        name = names[first] if first == second else f"{names[first]} beside {names[second]}"
        needs = names[first], names[second]
        yield Condition(VARIANT, name, _with_variants(first, second), needs=needs, also_with_gradient=True)
    for variant in variants[1:]:
        yield Condition(
            VARIANT, f"third operand {names[variant]}", _with_third_variant(variant), needs=(names[variant],)
        )


def applied(scenario: Scenario, conditions: Sequence[Condition]) -> Scenario | None:
    """Return None if one of the conditions makes no difference to it."""
    arrays, steps = _distinct(tuple(scenario.arrays)), scenario.steps
    for condition in sorted(conditions, key=lambda each: CATEGORIES.index(each.category)):
        changed = _changed(condition, arrays)
        if changed == arrays and not condition.steps:
            return None
        arrays, steps = changed, steps + condition.steps
    return Scenario(arrays, steps)


@functools.lru_cache(maxsize=1 << 15)
def _changed(condition: Condition, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
    first = next((position for position, array in enumerate(arrays) if array.is_floating), 0)
    return tuple(condition.change(Operand(array, arrays[first], at - first)) for at, array in enumerate(arrays))


@functools.lru_cache(maxsize=1 << 12)
def _distinct(arrays: tuple[Array, ...]) -> tuple[Array, ...]:
    """Rotate the numbers of an operand that repeats another, since a call on equal ones hides their order."""
    found = []
    for position, array in enumerate(arrays):
        turns = arrays[:position].count(array)
        found.append(array.replace(numbers=array.numbers[turns:] + array.numbers[:turns]))
    return tuple(found)


def _with_shape(new_shape: Callable[[Shape, Shape], Shape]) -> Change:
    def change(operand: Operand) -> Array:
        shape = new_shape(operand.array.shape, operand.primary.shape)
        return resized(operand.array, shape) if math.prod(shape) <= _MOST_NUMBERS else operand.array

    return change


def _broadcasting(operand: Operand) -> Array:
    """Give the primary operand one column and the others one row, so that each has to spread."""
    array = operand.array
    if array.shape != operand.primary.shape or len(array.shape) < 2:
        return array
    return resized(array, (1, *array.shape[1:]) if operand.place else (*array.shape[:-1], 1))


def _with_dtypes(of_primary: str | None, of_others: str) -> Change:
    """Only operands of the primary one's dtype change. With None, that one stays as it is."""

    def change(operand: Operand) -> Array:
        array, dtype = operand.array, of_others if operand.place else of_primary
        return cast(array, dtype) if dtype and operand.primary.dtype == array.dtype != dtype else array

    return change


def _with_numbers(new_numbers: Callable[[Numbers], Numbers]) -> Change:
    def change(operand: Operand) -> Array:
        array = operand.array
        if not array.size or array.dtype == "bool" or array.is_floating != operand.primary.is_floating:
            return array
        # Every other operand is changed from its far end, so that a special value meets an ordinary one.
        direction = -1 if operand.place % 2 else 1
        numbers = new_numbers([number.real for number in array.numbers[::direction]])[::direction]
        if array.is_complex:
            numbers = [complex(new, old.imag) for new, old in zip(numbers, array.numbers, strict=True)]
        elif array.is_floating:
            numbers = list(map(float, numbers))
        elif all(_fits_every_integer(number, array.dtype) for number in numbers):
            numbers = list(map(int, numbers))
        else:
            return array
        return array.replace(numbers=tuple(numbers))

    return change


def _with_nan_first(operand: Operand) -> Array:
    """Unlike `nan`, it puts them in the same place, so that they meet each other."""
    array = operand.array
    return array.replace(numbers=(math.nan, *array.numbers[1:])) if "float" in array.dtype and array.size else array


def _beyond_float32(operand: Operand) -> Array:
    """Doubles that a detour through `float32` would visibly change: one too small for it, and large ones."""
    array = operand.array
    if array.dtype != operand.primary.dtype or "float" not in array.dtype or not array.size:
        return array
    first, *others = array.numbers
    return array.replace(dtype="float64", numbers=(float(f"{first:f}e-60"), *(round(n * 31, 2) for n in others)))


def _with_complex_zero(operand: Operand) -> Array:
    array = operand.array
    if array.dtype != operand.primary.dtype or not array.is_floating or array.size < 2:
        return array
    array = cast(array, "complex64")
    return array.replace(numbers=(0j, 1 + 0j, *array.numbers[2:]))


def _fits_every_integer(number: float, dtype: str) -> bool:
    return abs(number) < 128 and number == int(number) and (number >= 0 or not dtype.startswith("uint"))


def _at_the_limits(operand: Operand) -> Array:
    """Only the primary operand's, since a huge index or count can exhaust the memory."""
    array = operand.array
    sign, is_integer, bits = array.dtype.partition("int")
    if operand.place or not is_integer or not array.size:
        return array
    largest = 2 ** (int(bits) if sign == "u" else int(bits) - 1) - 1
    return array.replace(numbers=(*array.numbers[:-1], largest))


def _with_layout(layout: str) -> Change:
    def change(operand: Operand) -> Array:
        array = operand.array
        if len(array.shape) < _FEWEST_DIMENSIONS.get(layout, 1) or not array.size:
            return array
        if layout == "expanded":  # Each row is then the first.
            array = array.replace(numbers=array.numbers[: array.size // array.shape[0]] * array.shape[0])
        return array.replace(layout=layout)

    return change


def _with_variants(of_primary: Value, of_others: Value) -> Change:
    return lambda operand: operand.array.replace(variant=of_others if operand.place else of_primary)


def _with_third_variant(variant: Value) -> Change:
    return lambda operand: operand.array.replace(variant=variant) if operand.place == 2 else operand.array


def _with_gradient(gradient: bool | str) -> Change:
    return lambda operand: operand.array.replace(gradient=gradient) if operand.array.is_floating else operand.array
