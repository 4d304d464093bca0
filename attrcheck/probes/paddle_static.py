"""Paddle's eager Tensor against its graph Value, run by the real Executor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy
import paddle

from ._samples import contents

FORK = True
SCENARIOS = 21  # Each builds and runs a program.
SAMPLES = [
    ("float32", (3, 3)),
    ("float32", (3, 3), "other"),
    ("float32", (3,)),
    ("float32", (1, 1)),
    ("float64", (2, 3, 3)),
    ("int64", (3, 3)),
    ("int64", (3,)),
    ("bool", (3, 3)),
]

_DTYPES = ("bool", "int32", "int64", "float32", "float64")
_inputs: list[tuple[Any, Any]] = []
_fetched: dict[tuple[int, int], tuple[Any, Any]] = {}


def start() -> None:
    paddle.seed(0)  # So that reports quote the same random results.
    # Paddle's own handler turns a crash into pages of C++ frames and a slow exit.
    paddle.disable_signal_handler()
    # Starting a pool of threads takes longer than these programs do.
    paddle.set_flags({"FLAGS_new_executor_serial_run": True})


def left(sample: Any) -> Any:
    return paddle.to_tensor(numpy.array(contents(sample), sample[0]))


def right(sample: Any) -> Iterator[Any]:
    data = numpy.array(contents(sample), sample[0])
    if _inputs:
        yield _input(data)  # A second instance joins the first one's program.
        return
    paddle.enable_static()
    try:
        with paddle.static.program_guard(paddle.static.Program(), paddle.static.Program()):
            yield _input(data)
    finally:
        _inputs.clear()
        _fetched.clear()
        paddle.disable_static()


def settle(result: Any) -> Any:
    if isinstance(result, paddle.Tensor):
        return result.numpy()
    if not isinstance(result, paddle.pir.Value):
        return result
    # Each run takes milliseconds, so the one for a result also fetches the inputs, which are looked at next.
    program = paddle.static.default_main_program()
    if (program.num_ops(), id(result)) not in _fetched:
        values = [result, *(value for value, _ in _inputs)]
        feed = {value.name: data.copy() for value, data in _inputs}
        with paddle.static.scope_guard(paddle.static.Scope()):
            arrays = paddle.static.Executor(paddle.CPUPlace()).run(program, feed, values)
        _fetched.update({(program.num_ops(), id(value)): (value, array) for value, array in zip(values, arrays)})
    computed, declared = _fetched[program.num_ops(), id(result)][1], result.dtype.name.lower()
    # The next operation goes by the dtype that a value declares, which is not always the one that is computed.
    is_misdeclared = declared in _DTYPES and isinstance(computed, numpy.ndarray) and computed.dtype.name != declared
    return {"declared": declared, "computed": computed} if is_misdeclared else computed


def _input(data: Any) -> Any:
    value = paddle.static.data(f"input{len(_inputs)}", data.shape, data.dtype.name)
    _inputs.append((value, data))
    return value


ARGUMENTS: dict[str, list[Any]] = {
    "name": [],  # It names the operation, and changes no result.
    "output_size": [],  # With a wrong one, Paddle writes out of bounds.
    "repeat_times": [2],  # Eager mode takes an integer, which the annotation leaves out.
}
# Paddle does not check these members' arguments. With others it hangs, or reads and writes out of bounds.
CALLS: dict[str, list[Any]] = {
    **{name: [(left,)] for name in ("__matmul__", "__rmatmul__")},
    **{name: [(2,), (left,)] for name in ("__pow__", "pow", "pow_", "repeat_interleave")},
    **{name: [{"axis": None}, {"axis": 0}] for name in ("unique", "unique_consecutive")},
    "__setitem__": [(0, 2), (slice(1, None), 2)],
    "gather": [(left, 0), (left, -1)],
    "split": [(1, 0), (3, -1)],
}
SKIP = {
    **dict.fromkeys(("new_empty", "resize_", "gammainc*"), "May return uninitialised memory."),
    **dict.fromkeys(
        ("diagonal_scatter", "index_fill", "index_fill_", "index_put", "index_put_", "select_scatter", "slice_scatter"),
        "Writes out of bounds for some arguments, which damages the process.",
    ),
}
