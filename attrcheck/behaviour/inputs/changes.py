"""The changes to a call's operands that the rows of `conditions.py` are made of."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from attrcheck.behaviour.inputs.array_operations import Shape, cast, resized
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.values import Array, RowOf, Value, Variable


class Operand(NamedTuple):
    """One array of a call, as a condition sees it."""

    array: Array
    primary: Array  # the call's first floating operand, since others are often indices or masks
    place: int  # 0 for the primary operand, 1 for the one after it, and so on
    position: int = 0  # among all of the call's arrays
    among: int = 1  # how many there are
    is_out: bool = False  # it is passed as `out`


Change = Callable[[Operand], Array]
Numbers = Sequence[Any]

_MOST_NUMBERS = 17 * 17  # in an operand, since a result may have their square
_FEWEST_DIMENSIONS = {"transposed": 2}
FURTHER_LAYOUTS = ("channels last", "conjugate", "negated")
# Each dtype's length is past the width of a vector register or a block, and leaves a rest.
LONG = {"float32": 1003, "int8": 67, "bfloat16": 259, "int64": 259, "bool": 67, "complex64": 35}
UNKNOWN_SUBCLASS = "of an unknown subclass"


def with_shape(new_shape: Callable[[Shape, Shape], Shape]) -> Change:
    def change(operand: Operand) -> Array:
        shape = new_shape(operand.array.shape, operand.primary.shape)
        return resized(operand.array, shape) if math.prod(shape) <= _MOST_NUMBERS else operand.array

    return change


def broadcasting(operand: Operand) -> Array:
    """Give the primary operand one column and the others one row, so that each has to spread."""
    array = operand.array
    if array.shape != operand.primary.shape or len(array.shape) < 2:
        return array
    return resized(array, (1, *array.shape[1:]) if operand.place else (*array.shape[:-1], 1))


def with_dtypes(of_primary: str | None, of_others: str) -> Change:
    """Only operands of the primary one's dtype change. With None, that one stays as it is."""

    def change(operand: Operand) -> Array:
        array, dtype = operand.array, of_others if operand.place else of_primary
        return cast(array, dtype) if dtype and operand.primary.dtype == array.dtype != dtype else array

    return change


def with_numbers(new_numbers: Callable[[Numbers], Numbers]) -> Change:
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


def with_a_large_mean(operand: Operand) -> Array:
    """The mean takes half of the dtype's digits, so that its square leaves none for the spread."""
    mean = {"float64": 1e8, "float32": 1e3}.get(operand.array.dtype)
    return (
        operand.array.replace(numbers=tuple(round(mean + n / 10, 3) for n in operand.array.numbers))
        if mean and operand.array.size > 1
        else operand.array
    )


def with_nan_first(operand: Operand) -> Array:
    """Unlike `nan`, it puts them in the same place, so that they meet each other."""
    array = operand.array
    return array.replace(numbers=(math.nan, *array.numbers[1:])) if "float" in array.dtype and array.size else array


def beyond_float32(operand: Operand) -> Array:
    """Doubles that a detour through `float32` would visibly change: one too small for it, and large ones."""
    array = operand.array
    if array.dtype != operand.primary.dtype or "float" not in array.dtype or not array.size:
        return array
    first, *others = array.numbers
    return array.replace(dtype="float64", numbers=(float(f"{first:f}e-60"), *(round(n * 31, 2) for n in others)))


def with_complex_zero(operand: Operand) -> Array:
    array = operand.array
    if array.dtype != operand.primary.dtype or not array.is_floating or array.size < 2:
        return array
    array = cast(array, "complex64")
    return array.replace(numbers=(0j, 1 + 0j, *array.numbers[2:]))


def _fits_every_integer(number: float, dtype: str) -> bool:
    return abs(number) < 128 and number == int(number) and (number >= 0 or not dtype.startswith("uint"))


