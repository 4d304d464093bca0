"""A member's two definitions as evidence for a finding, cut down to the part that differs if they are long."""

import itertools

from attrcheck.formats import sentences
from attrcheck.model.finding import Finding
from attrcheck.model.surface import Parameter, Signature
from attrcheck.model.twins import Shared

_LONGEST_WHOLE = 100
_MOST_SHOWN = 3


def of(shared: Shared, finding: Finding) -> tuple[tuple[str, ...], ...]:
    """Return, for each twin, a line for each of its call forms, in each of its spellings."""
    sides = zip(*(_of_pairing(each, finding) for each in shared.pairings), strict=True)
    return tuple(tuple(dict.fromkeys(itertools.chain(*side))) for side in sides)


def _of_pairing(shared: Shared, finding: Finding) -> tuple[tuple[str, ...], ...]:
    typed = finding.rule == "overload"
    forms = [(typed and member.overloads) or member.signatures for member in shared.members]
    every_form = [*forms[0], *forms[1]]
    if any(len(form.spell(annotated=typed)) > _LONGEST_WHOLE for form in every_form):
        kept = _telling_parameters(every_form, finding)
        forms = [tuple(_elided(form, kept) for form in side) for side in forms]
    lines = []
    for name, member, side in zip(shared.names, shared.members, forms, strict=True):
        prefix = "async " if member.is_async else ""
        spelt = dict.fromkeys(f"{prefix}{name}({form.spell(annotated=typed)})" for form in side)
        lines.append(tuple(spelt) or (f"{prefix}{name}: {sentences.MEMBER_KINDS[member.kind]}",))
    return tuple(lines)


def _telling_parameters(forms: list[Signature], finding: Finding) -> set[str]:
    """The finding's parameter and its neighbours; for an overload, the first that the forms do not all share."""
    if finding.rule == "overload":
        shared = set.intersection(*(set(form.parameters) for form in forms))
        differing = dict.fromkeys(each.name for form in forms for each in form.parameters if each not in shared)
        return set(list(differing)[:_MOST_SHOWN])
    kept = set()
    for names in ([each.name for each in form.parameters] for form in forms):
        if finding.parameter in names:
            at = names.index(finding.parameter)
            kept.update(names[max(0, at - 1) : at + 2])
    return kept


def _elided(form: Signature, kept: set[str]) -> Signature:
    shown: list[Parameter] = []
    for (is_kept, kind), run in itertools.groupby(form.parameters, lambda each: (each.name in kept, each.kind)):
        listed = list(run)
        shown += listed if is_kept or listed[0].is_variadic else [Parameter("...", kind)]
    return form._replace(parameters=tuple(shown))
