"""The patterns that pair a package's twins, worked out from the classes that it has."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrcheck.discovery import likeness, spelling
from attrcheck.discovery.inventory import Class
from attrcheck.discovery.pairing import Pairing, preferred_path
from attrcheck.discovery.paths import Exclusions, sides
from attrcheck.model.pair import TwinPattern

MAX_PATTERNS = 10


class Convention(NamedTuple):
    patterns: tuple[TwinPattern, ...]
    is_async: bool  # whether the right twins are the asynchronous ones
    unlike: tuple[tuple[str, str], ...]  # classes that the patterns join, and that have no member in common
    missed: tuple[tuple[str, str], ...]  # likely twins that the patterns do not join


def infer(package: str, classes: Sequence[Class]) -> Convention:
    twins = likeness.likely_twins(classes)
    covered: dict[TwinPattern, set[tuple[int, int]]] = {}
    for left, right in twins:
        for pattern in _patterns_for(package, left, right):
            covered.setdefault(pattern, set()).add((left.number, right.number))
    chosen = _fewest(covered)
    by_numbers = {(left.number, right.number): (left, right) for left, right in twins}
    for at, pattern in enumerate(chosen):
        # One odd pair is no convention, so it is named outright.
        if at and len(covered[pattern]) == 1 and not spelling.is_marked_only(pattern):
            left, right = by_numbers[min(covered[pattern])]
            chosen[at] = TwinPattern(preferred_path(left, left.offered), preferred_path(right, right.offered))
    # A right class takes the first pattern that gives it a twin, so `Sync*` must come before `*`.
    chosen.sort(key=lambda each: sides(each)[0].specificity, reverse=True)
    patterns = tuple(
        each for left in dict.fromkeys(each.left for each in chosen) for each in chosen if each.left == left
    )
    pairing = Pairing(classes, patterns, Exclusions(()))
    joined = {(left.number, right.number): (left, right) for left, right in pairing.paired_classes()}
    unlike = [pair for pair in joined.values() if likeness.have_nothing_in_common(*pair)]
    missed = [(left, right) for left, right in twins if (left.number, right.number) not in joined]
    return Convention(
        patterns,
        any(likeness.is_async_twin(left, right) for left, right in twins),
        tuple(sorted((pairing.name(left), pairing.name(right)) for left, right in unlike)),
        tuple(sorted((pairing.name(left), pairing.name(right)) for left, right in missed)),
    )


def _patterns_for(package: str, left: Class, right: Class) -> Iterator[TwinPattern]:
    for one in left.offered:
        for other in right.offered:
            yield from spelling.patterns(package, one, other)


def _fewest(covered: dict[TwinPattern, set[tuple[int, int]]]) -> list[TwinPattern]:
    """Take the pattern that joins the most twins not yet joined, again and again. Of equals, take the plainest."""
    chosen: list[TwinPattern] = []
    joined: set[tuple[int, int]] = set()
    while len(chosen) < MAX_PATTERNS and (
        left_over := {each: pairs - joined for each, pairs in covered.items() if pairs - joined}
    ):
        best = min(
            left_over, key=lambda each: (-len(left_over[each]), -len(covered[each]), spelling.awkwardness(each), each)
        )
        chosen.append(best)
        joined |= left_over[best]
    # A later choice can make an earlier one needless.
    for pattern in list(chosen):
        if covered[pattern] <= set().union(*(covered[each] for each in chosen if each != pattern)):
            chosen.remove(pattern)
    return chosen
