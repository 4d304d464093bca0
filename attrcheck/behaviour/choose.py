"""Choosing a few items that differ from each other as much as possible."""

import heapq
from collections.abc import Hashable, Sequence, Set
from typing import TypeVar

Item = TypeVar("Item")


def varied(items: Sequence[tuple[Item, Set[Hashable]]], count: int, pads: bool = True) -> list[Item]:
    """Return up to `count` items, each time the first of those with the most features that are not yet covered.

    Unless it `pads`, it stops once all features are covered.
    """
    chosen: list[Item] = []
    covered: set[Hashable] = set()
    waiting = [(-len(features), at) for at, (_, features) in enumerate(items)]
    heapq.heapify(waiting)
    while waiting and len(chosen) < count:
        promised, at = heapq.heappop(waiting)
        item, features = items[at]
        gain = len(features - covered)
        if gain < -promised:
            heapq.heappush(waiting, (-gain, at))
        elif gain or pads:
            chosen.append(item)
            covered |= features
    return chosen
