"""Sizes, and dimensions by position or by name."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from itertools import zip_longest
from math import prod
from typing import Any, TypeAlias

Shape: TypeAlias = tuple[int, ...]
Names: TypeAlias = tuple[str | None, ...]
Dim: TypeAlias = int | str
Dims: TypeAlias = Dim | Sequence[Dim] | None


def integer(value: Any, what: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{what} must be an int, not {type(value).__name__}")
    return operator.index(value)


def integers(values: Sequence[Any], what: str) -> Shape:
    return tuple(integer(value, what) for value in values)


def unpack_sizes(sizes: Sequence[int | Sequence[int]]) -> Shape:
    """Reads both `f(2, 3)` and `f((2, 3))`."""
    if not sizes:
        raise TypeError("Missing the sizes; pass () for a tensor with no dimensions")
    first = sizes[0]
    return integers(first if len(sizes) == 1 and isinstance(first, Sequence) else sizes, "A size")


def checked_names(names: Sequence[str | None] | None, ndim: int) -> Names:
    if names is None:
        return (None,) * ndim
    if isinstance(names, str):
        raise TypeError(f"names takes one name for each dimension, as in ({names!r},), not a string")
    if len(names) != ndim:
        raise RuntimeError(f"Got {len(names)} names, {list(names)}, for {ndim} dimensions")
    for name in names:
        if name is None:
            continue
        if not (isinstance(name, str) and name.isidentifier()):
            raise RuntimeError(f"A dimension's name must be an identifier or None, not {name!r}")
        if names.count(name) > 1:
            raise RuntimeError(f"Name {name!r} would stand for two dimensions in {list(names)}")
    return tuple(names)


def position(dim: Dim | None, names: Names, *, allow_scalar: bool = False) -> int:
    """Finds a dimension. With `allow_scalar`, a 0-dim tensor answers to 0 and -1, as in PyTorch's operations."""
    if dim is None:
        raise RuntimeError("Please look up dimensions by name or by position, not by None")
    if isinstance(dim, str):
        if dim not in names:
            raise RuntimeError(f"Name {dim!r} not found in {list(names)}")
        return names.index(dim)
    index = integer(dim, "A dimension that is not a name")
    ndim = len(names) or int(allow_scalar)
    if ndim == 0:
        raise IndexError(f"Dimension {index} was asked of a tensor with no dimensions")
    if not -ndim <= index < ndim:
        raise IndexError(f"Dimension out of range: {index} is not in [{-ndim}, {ndim - 1}]")
    return index % ndim


def positions(dims: Dims, names: Names) -> Shape:
    """The dimensions that a reduction covers. Listing none means all."""
    if dims is None:
        dims = ()
    elif isinstance(dims, str) or not isinstance(dims, Sequence):
        dims = (dims,)
    found = [position(dim, names, allow_scalar=True) for dim in dims]
    if len(set(found)) < len(found):
        raise RuntimeError(f"A dimension appears more than once in {list(dims)}")
    return tuple(axis for axis in range(len(names)) if axis in found or not found)


def swapped(items: tuple[Any, ...], first: int, second: int) -> tuple[Any, ...]:
    partner = {first: second, second: first}
    return tuple(items[partner.get(axis, axis)] for axis in range(len(items)))


def broadcast_shapes(left: Shape, right: Shape) -> Shape:
    sizes = []
    for ours, theirs in zip_longest(reversed(left), reversed(right), fillvalue=1):
        if ours != theirs and 1 not in (ours, theirs):
            raise RuntimeError(f"Shapes {left} and {right} do not broadcast: size {ours} must match size {theirs}")
        sizes.append(theirs if ours == 1 else ours)
    return tuple(reversed(sizes))


def broadcast_names(left: Names, right: Names) -> Names:
    """Lines names up from the right; an unnamed dimension takes its partner's name."""
    merged = []
    for ours, theirs in zip_longest(reversed(left), reversed(right)):
        if ours and theirs and ours != theirs:
            raise RuntimeError(f"Names {list(left)} and {list(right)} clash: {ours!r} does not match {theirs!r}")
        merged.append(ours or theirs)
    return checked_names(merged[::-1], len(merged))


def resolve_reshape(old: Shape, wanted: Shape) -> Shape:
    """Fills in a -1 and checks that the number of elements stays the same."""
    if wanted.count(-1) > 1 or any(size < -1 for size in wanted):
        raise RuntimeError(f"Invalid shape {wanted}: one size may be -1, and no other may be negative")
    known = prod(size for size in wanted if size != -1)
    if -1 in wanted and known == 0:
        raise RuntimeError(f"Shape {wanted} is ambiguous: next to a 0, the -1 could be any size")
    shape = tuple(prod(old) // known if size == -1 else size for size in wanted)
    if prod(shape) != prod(old):
        raise RuntimeError(f"Shape {wanted} is invalid for a tensor of {prod(old)} elements")
    return shape


def surviving_dims(old: Shape, new: Shape) -> dict[int, int]:
    """Maps each dimension that a reshape neither splits nor merges to its new position."""
    moved: dict[int, int] = {}
    start = 0
    for source, size in enumerate(old):
        for target in range(start, len(new)):
            if new[target] == size and prod(new[:target]) == prod(old[:source]):
                moved[source], start = target, target + 1
                break
    return moved
