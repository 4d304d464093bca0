"""Paddle's eager Tensor against its graph Value, run by the real Executor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy
import paddle

SAMPLES = [
    ("float32", [[2.0, 0.5, 0.25], [0.5, 3.0, 0.75], [0.25, 0.75, 1.5]]),
    ("float32", [[0.5]]),
    ("int64", [2, 0, 1]),
    ("bool", [True]),
]

_inputs: list[tuple[Any, Any]] = []


def start() -> None:
    paddle.seed(0)  # So that reports quote the same random results.
    # Paddle's own handler turns a crash into pages of C++ frames and a slow exit.
    paddle.disable_signal_handler()
    # Starting a pool of threads takes longer than these programs do.
    paddle.set_flags({"FLAGS_new_executor_serial_run": True})


def left(sample: tuple[str, Any]) -> Any:
    return paddle.to_tensor(numpy.array(sample[1], sample[0]))


def right(sample: tuple[str, Any]) -> Iterator[Any]:
    data = numpy.array(sample[1], sample[0])
    if _inputs:
        yield _input(data)  # A second instance joins the first one's program.
        return
    paddle.enable_static()
    try:
        with paddle.static.program_guard(paddle.static.Program(), paddle.static.Program()):
            yield _input(data)
    finally:
        _inputs.clear()
        paddle.disable_static()


def settle(result: Any) -> Any:
    if isinstance(result, paddle.Tensor):
        return result.numpy()
    if isinstance(result, paddle.pir.Value):
        feed = {value.name: data.copy() for value, data in _inputs}
        with paddle.static.scope_guard(paddle.static.Scope()):
            executor = paddle.static.Executor(paddle.CPUPlace())
            return executor.run(paddle.static.default_main_program(), feed, [result])[0]
    return result


def _input(data: Any) -> Any:
    value = paddle.static.data(f"input{len(_inputs)}", data.shape, data.dtype.name)
    _inputs.append((value, data))
    return value


ARGUMENTS: dict[str, list[Any]] = {
    "axis": [0],
    "axes": [[0]],
    "dim": [0],
    "dtype": ["float64"],
    "ends": [[2]],
    "perm": [[1, 0]],
    "shape": [[-1], [3, 3]],
    "starts": [[0]],
    "strides": [[1]],
}
CALLS: dict[str, list[tuple[Any, ...]]] = {
    **{name: [(0.3, 0.6)] for name in ("clamp", "clamp_", "clip", "clip_")},
    **{name: [([1, 0],)] for name in ("permute", "swapaxes", "swapdims")},
    # With a number, the graph reads a dimension out of bounds, and the outcome is chance.
    **{name: [(left,)] for name in ("__matmul__", "__rmatmul__")},
    "__deepcopy__": [({},)],
    "as_strided": [([1], [1])],
    "index_put": [([left], left)],
    "index_put_": [([left], left)],
    "slice_scatter": [(left, [0], [0], [3], [1])],
}
SKIP = {
    **dict.fromkeys(("new_empty", "resize_"), "May return uninitialised memory."),
    **dict.fromkeys(("take_along_axis", "take_along_dim"), "Returns uninitialised memory for indices that are floats."),
}
