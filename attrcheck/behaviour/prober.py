"""Probes one member: alone, after other members' steps, and with writes to its results."""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrcheck.behaviour import calls, choose, eligibility, starts
from attrcheck.behaviour.budget import Budget
from attrcheck.behaviour.calls import Call
from attrcheck.behaviour.chance import Chance
from attrcheck.behaviour.guesses.candidates import Guesser
from attrcheck.behaviour.hazards import Hazards
from attrcheck.behaviour.instances import Instances
from attrcheck.behaviour.outline import Outline
from attrcheck.behaviour.plan import Planner
from attrcheck.behaviour.record import Record
from attrcheck.behaviour.runner import Runner
from attrcheck.behaviour.starts import Start, Starts
from attrcheck.model.finding import Fact
from attrcheck.model.scenario import ASSIGN, CLEAR, INSTANCE, READ, RESULT, Scenario, Step
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.behaviour import values
from attrcheck.rules.behaviour.trials import failure

_FIRST_WAVE, _WAVE = 24, 64
# Of the scenarios that are chosen by screening, one in this many is a call that the left twin rejects.
_REJECTED_SHARE = 6
_MAX_VIEWS = 8
_MOST_TRIES_AN_ACCEPTANCE = 4
_ENOUGH_REFUSALS = 7


class Context(NamedTuple):
    """What all members' probers share."""

    twins: Twins
    outline: Outline
    instances: Instances
    guesser: Guesser
    budget: Budget


class Planned(NamedTuple):
    scenario: Scenario
    call: Call  # this member's step
    start: Start | None = None


