"""Values for a parameter of an array's method: axes, shapes, indices, dtypes and operands that suit the sample."""

import functools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from attrcheck.behaviour.explore.guesses.value import Operand
from attrcheck.behaviour.prepare.outline import Sample

Samples = Sequence[Sample]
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


def likely(name: str, sample: Sample, samples: Samples) -> list[Any] | None:
    """Return the values that a parameter's name calls for, or None if the name says nothing."""
    role = _role(name)
    return role(sample, samples) if role else None


def operands_and_numbers(sample: Sample, samples: Samples) -> list[Any]:
    return [*_operands(sample, samples), *_NUMBERS]


def subjects(sample: Sample, samples: Samples) -> list[Any]:
    """Return the values for a function's first parameter: the sample, alone or with other operands."""
    own, others = Operand(sample.text), _operands(sample, samples)
    return [own, *([own, each] for each in others[:8]), (own, others[0]), [own]]


def common(sample: Sample, samples: Samples) -> list[Any]:
    """Return all that an annotation may choose from."""
    alike = [each for each in _operands(sample, samples) if each.kind == _ALIKE]
    groups = [build(each) for each in (alike[:2], alike[-1:]) for build in (list, tuple)]
    sequences = [each for each in (*_shapes(sample, samples), *_axes(sample, samples)) if not isinstance(each, int)]
    dtypes = [each for each in _dtypes(sample, samples) if isinstance(each, Operand)]
    return [*operands_and_numbers(sample, samples), *groups, *sequences, *dtypes, True, False]


@functools.cache
def _role(name: str) -> Callable[[Sample, Samples], list[Any]] | None:
    return next((role for pattern, role in _ROLES.items() if re.fullmatch(pattern, name)), None)


def _shape(sample: Sample) -> tuple[int, ...]:
    return sample.shape or ()


def _operands(sample: Sample, samples: Samples) -> list[Operand]:
    shape = _shape(sample)

    def relation(other: Sample) -> str:
        if other.shape == shape:
            return _ALIKE if other.dtype == sample.dtype else _OTHER_DTYPE
        lengths = list(zip(shape[::-1], _shape(other)[::-1], strict=False))
        if other.dtype != sample.dtype:
            return _OTHER_BOTH
        if len(lengths) == len(_shape(other)) and all(theirs in (1, ours) for ours, theirs in lengths):
            return _SPREADS
        return _LARGER if all(1 in pair or pair[0] == pair[1] for pair in lengths) else _OTHER_SHAPE

    found = [Operand(each.text, relation(each)) for each in (*(each for each in samples if each is not sample), sample)]
    return sorted(found, key=lambda each: _RELATIONS.index(each.kind))


def _of_dtype(word: str, kind: str, sample: Sample, samples: Samples) -> list[Operand]:
    found = [each for each in samples if word in each.dtype]
    return [
        Operand(each.text, f"{kind} of {len(_shape(each))}" if each.shape != sample.shape else kind) for each in found
    ]


def _both_forms(sequences: list[tuple[int, ...]]) -> list[Any]:
    distinct = list(dict.fromkeys(sequences))
    return [*distinct, *map(list, distinct)]


def _axes(sample: Sample, _: Samples) -> list[Any]:
    count = len(_shape(sample))
    every = tuple(range(count))
    several = [every[::-1], every[1:] + every[:1], (0,), (-1,), (0, -1), every]
    return [0, -1, *every[1:], *range(-count, -1), count, -count - 1, *_both_forms([each for each in several if each])]


def _shapes(sample: Sample, _: Samples) -> list[Any]:
    shape, size = _shape(sample), sample.size
    shapes = [
        (math.prod(shape[:2]), *shape[2:]),
        tuple(max(*shape, 2) if each == 1 else each for each in shape),
        (*shape[:-2], math.prod(shape[-2:])),
        (2, *shape),
        (2, -1),
        (1, -1),
        shape[::-1],
        (-1,),
        (1, *shape),
        (2,) * len(shape),
        (size + 1,),
    ]
    # The shape that it has already changes nothing, so it comes last.
    return [
        *_both_forms([each for each in shapes if each and each != shape] + [shape] * bool(shape)),
        2,
        size,
        1,
        -1,
        0,
        *shape[:1],
    ]


def _positions(sample: Sample, samples: Samples) -> list[Any]:
    length = (_shape(sample) or (1,))[0]
    numbers = [0, -1, 1, length - 1, length, -length, -length - 1]
    return [*_of_dtype("int", "index", sample, samples), *numbers, [0], [1, 0], [-1, 0, 0]]


def _indices(sample: Sample, samples: Samples) -> list[Any]:
    positions = _positions(sample, samples)
    indexers = [each for each in positions if isinstance(each, Operand)]
    return [*positions, *([each] for each in indexers), *((each,) for each in indexers)]


def _subscripts(sample: Sample, samples: Samples) -> list[Any]:
    whole = slice(None)
    slices = [slice(1, None), slice(None, 1), slice(None, None, 2), slice(None, None, -1), slice(0, 0), whole]
    several = [(whole, 0), (..., -1), (0, 0), (slice(1, 3), slice(None, -1)), (None, whole)]
    return [*_positions(sample, samples), *slices, *several, None, ..., *_masks(sample, samples)]


def _masks(sample: Sample, samples: Samples) -> list[Any]:
    return _of_dtype("bool", "mask", sample, samples)


def _dtypes(_: Sample, samples: Samples) -> list[Any]:
    one_of_each = {each.dtype: each for each in sorted(samples, key=lambda each: -len(each.text))}
    return [*(Operand(one_of_each[dtype].text, "dtype") for dtype in sorted(one_of_each)), *_DTYPE_NAMES]


def _counts(sample: Sample, _: Samples) -> list[Any]:
    length = (_shape(sample) or (1,))[-1]
    return [1, 2, 0, -1, length, length + 1]


def _flags(*_: object) -> list[Any]:
    return [True, False]


def _outputs(sample: Sample, samples: Samples) -> list[Any]:
    return [each for each in _operands(sample, samples) if each.kind in (_ALIKE, _SPREADS)]


_ROLES: dict[str, Callable[[Sample, Samples], list[Any]]] = {
    r"keep_?dims?|is_.*|return_.*|descending|copy|inplace|stable|refcheck|subok": _flags,
    r"(.*_)?(dims?|axis|axes|dimension)(_?\d)?|perm(utation)?|source|destination": _axes,
    r"(.*_|new)?(shape|sizes?)|repeats?|reps|repeat_times": _shapes,
    r"subscript": _subscripts,
    r"index|indexes|indices|idx|ind|kth": _indices,
    r"(.*_)?mask|cond|condition|where": _masks,
    r"(.*_)?dtype": _dtypes,
    r"n|k|offset|diagonal|decimals|ddof|count|start|stop|end|step|length|chunks|sections|shifts?": _counts,
    r"out": _outputs,
}
