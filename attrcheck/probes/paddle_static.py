"""Paddle's eager Tensor against its graph Value, run by the real Executor."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from typing import Any

import paddle

FORK = True
SCENARIOS = 21  # Each builds and runs a program.
VARIANTS = ["known lengths", "a first length of -1"]

_inputs: list[tuple[Any, Any]] = []
_fetched: dict[tuple[int, int], tuple[Any, Any]] = {}


def start() -> None:
    # Paddle's own handler turns a crash into pages of C++ frames and a slow exit.
    paddle.disable_signal_handler()
    # Starting a pool of threads takes longer than these programs do.
    paddle.set_flags({"FLAGS_new_executor_serial_run": True})
    # Else the findings depend on the processor: a graph falls back on kernels for bfloat16 that only newer ones have.
    os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"


def wrap(array: Any, lengths: str) -> Iterator[Any]:
    if array.dtype == paddle.bfloat16 or not array.is_contiguous():
        raise NotImplementedError("the Executor takes neither bfloat16 nor strides")
    with contextlib.nullcontext() if _inputs else _new_program():
        shape = [-1, *array.shape[1:]] if array.shape and lengths != VARIANTS[0] else array.shape
        _inputs.append((paddle.static.data(f"input{len(_inputs)}", shape, array.dtype), array.numpy()))
        yield _inputs[-1][0]


def settle(result: Any) -> Any:
    if isinstance(result, paddle.Tensor):
        return result.numpy()
    if isinstance(result, paddle.pir.Value):
        return _computed([result])[0]
    if isinstance(result, (list, tuple)):
        _computed([item for item in result if isinstance(item, paddle.pir.Value)])  # They are settled next.
    return result


def _computed(results: list[Any]) -> list[Any]:
    """Each run takes milliseconds, so one fetches all the results, and the inputs too, which are looked at next."""
    program = paddle.static.default_main_program()
    if any((program.num_ops(), id(result)) not in _fetched for result in results):
        values = [*results, *(value for value, _ in _inputs)]
        feed = {value.name: data.copy() for value, data in _inputs}
        try:
            with paddle.static.scope_guard(paddle.static.Scope()):
                arrays = paddle.static.Executor(paddle.CPUPlace()).run(program, feed, values)
        except Exception as error:
            # The message opens with the Python stack at which the operation was added.
            error.args = (re.sub(r"(?s)\AIn user code:.*?\n\s*(?=\w+Error: )", "", str(error)),)
            raise
        _fetched.update({(program.num_ops(), id(value)): (value, array) for value, array in zip(values, arrays)})
    return [_fetched[program.num_ops(), id(result)][1] for result in results]


@contextlib.contextmanager
def _new_program() -> Iterator[None]:
    paddle.enable_static()
    try:
        with paddle.static.program_guard(paddle.static.Program(), paddle.static.Program()):
            yield
    finally:
        _inputs.clear()
        _fetched.clear()
        paddle.disable_static()
