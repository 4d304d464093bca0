"""Moves elements between shards."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ._eager import Tensor
from ._factories import zeros
from ._specs import ShardMetadata, overlap


class Shard(NamedTuple):
    """One part of a sharded tensor."""

    tensor: Tensor
    metadata: ShardMetadata


def read(shards: Sequence[Shard], region: ShardMetadata) -> Tensor:
    """One region of the whole, on the region's device. It is a shard itself, not a copy, where one fits exactly."""
    for tensor, place in shards:
        if (place.shard_offsets, place.shard_sizes) == (region.shard_offsets, region.shard_sizes):
            return tensor.to(region.placement)
    return assemble(shards, region)


def assemble(shards: Sequence[Shard], region: ShardMetadata, *, add: bool = False, pin_memory: bool = False) -> Tensor:
    """Copies a region out of the shards that reach into it. With `add`, shards that overlap are summed."""
    result = zeros(region.shard_sizes, dtype=shards[0].tensor.dtype, device=region.placement, pin_memory=pin_memory)
    for tensor, place in shards:
        shared = overlap(region, place)
        if shared is not None:
            part, target = tensor[_within(place, shared)].to(region.placement), _within(region, shared)
            result[target] = result[target] + part if add else part
    return result


def project(region: ShardMetadata, shape: Sequence[int], source_of: Mapping[int, int]) -> ShardMetadata:
    """A region of a tensor of `shape`: whole, but for the dimensions that `source_of` ties to one of `region`."""
    offsets, sizes = [0] * len(shape), list(shape)
    for axis, source in source_of.items():
        offsets[axis], sizes[axis] = region.shard_offsets[source], region.shard_sizes[source]
    return ShardMetadata(offsets, sizes, region.placement)


def _within(outer: ShardMetadata, inner: ShardMetadata) -> tuple[slice, ...]:
    starts = (offset - origin for offset, origin in zip(inner.shard_offsets, outer.shard_offsets, strict=True))
    return tuple(slice(start, start + size) for start, size in zip(starts, inner.shard_sizes, strict=True))
