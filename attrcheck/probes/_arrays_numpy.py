"""What a probe with `wrap` is told of NumPy. In the templates, `@` is the contents or the array."""

from __future__ import annotations

from typing import Any

import numpy
import numpy.ma  # Else each restart would load it again.

CLASS = numpy.ndarray
DTYPES = "float64 float32 float16 complex128 complex64 int64 int32 int16 int8 uint64 uint32 uint16 uint8 bool".split()  # noqa: SIM905
ARRAY, EMPTY = "numpy.array(@, 'DTYPE')", "numpy.zeros(@, 'DTYPE')"
LAYOUTS = {
    "transposed": "@.T.copy().T",
    "stepped": "@.repeat(2, -1)[..., ::2]",
    "reversed": "@[::-1].copy()[::-1]",
    "expanded": "numpy.broadcast_to(@[:1].copy(), @.shape)",
    "at an offset": "numpy.concatenate([numpy.zeros_like(@), @])[len(@) :]",
}


def as_plain(result: Any) -> Any:
    """Return an array of any library as an ndarray, and one with no dimensions as its scalar."""
    if isinstance(result, type) or not all(hasattr(type(result), name) for name in ("__array__", "dtype")):
        return result
    # A sparse array refuses to become a dense one unasked.
    dense = result.todense() if hasattr(result, "todense") else result
    return numpy.asarray(numpy.asanyarray(dense).tolist() if numpy.ma.is_masked(dense) else dense)[()]


def as_base_class(array: Any) -> Any:
    return numpy.ndarray.view(array, numpy.ndarray)


FUNCTION_ARGUMENTS = {"side": ["left", "right"]}
# With `uic`, `setflags` lets go of the base, and the data is freed.
ARGUMENTS = {**FUNCTION_ARGUMENTS, "uic": []}
SKIP = {
    **dict.fromkeys(("__array_interface__", "__array_struct__", "ctypes"), "Gives an address."),
    **dict.fromkeys(("dump", "tofile"), "Writes to a file, or to a descriptor."),
    "empty*": "Returns uninitialised memory.",
    "test": "Runs NumPy's own tests.",
}
# Which of two equal elements these point to is unspecified, unless the call has this argument.
TIES = {"argsort": "stable=True", "argpartition": ""}
