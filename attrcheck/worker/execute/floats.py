"""The one rule for floats.

An element agrees within the relative tolerance of its own dtype, or within a small multiple of the left twin's own
error for that element. `rounding.py` makes the runs that show that error.
"""

from __future__ import annotations

import cmath
import math
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple


class Precision(NamedTuple):
    relative: float  # the gap that is no difference, as in `torch.testing.assert_close`
    absolute: float  # two steps among the subnormal numbers
    epsilon: float = 0  # the step after 1. It is 0 in a probe's own tolerance, which nothing adds to.


DOUBLE = Precision(1e-7, 1e-323, 2.0**-52)
SINGLE = Precision(1.3e-6, 2.0**-148, 2.0**-23)
HALF = Precision(1e-3, 2.0**-23, 2.0**-10)
BRAIN = Precision(1.6e-2, 2.0**-132, 2.0**-7)
FINEST_FIRST = (DOUBLE, SINGLE, HALF, BRAIN)
_BY_DTYPE = {"float32": SINGLE, "complex64": SINGLE, "float16": HALF, "complex32": HALF, "bfloat16": BRAIN}

# Doubles also hold counts and timestamps, in which a whole unit is never rounding unless they are huge.
_HALF_A_UNIT, _LAST_DIGITS = 0.5, 1e-12
# Two runs of a computation may each be off by its error, and a few samples of that error understate it.
_MULTIPLE_OF_THE_ERROR = 4
# An element that moves by no more steps of its precision than this is well-conditioned, and gets no more slack.
_WELL_CONDITIONED_STEPS = 3
FAR_STEPS = 16  # by which a far run moves the inputs
# Far runs magnify rounding by FAR_STEPS, and leave a jump as it is. The geometric mean tells the two apart.
_LEAST_GROWTH = math.sqrt(FAR_STEPS)


def precision_of(*dtypes: str) -> Precision:
    """Python's floats are doubles. Of two dtypes that are compared with each other, the coarser counts."""
    return max(_BY_DTYPE.get(dtype, DOUBLE) for dtype in dtypes)


def tolerance(size: float, precision: Precision) -> float:
    """Return the gap that is no difference between floats of this size."""
    gap = precision.relative * size + precision.absolute
    return min(gap, max(_HALF_A_UNIT, _LAST_DIGITS * size)) if precision is DOUBLE else gap


def are_close(left: Any, right: Any, precision: Precision) -> bool:
    if left == right:
        return True
    if not {type(left), type(right)} & {float, complex}:
        return False
    try:
        gap, size = abs(left - right), max(abs(left), abs(right))
    except OverflowError:
        gap = size = math.inf
    if math.isfinite(gap) and math.isfinite(size):
        return bool(gap <= tolerance(size, precision))
    if complex in (type(left), type(right)):
        return are_close(left.real, right.real, precision) and are_close(left.imag, right.imag, precision)
    return bool(left != left and right != right)


def positions_apart(left: Any, right: Any, precision: Precision) -> Sequence[int]:
    """Return where two flat sequences of numbers are not close."""
    if type(left) is list and type(right) is list:
        return [at for at, (one, other) in enumerate(zip(left, right)) if not are_close(one, other, precision)]
    numpy = sys.modules["numpy"]
    left, right = numpy.asarray(left), numpy.asarray(right)
    # NumPy sets aside what is surely close, and the rule above decides the rest.
    with numpy.errstate(all="ignore"):
        suspects = numpy.flatnonzero(left != right)
        if left.dtype.kind in "fc" and right.dtype.kind in "fc":
            gaps = numpy.abs(left[suspects] - right[suspects])
            suspects = suspects[
                ~(gaps < numpy.minimum(0.9 * precision.relative * numpy.abs(left[suspects]), _HALF_A_UNIT))
            ]
    pairs = zip(suspects.tolist(), left[suspects].tolist(), right[suspects].tolist())
    return [at for at, one, other in pairs if not are_close(one, other, precision)]


def are_unlike_zeros(left: Any, right: Any) -> bool:
    return (
        type(left) is type(right) is float and left == right == 0 and math.copysign(1, left) != math.copysign(1, right)
    )


class Evidence(NamedTuple):
    """What further runs of the left twin gave for one element."""

    value: Any  # in the scenario as it is
    near: Sequence[Any]  # with the inputs moved by up to one step of precision
    far: Sequence[Any]  # with the inputs moved by many steps
    wide: Any = None  # in double precision, if there was such a run
    scaled: Any = None  # with huge inputs made small

    def movement(self, runs: Sequence[Any]) -> float:
        return max((_distance(number, self.value) for number in runs if _is_finite(number)), default=0.0)

    def typical_movement(self, runs: Sequence[Any]) -> float:
        """Return the mean of the runs that have moved it at all."""
        distances = [_distance(number, self.value) for number in runs if _is_finite(number) and number != self.value]
        return sum(distances) / len(distances) if distances else 0.0


def slack(evidence: Evidence, precision: Precision) -> float:
    """Return the gap that the left twin's own error explains, for a finite element."""
    moved, lost = evidence.movement(evidence.near), evidence.movement([evidence.wide])
    size = _distance(evidence.value, 0)
    error, most_if_well_conditioned = max(moved, lost), _WELL_CONDITIONED_STEPS * precision.epsilon * size
    if error <= most_if_well_conditioned:
        return min(_MULTIPLE_OF_THE_ERROR * error, most_if_well_conditioned)
    if lost > size > 0 and not evidence.movement(evidence.far):
        return 0  # It is a constant of the dtype, such as its largest number.
    # The wide run is a single sample of the error, which on average shows half of the largest.
    most_lost = 2 * lost
    # Rounding grows with the movement of the inputs. A jump, as of `round` at a half, does not.
    if evidence.typical_movement(evidence.far) >= _LEAST_GROWTH * evidence.typical_movement(evidence.near):
        return _MULTIPLE_OF_THE_ERROR * max(moved, most_lost)
    if min(moved, lost) > size / 2:
        return math.inf  # No run keeps one digit of it, as in the inverse of a singular matrix.
    return max(0.9 * moved, _MULTIPLE_OF_THE_ERROR * most_lost)  # never the whole jump


def is_explained(other: Any, evidence: Evidence, precision: Precision) -> bool:
    """Whether the right twin's number lies within the left twin's own error."""
    if _is_finite(evidence.value):
        gap = _distance(other, evidence.value) if _is_finite(other) else math.inf
        return gap <= slack(evidence, precision)
    if not _is_finite(evidence.wide):
        return cmath.isnan(evidence.value) and _is_finite(evidence.scaled)
    # The left twin has overflowed. The order of a sum then decides between an infinity and NaN, and NaN says nothing.
    return cmath.isnan(evidence.value) or not _is_finite(other) or are_close(other, evidence.wide, precision)


def _is_finite(number: Any) -> bool:
    return type(number) in (float, complex) and cmath.isfinite(number)


def _distance(one: Any, other: Any) -> float:
    gap = complex(one - other)
    return math.hypot(gap.real, gap.imag)
