"""Twins that are not synchronous and asynchronous, such as `Frame` and `LazyFrame`."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrcheck.discovery.inventory import Class
from attrcheck.discovery.likeness import Candidate, Likely, grouped, less_a_word, ordinary
from attrcheck.discovery.spelling import asynchrony, lower_words

# Words that tell one kind of tensor or frame from another.
_VARIANT_WORDS = frozenset(["sharded", "distributed", "lazy", "static", "symbolic"])
_MANY_MEMBERS = 10  # so many in common are no accident, even if one class has far more
_LEAST_SHARED_BY_SIBLINGS = 2  # one method in common is often all that a family of classes has
_LEAST_OVERLAP_OF_SIBLINGS = 2 / 3  # a replaced word is weaker evidence than an added one, which needs half
# With no word that is known to name twins, nearly all of several members must be the same.
_LEAST_SHARED_BY_LOOKALIKES, _LEAST_OVERLAP_OF_LOOKALIKES = 3, 0.8


class _Match(NamedTuple):
    """Two classes whose paths differ by a word."""

    left: Class
    right: Class
    has_variant_word: bool  # as `LazyFrame` has, and `FastFrame` has not
    replaces_a_word: bool  # as in `DataFrame` and `LazyFrame`
    # Their members, less those that both inherit from one base.
    left_own: set[str]
    right_own: set[str]

    @property
    def shared(self) -> int:
        return len(self.left_own & self.right_own)

    @property
    def overlap(self) -> float:
        return self.shared / max(len(self.left_own), len(self.right_own), 1)

    @property
    def strength(self) -> tuple[bool, bool, float]:
        return self.has_variant_word, not self.replaces_a_word, self.overlap

    @property
    def is_inherited(self) -> bool:
        return self.left.number in self.right.ancestors or self.right.number in self.left.ancestors


def find(classes: Sequence[Class], paired: Sequence[Candidate]) -> Likely:
    """A left twin that is `paired` may gain another twin. A right one has all that it can have."""
    taken = {right.number for _, right in paired}
    rivals: dict[int, dict[int, _Match]] = {}
    for match in _matches(classes):
        if match.right.number not in taken and (_are_twins(match) or _are_lookalikes(match)):
            rivals.setdefault(match.right.number, {})[match.left.number] = match
    twins, doubtful = [], []
    for matches in rivals.values():
        best, *others = sorted(matches.values(), key=lambda match: (_are_twins(match), match.strength), reverse=True)
        is_tied = any(_are_twins(match) and match.strength == best.strength for match in others)
        # A file has one `async-side`, so an asynchronous twin cannot also stand on the left.
        if _are_twins(best) and not (is_tied or best.is_inherited or best.left.number in taken):
            twins.append((best.left, best.right))
        else:
            doubtful.append(best)
    doubtful.sort(key=lambda match: (match.has_variant_word, match.shared), reverse=True)
    return Likely(twins, [(match.left, match.right) for match in doubtful])


def replaces_a_word(left: Class, right: Class) -> bool:
    """Whether each has a word in its name that the other lacks, as `DataFrame` and `LazyFrame` do."""
    return _name(left.name) != _name(right.name) and all(_difference(left.name, right.name))


def beside_other_twins(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The pairs that a variant word tells apart, unless all are so: a file's `async-side` is meant for the others."""
    found = [
        (left, right)
        for left, right in pairs
        if asynchrony(left) == asynchrony(right) and _VARIANT_WORDS & set().union(*_difference(left, right))
    ]
    return found if len(found) < len(pairs) else []


def _matches(classes: Sequence[Class]) -> Iterator[_Match]:
    by_number = {each.number: each for each in classes}
    for group in grouped(classes, _keys):
        for (one, left), (other, right) in itertools.permutations(group, 2):
            added, removed = _difference(one, other)
            if left is right or len(added) != 1 or len(removed) > 1 or asynchrony(one) != asynchrony(other):
                continue
            has_variant_word = added <= _VARIANT_WORDS and not removed & _VARIANT_WORDS
            # Classes that merely share a name, or the end of one, are too common to mention.
            if has_variant_word or (not removed and _name(one) != _name(other)):
                own = _own_members(left, right, by_number), _own_members(right, left, by_number)
                yield _Match(left, right, has_variant_word, bool(removed), *own)


def _keys(path: str) -> Iterator[tuple[str, ...]]:
    yield from less_a_word(path)
    # If too many names end in `Frame` to compare them all, `Frame` and `LazyFrame` still meet in a group of their own.
    yield ("", *(word for word in lower_words(_name(path)) if word not in _VARIANT_WORDS))


def _difference(one: str, other: str) -> tuple[set[str], set[str]]:
    """The words that the other class's name adds, and those that it drops. For namesakes, those of their modules."""
    if _name(one) != _name(other):
        one, other = _name(one), _name(other)
    left_words, right_words = set(lower_words(one)), set(lower_words(other))
    return right_words - left_words, left_words - right_words


def _own_members(cls: Class, other: Class, by_number: dict[int, Class]) -> set[str]:
    """What two classes inherit from one base is no sign that they are twins."""
    lineage = [cls.number, *set(cls.ancestors).difference([other.number], other.ancestors)]
    return ordinary(cls) & {name for number in lineage for name in by_number[number].defined}


def _are_twins(match: _Match) -> bool:
    if not match.has_variant_word or (match.replaces_a_word and match.shared < _LEAST_SHARED_BY_SIBLINGS):
        return False
    ones, others = ordinary(match.left), ordinary(match.right)
    shared = len(ones & others)
    smaller, larger = sorted([len(ones), len(others)])
    if match.replaces_a_word:
        is_large = match.shared >= _MANY_MEMBERS and 2 * shared >= smaller
        return is_large or match.overlap >= _LEAST_OVERLAP_OF_SIBLINGS
    if shared >= _MANY_MEMBERS:
        return 2 * shared >= smaller
    has_own_in_common = 2 * match.shared >= min(len(match.left_own), len(match.right_own))
    return shared > 0 and 2 * shared >= larger and has_own_in_common


def _are_lookalikes(match: _Match) -> bool:
    if match.has_variant_word:
        return match.shared >= (_LEAST_SHARED_BY_SIBLINGS if match.replaces_a_word else 1)
    is_alike = match.shared >= _LEAST_SHARED_BY_LOOKALIKES and match.overlap >= _LEAST_OVERLAP_OF_LOOKALIKES
    return is_alike and not match.is_inherited


def _name(path: str) -> str:
    return path.rpartition(".")[2]
