"""The state behind an eager tensor."""

from __future__ import annotations

from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._device import Device, as_device
from ._dims import Names, Shape
from ._dtypes import DEFAULT_FLOAT, NUMPY_DTYPES, DType, Layout, checked_dtype
from ._meta import TensorMeta
from ._storage import Storage
from ._strides import span


class TensorImpl:
    """A strided view of a storage. It caches the storage's device, so only its own methods change the storage."""

    __slots__ = (
        "_device",
        "_guards_gradient",
        "_is_number",
        "_storage",
        "dtype",
        "names",
        "requires_grad",
        "shape",
        "storage_offset",
        "strides",
    )

    def __init__(self, storage: Storage, dtype: DType) -> None:
        self._start(dtype, _checked_storage(storage), storage.device)

    @classmethod
    def without_storage(cls, dtype: DType, device: Device | str | None) -> TensorImpl:
        """An implementation that views nothing yet. With no device either, it is that of an undefined tensor."""
        impl = cls.__new__(cls)
        impl._start(dtype, None, None if device is None else as_device(device))
        return impl

    def _start(self, dtype: DType, storage: Storage | None, device: Device | None) -> None:
        self._storage = storage
        self._device = device
        self._is_number = False
        # True for a tensor made with requires_grad=True and for its views, which PyTorch never changes in place.
        self._guards_gradient = False
        self.dtype = checked_dtype(dtype, DEFAULT_FLOAT)
        self.shape: Shape = (0,)
        self.strides: Shape = (1,)
        self.names: Names = (None,)
        self.storage_offset = 0
        self.requires_grad = False

    @property
    def device(self) -> Device:
        if self._device is None:
            raise RuntimeError("An undefined tensor does not have a device")
        return self._device

    @property
    def storage(self) -> Storage | None:
        return self._storage

    @property
    def layout(self) -> Layout:
        return Layout.strided

    @property
    def pin_memory(self) -> bool:
        return self._storage is not None and self._storage.is_pinned()

    def set_storage(self, storage: Storage) -> None:
        """Views `storage`, on whichever device, with the same shape, strides and offset."""
        self._set_view(_checked_storage(storage), self.storage_offset, self.shape, self.strides, self.names)

    def share_data(self, source: TensorImpl) -> None:
        """Views the elements that `source` views, on its device and with its dtype and names."""
        self._storage, self._device, self.dtype = source._storage, source._device, source.dtype
        self.shape, self.strides, self.names = source.shape, source.strides, source.names
        self.storage_offset = source.storage_offset
        self.requires_grad = self.requires_grad and self.dtype.is_floating_point

    def _set_view(self, storage: Storage, offset: int, shape: Shape, strides: Shape, names: Names) -> None:
        if len(shape) != len(strides) or min((offset, *shape, *strides)) < 0:
            raise RuntimeError(f"Invalid view: offset {offset}, size {shape}, stride {strides}")
        needed = (offset + span(shape, strides)) * self.dtype.itemsize
        if prod(shape) and needed > storage.nbytes():
            raise RuntimeError(f"A view of size {shape} needs {needed} bytes, but the storage has {storage.nbytes()}")
        self._storage, self._device = storage, storage.device
        self.storage_offset, self.shape, self.strides, self.names = offset, shape, strides, names


def _checked_storage(storage: object) -> Storage:
    if not isinstance(storage, Storage):
        raise TypeError(f"Expected a Storage, not {type(storage).__name__}")
    return storage


def describe(impl: TensorImpl) -> TensorMeta:
    return TensorMeta(
        impl.shape,
        impl.strides,
        impl.dtype,
        impl.device,
        impl.names,
        impl.requires_grad,
        impl.pin_memory,
        impl._is_number,
    )


def allocate(meta: TensorMeta) -> TensorImpl:
    """Fresh, uninitialised memory for `meta`, whose strides must leave no gaps."""
    storage = Storage(prod(meta.shape) * meta.dtype.itemsize, meta.device, pin_memory=meta.pin_memory)
    return _dressed(TensorImpl(storage, meta.dtype), meta)


def view(base: TensorImpl, meta: TensorMeta, offset: int = 0) -> TensorImpl:
    """The memory of `base` seen as `meta`, starting `offset` elements further in."""
    impl = TensorImpl.without_storage(meta.dtype, meta.device)
    impl.share_data(base)
    impl.storage_offset += offset
    impl._guards_gradient = base._guards_gradient and meta.requires_grad
    return _dressed(impl, meta)


def _dressed(impl: TensorImpl, meta: TensorMeta) -> TensorImpl:
    impl.shape, impl.strides, impl.names = meta.shape, meta.strides, meta.names
    impl.requires_grad, impl._is_number = meta.requires_grad, meta.is_number
    return impl


def as_array(impl: TensorImpl) -> NDArray[Any]:
    """The elements as a NumPy array over the same memory."""
    if impl.device.type == "meta":
        raise RuntimeError("A meta tensor has no data")
    dtype, itemsize = NUMPY_DTYPES[impl.dtype], impl.dtype.itemsize
    if impl._storage is None or 0 in impl.shape:
        return np.empty(impl.shape, dtype)
    strides = _in_bytes(impl.strides, itemsize)
    return np.ndarray(impl.shape, dtype, impl._storage._bytes, impl.storage_offset * itemsize, strides)


@lru_cache(maxsize=1024)
def _in_bytes(strides: Shape, itemsize: int) -> Shape:
    return tuple(stride * itemsize for stride in strides)
