"""The conditions under which each member of an array is tried. Each changes the operands of an accepted call.

To add one, add a row to one of the tables here, or to `of_library`.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from attrcheck.behaviour.inputs.array_operations import Shape, cast, resized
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


class Operand(NamedTuple):
    """One array of a call, as a condition sees it."""

    array: Array
    primary: Array  # the call's first floating operand, since others are often indices or masks
    place: int  # 0 for the primary operand, 1 for the one after it, and so on
    position: int = 0  # among all of the call's arrays
    among: int = 1  # how many there are
    is_out: bool = False  # it is passed as `out`


USUAL, FURTHER, ESSENTIAL = "usual", "further", "essential"
Change = Callable[[Operand], Array]
Numbers = Sequence[Any]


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
_MOST_NUMBERS = 17 * 17  # in an operand, since a result may have their square
_FEWEST_DIMENSIONS = {"transposed": 2}
_FURTHER_LAYOUTS = ("channels last", "conjugate", "negated")
# Each dtype's length is past the width of a vector register or a block, and leaves a rest.
_LONG = {"float32": 1003, "int8": 67, "bfloat16": 259, "int64": 259, "bool": 67, "complex64": 35}
_DTYPES_OF_ONE_OPERAND = ("float64", "float16", "bfloat16", "int64", "int32", "bool", "complex64")
_MOST_OPERANDS = 4
_X, _Y = Value(Variable(INSTANCE)), Value(Variable("y"))
_SUM = (Step(CALL, INSTANCE, "__add__", (_Y,)),)
_ARITHMETIC = tuple((Step(CALL, INSTANCE, name, (_X,)),) for name in ("__mul__", "__truediv__"))
_WITH_A_NUMBER = tuple((Step(CALL, INSTANCE, name, (Value(2),)),) for name in ("__add__", "__mul__"))
_UNKNOWN_SUBCLASS = "of an unknown subclass"
_BESIDE_PLAIN = "only operand 1 wrapped"


def of_library(library: Library, has_wrap: bool = True) -> list[Condition]:
    found = [Condition("shape", name, _with_shape(shape)) for name, shape in _SHAPES.items()]
    found.append(Condition("shape", "broadcast", _broadcasting))
    found += _of_sizes(library)
    found += _of_dtypes(library)
    for name, numbers in _VALUES.items():
        found.append(Condition("values", name, _with_numbers(numbers), also_with_gradient=name in _AT_KINKS))
    found.append(Condition("values", "a large mean", _with_a_large_mean))
    found.append(Condition("values", "nan in each", _with_nan_first))
    found.append(Condition("values", "beyond float32", _beyond_float32, needs=("float64",)))
    found.append(Condition("values", "complex zero", _with_complex_zero, needs=("complex64",)))
    found.append(Condition("values", "the limits of the dtype", _at_the_limits))
    layouts = [layout for layout in library.layouts if layout != _UNKNOWN_SUBCLASS]
    for layout in layouts:
        if layout in _FURTHER_LAYOUTS:
            found.append(Condition("layout", layout, _with_layout(layout), rank=FURTHER, witnesses=_WITH_A_NUMBER))
        else:
            found.append(Condition("layout", layout, _with_layout(layout)))
    found += _of_one_operand(library, [layout for layout in layouts if layout not in _FURTHER_LAYOUTS])
    found += _of_variants(library.variants)
    found += _beside_plain_arrays(library) if has_wrap else ()
    if library.tracking:
        tracks, copies = library.members_used["gradient"], library.members_used["copy"]
        found.append(Condition(GRADIENT, GRADIENT, _with_gradient(True), members=tracks))
        # Such a library refuses to write to the array whose gradient is asked for.
        on_a_copy, used = _with_gradient(OF_A_COPY), [*tracks, *copies]
        found.append(Condition(GRADIENT, "gradient of a copy", on_a_copy, instead_of=GRADIENT, members=used))
    if library.tracking and library.has_second_gradients:
        twice = _with_gradient(SECOND_ORDER)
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
    found.append(Condition(VIEW, "view among several", steps=(first,), instead_of=VIEW, members=writers, needs=(VIEW,)))
    # The witness shows that the write itself works.
    overwrite, sets = Step(OVERWRITE, INSTANCE), (Step(CALL, INSTANCE, "__setitem__", (Value(0), Value(7))),)
    found.append(
        Condition(
            VIEW,
            "a write to the base",
            steps=(overwrite,),
            members=["__setitem__"],
            rank=ESSENTIAL,
            witnesses=(sets,),
            needs_a_witness=True,
        )
    )
    return found


def _of_sizes(library: Library) -> Iterator[Condition]:
    for dtype, length in _LONG.items():
        if dtype in library.dtypes:
            rank = ESSENTIAL if dtype == "int8" else FURTHER
            yield Condition(
                "size", f"{length} of {dtype}", _long(dtype, length), needs=(dtype, "one dimension"), rank=rank
            )
    yield Condition("size", "67 columns", _with_shape(_with_length(-1, 67)), rank=FURTHER)


def _of_one_operand(library: Library, layouts: list[str]) -> Iterator[Condition]:
    for position in range(_MOST_OPERANDS):
        where = f"on operand {position + 1}"
        for dtype in (dtype for dtype in _DTYPES_OF_ONE_OPERAND if dtype in library.dtypes):
            change = _only_at(position, functools.partial(_cast, dtype))
            yield Condition(ONE_OPERAND, f"{dtype} {where}", change, needs=(dtype,), rank=FURTHER)
        for layout in layouts:
            rank = ESSENTIAL if (position, layout) == (0, "transposed") else FURTHER
            yield Condition(
                ONE_OPERAND, f"{layout} {where}", _only_at(position, _with_layout(layout)), needs=(layout,), rank=rank
            )
    # The result's own dtype depends on the operands', so an `out` that is wider than that is tried beside each class.
    for dtype in ("int64", "complex64"):
        name, needs = f"{dtype} into a float64 out", (dtype, "float64")
        yield Condition(ONE_OPERAND, name, _into_doubles(dtype), needs=needs, rank=ESSENTIAL, needs_out=True)


def _beside_plain_arrays(library: Library) -> Iterator[Condition]:
    yield Condition(PLAIN, _BESIDE_PLAIN, _only_wrapped(0), members=["__add__"], witnesses=(_SUM,))
    # A plain array's own method need not know a twin that is no subclass.
    second = "only operand 2 wrapped"
    yield Condition(PLAIN, second, _only_wrapped(1), needs=(_BESIDE_PLAIN,), witnesses=(_SUM,), is_owed=False)
    for position in range(2, _MOST_OPERANDS):
        yield Condition(
            PLAIN, f"only operand {position + 1} wrapped", _only_wrapped(position), needs=(_BESIDE_PLAIN, second)
        )
    if library.unknown_subclass:
        # It has no part in any member's scenarios, since it changes only the witness.
        yield Condition(
            PLAIN, "an unknown subclass", needs=(_BESIDE_PLAIN,), witnesses=(_SUM,), rewrite=_beside_an_unknown_subclass
        )


def _of_contexts(library: Library) -> Iterator[Condition]:
    for name in library.contexts:
        if name != "seeded":
            yield Condition(CONTEXT, name, _in_context(name), rank=FURTHER, witnesses=_ARITHMETIC)
        elif library.random_members:
            # A twin may draw its random numbers in another order, as a sharded one does.
            draws = tuple((Step(CALL, INSTANCE, member),) for member in library.random_members)
            yield Condition(
                CONTEXT,
                name,
                _in_context(name),
                members=library.random_members,
                rank=FURTHER,
                witnesses=draws,
                needs_a_witness=True,
            )


def _of_sharing() -> Iterator[Condition]:
    yield Condition(SHARING, "one array twice", rewrite=_with_first_as(1, Variable(INSTANCE)), rank=FURTHER)
    yield Condition(
        SHARING, "the first array as the last", rewrite=_with_first_as(-1, Variable(INSTANCE)), rank=FURTHER
    )
    # The witness shows that a row of the twin is a view of it.
    row_is_a_view = Step(CALL, INSTANCE, "__getitem__", (Value(0),)), Step(WRITE, RESULT)
    overlapping = _with_first_as(1, RowOf(INSTANCE))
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
        yield Condition("dtype", dtype, _with_dtypes(dtype, dtype), rank=ESSENTIAL if dtype == "int64" else USUAL)
    for dtype in _UNLIKE_DTYPES:
        yield Condition("dtype", f"beside {dtype}", _with_dtypes(None, dtype), needs=(dtype,))
    for first, second in _PROMOTED if library.other else ():
        yield Condition("dtype", f"{first} beside {second}", _with_dtypes(first, second), needs=(first, second))


def _of_variants(variants: Sequence[Value]) -> Iterator[Condition]:
    if len(variants) < 2:
        return
    names = {variant: variant.spell(for_people) for variant in variants}
    for first, second in itertools.product(variants, repeat=2):
        name = names[first] if first == second else f"{names[first]} beside {names[second]}"
        needs = names[first], names[second]
        yield Condition(VARIANT, name, _with_variants(first, second), needs=needs, also_with_gradient=True)
    for variant in variants[1:]:
        yield Condition(
            VARIANT, f"third operand {names[variant]}", _with_third_variant(variant), needs=(names[variant],)
        )


def applied(scenario: Scenario, conditions: Sequence[Condition]) -> Scenario | None:
    """Return None if one of the conditions makes no difference to it."""
    scenario = Scenario(_distinct(tuple(scenario.arrays)), scenario.steps)
    for condition in sorted(conditions, key=lambda each: CATEGORIES.index(each.category)):
        if condition.rewrite is _beside_an_unknown_subclass:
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


def _with_shape(new_shape: Callable[[Shape, Shape], Shape]) -> Change:
    def change(operand: Operand) -> Array:
        shape = new_shape(operand.array.shape, operand.primary.shape)
        return resized(operand.array, shape) if math.prod(shape) <= _MOST_NUMBERS else operand.array

    return change


def _broadcasting(operand: Operand) -> Array:
    """Give the primary operand one column and the others one row, so that each has to spread."""
    array = operand.array
    if array.shape != operand.primary.shape or len(array.shape) < 2:
        return array
    return resized(array, (1, *array.shape[1:]) if operand.place else (*array.shape[:-1], 1))


def _with_dtypes(of_primary: str | None, of_others: str) -> Change:
    """Only operands of the primary one's dtype change. With None, that one stays as it is."""

    def change(operand: Operand) -> Array:
        array, dtype = operand.array, of_others if operand.place else of_primary
        return cast(array, dtype) if dtype and operand.primary.dtype == array.dtype != dtype else array

    return change


