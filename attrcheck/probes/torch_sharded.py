"""torch.Tensor against ShardedTensor, sharded by rows or columns over gloo."""

from __future__ import annotations

from typing import Any

import torch
from torch.distributed._shard.sharded_tensor import Shard, ShardedTensor, TensorProperties
from torch.distributed._shard.sharding_spec import ChunkShardingSpec

from ._torch import join_ranks as start
from ._torch import own_chunk

__all__ = ["FORK", "VARIANTS", "settle", "start", "wrap"]

FORK = True
VARIANTS = ["rows", "columns"]


def wrap(whole: Any, by: str) -> Any:
    if not whole.ndim or not whole.numel() or whole.storage_offset() or not whole.is_contiguous():
        raise NotImplementedError("a shard is a contiguous piece of some dimension")
    rank, count = torch.distributed.get_rank(), torch.distributed.get_world_size()
    spec = ChunkShardingSpec(0 if by == "rows" else whole.ndim - 1, [f"rank:{each}/cpu" for each in range(count)])
    metadata = spec.build_metadata(whole.shape, TensorProperties(dtype=whole.dtype))
    shard = Shard(own_chunk(whole, spec.dim, rank, count), metadata.shards_metadata[rank])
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
