"""torch.Tensor against DTensor over gloo, with every kind of placement."""

from __future__ import annotations

import functools
from typing import Any

import torch
import torch._dynamo  # DTensor loads it on first use, which would be again in each restart.
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, init_device_mesh

from ._torch import ARGUMENTS, CALLS, SKIP, join_ranks, left, own_chunk

__all__ = ["ARGUMENTS", "CALLS", "FORK", "SAMPLES", "SKIP", "left", "right", "settle", "start"]

FORK = True
# On two ranks, an odd length makes uneven shards, and a length of one leaves a shard empty.
SAMPLES = [
    ("float32", (4, 4), "Shard(0)"),
    ("float32", (4, 4), "Shard(-1)"),
    ("float32", (4, 4), "Partial"),
    ("float32", (5,), "Shard(0)"),
    ("float32", (5, 5, 5), "Shard(0)"),
    ("float32", (5, 1, 1), "Shard(-1)"),
    ("float32", (25, 5), "Replicate"),
    ("float32", (1,), "Shard(0)"),
    ("float32", (), "Replicate"),
    ("int64", (4, 4), "Shard(0)"),
    ("int64", (4,), "Shard(0)"),
    ("bool", (4, 4), "Shard(0)"),
]


def start() -> None:
    join_ranks()
    mesh()


def right(sample: tuple[Any, ...]) -> Any:
    whole, placed = left(sample), (*sample, "Shard(0)")[2]
    if placed == "Replicate":
        own, placement = whole, Replicate()
    elif placed == "Partial":
        # The first rank holds what the others' quarters leave of the sum.
        others = torch.distributed.get_world_size() - 1
        own, placement = whole / 4 if torch.distributed.get_rank() else whole - whole / 4 * others, Partial()
    else:
        dim = 0 if placed == "Shard(0)" else whole.ndim - 1
        own, placement = own_chunk(whole, dim), Shard(dim)
    return DTensor.from_local(own, mesh(), [placement], shape=whole.shape, stride=whole.stride())


def settle(result: Any) -> Any:
    if not isinstance(result, DTensor):
        return result
    # gloo cannot send 16-bit integers.
    return result.int().full_tensor().short() if result.dtype == torch.int16 else result.full_tensor()


@functools.cache
def mesh() -> Any:
    return init_device_mesh("cpu", (torch.distributed.get_world_size(),))
