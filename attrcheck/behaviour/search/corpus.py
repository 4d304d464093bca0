"""The scenarios that have been tried on the left twin, and the choice of those that try the most that is new."""

import heapq
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import TypeVar

from attrcheck.behaviour.inputs.conditions import ESSENTIAL, OF_SEVERAL_OPERANDS, TIES, VIEW, Condition
from attrcheck.behaviour.inputs.provider import Share
from attrcheck.behaviour.search.calls import Call
from attrcheck.worker.execute.messages import RETURNED, Baseline
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.values import Array

Item = TypeVar("Item")
Features = set[Hashable]
Requirement = Callable[[Condition], str]  # see Budget.requirement
NOT_RUN = Baseline("not run", is_reached=False)


@dataclass(slots=True, eq=False)
class Candidate:
    """A scenario that a mutation proposes. The search loop fills in its baseline."""

    scenario: Scenario
    call: Call  # the step that is the member's own
    conditions: tuple[Condition, ...] = ()
    parent: "Candidate | None" = None  # the accepted call that it differs from in one thing
    baseline: Baseline = NOT_RUN
    is_refitted: bool = False  # its arrays have other shapes than the call's guesses

    @classmethod
    def of(cls, call: Call, parent: "Candidate | None" = None) -> "Candidate":
        return cls(call.alone(), call, parent=parent)

    @property
    def is_accepted(self) -> bool:
        return self.baseline.status == RETURNED

    @property
    def has_effect(self) -> bool:
        """Whether it is accepted, and comes to something else than its parent. Ignoring the change would then show."""
        own, parent = self.baseline, self.parent and self.parent.baseline
        return self.is_accepted and (not parent or (own.result, own.state) != (parent.result, parent.state))

    @property
    def is_plain_call(self) -> bool:
        """Whether it is one call on the search's own samples, and so can be mutated further."""
        return not self.conditions and not self.is_refitted and len(self.scenario.steps) == 1

    @property
    def is_on_several_numbers(self) -> bool:
        """On an empty array, or a single number, most mistakes make no difference."""
        return all(array.size > 1 for array in self.scenario.arrays[:1])

    @property
    def is_a_view(self) -> bool:
        """Whether the write to its result has reached an instance that the call itself left as it was."""
        parent = self.parent
        return bool(parent and parent.baseline.state != self.baseline.state and not parent.baseline.returns_an_instance)

    def arrays_for(self, parameter: str) -> list[Array]:
        """Return those that its call passes for a parameter."""
        step = next(step for step in reversed(self.scenario.steps) if step.name == self.call.overload.member)
        places = (each.position for each, _ in self.call.arguments if each.name == parameter)
        values = [step.arguments[at] for at in places if at is not None and at < len(step.arguments)]
        values += (value for keyword, value in step.keywords if keyword == parameter)
        arrays = dict(zip(self.scenario.variables, self.scenario.arrays, strict=False))
        return [arrays[name] for value in values for name in value.variables if name in arrays]

    def required_features(self, requirement: Requirement) -> Features:
        """What is compared whatever the budget, if the left twin accepts it."""
        call = self.call
        if self.conditions:
            names = tuple(map(requirement, self.conditions))
            if self.conditions[0].category in OF_SEVERAL_OPERANDS:
                return {(names, len(self.scenario.samples), *(each.name for each, _ in call.options))}
            if self.conditions[0].category == "size" and self.conditions[0].rank == ESSENTIAL:
                return {(names, call.overload)}  # Each overload has a kernel of its own.
            if not (self.parent and self.parent.conditions):
                # One overload may give a view and another a copy, as indexing does.
                return {(names, self.conditions[0].label == VIEW and self.is_a_view)}
            # It is there for the sake of an option. With no effect on the left twin, that may yet promise an order.
            options = tuple(guess.values for _, guess in call.options)
            if self.conditions[0].name == TIES:
                return {(options, TIES)}
            return {options} if self.has_effect and self.parent.is_accepted else set()
        if self.is_refitted:
            return {tuple(parameter.name for parameter, _ in call.options)}
        found: Features = {call.overload}
        for (parameter, guess), keyword in zip(call.arguments, call.keywords(), strict=True):
            found.add((parameter.name, "by keyword" if keyword else "by position", self.has_effect))
            if guess.kind in ("int", "negative int") and guess.is_likely:
                found.add((parameter.name, guess.kind, bool(keyword), self.has_effect))
            if guess.is_required:
                found.add((parameter.name, guess.values, self.has_effect))
        return found

    def features(self) -> Features:
        """What sets it apart from the member's other scenarios."""
        call, baseline, sample = self.call, self.baseline, self.scenario.samples[0]
        route = baseline.error, baseline.cause, baseline.path
        kinds = tuple((parameter.name, guess.kind) for parameter, guess in call.arguments)
        found: Features = {route, (route, sample), (route, kinds), *self.conditions}
        if self.conditions:
            found.add((call.overload, self.conditions))
        if len(self.scenario.steps) > 1:
            found.add(tuple(step.name for step in self.scenario.steps))
        if self.is_accepted:
            values = [(parameter.name, guess.values) for parameter, guess in call.arguments]
            found.update(kinds, values, [sample, (kinds[:2], sample), (baseline.result, baseline.state)])
            found.add((baseline.result_type, baseline.result_shape))
            found.update((*value, "has an effect") for value in values if self.parent and self.has_effect)
            found.update(itertools.combinations(((each.name, guess.values) for each, guess in call.options), 2))
        return found


