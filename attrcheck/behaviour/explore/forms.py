"""The ways in which a member can be used, from the twins' signatures and the probe's CALLS."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from keyword import iskeyword
from typing import Any

from attrcheck.behaviour.explore.calls import Form, Slot
from attrcheck.behaviour.explore.guesses import annotations
from attrcheck.behaviour.explore.guesses.candidates import Wanted
from attrcheck.behaviour.explore.guesses.value import STATED
from attrcheck.behaviour.prepare.eligibility import is_called
from attrcheck.behaviour.prepare.outline import Outline, literal
from attrcheck.model.scenario import ASSIGN, CALL, READ
from attrcheck.model.surface import VAR_KEYWORD, VAR_POSITIONAL, Parameter, Signature
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.signatures import protocols, spelling

# Python's own protocols fix what these are given.
_PROTOCOL_CALLS: dict[str, list[tuple[str, ...]]] = {
    "__exit__": [("None", "None", "None")],
    "__aexit__": [("None", "None", "None")],
    "__deepcopy__": [("{}",)],
    "__format__": [(repr(spec),) for spec in ("", ">8", "<3", "^7", ".2f", "+.1e", "08.3g", ",", "%", "d", "s")],
}
_SUBSCRIPTED = ("__getitem__", "__setitem__", "__delitem__")


def of_member(twins: Twins, shared: Shared, outline: Outline, constants: Callable[[], tuple[str, ...]]) -> list[Form]:
    """Empty where there is no signature to go by: a blind call to a C function can kill the process.

    `constants` gives those in the member's code, which make good arguments.
    """
    if not is_called(shared, outline):
        return [Form(shared.name, READ)]
    left_out = {name for name, listed in outline.arguments.items() if not listed}
    has_code = any(each.file and any(form.parameters for form in each.signatures) for each in shared.members)
    listed = _slot_lists(twins, shared, constants() if has_code else (), outline)
    built = [
        Form(shared.name, CALL, tuple(slot for slot in slots if slot.is_required or slot.name not in left_out))
        for slots in {tuple(tuple(vars(slot).values()) for slot in each): each for each in listed}.values()
    ]
    built += _with_stated_keywords(shared, built, outline)
    stated = next((outline.calls[name] for name in shared.names if name in outline.calls), None)
    if stated is not None:
        return [_stated(shared.name, call, built) for call in stated if call is not None] + built * (None in stated)
    if shared.name in _PROTOCOL_CALLS:
        return [
            Form(shared.name, CALL, (), tuple({"text": text, "kind": STATED} for text in call))
            for call in _PROTOCOL_CALLS[shared.name]
        ]
    if protocols.is_hook(shared.name) and shared.name not in protocols.ARGUMENT_COUNTS:
        # Only the library that calls such a hook knows what to give it.
        return [
            dataclasses.replace(form, slots=tuple(slot for slot in form.slots if slot.is_required))
            for form in built
            if all(slot.wanted.types or slot.name in outline.arguments for slot in form.slots if slot.is_required)
        ]
    return built


def _with_stated_keywords(shared: Shared, built: list[Form], outline: Outline) -> list[Form]:
    """Return a form for each dict that ARGUMENTS has for the member's `**kwargs`."""
    parameters = (each for member in shared.members for form in member.signatures for each in form.parameters)
    names = dict.fromkeys(each.name for each in parameters if each.kind == VAR_KEYWORD)
    stated = [literal(entry["text"]) for name in names for entry in outline.arguments.get(name, ())]
    return [
        dataclasses.replace(form, fixed=tuple(_as_keyword(*item) for item in keywords.items()))
        for keywords in stated
        if isinstance(keywords, dict)
        for form in built[:1]
    ]


def _as_keyword(name: str, value: object) -> dict[str, Any]:
    return {"text": repr(value), "kind": STATED, "keyword": name}


def is_assigned(twins: Twins, shared: Shared) -> bool:
    """Whether to assign to it: code may run when it is set, or the constructor takes it as a setting."""
    if shared.name.startswith("_") or any(each.writable is False for each in shared.members):
        return False
    constructor = twins.left.members.get("__init__")
    settings = {each.name for form in (constructor.signatures if constructor else ()) for each in form.parameters}
    return any(each.kind not in ("attribute", "value") for each in shared.members) or shared.name in settings


def assignment(shared: Shared, examples: tuple[str, ...]) -> Form:
    types = tuple(each.type for each in shared.members if each.type and not annotations.says_nothing(each.type))
    wanted = Wanted(shared.names, tuple(dict.fromkeys(types)), examples=examples)
    return Form(shared.name, ASSIGN, (Slot(shared.name, wanted, position=0),))


