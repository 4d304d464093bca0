"""Functions that make sharded tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from . import _factories
from ._dims import unpack_sizes
from ._dtypes import DType
from ._eager import Tensor
from ._infer import to
from ._meta import TensorMeta, declare
from ._sharded_tensor import ShardedTensor
from ._shards import Shard, assemble
from ._specs import ShardingSpec, home_device, whole

__all__ = ["empty", "ones", "shard", "zeros"]


def shard(tensor: Tensor, spec: ShardingSpec) -> ShardedTensor:
    """Copies `tensor` into the shards that `spec` describes."""
    if not isinstance(tensor, Tensor):
        raise TypeError(f"shard() takes a Tensor, not {type(tensor).__name__}")
    meta = tensor._meta
    source = [Shard(tensor._view(meta.plain()), whole(meta))]
    return ShardedTensor(to(meta, home_device(spec), meta.dtype), spec, lambda place: assemble(source, place))


def empty(
    spec: ShardingSpec,
    *size: int | Sequence[int],
    dtype: DType | None = None,
    names: Sequence[str | None] | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> ShardedTensor:
    """A sharded tensor of uninitialised memory."""
    meta = declare(unpack_sizes(size), dtype, home_device(spec), names, requires_grad, pin_memory)
    return _from_factory(_factories.empty, spec, meta)


def zeros(
    spec: ShardingSpec,
    *size: int | Sequence[int],
    dtype: DType | None = None,
    names: Sequence[str | None] | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> ShardedTensor:
    meta = declare(unpack_sizes(size), dtype, home_device(spec), names, requires_grad, pin_memory)
    return _from_factory(_factories.zeros, spec, meta)


def ones(
    spec: ShardingSpec,
    *size: int | Sequence[int],
    dtype: DType | None = None,
    names: Sequence[str | None] | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> ShardedTensor:
    meta = declare(unpack_sizes(size), dtype, home_device(spec), names, requires_grad, pin_memory)
    return _from_factory(_factories.ones, spec, meta)


def _from_factory(factory: Callable[..., Tensor], spec: ShardingSpec, meta: TensorMeta) -> ShardedTensor:
    return ShardedTensor(
        meta,
        spec,
        lambda place: factory(place.shard_sizes, dtype=meta.dtype, device=place.placement, pin_memory=meta.pin_memory),
    )
