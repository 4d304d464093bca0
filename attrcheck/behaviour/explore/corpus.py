"""Orders explored scenarios so that each next one tries the most that is new. The budget cuts that order."""

import heapq
import itertools
from collections.abc import Hashable, Iterator, Sequence, Set
from typing import Any, NamedTuple, TypeVar

from attrcheck.behaviour.explore.calls import Call
from attrcheck.model.scenario import Scenario
from attrcheck.worker.execute.messages import RETURNED, Glimpse

Item = TypeVar("Item")
_REJECTED_SHARE = 6  # one in this many of the scenarios that fit a budget is a call that the left twin rejects


class Candidate(NamedTuple):
    """A scenario that has been tried on the left twin."""

    scenario: Scenario
    call: Call  # the step that is the member's own
    glimpse: Glimpse
    start: Set[Any] = frozenset()  # the features of the step before that one

    @property
    def is_accepted(self) -> bool:
        return self.glimpse.status == RETURNED

    def duties(self) -> set[Hashable]:
        """What has to be tried whatever the budget: each parameter in each way, and each value that is a must."""
        passed = list(zip(self.call.chosen, self.call.keywords(), strict=True))
        found: set[Hashable] = {("passed", slot.name, bool(keyword)) for (slot, _), keyword in passed}
        return found | {(slot.name, value.texts) for slot, value in self.call.chosen if value.is_a_must}

    def features(self) -> set[Hashable]:
        """What sets it apart from the member's other scenarios."""
        call, glimpse, sample = self.call, self.glimpse, self.scenario.sample
        how = glimpse.error, glimpse.path
        kinds = tuple((slot.name, value.kind) for slot, value in call.chosen)
        found: set[Hashable] = {("path", how), ("path", how, sample), ("kinds", how, kinds), *self.start}
        if self.is_accepted:
            values = [(slot.name, value.texts, value.operands) for slot, value in call.chosen]
            found |= {sample, ("outcome", glimpse.outcome), glimpse.sort, (kinds[:2], sample), *kinds, *values}
            options = (each for each, (slot, _) in zip(values, call.chosen, strict=True) if not slot.is_required)
            found.update(itertools.combinations(options, 2))
        return found


def cut(candidates: Sequence[Candidate], budget: int, has_duties: bool) -> list[Candidate]:
    """Return those that fit the budget, the plainest first."""
    # Of those that try as much, the plainest is chosen. If it is rejected, it is likeliest to be wrong in one way only.
    plainest = sorted(candidates, key=_oddness)
    if len(plainest) <= budget:
        return plainest
    accepted, rejected = [each for each in plainest if each.is_accepted], [c for c in plainest if not c.is_accepted]
    count = max(budget // _REJECTED_SHARE, min(budget - len(accepted), budget // 2))
    few = most_varied([(each, each.features()) for each in rejected], count)
    chosen = most_varied([(each, each.features()) for each in accepted], budget - len(few))
    if has_duties:
        done = set().union(*(each.duties() for each in chosen))
        chosen += covering([(each, each.duties()) for each in accepted], done)
    return sorted(chosen + few, key=_oddness)


def most_varied(items: Sequence[tuple[Item, Set[Hashable]]], count: int) -> list[Item]:
    """Return `count` items. Once every feature is covered, the rest are chosen to cover each again."""
    waiting = dict(enumerate(features for _, features in items))
    chosen: list[int] = []
    while waiting and len(chosen) < count < len(items):
        taken = list(itertools.islice(covering(list(waiting.items()), set()), count - len(chosen))) or [min(waiting)]
        chosen += taken
        for at in taken:
            del waiting[at]
    return [items[at][0] for at in (chosen if count < len(items) else waiting)]


def covering(items: Sequence[tuple[Item, Set[Hashable]]], covered: set[Hashable]) -> Iterator[Item]:
    """Yield, each time, the first item with the most features that are not yet covered, until there is none."""
    waiting = [(-len(features), at) for at, (_, features) in enumerate(items)]
    heapq.heapify(waiting)
    while waiting:
        promised, at = heapq.heappop(waiting)
        item, features = items[at]
        gain = len(features - covered)
        if 0 < gain < -promised:
            heapq.heappush(waiting, (-gain, at))
        elif gain:
            covered |= features
            yield item


def _oddness(candidate: Candidate) -> tuple[int, int]:
    chosen = candidate.call.chosen
    return len(chosen), sum([value.is_wild for _, value in chosen])
