"""Seeded choices that are the same on every machine. Of `random`, only `random()` is promised to stay as it is."""

import bisect
import random
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Chance:
    def __init__(self, *seed: object) -> None:
        self._random = random.Random(repr(seed)).random

    def holds(self, probability: float) -> bool:
        return self._random() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]

    def weighted(self, items: Sequence[Item], running_totals: Sequence[float]) -> Item:
        return items[bisect.bisect(running_totals, self._random() * running_totals[-1], hi=len(items) - 1)]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random())