def _stated(member: str, call: list[dict[str, Any]], built: list[Form]) -> Form:
    """The optional parameters that a stated call leaves out are still varied, if it is clear which form it is of."""
    count, keywords = sum("keyword" not in each for each in call), {each.get("keyword") for each in call}
    slots = [slot for form in built for slot in form.slots]
    filled = [each for each in slots if each.name in keywords or (each.position is not None and each.position < count)]
    left_open = tuple(
        dataclasses.replace(slot, position=None)
        for slot in slots
        if len(built) == 1 and slot.takes_keyword and not slot.is_required and slot not in filled
    )
    return Form(member, CALL, left_open, tuple(call), tuple(slot.name for slot in filled))


def _slot_lists(
    twins: Twins, shared: Shared, constants: tuple[str, ...], outline: Outline
) -> Iterator[tuple[Slot, ...]]:
    library = outline.library
    bindings, declared, right_names = spelling.comparable(twins, shared)
    if library and library.other:
        declared = declared[0], ()  # The calls are those that the left framework's users would write.
    # What only one twin takes is the signatures check's business.
    takers = [side for side in bindings if side and not any(form.takes_anything for form in side)]
    described = [(side, form) for side in (0, 1) for form in declared[side] if _says_what_it_takes(form, outline)]
    if not described and shared.name in protocols.ARGUMENT_COUNTS:
        described = [(0, protocols.assumed(protocols.ARGUMENT_COUNTS[shared.name][0]))]
    elif not described and any(bindings):
        described = [(0, protocols.assumed(count)) for count in (0, 1)]
    usable = [(side, form) for side, form in described if all(_fits(form, each) for each in takers)] or described
    for side, form in usable:
        others = declared[1 - side]
        slots = []
        for at, parameter in enumerate(form.parameters):
            name = "subscript" if not at and shared.name in _SUBSCRIPTED else parameter.name
            typed = [parameter, *(_counterparts(parameter, at, others[0]) if len(others) == 1 else ())]
            types = {each.type: None for each in typed if each.type and not annotations.says_nothing(each.type)}
            wanted = Wanted(
                (name, parameter.name, right_names.get(parameter.name, parameter.name)),
                tuple(sorted(types)),
                parameter.default and parameter.default.text,
                parameter.is_variadic,
                constants,
                bool(library) and not at and twins.left.kind == twins.right.kind == "module",
            )
            if slot := _slot(
                parameter, at, wanted, takers, protocols.is_hook(shared.name), parameter.name in outline.arguments
            ):
                slots.append(slot)
        yield tuple(slots)


def _says_what_it_takes(form: Signature, outline: Outline) -> bool:
    return not form.takes_anything or form.parameters[0].name in outline.arguments


def _counterparts(parameter: Parameter, at: int, other: Signature) -> list[Parameter]:
    named = [each for each in other.parameters if each.name == parameter.name and each.by_keyword]
    placed = [each for each in other.parameters[at : at + 1] if each.by_position and parameter.is_required]
    return named or (placed if parameter.by_position else [])


def _slot(
    parameter: Parameter, at: int, wanted: Wanted, takers: list[spelling.Forms], is_hook: bool, is_stated: bool
) -> Slot | None:
    """Return None for an optional parameter that is private, or that cannot be passed to both twins."""
    position = at if parameter.by_position or parameter.kind == VAR_POSITIONAL else None
    is_nameable = parameter.by_keyword and not iskeyword(parameter.name)
    by_keyword = is_nameable and all(any(_takes(form, parameter.name) for form in side) for side in takers)
    if parameter.is_required:
        return Slot(parameter.name, wanted, True, position, by_keyword and not is_hook)
    if parameter.kind == VAR_KEYWORD or (parameter.name.startswith("_") and parameter.by_keyword and not is_stated):
        return None
    by_position = position is not None and all(any(_has_place(form, at) for form in side) for side in takers)
    return (
        Slot(parameter.name, wanted, False, position if by_position else None, by_keyword)
        if by_keyword or by_position
        else None
    )


def _takes(form: Signature, keyword: str) -> bool:
    return form.has(VAR_KEYWORD) or any(each.name == keyword and each.by_keyword for each in form.parameters)


def _has_place(form: Signature, at: int) -> bool:
    return form.has(VAR_POSITIONAL) or at < sum(each.by_position for each in form.parameters)


def _fits(form: Signature, others: Sequence[Signature]) -> bool:
    count = sum(each.is_required and each.by_position for each in form.parameters)
    return any(
        sum(each.is_required and each.by_position for each in other.parameters) <= count + form.has(VAR_POSITIONAL)
        and (not count or _has_place(other, count - 1))
        for other in others
    )
