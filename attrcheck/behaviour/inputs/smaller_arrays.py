"""A scenario's arrays made easier to read: fewer elements, no needless condition, and plainer numbers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrcheck.behaviour.inputs.array_operations import cast, sliced
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.values import Array

# An array of one number is a special case that a reader would take for the cause, so shrinking stops here.
_SMALL_ENOUGH = 4


def simpler(scenario: Scenario, usual: Array) -> Iterator[Scenario]:
    """`usual` has the dtype and the variant that are no condition."""
    arrays = scenario.arrays
    if any(array.size > _SMALL_ENOUGH for array in arrays):
        yield from _with_fewer_elements(scenario)
    changes: list[Callable[[Array], Array]] = [
        lambda array: array.replace(gradient=False),
        lambda array: array.replace(context=""),
        lambda array: array.replace(layout=""),
        lambda array: array.replace(variant=usual.variant),
        lambda array: cast(array, usual.dtype) if array.dtype == arrays[0].dtype != usual.dtype else array,
    ]
    for change in changes:
        yield scenario._replace(samples=tuple(map(change, arrays)))
    yield scenario._replace(samples=tuple(_counting(array, position) for position, array in enumerate(arrays)))
    for change in changes[:-1] if len(arrays) > 1 else ():
        yield from (_with_one_changed(scenario, position, change(array)) for position, array in enumerate(arrays))


def _with_fewer_elements(scenario: Scenario) -> Iterator[Scenario]:
    """Operands have to fit each other, so they are first cut together, and only then one by one."""
    arrays = scenario.arrays
    large = [array for array in arrays if array.size > _SMALL_ENOUGH]
    dimensions = max(len(array.shape) for array in large)
    if dimensions > 1:
        for end in (0, -1):
            yield scenario._replace(
                samples=tuple(_one_row(a, end) if len(a.shape) == dimensions else a for a in arrays)
            )
    for length in sorted({length for array in large for length in array.shape}, reverse=True):
        for kept in _parts_of(length):
            cut = scenario._replace(
                samples=tuple(_cut(array, range(len(array.shape)), length, kept) for array in arrays)
            )
            yield cut
            # An argument may give that length too, or the number of elements.
            yield _with_number_replaced(cut, length, len(kept))
            yield _with_number_replaced(cut, arrays[0].size, cut.arrays[0].size)
    for axis in range(-dimensions, 0):
        for length in {array.shape[axis] for array in large if len(array.shape) >= -axis}:
            for kept in _parts_of(length):
                yield scenario._replace(samples=tuple(_cut(a, [len(a.shape) + axis], length, kept) for a in arrays))
    for position, array in enumerate(arrays):
        for axis, length in enumerate(array.shape if array in large and len(arrays) > 1 else ()):
            yield from (_with_one_changed(scenario, position, sliced(array, axis, kept)) for kept in _parts_of(length))


def _parts_of(length: int) -> list[range]:
    """Return shorter runs of positions from both ends, the likeliest to be enough first."""
    counts = [count for count in dict.fromkeys((2, 1, 3, (length + 1) // 2, length - 1)) if 0 < count < length]
    return [kept for count in counts for kept in (range(count), range(length - count, length))]


def _cut(array: Array, axes: Sequence[int], length: int, kept: range) -> Array:
    """Cut those of the axes that have this length."""
    for axis in axes:
        if axis >= 0 and array.shape[axis] == length:
            array = sliced(array, axis, kept)
    return array


def _one_row(array: Array, end: int) -> Array:
    if not array.size:
        return array
    row = range(array.shape[0])[end]
    return sliced(array, 0, range(row, row + 1)).replace(shape=array.shape[1:])


def _counting(array: Array, position: int) -> Array:
    """Give floats the numbers 1, 2, 3 and so on. Each operand starts further on, so that none is like another."""
    if not array.is_floating or array.is_complex or array.layout == "expanded":
        return array
    return array.replace(numbers=tuple(float(position + number + 1) for number in range(array.size)))


def _with_one_changed(scenario: Scenario, position: int, array: Array) -> Scenario:
    return scenario._replace(samples=(*scenario.samples[:position], array, *scenario.samples[position + 1 :]))


def _with_number_replaced(scenario: Scenario, old: int, new: int) -> Scenario:
    def replace(leaf: Any) -> Any:
        return new if type(leaf) is int and leaf == old else leaf

    return scenario._replace(
        steps=tuple(step.with_values(lambda value: value.mapped(replace)) for step in scenario.steps)
    )
