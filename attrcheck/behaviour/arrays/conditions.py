"""The conditions under which each member of an array is tried. Each changes the operands of an accepted call."""

import functools
import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from attrcheck.behaviour.arrays.array import Array, parse
from attrcheck.model.scenario import RESULT, WRITE, Scenario, Step
from attrcheck.worker.execute.messages import Library

VARIANT, GRADIENT, VIEW = "variant", "gradient", "view"
# Two conditions are of two of these kinds, and are applied in this order.
KINDS = ("shape", "dtype", "values", "layout", VARIANT, GRADIENT, VIEW)
Shape = tuple[int, ...]
Change = Callable[[Array, Array, int], Array]  # of an operand, given the leading operand and its own place after it


@dataclass(frozen=True, eq=False)
class Condition:
    kind: str
    name: str
    change: Change = lambda array, lead, at: array
    steps: tuple[Step, ...] = ()  # that follow the call
    instead_of: str = ""  # it is tried only where the left twin rejects this one
    members: Sequence[str] = ()  # of the twins, which it calls
    needs: tuple[str, ...] = ()  # it is left out with any of these conditions
    has_own_gradient: bool = False  # the backward pass may go wrong under this one alone


def _length(axis: int, new: int) -> Callable[[Shape, Shape], Shape]:
    """Every axis that is as long as the lead's changes with it, so that the operands still fit each other."""
    return lambda shape, lead: tuple(new if lead and each == lead[axis] else each for each in shape)


# An operand's new shape, from its own and the leading operand's.
_SHAPES: dict[str, Callable[[Shape, Shape], Shape]] = {
    "no dimensions": lambda shape, lead: () if shape == lead else shape,
    "one dimension": lambda shape, lead: shape[-1:],
    "three dimensions": lambda shape, lead: (3, 2, 1)[: max(3 - len(lead), 0)] * (len(shape) == len(lead)) + shape,
    "five dimensions": lambda shape, lead: (2, 1, 2, 1, 1)[: 5 - len(lead)] * (len(shape) == len(lead)) + shape,
    "empty": _length(0, 0),
    "empty rows": _length(-1, 0),
    "one row": _length(0, 1),
    "one column": _length(-1, 1),
    "odd rows": _length(0, 5),
    "long rows": _length(-1, 17),
}


def _first(number: Any) -> Callable[[Sequence[Any]], Sequence[Any]]:
    return lambda numbers: (number, *numbers[1:])


def _last(number: Any) -> Callable[[Sequence[Any]], Sequence[Any]]:
    return lambda numbers: (*numbers[:-1], number)


def _each(change: Callable[[Any], Any]) -> Callable[[Sequence[Any]], Sequence[Any]]:
    return lambda numbers: [*map(change, numbers)]


def _cycle(*pattern: int) -> Callable[[Sequence[Any]], Sequence[Any]]:
    return lambda numbers: [each for each, _ in zip(itertools.cycle(pattern), numbers)]


# An operand's new numbers. Integers take those that are whole.
_VALUES: dict[str, Callable[[Sequence[Any]], Sequence[Any]]] = {
    "negative": _each(lambda number: -abs(number)),
    "zero": lambda numbers: (0, *numbers[1:-1], -0.0)[: len(numbers)],
    "all zero": _cycle(0),
    "ties": _cycle(2, -1, 2, -1, -1, 2, 1),
    "all equal": _cycle(1),
    "halves": _each(lambda number: math.floor(number) + 0.5),
    "within 0 and 1": _each(lambda number: round(abs(number) / (1 + abs(number)), 2)),
    "above 1": _each(lambda number: round(abs(number) + 1, 2)),
    "large": _each(lambda number: round(number * 40, 2)),
    "tiny": _each(lambda number: float(f"{number:f}e-30")),
    "huge": _each(lambda number: float(f"{number:f}e30")),
    "nan": _first(math.nan),
    "nan last": _last(math.nan),
    "infinity": lambda numbers: _first(math.inf)(_last(-math.inf)(numbers)),
    "infinity last": _last(math.inf),
}
_AT_KINKS = ("zero", "ties", "all equal")
_UNLIKE_DTYPES = ("float64", "float16", "int64", "bool")
# Each framework has its own rules for these pairs.
_PROMOTED = ("float32", "int64"), ("float16", "int32"), ("int8", "uint8"), ("float64", "complex64"), ("int32", "int64")
_MOST_NUMBERS = 17 * 17  # in an operand, since a result may have their square
_FEWEST_DIMENSIONS = {"transposed": 2}


def of_library(library: Library) -> list[Condition]:
    found = [Condition("shape", name, _with_shape(shape)) for name, shape in _SHAPES.items()]
    found.append(Condition("shape", "broadcast", _broadcasting))
    found += (Condition("dtype", dtype, _with_dtype(dtype, 0)) for dtype in library.dtypes)
    found += (Condition("dtype", f"beside {dtype}", _with_dtype(dtype, 1), needs=(dtype,)) for dtype in _UNLIKE_DTYPES)
    for first, second in _PROMOTED if library.other else ():
        found.append(Condition("dtype", f"{first} beside {second}", _with_dtypes(first, second), needs=(first, second)))
    found += (
        Condition("values", name, _with_numbers(numbers), has_own_gradient=name in _AT_KINKS)
        for name, numbers in _VALUES.items()
    )
    found.append(Condition("values", "the limits of the dtype", _at_the_limits))
    found += (Condition("layout", layout, _with_layout(layout)) for layout in library.layouts)
    for first, second in itertools.product(library.variants if library.variants[1:] else (), repeat=2):
        name = first if first == second else f"{first} beside {second}"
        change = _with_variants(first, second)
        found.append(Condition(VARIANT, name, change, needs=(first, second), has_own_gradient=True))
    for each in library.variants[1:]:
        found.append(Condition(VARIANT, f"third operand {each}", _with_third_variant(each), needs=(each,)))
    if library.tracking:
        tracks, copies = (tuple(re.findall(r"\.(\w+)", each)) for each in library.tracking)
        found.append(Condition(GRADIENT, GRADIENT, _with_gradient("True"), members=tracks))
        # Such a library refuses to write to the array whose gradient is asked for.
        on_copy = _with_gradient("'of a copy'")
        found.append(Condition(GRADIENT, "gradient of a copy", on_copy, instead_of=GRADIENT, members=tracks + copies))
    whole, part = Step(WRITE, RESULT), Step(WRITE, RESULT, "", ("0",))
    found.append(Condition(VIEW, VIEW, steps=(whole,), members=library.writers))
    found.append(Condition(VIEW, "view among several", steps=(part,), instead_of=VIEW, members=library.writers))
    return found


