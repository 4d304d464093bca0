"""Which calls to try on a member, built from its signatures and the probe's tables."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from attrcheck.model.surface import VAR_POSITIONAL, Parameter, Signature
from attrcheck.model.twins import Shared, Twins
from attrcheck.patterns import matches
from attrcheck.rules.matching import BOOKKEEPING, OBJECT
from attrcheck.rules.signatures import protocols, spelling

MAX_GUESSES = 24
_MAX_COMBINED = 4096
# These tell of the object or its class, or are Python's own machinery, so twins differ in them by nature.
_ABOUT_THE_OBJECT = BOOKKEEPING | {
    f"__{name}__"
    for name in """
    class class_getitem del delattr dict dir format getattr getattribute getnewargs getnewargs_ex getstate hash
    init_subclass new reduce reduce_ex repr set_name setattr setstate sizeof str subclasshook
    """.split()  # noqa: SIM905
}


class Outline(NamedTuple):
    """A probe's tables, as text."""

    samples: list[str]
    arguments: dict[str, list[str]]
    calls: dict[str, list[list[str]]]
    skip: dict[str, str]


class Argument(NamedTuple):
    recipe: tuple[Any, ...]  # a constant, or a path into the probe module
    text: str


class Call(NamedTuple):
    arguments: tuple[Argument, ...] = ()
    keywords: tuple[tuple[str, str, Argument], ...] = ()  # each with the left twin's name and the right's
    is_guess: bool = False
    # Tried only where this call returns: the same, with an optional parameter added.
    variants: tuple["Call", ...] = ()

    def spell(self) -> str:
        named = [f"{name}={argument.text}" for name, _, argument in self.keywords]
        return ", ".join([*(argument.text for argument in self.arguments), *named])

    def has_second_instance(self) -> bool:
        arguments = [*self.arguments, *(keyword[2] for keyword in self.keywords)]
        return any("y" in argument.text.strip("[]").split(", ") for argument in arguments)


# 2 comes before 1 and 0, which leave a product or a sum as it was.
_GUESSES = [Argument(("left",), "y"), *(Argument(("constant", number), str(number)) for number in (2, 1, 0))]


def why_untouched(shared: Shared, outline: Outline) -> str | None:
    for pattern, reason in outline.skip.items():
        if matches(pattern, shared.name) or matches(pattern, shared.right_name):
            return f"the probe skips it: {reason}" if reason else "the probe skips it"
    is_object_s = shared.left.owner == shared.right.owner == OBJECT
    if (shared.name in _ABOUT_THE_OBJECT or is_object_s) and shared.name not in outline.calls:
        return "it describes the object itself"
    kinds = {shared.left.kind, shared.right.kind}
    if "class" in kinds and shared.name not in outline.calls:
        return "it is a class; compare it as a pair of its own"
    if shared.left.is_callable != shared.right.is_callable and not kinds & {"dynamic", "unknown"}:
        return "it is callable on one twin and data on the other"
    return None


def is_called(shared: Shared, outline: Outline) -> bool:
    return shared.left.is_callable or shared.right.is_callable or shared.name in outline.calls


def plan(twins: Twins, shared: Shared, outline: Outline) -> list[Call]:
    """Empty where there is no signature to go by: a blind call to a C function can kill the process."""
    if not is_called(shared, outline):
        return [Call()]
    for name in (name for name in shared.names if name in outline.calls):
        return [
            Call(tuple(Argument(("CALLS", name, row, at), text) for at, text in enumerate(call)))
            for row, call in enumerate(outline.calls[name])
        ]
    if shared.name in ("__exit__", "__aexit__"):
        return [Call((Argument(("constant", None), "None"),) * 3)]
    (left, right), _, right_names = spelling.comparable(twins, shared)
    signatures = [form for form in left + right if not form.takes_anything]
    if not signatures and shared.name in protocols.ARGUMENT_COUNTS:
        signatures = [protocols.assumed(protocols.ARGUMENT_COUNTS[shared.name][0])]
    elif not signatures and left + right:
        signatures = [protocols.assumed(0), protocols.assumed(1)]
    # What only one twin takes is the signatures check's business.
    takers = [side for side in (left, right) if side and not any(form.takes_anything for form in side)]
    calls: dict[str, Call] = {}
    for form in [form for form in signatures if all(_fits(form, side) for side in takers)] or signatures:
        for call in _calls(form, takers, right_names, outline):
            known = calls.get(call.spell())
            variants = {each.spell(): each for each in (known.variants if known else ()) + call.variants}
            calls[call.spell()] = (known or call)._replace(variants=tuple(variants.values()))
    guesses = [call for call in calls.values() if call.is_guess]
    return [call for call in calls.values() if not call.is_guess] + guesses[:MAX_GUESSES]


def _fits(form: Signature, others: Sequence[Signature]) -> bool:
    count = sum(each.is_required and each.by_position for each in form.parameters)
    return any(
        sum(each.is_required and each.by_position for each in other.parameters) <= count
        and (other.has(VAR_POSITIONAL) or count <= sum(each.by_position for each in other.parameters))
        for other in others
    )


def _stated(parameter: Parameter, right_names: dict[str, str], outline: Outline) -> list[Argument]:
    name = parameter.name if parameter.name in outline.arguments else right_names.get(parameter.name, "")
    return [Argument(("ARGUMENTS", name, at), text) for at, text in enumerate(outline.arguments.get(name, []))]


def _calls(
    form: Signature, takers: list[spelling.Forms], right_names: dict[str, str], outline: Outline
) -> Iterator[Call]:
    def extended(call: Call, parameter: Parameter, argument: Argument, by_keyword: bool) -> Call:
        if by_keyword:
            keyword = (parameter.name, right_names.get(parameter.name, parameter.name), argument)
            return call._replace(keywords=(*call.keywords, keyword))
        return call._replace(arguments=(*call.arguments, argument))

    required = [each for each in form.parameters if each.is_required]
    variadic = [each for each in form.parameters if each.kind == VAR_POSITIONAL]
    for filled in [required, *([required + variadic] if variadic else [])]:
        stated = [_stated(each, right_names, outline) for each in filled]
        for combination in _combinations([values or _GUESSES for values in stated])[
            : None if all(stated) else MAX_GUESSES
        ]:
            call = Call(is_guess=not all(stated))
            for parameter, argument in zip(filled, combination, strict=True):
                call = extended(call, parameter, argument, not parameter.by_position and not parameter.is_variadic)
            variants = [
                extended(call, parameter, argument, way == "keyword")
                for at, parameter in enumerate(form.parameters)
                if parameter.default and (way := _way_to_pass(parameter, at == len(call.arguments), at, takers))
                for argument in _stated(parameter, right_names, outline)
            ]
            yield call._replace(variants=tuple(variants))


def _combinations(choices: list[list[Argument]]) -> list[tuple[Argument, ...]]:
    """Those with fewer distinct values come first, since a long list is cut short."""
    alike = [tuple(each[min(at, len(each) - 1)] for each in choices) for at in range(len(_GUESSES))]
    mixed = sorted(itertools.islice(itertools.product(*choices), _MAX_COMBINED), key=lambda each: len(set(each)))
    return list(dict.fromkeys(alike + mixed))


def _way_to_pass(parameter: Parameter, is_next: bool, at: int, takers: list[spelling.Forms]) -> str | None:
    sides = [[(place, each) for form in side for place, each in enumerate(form.parameters)] for side in takers]
    if all(any(each.name == parameter.name and each.by_keyword for _, each in side) for side in sides):
        return "keyword"
    if is_next and all(any(place == at and each.by_position for place, each in side) for side in sides):
        return "position"
    return None
