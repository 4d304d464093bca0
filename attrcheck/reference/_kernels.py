"""The arithmetic itself. Each kernel fills `out`, whose dtype says what to compute in."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._dims import Shape
from ._dtypes import NUMPY_DTYPES, accumulator, from_numpy

Array: TypeAlias = NDArray[Any]


# Overflow and division by zero give inf and nan quietly, as in PyTorch.
@np.errstate(all="ignore")
def run(kernel: Callable[..., None], *arrays: Array) -> None:
    kernel(*arrays)


def _apply(ufunc: np.ufunc, out: Array, *operands: Array) -> None:
    ufunc(*operands, out=out, dtype=out.dtype, casting="unsafe")


def _scale(ufunc: np.ufunc, out: Array, *operands: Array) -> None:
    """Multiplies or divides. As in PyTorch, a factor need not fit in float16 as long as the result does."""
    if out.dtype == np.float16 and any(operand.ndim == 0 for operand in operands):
        rounded = [operand.astype(np.float16) if operand.ndim else operand for operand in operands]
        ufunc(*rounded, out=out, dtype=np.float32, casting="unsafe")
    else:
        _apply(ufunc, out, *operands)


add = partial(_apply, np.add)
subtract = partial(_apply, np.subtract)
multiply = partial(_scale, np.multiply)
divide = partial(_scale, np.divide)
matmul = partial(_apply, np.matmul)
negative = partial(_apply, np.negative)
absolute = partial(_apply, np.absolute)
exp = partial(_apply, np.exp)


def copy(out: Array, source: Array) -> None:
    np.copyto(out, source, casting="unsafe")


def total(axes: Shape, out: Array, source: Array) -> None:
    copy(out, _wide_sum(axes, out, source))


def average(axes: Shape, out: Array, source: Array) -> None:
    copy(out, _wide_sum(axes, out, source) / prod(source.shape[axis] for axis in axes))


def _wide_sum(axes: Shape, out: Array, source: Array) -> Array:
    wide = NUMPY_DTYPES[accumulator(from_numpy(out.dtype))]
    return np.reshape(source.astype(out.dtype, copy=False).sum(axes, dtype=wide), out.shape)


def assign(target: Array, picks: tuple[Array | slice, ...] | None, values: Array) -> None:
    with np.errstate(all="ignore"):
        # Where the two sides overlap, read every value before writing any.
        values = values.astype(target.dtype, copy=np.may_share_memory(target, values))
    rank = target.ndim if picks is None else target[picks].ndim
    target[... if picks is None else picks] = values.reshape(values.shape[max(values.ndim - rank, 0) :])