def _with_numbers(new_numbers: Callable[[Numbers], Numbers]) -> Change:
    def change(operand: Operand) -> Array:
        array = operand.array
        if not array.size or array.dtype == "bool" or array.is_floating != operand.primary.is_floating:
            return array
        # Every other operand is changed from its far end, so that a special value meets an ordinary one.
        direction = -1 if operand.place % 2 else 1
        numbers = new_numbers([number.real for number in array.numbers[::direction]])[::direction]
        if array.is_complex:
            numbers = [complex(new, old.imag) for new, old in zip(numbers, array.numbers, strict=True)]
        elif array.is_floating:
            numbers = list(map(float, numbers))
        elif all(_fits_every_integer(number, array.dtype) for number in numbers):
            numbers = list(map(int, numbers))
        else:
            return array
        return array.replace(numbers=tuple(numbers))

    return change


def _with_a_large_mean(operand: Operand) -> Array:
    """The mean takes half of the dtype's digits, so that its square leaves none for the spread."""
    mean = {"float64": 1e8, "float32": 1e3}.get(operand.array.dtype)
    return (
        operand.array.replace(numbers=tuple(round(mean + n / 10, 3) for n in operand.array.numbers))
        if mean
        else operand.array
    )


def _with_nan_first(operand: Operand) -> Array:
    """Unlike `nan`, it puts them in the same place, so that they meet each other."""
    array = operand.array
    return array.replace(numbers=(math.nan, *array.numbers[1:])) if "float" in array.dtype and array.size else array


