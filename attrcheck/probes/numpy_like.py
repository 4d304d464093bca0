"""What a probe of any NumPy-like array needs but its own factory: the samples, the left twin, and `settle`."""

from __future__ import annotations

from typing import Any

import numpy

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
SKIP = {
    **dict.fromkeys(("__array_interface__", "__array_struct__", "ctypes"), "Gives an address."),
    **dict.fromkeys(("dump", "tofile"), "Writes to a file, or to a descriptor."),
}


def left(sample: Any) -> Any:
    return numpy.array(contents(sample), sample[0])


def settle(result: Any) -> Any:
    """Return an array of any library as an ndarray, and one with no dimensions as its scalar."""
    if isinstance(result, type) or not all(hasattr(type(result), name) for name in ("__array__", "dtype")):
        return result
    # A sparse array refuses to become a dense one unasked.
    dense = result.todense() if hasattr(result, "todense") else result
    array = numpy.asarray(numpy.asanyarray(dense).tolist() if numpy.ma.is_masked(dense) else dense)
    return array[()] if array.ndim == 0 else array
