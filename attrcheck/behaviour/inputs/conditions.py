"""The conditions under which each member of an array is tried. Each changes the operands of an accepted call.

To add one, add a row to one of the tables here, or to `of_library`.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrcheck.behaviour.inputs import changes
from attrcheck.behaviour.inputs.array_operations import Shape
from attrcheck.behaviour.inputs.changes import Change, Numbers, Operand
from attrcheck.worker.execute.messages import Library
from attrcheck.worker.scenarios.scenario import CALL, INSTANCE, OVERWRITE, RESULT, VARIABLES, WRITE, Scenario, Step
from attrcheck.worker.scenarios.values import OF_A_COPY, SECOND_ORDER, Array, RowOf, Value, Variable, for_people

VARIANT, GRADIENT, VIEW, CONTEXT = "variant", "gradient", "view", "context"
PLAIN, ONE_OPERAND, SHARING = "plain", "one operand", "sharing"
# These need several operands, so they have a mutation of their own.
OF_SEVERAL_OPERANDS = (PLAIN, ONE_OPERAND, SHARING)
TIES, SECOND_ORDER_GRADIENT = "ties", "second-order gradient"
# Two conditions are of two of these categories, and are applied in this order.
CATEGORIES = (
    "shape",
    "size",
    "dtype",
    "values",
    "layout",
    ONE_OPERAND,
    VARIANT,
    PLAIN,
    GRADIENT,
    CONTEXT,
    SHARING,
    VIEW,
)


USUAL, FURTHER, ESSENTIAL = "usual", "further", "essential"


@dataclasses.dataclass(frozen=True, eq=False)
class Condition:
    category: str
    name: str
    change: Change = lambda operand: operand.array
    steps: tuple[Step, ...] = ()  # that follow the call
    instead_of: str = ""  # it is tried only where the left twin rejects the condition of this name
    members: Sequence[str] = ()  # of the twins, which it calls. It is left out if the probe skips one.
    needs: tuple[str, ...] = ()  # it is left out if `wrap` does not take the arrays of one of these conditions
    also_with_gradient: bool = False  # the backward pass may go wrong under this one alone
    needs_out: bool = False  # it is only for a call that is given `out`
    needs_several_results: bool = False  # it is only for a call that returns no single array
    rewrite: Callable[[Scenario], Scenario] | None = None  # changes the call itself
    # A small budget has room for each usual condition, but for only one of a category's further ones. Under a compiler
    # it has room for one of each category. An essential one is always tried.
    rank: str = USUAL
    # Simple calls that the survey makes under it. If they agree otherwise, and none does under it, it is left out.
    witnesses: tuple[tuple[Step, ...], ...] = ()
    is_owed: bool = True  # if so, that is a finding
    needs_a_witness: bool = False  # it is tried only if one of them agrees or, for a write, is taken

    @property
    def makes_a_kind_of_array(self) -> bool:
        """Whether `wrap` may refuse its arrays, for a reason that no other condition has."""
        is_of_the_call = self.steps or self.rewrite or self.category in (PLAIN, ONE_OPERAND, CONTEXT)
        return set(self.needs) <= {self.name} and not is_of_the_call

    @property
    def label(self) -> str:
        """What reports call it. One that stands in for another goes by that one's name."""
        return (self.instead_of or self.name).replace("'", "")


def _with_length(axis: int, new: int) -> Callable[[Shape, Shape], Shape]:
    """Every axis that is as long as the primary operand's changes with it, so that the operands still fit."""
    return lambda shape, primary: tuple(new if primary and length == primary[axis] else length for length in shape)


def _with_leading(lengths: Shape, dimensions: int) -> Callable[[Shape, Shape], Shape]:
    """Operands with as many dimensions as the primary one get leading axes, up to so many dimensions."""
    return lambda shape, primary: (
        lengths[: max(dimensions - len(shape), 0)] + shape if len(shape) == len(primary) else shape
    )


# An operand's new shape, from its own and the primary operand's.
_SHAPES: dict[str, Callable[[Shape, Shape], Shape]] = {
    "no dimensions": lambda shape, primary: () if shape == primary else shape,
    "one dimension": lambda shape, primary: shape[-1:],
    "three dimensions": _with_leading((3, 2, 1), 3),
    "five dimensions": _with_leading((2, 1, 2, 1, 1), 5),
    "empty": _with_length(0, 0),
    "empty rows": _with_length(-1, 0),
    "one row": _with_length(0, 1),
    "one column": _with_length(-1, 1),
    "odd rows": _with_length(0, 5),
    "long rows": _with_length(-1, 17),
}


def _each(change: Callable[[Any], Any]) -> Callable[[Numbers], Numbers]:
    return lambda numbers: list(map(change, numbers))


