"""The twins' methods as functions. Each takes a `Tensor`, a `Value` or a `ShardedTensor` first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar, cast, overload

from ._dims import Dim, Dims, Shape
from ._dtypes import DType
from ._twin import EVERY_DIM, Destination, EveryDim, Operand, Twin

__all__ = [
    "abs",
    "add",
    "clone",
    "contiguous",
    "div",
    "exp",
    "get_device_index",
    "get_device_type",
    "get_dtype",
    "get_rank",
    "get_shape",
    "matmul",
    "mean",
    "mul",
    "neg",
    "reshape",
    "size",
    "stride",
    "sub",
    "sum",
    "to",
    "transpose",
]

AnyTwin = TypeVar("AnyTwin", bound=Twin)


def get_dtype(input: Twin) -> DType:
    return input.get_dtype()


def get_device_type(input: Twin) -> str:
    return input.get_device_type()


def get_device_index(input: Twin) -> int:
    return input.get_device_index()


def get_rank(input: Twin) -> int:
    return input.get_rank()


def get_shape(input: Twin) -> Shape:
    return input.get_shape()


@overload
def size(input: Twin) -> Shape: ...
@overload
def size(input: Twin, dim: Dim) -> int: ...
def size(input: Twin, dim: Dim | EveryDim = EVERY_DIM) -> Shape | int:
    return input.size() if dim is EVERY_DIM else input.size(dim)


@overload
def stride(input: Twin) -> Shape: ...
@overload
def stride(input: Twin, dim: Dim) -> int: ...
def stride(input: Twin, dim: Dim | EveryDim = EVERY_DIM) -> Shape | int:
    return input.stride() if dim is EVERY_DIM else input.stride(dim)


def add(input: AnyTwin, other: Operand) -> AnyTwin:
    return _receiver(input, other).add(other)


def sub(input: AnyTwin, other: Operand) -> AnyTwin:
    return _receiver(input, other).sub(other)


def mul(input: AnyTwin, other: Operand) -> AnyTwin:
    return _receiver(input, other).mul(other)


def div(input: AnyTwin, other: Operand) -> AnyTwin:
    return _receiver(input, other).div(other)


def matmul(input: AnyTwin, other: Twin) -> AnyTwin:
    return _receiver(input, other).matmul(other)


def neg(input: AnyTwin) -> AnyTwin:
    return input.neg()


def abs(input: AnyTwin) -> AnyTwin:
    return input.abs()


def exp(input: AnyTwin) -> AnyTwin:
    return input.exp()


def sum(input: AnyTwin, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> AnyTwin:
    return input.sum(dim, keepdim, dtype=dtype)


def mean(input: AnyTwin, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> AnyTwin:
    return input.mean(dim, keepdim, dtype=dtype)


def reshape(input: AnyTwin, *shape: int | Sequence[int]) -> AnyTwin:
    return input.reshape(*shape)


def transpose(input: AnyTwin, dim0: Dim, dim1: Dim) -> AnyTwin:
    return input.transpose(dim0, dim1)


def contiguous(input: AnyTwin) -> AnyTwin:
    return input.contiguous()


def clone(input: AnyTwin) -> AnyTwin:
    return input.clone()


def to(
    input: AnyTwin,
    device: Destination = None,
    dtype: DType | None = None,
    non_blocking: bool = False,
    copy: bool = False,
) -> AnyTwin:
    return input.to(device, dtype, non_blocking, copy)


def _receiver(input: AnyTwin, other: Operand) -> AnyTwin:
    """As with an operator, a number or an eager tensor on the left joins the twin on the right."""
    if isinstance(input, Twin) and input._accepts(other):
        return input
    if isinstance(other, Twin):
        return cast(AnyTwin, other._lift(input))
    raise TypeError(f"Cannot combine operands of types {type(input).__name__} and {type(other).__name__}")
