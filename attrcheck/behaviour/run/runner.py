"""Runs one member's scenarios in batches, on one twin or both."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrcheck.behaviour.run import source
from attrcheck.behaviour.run.ranks import Death, Ranks
from attrcheck.model.pair import SIDES
from attrcheck.model.scenario import Scenario
from attrcheck.model.twins import Shared, Twins
from attrcheck.worker.execute.messages import (
    CRASHED,
    HUNG,
    LEFT,
    RAISED,
    RETURNED,
    Disagreement,
    Effect,
    Glimpse,
    Trial,
    View,
)

STRANDED = "stranded"
# How many of each a member may have before the rest of its scenarios are given up. Each costs a restart.
_LIMITS = {HUNG: 3, CRASHED: 12, STRANDED: 6}
_RULES = {CRASHED: "crash", HUNG: "hang"}


class Hazards:
    """One member's crashes and hangs, and the times that it stranded ranks."""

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
        """Arguments that were fatal are not tried on other samples, nor is a sample again that stranded ranks."""
        return not self._causes or not (self.exhausted or {scenario.sample, _arguments(scenario)} & self._causes)

    def renewed(self) -> "Hazards":
        """Return one that avoids the same scenarios, and counts from nothing."""
        other = Hazards()
        other.deaths, other._causes = self.deaths, self._causes
        return other

    def note(self, scenario: Scenario, death: Death | None) -> None:
        self._counts[death.status if death else STRANDED] += 1
        self._causes.add(_arguments(scenario) if death else scenario.sample)
        self.deaths.update({scenario: death} if death else {})


class Runner:
    def __init__(self, twins: Twins, ranks: Ranks) -> None:
        self.ranks = ranks
        self.twins = twins  # with every shared member, whatever `--member` says
        self.view, self.has_mode = View(), False
        self._writer = source.Writer(twins)

    def copy(self, twins: Twins, ranks: Ranks) -> "Runner":
        runner = Runner(twins, ranks)
        runner.view, runner.has_mode = self.view, self.has_mode
        return runner

    def constants(self, shared: Shared) -> tuple[str, ...]:
        """Return, as literals, the constants in the member's code on both twins."""
        found = self.ranks.ask({"do": "constants", "names": shared.names})["constants"]
        return tuple(dict.fromkeys(map(repr, found)))

    def describe(self, scenarios: Sequence[Scenario]) -> list[Any]:
        """Return what the worker tells of each scenario's instances, or the Death that making them ended in."""
        return [each if isinstance(each, Death) else each[0] for each in self._run(scenarios, {"do": "describe"})]

    def explore(
        self, scenarios: Sequence[Scenario], hazards: Hazards | None = None, side: int = LEFT, has_text: bool = False
    ) -> list[Glimpse | None]:
        """Run scenarios on one twin. Those that `hazards` rules out give None."""
        found = self._run(scenarios, {"do": "explore", "side": side, "has_text": has_text}, hazards)
        return [each and _glimpse(each) for each in found]

    def compare(
        self, scenarios: Sequence[Scenario], hazards: Hazards | None = None, repeats: int = 0, is_thorough: bool = False
    ) -> list[Trial | None]:
        """Run scenarios on both twins. Unless it `is_thorough`, only a few show each way in which values differ."""
        found = self._run(scenarios, {"do": "compare", "repeats": repeats, "is_thorough": is_thorough}, hazards)
        return [
            self._after_death(scenario, each) if isinstance(each, Death) else each and _trial(each)
            for scenario, each in zip(scenarios, found, strict=True)
        ]

    def _after_death(self, scenario: Scenario, death: Death) -> Trial:
        """A worker that has died compares nothing, so the other twin runs alone."""
        [other] = self.explore([scenario], side=1 - death.side, has_text=True)
        assert other
        seen = [(death.status, death.text), (other.status, other.text)][:: -1 if death.side else 1]
        statuses = [status for status, _ in seen]
        returned = [status == RETURNED for status in statuses]
        worst = CRASHED if CRASHED in statuses else HUNG
        doubt = f"call-{worst}", "; ".join(scenario.statements())
        if statuses[0] == statuses[1] or not other.is_reached:
            return Trial(returned, doubt=doubt)
        return Trial(returned, [Disagreement(_RULES[worst], worst, statuses.index(worst), (), seen)], doubt=doubt)

    def _run(self, scenarios: Sequence[Scenario], request: dict[str, Any], hazards: Hazards | None = None) -> list[Any]:
        """Return, for each scenario, the ranks' entries, a Death, or None if it was not run."""
        found: list[Any] = [hazards and hazards.deaths.get(each) for each in scenarios]
        waiting = [at for at, each in enumerate(found) if not each]
        while waiting := [at for at in waiting if not hazards or hazards.allow(scenarios[at])]:
            self.ranks.isolate(only_from_residue=True)
            was_new = self.ranks.is_new
            entries, death, is_stranded = self.ranks.run({**request, **self._batch([scenarios[at] for at in waiting])})
            for at, each in zip(waiting, entries, strict=False):
                found[at] = each
            if is_stranded and hazards:
                hazards.note(scenarios[waiting[len(entries) - 1]], None)
            del waiting[: len(entries)]
            if death and waiting and ((was_new and not entries) or not self._may_come_of_damage(death)):
                found[at := waiting.pop(0)] = death
                if hazards:
                    hazards.note(scenarios[at], death)
        return found

    def _may_come_of_damage(self, death: Death) -> bool:
        """Whether it has to happen again in a new process, since an earlier scenario may have damaged the memory.

        A library's kernels also hang on a damaged heap. Any other hang may be a lock that was left held, which counts.
        """
        return death.status == CRASHED or (self.ranks.is_of_arrays and death.side == LEFT)

    def _batch(self, scenarios: list[Scenario]) -> dict[str, Any]:
        side = self.twins.pair.async_side
        return {
            **self._writer.batch(scenarios, self.has_mode),
            "view": self.view,
            "async_side": side and SIDES.index(side),
        }


