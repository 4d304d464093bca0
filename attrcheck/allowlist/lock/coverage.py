"""What the lock knows as compared. A run in which any of it no longer is fails, until the lock is written again."""

from collections.abc import Iterator, Sequence

from attrcheck.allowlist.lock import facts
from attrcheck.model.finding import Fact, Finding, Locked, Uncompared
from attrcheck.model.lock import TAKES, Line
from attrcheck.model.pair import Pair
from attrcheck.model.report import PairResult
from attrcheck.rules.catalogue import UNCHECKED
from attrcheck.rules.matching import is_of_every_object

_CONSTRUCTOR = "__init__"


def lines_of(result: PairResult) -> Iterator[Line]:
    """Yield a line for each member and check that compared it, and one for the kinds of array that were tried."""
    if not result.twins:
        return
    cls = facts.class_of(result.pair)
    uncompared = {(each.member, each.check) for each in result.uncompared}
    uncompared |= {(each.member, "behaviour") for each in result.probed.values() if each.refusal}
    members = [name for name, shared in result.twins.shared.items() if not is_of_every_object(shared)]
    for check in result.compared.keys() - {"names"}:
        for name in result.probed if check == "behaviour" else members:
            if (name, check) not in uncompared:
                yield Line.compared(cls, name, check)
    if (constructor := result.probed.get(_CONSTRUCTOR)) and constructor.coverage.agreeing:
        yield Line(cls, _CONSTRUCTOR, None, TAKES, Fact("arrays", values=constructor.coverage.agreeing))


def lost_members(result: PairResult, locked: Sequence[Line]) -> Iterator[Finding]:
    """`locked` are the lock's lines for this pair."""
    cls, known = facts.class_of(result.pair), set(locked) if result.uncompared else set()
    for each in result.uncompared:
        if Line.compared(cls, each.member, each.check) in known and not _is_on_purpose(each):
            yield _finding(result.pair, each.member, Fact("member-unchecked", values=(each.check,)))
    if constructor := result.probed.get(_CONSTRUCTOR):
        taken = {kind for line in locked if line.rule == TAKES for kind in line.fact.values}
        if lost := sorted(taken.intersection(constructor.coverage.refused)):
            yield _finding(result.pair, _CONSTRUCTOR, Fact("arrays-unchecked", values=(", ".join(lost),)))


def lost_checks(pair: Pair, listed: Sequence[str]) -> Iterator[Finding]:
    """`listed` are the checks that the allow-list asked for when it was locked."""
    if pair.has_chosen_checks or not pair.listed_checks or not set(pair.listed_checks) <= set(pair.checks):
        return
    # With no lock, entries show as much.
    if not listed and pair.has_emptied_probe:
        listed = ["behaviour"]
    for check in listed:
        if check not in pair.checks:
            yield _finding(pair, "*", Fact("check-unchecked", values=(check,)))


def _is_on_purpose(uncompared: Uncompared) -> bool:
    """A run that was stopped says so itself, and one from left to right leaves out what fails on the left."""
    return any(doubt.fact in (Fact("stopped"), Fact("never-returns", 0)) for doubt in uncompared.doubts)


def _finding(pair: Pair, member: str, fact: Fact) -> Finding:
    return Finding(UNCHECKED, member, None, fact, pair.allowlist, pair.line, locked=(Locked(None, fact),))
