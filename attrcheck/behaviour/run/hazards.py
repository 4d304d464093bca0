"""One member's crashes, hangs and deadlocks. Each costs a new process, so their like is not tried again."""

from collections import Counter

from attrcheck.behaviour.run.replacement import Death
from attrcheck.worker.execute.messages import CRASHED, HUNG
from attrcheck.worker.scenarios.scenario import INSTANCE, Scenario

DEADLOCKED = "deadlocked"
# How many of each a member may have before the rest of its scenarios are given up.
_LIMITS = {HUNG: 3, CRASHED: 12, DEADLOCKED: 6}


class Hazards:
    def __init__(self, hangs: int = _LIMITS[HUNG]) -> None:
        self._limits = {**_LIMITS, HUNG: hangs}
        self.deaths: dict[Scenario, Death] = {}
        self._counts: Counter[str] = Counter()
        self._causes: set[object] = set()

    @property
    def exhausted(self) -> str | None:
        """The kind of hazard that has reached its limit."""
        return next((kind for kind, limit in self._limits.items() if self._counts[kind] >= limit), None)

    def allow(self, scenario: Scenario) -> bool:
        """Arguments that were fatal are not tried on other samples, nor is a sample again that deadlocked the ranks."""
        if not self._causes:
            return True
        return not self.exhausted and self._causes.isdisjoint([scenario.samples[0], _arguments(scenario)])

    def renewed(self, hangs: int = _LIMITS[HUNG]) -> "Hazards":
        """Return one that avoids the same scenarios, and counts from nothing."""
        other = Hazards(hangs)
        other.deaths, other._causes = self.deaths, self._causes
        return other

    def note_death(self, scenario: Scenario, death: Death) -> None:
        self._counts[death.status] += 1
        self._causes.add(_arguments(scenario))
        self.deaths[scenario] = death

    def note_deadlock(self, scenario: Scenario) -> None:
        self._counts[DEADLOCKED] += 1
        self._causes.add(scenario.samples[0])


def _arguments(scenario: Scenario) -> object:
    """Return the last step with its operands, or the whole scenario if that step is given nothing but the instance."""
    last = scenario.steps[-1] if scenario.steps else None
    has_arguments = last and any(value.variables != [INSTANCE] for value in last.values)
    return (last, scenario.samples[1:]) if has_arguments else scenario
