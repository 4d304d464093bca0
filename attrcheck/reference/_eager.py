"""The eager twin."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from . import _infer, _kernels, _strides
from ._device import META, Device, common_device
from ._dims import Dim, Dims, checked_names, integer, integers, unpack_sizes
from ._dtypes import DEFAULT_FLOAT, DType
from ._impl import TensorImpl, allocate, as_array, describe, view
from ._indexing import Selection, select
from ._kernels import Array
from ._meta import TensorMeta
from ._storage import Storage
from ._twin import NUMBER_TYPES, Destination, Number, Operand, Twin, destination, refused_operand, summary

if TYPE_CHECKING:
    from typing_extensions import Self

_DLPACK_CPU = 1


class Tensor(Twin):
    """A strided view of memory that computes at once. `Tensor()` is an undefined tensor, with no device."""

    __slots__ = ("_impl",)
    _impl: TensorImpl

    def __init__(self, impl: TensorImpl | None = None) -> None:
        if impl is not None and not isinstance(impl, TensorImpl):
            raise TypeError(f"Tensor takes a TensorImpl, not {type(impl).__name__}; tensor() makes one from data")
        self._impl = TensorImpl.without_storage(DEFAULT_FLOAT, None) if impl is None else impl

    def add(self, other: Operand) -> Self:
        return self._elementwise("add", _kernels.add, other)

    def sub(self, other: Operand) -> Self:
        return self._elementwise("sub", _kernels.subtract, other)

    def mul(self, other: Operand) -> Self:
        return self._elementwise("mul", _kernels.multiply, other)

    def div(self, other: Operand) -> Self:
        return self._elementwise("div", _kernels.divide, other)

    def matmul(self, other: Twin) -> Self:
        right = self._lift(other)
        return self._compute(_infer.matmul(self._meta, right._meta), _kernels.matmul, right)

    def neg(self) -> Self:
        return self._compute(_infer.unary("neg", self._meta), _kernels.negative)

    def abs(self) -> Self:
        return self._compute(_infer.unary("abs", self._meta), _kernels.absolute)

    def exp(self) -> Self:
        return self._compute(_infer.unary("exp", self._meta), _kernels.exp)

    def sum(self, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Self:
        result, axes = _infer.reduction("sum", self._meta, dim, keepdim, dtype)
        return self._compute(result, partial(_kernels.total, axes))

    def mean(self, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Self:
        result, axes = _infer.reduction("mean", self._meta, dim, keepdim, dtype)
        return self._compute(result, partial(_kernels.average, axes))

    def reshape(self, *shape: int | Sequence[int]) -> Self:
        result, is_view = _infer.reshape(self._meta, unpack_sizes(shape))
        return (self if is_view else self.contiguous())._view(result)

    def transpose(self, dim0: Dim, dim1: Dim) -> Self:
        return self._view(_infer.transpose(self._meta, dim0, dim1))

    def contiguous(self) -> Self:
        return self if self.is_contiguous() else self._compute(_infer.contiguous(self._meta), _kernels.copy)

    def clone(self) -> Self:
        return self._compute(_infer.clone(self._meta), _kernels.copy)

    def to(
        self, device: Destination = None, dtype: DType | None = None, non_blocking: bool = False, copy: bool = False
    ) -> Self:
        target = destination(self, device, dtype)
        if target == (self.device, self.dtype) and not copy:
            return self
        return self._compute(_infer.to(self._meta, *target), _kernels.copy)

    def __getitem__(self, indices: Any, /) -> Self:
        selection = self._select(indices)
        base = self._view(selection.view, selection.offset)
        if selection.picks is None:
            return base
        return base._compute(selection.result(), lambda out, source: _kernels.copy(out, source[selection.picks]))

    def __setitem__(self, indices: Any, value: Tensor | Number, /) -> None:
        self._check_writable()
        selection, source = self._select(indices), self._lift(value)
        common_device(self.device, source.device)
        _infer.check_assignment(selection.result(), source._meta)
        if self.device != META:
            target = as_array(view(self._impl, selection.view, selection.offset))
            _kernels.assign(target, selection.picks, as_array(source._impl))
        self._impl.requires_grad |= source.requires_grad and self.dtype.is_floating_point

    @property
    def data(self) -> Self:
        """The same memory, not requiring gradients."""
        return self._view(self._meta._replace(requires_grad=False))

    def numpy(self, *, force: bool = False) -> Array:
        """An array over the same memory. A tensor that requires gradients gives one only by `force`."""
        if self.requires_grad and not force:
            raise RuntimeError("Cannot call numpy() on a tensor that requires grad; use numpy(force=True) or .data")
        return as_array(self._impl)

    def tolist(self) -> Any:
        return as_array(self._impl).tolist()

    def item(self) -> Any:
        if self.numel() != 1:
            raise RuntimeError(f"item() needs a tensor of one element, not of {self.numel()}")
        return as_array(self._impl).item()

    def data_ptr(self) -> int:
        """The address of the first element, or 0 where there is none."""
        if self.numel() == 0 or self.device == META:
            return 0
        return self.storage().data_ptr() + self.storage_offset() * self.element_size()

    def storage(self) -> Storage:
        if self._impl.storage is None:
            raise RuntimeError("This tensor does not have a storage")
        return self._impl.storage

    def storage_offset(self) -> int:
        return self._impl.storage_offset

    def storage_type(self) -> type[Storage]:
        return type(self.storage())

    @overload
    def set_(self, source: Storage | Tensor) -> Self: ...
    @overload
    def set_(self, source: Storage, storage_offset: int, size: Sequence[int], stride: Sequence[int]) -> Self: ...
    def set_(
        self,
        source: Storage | Tensor,
        storage_offset: int | None = None,
        size: Sequence[int] | None = None,
        stride: Sequence[int] | None = None,
    ) -> Self:
        """Views other memory on the same device: a tensor's, a whole storage, or a part of one."""
        self._check_writable()
        if not isinstance(source, Storage | Tensor):
            raise TypeError(f"set_ takes a Storage or a Tensor, not {type(source).__name__}")
        if source.device != self.device:
            raise RuntimeError(f"Cannot set a tensor on {self.device} to a storage on another device, {source.device}")
        if isinstance(source, Storage) and storage_offset is not None and size is not None:
            offset, shape = integer(storage_offset, "storage_offset"), integers(size, "A size")
            strides = _strides.row_major(shape) if stride is None else integers(stride, "A stride")
            self._impl._set_view(source, offset, shape, strides, checked_names(None, len(shape)))
        elif (storage_offset, size, stride) != (None, None, None):
            raise TypeError("set_ takes storage_offset and size together, and only with a Storage")
        elif isinstance(source, Storage):
            self._impl._set_view(source, 0, (source.nbytes() // self.element_size(),), (1,), (None,))
        elif source.dtype is not self.dtype:
            raise RuntimeError(f"Cannot set a tensor of {self.dtype} to one of {source.dtype}")
        else:
            self._impl.share_data(source._impl)
        return self

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.numpy(), dtype=dtype, copy=copy)

    def __dlpack__(
        self,
        *,
        stream: Any = -1,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if self.requires_grad or self.device == META:
            raise BufferError("Cannot export a tensor that requires grad or is on meta")
        if stream not in (None, -1):
            raise BufferError(f"A cpu tensor has no streams, but got stream={stream!r}")
        return self.numpy().__dlpack__(max_version=max_version, dl_device=dl_device, copy=copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        if self.device == META:
            raise BufferError("DLPack has no device for a meta tensor")
        # Every cpu:N is the same host memory to the outside world.
        return _DLPACK_CPU, 0

    def __repr__(self) -> str:
        if self._impl._device is None:
            return "Tensor()"
        values = "..." if self.device == META else np.array2string(as_array(self._impl), separator=", ", prefix=" " * 7)
        return f"Tensor({values}, {summary(self)})"

    @property
    def _meta(self) -> TensorMeta:
        return describe(self._impl)

    def _accepts(self, other: object) -> bool:
        return isinstance(other, (Tensor, NUMBER_TYPES))

    def _lift(self, other: Operand) -> Any:
        if isinstance(other, Tensor):
            return other
        if isinstance(other, NUMBER_TYPES):
            return wrap_number(other, self.device)
        raise refused_operand(self, other)

    def _view(self, meta: TensorMeta, offset: int = 0) -> Self:
        return type(self)(view(self._impl, meta, offset))

    def _compute(self, result: TensorMeta, kernel: Callable[..., None], other: Tensor | None = None) -> Self:
        impl = allocate(result)
        if result.device.type != "meta":
            operands = () if other is None else (as_array(other._impl),)
            _kernels.run(kernel, as_array(impl), as_array(self._impl), *operands)
        return type(self)(impl)

    def _elementwise(self, operation: str, kernel: Callable[..., None], other: Operand) -> Self:
        right = self._lift(other)
        return self._compute(_infer.elementwise(operation, self._meta, right._meta), kernel, right)

    def _select(self, indices: Any) -> Selection:
        return select(self._meta, indices if isinstance(indices, tuple) else (indices,))

    def _check_writable(self) -> None:
        if self._impl._guards_gradient:
            raise RuntimeError("A tensor made with requires_grad=True cannot be changed in place; write to its .data")


def wrap_number(number: Number, device: Device) -> Tensor:
    """A scalar operand as a tensor on `device`, at full precision."""
    if isinstance(number, bool | np.bool_):
        dtype, value = DType.bool, np.array(number)
    elif isinstance(number, int | np.integer):
        dtype, value = DType.int64, np.array(int(number), np.int64)
    else:
        dtype, value = DType.float64, np.array(number)
    return filled(TensorMeta((), (), dtype, device, (), is_number=True), value)


def filled(meta: TensorMeta, values: Array | None) -> Tensor:
    """A new tensor that holds `values`, broadcast and cast, or else whatever its memory held."""
    impl = allocate(meta)
    impl._guards_gradient = meta.requires_grad
    if values is not None and meta.device != META:
        _kernels.assign(as_array(impl), None, values)
    return Tensor(impl)
