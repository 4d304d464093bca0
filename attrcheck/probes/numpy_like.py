"""What a probe of any NumPy-like array needs but its own factory: the samples, the left twin, and `settle`."""

from __future__ import annotations

from typing import Any

import numpy

from ._arrays_numpy import SKIP
from ._arrays_numpy import as_plain as settle
from ._samples import contents

__all__ = ["SAMPLES", "SKIP", "left", "settle"]

# A dtype, a shape, and for a second array of both, anything that tells it from the first.
SAMPLES = [
    ("float64", (3, 3)),
    ("float64", (3, 3), "other"),
    ("float64", (3,)),
    ("float64", (1, 1)),
    ("float32", (2, 3, 1)),
    ("int64", (3, 3)),
    ("int64", (3,)),
    ("int64", (1,)),
    ("bool", (3, 3)),
]


def left(sample: Any) -> Any:
    return numpy.array(contents(sample), sample[0])
