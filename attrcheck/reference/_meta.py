"""All that can be known of a tensor without its data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ._device import Device, as_device
from ._dims import Names, Shape, checked_names
from ._dtypes import DEFAULT_FLOAT, DType, Layout, checked_dtype
from ._strides import row_major


class TensorMeta(NamedTuple):
    shape: Shape
    strides: Shape
    dtype: DType
    device: Device
    names: Names
    requires_grad: bool = False
    pin_memory: bool = False
    # A Python number dressed as a tensor: it has the least say in type promotion.
    is_number: bool = False

    @property
    def layout(self) -> Layout:
        return Layout.strided

    def plain(self) -> TensorMeta:
        return self._replace(names=(None,) * len(self.shape), requires_grad=False)


def declare(
    shape: Shape,
    dtype: DType | None,
    device: Device | str | None,
    names: Sequence[str | None] | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> TensorMeta:
    """Checks what a caller asks of a new tensor, and describes it."""
    dtype = checked_dtype(dtype, DEFAULT_FLOAT)
    if any(size < 0 for size in shape):
        raise RuntimeError(f"Cannot make a tensor with a negative dimension: {shape}")
    if requires_grad and not dtype.is_floating_point:
        raise RuntimeError(f"Only floating point tensors can require gradients, not {dtype}")
    names = checked_names(names, len(shape))
    return TensorMeta(shape, row_major(shape), dtype, as_device(device), names, bool(requires_grad), bool(pin_memory))
