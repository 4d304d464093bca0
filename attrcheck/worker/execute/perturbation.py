"""Moves the numbers in a scenario's inputs a little, to see how far that moves its results."""

from __future__ import annotations

import cmath
import math
import random
from typing import Any

from ..scenarios.scenario import Scenario
from ..scenarios.values import Array, leaves, map_leaves
from .floats import DOUBLE, SINGLE, Precision, precision_of

_FLOAT_DTYPES = {DOUBLE: "float64", SINGLE: "float32"}
_ROOT_OF_THE_LARGEST = 2.0**512


class Perturbation:
    """The first of a size moves every number up, which shows the most of a sum. The others move each at random."""

    def __init__(self, precision: Precision, steps: float, number: int) -> None:
        self._precision, self._size, self._number = precision, steps * precision.epsilon, number
        self._random = random.Random(number)

    def of_scenario(self, scenario: Scenario) -> Scenario:
        """Move the arrays and the arguments. A probe's own samples are moved once they are made, by `of_sample`."""
        arrays, samples = scenario.arrays, list(scenario.samples)
        if any(array.is_floating for array in arrays):
            samples = [self._of_array(array) if array.is_floating else array for array in arrays]
        elif arrays and self._precision in _FLOAT_DTYPES:
            # Integers that give a float are rounded on the way. Operands after the first may be indices.
            count = 1 if self._number % 2 else len(arrays)
            samples[:count] = (self._of_array(self._as_floats(array)) for array in arrays[:count])
        steps = [step.with_values(lambda value: value.mapped(self._of_float)) for step in scenario.steps]
        return Scenario(tuple(samples), tuple(steps))

    def of_sample(self, data: Any) -> Any:
        """Move its floats. Return None if it has none."""
        has_floats = any(type(leaf) in (float, complex) for leaf in leaves(data))
        return map_leaves(data, self._of_float) if has_floats else None

    def of_integers(self, data: Any) -> Any:
        """Make floats of a sample's integers, and move them. A twin that cannot take those fails in this run alone."""
        return map_leaves(data, lambda leaf: self._of_float(float(leaf)) if type(leaf) is int else leaf)

    def in_place(self, array: Any) -> None:
        """Raises whatever the array does, if it cannot be read or written to."""
        waiting: list[tuple[tuple[int, ...], Any]] = [((), array.tolist())]
        while waiting:
            index, item = waiting.pop()
            if type(item) is list:
                waiting += (((*index, position), inner) for position, inner in enumerate(item))
            elif type(item) in (float, complex):
                array[index] = self._of_float(item)

    def _as_floats(self, array: Array) -> Array:
        return array.replace(dtype=_FLOAT_DTYPES[self._precision], numbers=tuple(map(float, array.numbers)))

    def _of_array(self, array: Array) -> Array:
        """Start from the numbers as the dtype holds them, or rounding could turn a move of one step into two."""
        precision = precision_of(array.dtype)
        return array.replace(numbers=tuple(self._of_float(_rounded(number, precision)) for number in array.numbers))

    def _of_float(self, number: Any) -> Any:
        if type(number) is complex:
            return complex(self._of_float(number.real), self._of_float(number.imag))
        if type(number) is not float or not number or not cmath.isfinite(number):
            return number
        share = self._random.uniform(-1, 1) if self._number else 0.75
        return number + abs(number) * self._size * share


class ScalingDown(Perturbation):
    """Makes small each number whose square would overflow. Doubles have no wider run to show an overflow."""

    def __init__(self) -> None:
        super().__init__(DOUBLE, 0, 0)

    def _of_float(self, number: Any) -> Any:
        is_huge = type(number) is float and abs(number) > _ROOT_OF_THE_LARGEST
        return number / _ROOT_OF_THE_LARGEST if is_huge else number


def _rounded(number: Any, precision: Precision) -> Any:
    if type(number) is complex:
        return complex(_rounded(number.real, precision), _rounded(number.imag, precision))
    if type(number) is not float or not number or not math.isfinite(number) or precision is DOUBLE:
        return number
    step = math.ldexp(precision.epsilon, math.frexp(number)[1] - 1)
    return round(number / step) * step if step else number
