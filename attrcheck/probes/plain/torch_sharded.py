import os
import sys

import torch
from torch.distributed._shard.sharded_tensor import Shard, ShardedTensor, TensorProperties
from torch.distributed._shard.sharding_spec import ChunkShardingSpec

rank, count = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
os.environ["GLOO_SOCKET_IFNAME"] = {"linux": "lo", "win32": "Loopback Pseudo-Interface 1"}.get(sys.platform, "lo0")
torch.distributed.init_process_group(
    "gloo", f"file://{os.environ['ATTRCHECK_RENDEZVOUS']}/store", rank=rank, world_size=count
)


def wrap(whole: torch.Tensor, by: str) -> ShardedTensor:
    spec = ChunkShardingSpec(0 if by == "rows" else whole.ndim - 1, [f"rank:{each}/cpu" for each in range(count)])
    metadata = spec.build_metadata(whole.shape, TensorProperties(dtype=whole.dtype))
    own = metadata.shards_metadata[rank]
    shard = Shard(whole.narrow(spec.dim, own.shard_offsets[spec.dim], own.shard_sizes[spec.dim]).contiguous(), own)
    return ShardedTensor._init_from_local_shards_and_global_metadata([shard], metadata, sharding_spec=spec)


def settle(result: object) -> object:
    if not isinstance(result, ShardedTensor):
        return result
    torch.distributed.all_gather_object(pieces := [None] * count, result.local_tensor().detach())
    return torch.cat(pieces, result.sharding_spec().dim)
