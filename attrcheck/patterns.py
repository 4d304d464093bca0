"""Shell-style patterns, with `*` and `?` alone."""

import functools
import re
from collections.abc import Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item")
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
