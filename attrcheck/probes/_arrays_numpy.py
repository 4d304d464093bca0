"""What a probe with `wrap` is told of NumPy. In the templates, `{0}` is the contents or the array."""

from __future__ import annotations

import contextlib
import copy
import inspect
import pickle
from collections.abc import Callable
from typing import Any

import numpy
import numpy.ma  # Else each restart would load it again.

CLASS = numpy.ndarray
DTYPES = "float64 float32 float16 complex128 complex64 int64 int32 int16 int8 uint64 uint32 uint16 uint8 bool".split()  # noqa: SIM905
ARRAY, EMPTY = "numpy.array({0}, '{dtype}')", "numpy.zeros({0}, '{dtype}')"
DTYPE = "numpy.dtype('{dtype}')"
# How the TypeError starts when `__array_function__` or `__array_ufunc__` has returned NotImplemented.
NOT_IMPLEMENTED = "no implementation found for", "operand type(s) all returned NotImplemented"
MEMBERS_USED = {"copy": ["copy"], "write": ["__iadd__"]}
LAYOUTS = {
    "transposed": "{0}.T.copy().T",
    "stepped": "{0}.repeat(2, -1)[..., ::2]",
    "reversed": "{0}[::-1].copy()[::-1]",
    "expanded": "numpy.broadcast_to({0}[:1].copy(), {0}.shape)",
    "at an offset": "numpy.concatenate([numpy.zeros_like({0}), {0}])[len({0}) :]",
}


# By name: the member that a round trip goes through, and the function that makes it.
ROUND_TRIPS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "pickle": ("__reduce_ex__", lambda array: pickle.loads(pickle.dumps(array))),
    "copy": ("__copy__", copy.copy),
    "deepcopy": ("__deepcopy__", copy.deepcopy),
}


def round_trip(name: str, array: Any) -> Any:
    return ROUND_TRIPS[name][1](array)


class Objecting(numpy.ndarray):
    """Tells whether a function asks its operands to handle it. `asarray` does not, so no twin can keep its class."""

    def __array_function__(self, *call: Any, **options: Any) -> Any:
        raise NotImplementedError

    __array_ufunc__ = __array_wrap__ = __array_function__


def gives_a_plain_array(member: Any, arguments: list[Any], keywords: dict[str, Any]) -> bool:
    with contextlib.suppress(TypeError, ValueError):  # Compiled code may have no signature.
        bound = inspect.signature(member).bind(*arguments, **keywords)
        bound.apply_defaults()
        keywords = {**keywords, **bound.arguments}
    return member is numpy.ndarray.__array__ or not keywords.get("subok", True)


def strides(array: Any) -> Any:
    return array.strides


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
    **dict.fromkeys(
        ("seterr*", "setbufsize", "set_printoptions"), "Changes NumPy's own settings for every later call."
    ),
    "test": "Runs NumPy's own tests.",
}
# Without `out`, the elements that `where` leaves out are uninitialised.
_UFUNCS = [name for name, member in vars(numpy).items() if isinstance(member, numpy.ufunc)]
COMPANIONS = {name: {"where": "out"} for name in _UFUNCS}
# `clip` refuses one of these bounds without the other.
COMPANIONS["clip"] = {"where": "out", "a_min": "a_max", "a_max": "a_min"}
_MATRIX, _VECTOR = numpy.array([[0.3, -1.7, 2.1], [0.9, -0.6, 1.4]]), numpy.array([2.6, -3.4, 0.7])
_INTEGERS = numpy.array([[5, 3, 2], [7, 4, 6]])


def _methods_of(ufunc: Any) -> list[tuple[Any, ...]]:
    """Return each method's name, with its arguments."""
    matrix, vector = (_MATRIX, _VECTOR) if any("d" in types for types in ufunc.types) else (_INTEGERS, _INTEGERS[0])
    if ufunc.nout != 1 or ufunc.signature:
        return []
    if ufunc.nin == 1:
        return [("at", vector, [0, 0, 2])]
    reductions = [("reduce", matrix), ("accumulate", matrix), ("reduce", matrix, -1), ("accumulate", vector)]
    return [*reductions, ("outer", vector, matrix), ("at", matrix, [0, 0], vector)]


FUNCTION_METHODS = {name: _methods_of(getattr(numpy, name)) for name in ("add", "maximum", "multiply", *_UFUNCS)}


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
