"""Shell-style patterns, with `*` and `?` alone, and the parts of names that they are matched against."""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item")
WORD = r"[A-Z]+(?![a-z])\d*|[^\W_][^\W_A-Z]*"
_WILDCARDS = re.compile(r"[*?]+")


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text


def matches(pattern: str, name: str) -> bool:
    return _compile(pattern).match(name) is not None if is_pattern(pattern) else pattern == name


@functools.cache
def _compile(pattern: str) -> re.Pattern[str]:
    import fnmatch

    return re.compile(fnmatch.translate(pattern.replace("[", "[[]")))


class PatternIndex(Generic[Item]):
    """Finds the patterns that match a name without trying them all, by the longest literal piece of each."""

    def __init__(self, items: Iterable[tuple[str, Item]]) -> None:
        self._exact: dict[str, list[Item]] = {}
        self._by_piece: dict[str, list[tuple[str, Item]]] = {}
        for pattern, item in items:
            if is_pattern(pattern):
                self._by_piece.setdefault(max(_WILDCARDS.split(pattern), key=len), []).append((pattern, item))
            else:
                self._exact.setdefault(pattern, []).append(item)
        self._lengths = {len(piece) for piece in self._by_piece}

    def find(self, name: str) -> list[Item]:
        exact = self._exact.get(name, [])
        if not self._by_piece:
            return exact
        pieces = {name[start : start + size] for size in self._lengths for start in range(len(name) - size + 1)}
        likely = (each for piece in sorted(pieces & self._by_piece.keys()) for each in self._by_piece[piece])
        return exact + [item for pattern, item in likely if matches(pattern, name)]


def endings(dotted: str) -> list[str]:
    """Return `C`, `b.C` and `a.b.C` for `a.b.C`."""
    parts = dotted.split(".")
    return [".".join(parts[start:]) for start in reversed(range(len(parts)))]


def shortest_endings(names: Iterable[str]) -> dict[str, str]:
    """Map each dotted name to its shortest ending that none of the others has."""
    options = {name: endings(name) for name in names}
    uses = Counter(ending for each in options.values() for ending in each)
    return {name: next((ending for ending in each if uses[ending] == 1), name) for name, each in options.items()}


def words(name: str) -> list[str]:
    """Split a name at its underscores, dots and capitals: `_AsyncHTTPClient` has Async, HTTP and Client."""
    return re.findall(WORD, name)