def _beyond_float32(operand: Operand) -> Array:
    """Doubles that a detour through `float32` would visibly change: one too small for it, and large ones."""
    array = operand.array
    if array.dtype != operand.primary.dtype or "float" not in array.dtype or not array.size:
        return array
    first, *others = array.numbers
    return array.replace(dtype="float64", numbers=(float(f"{first:f}e-60"), *(round(n * 31, 2) for n in others)))


def _with_complex_zero(operand: Operand) -> Array:
    array = operand.array
    if array.dtype != operand.primary.dtype or not array.is_floating or array.size < 2:
        return array
    array = cast(array, "complex64")
    return array.replace(numbers=(0j, 1 + 0j, *array.numbers[2:]))


def _fits_every_integer(number: float, dtype: str) -> bool:
    return abs(number) < 128 and number == int(number) and (number >= 0 or not dtype.startswith("uint"))


def _at_the_limits(operand: Operand) -> Array:
    """Only the primary operand's, since a huge index or count can exhaust the memory."""
    array = operand.array
    sign, is_integer, bits = array.dtype.partition("int")
    if operand.place or not is_integer or not array.size:
        return array
    largest = 2 ** (int(bits) if sign == "u" else int(bits) - 1) - 1
    return array.replace(numbers=(*array.numbers[:-1], largest))


