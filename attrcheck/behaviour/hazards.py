"""Keeps one member's crashes, hangs and huge results from taking the whole run's time."""

import re
from collections import Counter

from attrcheck.behaviour.ranks import is_disruptive
from attrcheck.model.observations import Outcomes
from attrcheck.model.scenario import Scenario

# How many of each a member may have before the rest of its scenarios are given up.
LIMITS = {"hung": 4, "crashed": 6, "stranded": 6, "huge": 16}
_NUMBER = re.compile(r"[1-9][\d.]*")


class Hazards:
    """After a hazard its arguments are not tried again. After two, nor are arguments of that look, or that sample."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._strikes: Counter[object] = Counter()

    @property
    def exhausted(self) -> str | None:
        """The kind of hazard that has reached its limit."""
        return next((kind for kind, limit in LIMITS.items() if self.counts[kind] >= limit), None)

    def allow(self, scenario: Scenario) -> bool:
        return not self._strikes or not (self.exhausted or any(self._strikes[key] >= 2 for key in _suspects(scenario)))

    def note(self, scenario: Scenario, sides: list[Outcomes]) -> None:
        statuses = {each.status for outcomes in sides for each in outcomes}
        if any(map(is_disruptive, sides)):
            kind = next((each for each in ("hung", "crashed") if each in statuses), "stranded")
        elif any(each.is_huge for outcomes in sides for each in outcomes):
            kind = "huge"
        else:
            return
        self.counts[kind] += 1
        sample, *arguments = _suspects(scenario)
        # Ranks part ways because of how the sample is spread over them.
        self._strikes.update([sample, sample] if kind == "stranded" else [sample, *arguments, *arguments[:1]])


def _suspects(scenario: Scenario) -> list[object]:
    """Return its sample, then its last arguments, then their look."""
    first, *operands = scenario.makes
    last = scenario.steps[-1]
    texts, samples = repr((last.arguments, last.keywords)), tuple(step.name for step in operands)
    arguments = [("exact", texts, samples), ("look", _NUMBER.sub("1", texts), samples)]
    return [("sample", first.name), *(arguments if last.arguments or last.keywords else ())]
