"""Which class of one twin stands for which of the other: `Cursor` for `AsyncCursor`.

A package's patterns say so outright. Otherwise two classes correspond if their names differ as the twins' own do.
"""

import functools
import itertools
import re
from collections.abc import Mapping
from typing import Any

from attrcheck.model.pair import SIDES
from attrcheck.model.surface import Type
from attrcheck.model.twins import Twins
from attrcheck.rules.types.hierarchy import Hierarchy

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SYNC_WORDS = frozenset(["sync", "synchronous", "blocking"])
_ASYNC_WORDS = frozenset(["async", "asynchronous", "asyncio", "aio", "anyio", "trio"])
_last_inverted: list[Mapping[str, str]] = [{}, {}]
_last_sorted: list[Any] = [(), (), {}]


class Counterparts:
    def __init__(self, twins: Twins, hierarchies: tuple[Hierarchy, Hierarchy]) -> None:
        left, right = self._targets = [(*each.lineage, each.name)[0] for each in (twins.left, twins.right)]
        self._declared = twins.counterparts
        self._hierarchies = hierarchies
        self._marks = [_words(left) - _words(right), _words(right) - _words(left)]
        for side in (0, 1):
            if twins.pair.async_side == SIDES[side] or self._marks[side] & _ASYNC_WORDS:
                self._marks[side] |= _ASYNC_WORDS
                self._marks[1 - side] |= _SYNC_WORDS
        self._any_mark = self._marks[0] | self._marks[1]
        self._namesakes = _by_words(twins.left.namesakes, twins.right.namesakes, self._any_mark)
        self._owners: dict[str, tuple[int, str] | None] = {}

    def correspond(self, left: str, right: str) -> bool:
        """Whether two different classes, named by the left and the right twin, stand for each other."""
        if [left, right] == self._targets or self._declared.get(left) == right:
            return True
        if left in self._declared or left.startswith("builtins.") or right.startswith("builtins."):
            return False
        return self._are_named_alike(left, right)

    def owner(self, name: str) -> tuple[int, str] | None:
        """For a class that has a twin: the side that it belongs to, and that twin."""
        if name not in self._owners:
            found = self._find_owner(name)
            self._owners[name] = None if found and self._is_at_home(1 - found[0], name, found[1]) else found
        return self._owners[name]

    def _is_at_home(self, side: int, name: str, counterpart: str) -> bool:
        """Whether a twin may name the other side's class: as the base of its own, or as the nearer of the two."""
        if any(each.name == name for each in self._hierarchies[side].ancestors(Type("class", counterpart))):
            return True
        # Such as a plain callback in an asynchronous module, which is handed that module's classes.
        return _nearness(self._targets[side], name) > _nearness(self._targets[side], counterpart)

    def _find_owner(self, name: str) -> tuple[int, str] | None:
        if name in self._targets:
            side = self._targets.index(name)
            return side, self._targets[1 - side]
        for side, declared in enumerate((self._declared, _inverted(self._declared))):
            if name in declared:
                return side, declared[name]
        for other in self._namesakes.get(_words(name) - self._any_mark, ()):
            if self.correspond(name, other):
                return 0, other
            if self.correspond(other, name):
                return 1, other
        return None

    def _are_named_alike(self, left: str, right: str) -> bool:
        """Whether the last names differ only by marks, and the whole names by some mark, each on its own side."""
        (left_marks, right_marks), last = self._marks, [name.rpartition(".")[2] for name in (left, right)]
        if _unmarked(last[0], self._any_mark) != _unmarked(last[1], self._any_mark):
            return False
        only_left, only_right = _words(left) - _words(right), _words(right) - _words(left)
        is_crossed = only_left & right_marks or only_right & left_marks
        return bool(only_left & left_marks or only_right & right_marks) and not is_crossed


def _nearness(one: str, other: str) -> int:
    """How many of the leading parts of their modules two classes share."""
    parts = zip(one.split(".")[:-1], other.split(".")[:-1], strict=False)
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], parts)))


@functools.lru_cache(maxsize=4096)
def _words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.findall(name))


@functools.lru_cache(maxsize=4096)
def _unmarked(name: str, marks: frozenset[str]) -> list[str]:
    return [word for word in map(str.lower, _WORD.findall(name)) if word not in marks]


def _by_words(left: tuple[str, ...], right: tuple[str, ...], marks: frozenset[str]) -> dict[frozenset[str], list[str]]:
    """Sort classes by their unmarked words. A package's pairs share their namesakes, which are sorted once."""
    if _last_sorted[0] is not left or _last_sorted[1] is not right:
        _last_sorted[:] = left, right, {}
    known: dict[frozenset[str], dict[frozenset[str], list[str]]] = _last_sorted[2]
    if marks not in known:
        known[marks] = {}
        for name in sorted({*left, *right}):
            known[marks].setdefault(_words(name) - marks, []).append(name)
    return known[marks]


def _inverted(declared: Mapping[str, str]) -> Mapping[str, str]:
    """All the pairs of a package share one mapping, which is inverted once."""
    if _last_inverted[0] is not declared:
        _last_inverted[:] = declared, {right: left for left, right in declared.items()}
    return _last_inverted[1]