def choose(candidates: Sequence[Candidate], share: Share | None, requirement: Requirement) -> list[Candidate]:
    """Return those that are required, and as many others as the share allows, in their first order."""
    accepted = [candidate for candidate in candidates if candidate.is_accepted]
    rejected = [candidate for candidate in candidates if not candidate.is_accepted]
    if share is None or (len(accepted) <= share.accepted and len(rejected) <= share.rejected):
        return list(candidates)
    chosen = set(accepted)
    if len(accepted) > share.accepted:
        chosen = set(covering([(each, each.required_features(requirement)) for each in accepted]))
        others = [(each, each.features()) for each in accepted if each not in chosen]
        covered = (
            set[Hashable]().union(*(each.features() for each in chosen)) if len(chosen) < share.accepted else set()
        )
        chosen.update(most_varied(others, share.accepted - len(chosen), covered))
    # Each cause of an error comes first, since each is a check that the right twin may lack.
    causes = covering([(each, {(each.baseline.error, each.baseline.cause, each.baseline.path)}) for each in rejected])
    first = list(itertools.islice(causes, share.rejected))
    # A twin's own check is likeliest to let through an array of one element, or of none.
    rejected.sort(key=lambda each: each.is_on_several_numbers)
    rest = [(each, each.features()) for each in rejected if each not in first] if len(first) < share.rejected else []
    chosen.update(first, most_varied(rest, (share.rejected - len(first)) // 2))
    return [candidate for candidate in candidates if candidate in chosen]


def most_varied(
    items: Sequence[tuple[Item, Set[Hashable]]], count: int, covered: Set[Hashable] = frozenset()
) -> list[Item]:
    """Return `count` items. Once every feature is covered, the rest are chosen to cover each again."""
    if count >= len(items):
        return [item for item, _ in items]
    waiting = dict(enumerate(features for _, features in items))
    chosen: list[int] = []
    while len(chosen) < count:
        taken = list(itertools.islice(covering(list(waiting.items()), covered), count - len(chosen)))
        if not taken and not covered:
            taken = [min(waiting)]
        for position in taken:
            chosen.append(position)
            del waiting[position]
        covered = frozenset()
    return [items[position][0] for position in chosen]


def covering(items: Sequence[tuple[Item, Set[Hashable]]], covered: Set[Hashable] = frozenset()) -> Iterator[Item]:
    """Yield, each time, the first item with the most features that are not yet covered, until there is none."""
    seen = set(covered)
    # An item's gain only falls, so it is worked out again only when the item reaches the top.
    waiting = [(-len(features), position) for position, (_, features) in enumerate(items)]
    heapq.heapify(waiting)
    while waiting:
        last_known, position = heapq.heappop(waiting)
        item, features = items[position]
        gain = len(features - seen)
        if 0 < gain < -last_known:
            heapq.heappush(waiting, (-gain, position))
        elif gain:
            seen |= features
            yield item
