"""The sharded twin."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from . import _infer, _kernels, _specs
from ._dims import Dim, Dims, Shape, position, surviving_dims, swapped, unpack_sizes
from ._dtypes import DType, accumulator
from ._eager import Tensor, wrap_number
from ._meta import TensorMeta
from ._shards import Shard, assemble, project, read
from ._specs import EnumerableShardingSpec, ShardingSpec, ShardMetadata
from ._twin import NUMBER_TYPES, Destination, Operand, Twin, destination, refused_operand, summary

if TYPE_CHECKING:
    from typing_extensions import Self


class ShardedTensorMetadata(NamedTuple):
    """The whole tensor, and where each shard lies in it."""

    tensor_properties: TensorMeta
    shards_metadata: tuple[ShardMetadata, ...]

    @property
    def size(self) -> Shape:
        return self.tensor_properties.shape


class ShardedTensor(Twin):
    """A tensor kept as shards, whose metadata describes the whole. The functions in `sharded` make one."""

    __slots__ = ("_metadata", "_shards", "_spec")

    def __init__(self, meta: TensorMeta, spec: ShardingSpec, make_shard: Callable[[ShardMetadata], Tensor]) -> None:
        self._spec = spec
        self._metadata = ShardedTensorMetadata(meta, _specs.cut(spec, meta))
        # Names and requires_grad are kept once, in the metadata, and not on these tensors.
        self._shards = [Shard(make_shard(place), place) for place in self._metadata.shards_metadata]

    def metadata(self) -> ShardedTensorMetadata:
        return self._metadata

    def sharding_spec(self) -> ShardingSpec:
        return self._spec

    def local_shards(self) -> list[Shard]:
        """Every shard, each a view that can be written through."""
        return [
            Shard(tensor._view(tensor._meta._replace(names=self.names, requires_grad=self.requires_grad)), place)
            for tensor, place in self._shards
        ]

    def full_tensor(self) -> Tensor:
        """A copy of the whole, on `device`."""
        return read(self._shards, _specs.whole(self._impl))._compute(self._impl, _kernels.copy)

    def add(self, other: Operand) -> Self:
        return self._zip("add", self._lift(other))

    def sub(self, other: Operand) -> Self:
        return self._zip("sub", self._lift(other))

    def mul(self, other: Operand) -> Self:
        return self._zip("mul", self._lift(other))

    def div(self, other: Operand) -> Self:
        return self._zip("div", self._lift(other))

    def matmul(self, other: Twin) -> Self:
        right = self._lift(other)
        result = _infer.matmul(self._impl, right._impl)
        batch = len(result.shape) - (self.ndim > 1) - (right.ndim > 1)
        left_dims, right_dims = _aligned(self.ndim - 2, batch), _aligned(right.ndim - 2, batch)
        if self.ndim > 1:
            left_dims[self.ndim - 2] = batch
        if right.ndim > 1:
            right_dims[right.ndim - 1] = len(result.shape) - 1
        return self._combine(result, Tensor.matmul, [(self, left_dims), (right, right_dims)])

    def neg(self) -> Self:
        return self._map(_infer.unary("neg", self._impl), Tensor.neg)

    def abs(self) -> Self:
        return self._map(_infer.unary("abs", self._impl), Tensor.abs)

    def exp(self) -> Self:
        return self._map(_infer.unary("exp", self._impl), Tensor.exp)

    def sum(self, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Self:
        result, axes = _infer.reduction("sum", self._impl, dim, keepdim, dtype)
        return self._reduce(result, axes, lambda total: total)

    def mean(self, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Self:
        result, axes = _infer.reduction("mean", self._impl, dim, keepdim, dtype)
        return self._reduce(result, axes, lambda total: total / prod(self.shape[axis] for axis in axes))

    def reshape(self, *shape: int | Sequence[int]) -> Self:
        result, is_view = _infer.reshape(self._impl, unpack_sizes(shape))
        source = self if is_view else self.contiguous()
        moved = surviving_dims(self.shape, result.shape)
        spec = _specs.carried_over(self._spec, self._impl, result, moved)
        if spec is not None:
            return type(self)(result, spec, lambda place: source._part(place, result, moved).reshape(place.shard_sizes))
        # A cut dimension is split or merged, so elements change shards.
        gathered = [Shard(assemble(self._shards, _specs.whole(self._impl)).reshape(result.shape), _specs.whole(result))]
        spec = _specs.recut(self._spec, result)
        return type(self)(result, spec, lambda place: assemble(gathered, place, pin_memory=result.pin_memory))

    def transpose(self, dim0: Dim, dim1: Dim) -> Self:
        result = _infer.transpose(self._impl, dim0, dim1)
        axes = [position(dim, self.names, allow_scalar=True) for dim in (dim0, dim1)]
        moved = dict(enumerate(swapped(tuple(range(self.ndim)), *axes)))
        return self._combine(result, lambda part: part.transpose(*axes), [(self, moved)])

    def contiguous(self) -> Self:
        if self.is_contiguous():
            return self
        # A shard may be contiguous when the whole is not, and must be copied all the same.
        return self._map(
            _infer.contiguous(self._impl), lambda part: part._compute(_infer.contiguous(part._meta), _kernels.copy)
        )

    def clone(self) -> Self:
        return self._map(_infer.clone(self._impl), Tensor.clone)

    def to(
        self, device: Destination = None, dtype: DType | None = None, non_blocking: bool = False, copy: bool = False
    ) -> Self:
        result = _infer.to(self._impl, *destination(self, device, dtype))
        stays = result.device == self.device
        if stays and result.dtype is self.dtype and not copy:
            return self
        spec = self._spec if stays else _specs.moved_to(self._spec, result.device)
        parts = (shard.tensor for shard in self._shards)
        return type(self)(result, spec, lambda place: next(parts).to(place.placement, result.dtype, copy=True))

    def __repr__(self) -> str:
        return f"ShardedTensor({summary(self)}, spec={self._spec})"

    @property
    def _impl(self) -> TensorMeta:
        return self.metadata().tensor_properties

    def _accepts(self, other: object) -> bool:
        return isinstance(other, (ShardedTensor, Tensor, NUMBER_TYPES))

    def _lift(self, other: Operand) -> Self:
        if isinstance(other, type(self)):
            return other
        local = wrap_number(other, self.device) if isinstance(other, NUMBER_TYPES) else other
        if not isinstance(local, Tensor):
            raise refused_operand(self, other)
        meta = local._meta
        return type(self)(meta, EnumerableShardingSpec([_specs.whole(meta)]), lambda _: local._view(meta.plain()))

    def _part(self, place: ShardMetadata, result: TensorMeta, moved: Mapping[int, int]) -> Tensor:
        """What one shard of a result needs of this tensor, on that shard's device."""
        tied = {old: new for old, new in moved.items() if self.shape[old] == result.shape[new]}
        return read(self._shards, project(place, self.shape, tied))

    def _map(self, result: TensorMeta, compute: Callable[[Tensor], Tensor]) -> Self:
        parts = (shard.tensor for shard in self._shards)
        return type(self)(result, self._spec, lambda _: compute(next(parts)))

    def _zip(self, operation: str, right: ShardedTensor) -> Self:
        result = _infer.elementwise(operation, self._impl, right._impl)
        operands = [(operand, _aligned(operand.ndim, len(result.shape))) for operand in (self, right)]
        return self._combine(result, getattr(Tensor, operation), operands)

    def _combine(
        self,
        result: TensorMeta,
        compute: Callable[..., Tensor],
        operands: Sequence[tuple[ShardedTensor, Mapping[int, int]]],
    ) -> Self:
        """Computes each shard of a result from parts of the operands, each given with where its dimensions go."""
        return type(self)(
            result,
            _result_spec(result, operands),
            lambda place: compute(*[operand._part(place, result, moved) for operand, moved in operands]),
        )

    def _reduce(self, result: TensorMeta, axes: Shape, finish: Callable[[Tensor], Tensor]) -> Self:
        """Sums each shard where it lies, so that only partial sums travel."""
        keepdim = len(result.shape) == self.ndim
        kept = [axis for axis in range(self.ndim) if axis not in axes]
        moved = {axis: axis if keepdim else rank for rank, axis in enumerate(kept)}
        partials = [
            Shard(
                tensor.to(result.dtype).sum(axes, keepdim, dtype=accumulator(result.dtype)),
                project(place, result.shape, {new: old for old, new in moved.items()}),
            )
            for tensor, place in self._shards
        ]
        spec = _result_spec(result, [(self, moved)])
        return type(self)(result, spec, lambda place: finish(assemble(partials, place, add=True)).to(result.dtype))


def _aligned(ndim: int, result_ndim: int) -> dict[int, int]:
    """Where broadcasting puts each of `ndim` dimensions."""
    return {axis: axis + result_ndim - ndim for axis in range(ndim)}


def _result_spec(result: TensorMeta, operands: Sequence[tuple[ShardedTensor, Mapping[int, int]]]) -> ShardingSpec:
    """Keeps the cuts of the most finely cut operand that can keep them."""
    ranked = sorted(operands, key=lambda operand: -len(operand[0]._shards))
    finest = ranked[0][0]
    for operand, moved in ranked:
        spec = _specs.carried_over(operand._spec, operand._impl, result, moved)
        # An operand in one piece, such as a number, must not pull a sharded result together.
        if spec is not None and (operand is finest or len(operand._shards) > 1):
            return spec
    return _specs.recut(finest._spec, result)
