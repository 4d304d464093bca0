"""The reference Tensor against its ShardedTensor."""

from __future__ import annotations

from typing import Any

from attrcheck import reference as ref

from ._reference import ARGUMENTS, SAMPLES, SCENARIOS, Sample, eager, plain

__all__ = ["ARGUMENTS", "CALLS", "SAMPLES", "SCENARIOS", "left", "right", "settle"]

CALLS = {"to": [(ref.float64,), ("cpu:0",)]}


def left(sample: Sample) -> ref.Tensor:
    return eager(sample)


def right(sample: Sample) -> ref.ShardedTensor:
    return ref.sharded.shard(eager(sample), ref.ChunkShardingSpec(dim=0, placements=["cpu:0", "cpu:1"]))


def settle(result: Any) -> Any:
    return plain(result.full_tensor() if isinstance(result, ref.ShardedTensor) else result)
