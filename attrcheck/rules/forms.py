"""A shared member's call forms, brought into one spelling so that they can be compared."""

from typing import NamedTuple

from attrcheck.model import Default, Member, Signature
from attrcheck.rules import protocols
from attrcheck.twins import Shared, Twins, parameter_spellings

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
    counts = protocols.ARGUMENT_COUNTS.get(shared.name) or protocols.ARGUMENT_COUNTS.get(shared.right_name)
    if counts and counts[0] and not all(each.signatures and each.signatures[0].source == "live" for each in members):
        # C's `__pow__` lists a modulus whether it takes one or not.
        counts = (counts[0], counts[0])

    def prepare(side: int, forms: Forms) -> Forms:
        if takes_receiver(members[side], members[1 - side]):
            forms = tuple(map(_without_receiver, forms))
        if side == 1 and left_names:
            forms = tuple(_renamed(form, left_names) for form in forms)
        if twins.pair.async_side:
            forms = tuple(map(_without_async_names, forms))
        if counts:
            forms = tuple(protocols.as_called(form, *counts) for form in forms)
        return forms

    left, right = (prepare(side, each.signatures) for side, each in enumerate(members))
    declared = prepare(0, shared.left.overloads) or left, prepare(1, shared.right.overloads) or right
    return Comparable((left, right), declared, right_names)


def takes_receiver(member: Member, other: Member) -> bool:
    """Whether this is a module's function, whose first parameter stands for the other twin's instance."""
    return member.kind == "function" and other.kind == "method"


def _without_receiver(form: Signature) -> Signature:
    has_receiver = form.parameters and form.parameters[0].by_position
    return form._replace(parameters=form.parameters[1:]) if has_receiver else form


def _renames(twins: Twins, shared: Shared) -> dict[str, str]:
    if not twins.pair.renames:
        return {}
    left, right = (
        dict.fromkeys(parameter.name for form in each.signatures for parameter in form.parameters)
        for each in (shared.left, shared.right)
    )
    found: dict[str, str] = {}
    for name in left:
        spellings = (each for each in parameter_spellings(twins.pair, shared.name, name) if each not in found.values())
        if spelling := next((each for each in spellings if each in right), None):
            found[name] = spelling
    # Where a twin has both spellings as parameters of their own, each keeps its name.
    return {
        old: new
        for old, new in found.items()
        if (old not in right or old in found.values()) and (new not in left or new in found)
    }


def _renamed(form: Signature, names: dict[str, str]) -> Signature:
    return form._replace(
        parameters=tuple(each._replace(name=names.get(each.name, each.name)) for each in form.parameters)
    )


def _without_async_names(form: Signature) -> Signature:
    """An async twin's default of `AsyncConnection` stands for its sibling's `Connection`."""

    def plain(default: Default | None) -> Default | None:
        if default and default.key and default.key.startswith(("name ", "object ")):
            return default._replace(key=default.key.replace("Async", "").replace("async_", ""))
        return default

    return form._replace(parameters=tuple(each._replace(default=plain(each.default)) for each in form.parameters))