def _repeating(*pattern: int) -> Callable[[Numbers], Numbers]:
    return lambda numbers: list(itertools.islice(itertools.cycle(pattern), len(numbers)))


# An operand's new numbers, from its old ones. An integer operand takes them if they are whole.
_VALUES: dict[str, Callable[[Numbers], Numbers]] = {
    "negative": _each(lambda number: -abs(number)),
    "zero": lambda numbers: (0, *numbers[1:-1], -0.0)[: len(numbers)],
    "all zero": _repeating(0),
    TIES: _repeating(2, -1, 2, -1, -1, 2, 1),
    "all equal": _repeating(1),
    "halves": _each(lambda number: math.floor(number) + 0.5),
    "within 0 and 1": _each(lambda number: round(abs(number) / (1 + abs(number)), 2)),
    "above 1": _each(lambda number: round(abs(number) + 1, 2)),
    "all positive": _each(lambda number: math.ceil(abs(number)) + 1),
    "large": _each(lambda number: round(number * 40, 2)),
    "tiny": _each(lambda number: float(f"{number:f}e-30")),
    "huge": _each(lambda number: float(f"{number:f}e30")),
    "nan": lambda numbers: (math.nan, *numbers[1:]),
    "nan last": lambda numbers: (*numbers[:-1], math.nan),
    "infinity": lambda numbers: (math.inf, *numbers[1:-1], -math.inf)[: len(numbers)],
    "infinity last": lambda numbers: (*numbers[:-1], math.inf),
}
_AT_KINKS = ("zero", TIES, "all equal")  # where a function may have no one derivative
_UNLIKE_DTYPES = ("float64", "float16", "int64", "bool")
# Each framework has its own rules for these pairs.
_PROMOTED = ("float32", "int64"), ("float16", "int32"), ("int8", "uint8"), ("float64", "complex64"), ("int32", "int64")
_DTYPES_OF_ONE_OPERAND = ("float64", "float16", "bfloat16", "int64", "int32", "bool", "complex64")
_MOST_OPERANDS = 4
_X, _Y = Value(Variable(INSTANCE)), Value(Variable("y"))
_SUM = (Step(CALL, INSTANCE, "__add__", (_Y,)),)
_ARITHMETIC = tuple((Step(CALL, INSTANCE, name, (_X,)),) for name in ("__mul__", "__truediv__"))
_WITH_A_NUMBER = tuple((Step(CALL, INSTANCE, name, (Value(2),)),) for name in ("__add__", "__mul__"))
_BESIDE_PLAIN = "only operand 1 wrapped"


def of_library(library: Library, has_wrap: bool = True) -> list[Condition]:
    found = [Condition("shape", name, changes.with_shape(shape)) for name, shape in _SHAPES.items()]
    found.append(Condition("shape", "broadcast", changes.broadcasting))
    found += _of_sizes(library)
    found += _of_dtypes(library)
    for name, numbers in _VALUES.items():
        found.append(Condition("values", name, changes.with_numbers(numbers), also_with_gradient=name in _AT_KINKS))
    found.append(Condition("values", "a large mean", changes.with_a_large_mean))
    found.append(Condition("values", "nan in each", changes.with_nan_first))
    found.append(Condition("values", "beyond float32", changes.beyond_float32, needs=("float64",)))
    found.append(Condition("values", "complex zero", changes.with_complex_zero, needs=("complex64",)))
    found.append(Condition("values", "the limits of the dtype", changes.at_the_limits))
    layouts = [layout for layout in library.layouts if layout != changes.UNKNOWN_SUBCLASS]
    for layout in layouts:
        if layout in changes.FURTHER_LAYOUTS:
            found.append(
                Condition("layout", layout, changes.with_layout(layout), rank=FURTHER, witnesses=_WITH_A_NUMBER)
            )
        else:
            found.append(Condition("layout", layout, changes.with_layout(layout)))
    found += _of_one_operand(library, [layout for layout in layouts if layout not in changes.FURTHER_LAYOUTS])
    found += _of_variants(library.variants)
    found += _beside_plain_arrays(library) if has_wrap else ()
    if library.tracking:
        tracks, copies = library.members_used["gradient"], library.members_used["copy"]
        found.append(Condition(GRADIENT, GRADIENT, changes.with_gradient(True), members=tracks))
        # Such a library refuses to write to the array whose gradient is asked for.
        on_a_copy, used = changes.with_gradient(OF_A_COPY), [*tracks, *copies]
        found.append(Condition(GRADIENT, "gradient of a copy", on_a_copy, instead_of=GRADIENT, members=used))
    if library.tracking and library.has_second_gradients:
        twice = changes.with_gradient(SECOND_ORDER)
        found.append(
            Condition(
                GRADIENT,
                SECOND_ORDER_GRADIENT,
                twice,
                members=tracks,
                needs=(GRADIENT,),
                rank=ESSENTIAL,
                witnesses=_ARITHMETIC,
            )
        )
    found += _of_contexts(library)
    found += _of_sharing()
    whole, first = Step(WRITE, RESULT), Step(WRITE, RESULT, arguments=(Value(0),))
    writers = library.members_used["write"]
    found.append(
        Condition(
            VIEW, VIEW, steps=(whole,), members=writers, witnesses=((Step(WRITE, INSTANCE),),), needs_a_witness=True
        )
    )
    found.append(
        Condition(
            VIEW,
            "view among several",
            steps=(first,),
            instead_of=VIEW,
            members=writers,
            needs=(VIEW,),
            needs_several_results=True,
        )
    )
    # The witness shows that the write itself works, both as a call and as a statement.
    overwrite, sets = Step(OVERWRITE, INSTANCE), (Step(CALL, INSTANCE, "__setitem__", (Value(0), Value(7))),)
    found.append(
        Condition(
            VIEW,
            "a write to the base",
            steps=(overwrite,),
            members=["__setitem__"],
            rank=ESSENTIAL,
            witnesses=((*sets, overwrite),),
            needs_a_witness=True,
        )
    )
    return found


