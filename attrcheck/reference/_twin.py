"""The members that follow from others, written once for all three twins."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias, Union, overload

import numpy as np

from . import _strides
from ._device import Device, as_device
from ._dims import Dim, Dims, Names, Shape, position
from ._dtypes import DType, Layout, checked_dtype

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._impl import TensorImpl
    from ._meta import TensorMeta

Number: TypeAlias = bool | int | float | np.bool_ | np.integer[Any] | np.floating[Any]
Operand: TypeAlias = Union["Twin", Number]
Destination: TypeAlias = Union["Twin", Device, DType, str, None]

NUMBER_TYPES = (int, float, np.bool_, np.integer, np.floating)


class EveryDim(enum.Enum):
    """The default of `size` and `stride`. None cannot be: it is the name of an unnamed dimension."""

    EVERY_DIM = enum.auto()

    def __repr__(self) -> str:
        return self.name


EVERY_DIM = EveryDim.EVERY_DIM


class Twin:
    """Metadata and operators, built on what each twin defines for itself."""

    __slots__ = ("__weakref__",)

    # Makes NumPy leave `numpy_value * twin` to the reflected operators below.
    __array_priority__ = 1000

    if TYPE_CHECKING:
        # Declared to the type checker alone, so that a twin which lacks one really lacks it.
        @property
        def _impl(self) -> TensorImpl | TensorMeta: ...
        def _accepts(self, other: object) -> bool: ...
        def _lift(self, other: Operand) -> Self: ...
        def add(self, other: Operand) -> Self: ...
        def sub(self, other: Operand) -> Self: ...
        def mul(self, other: Operand) -> Self: ...
        def div(self, other: Operand) -> Self: ...
        def matmul(self, other: Twin) -> Self: ...
        def neg(self) -> Self: ...
        def abs(self) -> Self: ...
        def exp(self) -> Self: ...
        def sum(self, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Self: ...
        def mean(self, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Self: ...
        def reshape(self, *shape: int | Sequence[int]) -> Self: ...
        def transpose(self, dim0: Dim, dim1: Dim) -> Self: ...
        def contiguous(self) -> Self: ...
        def clone(self) -> Self: ...
        def to(
            self, device: Destination = None, dtype: DType | None = None, non_blocking: bool = False, copy: bool = False
        ) -> Self: ...

    @property
    def shape(self) -> Shape:
        return self._impl.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> DType:
        return self._impl.dtype

    @property
    def layout(self) -> Layout:
        return self._impl.layout

    @property
    def device(self) -> Device:
        return self._impl.device

    @property
    def requires_grad(self) -> bool:
        return self._impl.requires_grad

    @property
    def names(self) -> Names:
        return self._impl.names

    @overload
    def size(self) -> Shape: ...
    @overload
    def size(self, dim: Dim) -> int: ...
    def size(self, dim: Dim | EveryDim = EVERY_DIM) -> Shape | int:
        """The shape, or the size of one dimension, given by position or by name."""
        return self.shape if dim is EVERY_DIM else self.shape[position(dim, self.names)]

    @overload
    def stride(self) -> Shape: ...
    @overload
    def stride(self, dim: Dim) -> int: ...
    def stride(self, dim: Dim | EveryDim = EVERY_DIM) -> Shape | int:
        """How many elements apart neighbours lie in memory, along each dimension or along one."""
        strides = self._impl.strides
        return strides if dim is EVERY_DIM else strides[position(dim, self.names)]

    def dim(self) -> int:
        return self.ndim

    def numel(self) -> int:
        return prod(self.shape)

    def nelement(self) -> int:
        return self.numel()

    def element_size(self) -> int:
        return self.dtype.itemsize

    def is_contiguous(self) -> bool:
        return _strides.is_contiguous(self.shape, self._impl.strides)

    def is_pinned(self) -> bool:
        return self._impl.pin_memory

    def get_device(self) -> int:
        """The N of `cpu:N`, or -1 on a device with no index."""
        index = self.device.index
        return -1 if index is None else index

    def get_dtype(self) -> DType:
        return self.dtype

    def get_device_type(self) -> str:
        return self.device.type

    def get_device_index(self) -> int:
        return self.get_device()

    def get_rank(self) -> int:
        return self.ndim

    def get_shape(self) -> Shape:
        return self.shape

    def __neg__(self) -> Self:
        return self.neg()

    def __abs__(self) -> Self:
        return self.abs()

    def __add__(self, other: Operand) -> Self:
        return NotImplemented if self._defers_to(other) else self.add(other)

    def __sub__(self, other: Operand) -> Self:
        return NotImplemented if self._defers_to(other) else self.sub(other)

    def __mul__(self, other: Operand) -> Self:
        return NotImplemented if self._defers_to(other) else self.mul(other)

    def __truediv__(self, other: Operand) -> Self:
        return NotImplemented if self._defers_to(other) else self.div(other)

    def __matmul__(self, other: Twin) -> Self:
        return NotImplemented if self._defers_to(other) else self.matmul(other)

    def __radd__(self, other: Operand) -> Self:
        return self._lift(other).add(self)

    def __rsub__(self, other: Operand) -> Self:
        return self._lift(other).sub(self)

    def __rmul__(self, other: Operand) -> Self:
        return self._lift(other).mul(self)

    def __rtruediv__(self, other: Operand) -> Self:
        return self._lift(other).div(self)

    def __rmatmul__(self, other: Twin) -> Self:
        return self._lift(other).matmul(self)

    def _defers_to(self, other: object) -> bool:
        # Never to an array: NumPy would answer with an array, without the device or the names.
        return not (self._accepts(other) or isinstance(other, np.ndarray))


def refused_operand(twin: Twin, other: object) -> TypeError:
    hint = "; wrap the array in tensor() first" if isinstance(other, np.ndarray) else ""
    return TypeError(f"{type(twin).__name__} cannot take an operand of type {type(other).__name__}{hint}")


def destination(source: Twin, device: Destination, dtype: DType | None) -> tuple[Device, DType]:
    """Reads the arguments of `to`, whose first may be a device, a dtype or a tensor to imitate."""
    if not isinstance(device, DType | Twin):
        return as_device(device, source.device), checked_dtype(dtype, source.dtype)
    if dtype is not None:
        raise TypeError("After a dtype or a tensor, to() takes only non_blocking and copy, by keyword")
    return (source.device, device) if isinstance(device, DType) else (device.device, device.dtype)


def summary(twin: Twin) -> str:
    """The part of a repr that all twins share."""
    parts = [f"shape={twin.shape}", f"dtype={twin.dtype}", f"device='{twin.device}'"]
    if any(twin.names):
        parts.append(f"names={twin.names}")
    if twin.requires_grad:
        parts.append("requires_grad=True")
    return ", ".join(parts)
