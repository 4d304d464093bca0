"""What one member's trials have shown so far."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from attrcheck.behaviour.confirm.tally import Tally
from attrcheck.behaviour.explore.calls import Call
from attrcheck.behaviour.explore.corpus import Candidate
from attrcheck.model.finding import Fact, Seen, Way
from attrcheck.model.scenario import Scenario
from attrcheck.worker.execute.messages import Disagreement, Effect, Trial

LOST_WRITE = "lost-write"


class Sighting(NamedTuple):
    """A way of differing that has yet to be shrunk and confirmed."""

    way: Way
    call: Call | None = None  # None for a scenario from the lock
    conditions: tuple[str, ...] = ()


class Ledger:
    def __init__(self, member: str, kinds: Mapping[Scenario, str]) -> None:
        """`kinds` names the arrays that the constructor fails on. Each is a way of its own."""
        self.member, self._kinds = member, kinds
        self.sightings: dict[Fact, list[Sighting]] = {}
        self.agreed: list[tuple[Candidate, Effect | None]] = []
        self.returned_on_left = self.returned_on_right = self.returned_on_either = self.varied_on_both = 0
        self.doubts: Counter[Fact] = Counter()  # of scenarios that returned on both
        self.failure_doubt: Fact | None = None
        self.tally = Tally()
        self.varying: tuple[set[str], set[str]] = set(), set()  # on each twin, the places that were seen to vary

    def add(self, candidate: Candidate, trial: Trial, conditions: tuple[str, ...]) -> None:
        if candidate.scenario.steps[-1].name == self.member:
            self.returned_on_left += trial.returned[0]
            self.returned_on_right += trial.returned[1]
            self.returned_on_either += any(trial.returned)
            self.varied_on_both += all(trial.varying)
            doubt = Fact(trial.doubt[0], values=tuple(trial.doubt[1:])) if trial.doubt else None
            if doubt and all(trial.returned):
                self.doubts[doubt] += 1
            else:
                self.failure_doubt = self.failure_doubt or doubt
        if trial.agrees:
            self.agreed.append((candidate, trial.effect))
        ways = self.ways(candidate.scenario, trial)
        for way in ways:
            self.sightings.setdefault(way.fact, []).append(Sighting(way, candidate.call, conditions))
        self.tally.add(candidate.call, conditions, trial, [way.fact for way in ways])

    def ways(self, scenario: Scenario, trial: Trial | None) -> list[Way]:
        """Return this member's share of a trial: a lost write is the first step's, and all else is the last one's."""
        if not trial:
            return []
        if (trial.varying[0] or trial.varying[1]) and (not scenario.steps or scenario.steps[-1].name == self.member):
            for known, places in zip(self.varying, trial.varying, strict=True):
                known.update(places)
        return [
            _way(scenario, each, self._kinds.get(scenario))._replace(is_steady=not any(trial.varying))
            for each in trial.disagreements
            if not scenario.steps or scenario.steps[0 if each.kind == LOST_WRITE else -1].name == self.member
        ]


def _way(scenario: Scenario, disagreement: Disagreement, kind_of_array: str | None) -> Way:
    rule, kind, side, values, (left, right), part, (steps, check), varies, is_of_containers, field, answer = (
        disagreement
    )
    fact = Fact(kind, side, (*values, kind_of_array) if kind_of_array else tuple(values), field=field)
    sides = Seen(*left), Seen(*right)
    return Way(
        rule, fact, scenario, sides, part, (check, *steps), varies, is_of_containers=is_of_containers, answer=answer
    )
