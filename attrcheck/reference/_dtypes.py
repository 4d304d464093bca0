"""Element types, and PyTorch's rules for mixing them."""

from __future__ import annotations

import enum
from typing import Any

import numpy as np


class DType(enum.Enum):
    """An element type. Members are listed from narrowest to widest, which promotion relies on."""

    bool = "bool"
    uint8 = "uint8"
    int8 = "int8"
    int16 = "int16"
    int32 = "int32"
    int64 = "int64"
    float16 = "float16"
    float32 = "float32"
    float64 = "float64"

    def __init__(self, name: str) -> None:
        self.itemsize: int = np.dtype(name).itemsize
        self.is_floating_point = name.startswith("float")

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__
    # Every operation hashes dtypes several times, and Enum's own hash is written in Python.
    __hash__ = object.__hash__


class Layout(enum.Enum):
    """How elements are arranged in memory. There are no sparse layouts."""

    strided = "strided"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


DEFAULT_FLOAT = DType.float32
NUMPY_DTYPES: dict[DType, np.dtype[Any]] = {dtype: np.dtype(dtype.name) for dtype in DType}
_WIDTH_ORDER = list(DType)


def checked_dtype(dtype: object, default: DType) -> DType:
    if dtype is None:
        return default
    if not isinstance(dtype, DType):
        raise TypeError(f"dtype must be one of {_WIDTH_ORDER} from attrcheck.reference, not {dtype!r}")
    return dtype


def from_numpy(dtype: np.dtype[Any]) -> DType:
    if dtype.name not in DType.__members__:
        raise TypeError(f"Cannot make a tensor of NumPy's {dtype}; the dtypes are {_WIDTH_ORDER}")
    return DType[dtype.name]


def category(dtype: DType) -> int:
    """Ranks booleans below integers, and integers below floats."""
    return 2 if dtype.is_floating_point else int(dtype is not DType.bool)


def promote(first: DType, second: DType) -> DType:
    """The result type of two operands of equal standing."""
    if {first, second} == {DType.uint8, DType.int8}:
        return DType.int16
    return max(first, second, key=_WIDTH_ORDER.index)


def floating(dtype: DType) -> DType:
    return dtype if dtype.is_floating_point else DEFAULT_FLOAT


def accumulator(dtype: DType) -> DType:
    """What sums are added up in: wide enough that the order of the terms hardly matters."""
    return DType.float64 if dtype.is_floating_point else dtype
