"""Decides which of a member's differences to believe, and whether the member can be said to agree."""

import itertools
from collections.abc import Sequence

from attrcheck.behaviour import eligibility, noise
from attrcheck.behaviour.context import Context
from attrcheck.behaviour.prober import MemberProber
from attrcheck.behaviour.ranks import is_disruptive
from attrcheck.behaviour.record import Sighting
from attrcheck.behaviour.runner import Runner
from attrcheck.behaviour.shrink import Shrinker
from attrcheck.model.finding import Difference, Fact
from attrcheck.model.observations import Observation
from attrcheck.model.scenario import CALL, Scenario
from attrcheck.rules.behaviour.trials import is_repeat, judge

_SHRINKS, _SHRINKS_IF_COSTLY = 24, 4
_MAX_CANDIDATES = 3
# A member is uncompared if more than one in this many of its results could not be compared.
_DOUBTFUL_SHARE = 4


class MemberVerdict:
    def __init__(self, context: Context, prober: MemberProber) -> None:
        self._context, self._prober, self._record = context, prober, prober.record
        self.differences: dict[Fact, Difference] = {}
        self._disruptive: set[Fact] = set()
        self._varying: set[str] = set()  # kinds of way that did not repeat
        self._once_agreed: list[Difference] = []
        self._depends_on_others = self._is_checked_for_chance = False

    @property
    def varies(self) -> bool:
        return bool(self._varying)

    @property
    def differs_in_a_good_call(self) -> bool:
        return any(each.rule != "error" for each in self.differences.values())

    def weigh(self, runner: Runner) -> None:
        """Shrink and repeat the differences that were sighted since the last time."""
        sightings, self._record.sightings, order = self._record.sightings, {}, self._context.sample_order
        for way in sorted(sightings.keys() - self.differences.keys(), key=repr):
            planner_of, twins = self._prober.planner_of, self._context.twins
            sensible = [each for each in sightings[way] if not noise.is_noise(each, planner_of(each.call), twins)]
            ours = (
                each
                for each in sorted(sensible, key=lambda each: each.oddness(order))
                if self._is_to_blame(runner, each)
            )
            best = list(itertools.islice(ours, 1 if _is_of_value(way) else _MAX_CANDIDATES))
            if _chance_key(way) not in self._varying and best and not any(self._believe(runner, each) for each in best):
                self._varying.add(_chance_key(way))
        if (trial := self._record.first_return) and not self._is_checked_for_chance:
            self._is_checked_for_chance = True
            has_unsteady_parts = (
                trial.sides[0][0].result_is == "twin" and self._context.instances.baseline.unsteady_anywhere
            )
            if not is_repeat(trial.sides[0], runner.repeat(trial.scenario, (0,))[0]) and not has_unsteady_parts:
                self._varying.add("result")

    def adopt(self, runner: Runner, difference: Difference) -> None:
        """Report a difference that had been waiting for another member to confirm it."""
        if difference.way not in self.differences and self._shrinker(runner).is_steady(difference):
            self.differences[difference.way] = difference

    def replay(self, runner: Runner, differing: Sequence[Scenario], agreeing: Sequence[Scenario]) -> None:
        """Run a lock's scenarios. One that still differs stays its way's example, which keeps the lock steady."""
        shrinker, scenarios = self._shrinker(runner), [*differing, *agreeing]
        for at, trial in runner.trials(scenarios):
            found = judge(trial, self._context.instances.baseline).difference
            if not found or _chance_key(found.way) in self._varying or (at >= len(differing) and self._once_agreed):
                continue
            is_fatal = any(map(is_disruptive, trial.sides))
            is_own = found.way.kind == "lost-write" or self._is_last_in(found.scenario)
            if not is_own or not shrinker.starts_alike(found.scenario) or not (is_fatal or shrinker.is_steady(found)):
                continue
            if at >= len(differing):
                self._once_agreed.append(found._replace(once_agreed=True))
            else:
                self.differences[found.way] = found
                self._disruptive |= {found.way} if is_fatal else set()

    def check_in_new_process(self, runner: Runner) -> None:
        """Drop the differences that only earlier scenarios, in the same process, brought about."""
        shrinker = self._shrinker(runner)
        for way in [way for way in self.differences if way not in self._disruptive]:
            if not shrinker.shows_again(self.differences[way]):
                del self.differences[way]
                self._depends_on_others = True

    def observation(self) -> Observation:
        name, record, returned = self._prober.shared.name, self._record, self._record.returned
        if self._prober.why_not:
            return Observation(name, doubt=self._prober.why_not)
        if self._only_describes():
            return Observation(name, doubt=Fact("about-the-object"))
        raised = {(way.side, way.values[0]) for way in self.differences if way.kind == "raised"}
        found = [
            each
            for way, each in self.differences.items()
            # An error that one twin raises for good calls too needs no second finding for bad ones.
            if not (each.rule == "error" and raised & set(enumerate(way.values)))
            if returned["either"] or each.rule == "error"
            if _chance_key(way) not in self._varying
        ] + self._once_agreed
        agreeing = record.agreeing(self._context.budget.locked) if found and not self._varying else ()
        return Observation(name, tuple(found), self._doubt(), (returned["left"], returned["either"]), agreeing)

    def _believe(self, runner: Runner, sighting: Sighting) -> bool:
        shrinker, difference = self._shrinker(runner), sighting.difference
        if difference.rule == "hang":
            # A busy machine, or a process that an earlier call has damaged, can stall once.
            runner.ranks.restart()
            if not shrinker.shows_again(difference):
                return False
        if sighting.is_disruptive:
            self._disruptive.add(difference.way)
        else:
            difference = shrinker.shrink(difference, _SHRINKS_IF_COSTLY if self._context.budget.screened else _SHRINKS)
            if not shrinker.is_steady(difference):
                return False
        self.differences[difference.way] = difference
        return True

    def _is_to_blame(self, runner: Runner, sighting: Sighting) -> bool:
        """Shorter scenarios start with steps that are known to agree. Longer ones have to be checked."""
        scenario = sighting.difference.scenario
        return len(scenario.uses) < 3 or self._shrinker(runner).starts_alike(scenario)

    def _only_describes(self) -> bool:
        name = self._prober.shared.name
        is_text = name in eligibility.TEXTS and name not in self._context.outline.calls
        return is_text and 2 * self._record.agreements <= self._record.returned["either"]

    def _doubt(self) -> Fact | None:
        record, returned = self._record, self._record.returned
        if self._varying:
            return Fact("varies")
        if self._depends_on_others:
            return Fact("depends-on-others")
        if not returned["either"]:
            return record.failure_doubt or Fact("never-returns")
        if hazard := self._prober.hazards.exhausted:
            return Fact("cut-short", values=(hazard,))
        if record.doubts.total() * _DOUBTFUL_SHARE > returned["either"]:
            return record.doubts.most_common(1)[0][0]
        # Two calls that return None agree only if a difference in what they did would have shown.
        is_called = self._prober.planner.forms[0].action == CALL
        instances = self._context.instances
        is_seen = instances.baseline.unsteady and (instances.shows_every_change or record.has_visible_effect)
        return Fact("no-visible-effect") if is_called and not returned["value"] and not is_seen else None

    def _is_last_in(self, scenario: Scenario) -> bool:
        return scenario.steps[-1].name == self._prober.shared.name

    def _shrinker(self, runner: Runner) -> Shrinker:
        context = self._context
        samples = [] if context.budget.screened else list(context.guesser.samples)
        return Shrinker(runner, context.instances.baseline, samples, context.budget.repeats)


def _is_of_value(way: Fact) -> bool:
    return way.values[:1] == ("value",)


def _chance_key(way: Fact) -> str:
    """Ways with one key are all put down to chance once one of them fails to repeat."""
    return way.kind if _is_of_value(way) else " ".join((way.kind, *way.values[:1]))
