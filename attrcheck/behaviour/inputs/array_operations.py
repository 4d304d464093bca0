"""The arrays on which calls are sought, and a few operations that make one array of another."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from attrcheck.worker.scenarios.values import Array

Shape = tuple[int, ...]
# Distinct, of both signs, and neither whole nor halves. Tenths are short to read, and inexact in every dtype.
_FLOATS = (0.3, -1.7, 2.1, 0.9, -0.6, 1.4, -2.8, 0.2, 3.3, -0.1, 1.2, -1.1, 2.6, -3.4, 0.7, 1.8, -2.3)
# The first is the one that most conditions start from.
_SHAPES: tuple[Shape, ...] = (
    *((2, 3), (2, 3), (3,), (2,), (1, 3), (), (1,), (3, 3)),
    *((2, 2, 3), (2, 2, 2), (2, 2, 3, 2), (1, 1, 2, 3, 2)),
)
_PROBABILITIES = [[0.3, 0.8, 0.1], [0.6, 0.2, 0.9]]
_POSITIVE_DEFINITE = [[4.1, 0.7, -1.2], [0.7, 3.3, 0.4], [-1.2, 0.4, 5.6]]
_OF_OTHER_DTYPES = (
    *(("int64", rows) for rows in ([[1, 0, 1], [0, 1, 1]], [1, 0, 1], [1, 0], [[5, -3, 2], [7, -4, 6]], 1)),
    ("bool", [[True, False, True], [False, False, True]]),
    ("complex64", [[0.3 + 2.1j, -1.7 - 0.6j], [0.9 - 2.8j, 1.4 + 0.2j]]),
)


def first_arrays(dtype: str, length: int | None = None) -> list[Array]:
    """Return the arrays on which calls are sought. `dtype` is the floating one that most of them have.

    With a `length`, each axis of three elements has so many instead.
    """
    floating = []
    for position, shape in enumerate(_SHAPES):
        start = 6 * position % len(_FLOATS)
        floating.append(resized(Array("float64", (len(_FLOATS),), _FLOATS[start:] + _FLOATS[:start]), shape))
    floating += (Array.of_rows("float64", rows) for rows in (_PROBABILITIES, _POSITIVE_DEFINITE))
    arrays = [cast(array, dtype) for array in floating] + [Array.of_rows(*other) for other in _OF_OTHER_DTYPES]
    if length:
        return [resized(array, tuple(length if each == 3 else each for each in array.shape)) for array in arrays]
    return arrays


def resized(array: Array, shape: Shape) -> Array:
    """Repeat its numbers as often as it takes. Floats move a little each time, so that they have no ties."""
    if not array.size:
        return array
    step = 0.01 if array.is_floating and not array.is_complex else 0
    laps = (round(number + lap * step, 4) if step else number for lap in itertools.count() for number in array.numbers)
    return array.replace(shape=shape, numbers=tuple(itertools.islice(laps, math.prod(shape))))


def cast(array: Array, dtype: str) -> Array:
    """Give it numbers of another dtype. Integers made from floats are in the same order, and none is zero."""
    numbers: Sequence[Any] = [number.real for number in array.numbers]
    if dtype.startswith("complex"):
        numbers = list(map(complex, numbers, itertools.cycle(_FLOATS[::-1])))
    elif "float" in dtype:
        numbers = list(map(float, numbers))
    elif dtype == "bool":
        numbers = [number > 0.5 for number in numbers]
    else:
        numbers = [_as_integer(number) if array.is_floating else int(number) for number in numbers]
        if dtype.startswith("uint"):
            numbers = list(map(abs, numbers))
    return array.replace(dtype=dtype, numbers=tuple(numbers))


def _as_integer(number: float) -> int:
    """It fits in eight bits."""
    return 1 if math.isnan(number) else int(math.copysign(min(abs(number) * 3, 99) + 1, number))


def sliced(array: Array, axis: int, kept: range) -> Array:
    """Keep only these positions along an axis."""
    stride, length = math.prod(array.shape[axis + 1 :]), array.shape[axis]
    numbers = (number for position, number in enumerate(array.numbers) if position // stride % length in kept)
    return array.replace(shape=(*array.shape[:axis], len(kept), *array.shape[axis + 1 :]), numbers=tuple(numbers))


def with_axes_reversed(array: Array) -> Array:
    strides = [math.prod(array.shape[axis + 1 :]) for axis in range(len(array.shape))]
    steps = [range(0, length * stride, stride or 1) for length, stride in zip(array.shape, strides, strict=True)]
    numbers = tuple(array.numbers[sum(offsets)] for offsets in itertools.product(*steps[::-1]))
    return array.replace(shape=array.shape[::-1], numbers=numbers)
