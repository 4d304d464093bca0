"""A shared member's call forms, brought into one spelling so that they can be compared."""

from collections.abc import Callable
from typing import NamedTuple

from attrcheck.model.surface import Extras, Member, Signature
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.matching import parameter_spellings
from attrcheck.rules.signatures import defaults, protocols

Forms = tuple[Signature, ...]


class Comparable(NamedTuple):
    bindings: tuple[Forms, Forms]
    declared: tuple[Forms, Forms]  # with types: the overloads, else the same as `bindings`
    right_names: dict[str, str]  # the right twin's own name for each renamed parameter


def comparable(twins: Twins, shared: Shared) -> Comparable:
    """Without receivers, with the left twin's parameter names, and special methods as Python calls them."""
    members = (shared.left, shared.right)
    right_names = _renames(twins, shared)
    left_names = {new: old for old, new in right_names.items()}

    def respelt(side: int, form: Signature) -> Signature:
        if takes_receiver(members[side], members[1 - side]):
            form = _without_receiver(form)
        if extras := members[side].extras:
            form = form._replace(extras=_with_other_spellings(twins, shared, side, extras))
        if side == 1 and left_names:
            form = _renamed(form, left_names)
        return _without_async_names(form) if twins.pair.async_side else form

    bindings = [[respelt(side, form) for form in each.signatures] for side, each in enumerate(members)]
    overloads = [[respelt(side, form) for form in each.overloads] for side, each in enumerate(members)]
    as_called = _calling_convention(shared, bindings[0] + bindings[1])
    left, right, left_overloads, right_overloads = (tuple(map(as_called, forms)) for forms in bindings + overloads)
    return Comparable((left, right), (left_overloads or left, right_overloads or right), right_names)


def _calling_convention(shared: Shared, forms: list[Signature]) -> Callable[[Signature], Signature]:
    if counts := protocols.ARGUMENT_COUNTS.get(shared.name) or protocols.ARGUMENT_COUNTS.get(shared.right_name):
        fewest, most = counts
        # C's `__pow__` lists a modulus whether it takes one or not.
        if fewest and any(form.source != "live" for form in forms):
            most = fewest
        return lambda form: protocols.as_called(form, fewest, most)
    if protocols.is_hook(shared.name):
        count = max(map(protocols.operand_count, forms), default=0)
        return lambda form: protocols.with_operands(form, count)
    return lambda form: form


def takes_receiver(member: Member, other: Member) -> bool:
    """Whether this is a module's function, whose first parameter stands for the other twin's instance."""
    return member.kind == "function" and other.kind == "method"


def _without_receiver(form: Signature) -> Signature:
    has_receiver = form.parameters and form.parameters[0].by_position
    return form._replace(parameters=form.parameters[1:]) if has_receiver else form


def _renames(twins: Twins, shared: Shared) -> dict[str, str]:
    if not shared.renames:
        return {}
    pair = twins.pair._replace(renames=shared.renames)
    left, right = (
        dict.fromkeys(parameter.name for form in each.signatures + each.overloads for parameter in form.parameters)
        for each in (shared.left, shared.right)
    )
    found: dict[str, str] = {}
    for name in left:
        spellings = (each for each in parameter_spellings(pair, shared.name, name) if each not in found.values())
        if spelling := next((each for each in spellings if each in right), None):
            found[name] = spelling
    # Where a twin has both spellings as parameters of their own, each keeps its name.
    return {
        old: new
        for old, new in found.items()
        if (old not in right or old in found.values()) and (new not in left or new in found)
    }


def _with_other_spellings(twins: Twins, shared: Shared, side: int, extras: Extras) -> Extras:
    """A keyword that one twin reads from `**kwargs` stands for the parameter that `rename` joins it to."""
    if not shared.renames:
        return extras
    pair = twins.pair._replace(renames=shared.renames)
    if side == 0:
        others = {each for name in extras.taken for each in parameter_spellings(pair, shared.name, name)}
    else:
        named = (parameter.name for form in shared.left.signatures for parameter in form.parameters)
        others = {name for name in named if extras.taken.intersection(parameter_spellings(pair, shared.name, name))}
    return extras._replace(taken=extras.taken | others)


def _renamed(form: Signature, names: dict[str, str]) -> Signature:
    return form._replace(
        parameters=tuple(each._replace(name=names.get(each.name, each.name)) for each in form.parameters)
    )


def _without_async_names(form: Signature) -> Signature:
    parameters = [
        each._replace(default=each.default and defaults.without_async(each.default)) for each in form.parameters
    ]
    return form._replace(parameters=tuple(parameters))
