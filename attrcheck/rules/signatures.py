"""The signatures check: what kind of member each shared one is, and how it is called."""

from collections.abc import Iterator

from attrcheck.model import VAR_POSITIONAL, Member, Signature
from attrcheck.report import Evidence, Finding, Uncompared
from attrcheck.rules import forms, overloads, protocols, verdict
from attrcheck.rules.parameters import BOTH, Difference, literal
from attrcheck.twins import BOOKKEEPING, OBJECT, Shared, Twins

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
    members = (shared.left, shared.right)
    for side, member in enumerate(members):
        if member.kind == "unknown":
            yield Difference(None, None, f"on {{{side}}}, {literal(member.why or 'it could not be read')}", BOTH)
            return
    if shared.left.is_callable != shared.right.is_callable:
        yield _callable_against_data(members)
        return
    if shared.left.placeholder != shared.right.placeholder:
        side = int(shared.right.placeholder)
        yield Difference(
            "placeholder", None, f"only raises on {{{side}}}, and does work on {{{1 - side}}}", (1 - side,)
        )
    yield from _asynchrony(members, twins.pair.async_side)
    if shared.left.is_callable:
        yield from _usable_without_instance(twins, members)
        yield from _calls(twins, shared, sides)
    elif twins.left.kind == twins.right.kind == "class" and not any(each.placeholder for each in members):
        yield from _writability(shared.name, members)


def _callable_against_data(members: tuple[Member, Member]) -> Difference:
    side = int(members[1].is_callable)
    called, data = members[side], members[1 - side]
    if data.kind == "dynamic" or (called.kind == "class" and data.kind != "value"):
        return Difference(None, None, f"is callable on {{{side}}}; on {{{1 - side}}} only an instance would tell", BOTH)
    return _kind(members, BOTH)


def _usable_without_instance(twins: Twins, members: tuple[Member, Member]) -> Iterator[Difference]:
    for side, surface in enumerate((twins.left, twins.right)):
        member, other = members[side], members[1 - side]
        if forms.takes_receiver(member, other):
            if member.signatures and not any(map(_takes_positional, member.signatures)):
                text = f"is a method on {{{1 - side}}}, and a function that takes no instance on {{{side}}}"
                yield Difference("kind", None, text, BOTH)
        # A module's bound method is some instance's, and so answers to a method.
        elif other.kind == "method" and member.kind in (_ON_CLASS if surface.kind == "class" else ("class",)):
            yield _kind(members, (side,))


def _takes_positional(form: Signature) -> bool:
    return form.has(VAR_POSITIONAL) or any(each.by_position for each in form.parameters)


def _kind(members: tuple[Member, Member], breaks_from: tuple[int, ...]) -> Difference:
    left, right = (_KIND_NAMES[each.kind] for each in members)
    return Difference("kind", None, f"is {left} on {{0}} and {right} on {{1}}", breaks_from)


def _asynchrony(members: tuple[Member, Member], async_side: str | None) -> Iterator[Difference]:
    for side, name in enumerate(("left", "right")):
        this, other = members[side].is_async, members[1 - side].is_async
        if this and other is False and name != async_side:
            yield Difference("async", None, f"is `async def` on {{{side}}}, not on {{{1 - side}}}", BOTH)
        elif this is None and other is not None and not async_side:
            yield Difference(None, None, f"wraps an `async def` on {{{side}}}, and may or may not run it", BOTH)


def _writability(name: str, members: tuple[Member, Member]) -> Iterator[Difference]:
    values = [each.kind == "value" for each in members]
    # Between two constants the cause is `__dict__`, a finding of its own. Hooks are looked up on the class.
    if all(values) or (any(values) and protocols.is_hook(name)):
        return
    left, right = (each.writable for each in members)
    if left is None or right is None:
        whose = "either twin" if left is right else f"{{{int(right is None)}}}"
        # Nothing that works on a read-only twin can be missing from the other.
        breaks_from = tuple(
            side for side in BOTH if members[side].writable is not False and members[1 - side].writable is not True
        )
        text = f"whether it can be assigned on {whose} cannot be read from the class"
        if all(each.kind == "dynamic" and each.writable is None for each in members):
            text = "only an instance would tell what it gives"
        yield Difference(None, None, text, breaks_from)
    elif left != right:
        side = int(right)
        text = f"can be assigned on {{{side}}}, and is read-only on {{{1 - side}}}"
        yield Difference("writable", None, text, (side,))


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
        _evidence=evidence,
    )


def _shown(name: str, member: Member, typed: bool) -> tuple[str, ...]:
    prefix = "async " if member.is_async else ""
    listed = (typed and member.overloads) or member.signatures
    spelt = [f"{prefix}{name}({form.spell(annotated=typed)})" for form in listed]
    return tuple(dict.fromkeys(spelt)) or (f"{prefix}{name}: {_KIND_NAMES[member.kind]}",)
