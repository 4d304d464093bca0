"""Runs the signature rules on each shared member."""

from collections.abc import Iterator

from attrcheck.model.finding import Doubt, Fact, Finding, Uncompared, Verdict
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.matching import BOOKKEEPING, OBJECT
from attrcheck.rules.signatures import kinds, overloads, spelling
from attrcheck.rules.signatures.parameters import BOTH, Difference


def check(twins: Twins) -> Verdict:
    sides = BOTH if twins.pair.direction == "both" else (0,)
    findings: list[Finding] = []
    uncompared = []
    for shared in twins.shared.values():
        if _needs_no_comparing(twins, shared):
            continue
        found = [each for each in _compare(twins, shared, sides) if set(each.breaks_from) & set(sides)]
        findings += [_finding(shared, each) for each in found if each.rule]
        if doubts := tuple(Doubt(each.fact, each.parameter) for each in found if not each.rule):
            uncompared.append(Uncompared("signatures", shared.name, doubts))
    return Verdict(tuple(findings), tuple(uncompared), len(twins.shared))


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
    bindings, declared, _ = spelling.comparable(twins, shared)
    known = [any(form.source != "slot" or not form.takes_anything for form in each) for each in bindings]
    if not all(known):
        return [Difference(None, None, Fact("no-signature", known.index(False) if any(known) else None), BOTH)]
    found = overloads.compare_bindings(*bindings, sides)
    if any(each.rule for each in found) or declared[0] == declared[1]:
        return found
    return found + overloads.compare_types(declared, sides)


def _finding(shared: Shared, difference: Difference) -> Finding:
    assert difference.rule
    # Point at the twin that has to change, if one stands out and has a source.
    members = (shared.right, shared.left) if difference.breaks_from != (1,) else (shared.left, shared.right)
    place = next((each for each in members if each.file), members[0])
    return Finding(difference.rule, shared.name, difference.parameter, difference.fact, place.file, place.line)
