"""The patterns that pair a package's twins, worked out from the classes that it has."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from attrcheck.discovery import likeness, spelling, variants
from attrcheck.discovery.inventory import Class
from attrcheck.discovery.likeness import Candidate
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
    awaited = likeness.async_twins(classes)
    varied = variants.find(classes, awaited.twins)
    chosen = _async_patterns(package, awaited.twins)
    chosen += [each for each in _variant_patterns(package, varied.twins, classes) if each not in chosen]
    del chosen[MAX_PATTERNS:]
    # A right class takes the first pattern that gives it a twin, so `Sync*` must come before `*`.
    chosen.sort(key=lambda each: sides(each)[0].specificity, reverse=True)
    patterns = tuple(
        each for left in dict.fromkeys(each.left for each in chosen) for each in chosen if each.left == left
    )
    pairing = Pairing(classes, patterns, Exclusions(()))
    joined = {(left.number, right.number): (left, right) for left, right in pairing.paired_classes()}
    unlike = [pair for pair in joined.values() if likeness.have_nothing_in_common(*pair)]
    likely = [*awaited.twins, *varied.twins, *awaited.doubtful, *varied.doubtful]
    missed = [(left, right) for left, right in likely if (left.number, right.number) not in joined]
    return Convention(
        patterns,
        any(likeness.is_async_twin(left, right) for left, right in awaited.twins),
        tuple(sorted((pairing.name(left), pairing.name(right)) for left, right in unlike)),
        tuple(dict.fromkeys((pairing.name(left), pairing.name(right)) for left, right in missed)),
    )


def _async_patterns(package: str, twins: Sequence[Candidate]) -> list[TwinPattern]:
    covered = _coverage(package, twins)
    chosen = _fewest(covered)
    by_numbers = {(left.number, right.number): (left, right) for left, right in twins}
    for at, pattern in enumerate(chosen):
        # One odd pair is no convention, so it is named outright.
        if at and len(covered[pattern]) == 1 and not spelling.is_marked_only(pattern):
            chosen[at] = _outright(*by_numbers[min(covered[pattern])])
    return chosen


def _variant_patterns(package: str, twins: Sequence[Candidate], classes: Sequence[Class]) -> list[TwinPattern]:
    covered = _coverage(package, [pair for pair in twins if not variants.replaces_a_word(*pair)])
    replacing = [pair for pair in twins if variants.replaces_a_word(*pair)]
    for pattern, pairs in _coverage(package, replacing).items():
        # `Data*` facing `Lazy*` would ask `DataType` for a twin too, so most classes that fit must have one.
        fitting = [each for each in classes if any(map(sides(pattern)[0].fits, each.offered))]
        if len(pairs) > 1 and 2 * len(pairs) > len(fitting):
            covered.setdefault(pattern, set()).update(pairs)
    for left, right in replacing:
        covered[_outright(left, right)] = {(left.number, right.number)}
    return _fewest(covered)


def _outright(left: Class, right: Class) -> TwinPattern:
    return TwinPattern(preferred_path(left, left.offered), preferred_path(right, right.offered))


def _coverage(package: str, twins: Sequence[Candidate]) -> dict[TwinPattern, set[tuple[int, int]]]:
    """Map each pattern that joins any of the twins to the numbers of those that it joins."""
    covered: dict[TwinPattern, set[tuple[int, int]]] = {}
    for left, right in twins:
        for one, other in itertools.product(left.offered, right.offered):
            for pattern in spelling.patterns(package, one, other):
                covered.setdefault(pattern, set()).add((left.number, right.number))
    return covered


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
