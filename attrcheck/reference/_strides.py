"""Which strides, in elements, PyTorch gives to the result of an operation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from ._dims import Shape

_CHANNELS_LAST = (1, 3, 2, 0)


def packed(shape: Shape, innermost_first: Iterable[int]) -> Shape:
    strides = [0] * len(shape)
    step = 1
    for axis in innermost_first:
        strides[axis] = step
        step *= shape[axis]
    return tuple(strides)


def row_major(shape: Shape) -> Shape:
    return packed(_at_least_one(shape), reversed(range(len(shape))))


def is_contiguous(shape: Shape, strides: Shape) -> bool:
    return 0 in shape or _is_packed(shape, strides, reversed(range(len(shape))))


def preserved(shape: Shape, strides: Shape) -> Shape:
    """Strides for a copy: the same order in memory, with any gaps closed."""
    if _is_dense(shape, strides):
        return strides
    return packed(shape, _memory_order(shape, [strides]))


def elementwise(shape: Shape, operands: Sequence[tuple[Shape, Shape]]) -> Shape:
    """Strides for a result of `shape` that follow its operands, each a shape and strides. The first has most say."""
    if all(sizes == shape for sizes, _ in operands):
        layouts = [strides for _, strides in operands]
        if all(is_contiguous(shape, strides) for strides in layouts):
            return row_major(shape)
        if len(shape) == 4 and all(_is_packed(shape, strides, _CHANNELS_LAST) for strides in layouts):
            return packed(shape, _CHANNELS_LAST)
        if len(set(layouts)) == 1 and _is_dense(shape, layouts[0]):
            return layouts[0]
    order = _memory_order(shape, [_stretched(shape, *operand) for operand in operands])
    return row_major(shape) if order == sorted(order, reverse=True) else packed(shape, order)


def viewed(shape: Shape, strides: Shape, new_shape: Shape) -> Shape | None:
    """Strides that show the same memory as `new_shape`, or None if that takes a copy."""
    if 0 in shape:
        return strides if new_shape == shape else row_major(new_shape)
    pending = list(new_shape)
    found: list[int] = []
    for length, step in _even_runs(shape, strides):
        covered = 1
        while pending and (covered < length or pending[-1] == 1):
            found.append(covered * step)
            covered *= pending.pop()
        if covered != length:
            return None
    return tuple(reversed(found))


def span(shape: Shape, strides: Shape) -> int:
    """How many elements lie from a view's first to its last."""
    if prod(shape) == 0:
        return 0
    return 1 + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))


def _at_least_one(shape: Shape) -> Shape:
    return tuple(max(size, 1) for size in shape)


def _is_packed(shape: Shape, strides: Shape, innermost_first: Iterable[int]) -> bool:
    expected = packed(shape, innermost_first)
    return all(size == 1 or stride == wanted for size, stride, wanted in zip(shape, strides, expected, strict=True))


def _is_dense(shape: Shape, strides: Shape) -> bool:
    return 0 in shape or _is_packed(shape, strides, sorted(range(len(shape)), key=strides.__getitem__))


def _stretched(target: Shape, shape: Shape, strides: Shape) -> Shape:
    added = len(target) - len(shape)
    kept = (
        stride if size == wanted else 0 for size, stride, wanted in zip(shape, strides, target[added:], strict=True)
    )
    return (0,) * added + tuple(kept)


def _even_runs(shape: Shape, strides: Shape) -> list[tuple[int, int]]:
    """Merges neighbouring dimensions that step evenly through memory: (length, step), innermost first."""
    runs = [(1, strides[-1] if strides else 1)]
    for size, stride in zip(reversed(shape), reversed(strides), strict=True):
        length, step = runs[-1]
        if size == 1 or stride == length * step:
            runs[-1] = (length * size, step)
        else:
            runs.append((size, stride))
    return runs


def _memory_order(shape: Shape, layouts: Sequence[Shape]) -> list[int]:
    """The dimensions, innermost first. Broadcasting leaves some pairs unordered, so `sorted` will not do."""
    order = list(reversed(range(len(shape))))
    for start in range(1, len(order)):
        moving = start
        for earlier in reversed(range(start)):
            outside = _lies_outside(order[earlier], order[moving], shape, layouts)
            if outside:
                order[earlier], order[moving] = order[moving], order[earlier]
                moving = earlier
            elif outside is not None:
                break
    return order


def _lies_outside(axis: int, other: int, shape: Shape, layouts: Sequence[Shape]) -> bool | None:
    for strides in layouts:
        if 0 in (strides[axis], strides[other]):
            continue
        if strides[axis] != strides[other]:
            return strides[axis] > strides[other]
        if shape[axis] > shape[other]:
            return True
    return None
