"""Random tensors, shardings, indices and operations."""

import operator
from itertools import count
from math import prod

import numpy as np
from hypothesis import strategies as st

from attrcheck import reference as ref

DTYPES = ["float32", "float64", "float16", "int64", "int32", "int16", "int8", "uint8", "bool"]

dtypes = st.sampled_from(DTYPES)
shapes = st.lists(st.sampled_from([2, 3, 1, 4, 2, 3, 5, 1, 0]), max_size=4).map(tuple)
numbers = st.sampled_from([2, -3, 0, 300, 0.5, -1.5, 0.0, True, np.float64(0.25), np.float32(2), np.int64(3)])
arithmetic = st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv])
devices = st.sampled_from(["cpu:0", "cpu:1", "cpu:2"])


@st.composite
def arrays(draw, shape=shapes, dtype=dtypes):
    shape, dtype = draw(shape), np.dtype(draw(dtype))
    generator = np.random.default_rng(draw(st.integers(0, 99)))
    values = generator.integers(0 if dtype.kind in "bu" else -4, 2 if dtype.kind == "b" else 5, shape)
    return np.array(values / 2 if dtype.kind == "f" else values, dtype)


@st.composite
def specs(draw, shape):
    """A spec whose tensor lives on plain cpu: its shards are there, or on several devices."""
    if shape and draw(st.booleans()):
        placements = ["cpu:0", "cpu:1", *draw(st.lists(devices, max_size=2))]
        return ref.ChunkShardingSpec(draw(st.integers(-len(shape), len(shape) - 1)), placements)
    boxes = [([0] * len(shape), list(shape))]
    for _ in range(draw(st.integers(0, 3)) if shape else 0):
        offsets, sizes = draw(st.sampled_from(boxes))
        axis = draw(st.integers(0, len(shape) - 1))
        kept = draw(st.integers(0, sizes[axis]))
        rest_offsets, rest_sizes = list(offsets), list(sizes)
        rest_offsets[axis], rest_sizes[axis], sizes[axis] = offsets[axis] + kept, sizes[axis] - kept, kept
        boxes.append((rest_offsets, rest_sizes))
    placements = ("cpu" if rank == 0 else f"cpu:{rank}" for rank in count())
    return ref.EnumerableShardingSpec([ref.ShardMetadata(*box, next(placements)) for box in boxes])


def dims(ndim):
    return st.integers(-max(ndim, 1), max(ndim, 1) - 1)


@st.composite
def broadcastable(draw, shape):
    kept = shape[draw(st.integers(0, len(shape))) :] if draw(st.booleans()) else shape
    sizes = tuple(draw(st.sampled_from([1, 2] if size == 1 else [size, size, 1])) for size in kept)
    return (2, *sizes) if len(kept) == len(shape) < 4 and draw(st.integers(0, 4)) == 4 else sizes


@st.composite
def multipliable(draw, shape):
    inner = shape[-1:]
    return draw(st.sampled_from([(*inner, 3), inner, (*draw(broadcastable(shape[:-2])), *inner, 2)]))


@st.composite
def reshapes(draw, shape):
    sizes = list(shape[: draw(st.integers(0, len(shape)))])
    rest = prod(shape[len(sizes) :])
    for _ in range(draw(st.integers(0, 2))):
        sizes.append(draw(st.sampled_from([size for size in range(1, 7) if rest % size == 0])))
        rest //= sizes[-1]
    return tuple(sizes if rest == 1 and draw(st.booleans()) else [*sizes, draw(st.sampled_from([rest, -1]))])


bounds = st.none() | st.integers(-4, 5)
slices = st.builds(slice, bounds, bounds, st.sampled_from([None, 2, 3]))
roomy_slices = st.sampled_from([slice(None), slice(None, None, 2), slice(1, None)])


@st.composite
def indices(draw, shape, *, picks=False):
    """An index for `shape`: integers, slices, None and an ellipsis, and with `picks`, lists and masks."""
    found = []
    for size in shape:
        choices = [roomy_slices, slices]
        if size:
            choices.append(st.integers(-size, size - 1))
        if size and picks:
            choices.append(st.lists(st.integers(0, size - 1), min_size=1, max_size=2, unique=True))
            choices.append(st.permutations([True] + [False] * (size - 1)))
        found.append(draw(st.one_of(choices)))
    if draw(st.booleans()):
        start = draw(st.integers(0, len(found)))
        found[start : draw(st.integers(start, len(found)))] = [...]
    if draw(st.booleans()):
        found.insert(draw(st.integers(0, len(found))), None)
    return tuple(found)
