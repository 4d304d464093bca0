"""What a probe with `wrap` is told of NumPy. In the templates, `{0}` is the contents or the array."""

from __future__ import annotations

from typing import Any

import numpy
import numpy.ma  # Else each restart would load it again.

CLASS = numpy.ndarray
DTYPES = "float64 float32 float16 complex128 complex64 int64 int32 int16 int8 uint64 uint32 uint16 uint8 bool".split()  # noqa: SIM905
ARRAY, EMPTY = "numpy.array({0}, '{dtype}')", "numpy.zeros({0}, '{dtype}')"
DTYPE = "numpy.dtype('{dtype}')"
MEMBERS_USED = {"write": ["__iadd__"]}
LAYOUTS = {
    "transposed": "{0}.T.copy().T",
    "stepped": "{0}.repeat(2, -1)[..., ::2]",
    "reversed": "{0}[::-1].copy()[::-1]",
    "expanded": "numpy.broadcast_to({0}[:1].copy(), {0}.shape)",
    "at an offset": "numpy.concatenate([numpy.zeros_like({0}), {0}])[len({0}) :]",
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
# Without `out`, the elements that `where` leaves out are uninitialised.
_UFUNCS = [name for name, member in vars(numpy).items() if isinstance(member, numpy.ufunc)]
COMPANIONS = {name: {"where": "out"} for name in _UFUNCS}
# `clip` refuses one of these bounds without the other.
COMPANIONS["clip"] = {"where": "out", "a_min": "a_max", "a_max": "a_min"}


def _of_svd(result: Any) -> Any:
    """Singular vectors have arbitrary signs. Their product with the values has none."""
    if not isinstance(result, tuple):
        return result
    left, values, right = result
    count = values.shape[-1]
    return [values, (left[..., :count] * values[..., None, :]) @ right[..., :count, :], left.shape, right.shape]


def _of_qr(result: Any) -> Any:
    if not hasattr(result, "Q"):
        return result if isinstance(result, tuple) else abs(result)
    return [abs(result.R), result.Q @ result.R, result.Q.shape]


def _of_eig(result: Any) -> Any:
    """An eigenvector may have any phase, which leaves the matrix that they all make up as it is."""
    values, vectors = result
    return [values, abs(vectors), (vectors * values[..., None, :]) @ vectors.conj().swapaxes(-1, -2)]


# These bring a result into a form that is the same for every right answer.
CANONICAL = {"svd": _of_svd, "qr": _of_qr, "eig": _of_eig, "eigh": _of_eig}
# For each rule in `worker/execute/unspecified.py`, the members that it holds for.
UNSPECIFIED = {
    "indices of ties": "argsort",
    "order within partitions": "partition",
    "indices within partitions": "argpartition",
    "cast out of range": "astype array asarray asanyarray copyto fill put __setitem__",
    "cast by an option": "*",
    "left empty": "pad",
}
