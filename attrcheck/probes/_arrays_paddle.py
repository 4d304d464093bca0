"""What a probe with `wrap` is told of Paddle. In the templates, `{0}` is the contents or the array."""

from __future__ import annotations

import copy
import functools
import math
import re
from collections.abc import Callable
from typing import Any

import numpy
import paddle

seed = paddle.seed

CLASS = paddle.Tensor, paddle.pir.Value
DTYPES = "float32 float64 float16 bfloat16 complex64 complex128 int64 int32 int16 int8 uint8 bool".split()  # noqa: SIM905
ARRAY, EMPTY = "paddle.to_tensor({0}, dtype='{dtype}')", "paddle.zeros({0}, dtype='{dtype}')"
DTYPE = "paddle.{dtype}"
LAYOUTS = {
    "transposed": "{0}.mT.contiguous().mT",
    "stepped": "paddle.stack([{0}, {0}], -1)[..., 0]",
    "at an offset": "paddle.concat([paddle.zeros_like({0}), {0}])[len({0}) :]",
}
TRACKING, COPYING = "tracked({0})", "{0}.clone()"
MEMBERS_USED = {"gradient": ["stop_gradient"], "copy": ["clone"], "write": ["add_"]}


def tracked(array: Any) -> Any:
    """Older releases have no `requires_grad_`."""
    array.stop_gradient = False
    return array


# By name: the member that a round trip goes through, and the function that makes it.
ROUND_TRIPS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "deepcopy": ("__deepcopy__", copy.deepcopy),
}


def round_trip(name: str, array: Any) -> Any:
    return ROUND_TRIPS[name][1](array)


def strides(array: Any) -> Any:
    return array.strides if type(array) is paddle.Tensor and not array.is_sparse() else None


def as_plain(result: Any) -> Any:
    return result.to_dense() if type(result) is paddle.Tensor and result.is_sparse() else result


def iadd(array: Any, number: int) -> None:
    """Paddle's `+=` makes a new tensor."""
    array.add_(paddle.full_like(array, number))


def gradients(result: Any, sources: list[Any], settle: Callable[[Any], Any], wrap: Callable[[Any], Any]) -> list[Any]:
    outputs, weights = [], []
    for at, given in enumerate(result if isinstance(result, (tuple, list)) else [result]):
        output = given if getattr(settled := settle(given), "stop_gradient", True) else settled
        if isinstance(output, CLASS) and not output.stop_gradient and re.search("float|complex", str(output.dtype)):
            shape = list(settled.shape)  # A graph's may have lengths of -1.
            uneven = [(7 * each + 3 * at) % 11 / 4 - 1.125 for each in range(math.prod(shape))]
            weight = paddle.to_tensor(uneven).astype(output.dtype).reshape(shape)
            outputs.append(output)
            weights.append(weight if output is settled or not paddle.in_dynamic_mode() else wrap(weight))
    differentiate = (
        functools.partial(paddle.grad, allow_unused=True) if paddle.in_dynamic_mode() else paddle.static.gradients
    )
    found = differentiate(outputs, sources, weights) if outputs else [None] * len(sources)
    return [paddle.zeros_like(x) if grad is None else grad for x, grad in zip(sources, found)]


ARGUMENTS: dict[str, list[Any]] = {
    "name": [],  # It names the operation, and changes no result.
    "output_size": [],  # With a wrong one, Paddle writes out of bounds.
    "reduction": ["none", "mean", "sum"],
    "repeat_times": [2],  # Eager mode takes an integer, which the annotation leaves out.
}
FUNCTION_ARGUMENTS = ARGUMENTS
_MATRIX, _INDICES = paddle.to_tensor([[4.1, 0.7], [-1.2, 3.3]]), paddle.to_tensor([1, 0])
# Paddle does not check these members' arguments. With others it hangs, or reads and writes out of bounds.
CALLS: dict[str, list[Any]] = {
    **{name: [(_MATRIX,)] for name in ("__matmul__", "__rmatmul__", "solve")},
    **{name: [(2,), (_MATRIX[0],)] for name in ("__pow__", "pow", "pow_")},
    "__setitem__": [(0, 2), (slice(1, None), 2)],
    "as_strided": [([2], [0])],
    "gather": [(_INDICES, 0), (_INDICES, -1)],
    # With the default driver, the last digits vary from call to call.
    "lstsq": [(_MATRIX, None, driver) for driver in ("gels", "gelsd", "gelss")],
    "repeat_interleave": [(2,), (_INDICES, 0)],
    "scatter_reduce": [(0, _INDICES[None], _MATRIX[:1], each) for each in ("sum", "amax")],
    "split": [(1, 0), (3, -1)],
    "unique": [{"axis": None}, {"axis": 0}],
    "unique_consecutive": [{"axis": 0}],  # With no axis, a leading NaN is written twice, and overruns the result.
}
SKIP = {
    **dict.fromkeys(("new_empty", "empty*", "resize_", "gammainc*"), "May return uninitialised memory."),
    "data_ptr": "Returns an address.",
    "fill_diagonal_tensor": "With operands of unlike dtypes it corrupts the heap, and the process later dies or hangs.",
    "eig": "On a matrix that holds an infinity it corrupts the heap, and the process later dies or hangs.",
    **dict.fromkeys(
        ("diagonal_scatter", "index_fill", "index_fill_", "index_put", "index_put_", "select_scatter", "slice_scatter"),
        "Writes out of bounds for some arguments, which damages the process.",
    ),
}


def _of_svd(result: Any) -> Any:
    """Singular vectors have arbitrary signs. Their product with the values has none."""
    left, values, right = map(numpy.asarray, result)
    count = values.shape[-1]
    return [values, (left[..., :count] * values[..., None, :]) @ right[..., :count, :], left.shape, right.shape]


# These bring a result into a form that is the same for every right answer.
CANONICAL = {"svd": _of_svd}
# For each rule in `worker/execute/unspecified.py`, the members that it holds for.
UNSPECIFIED = {
    "indices of ties": "argsort topk kthvalue mode",
    "order unless sorted": "topk",
    "winner of a repeated index": "put_along_axis put_along_axis_ scatter scatter_ __setitem__",
    "shift out of range": "__[lr]shift__ bitwise_*_shift bitwise_*_shift_",
    "reflected shift out of range": "__r[lr]shift__",
    "cast out of range": "astype cast cast_ to type_as long int short char byte copy_ fill_ __setitem__",
    "cast by an option": "*",
}
