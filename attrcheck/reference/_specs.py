"""How a tensor is cut into shards."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import TypeAlias

from ._device import CPU, META, Device
from ._dims import Dim, Shape, integer, integers, position
from ._meta import TensorMeta


@dataclass(frozen=True, slots=True, init=False)
class ShardMetadata:
    """Where one shard lies in the whole tensor, and which device holds it."""

    shard_offsets: Shape
    shard_sizes: Shape
    placement: Device

    def __init__(self, shard_offsets: Sequence[int], shard_sizes: Sequence[int], placement: Device | str) -> None:
        offsets, sizes = integers(shard_offsets, "An offset"), integers(shard_sizes, "A size")
        if len(offsets) != len(sizes) or min(offsets + sizes, default=0) < 0:
            raise ValueError(f"A shard needs as many offsets as sizes, none negative, but got {offsets} and {sizes}")
        object.__setattr__(self, "shard_offsets", offsets)
        object.__setattr__(self, "shard_sizes", sizes)
        object.__setattr__(self, "placement", Device(placement))


@dataclass(frozen=True, slots=True, init=False)
class ChunkShardingSpec:
    """Cuts one dimension into a chunk for each placement. The last chunks may be short or empty."""

    dim: Dim
    placements: tuple[Device, ...]

    def __init__(self, dim: Dim, placements: Sequence[Device | str]) -> None:
        if isinstance(placements, str):
            raise TypeError(f"placements takes a list of devices, as in [{placements!r}], not a string")
        object.__setattr__(self, "dim", dim if isinstance(dim, str) else integer(dim, "dim"))
        object.__setattr__(self, "placements", tuple(Device(placement) for placement in placements))
        _check_placements(self.placements)


@dataclass(frozen=True, slots=True, init=False)
class EnumerableShardingSpec:
    """Lists every shard. Together they must tile a box that starts at the origin."""

    shards: tuple[ShardMetadata, ...]

    def __init__(self, shards: Sequence[ShardMetadata]) -> None:
        object.__setattr__(self, "shards", tuple(shards))
        if not all(isinstance(shard, ShardMetadata) for shard in self.shards):
            raise TypeError("shards takes a list of ShardMetadata")
        _check_placements(placements_of(self))
        if len({len(shard.shard_sizes) for shard in self.shards}) > 1:
            raise ValueError(f"Shards must all have the same number of dimensions, but got {self.shards}")
        for first, second in combinations(self.shards, 2):
            if overlap(first, second) is not None:
                raise ValueError(f"Shards {first} and {second} overlap")
        _refuse_gaps(self.shards, _extent(self.shards))


ShardingSpec: TypeAlias = ChunkShardingSpec | EnumerableShardingSpec


def placements_of(spec: ShardingSpec) -> tuple[Device, ...]:
    if isinstance(spec, ChunkShardingSpec):
        return spec.placements
    if isinstance(spec, EnumerableShardingSpec):
        return tuple(shard.placement for shard in spec.shards)
    raise TypeError(f"Expected a ChunkShardingSpec or an EnumerableShardingSpec, not {type(spec).__name__}")


def home_device(spec: ShardingSpec) -> Device:
    """The device of the whole tensor: that of its shards if they share one, else the host."""
    devices = set(placements_of(spec))
    return devices.pop() if len(devices) == 1 else CPU


def whole(meta: TensorMeta) -> ShardMetadata:
    return ShardMetadata((0,) * len(meta.shape), meta.shape, meta.device)


def cut(spec: ShardingSpec, meta: TensorMeta) -> tuple[ShardMetadata, ...]:
    """The shards that `spec` makes of a tensor."""
    if isinstance(spec, EnumerableShardingSpec):
        extent = _extent(spec.shards)
        if len(extent) != len(meta.shape) or any(end > size for end, size in zip(extent, meta.shape, strict=True)):
            raise ValueError(f"Shards that span {extent} do not fit a tensor of shape {meta.shape}")
        _refuse_gaps(spec.shards, meta.shape)
        return spec.shards
    axis = position(spec.dim, meta.names)
    length = meta.shape[axis]
    chunk = -(-length // len(spec.placements))
    shards = []
    for rank, placement in enumerate(spec.placements):
        offsets, sizes = [0] * len(meta.shape), list(meta.shape)
        offsets[axis] = min(rank * chunk, length)
        sizes[axis] = min(chunk, length - offsets[axis])
        shards.append(ShardMetadata(offsets, sizes, placement))
    return tuple(shards)


def carried_over(
    spec: ShardingSpec, source: TensorMeta, result: TensorMeta, moved: Mapping[int, int]
) -> ShardingSpec | None:
    """The same cuts on a result, where `moved` says which dimension became which. None if a cut one is gone."""
    moved = {old: new for old, new in moved.items() if source.shape[old] == result.shape[new]}
    if isinstance(spec, ChunkShardingSpec):
        axis = position(spec.dim, source.names)
        if axis not in moved:
            return None
        unchanged = moved[axis] == axis and len(source.shape) == len(result.shape)
        return spec if unchanged else ChunkShardingSpec(moved[axis], spec.placements)
    if not result.shape:
        return None
    shards = []
    for shard in spec.shards:
        offsets, sizes = [0] * len(result.shape), list(result.shape)
        for axis, size in enumerate(shard.shard_sizes):
            if axis in moved:
                offsets[moved[axis]], sizes[moved[axis]] = shard.shard_offsets[axis], size
            elif size != source.shape[axis] or size == 0:
                return None
        shards.append(ShardMetadata(offsets, sizes, shard.placement))
    return EnumerableShardingSpec(shards)


def recut(spec: ShardingSpec, result: TensorMeta) -> ShardingSpec:
    """Cuts for a result that cannot keep its operand's: along its first dimension, over the same devices."""
    return ChunkShardingSpec(0, placements_of(spec)) if result.shape else EnumerableShardingSpec([whole(result)])