def _with_layout(layout: str) -> Change:
    def change(operand: Operand) -> Array:
        array = operand.array
        if layout == "channels last" and array.shape and len(array.shape) == len(operand.primary.shape):
            array = resized(array, (2, 2, 2, *array.shape)[-4:])
        elif layout == "conjugate" and array.dtype == operand.primary.dtype and array.is_floating:
            array = cast(array, "complex64")
        elif layout in _FURTHER_LAYOUTS and (layout != "negated" or not array.is_floating):
            return array
        if len(array.shape) < _FEWEST_DIMENSIONS.get(layout, 1) or not array.size:
            return array
        if layout == "expanded":  # Each row is then the first.
            array = array.replace(numbers=array.numbers[: array.size // array.shape[0]] * array.shape[0])
        return array.replace(layout=layout)

    return change


def _with_variants(of_primary: Value, of_others: Value) -> Change:
    return lambda operand: operand.array.replace(variant=of_others if operand.place else of_primary)


def _with_third_variant(variant: Value) -> Change:
    return lambda operand: operand.array.replace(variant=variant) if operand.place == 2 else operand.array


def _with_gradient(gradient: bool | str) -> Change:
    return lambda operand: operand.array.replace(gradient=gradient) if operand.array.is_floating else operand.array


def _long(dtype: str, length: int) -> Change:
    def change(operand: Operand) -> Array:
        array, primary = operand.array, operand.primary
        if not array.size or not primary.shape or array.shape[-1:] != primary.shape[-1:]:
            return array
        # A result may have the product of its operands' lengths.
        array = resized(array, (length if operand.among < 3 else min(length, _LONG["int8"]),))
        if array.dtype == primary.dtype != dtype:
            array = cast(array, dtype)
        # The lanes that pad a vector hold 0 or 1, which numbers above those would not hide.
        return array.replace(numbers=tuple(abs(each) + 2 for each in array.numbers)) if array.dtype == "int8" else array

    return change


def _cast(dtype: str, operand: Operand) -> Array:
    return cast(operand.array, dtype) if operand.array.dtype != dtype else operand.array


def _only_at(position: int, change: Change) -> Change:
    return lambda operand: change(operand) if operand.position == position and operand.among > 1 else operand.array


def _into_doubles(dtype: str) -> Change:
    def change(operand: Operand) -> Array:
        if operand.is_out:
            return _cast("float64", operand)
        return _cast(dtype, operand) if operand.array.is_floating else operand.array

    return change


def _only_wrapped(position: int) -> Change:
    def change(operand: Operand) -> Array:
        is_another = operand.position != position and position < operand.among
        return operand.array.replace(is_plain=True) if is_another else operand.array

    return change


def _beside_an_unknown_subclass(scenario: Scenario) -> Scenario:
    twin, other = scenario.arrays
    return scenario._replace(samples=(twin, other.replace(is_plain=True, layout=_UNKNOWN_SUBCLASS)))


def _in_context(name: str) -> Change:
    return lambda operand: operand.array if operand.position else operand.array.replace(context=name)


def _with_first_as(position: int, stand_in: Variable | RowOf) -> Callable[[Scenario], Scenario]:
    """The first array, or a row of it, takes the place of another operand."""

    def rewrite(scenario: Scenario) -> Scenario:
        arrays = scenario.arrays
        if len(arrays) < (2 if position > 0 else 3) or arrays[position].dtype != arrays[0].dtype:
            return scenario
        if type(stand_in) is RowOf and (len(arrays[0].shape) < 2 or not arrays[0].size):
            return scenario
        other = Variable(scenario.variables[position])

        def replace(leaf: Any) -> Any:
            return stand_in if type(leaf) is Variable and leaf == other else leaf

        return scenario.with_steps([step.with_values(lambda value: value.mapped(replace)) for step in scenario.steps])

    return rewrite


def for_real_arrays(condition: Condition) -> Condition:
    """Return a condition that asks for no gradient of a call that has a complex operand."""

    def rewrite(scenario: Scenario) -> Scenario:
        if not any(array.is_complex for array in scenario.arrays):
            return scenario
        return scenario._replace(samples=tuple(array.replace(gradient=False) for array in scenario.arrays))

    return dataclasses.replace(condition, rewrite=rewrite)
