"""Runs scenarios in batches, on one twin or both. A scenario that kills or stalls a process costs only itself."""

from collections.abc import Sequence
from typing import Any

from attrcheck.behaviour.run import ranks, replacement
from attrcheck.behaviour.run.hazards import Hazards
from attrcheck.behaviour.run.processes import Processes
from attrcheck.behaviour.run.replacement import Death
from attrcheck.model.pair import SIDES
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.signatures import spelling
from attrcheck.worker.execute import wire
from attrcheck.worker.execute.differences import shows
from attrcheck.worker.execute.messages import (
    BASELINE,
    COMPARE,
    CONSTANTS,
    CRASHED,
    DESCRIBE,
    DIFFERS,
    HUNG,
    LEFT,
    LOCATE,
    NO_VERDICT,
    RETURNED,
    RIGHT,
    TRAITS,
    Baseline,
    Comparison,
    Difference,
    Location,
    NewInstances,
    Reason,
    Request,
    Seen,
    Settings,
    TwinTraits,
    View,
    WayKey,
)
from attrcheck.worker.scenarios import source
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.source import Spelling
from attrcheck.worker.scenarios.values import Value

_RULES = {CRASHED: "crash", HUNG: "hang"}


class Runner:
    def __init__(self, processes: Processes, settings: Settings) -> None:
        self.processes, self.settings = processes, settings

    def constants(self, shared: Shared) -> tuple[Value, ...]:
        """Return the constants in the member's code on both twins."""
        found = wire.from_text(self.processes.ask(Request(CONSTANTS, names=shared.names))["constants"])
        return tuple(dict.fromkeys(map(Value, found)))

    def describe(self, scenarios: Sequence[Scenario]) -> list[NewInstances | Death]:
        return [each if isinstance(each, Death) else each[0] for each in self._run(Request(DESCRIBE, scenarios))]

    def traits(self, scenario: Scenario) -> TwinTraits:
        [found] = self._run(Request(TRAITS, [scenario]))
        return TwinTraits() if isinstance(found, Death) else found[0]

    def locate(self, scenarios: Sequence[Scenario]) -> list[Location | None]:
        """Return where each ends up in the right twin's source, as the first rank that can tell has it."""
        found = self._run(Request(LOCATE, scenarios), Hazards(hangs=1))
        by_rank = ([] if not each or isinstance(each, Death) else filter(None, each) for each in found)
        return [next((location for [location] in records if location), None) for records in by_rank]

    def baselines(
        self, scenarios: Sequence[Scenario], hazards: Hazards | None = None, side: int = LEFT, **options: Any
    ) -> list[Baseline | None]:
        """Run scenarios on one twin. Those that `hazards` rules out give None. The options are those of `Request`."""
        found = self._run(Request(BASELINE, scenarios, side=side)._replace(**options), hazards)
        return [
            Baseline(each.status, error=each.status, text=each.text)
            if isinstance(each, Death)
            else each and ranks.baseline(each)
            for each in found
        ]

    def compare(
        self, scenarios: Sequence[Scenario], hazards: Hazards | None = None, **options: Any
    ) -> list[Comparison | None]:
        """Run scenarios on both twins. The options are those of `Request`."""
        found = self._run(Request(COMPARE, scenarios, **options), hazards)
        return [
            self._after_death(scenario, each) if isinstance(each, Death) else each and ranks.comparison(each)
            for scenario, each in zip(scenarios, found, strict=True)
        ]

    def _after_death(self, scenario: Scenario, death: Death) -> Comparison:
        """A worker that has died compares nothing, so the other twin runs alone."""
        [other] = self.baselines([scenario], side=1 - death.side, wants_text=True)
        assert other
        dead, alive = Seen(death.status, death.text), Seen(other.status, other.text)
        left, right = (dead, alive) if death.side == LEFT else (alive, dead)
        returned = left.status == RETURNED, right.status == RETURNED
        worst = CRASHED if CRASHED in (left.status, right.status) else HUNG
        reason = Reason(f"call-{worst}", "; ".join(source.statements(scenario)))
        # A kernel that dies on a call which the right twin refuses is the library's own fault.
        is_the_librarys = self.processes.traits.is_native and death.side == LEFT and not returned[RIGHT]
        if left.status == right.status or not other.is_reached or is_the_librarys:
            return Comparison(NO_VERDICT, returned, reason=reason)
        key = WayKey(worst, LEFT if left.status == worst else RIGHT)
        return Comparison(DIFFERS, returned, (Difference(_RULES[worst], key, (left, right)),), reason)

    def _run(self, request: Request, hazards: Hazards | None = None) -> list[Any]:
        """Return, for each scenario, the ranks' records, a Death, or None if it was not run."""
        scenarios, hazards = request.scenarios, hazards or _NoLimits()
        found: list[Any] = (
            [hazards.deaths.get(scenario) for scenario in scenarios] if hazards.deaths else [None] * len(scenarios)
        )
        waiting = [position for position, known in enumerate(found) if not known]
        while waiting := [position for position in waiting if hazards.allow(scenarios[position])]:
            batch = self.processes.run(request._replace(scenarios=[scenarios[at] for at in waiting]), self.settings)
            finished, waiting = waiting[: len(batch.records)], waiting[len(batch.records) :]
            for position, records in zip(finished, batch.records, strict=False):
                found[position] = records
            if batch.is_deadlocked and finished:
                hazards.note_deadlock(scenarios[finished[-1]])
            if request.until and finished and shows(ranks.comparison(found[finished[-1]]), request.until):
                break
            was_first = batch.was_first and not finished
            if (
                batch.death
                and waiting
                and not replacement.has_to_happen_again(batch.death, was_first, self.processes.traits)
            ):
                fatal = waiting.pop(0)
                found[fatal] = batch.death
                hazards.note_death(scenarios[fatal], batch.death)
        return found


class _NoLimits(Hazards):
    def allow(self, scenario: Scenario) -> bool:
        return True


def settings_for(twins: Twins, view: View) -> Settings:
    """`twins` has every shared member, whatever `--member` says."""
    side = twins.pair.async_side
    return Settings(view, (spellings(twins, LEFT), spellings(twins, RIGHT)), SIDES.index(side) if side else None)


def spellings(twins: Twins, side: int) -> dict[str, Spelling]:
    """Return how one twin writes each member for which a step does not say it all."""
    is_module = (twins.left, twins.right)[side].kind != "class" and not twins.are_modules
    found = {}
    for name, shared in twins.shared.items():
        own, other = shared.members[side], shared.members[1 - side]
        keywords = spelling.comparable(twins, shared).right_names if side == RIGHT and shared.renames else {}
        if is_module or keywords or shared.names[side] != name or own.is_async:
            takes_instance = spelling.takes_receiver(own, other)
            found[name] = Spelling(shared.names[side], keywords, is_module, takes_instance, bool(own.is_async))
    return found
