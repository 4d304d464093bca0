"""Decides which of a member's differences to believe, and whether the member can be said to agree."""

from collections.abc import Sequence

from attrcheck.behaviour import eligibility
from attrcheck.behaviour.prober import Context, MemberProber
from attrcheck.behaviour.ranks import is_disruptive
from attrcheck.behaviour.record import Sighting
from attrcheck.behaviour.runner import Runner
from attrcheck.behaviour.shrink import Shrinker
from attrcheck.model.finding import Difference, Fact
from attrcheck.model.observations import Observation
from attrcheck.model.scenario import CALL, Scenario
from attrcheck.rules.behaviour.trials import is_repeat, judge
from attrcheck.worker.static import ADDRESS

_WRONG_TYPE = {"TypeError", "AttributeError"}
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

    def weigh(self, runner: Runner) -> None:
        """Shrink and repeat the differences that were sighted since the last time."""
        sightings, self._record.sightings = self._record.sightings, {}
        for way in sorted(sightings.keys() - self.differences.keys(), key=repr):
            meaningful = [each for each in sightings[way] if self._is_meaningful(each)]
            for sighting in sorted(meaningful, key=lambda each: each.oddness)[:_MAX_CANDIDATES]:
                if _chance_key(way) in self._varying or self._believe(runner, sighting):
                    break
        if (trial := self._record.first_return) and not self._is_checked_for_chance:
            self._is_checked_for_chance = True
            if not is_repeat(trial.sides[0], runner.repeat(trial.scenario, (0,))[0]) and not self._left_out():
                self._varying.add("result")

    def adopt(self, runner: Runner, difference: Difference) -> None:
        """Report a difference that had been waiting for another member to confirm it."""
        if difference.way not in self.differences and self._shrinker(runner).is_steady(difference):
            self.differences[difference.way] = difference

    def replay(self, runner: Runner, differing: Sequence[Scenario], agreeing: Sequence[Scenario]) -> None:
        """Run a lock's scenarios. One that differed is shown as it was locked, so that the two can be compared."""
        shrinker, scenarios = self._shrinker(runner), [*differing, *agreeing]
        for at, trial in runner.trials(scenarios):
            found = judge(trial, self._context.instances.baseline).difference
            if not found or _chance_key(found.way) in self._varying or (at >= len(differing) and self._once_agreed):
                continue
            is_fatal = any(map(is_disruptive, trial.sides))
            is_own = (
                found.way.kind == "lost-write" or found.scenario.uses[-1:] == () or self._is_last_in(found.scenario)
            )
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
        if len(difference.scenario.uses) > 2 and not shrinker.starts_alike(difference.scenario):
            return False
        if sighting.is_disruptive:
            self._disruptive.add(difference.way)
        else:
            difference = shrinker.shrink(difference, _SHRINKS_IF_COSTLY if self._context.budget.screened else _SHRINKS)
            if not shrinker.is_steady(difference):
                self._varying.add(_chance_key(difference.way))
                return False
        self.differences[difference.way] = difference
        return True

    def _is_meaningful(self, sighting: Sighting) -> bool:
        difference, call, _, is_deliberate = sighting
        texts = [seen.text for seen in difference.sides]
        if self._prober.shared.name in eligibility.TEXTS:
            return not any(ADDRESS.search(text) or self._names_a_twin(text) for text in texts)
        way, planner = difference.way, self._prober.planner_of(call)
        is_about_type = bool(_WRONG_TYPE.intersection(way.values))
        if difference.rule == "raises":
            # The left twin merely trips over a guess of the wrong type, which the right one happens to bear.
            return (
                way.side == 1
                or is_deliberate[0]
                or not (is_about_type and planner.is_ill_typed(call, unless_all_are=True))
            )
        if difference.rule != "error" or texts[0].partition(": ")[2] == texts[1].partition(": ")[2]:
            return True
        # Twins need not agree on how to refuse a guess of the wrong type.
        return not planner.is_ill_typed(call, unless_all_are=not is_about_type)

    def _names_a_twin(self, text: str) -> bool:
        twins = self._context.twins
        left, right = (set("".join(each.lineage[:1]).split(".")) - {""} for each in (twins.left, twins.right))
        return any(name in text for name in left ^ right)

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
        return scenario.uses[-1].name == self._prober.shared.name

    def _left_out(self) -> bool:
        trial = self._record.first_return
        return bool(
            trial and trial.sides[0][0].result_is == "twin" and self._context.instances.baseline.unsteady_anywhere
        )

    def _shrinker(self, runner: Runner) -> Shrinker:
        context = self._context
        return Shrinker(runner, context.instances.baseline, list(context.guesser.samples), context.budget.repeats)


def _chance_key(way: Fact) -> str:
    """Ways with one key are all put down to chance once one of them fails to repeat."""
    return way.kind if way.values[:1] == ("value",) else " ".join((way.kind, *way.values[:1]))
