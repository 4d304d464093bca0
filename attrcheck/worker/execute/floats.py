"""When two floats are the same number, and how much of a gap between them rounding explains."""

from __future__ import annotations

import cmath
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

Path = tuple[Any, ...]


class Precision(NamedTuple):
    relative: float  # the gap that is no difference, as in `torch.testing.assert_close`
    absolute: float  # two steps among the subnormal numbers
    epsilon: float = 0  # the step after 1. It is 0 in a probe's own tolerance, which nothing adds to.


DOUBLE = Precision(1e-7, 1e-323, 2.0**-52)
_SINGLE, _HALF = Precision(1.3e-6, 2.0**-148, 2.0**-23), Precision(1e-3, 2.0**-23, 2.0**-10)
PRECISIONS = {
    **dict.fromkeys(("float64", "complex128"), DOUBLE),
    **dict.fromkeys(("float32", "complex64"), _SINGLE),
    **dict.fromkeys(("float16", "complex32"), _HALF),
    "bfloat16": Precision(1.6e-2, 2.0**-132, 2.0**-7),
}
EXACT_DOUBLE, _LARGE_GAP = 1e-9, 0.01
NUDGES, _NUDGE_STEPS = 6, 8
_ROOT_OF_LARGEST_SINGLE = 2.0**64


def are_close(left: Any, right: Any, precision: Precision) -> bool:
    if left == right:
        return True
    if type(left) is complex or type(right) is complex:
        if not math.isfinite(abs(left) + abs(right)):
            return are_close(left.real, right.real, precision) and are_close(left.imag, right.imag, precision)
    elif type(left) is not float and type(right) is not float:
        return False
    try:
        gap, size = abs(left - right), max(abs(left), abs(right))
    except OverflowError:
        return False
    if not math.isfinite(gap):
        return bool(left != left and right != right)
    if precision is DOUBLE:
        if gap < 1e-15 and _is_whole(gap * 2**60) and _is_whole(size * 2**60):
            return True  # Such are the last bits of a sum of numbers near 1 that cancels.
        # A timestamp is exact to more places than this tolerance asks, and so is what never passed through float32.
        if gap > _LARGE_GAP or _fits_single(left.real) != _fits_single(right.real):
            return bool(gap <= EXACT_DOUBLE * size)
    return bool(gap <= precision.relative * size + precision.absolute)


def are_unlike_zeros(left: Any, right: Any) -> bool:
    return {repr(left), repr(right)} == {"0.0", "-0.0"}


def _is_whole(number: float) -> bool:
    return math.isfinite(number) and float(number).is_integer()


def _fits_single(number: float) -> bool:
    return _is_whole(math.frexp(number)[0] * 2**24)


class Nudge:
    """Moves the floats of a scenario's inputs by a few steps of their precision. The first moves them all upwards."""

    def __init__(self, number: int, epsilon: float) -> None:
        self._share = random.Random(number).uniform if number else lambda low, high: high
        self._size = _NUDGE_STEPS * epsilon
        self.moved = 0

    def data(self, value: Any) -> Any:
        if type(value) in (float, complex):
            self.moved += 1
            return value + abs(value) * self._share(-self._size, self._size) if math.isfinite(abs(value)) else value
        if type(value) is dict:
            return {key: self.data(item) for key, item in value.items()}
        return type(value)(map(self.data, value)) if type(value) in (list, tuple) else value

    def array(self, array: Any) -> None:
        """Raises whatever the array does, if it is none or cannot be written to."""
        waiting: list[tuple[Path, Any]] = [((), array.tolist())]
        while waiting:
            index, item = waiting.pop()
            if type(item) is list:
                waiting += (((*index, at), each) for at, each in enumerate(item))
            elif type(item) in (float, complex):
                array[index] = self.data(item)


def slack(original: Any, nudged: Sequence[Any], wide: Any, epsilon: float, scale: float) -> dict[Path, float]:
    """Return, for each float of a result, the gap that rounding explains. `scale` is that of the inputs.

    Half of what a nudge moves a result is the most that reordering its sums can. It never covers a jump, as of `round`.
    A result that nudges hardly move is itself what rounding left, and may be several times as much. So may the
    error that `wide`, the result in double precision, shows in a sum that cancels within the call. Where neither
    that nor a nudge keeps one digit, as in the inverse of a singular matrix, the result is magnified rounding alone.
    """
    before, moved = dict(numbers(original)), dict[Path, float]()
    for path, number in (each for outcome in nudged for each in numbers(outcome)):
        if path in before:
            moved[path] = max(moved.get(path, 0), abs(number - before[path]))
    noise = _NUDGE_STEPS * epsilon * scale
    found = {path: gap * (4 if gap < noise else 0.5) for path, gap in moved.items()}
    for path, number in numbers(wide):
        if path not in found:
            continue
        if (error := abs(number - before[path])) < noise:
            found[path] = max(found[path], 4 * error)
        elif min(error, moved[path]) > abs(before[path]) / 2:
            found[path] = math.inf
    return found


def slack_of_another_formula(epsilon: float, scale: float) -> float:
    """Terms near 1 may cancel in one framework's formula and not in another's, as in `1 + tanh(x)`."""
    return _NUDGE_STEPS * epsilon * min(scale, 1)


def is_explained(left: Any, right: Any, slack: float, scale: float) -> bool:
    """Where products of the inputs overflow, the order of a sum decides between an infinity and NaN.

    A later step can make a number of the infinity, so the left twin's NaN is then no answer to hold the right to.
    """
    if scale > _ROOT_OF_LARGEST_SINGLE and (cmath.isnan(left) or (cmath.isinf(left) and not cmath.isfinite(right))):
        return True
    return bool(abs(left - right) <= slack)


def numbers(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield the finite floats in a plain value, each with its path."""
    if type(value) in (float, complex) and math.isfinite(abs(value.real) + abs(value.imag)):
        yield path, value
    elif type(value) is tuple and type(contents := value[2]) in (list, dict):
        items: Iterable[tuple[Any, Any]] = contents.items() if type(contents) is dict else enumerate(contents)
        for key, item in items:
            yield from numbers(item, (*path, key))
