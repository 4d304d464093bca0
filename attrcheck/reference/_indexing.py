"""Reads what stands between a tensor's square brackets."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np

from ._dims import Names
from ._kernels import Array
from ._meta import TensorMeta, declare


class Selection(NamedTuple):
    """A strided view, and the lists and masks, if any, that then pick from it."""

    view: TensorMeta
    offset: int
    picks: tuple[Array | slice, ...] | None

    def result(self) -> TensorMeta:
        if self.picks is None:
            return self.view
        # One broadcast byte stands in for the data, so that this works on meta too.
        shape = np.broadcast_to(np.False_, self.view.shape)[self.picks].shape
        names = _picked_names(self.view.names, self.picks, len(shape))
        return declare(shape, self.view.dtype, self.view.device, names, self.view.requires_grad)


def select(source: TensorMeta, indices: tuple[Any, ...]) -> Selection:
    """Applies integers, slices and None first, as PyTorch does; NumPy would treat integers as lists."""
    remaining = list(zip(source.shape, source.strides, source.names, strict=True))
    kept: list[tuple[int, int, str | None]] = []
    picks: list[Array | slice] = []
    offset = 0
    for index in _spelled_out([_normalised(index) for index in indices], len(remaining)):
        if isinstance(index, np.ndarray):
            kept += [remaining.pop(0) for _ in range(_dims_taken(index))]
            picks.append(index)
        elif index is None:
            kept.append((1, remaining[0][0] * remaining[0][1] if remaining else 1, None))
            picks.append(slice(None))
        elif isinstance(index, slice):
            size, stride, name = remaining.pop(0)
            start, stop, step = index.indices(size)
            if step < 0:
                raise ValueError("A slice's step must be greater than zero")
            kept.append((len(range(start, stop, step)), stride * step, name))
            picks.append(slice(None))
            offset += start * stride
        else:
            size, stride, _ = remaining.pop(0)
            if not -size <= index < size:
                raise IndexError(f"Index {index} is out of bounds for a dimension of size {size}")
            offset += index % size * stride
    shape, strides, names = zip(*kept, strict=True) if kept else ((), (), ())
    view = source._replace(shape=shape, strides=strides, names=names)
    return Selection(view, offset, tuple(picks) if any(isinstance(pick, np.ndarray) for pick in picks) else None)


def _normalised(index: Any) -> Any:
    if index is None or index is Ellipsis or isinstance(index, slice):
        return index
    array = np.asarray(index)
    if array.size == 0 and isinstance(index, list | tuple):
        return array.astype(np.int64)
    if array.dtype.kind not in "bi":
        raise IndexError(f"An index is an int, a slice, None, ..., or holds signed ints or bools; got {index!r}")
    return operator.index(array) if array.ndim == 0 and array.dtype.kind == "i" else array


def _dims_taken(index: Any) -> int:
    if isinstance(index, np.ndarray) and index.dtype.kind == "b":
        return int(index.ndim)
    return int(index is not None and index is not Ellipsis)


def _spelled_out(indices: list[Any], ndim: int) -> list[Any]:
    """Puts whole slices in place of `...`, or at the end."""
    spare = ndim - sum(map(_dims_taken, indices))
    if spare < 0:
        raise IndexError(f"Too many indices for a tensor of {ndim} dimensions")
    ellipses = [place for place, index in enumerate(indices) if index is Ellipsis]
    if len(ellipses) > 1:
        raise IndexError("An index can hold only one ellipsis")
    place = ellipses[0] if ellipses else len(indices)
    return [*indices[:place], *[slice(None)] * spare, *indices[place + 1 :]]


def _picked_names(names: Names, picks: tuple[Array | slice, ...], ndim: int) -> Names:
    """Untouched dimensions keep their names. Picked ones stay in place if they are neighbours, else come first."""
    untouched, places, axis = [], [], 0
    for place, pick in enumerate(picks):
        if isinstance(pick, slice):
            untouched.append(names[axis])
        else:
            places.append(place)
        axis += _dims_taken(pick)
    start = places[0] if places[-1] - places[0] + 1 == len(places) else 0
    return (*untouched[:start], *[None] * (ndim - len(untouched)), *untouched[start:])
