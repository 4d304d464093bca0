"""Values for a parameter of an array's method: axes, shapes, indices, dtypes and operands that suit the sample."""

import functools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from attrcheck.behaviour.inputs.guess import SampleFacts
from attrcheck.worker.scenarios.values import Array, Dtype, NewInstance

Samples = Sequence[SampleFacts]
# How a further instance can relate to the first, the likeliest to suit first. One that spreads broadcasts to its shape.
_RELATIONS = _ALIKE, _SPREADS, _LARGER, _OTHER_DTYPE, _OTHER_SHAPE, _OTHER_BOTH = (
    "twin",
    "twin that spreads",
    "twin that is larger",
    "twin of another dtype",
    "twin of another shape",
    "twin of another shape and dtype",
)
_NUMBERS = (2, 1, 0, -1, 3, 0.5, -1.5)
_DTYPE_NAMES = ("float64", "int32", "float32", "bool")
_DTYPES = ("float64", "int64", "float32", "bool", "complex64", "float16", "uint8")


def likely(name: str, sample: SampleFacts, samples: Samples) -> list[Any] | None:
    """Return the values that a parameter's name calls for, or None if the name says nothing."""
    role = _role(name)
    return role(sample, samples) if role else None


def is_an_axis(name: str) -> bool:
    return _role(name.lower().strip("_")) is _axes


def operands_and_numbers(sample: SampleFacts, samples: Samples) -> list[Any]:
    return [*_operands(sample, samples), *_NUMBERS]


def primary_operands(sample: SampleFacts, samples: Samples) -> list[Any]:
    """Return the values for a function's first parameter: the sample, alone or with other operands."""
    own, others = NewInstance(sample.sample), _operands(sample, samples)
    pairs = [[own, other] for other in others[:8]]
    return [own, pairs[0], [own, others[0], own], *pairs[1:], (own, others[0]), [own]]


def common(sample: SampleFacts, samples: Samples) -> list[Any]:
    """Return all that an annotation may choose from."""
    alike = [operand for operand in _operands(sample, samples) if operand.kind == _ALIKE]
    groups = [build(group) for group in (alike[:2], alike[-1:], (alike * 3)[:3]) for build in (list, tuple)]
    sequences = [data for data in (*_shapes(sample, samples), *_axes(sample, samples)) if not isinstance(data, int)]
    dtypes = [dtype for dtype in _dtypes(sample, samples) if not isinstance(dtype, str)]
    return [*operands_and_numbers(sample, samples), *groups, *sequences, *dtypes, True, False, None]


@functools.cache
def _role(name: str) -> Callable[[SampleFacts, Samples], list[Any]] | None:
    return next((role for pattern, role in _ROLES.items() if re.fullmatch(pattern, name)), None)


def _shape(sample: SampleFacts) -> tuple[int, ...]:
    return sample.shape or ()


def _relation(other: SampleFacts, sample: SampleFacts) -> str:
    if _shape(other) == _shape(sample):
        return _ALIKE if other.dtype == sample.dtype else _OTHER_DTYPE
    if other.dtype != sample.dtype:
        return _OTHER_BOTH
    lengths = list(zip(_shape(sample)[::-1], _shape(other)[::-1], strict=False))
    if len(lengths) == len(_shape(other)) and all(theirs in (1, ours) for ours, theirs in lengths):
        return _SPREADS
    if all(1 in (ours, theirs) or ours == theirs for ours, theirs in lengths):
        return _LARGER
    return _OTHER_SHAPE


def _operands(sample: SampleFacts, samples: Samples) -> list[NewInstance]:
    others_first = [*(other for other in samples if other is not sample), sample]
    found = [NewInstance(other.sample, _relation(other, sample)) for other in others_first]
    return sorted(found, key=lambda operand: _RELATIONS.index(operand.kind))


def _of_dtype(word: str, kind: str, sample: SampleFacts, samples: Samples) -> list[NewInstance]:
    """Return the samples whose dtype has the word. Those of another shape are of another kind."""
    return [
        NewInstance(other.sample, kind if other.shape == sample.shape else f"{kind} of {len(_shape(other))}")
        for other in samples
        if word in other.dtype
    ]


def _as_tuples_and_lists(sequences: list[tuple[int, ...]]) -> list[Any]:
    distinct = [sequence for sequence in dict.fromkeys(sequences) if sequence]
    return [*distinct, *map(list, distinct)]


def _axes(sample: SampleFacts, _: Samples) -> list[Any]:
    count = len(_shape(sample))
    every = tuple(range(count))
    several = [every[::-1], every[1:] + every[:1], (0,), (-1,), (0, -1), every]
    several += [(0, 2), (-1, 1)] if count > 2 else []
    return [0, -1, *every[1:], *range(-count, -1), count, -count - 1, *_as_tuples_and_lists(several), (), []]


