"""The reference Tensor against its graph Value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrcheck import reference as ref

from ._reference import ARGUMENTS, SAMPLES, SCENARIOS, Sample, eager, plain

__all__ = ["ARGUMENTS", "CALLS", "SAMPLES", "SCENARIOS", "left", "right", "settle"]

CALLS = {"to": [(ref.float64,), ("cpu:0",)]}
# Not the default device, so that an operand made in the wrong place shows.
_DEVICE = "cpu:1"
_programs: list[ref.Program] = []
_feeds: dict[str, ref.Tensor] = {}


def left(sample: Sample) -> ref.Tensor:
    return eager(sample, device=_DEVICE)


def right(sample: Sample) -> Iterator[ref.Value]:
    # A second instance joins the first one's program.
    _programs.append(_programs[-1] if _programs else ref.Program())
    name = f"input{len(_programs)}"
    data = _feeds[name] = left(sample)
    yield _programs[-1].input(name, data.shape, dtype=data.dtype, device=_DEVICE)
    del _programs[-1], _feeds[name]


def settle(result: Any) -> Any:
    if not isinstance(result, ref.Tensor | ref.Value):
        return result
    computed = _programs[-1].run(result, **_feeds) if isinstance(result, ref.Value) else result
    # A Value's shape and dtype are inferred apart from its data, and can be wrong on their own.
    return {**plain(computed), "shape": result.shape, "dtype": result.dtype}