def _of_sizes(library: Library) -> Iterator[Condition]:
    for dtype, length in changes.LONG.items():
        if dtype in library.dtypes:
            rank = ESSENTIAL if dtype == "int8" else FURTHER
            yield Condition(
                "size", f"{length} of {dtype}", changes.long(dtype, length), needs=(dtype, "one dimension"), rank=rank
            )
    yield Condition("size", "67 columns", changes.with_shape(_with_length(-1, 67)), rank=FURTHER)


def _of_one_operand(library: Library, layouts: list[str]) -> Iterator[Condition]:
    for position in range(_MOST_OPERANDS):
        where = f"on operand {position + 1}"
        for dtype in (dtype for dtype in _DTYPES_OF_ONE_OPERAND if dtype in library.dtypes):
            change = changes.only_at(position, functools.partial(changes.as_dtype, dtype))
            yield Condition(ONE_OPERAND, f"{dtype} {where}", change, needs=(dtype,), rank=FURTHER)
        for layout in layouts:
            rank = ESSENTIAL if (position, layout) == (0, "transposed") else FURTHER
            yield Condition(
                ONE_OPERAND,
                f"{layout} {where}",
                changes.only_at(position, changes.with_layout(layout)),
                needs=(layout,),
                rank=rank,
            )
    # The result's own dtype depends on the operands', so an `out` that is wider than that is tried beside each class.
    for dtype in ("int64", "complex64"):
        name, needs = f"{dtype} into a float64 out", (dtype, "float64")
        yield Condition(ONE_OPERAND, name, changes.into_doubles(dtype), needs=needs, rank=ESSENTIAL, needs_out=True)


def _beside_plain_arrays(library: Library) -> Iterator[Condition]:
    yield Condition(PLAIN, _BESIDE_PLAIN, changes.only_wrapped(0), members=["__add__"], witnesses=(_SUM,))
    # A plain array's own method need not know a twin that is no subclass.
    second = "only operand 2 wrapped"
    yield Condition(PLAIN, second, changes.only_wrapped(1), needs=(_BESIDE_PLAIN,), witnesses=(_SUM,), is_owed=False)
    for position in range(2, _MOST_OPERANDS):
        yield Condition(
            PLAIN, f"only operand {position + 1} wrapped", changes.only_wrapped(position), needs=(_BESIDE_PLAIN, second)
        )
    if library.unknown_subclass:
        # It has no part in any member's scenarios, since it changes only the witness.
        yield Condition(
            PLAIN,
            "an unknown subclass",
            needs=(_BESIDE_PLAIN,),
            witnesses=(_SUM,),
            rewrite=changes.beside_an_unknown_subclass,
        )


def _of_contexts(library: Library) -> Iterator[Condition]:
    for name in library.contexts:
        if name != "seeded":
            yield Condition(CONTEXT, name, changes.in_context(name), rank=FURTHER, witnesses=_ARITHMETIC)
        elif library.random_members:
            # A twin may draw its random numbers in another order, as a sharded one does.
            draws = tuple((Step(CALL, INSTANCE, member),) for member in library.random_members)
            yield Condition(
                CONTEXT,
                name,
                changes.in_context(name),
                members=library.random_members,
                rank=FURTHER,
                witnesses=draws,
                needs_a_witness=True,
            )


