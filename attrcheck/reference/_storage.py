"""The memory that tensors view."""

from __future__ import annotations

import operator

import numpy as np
from numpy.typing import NDArray

from ._device import Device, as_device


class Storage:
    """A fixed run of uninitialised bytes that stays on one device. On `meta` it has a length but no memory."""

    __slots__ = ("_bytes", "_device", "_nbytes", "_pinned")

    def __init__(self, nbytes: int = 0, device: Device | str | None = None, *, pin_memory: bool = False) -> None:
        self._nbytes = operator.index(nbytes)
        self._device = as_device(device)
        self._pinned = bool(pin_memory)
        has_memory = self._device.type != "meta"
        if self._nbytes < 0:
            raise RuntimeError(f"A storage cannot hold {nbytes} bytes")
        if pin_memory and not has_memory:
            raise RuntimeError("Cannot pin memory on meta, which has none")
        self._bytes: NDArray[np.uint8] = np.empty(self._nbytes if has_memory else 0, np.uint8)

    @property
    def device(self) -> Device:
        return self._device

    def nbytes(self) -> int:
        return self._nbytes

    def is_pinned(self) -> bool:
        return self._pinned

    def data_ptr(self) -> int:
        """The address of the first byte, or 0 where there is none."""
        return self._bytes.ctypes.data if self._bytes.size else 0

    def __repr__(self) -> str:
        return f"Storage({self._nbytes}, device='{self._device}')"
