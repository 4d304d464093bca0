"""Seeded choices that are the same on every machine. Of `random`, only `random()` is promised to stay as it is."""

import bisect
import itertools
import random
import zlib
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


class RandomSource:
    def __init__(self, *seed: object) -> None:
        self._random = random.Random(stable_hash(*seed)).random

    def happens(self, chance: float) -> bool:
        return self._random() < chance

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]

    def pick_early(self, items: Sequence[Item]) -> Item:
        """Prefer the first items."""
        return items[int(min(self._random(), self._random()) * len(items))]

    def weighted(self, items: Sequence[Item], weights: Iterable[float]) -> Item:
        totals = list(itertools.accumulate(weights))
        return items[bisect.bisect(totals, self._random() * totals[-1], hi=len(items) - 1)]


def stable_hash(*parts: object) -> int:
    # A checksum alone is linear, and would order names alike whatever goes before them.
    return zlib.crc32(str(zlib.crc32(repr(parts).encode()) ** 2).encode())
