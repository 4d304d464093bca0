"""Seeded choices that are the same on every machine. Of `random`, only `random()` is promised to stay as it is."""

import bisect
import itertools
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Draws:
    def __init__(self, *seed: object) -> None:
        self._random = random.Random(repr(seed)).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]

    def weighted(self, items: Sequence[Item], weights: Iterable[float]) -> Item:
        totals = list(itertools.accumulate(weights))
        return items[bisect.bisect(totals, self._random() * totals[-1], hi=len(items) - 1)]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random())
