"""The signatures check: what kind of member each shared one is, and how it is called."""

from collections.abc import Iterator

from attrcheck.model import Member
from attrcheck.report import Evidence, Finding, Uncompared
from attrcheck.rules import forms, overloads, verdict
from attrcheck.rules.parameters import Difference, literal
from attrcheck.twins import BOOKKEEPING, Shared, Twins

_ON_CLASS = ("staticmethod", "classmethod", "class")
_KIND_NAMES = {
    "method": "a method",
    "staticmethod": "a static method",
    "classmethod": "a class method",
    "function": "a function",
    "class": "a class",
    "property": "a property",
    "attribute": "an attribute",
    "value": "a plain value",
    "dynamic": "an attribute",
}
_BOTH = (0, 1)


def check(twins: Twins) -> verdict.Verdict:
    labels = twins.pair.labels
    sides = _BOTH if twins.pair.direction == "both" else (0,)
    findings: list[Finding] = []
    uncompared = []
    for shared in twins.shared:
        if _needs_no_comparing(twins, shared):
            continue
        found = [each for each in _compare(twins, shared, sides) if set(each.breaks_from) & set(sides)]
        findings += [_finding(shared, each, labels) for each in found if each.rule]
        whys = [
            f"`{each.parameter}` " * bool(each.parameter) + each.text.format(*labels) for each in found if not each.rule
        ]
        if whys:
            uncompared.append(Uncompared("signatures", shared.name, "; ".join(dict.fromkeys(whys))))
    return verdict.of_members(len(twins.shared), findings, uncompared)


def _needs_no_comparing(twins: Twins, shared: Shared) -> bool:
    if shared.name in BOOKKEEPING or shared.name == "__dict__":
        return True
    inherited = shared.left.owner is not None and shared.left == shared.right and shared.name == shared.right_name
    return inherited and twins.left.is_live and twins.right.is_live


def _compare(twins: Twins, shared: Shared, sides: tuple[int, ...]) -> Iterator[Difference]:
    members = (shared.left, shared.right)
    for side, member in enumerate(members):
        if member.kind == "unknown":
            yield Difference(None, None, f"on {{{side}}}, {literal(member.why or 'it could not be read')}", _BOTH)
            return
    if shared.left.is_callable != shared.right.is_callable:
        yield _callable_against_data(members)
        return
    if shared.left.placeholder != shared.right.placeholder:
        side = int(shared.right.placeholder)
        yield Difference(
            "placeholder", None, f"only raises on {{{side}}}, and does work on {{{1 - side}}}", (1 - side,)
        )
    if shared.left.is_callable:
        yield from _usable_on_class(members)
        yield from _asynchrony(members, twins.pair.async_side)
        yield from _calls(twins, shared, sides)
    elif twins.left.kind == twins.right.kind == "class" and not any(each.placeholder for each in members):
        yield from _writability(members)


def _callable_against_data(members: tuple[Member, Member]) -> Difference:
    side = int(members[1].is_callable)
    called, data = members[side], members[1 - side]
    if data.kind == "dynamic" or (called.kind == "class" and data.kind != "value"):
        return Difference(
            None, None, f"is callable on {{{side}}}; on {{{1 - side}}} only an instance would tell", _BOTH
        )
    return _kind(members, _BOTH)


def _usable_on_class(members: tuple[Member, Member]) -> Iterator[Difference]:
    for side in _BOTH:
        if members[side].kind in _ON_CLASS and members[1 - side].kind == "method":
            yield _kind(members, (side,))


def _kind(members: tuple[Member, Member], breaks_from: tuple[int, ...]) -> Difference:
    left, right = (_KIND_NAMES[each.kind] for each in members)
    return Difference("kind", None, f"is {left} on {{0}} and {right} on {{1}}", breaks_from)


def _asynchrony(members: tuple[Member, Member], async_side: str | None) -> Iterator[Difference]:
    for side, name in enumerate(("left", "right")):
        if name == async_side or members[1 - side].is_async is not False:
            continue
        if members[side].is_async:
            yield Difference("async", None, f"is `async def` on {{{side}}}, not on {{{1 - side}}}", _BOTH)
        elif members[side].is_async is None and not async_side:
            yield Difference(None, None, f"wraps an `async def` on {{{side}}}, and may or may not run it", _BOTH)


def _writability(members: tuple[Member, Member]) -> Iterator[Difference]:
    left, right = (each.writable for each in members)
    if left is None and right is None and all(each.kind in ("value", "dynamic") for each in members):
        return
    if left is None or right is None:
        side = int(right is None)
        # Nothing that works on a read-only twin can be missing from the other.
        breaks_from = tuple(each for each in _BOTH if members[each].writable is not False)
        yield Difference(
            None, None, f"whether it can be assigned on {{{side}}} cannot be read from the class", breaks_from
        )
    elif left != right:
        side = int(right)
        yield Difference(
            "writable", None, f"can be assigned on {{{side}}}, and is read-only on {{{1 - side}}}", (side,)
        )


def _calls(twins: Twins, shared: Shared, sides: tuple[int, ...]) -> list[Difference]:
    if shared.left.signatures == shared.right.signatures != () and not _needs_preparing(twins, shared):
        return []
    bindings, declared, _ = forms.comparable(twins, shared)
    if not all(bindings):
        whose = "either twin" if not any(bindings) else "{1}" if bindings[0] else "{0}"
        return [Difference(None, None, f"no signature on {whose}: none live, in a stub or in a docstring", _BOTH)]
    found = overloads.compare_bindings(*bindings, sides)
    return found if any(each.rule for each in found) else found + overloads.compare_types(declared, sides)


def _needs_preparing(twins: Twins, shared: Shared) -> bool:
    return twins.left.kind != twins.right.kind or shared.left.overloads != shared.right.overloads


def _finding(shared: Shared, difference: Difference, labels: tuple[str, str]) -> Finding:
    assert difference.rule
    subject = f"{shared.name}({difference.parameter})" if difference.parameter else shared.name
    what = difference.text.format(*labels)
    # Point at the twin that has to change, if one stands out and has a source.
    members = (shared.right, shared.left) if difference.breaks_from != (1,) else (shared.left, shared.right)
    place = next((each for each in members if each.file), members[0])
    typed = difference.rule == "overload"
    evidence = Evidence(_shown(shared.name, shared.left, typed), _shown(shared.right_name, shared.right, typed), what)
    return Finding(
        difference.rule,
        shared.name,
        difference.parameter,
        f"{subject} {what}",
        False,
        None,
        place.file,
        place.line,
        evidence,
    )


def _shown(name: str, member: Member, typed: bool) -> tuple[str, ...]:
    prefix = "async " if member.is_async else ""
    listed = (typed and member.overloads) or member.signatures
    spelt = [f"{prefix}{name}({form.spell(annotated=typed)})" for form in listed]
    return tuple(dict.fromkeys(spelt)) or (f"{prefix}{name}: {_KIND_NAMES[member.kind]}",)
