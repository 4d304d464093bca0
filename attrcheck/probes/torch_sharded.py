"""torch.Tensor against ShardedTensor, sharded by rows or columns over gloo."""

from __future__ import annotations

from typing import Any

import torch
from torch.distributed._shard.sharded_tensor import Shard, ShardedTensor, TensorProperties
from torch.distributed._shard.sharding_spec import ChunkShardingSpec

from ._torch import ARGUMENTS, CALLS, SKIP, join_ranks, left, own_chunk

__all__ = ["ARGUMENTS", "CALLS", "FORK", "SAMPLES", "SKIP", "left", "right", "settle", "start"]

FORK = True
# On two ranks, an odd length makes uneven shards, and a length of one leaves a shard empty.
SAMPLES = [
    ("float32", (4, 4), "rows"),
    ("float32", (4, 4), "columns"),
    ("float32", (4,), "rows"),
    ("float32", (3, 3), "columns"),
    ("float32", (1,), "rows"),
    ("float64", (3, 4, 4), "rows"),
    ("int64", (4, 4), "rows"),
    ("int64", (4,), "rows"),
    ("bool", (4, 4), "rows"),
]


def start() -> None:
    join_ranks()


def right(sample: tuple[Any, ...]) -> Any:
    whole = left(sample)
    dim = whole.ndim - 1 if sample[2:] == ("columns",) else 0
    spec = ChunkShardingSpec(dim, [f"rank:{rank}/cpu" for rank in range(torch.distributed.get_world_size())])
    metadata = spec.build_metadata(whole.shape, TensorProperties(dtype=whole.dtype))
    shard = Shard(own_chunk(whole, dim), metadata.shards_metadata[torch.distributed.get_rank()])
    # Unlike the public constructors, this one needs no exchange between the ranks.
    return ShardedTensor._init_from_local_shards_and_global_metadata([shard], metadata, sharding_spec=spec)


def settle(result: Any) -> Any:
    if not isinstance(result, ShardedTensor):
        return result
    own = [(shard.metadata.shard_offsets, shard.tensor.detach()) for shard in result.local_shards()]
    gathered: list[Any] = [None] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(gathered, own)
    whole = torch.zeros(result.size(), dtype=result.dtype)
    for offsets, data in (piece for pieces in gathered for piece in pieces):
        whole[tuple(slice(offset, offset + size) for offset, size in zip(offsets, data.shape))] = data
    return whole