def _arguments(scenario: Scenario) -> object:
    last = scenario.steps[-1] if scenario.steps else None
    return (last, scenario.instances[1:]) if last and last.values else scenario


def _glimpse(entries: Death | list[Any]) -> Glimpse:
    if isinstance(entries, Death):
        return Glimpse(entries.status, entries.status, text=entries.text)
    noted = [each for each in entries if each]
    return Glimpse._make(next((each for each in noted if each[0] == RAISED), noted[0]))


def _trial(entries: list[Any]) -> Trial:
    """Join what the ranks have noted. A difference that only some of them have says which."""
    if len(entries) == 1 and not entries[0][1]:
        *fields, effect = entries[0]
        return Trial._make([*fields, effect and Effect._make(effect)])
    trials = {rank: Trial._make(each) for rank, each in enumerate(entries) if each}
    having: dict[str, tuple[Disagreement, list[int]]] = {}
    for rank, each in (
        (rank, Disagreement._make(each)) for rank, trial in trials.items() for each in trial.disagreements
    ):
        having.setdefault(repr((*each[:4], each.field)), (each, []))[1].append(rank)
    disagreements = []
    for each, ranks in having.values():
        is_partial = len(ranks) < len(entries) and (each.rule != "result" or ranks[0] > 0)
        blamed = 1 if each.side is None else each.side
        seen = [(*one, tuple(ranks) if is_partial and side == blamed else ()) for side, one in enumerate(each.seen)]
        disagreements.append(each._replace(seen=seen))
    first, every = next(iter(trials.values())), trials.values()
    agrees = not disagreements and any(each.agrees for each in every)
    return Trial(
        [all(each.returned[side] for each in every) for side in (0, 1)],
        disagreements,
        agrees,
        next((each.doubt for each in every if each.doubt), ()),
        [[place for each in every for place in each.varying[side]] for side in (0, 1)],
        Effect._make(first.effect) if agrees and first.effect else None,
    )
