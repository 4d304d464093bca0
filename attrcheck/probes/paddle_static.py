"""Paddle's eager Tensor against its graph Value, run by the real Executor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy
import paddle

from ._samples import numbers

FORK = True
SAMPLES = [
    ("float32", (3, 3)),
    ("float32", (3, 3), "other"),
    ("float32", (3,)),
    ("float32", (1, 1)),
    ("float32", ()),
    ("float64", (2, 3, 3)),
    ("int64", (3, 3)),
    ("int64", (3,)),
    ("bool", (3, 3)),
]

_inputs: list[tuple[Any, Any]] = []


def start() -> None:
    paddle.seed(0)  # So that reports quote the same random results.
    # Paddle's own handler turns a crash into pages of C++ frames and a slow exit.
    paddle.disable_signal_handler()
    # Starting a pool of threads takes longer than these programs do.
    paddle.set_flags({"FLAGS_new_executor_serial_run": True})


def left(sample: Any) -> Any:
    return paddle.to_tensor(_array(sample))


def right(sample: Any) -> Iterator[Any]:
    data = _array(sample)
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


def _array(sample: Any) -> Any:
    return numpy.array(numbers(*sample), sample[0]).reshape(sample[1])


def _input(data: Any) -> Any:
    value = paddle.static.data(f"input{len(_inputs)}", data.shape, data.dtype.name)
    _inputs.append((value, data))
    return value


CALLS: dict[str, list[tuple[Any, ...]]] = {
    # With a number, the graph reads a dimension out of bounds, and the outcome is chance.
    **{name: [(left,)] for name in ("__matmul__", "__rmatmul__")},
}
SKIP = {
    **dict.fromkeys(("new_empty", "resize_"), "May return uninitialised memory."),
}
