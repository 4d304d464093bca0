"""What each operation's result looks like, and which calls are errors. Every twin asks here before it works."""

from __future__ import annotations

from functools import lru_cache

from . import _dims, _strides
from ._device import META, Device, common_device
from ._dims import Dim, Dims, Shape
from ._dtypes import DType, category, checked_dtype, floating, promote
from ._meta import TensorMeta, declare


# Cached because a loop repeats a few shapes, and working out strides costs more than a small addition.
@lru_cache(maxsize=1024)
def elementwise(operation: str, left: TensorMeta, right: TensorMeta) -> TensorMeta:
    device = common_device(left.device, right.device)
    if operation == "sub":
        _refuse_bool(operation, left, right)
    dtype = _result_type(left, right)
    if operation == "div":
        dtype = floating(dtype)
        if left.is_number:
            # PyTorch takes the reciprocal first, and the result's strides follow that.
            right = unary("reciprocal", right)
    shape = _dims.broadcast_shapes(left.shape, right.shape)
    strides = _strides.elementwise(shape, [_geometry_as(dtype, left), _geometry_as(dtype, right)])
    names = _dims.broadcast_names(left.names, right.names)
    return TensorMeta(shape, strides, dtype, device, names, left.requires_grad or right.requires_grad)


def unary(operation: str, source: TensorMeta) -> TensorMeta:
    dtype = floating(source.dtype)
    if operation in ("neg", "abs"):
        _refuse_bool(operation, source)
        dtype = source.dtype
    strides = _strides.elementwise(source.shape, [_geometry_as(dtype, source)])
    return source._replace(strides=strides, dtype=dtype, pin_memory=False)


def matmul(left: TensorMeta, right: TensorMeta) -> TensorMeta:
    if left.is_number or right.is_number:
        raise TypeError("matmul takes two tensors, not a number")
    device = common_device(left.device, right.device)
    if not left.shape or not right.shape:
        raise RuntimeError(f"matmul needs a dimension on each side, but got shapes {left.shape} and {right.shape}")
    if left.dtype is not right.dtype:
        raise RuntimeError(f"matmul needs the same dtype on both sides, but got {left.dtype} and {right.dtype}")
    _refuse_bool("matmul", left)
    if left.shape[-1] != right.shape[-2:][0]:
        raise RuntimeError(f"Shapes {left.shape} and {right.shape} cannot be multiplied")
    rows = slice(-2, -1)
    columns = slice(-1, None) if len(right.shape) > 1 else slice(0)
    shape = _dims.broadcast_shapes(left.shape[:-2], right.shape[:-2]) + left.shape[rows] + right.shape[columns]
    names = _dims.broadcast_names(left.names[:-2], right.names[:-2]) + left.names[rows] + right.names[columns]
    return declare(shape, left.dtype, device, names, left.requires_grad or right.requires_grad)


def reduction(
    operation: str, source: TensorMeta, dim: Dims, keepdim: bool, dtype: DType | None
) -> tuple[TensorMeta, Shape]:
    """The result of `sum` or `mean`, and the positions of the dimensions that it covers."""
    if not isinstance(keepdim, bool):
        raise TypeError(f"keepdim must be a bool, not {type(keepdim).__name__}")
    axes = _dims.positions(dim, source.names)
    widens = operation == "sum" and not source.dtype.is_floating_point
    dtype = checked_dtype(dtype, DType.int64 if widens else source.dtype)
    if operation == "mean" and not dtype.is_floating_point:
        raise RuntimeError(f"mean needs a floating point dtype, but got {dtype}")
    kept = [axis for axis in range(len(source.shape)) if keepdim or axis not in axes]
    shape = tuple(1 if axis in axes else source.shape[axis] for axis in kept)
    names = [source.names[axis] for axis in kept]
    return declare(shape, dtype, source.device, names, source.requires_grad and dtype.is_floating_point), axes


def reshape(source: TensorMeta, wanted: Shape) -> tuple[TensorMeta, bool]:
    """The result, and whether it is a view."""
    shape = _dims.resolve_reshape(source.shape, wanted)
    moved = {new: source.names[old] for old, new in _dims.surviving_dims(source.shape, shape).items()}
    names = tuple(moved.get(axis) for axis in range(len(shape)))
    strides = _strides.viewed(source.shape, source.strides, shape)
    if strides is None:
        return declare(shape, source.dtype, source.device, names, source.requires_grad), False
    return source._replace(shape=shape, strides=strides, names=names), True


def transpose(source: TensorMeta, dim0: Dim, dim1: Dim) -> TensorMeta:
    axes = [_dims.position(dim, source.names, allow_scalar=True) for dim in (dim0, dim1)]
    shape, strides, names = (_dims.swapped(items, *axes) for items in (source.shape, source.strides, source.names))
    return source._replace(shape=shape, strides=strides, names=names)


def contiguous(source: TensorMeta) -> TensorMeta:
    return source._replace(strides=_strides.row_major(source.shape), pin_memory=False)


def clone(source: TensorMeta) -> TensorMeta:
    return source._replace(strides=_strides.preserved(source.shape, source.strides), pin_memory=False)


def to(source: TensorMeta, device: Device, dtype: DType) -> TensorMeta:
    if source.device == META and device != META:
        raise RuntimeError(f"Cannot copy a meta tensor to {device}: it has no data")
    requires_grad = source.requires_grad and dtype.is_floating_point
    return clone(source)._replace(device=device, dtype=dtype, requires_grad=requires_grad)


def check_assignment(target: TensorMeta, value: TensorMeta) -> None:
    """The value must broadcast to the target, less any leading dimensions of size 1."""
    padded = (1,) * (len(value.shape) - len(target.shape)) + target.shape
    if _dims.broadcast_shapes(padded, value.shape) != padded:
        raise RuntimeError(f"Cannot assign a value of shape {value.shape} to a selection of shape {target.shape}")
    _dims.broadcast_names(target.names, value.names)


def _refuse_bool(operation: str, *operands: TensorMeta) -> None:
    if any(operand.dtype is DType.bool for operand in operands):
        raise RuntimeError(f"{operation} is not supported for bool; convert with to() first")


def _result_type(left: TensorMeta, right: TensorMeta) -> DType:
    """Within a category, a tensor with dimensions outranks one without, which outranks a number."""
    if _standing(left) == _standing(right):
        return promote(left.dtype, right.dtype)
    lesser, greater = sorted((left, right), key=_standing)
    if category(lesser.dtype) <= category(greater.dtype):
        return greater.dtype
    return floating(greater.dtype) if lesser.is_number and lesser.dtype.is_floating_point else lesser.dtype


def _standing(operand: TensorMeta) -> int:
    return 0 if operand.is_number else 1 + bool(operand.shape)


def _geometry_as(dtype: DType, operand: TensorMeta) -> tuple[Shape, Shape]:
    # PyTorch casts an operand by copying it, and the result's strides follow the copy.
    return operand.shape, operand.strides if operand.dtype is dtype else clone(operand).strides
