"""The numbers that the array probes put in their samples."""

from __future__ import annotations

import functools
import math
import random
from typing import Any


@functools.cache
def numbers(dtype: str, shape: tuple[int, ...], variant: object = 0) -> list[Any]:
    """Return a flat list, the same on every machine. Another `variant` gives other numbers.

    Integers are valid indices along every axis. Floats are distinct, so that no order has ties, and are sixty-fourths,
    so that sums are exact in any order. A matrix has a heavy diagonal, so that it can be inverted.
    """
    draw = random.Random(repr((dtype, shape, variant))).random
    count = math.prod(shape)
    order = sorted(range(count), key=lambda _: draw())
    if dtype == "bool":
        return [each % 2 == 0 for each in order]
    if "int" in dtype:
        return [each % max(min(shape, default=2), 1) for each in order]
    step = max(1, 112 // max(count, 1))
    found = [(each * step + 3 + int(draw() * step)) / 64 * (-1 if each % 3 == 1 else 1) for each in order]
    for at in range(min(shape) if len(shape) == 2 else 0):
        found[at * shape[1] + at] = abs(found[at * shape[1] + at]) + 4 + at
    return found
