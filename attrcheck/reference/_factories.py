"""Functions that make eager tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from ._device import Device
from ._dims import unpack_sizes
from ._dtypes import DEFAULT_FLOAT, NUMPY_DTYPES, DType, checked_dtype, from_numpy, promote
from ._eager import Tensor, filled
from ._meta import declare
from ._strides import preserved


def tensor(
    data: Any,
    *,
    names: Sequence[str | None] | None = None,
    dtype: DType | None = None,
    device: Device | str | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Copies a number, nested lists, an array or a tensor. Python floats become float32, and ints int64."""
    if isinstance(data, Tensor):
        device = data.device if device is None else device
        names = data.names if names is None else names
        data = data.numpy(force=True)
    values = np.asarray(data)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"tensor() takes real numbers of at most 64 bits, but found NumPy's {values.dtype}")
    dtype = _natural_dtype(data) if dtype is None else checked_dtype(dtype, DEFAULT_FLOAT)
    meta = declare(values.shape, dtype, device, names, requires_grad, pin_memory)
    if isinstance(data, np.ndarray):
        strides = tuple(abs(stride) // values.itemsize for stride in values.strides)
        return filled(meta._replace(strides=preserved(meta.shape, strides)), values)
    try:
        with np.errstate(all="ignore"):
            return filled(meta, np.array(data, NUMPY_DTYPES[dtype]))
    except OverflowError as error:
        raise RuntimeError(f"A value does not fit in {dtype}: {error}") from None


def empty(
    *size: int | Sequence[int],
    names: Sequence[str | None] | None = None,
    dtype: DType | None = None,
    device: Device | str | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """A tensor of uninitialised memory."""
    return filled(declare(unpack_sizes(size), dtype, device, names, requires_grad, pin_memory), None)


def zeros(
    *size: int | Sequence[int],
    names: Sequence[str | None] | None = None,
    dtype: DType | None = None,
    device: Device | str | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    return filled(declare(unpack_sizes(size), dtype, device, names, requires_grad, pin_memory), np.array(0))


def ones(
    *size: int | Sequence[int],
    names: Sequence[str | None] | None = None,
    dtype: DType | None = None,
    device: Device | str | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    return filled(declare(unpack_sizes(size), dtype, device, names, requires_grad, pin_memory), np.array(1))


def _natural_dtype(data: Any) -> DType:
    if type(data) is float:
        return DEFAULT_FLOAT
    if not isinstance(data, Sequence):
        return from_numpy(np.asarray(data).dtype)
    # Python numbers of one type share a dtype, so one of each is enough to look at.
    samples = {type(item) if isinstance(item, int | float) else id(item): item for item in data}
    return reduce(promote, map(_natural_dtype, samples.values())) if samples else DEFAULT_FLOAT
