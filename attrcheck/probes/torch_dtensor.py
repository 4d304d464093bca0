"""torch.Tensor against DTensor, sharded by rows over gloo."""

from __future__ import annotations

import functools
from typing import Any

import torch
import torch._dynamo  # DTensor loads it on first use, which would be again in each restart.
from torch.distributed.tensor import DTensor, Shard, init_device_mesh

from ._torch import ARGUMENTS, CALLS, SAMPLES, SKIP, join_ranks, left, own_rows

__all__ = ["ARGUMENTS", "CALLS", "FORK", "SAMPLES", "SKIP", "left", "right", "settle", "start"]

FORK = True


def start() -> None:
    join_ranks()
    _mesh()


def right(sample: tuple[str, Any]) -> Any:
    whole = left(sample)
    return DTensor.from_local(own_rows(whole), _mesh(), [Shard(0)], shape=whole.shape, stride=whole.stride())


def settle(result: Any) -> Any:
    if not isinstance(result, DTensor):
        return result
    # gloo cannot send 16-bit integers.
    return result.int().full_tensor().short() if result.dtype == torch.int16 else result.full_tensor()


@functools.cache
def _mesh() -> Any:
    return init_device_mesh("cpu", (torch.distributed.get_world_size(),))
