"""The numbers that the array probes put in their samples."""

from __future__ import annotations

import functools
import math
import random
from typing import Any


def contents(sample: tuple[Any, ...]) -> Any:
    """A sample is a dtype, then nested lists or a shape. Whatever follows a shape gives it other numbers."""
    return numbers(*sample) if isinstance(sample[1], tuple) else sample[1]


@functools.cache
def numbers(dtype: str, shape: tuple[int, ...], variant: object = 0) -> Any:
    """Return nested lists, the same on every machine.

    Integers are valid indices along every axis. Floats are distinct, so that no order has ties, and are sixty-fourths,
    so that sums are exact in any order. A matrix has a heavy diagonal, so that it can be inverted.
    """
    draw = random.Random(repr((dtype, shape, variant))).random
    count = math.prod(shape)
    order = sorted(range(count), key=lambda _: draw())
    step = max(1, 112 // count)
    found: list[Any] = [(each * step + 3 + int(draw() * step)) / 64 * (-1 if each % 3 == 1 else 1) for each in order]
    for at in range(min(shape) if len(shape) == 2 else 0):
        found[at * shape[1] + at] = abs(found[at * shape[1] + at]) + 4 + at
    if dtype == "bool":
        found = [each % 2 == 0 for each in order]
    elif "int" in dtype:
        found = [each % min(shape, default=2) for each in order]
    for length in reversed(shape):
        found = [found[at : at + length] for at in range(0, len(found), length)]
    return found[0]