def _of_sharing() -> Iterator[Condition]:
    yield Condition(SHARING, "one array twice", rewrite=changes.with_first_as(1, Variable(INSTANCE)), rank=FURTHER)
    yield Condition(
        SHARING, "the first array as the last", rewrite=changes.with_first_as(-1, Variable(INSTANCE)), rank=FURTHER
    )
    # The witness shows that a row of the twin is a view of it.
    row_is_a_view = Step(CALL, INSTANCE, "__getitem__", (Value(0),)), Step(WRITE, RESULT)
    overlapping = changes.with_first_as(1, RowOf(INSTANCE))
    yield Condition(
        SHARING,
        "overlapping",
        members=["__getitem__", "__iadd__"],
        rewrite=overlapping,
        rank=FURTHER,
        witnesses=(row_is_a_view,),
        needs_a_witness=True,
    )


def _of_dtypes(library: Library) -> Iterator[Condition]:
    for dtype in library.dtypes:
        yield Condition(
            "dtype", dtype, changes.with_dtypes(dtype, dtype), rank=ESSENTIAL if dtype == "int64" else USUAL
        )
    for dtype in _UNLIKE_DTYPES:
        yield Condition("dtype", f"beside {dtype}", changes.with_dtypes(None, dtype), needs=(dtype,))
    for first, second in _PROMOTED if library.other else ():
        yield Condition("dtype", f"{first} beside {second}", changes.with_dtypes(first, second), needs=(first, second))


def _of_variants(variants: Sequence[Value]) -> Iterator[Condition]:
    if len(variants) < 2:
        return
    names = {variant: variant.spell(for_people) for variant in variants}
    for first, second in itertools.product(variants, repeat=2):
        name = names[first] if first == second else f"{names[first]} beside {names[second]}"
        needs = names[first], names[second]
        yield Condition(VARIANT, name, changes.with_variants(first, second), needs=needs, also_with_gradient=True)
    for variant in variants[1:]:
        yield Condition(
            VARIANT, f"third operand {names[variant]}", changes.with_third_variant(variant), needs=(names[variant],)
        )


def applied(scenario: Scenario, conditions: Sequence[Condition]) -> Scenario | None:
    """Return None if one of the conditions makes no difference to it."""
    scenario = Scenario(_distinct(tuple(scenario.arrays)), scenario.steps)
    for condition in sorted(conditions, key=lambda each: CATEGORIES.index(each.category)):
        if condition.rewrite is changes.beside_an_unknown_subclass:
            return None
        changed = with_its_arrays(scenario, condition)
        if changed == scenario and not condition.steps:
            return None
        scenario = Scenario(changed.samples, changed.steps + condition.steps)
    return scenario


def with_its_arrays(scenario: Scenario, condition: Condition) -> Scenario:
    """Return it under the condition, but without the steps that the condition adds."""
    outs = tuple(
        name
        for step in scenario.steps
        for keyword, value in step.keywords
        if keyword == "out"
        for name in value.variables
    )
    if condition.needs_out and not outs:
        return scenario
    changed = Scenario(_changed(condition, scenario.samples, outs), scenario.steps)
    return condition.rewrite(changed) if condition.rewrite else changed


def reaches_the_twin(condition: Condition, scenario: Scenario) -> bool:
    """Whether it changes the call itself, or one of the call's wrapped operands."""
    if not any(array.is_plain for array in scenario.arrays) or condition.category in (PLAIN, CONTEXT, SHARING, VIEW):
        return True
    changed = with_its_arrays(scenario, condition)
    return any(old != new and not old.is_plain for old, new in zip(scenario.arrays, changed.arrays, strict=True))


@functools.lru_cache(maxsize=1 << 15)
def _changed(condition: Condition, arrays: tuple[Array, ...], outs: tuple[str, ...]) -> tuple[Array, ...]:
    first = next((position for position, array in enumerate(arrays) if array.is_floating), 0)
    return tuple(
        condition.change(Operand(array, arrays[first], at - first, at, len(arrays), VARIABLES[at] in outs))
        for at, array in enumerate(arrays)
    )


@functools.lru_cache(maxsize=1 << 12)
def _distinct(arrays: tuple[Array, ...]) -> tuple[Array, ...]:
    """Rotate the numbers of an operand that repeats another, since a call on equal ones hides their order."""
    found = []
    for position, array in enumerate(arrays):
        turns = arrays[:position].count(array)
        found.append(array.replace(numbers=array.numbers[turns:] + array.numbers[:turns]))
    return tuple(found)


def for_real_arrays(condition: Condition) -> Condition:
    """Return a condition that asks for no gradient of a call that has a complex operand."""

    def rewrite(scenario: Scenario) -> Scenario:
        if not any(array.is_complex for array in scenario.arrays):
            return scenario
        return scenario._replace(samples=tuple(array.replace(gradient=False) for array in scenario.arrays))

    return dataclasses.replace(condition, rewrite=rewrite)
