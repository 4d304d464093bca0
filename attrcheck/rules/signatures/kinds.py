"""What a shared member is, apart from its parameters: the rules kind, writable, async and placeholder."""

from collections.abc import Iterator

from attrcheck.model.finding import Fact
from attrcheck.model.pair import SIDES
from attrcheck.model.surface import VAR_POSITIONAL, Member, Signature
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.differences import BOTH, Difference
from attrcheck.rules.matching import ASYNC_SPELLINGS
from attrcheck.rules.signatures import protocols, spelling

_ON_CLASS = ("staticmethod", "classmethod", "class")


def compare(twins: Twins, shared: Shared) -> Iterator[Difference]:
    members = (shared.left, shared.right)
    for side, member in enumerate(members):
        if member.kind == "unknown":
            yield Difference(None, None, Fact("unreadable", side, (member.why or "it could not be read",)), BOTH)
            return
    if shared.left.is_callable != shared.right.is_callable:
        yield _callable_against_data(members)
        return
    if shared.left.placeholder != shared.right.placeholder:
        yield from _placeholder(twins, shared, int(shared.right.placeholder))
    yield from _asynchrony(twins, shared)
    if shared.left.is_callable:
        yield from _usable_without_instance(twins, members)
    elif twins.left.kind == twins.right.kind == "class" and not any(each.placeholder for each in members):
        yield from _writability(shared.name, members)


def _placeholder(twins: Twins, shared: Shared, side: int) -> Iterator[Difference]:
    """The member only raises on `side`. So does the other twin's, if it only hands the call to this one."""
    raising, other = shared.members[side], shared.members[1 - side]
    holder, _, name = (other.forwards_to or "").rpartition(".")
    is_forwarded = name == shared.names[side]
    lineages = (twins.left.lineage, twins.right.lineage)
    # A subclass that is the other twin says nothing about how its base is used.
    is_overridden = raising.abstract == "overridden" and not set(lineages[side][:1]) & set(lineages[1 - side])
    if raising.abstract == "declared" or is_overridden or other.abstract:
        yield Difference(None, None, Fact("abstract", side if raising.abstract else 1 - side), (1 - side,))
    elif other.is_compiled and other.kind != "class" and not (other.owner or "").startswith("builtins."):
        yield Difference(None, None, Fact("may-only-raise", side), (1 - side,))
    elif is_forwarded and not holder and raising.is_async != other.is_async:
        yield Difference(None, None, Fact("may-forward", side), (1 - side,))
    elif not (is_forwarded and holder in lineages[side]):
        yield Difference("placeholder", None, Fact("only-raises", side), (1 - side,))


def _callable_against_data(members: tuple[Member, Member]) -> Difference:
    side = int(members[1].is_callable)
    called, data = members[side], members[1 - side]
    if data.kind == "dynamic" or data.may_be_callable or (called.kind == "class" and data.kind != "value"):
        return Difference(None, None, Fact("other-may-be-callable", side), BOTH)
    return _kind(members, BOTH)


def _usable_without_instance(twins: Twins, members: tuple[Member, Member]) -> Iterator[Difference]:
    for side, surface in enumerate((twins.left, twins.right)):
        member, other = members[side], members[1 - side]
        if spelling.takes_receiver(member, other):
            if member.signatures and not any(map(_takes_positional, member.signatures)):
                yield Difference("kind", None, Fact("takes-no-instance", side), BOTH)
        # A module's bound method is some instance's, and so can stand for a method.
        elif other.kind == "method" and member.kind in (_ON_CLASS if surface.kind == "class" else ("class",)):
            yield _kind(members, (side,))


def _takes_positional(form: Signature) -> bool:
    return form.has(VAR_POSITIONAL) or any(each.by_position for each in form.parameters)


def _kind(members: tuple[Member, Member], breaks_from: tuple[int, ...]) -> Difference:
    return Difference("kind", None, Fact("kinds", values=(members[0].kind, members[1].kind)), breaks_from)


def _asynchrony(twins: Twins, shared: Shared) -> Iterator[Difference]:
    members, async_side = shared.members, twins.pair.async_side
    for side, name in enumerate(SIDES):
        this, other = members[side].is_async, members[1 - side].is_async
        if this and members[1 - side].may_be_async and not async_side:
            yield Difference(None, None, Fact("may-be-async", 1 - side), BOTH)
        elif this and other is False and name != async_side:
            yield Difference("async", None, Fact("async", side), BOTH)
        elif this and async_side and name != async_side and _should_be_synchronous(twins, shared, side):
            yield Difference("async", None, Fact("async-on-sync-side", side), BOTH)
        elif this is None and other is not None and not async_side:
            yield Difference(None, None, Fact("wraps-async", side), BOTH)


def _should_be_synchronous(twins: Twins, shared: Shared, side: int) -> bool:
    """Whether the member is this twin's own, and not one that is asynchronous by its very name."""
    other = (twins.left, twins.right)[1 - side]
    is_own = shared.members[side].owner not in other.lineage or twins.left.lineage == twins.right.lineage
    return is_own and shared.names[side] not in ASYNC_SPELLINGS.values()


def _writability(name: str, members: tuple[Member, Member]) -> Iterator[Difference]:
    values = [each.kind == "value" for each in members]
    # Between two constants the cause is `__dict__`, a finding of its own. Hooks are looked up on the class.
    if all(values) or (any(values) and protocols.is_hook(name)):
        return
    left, right = (each.writable for each in members)
    if left is None or right is None:
        # Nothing that works on a read-only twin can be missing from the other.
        breaks_from = tuple(
            side for side in BOTH if members[side].writable is not False and members[1 - side].writable is not True
        )
        fact = Fact("unknown-writability", None if left is right else int(right is None))
        if all(each.kind == "dynamic" and each.writable is None for each in members):
            fact = Fact("dynamic")
        yield Difference(None, None, fact, breaks_from)
    elif left != right:
        side = int(right)
        yield Difference("writable", None, Fact("writable", side), (side,))
