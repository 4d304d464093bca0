"""The annotations of a shared member that face each other: one slot for each parameter, and one for the result."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from attrcheck.model.surface import Parameter, Signature, Type
from attrcheck.rules.signatures import parameters
from attrcheck.rules.types import normal
from attrcheck.rules.types.normal import ANY, ELLIPSIS, NONE, OBJECT


class Slot(NamedTuple):
    parameter: str | None  # None for the result
    left: Type | None
    right: Type | None


def of_forms(left: Signature, right: Signature) -> list[Slot]:
    """A parameter that only one twin takes has no slot: that is for the signatures check to report."""
    found = [_of_parameters(one, other) for one, other in _facing(left.parameters, right.parameters)]
    return [*found, Slot(None, left.return_type, right.return_type)]


def of_overloads(left: Sequence[Signature], right: Sequence[Signature]) -> list[Slot]:
    """All that each parameter takes, and all that is returned, in any of a twin's forms."""
    found: dict[str | None, tuple[set[Type | None], set[Type | None]]] = {}
    for parameter, *types in (slot for one in left for other in right for slot in of_forms(one, other)):
        for seen, each in zip(found.setdefault(parameter, (set(), set())), types, strict=True):
            seen.add(each)
    return [Slot(parameter, *map(_joined, types)) for parameter, types in found.items()]


def with_variables_numbered(slots: list[Slot], of_classes: Sequence[Sequence[str]]) -> list[Slot]:
    """Call type variables T1, T2 and so on, giving one name to two that first appear in the same place.

    `of_classes` are each twin's own variables, which come first.
    """
    appearing = [[normal.names_in(each or ANY, "variable") for each in (slot.left, slot.right)] for slot in slots]
    if not any(left or right for left, right in appearing):
        return slots
    used = [{name for names in appearing for name in names[side]} for side in (0, 1)]
    of_both = zip(*of_classes, strict=True) if len(of_classes[0]) == len(of_classes[1]) else ()
    declared: list[list[tuple[str, ...]]] = [
        [(one,), (other,)] for one, other in of_both if one in used[0] or other in used[1]
    ]
    numbers: tuple[dict[str, int], dict[str, int]] = ({}, {})
    # The order inside a union means nothing, so the places with one variable are read before those with several.
    for names in [*declared, *sorted(appearing, key=lambda names: len(names[0]) > 1)]:
        left, right = ([name for name in names[side] if name not in numbers[side]] for side in (0, 1))
        for one, other in zip(left, right, strict=True) if len(left) == len(right) else ():
            numbers[0][one] = numbers[1][other] = len(numbers[0]) + 1
    count = len(numbers[0])
    for side in (0, 1):
        for name in (name for names in appearing for name in names[side] if name not in numbers[side]):
            numbers[side][name] = count = count + 1
    return [Slot(name, _numbered(left, numbers[0]), _numbered(right, numbers[1])) for name, left, right in slots]


def lone_variables(slots: list[Slot], side: int, of_class: Container[str]) -> set[str]:
    """A function's own variables that appear once among its parameters, where they ask for no more than their bound."""
    types = ((slot.left, slot.right)[side] for slot in slots if slot.parameter)
    parts = (part for each in types if each for part in normal.walk(each))
    counts = Counter(part.name for part in parts if part.kind == "variable")
    return {name for name, count in counts.items() if count == 1 and name not in of_class and "." not in name}


def _numbered(whole: Type | None, numbers: dict[str, int]) -> Type | None:
    def renamed(part: Type) -> Type | None:
        if part.kind != "variable":
            return None
        bounds = tuple(normal.rewrite(each, renamed) for each in part.arguments)
        # `P.args` is tied to its `P`.
        if "." in part.name and (whole_list := numbers.get(part.name.partition(".")[0])):
            bounds = (Type("variable", f"T{whole_list}"),)
        return Type("variable", f"T{numbers[part.name]}", bounds)

    return whole and normal.rewrite(whole, renamed)


def _facing(left: tuple[Parameter, ...], right: tuple[Parameter, ...]) -> Iterator[tuple[Parameter, Parameter]]:
    yield from ((left[i], right[j]) for i, j in parameters.facing_positions(left, right))
    yield from ((one, other) for one in left if one.is_variadic for other in right if other.kind == one.kind)


def _of_parameters(left: Parameter, right: Parameter) -> Slot:
    # To a caller, `object` says the same as `Any`, and `x: int = None` the same as `x: int | None = None`.
    types = [ANY if each and normal.normal(each) == OBJECT else each for each in map(_of_each_argument, (left, right))]
    if types[0] != types[1] and all(each.default and each.default.key == "None" for each in (left, right)):
        types = [each and normal.union([each, NONE]) for each in types]
    return Slot(left.name if left.is_variadic else parameters.known_name(left, right), *types)


def _of_each_argument(parameter: Parameter) -> Type | None:
    """`*args: *tuple[int, ...]` says the same as `*args: int`."""
    starred = parameter.type and normal.starred_tuple(normal.normal(parameter.type))
    if starred and starred.arguments[-1:] in [(), (ELLIPSIS,)]:
        return (*starred.arguments, ANY)[0]
    return parameter.type


def _joined(types: set[Type | None]) -> Type | None:
    return None if None in types else normal.union(filter(None, types))