def at_the_limits(operand: Operand) -> Array:
    """Only the primary operand's, since a huge index or count can exhaust the memory."""
    array = operand.array
    sign, is_integer, bits = array.dtype.partition("int")
    if operand.place or not is_integer or not array.size:
        return array
    largest = 2 ** (int(bits) if sign == "u" else int(bits) - 1) - 1
    return array.replace(numbers=(*array.numbers[:-1], largest))


def with_layout(layout: str) -> Change:
    def change(operand: Operand) -> Array:
        array = operand.array
        if layout == "channels last" and array.shape and len(array.shape) == len(operand.primary.shape):
            array = resized(array, (2, 2, 2, *array.shape)[-4:])
        elif layout == "conjugate" and array.dtype == operand.primary.dtype and array.is_floating:
            array = cast(array, "complex64")
        elif layout in FURTHER_LAYOUTS and (layout != "negated" or not array.is_floating):
            return array
        if len(array.shape) < _FEWEST_DIMENSIONS.get(layout, 1) or not array.size:
            return array
        if layout == "expanded":  # Each row is then the first.
            array = array.replace(numbers=array.numbers[: array.size // array.shape[0]] * array.shape[0])
        return array.replace(layout=layout)

    return change


def with_variants(of_primary: Value, of_others: Value) -> Change:
    return lambda operand: operand.array.replace(variant=of_others if operand.place else of_primary)


def with_third_variant(variant: Value) -> Change:
    return lambda operand: operand.array.replace(variant=variant) if operand.place == 2 else operand.array


def with_gradient(gradient: bool | str) -> Change:
    return lambda operand: operand.array.replace(gradient=gradient) if operand.array.is_floating else operand.array


def long(dtype: str, length: int) -> Change:
    def change(operand: Operand) -> Array:
        array, primary = operand.array, operand.primary
        if not array.size or not primary.shape or array.shape[-1:] != primary.shape[-1:]:
            return array
        # A result may have the product of its operands' lengths.
        array = resized(array, (length if operand.among < 3 else min(length, LONG["int8"]),))
        if array.dtype == primary.dtype != dtype:
            array = cast(array, dtype)
        # The lanes that pad a vector hold 0 or 1, which numbers above those would not hide.
        return array.replace(numbers=tuple(abs(each) + 2 for each in array.numbers)) if array.dtype == "int8" else array

    return change


def as_dtype(dtype: str, operand: Operand) -> Array:
    return cast(operand.array, dtype) if operand.array.dtype != dtype else operand.array


def only_at(position: int, change: Change) -> Change:
    return lambda operand: change(operand) if operand.position == position and operand.among > 1 else operand.array


def into_doubles(dtype: str) -> Change:
    def change(operand: Operand) -> Array:
        if operand.is_out:
            return as_dtype("float64", operand)
        return as_dtype(dtype, operand) if operand.array.is_floating else operand.array

    return change


def only_wrapped(position: int) -> Change:
    def change(operand: Operand) -> Array:
        is_another = operand.position != position and position < operand.among
        return operand.array.replace(is_plain=True) if is_another else operand.array

    return change


def beside_an_unknown_subclass(scenario: Scenario) -> Scenario:
    twin, other = scenario.arrays
    return scenario._replace(samples=(twin, other.replace(is_plain=True, layout=UNKNOWN_SUBCLASS)))


def in_context(name: str) -> Change:
    return lambda operand: operand.array if operand.position else operand.array.replace(context=name)


def with_first_as(position: int, stand_in: Variable | RowOf) -> Callable[[Scenario], Scenario]:
    """The first array, or a row of it, takes the place of another operand."""

    def rewrite(scenario: Scenario) -> Scenario:
        arrays = scenario.arrays
        if len(arrays) < (2 if position > 0 else 3) or arrays[position].dtype != arrays[0].dtype:
            return scenario
        if type(stand_in) is RowOf and (len(arrays[0].shape) < 2 or not arrays[0].size):
            return scenario
        other = Variable(scenario.variables[position])

        def replace(leaf: Any) -> Any:
            return stand_in if type(leaf) is Variable and leaf == other else leaf

        return scenario.with_steps([step.with_values(lambda value: value.mapped(replace)) for step in scenario.steps])

    return rewrite
