"""Runs the signature rules on each shared member."""

from collections.abc import Iterator

from attrcheck.model.finding import Fact, Verdict
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules import differences
from attrcheck.rules.differences import BOTH, Difference
from attrcheck.rules.matching import OBJECT
from attrcheck.rules.signatures import kinds, overloads, spelling


def check(twins: Twins) -> Verdict:
    return differences.verdict("signatures", twins, lambda shared: _compare(twins, shared))


def _compare(twins: Twins, shared: Shared) -> Iterator[Difference]:
    # Only `object.__init__` depends on the class that inherits it.
    is_objects = shared.left.owner == shared.right.owner == OBJECT and shared.name != "__init__"
    if is_objects or differences.is_one_definition(twins, shared):
        return
    yield from kinds.compare(twins, shared)
    if shared.left.is_callable and shared.right.is_callable:
        yield from _calls(twins, shared, differences.sides_of(twins))


def _calls(twins: Twins, shared: Shared, sides: tuple[int, ...]) -> list[Difference]:
    bindings, declared, _ = spelling.comparable(twins, shared)
    known = [any(form.source != "slot" or not form.takes_anything for form in each) for each in bindings]
    if not all(known):
        return [Difference(None, None, Fact("no-signature", known.index(False) if any(known) else None), BOTH)]
    found = overloads.compare_bindings(*bindings, sides)
    if any(each.rule for each in found) or declared[0] == declared[1]:
        return found
    return found + overloads.compare_types(declared, sides)
