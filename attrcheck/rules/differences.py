"""What the signatures and types checks find on one shared member, and how that becomes a verdict."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from attrcheck.model.finding import Doubt, Fact, Finding, Uncompared, Verdict
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.matching import BOOKKEEPING

BOTH = (0, 1)


class Difference(NamedTuple):
    rule: str | None  # None where it could not be judged
    parameter: str | None
    fact: Fact
    breaks_from: tuple[int, ...]  # the sides that take a call which fails, or means something else, on the other


def sides_of(twins: Twins) -> tuple[int, ...]:
    """The twins whose callers must find the other one the same."""
    return BOTH if twins.pair.direction == "both" else (0,)


def verdict(check: str, twins: Twins, compare: Callable[[Shared], Iterable[Difference]]) -> Verdict:
    """Compare each shared member, and keep what matters in the pair's direction."""
    sides = set(sides_of(twins))
    findings: list[Finding] = []
    uncompared = []
    for shared in twins.shared.values():
        if shared.name in BOOKKEEPING or shared.name == "__dict__":
            continue
        found: dict[Difference, Shared] = {}
        for pairing in shared.pairings:
            found |= {
                each: pairing for each in compare(pairing) if sides.intersection(each.breaks_from) and each not in found
            }
        findings += [_finding(pairing, each) for each, pairing in found.items() if each.rule]
        if doubts := tuple(Doubt(each.fact, each.parameter) for each in found if not each.rule):
            uncompared.append(Uncompared(check, shared.name, doubts))
    return Verdict(tuple(findings), tuple(uncompared), len(twins.shared))


def is_one_definition(twins: Twins, shared: Shared) -> bool:
    """Whether both twins get the member from the same code, so that it cannot drift."""
    left, right = shared.members
    as_on_the_right = left._replace(owner=right.owner, extras=right.extras, abstract=right.abstract)
    if not (twins.left.is_live and twins.right.is_live) or as_on_the_right != right:
        return False
    is_inherited = left.owner is not None and left.owner == right.owner and shared.name == shared.right_name
    # One decorator gives the same place and the same `*args, **kwargs` to all that it wraps.
    is_hidden = any(form.takes_anything for form in left.signatures)
    return is_inherited or (bool(left.signatures and left.file) and not shared.renames and not is_hidden)


def _finding(shared: Shared, difference: Difference) -> Finding:
    assert difference.rule
    # Point at the twin that has to change, if one stands out and has a source.
    members = (shared.right, shared.left) if difference.breaks_from != (1,) else (shared.left, shared.right)
    place = next((each for each in members if each.file), members[0])
    return Finding(difference.rule, shared.name, difference.parameter, difference.fact, place.file, place.line)