def moved_to(spec: ShardingSpec, device: Device) -> ShardingSpec:
    if isinstance(spec, ChunkShardingSpec):
        return ChunkShardingSpec(spec.dim, [device] * len(spec.placements))
    return EnumerableShardingSpec([ShardMetadata(old.shard_offsets, old.shard_sizes, device) for old in spec.shards])


def overlap(first: ShardMetadata, second: ShardMetadata) -> ShardMetadata | None:
    """The elements that two shards share, on the first one's device, or None if there are none."""
    starts = list(map(max, first.shard_offsets, second.shard_offsets))
    sizes = [min(ours, theirs) - start for ours, theirs, start in zip(_ends(first), _ends(second), starts, strict=True)]
    return ShardMetadata(starts, sizes, first.placement) if all(size > 0 for size in sizes) else None


def _ends(shard: ShardMetadata) -> Shape:
    return tuple(offset + size for offset, size in zip(shard.shard_offsets, shard.shard_sizes, strict=True))


def _extent(shards: Sequence[ShardMetadata]) -> Shape:
    return tuple(map(max, zip(*map(_ends, shards), strict=True)))


def _check_placements(placements: Sequence[Device]) -> None:
    if not placements:
        raise ValueError("A sharding spec needs at least one shard")
    if META in placements and len(set(placements)) > 1:
        raise ValueError("Either all shards are on meta or none is")


def _refuse_gaps(shards: Sequence[ShardMetadata], shape: Shape) -> None:
    """Names an element that no shard holds. The shards must be disjoint and lie within `shape`."""

    def has_gap(offsets: Sequence[int], sizes: Sequence[int]) -> bool:
        region = ShardMetadata(offsets, sizes, CPU)
        parts = (overlap(region, shard) for shard in shards)
        return sum(prod(part.shard_sizes) for part in parts if part is not None) < prod(sizes)

    offsets, sizes = [0] * len(shape), list(shape)
    if not has_gap(offsets, sizes):
        return
    for axis in range(len(shape)):
        while sizes[axis] > 1:
            length = sizes[axis]
            sizes[axis] = length // 2
            if not has_gap(offsets, sizes):
                offsets[axis] += length // 2
                sizes[axis] = length - length // 2
    raise ValueError(f"Shards leave a gap in a tensor of shape {shape}: none holds the element at {tuple(offsets)}")
