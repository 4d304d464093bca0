"""torch.Tensor against DTensor over gloo, with every kind of placement. Four processes make a mesh of 2 by 2."""

from __future__ import annotations

import functools
import os
from typing import Any

import torch
import torch._dynamo  # DTensor loads it on first use, which would be again in each restart.
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, init_device_mesh

from ._torch import join_ranks, own_chunk

FORK = True
_IS_SQUARE = os.environ.get("WORLD_SIZE") == "4"
VARIANTS = ["Shard(0)", "Shard(-1)", "Partial", "Replicate"] + ["Shard(0) on a flattened mesh"] * _IS_SQUARE


def start() -> None:
    join_ranks()
    meshes()


def wrap(whole: Any, placed: str) -> Any:
    if whole.dtype == torch.int16 or whole.storage_offset() or whole.clone().stride() != whole.stride():
        raise NotImplementedError("gloo cannot send 16-bit integers, and a shard is dense")
    if placed == "Partial" and not whole.is_floating_point():
        raise NotImplementedError("only floats are split into terms")
    own, placement, mesh = whole, Replicate(), meshes()["flattened" in placed]
    for rank, count in zip(mesh.get_coordinate(), mesh.shape):
        if placed == "Partial":
            own, placement = own_term(own, rank, count), Partial()
        elif placed.startswith("Shard") and whole.ndim:
            placement = Shard(whole.ndim - 1 if placed == "Shard(-1)" else 0)
            own = own_chunk(own, placement.dim, rank, count)
    return DTensor.from_local(own, mesh, [placement] * mesh.ndim, shape=whole.shape, stride=whole.stride())


def settle(result: Any) -> Any:
    if not isinstance(result, DTensor):
        return result
    return result.int().full_tensor().short() if result.dtype == torch.int16 else result.full_tensor()


def own_term(whole: Any, rank: int, count: int) -> Any:
    """Split each number into twice itself and its negative. Terms of one sign would hide a non-linear operation."""
    turn = (torch.arange(whole.numel()).view(whole.shape) + rank) % count
    term = whole * (2 * (turn == 0) - 1 * (turn == 1) if count > 1 else 1)
    return torch.empty_like(whole).copy_(term.where(whole.isfinite() & (whole != 0), whole))


@functools.cache
def meshes() -> list[Any]:
    if not _IS_SQUARE:
        return [init_device_mesh("cpu", (torch.distributed.get_world_size(),))]
    plain, flattened = (init_device_mesh("cpu", (2, 2), mesh_dim_names=(*names,)) for names in ("ab", "cd"))
    flattened._flatten()  # DTensor then gathers over both axes at once.
    return [plain, flattened]
