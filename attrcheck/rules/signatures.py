"""The signatures check: what kind of member each shared one is, and how it is called."""

from collections.abc import Iterator

from attrcheck.model import Member
from attrcheck.report import Evidence, Finding, Uncompared
from attrcheck.rules import forms, kinds, overloads, verdict
from attrcheck.rules.parameters import BOTH, Difference
from attrcheck.twins import BOOKKEEPING, OBJECT, Shared, Twins


def check(twins: Twins) -> verdict.Verdict:
    labels = twins.pair.labels
    sides = BOTH if twins.pair.direction == "both" else (0,)
    findings: list[Finding] = []
    uncompared = []
    for shared in twins.shared:
        if _needs_no_comparing(twins, shared):
            continue
        found = [each for each in _compare(twins, shared, sides) if set(each.breaks_from) & set(sides)]
        findings += [_finding(shared, each, labels) for each in found if each.rule]
        if open_questions := [each for each in found if not each.rule]:
            uncompared.append(Uncompared("signatures", shared.name, _why(open_questions, labels)))
    return verdict.of_members(len(twins.shared), findings, uncompared)


def _why(open_questions: list[Difference], labels: tuple[str, str]) -> str:
    parameters: dict[str, dict[str, None]] = {}
    for each in open_questions:
        parameters.setdefault(each.text, {}).update({f"`{each.parameter}`": None} if each.parameter else {})
    return "; ".join(f"{', '.join(names)} {text.format(*labels)}".lstrip() for text, names in parameters.items())


def _needs_no_comparing(twins: Twins, shared: Shared) -> bool:
    left, right = shared.left, shared.right
    if shared.name in BOOKKEEPING or shared.name == "__dict__":
        return True
    # Only `object.__init__` depends on the class that inherits it.
    if left.owner == right.owner == OBJECT and shared.name != "__init__":
        return True
    if not (twins.left.is_live and twins.right.is_live) or left._replace(owner=right.owner) != right:
        return False
    is_inherited = left.owner is not None and left.owner == right.owner and shared.name == shared.right_name
    is_one_function = bool(left.signatures and left.file) and not shared.renames
    return is_inherited or is_one_function


def _compare(twins: Twins, shared: Shared, sides: tuple[int, ...]) -> Iterator[Difference]:
    yield from kinds.compare(twins, shared)
    if shared.left.is_callable and shared.right.is_callable:
        yield from _calls(twins, shared, sides)


def _calls(twins: Twins, shared: Shared, sides: tuple[int, ...]) -> list[Difference]:
    bindings, declared, _ = forms.comparable(twins, shared)
    known = [any(form.source != "slot" or not form.takes_anything for form in each) for each in bindings]
    if not all(known):
        whose = "either twin" if not any(known) else "{1}" if known[0] else "{0}"
        return [Difference(None, None, f"no signature on {whose}: none live, in a stub or in a docstring", BOTH)]
    found = overloads.compare_bindings(*bindings, sides)
    if any(each.rule for each in found) or declared[0] == declared[1]:
        return found
    return found + overloads.compare_types(declared, sides)


def _finding(shared: Shared, difference: Difference, labels: tuple[str, str]) -> Finding:
    assert difference.rule
    subject = f"{shared.name}({difference.parameter})" if difference.parameter else shared.name
    what = difference.text.format(*labels)
    # Point at the twin that has to change, if one stands out and has a source.
    members = (shared.right, shared.left) if difference.breaks_from != (1,) else (shared.left, shared.right)
    place = next((each for each in members if each.file), members[0])
    typed = difference.rule == "overload"
    evidence = Evidence(_shown(shared.name, shared.left, typed), _shown(shared.right_name, shared.right, typed), what)
    message = f"{subject} {what}"
    return Finding(
        difference.rule,
        shared.name,
        difference.parameter,
        message,
        file=place.file,
        line=place.line,
        evidence=evidence,
    )


def _shown(name: str, member: Member, typed: bool) -> tuple[str, ...]:
    prefix = "async " if member.is_async else ""
    listed = (typed and member.overloads) or member.signatures
    spelt = [f"{prefix}{name}({form.spell(annotated=typed)})" for form in listed]
    return tuple(dict.fromkeys(spelt)) or (f"{prefix}{name}: {kinds.NAMES[member.kind]}",)