def applied(scenario: Scenario, conditions: Sequence[Condition]) -> Scenario | None:
    """Return None if one of the conditions makes no difference to it."""
    variables, texts = zip(*scenario.instances, strict=True)
    texts, steps = _distinct(texts), scenario.steps
    for condition in sorted(conditions, key=lambda each: KINDS.index(each.kind)):
        if (changed := _changed(condition, texts)) == texts and not condition.steps:
            return None
        texts, steps = changed, steps + condition.steps
    return Scenario(tuple(zip(variables, texts, strict=True)), steps)


def has_ties(scenario: Scenario) -> bool:
    numbers = parse(scenario.sample).numbers
    return len(set(numbers)) < len(numbers)


@functools.lru_cache(maxsize=1 << 15)
def _changed(condition: Condition, texts: tuple[str, ...]) -> tuple[str, ...]:
    """The lead is the first floating operand, since others are often indices or masks."""
    arrays = [*map(parse, texts)]
    first = next((at for at, each in enumerate(arrays) if each.is_floating), 0)
    return tuple(condition.change(each, arrays[first], at - first).text for at, each in enumerate(arrays))


@functools.lru_cache(maxsize=1 << 12)
def _distinct(texts: tuple[str, ...]) -> tuple[str, ...]:
    """Turn the numbers of an operand that repeats another, since a call on equal ones hides their order."""

    def turned() -> Iterator[str]:
        for at, array in enumerate(map(parse, texts)):
            by = texts[:at].count(texts[at])
            yield array._replace(numbers=array.numbers[by:] + array.numbers[:by]).text

    return tuple(turned())


def _with_shape(shape: Callable[[Shape, Shape], Shape]) -> Change:
    def changed(array: Array, lead: Array, at: int) -> Array:
        new = shape(array.shape, lead.shape)
        return array.reshaped(new) if math.prod(new) <= _MOST_NUMBERS else array

    return changed


def _broadcasting(array: Array, lead: Array, at: int) -> Array:
    """Give the lead one column and the others one row, so that each has to spread."""
    if array.shape != lead.shape or not array.shape[1:]:
        return array
    return array.reshaped((1, *array.shape[1:]) if at else (*array.shape[:-1], 1))


def _with_dtype(dtype: str, first: int) -> Change:
    return lambda array, lead, at: array.cast(dtype) if lead.dtype == array.dtype != dtype and at >= first else array


def _with_dtypes(first: str, second: str) -> Change:
    return lambda array, lead, at: array.cast(second if at else first) if lead.dtype == array.dtype else array


def _with_numbers(change: Callable[[Sequence[Any]], Sequence[Any]]) -> Change:
    def changed(array: Array, lead: Array, at: int) -> Array:
        if not array.numbers or array.dtype == "bool" or array.is_floating != lead.is_floating:
            return array
        # Every other operand is changed from its far end, so that a special value meets an ordinary one.
        way = -1 if at % 2 else 1
        numbers = change([each.real for each in array.numbers[::way]])[::way]
        if "complex" in array.dtype:
            numbers = [complex(each, old.imag) for each, old in zip(numbers, array.numbers, strict=True)]
        elif array.is_floating:
            numbers = [*map(float, numbers)]
        elif all(abs(each) < 128 and each == int(each) and (each >= 0 or array.dtype[0] != "u") for each in numbers):
            numbers = [*map(int, numbers)]
        else:
            return array
        return array._replace(numbers=tuple(numbers))

    return changed


def _at_the_limits(array: Array, lead: Array, at: int) -> Array:
    """Only the lead's, since a huge index or count can exhaust the memory."""
    if at or "int" not in array.dtype or not array.numbers:
        return array
    largest = 2 ** (int(array.dtype.partition("int")[2]) - (array.dtype[0] != "u")) - 1
    return array._replace(numbers=(*array.numbers[:-1], largest))


def _with_layout(layout: str) -> Change:
    def changed(array: Array, lead: Array, at: int) -> Array:
        if len(array.shape) < _FEWEST_DIMENSIONS.get(layout, 1) or not array.numbers:
            return array
        if layout == "expanded":
            array = array._replace(numbers=array.numbers[: len(array.numbers) // array.shape[0]] * array.shape[0])
        return array.marked("layout", repr(layout))

    return changed


def _with_variants(first: str, second: str) -> Change:
    return lambda array, lead, at: array.marked(VARIANT, second if at else first)


def _with_third_variant(variant: str) -> Change:
    return lambda array, lead, at: array.marked(VARIANT, variant) if at == 2 else array


def _with_gradient(mark: str) -> Change:
    return lambda array, lead, at: array.marked(GRADIENT, mark) if array.is_floating else array