def _shapes(sample: SampleFacts, _: Samples) -> list[Any]:
    shape, size = _shape(sample), sample.size
    shapes = [
        (math.prod(shape[:2]), *shape[2:]),
        tuple(max(*shape, 2) if length == 1 else length for length in shape),
        (*shape[:-2], math.prod(shape[-2:])),
        (2, *shape),
        (2, -1),
        (1, -1),
        shape[::-1],
        shape[-1:],
        (1, shape[0] - 1) if shape else (),  # lengths that add up to the first
        (-1,),
        (1, *shape),
        (2,) * len(shape),
        (size + 1,),
    ]
    # The shape that it has already changes nothing, so it comes last.
    others = [other for other in shapes if other != shape]
    return [*_as_tuples_and_lists([*others, shape]), 2, size, 1, -1, 0, *shape[:1]]


def _positions(sample: SampleFacts, samples: Samples) -> list[Any]:
    length = (_shape(sample) or (1,))[0]
    numbers = [0, -1, 1, length - 1, length, -length, -length - 1]
    return [*_of_dtype("int", "index", sample, samples), *numbers, [0], [1, 0], [-1, 0, 0]]


def _indices(sample: SampleFacts, samples: Samples) -> list[Any]:
    indexers = _of_dtype("int", "index", sample, samples)
    return [*_positions(sample, samples), *([index] for index in indexers), *((index,) for index in indexers)]


def _subscripts(sample: SampleFacts, samples: Samples) -> list[Any]:
    whole = slice(None)
    slices = [slice(1, None), slice(None, 1), slice(None, None, 2), slice(None, None, -1), slice(0, 0), whole]
    several: list[Any] = [(whole, 0), (..., -1), (0, 0), (slice(1, 3), slice(None, -1)), (None, whole)]
    indices, masks = _of_dtype("int", "index", sample, samples), _masks(sample, samples)
    for index in indices[:2]:
        several += [(index, index), (whole, index), (None, index), (index, ...), (index, 0)]
    several += [(), (whole, [1, 0]), ([0, 1], [1, 0]), (whole, None), *((mask, ...) for mask in masks)]
    flags = [True, [length % 2 == 0 for length in range((_shape(sample) or (1,))[0])]]
    return [*_positions(sample, samples), *slices, *several, None, ..., *masks, *flags]


def _masks(sample: SampleFacts, samples: Samples) -> list[Any]:
    return _of_dtype("bool", "mask", sample, samples)


def _dtypes(sample: SampleFacts, samples: Samples) -> list[Any]:
    if isinstance(sample.sample, Array):
        return [*map(Dtype, _DTYPES), *_DTYPE_NAMES]
    # Only an instance can give a dtype of a library that attrcheck does not know.
    shortest = {other.dtype: other for other in sorted(samples, key=lambda other: -len(other.sample.text))}
    return [*(NewInstance(shortest[dtype].sample, "dtype") for dtype in sorted(shortest)), *_DTYPE_NAMES]


def _counts(sample: SampleFacts, samples: Samples) -> list[Any]:
    length = (_shape(sample) or (1,))[-1]
    as_arrays = [NewInstance(other.sample, "count") for other in samples if "int" in other.dtype and not other.shape]
    return [1, 2, 5, 0, -1, length, length + 1, *as_arrays]


def _shifts(sample: SampleFacts, samples: Samples) -> list[Any]:
    return [*_counts(sample, samples), *_as_tuples_and_lists([(1, -1), (2,)])]


def _paddings(sample: SampleFacts, samples: Samples) -> list[Any]:
    """Uneven widths, for one axis and for two, show the order in which they are read."""
    return [1, 2, 0, [1, 0], [1, 0, 0, 0], (0, 1, 2, 0), (1, 2), (1,), ((1, 0), (0, 2))]


def _flags(*_: object) -> list[Any]:
    return [True, False]


def _outputs(sample: SampleFacts, samples: Samples) -> list[Any]:
    return [operand for operand in _operands(sample, samples) if operand.kind in (_ALIKE, _SPREADS, _OTHER_DTYPE)]


_ROLES: dict[str, Callable[[SampleFacts, Samples], list[Any]]] = {
    r"keep_?dims?|is_.*|return_.*|descending|copy|inplace|stable|refcheck|subok": _flags,
    r"(.*_)?(dims?|axis|axes|dimension)(_?\d)?|perm(utation)?|source|destination": _axes,
    r"(.*_|new)?(shape|sizes?)|repeats?|reps|repeat_times": _shapes,
    r"subscript": _subscripts,
    r"index|indexes|indices|idx|ind|kth": _indices,
    r"(.*_)?mask|cond|condition|where": _masks,
    r"(.*_)?dtype": _dtypes,
    r"n|k|offset|diagonal|decimals|ddof|count|start|stop|end|steps?|length|chunks|sections": _counts,
    r"shifts?": _shifts,
    r"pad|pad_width|paddings": _paddings,
    r"out": _outputs,
}
