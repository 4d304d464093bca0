"""Runs scenarios in batches, on one twin or both."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from attrcheck.behaviour.hazards import Hazards
from attrcheck.behaviour.ranks import Ranks
from attrcheck.model.observations import Outcomes, Trial
from attrcheck.model.pair import SIDES
from attrcheck.model.scenario import CLEAR, MAKE, Scenario
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.signatures import spelling

_BATCH = 64


class View(NamedTuple):
    """How instances are seen where `settle` does not say."""

    members: tuple[Shared, ...] = ()
    has_private_attributes: bool = False


def spellings(twins: Twins, shared: Shared) -> list[tuple[str, dict[str, str], bool]]:
    """Return, for each twin, the member's name, its renamed keywords, and whether the instance is an argument."""
    keywords = [{}, spelling.comparable(twins, shared).right_names if shared.renames else {}]
    members = shared.members
    return [
        (shared.names[side], keywords[side], spelling.takes_receiver(members[side], members[1 - side]))
        for side in (0, 1)
    ]


class Runner:
    def __init__(self, twins: Twins, ranks: Ranks) -> None:
        self.ranks = ranks
        self.view = View()
        self.habits: set[str] = set()
        self.twins = twins  # with every shared member, whatever `--member` says
        self._spellings: dict[str, object] = {}

    def constants(self, shared: Shared) -> tuple[str, ...]:
        """Return, as literals, the constants in the member's code on both twins."""
        return tuple(dict.fromkeys(map(repr, self.ranks.ask({"constants": shared.names}).get("constants", ()))))

    def trial(self, scenario: Scenario) -> Trial:
        left, right = self.repeat(scenario, (0, 1))
        return Trial(scenario, (left, right))

    def repeat(self, scenario: Scenario, sides: Sequence[int]) -> list[Outcomes]:
        return next(self.run([scenario], sides))[1]

    def trials(self, scenarios: Sequence[Scenario], hazards: Hazards | None = None) -> Iterator[tuple[int, Trial]]:
        for at, (left, right) in self.run(scenarios, (0, 1), hazards):
            yield at, Trial(scenarios[at], (left, right))

    def run(
        self, scenarios: Sequence[Scenario], sides: Sequence[int], hazards: Hazards | None = None, looks: bool = True
    ) -> Iterator[tuple[int, list[Outcomes]]]:
        """Yield each scenario's position and its outcomes on the sides, except for those that `hazards` rules out."""
        position = 0
        while position < len(scenarios):
            ahead = range(position, min(position + _BATCH, len(scenarios)))
            batch = [at for at in ahead if not hazards or hazards.allow(scenarios[at])]
            position = ahead.stop
            finished = self._run_batch([scenarios[at] for at in batch], sides, looks) if batch else []
            if len(finished) < len(batch):
                position = batch[len(finished)]
            for at, outcomes in zip(batch, finished, strict=False):
                if hazards:
                    hazards.note(scenarios[at], outcomes)
                yield at, outcomes

    def _run_batch(self, scenarios: list[Scenario], sides: Sequence[int], looks: bool) -> list[list[Outcomes]]:
        """Return the outcomes of the first scenarios, up to and with one that interrupts the batch."""
        runs = [(at, side) for at in range(len(scenarios)) for side in sides]
        request = self._request(scenarios, looks)
        outcomes: list[Outcomes] = []
        while not outcomes or len(outcomes) % len(sides):
            was_fresh = not self.ranks.runs_since_start
            pending = runs[len(outcomes) :]
            found = self.ranks.run({**request, "runs": pending[: -len(outcomes) % len(sides) or None]})
            # An earlier scenario may have damaged the process, so a crash has to happen again in a new one.
            if any(each.status == "crashed" for each in found[-1]) and not (was_fresh and len(found) == 1):
                found[-1:] = self.ranks.run({**request, "runs": [pending[len(found) - 1]]})
            outcomes += found
            self.habits.update(found[-1][0].habits)
        return [outcomes[at : at + len(sides)] for at in range(0, len(outcomes), len(sides))]

    def _request(self, scenarios: list[Scenario], looks: bool) -> dict[str, Any]:
        twins, async_side = self.twins, self.twins.pair.async_side
        used = {step.name for each in scenarios for step in each.steps if step.action not in (MAKE, CLEAR)}
        for name in used - self._spellings.keys():
            self._spellings[name] = spellings(twins, twins.shared[name])
        return {
            "scenarios": scenarios,
            "looks": looks,
            "spellings": {name: self._spellings[name] for name in used},
            "view": [[(each.name, each[side], each.left.is_callable) for each in self.view.members] for side in (0, 1)],
            "private": self.view.has_private_attributes,
            "async_side": SIDES.index(async_side) if async_side else None,
        }