class MemberProber:
    def __init__(self, context: Context, shared: Shared) -> None:
        self.shared = shared
        self.record = Record(context.instances, context.guesser.samples)
        self.hazards = Hazards()
        self.planner = Planner([], context.guesser)
        self.why_not = eligibility.why_untouched(shared, context.outline)
        self._context, self._budget = context, context.budget
        self._assigner: Planner | None = None
        self._ran: set[Scenario] = set()
        self._first: list[Planned] = []
        self._is_for_modules = context.twins.left.kind == context.twins.right.kind == "module"
        if shared.name in eligibility.TEXTS and shared.name not in context.outline.calls and self._budget.screened:
            self.why_not = self.why_not or Fact("about-the-object")

    def planner_of(self, call: Call) -> Planner:
        return self._assigner if self._assigner and call.form.action == ASSIGN else self.planner

    def call_alone(self, runner: Runner, chance: Chance) -> None:
        if not self.why_not and not self.planner.forms:
            self._prepare(runner)
        if self.why_not:
            return
        self._explore(runner, self.planner, chance, self._budget.calls_for(self.planner.breadth))
        if not self._assigner and self._is_assigned():
            examples = tuple(self.record.read_values)[:6]
            self._assigner = Planner([calls.assignment(self.shared, examples)], self._context.guesser)
        if self._assigner:
            self._explore(runner, self._assigner, chance, self._budget.calls // 4)

    def call_after(self, runner: Runner, chance: Chance, known: Starts) -> None:
        if not self._takes_second_steps():
            return
        budget = self._budget
        self._follow(runner, chance, starts.in_turn(known.set_ups, chance), budget.set_ups)
        self._follow(runner, chance, starts.results_in_turn(known.results, chance), budget.chains)
        self._call_around(runner, chance, known)
        self._write_to_results(runner, chance, known)

    def call_after_suspects(self, runner: Runner, chance: Chance, suspects: list[list[Start]]) -> None:
        if self._takes_second_steps():
            self._follow(runner, chance, starts.in_turn(suspects, chance), self._budget.set_ups)

    @property
    def was_always_refused(self) -> bool:
        return bool(self._first) and not self.record.returned["either"] and not self.hazards.counts

    def call_again(self, runner: Runner) -> None:
        self._ran.clear()
        self._run(runner, self._first)

    def _prepare(self, runner: Runner) -> None:
        twins, outline, _, guesser, _ = self._context
        is_plain = all(sample.shape is None for sample in guesser.samples.values())
        forms = calls.forms(twins, self.shared, outline, ())
        if is_plain and any(form.slots for form in forms):
            forms = calls.forms(twins, self.shared, outline, runner.constants(self.shared))
        self.planner = Planner(forms, guesser)
        if not self.planner.forms:
            self.why_not = Fact("no-value", values=(self.planner.unfilled(forms[0])[0],)) if forms else Fact("no-call")

    def _is_assigned(self) -> bool:
        """Whether to assign to it: code may run when it is set, or the constructor takes it as a setting."""
        members = self.shared.members
        if self.planner.forms[0].action != READ or self._is_for_modules or self.shared.name.startswith("_"):
            return False
        if any(each.writable is False for each in members):
            return False
        constructor = self._context.twins.left.members.get("__init__")
        settings = {each.name for form in (constructor.signatures if constructor else ()) for each in form.parameters}
        return any(each.kind not in ("attribute", "value") for each in members) or self.shared.name in settings

    def _takes_second_steps(self) -> bool:
        only_dies = self.hazards.counts and not self.record.agreements
        only_describes = self.shared.name in eligibility.TEXTS and not self.record.agreements
        return not (self.why_not or self._is_for_modules or only_dies or only_describes or self._is_refused_outright())

    def _explore(self, runner: Runner, planner: Planner, chance: Chance, count: int) -> None:
        stated = [self._alone(call) for call in planner.stated()]
        if self._budget.screened:
            self._run_the_best(runner, planner, chance, count, stated)
            return
        self._run(runner, stated, planner)
        for planned in self._waves(planner, chance, count):
            self._run(runner, planned, planner)

    def _run_the_best(
        self, runner: Runner, planner: Planner, chance: Chance, count: int, stated: list[Planned]
    ) -> None:
        """Try many calls on the left twin alone, and run a varied few on both."""
        self._run(runner, [each for each in stated if each.call.values], planner)
        screened = self._screen(runner, [each for each in stated if not each.call.values], planner)
        enough = count * self._budget.screened // 2
        for planned in self._waves(planner, chance, enough * _MOST_TRIES_AN_ACCEPTANCE):
            screened += self._screen(runner, planned, planner)
            if sum(is_accepted for _, is_accepted in screened) >= enough:
                break
        chosen = self._choose(screened, count)
        self._run(runner, chosen[:_ENOUGH_REFUSALS])
        if not self._is_refused_outright():
            self._run(runner, chosen[_ENOUGH_REFUSALS:])

    def _is_refused_outright(self) -> bool:
        """Whether the right twin has failed every call that the left one took, and always with one error."""
        returned, ways = self.record.returned, self.record.ways
        return (
            bool(self._budget.screened)
            and returned["left"] >= _ENOUGH_REFUSALS
            and not returned["right"]
            and len(ways) == 1
        )

    def _waves(self, planner: Planner, chance: Chance, count: int) -> Iterator[list[Planned]]:
        """Yield proposals a few at a time, so that the planner can learn between them."""
        wave = _FIRST_WAVE
        while count > 0 and not self.hazards.exhausted and (proposed := planner.propose(wave, chance)):
            yield [self._alone(call) for call in proposed]
            count -= len(proposed)
            wave = min(count, _WAVE)

    def _alone(self, call: Call) -> Planned:
        # A module's functions never see the instance.
        sample = next(iter(self._context.guesser.samples)) if self._is_for_modules else call.sample
        return Planned(calls.extend(calls.instance_of(sample), INSTANCE, call), call)

    def _follow(self, runner: Runner, chance: Chance, offered: Iterator[Start], count: int) -> None:
        # Calls that are rejected, or repeat each other, are cheap to weed out, so more are drawn.
        wanted = count * (self._budget.screened or 1)
        # A member that takes few instances, or none of the samples', may well take another step's result.
        wanted *= 3 if self._budget.screened and self.record.returned["left"] < _ENOUGH_REFUSALS else 1
        listed = list(itertools.islice(offered, wanted))
        planned = []
        for start in itertools.islice(itertools.cycle(listed), wanted if self.planner.breadth else len(listed)):
            planner = self._assigner if self._assigner and self._assigner.forms and chance.holds(0.2) else self.planner
            if call := planner.draw(start.like, chance, start.call.values):
                planned.append(Planned(calls.extend(start.scenario, start.on, call), call, start))
        self._run(runner, self._choose(self._screen(runner, planned), count) if self._budget.screened else planned)

    def _call_around(self, runner: Runner, chance: Chance, known: Starts) -> None:
        """Call it, change the instance, and call it again: it may have kept its first answer."""
        own = [each for each in self.record.starts() if each.on == INSTANCE]
        if not (own and self.record.changes_storage and self.record.returned["value"]) or self._budget.screened:
            return
        planned = []
        for change in itertools.islice(starts.in_turn(known.set_ups, chance), self._budget.set_ups // 3):
            first = chance.pick([each for each in own if each.like == change.like] or own)
            start = first._replace(scenario=calls.extend(first.scenario, INSTANCE, change.call))
            planned.append(Planned(calls.extend(start.scenario, INSTANCE, first.call), first.call, start))
        self._run(runner, planned)

    def _write_to_results(self, runner: Runner, chance: Chance, known: Starts) -> None:
        planned = []
        for result in (each for each in self.record.starts() if each.on == RESULT):
            if writer := starts.writer_for(result, known.writers, chance):
                planned.append(Planned(calls.extend(result.scenario, RESULT, writer.call), result.call))
        count = self._budget.writes
        if self._budget.screened:
            # A write that reaches the instance on the left twin is worth more than one that goes to a copy.
            views = self._reaching_the_instance(runner, planned[: count * self._budget.screened])
            planned = views[:_MAX_VIEWS] or planned[:count]
        for result in chance.shuffled(self.record.containers)[:count]:
            planned.append(Planned(Scenario((*result.scenario.steps, Step(CLEAR, RESULT))), result.call))
        self._run(runner, planned, is_write=True)

    def _reaching_the_instance(self, runner: Runner, planned: Sequence[Planned]) -> list[Planned]:
        found = []
        for at, ([left, *_],) in runner.run([each.scenario for each in planned], (0,), self.hazards):
            before = self._context.instances.state(planned[at].scenario.steps[0].name)
            is_itself = (
                repr(left.states.get(RESULT)) == repr(left.states.get(INSTANCE)) and self.record.has_visible_effect
            )
            if left.status == "returned" and not is_itself and values.compare(before, left.states[INSTANCE]):
                found.append(planned[at])
        return found

    def _screen(
        self, runner: Runner, planned: Sequence[Planned], planner: Planner | None = None
    ) -> list[tuple[Planned, bool]]:
        """Return each scenario with whether the left twin accepts it."""
        found = []
        for at, (left,) in runner.run([each.scenario for each in planned], (0,), self.hazards, looks=False):
            failed = failure(left)
            if planner:
                planner.learn(planned[at].call, not failed)
            if not failed or (failed.status == "raised" and failed.stage == "call"):
                found.append((planned[at], not failed))
        return found

    def _choose(self, screened: Iterable[tuple[Planned, bool]], count: int) -> list[Planned]:
        accepted, rejected = [], []
        for planned, is_accepted in screened:
            planner = self.planner_of(planned.call)
            if planned.scenario in self._ran or planner.is_senseless(planned.call):
                continue
            if is_accepted:
                accepted.append((planned, _features(planned)))
            elif not planner.is_ill_typed(planned.call):
                rejected.append((planned, _features(planned)))
        # The plainest come first: they are likeliest to be wrong in one way only.
        rejected.sort(key=lambda each: each[0].scenario.size[1])
        few = choose.varied([each for each in rejected if each[0].scenario.size[1] <= 1] or rejected, count)
        few = few[: count // _REJECTED_SHARE]
        return choose.varied(accepted, count - len(few)) + few

    def _run(
        self, runner: Runner, planned: Sequence[Planned], planner: Planner | None = None, is_write: bool = False
    ) -> None:
        new = list({each.scenario: each for each in planned if each.scenario not in self._ran}.values())
        self._ran.update(each.scenario for each in new)
        self._first = self._first or new[: _FIRST_WAVE // (self._budget.screened or 1)]
        for at, trial in runner.trials([each.scenario for each in new], self.hazards):
            _, call, start = new[at]
            if planner:
                planner.learn(call, not failure(trial.sides[0]))
            if not self.planner_of(call).is_senseless(call):
                self.record.add(trial, call, start, is_write)


def _features(planned: Planned) -> set[Hashable]:
    """Return what a scenario would try, for choosing those that try the most between them."""
    call, start = planned.call, planned.start
    if start:
        return {("start", start.group), ("new", start.is_new_sort and start.group), ("member", start.member)}
    sample = call.sample
    found: set[Hashable] = {("sample", sample), ("form", id(call.form))}
    # Only the first two arguments count in full, or calls with many would crowd out the plain ones.
    for slot, value in call.chosen[:2]:
        found |= {("value", slot.name, value.identity), ("kind", slot.name, value.kind, sample)}
    return found | {("kind", slot.name, value.kind) for slot, value in call.chosen}
