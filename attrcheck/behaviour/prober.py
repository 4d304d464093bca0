"""Probes one member: alone, after other members' steps, and with writes to its results."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from attrcheck.behaviour import calls, eligibility, screening, starts
from attrcheck.behaviour.calls import Call
from attrcheck.behaviour.chance import Chance
from attrcheck.behaviour.context import Context
from attrcheck.behaviour.hazards import Hazards
from attrcheck.behaviour.plan import Planner
from attrcheck.behaviour.record import Record
from attrcheck.behaviour.runner import Runner
from attrcheck.behaviour.screening import Planned
from attrcheck.behaviour.starts import Start, Starts
from attrcheck.model.finding import Fact
from attrcheck.model.scenario import ASSIGN, CLEAR, INSTANCE, READ, RESULT, Scenario, Step
from attrcheck.model.twins import Shared
from attrcheck.rules.behaviour import values
from attrcheck.rules.behaviour.trials import failure

_FIRST_WAVE, _WAVE = 24, 64
_MAX_VIEWS = 5
_MOST_TRIES_AN_ACCEPTANCE = 6
_ENOUGH_REFUSALS = 7
_FEW_SAMPLES = 4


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

    @property
    def is_about_shape(self) -> bool:
        return any(slot.is_about_shape for form in self.planner.forms for slot in form.slots)

    def planner_of(self, call: Call) -> Planner:
        return self._assigner if self._assigner and call.form.action == ASSIGN else self.planner

    def call_alone(self, runner: Runner, chance: Chance) -> None:
        if not self.why_not and not self.planner.forms:
            self._prepare(runner)
        if self.why_not:
            return
        count = self._budget.calls_for(self.planner.breadth, self.is_about_shape)
        self._explore(runner, self.planner, chance, max(count, len(self._context.guesser.samples)))
        if not self._assigner and self._is_assigned():
            examples = tuple(self.record.read_values)[:6]
            self._assigner = Planner([calls.assignment(self.shared, examples)], self._context.guesser)
        if self._assigner:
            self._explore(runner, self._assigner, chance, self._budget.calls // 4)

    def call_after(self, runner: Runner, chance: Chance, known: Starts) -> None:
        if not self._takes_second_steps():
            return
        set_ups, chains = self._budget.set_ups, self._budget.chains
        if self._budget.screened and self.record.returned["left"] < _FEW_SAMPLES:
            # A member that suits few of the samples may well suit what another step makes of them.
            set_ups, chains = set_ups + 2, chains + 4
        elif not self._budget.screened and not known.set_ups:
            chains *= 2  # Results are the only way to other states.
        self._follow(runner, chance, starts.in_turn(known.set_ups, chance), set_ups)
        self._follow(runner, chance, starts.results_in_turn(known.results, chance), chains)
        self._call_around(runner, chance, known)
        self._write_to_results(runner, chance, known)

    def call_after_suspects(self, runner: Runner, chance: Chance, suspects: list[list[Start]]) -> None:
        if self._takes_second_steps():
            self._follow(runner, chance, starts.in_turn(suspects, chance), self._budget.set_ups or 1)

    @property
    def was_always_refused(self) -> bool:
        return bool(self._first) and not self.record.returned["either"] and not self.hazards.counts

    def call_again(self, runner: Runner) -> None:
        self._ran.clear()
        self._run(runner, self._first)

    def _prepare(self, runner: Runner) -> None:
        twins, outline, _, guesser, _ = self._context
        forms = calls.forms(twins, self.shared, outline, ())
        if not self._budget.screened and any(form.slots for form in forms):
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
        screened += self._screen(runner, [self._alone(call) for call in planner.openings()], planner)
        opened, enough = len(screened), count * self._budget.screened // 3
        for planned in self._waves(planner, chance, enough * _MOST_TRIES_AN_ACCEPTANCE):
            screened += self._screen(runner, planned, planner)
            if sum(is_accepted for _, is_accepted in screened[opened:]) >= enough:
                break
        if not planner.is_elementwise:
            # Few operands suit it, or their shapes decide what it does.
            screened += self._screen(runner, [self._alone(call) for call in planner.pairings()], planner)
            count *= 1 if self.is_about_shape else 2
        # The call with no argument is the commonest, so it is made on every sample.
        bare = [each for each in screened if not each[0].call.values]
        others = self._choose([each for each in screened if each[0].call.values], max(count - len(bare), count // 2))
        chosen = [each for each, is_accepted in bare if is_accepted] + others
        chosen += [each for each, is_accepted in bare if not is_accepted]
        self._run(runner, chosen[:_ENOUGH_REFUSALS])
        if not self._is_refused_outright():
            self._run(runner, chosen[_ENOUGH_REFUSALS:])

    def _is_refused_outright(self) -> bool:
        """Whether the right twin has failed every call that the left one took, and always with one error."""
        returned, ways = self.record.returned, self.record.ways
        is_refused = returned["left"] >= _ENOUGH_REFUSALS and not returned["right"] and len(ways) == 1
        return is_refused and bool(self._budget.screened)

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
        if self._budget.screened and self.record.has_visible_effect:
            planned = []  # Its result is most likely the instance itself.
        elif self._budget.screened:
            # A write that reaches the instance on the left twin is worth more than one that goes to a copy.
            may_be_view = self.is_about_shape or self._reaching_the_instance(runner, planned[:1])
            views = self._reaching_the_instance(runner, planned[: 2 * _MAX_VIEWS]) if may_be_view else []
            planned = views[:_MAX_VIEWS] or planned[:count]
        for result in chance.shuffled(self.record.containers)[: count or 1]:
            planned.append(Planned(Scenario((*result.scenario.steps, Step(CLEAR, RESULT))), result.call))
        self._run(runner, planned, is_write=True)

    def _reaching_the_instance(self, runner: Runner, planned: Sequence[Planned]) -> list[Planned]:
        found = []
        for at, ([left, *_],) in runner.run([each.scenario for each in planned], (0,), self.hazards):
            before = self._context.instances.state(planned[at].scenario.steps[0].name)
            if left.status == "returned" and values.compare(before, left.states[INSTANCE]):
                found.append(planned[at])
        return found

    def _screen(
        self, runner: Runner, planned: Sequence[Planned], planner: Planner | None = None
    ) -> list[tuple[Planned, bool]]:
        return screening.screen(runner, planned, self.hazards, planner)

    def _choose(self, screened: Iterable[tuple[Planned, bool]], count: int) -> list[Planned]:
        new = [each for each in screened if each[0].scenario not in self._ran]
        return screening.choose_from(new, self.planner_of, count, len(self._context.guesser.samples))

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
