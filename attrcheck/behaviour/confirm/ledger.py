"""What one member's trials have shown so far."""

from collections import Counter
from typing import NamedTuple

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


class Ledger:
    def __init__(self, member: str) -> None:
        self.member = member
        self.sightings: dict[Fact, list[Sighting]] = {}
        self.agreed: list[tuple[Candidate, Effect | None]] = []
        self.returned_on_left = self.returned_on_either = 0
        self.doubts: Counter[Fact] = Counter()  # of scenarios that returned on both
        self.failure_doubt: Fact | None = None
        self.varying: tuple[set[str], set[str]] = set(), set()  # on each twin, the places that were seen to vary

    def add(self, candidate: Candidate, trial: Trial) -> None:
        if candidate.scenario.steps[-1].name == self.member:
            self.returned_on_left += trial.returned[0]
            self.returned_on_either += any(trial.returned)
            if trial.doubt and all(trial.returned):
                self.doubts[Fact(trial.doubt[0], values=tuple(trial.doubt[1:]))] += 1
            elif trial.doubt and not self.failure_doubt:
                self.failure_doubt = Fact(trial.doubt[0], values=tuple(trial.doubt[1:]))
        if trial.agrees:
            self.agreed.append((candidate, trial.effect))
        for way in self.ways(candidate.scenario, trial):
            self.sightings.setdefault(way.fact, []).append(Sighting(way, candidate.call))

    def ways(self, scenario: Scenario, trial: Trial | None) -> list[Way]:
        """Return this member's share of a trial: a lost write is the first step's, and all else is the last one's."""
        if not trial:
            return []
        if (trial.varying[0] or trial.varying[1]) and (not scenario.steps or scenario.steps[-1].name == self.member):
            for known, places in zip(self.varying, trial.varying, strict=True):
                known.update(places)
        return [
            _way(scenario, each)
            for each in trial.disagreements
            if not scenario.steps or scenario.steps[0 if each.kind == LOST_WRITE else -1].name == self.member
        ]


def _way(scenario: Scenario, disagreement: Disagreement) -> Way:
    rule, kind, side, values, (left, right), part, where, varies = disagreement
    return Way(rule, Fact(kind, side, tuple(values)), scenario, (Seen(*left), Seen(*right)), part, where, varies)
