"""Members of the `async-side` that the lock has as awaitable, and that no longer are."""

import re
from collections.abc import Set

from attrcheck.model.finding import Fact, Finding
from attrcheck.model.pair import SIDES
from attrcheck.model.surface import Member
from attrcheck.model.twins import Shared, Twins

LOST = "no-longer-awaitable"
_ASYNCHRONOUS_RESULT = r"\b(Awaitable|Coroutine|Future|Task|Async(Iter|Generator|ContextManager)\w*)\b"


def members(twins: Twins) -> set[str]:
    """Return the shared members that are asynchronous on the `async-side`, and not on the other."""
    if not twins.pair.async_side:
        return set()
    side = SIDES.index(twins.pair.async_side)
    return {
        name
        for name, shared in _pairings(twins).items()
        if _is_awaitable(shared.members[side]) and not _is_awaitable(shared.members[1 - side])
    }


def lost(twins: Twins, locked: Set[str]) -> list[Finding]:
    side = SIDES.index(twins.pair.async_side or SIDES[1])
    found = {
        shared.name: member
        for name, shared in _pairings(twins).items()
        if name in locked and _is_surely_plain(member := shared.members[side])
    }
    return [Finding("async", name, None, Fact(LOST, side), each.file, each.line) for name, each in found.items()]


def names(twins: Twins) -> Set[str]:
    return _pairings(twins).keys()


def _pairings(twins: Twins) -> dict[str, Shared]:
    """By their names in the lock. Where the right twin has both `aclose` and `close`, the lock has both names."""
    kept = {shared.right_name: shared.pairings[1] for shared in twins.shared.values() if shared.kept}
    return {**twins.shared, **kept}


def _is_surely_plain(member: Member) -> bool:
    is_known = member.is_async is False and not member.may_be_async and member.kind != "unknown"
    return is_known and not _is_awaitable(member)


def _is_awaitable(member: Member) -> bool:
    results = [form.returns for form in member.signatures if form.returns]
    return bool(member.is_async) or any(re.search(_ASYNCHRONOUS_RESULT, each) for each in results)
