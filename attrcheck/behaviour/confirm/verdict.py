"""Decides which of a member's ways of differing to believe, and whether the member can be said to agree."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from attrcheck.behaviour.confirm import replay, shrink
from attrcheck.behaviour.confirm.ledger import Ledger, Sighting
from attrcheck.behaviour.explore import corpus
from attrcheck.behaviour.explore.calls import Call
from attrcheck.behaviour.explore.guesses.value import STATED
from attrcheck.behaviour.explore.planner import WRONG_TYPE, Planner
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.run.runner import Hazards, Runner
from attrcheck.model.finding import Fact, Way
from attrcheck.model.lock import ANY_FIELD
from attrcheck.model.observations import Example, Observation, Replay
from attrcheck.model.scenario import CALL, Scenario, sample_size
from attrcheck.worker.execute import answers
from attrcheck.worker.execute.messages import Trial

_FEWEST_REPEATS, _MOST_REPEATS, _BUDGET_A_REPEAT = 2, 10, 30
_EXAMPLES_TRIED = 3
# A member is uncompared if more than one in this many of its results could not be compared.
_DOUBTFUL_SHARE = 4
_FATAL = ("crash", "hang")


class Verdict:
    def __init__(
        self, context: Context, ledger: Ledger, hazards: Hazards, planner_of: Callable[[Call], Planner]
    ) -> None:
        self._context, self._ledger, self._hazards, self._planner_of = context, ledger, hazards, planner_of
        self._examples: list[list[Way]] = []  # for each way of differing, the scenarios that may show it, best first
        self._lost = self._barred = 0
        self._locked: set[Fact] = set()  # each way that is all that one of the lock's scenarios shows
        self._stored = Replay()
        self._still_agreeing: list[Scenario] = []
        self._agreeing: tuple[Scenario, ...] = ()
        self.ways: list[Way] = []

    @property
    def has_unconfirmed(self) -> bool:
        return len(self.ways) < len(self._examples)

    @property
    def needs_confirming(self) -> bool:
        return bool(self._examples)

    def choose_examples(self, runner: Runner, stored: Replay) -> None:
        """Replay the lock's scenarios, and shrink what was sighted. A locked example stays, to keep the lock steady."""
        self._stored = stored
        differing = self._ways_in(self._replay(runner, tuple(each.scenario for each in stored.differing)))
        replayed = self._replay(runner, stored.agreeing)
        self._still_agreeing = [scenario for scenario, trial in replayed if trial and trial.agrees]
        once_agreed = [way._replace(once_agreed=True) for way in self._ways_in(replayed)]
        shown = Counter(way.scenario for way in (*differing, *once_agreed))
        self._locked = {way.fact for way in (*differing, *once_agreed) if shown[way.scenario] == 1}
        changed = once_agreed + [way for way in differing if self._has_new_answer(way)]
        examples: dict[Fact, list[Way]] = {}
        for way in sorted(changed, key=lambda each: each.scenario.size):
            if len(examples.setdefault(way.fact, [])) < _EXAMPLES_TRIED:
                examples[way.fact].append(way)
        # One way's example may show another way too.
        for way in sorted(differing, key=lambda each: (locked := self._as_locked(each)) is None or locked.is_further):
            examples.setdefault(way.fact, []).append(way)
        samples = sorted(self._usual_samples(), key=sample_size)
        for fact, sightings in self._ledger.sightings.items():
            best = self._best(sightings)[: 1 if fact.kind == "hung" else _EXAMPLES_TRIED]
            if best and fact not in examples and best[0].rule not in _FATAL:
                best.insert(0, shrink.shrunk(best[0], runner, self._ledger, samples))
            if best:
                examples.setdefault(fact, []).extend(best)
        self._examples = list(examples.values())

    def confirm(self, runner: Runner, locked: int) -> None:
        """Believe a way once one of its examples shows it every time, in a new process, from steps that agree.

        `locked` is how many agreeing scenarios to keep for the lock. They have to agree in this process too.
        """
        for examples in self._examples:  # It grows, where an example shows a way that was not sighted.
            # The example before may have left something behind, as in a cache, that alone makes the next one differ.
            runner.ranks.isolate()
            distinct = {each.scenario: each for each in reversed(examples)}
            for at, example in enumerate(distinct[each] for each in dict.fromkeys(each.scenario for each in examples)):
                if at:
                    runner.ranks.restart()
                if way := self._shown_again(runner, example):
                    self.ways.append(way)
                    break
        if locked and self.ways:
            self.ways = [self._with_further_answers(runner, way) for way in self.ways]
            self._agreeing = self._agreeing_to_lock(runner, locked)

    def _agreeing_to_lock(self, runner: Runner, count: int) -> tuple[Scenario, ...]:
        """The lock's scenarios stay for as long as they agree. Others are added only if the member has changed."""
        ledger, kept = self._ledger, tuple(self._still_agreeing)
        is_as_locked = len(kept) == len(self._stored.agreeing) and all(map(self._as_locked, self.ways))
        # A random member gains none. One odd call that reads stray memory says nothing of the others.
        if (kept and is_as_locked) or ledger.varied_on_both * _DOUBTFUL_SHARE > ledger.returned_on_either:
            return kept
        features = {each.scenario: each.features() for each, _ in ledger.agreed if each.scenario not in kept}
        # Where some calls vary, others may have agreed by chance.
        steady = _agreeing_again([*features], runner, _MOST_REPEATS) if any(ledger.varying) else features
        chosen = corpus.most_varied([(each, features[each]) for each in steady], max(count - len(kept), 0))
        return kept + _agreeing_again(chosen, runner, 0)

    def _with_further_answers(self, runner: Runner, way: Way) -> Way:
        """Add a few more scenarios with their wrong answers, since a change may leave the main one's as it is."""
        if not way.answer:
            return way
        examples = next(each for each in self._examples if each[0].fact == way.fact)
        if self._as_locked(way) and not way.has_changed:
            examples = [each for each in examples if self._as_locked(each)]
        first_answers = {each.scenario: each.answer for each in examples if each.scenario != way.scenario}
        scenarios, facts = list(first_answers)[:_EXAMPLES_TRIED], {each.fact for each in self.ways}
        further = []
        for pair in zip(scenarios, runner.compare(scenarios, Hazards(), _FEWEST_REPEATS), strict=True):
            shown = {each.fact: each for each in self._ledger.ways(*pair)}
            again = shown.get(way.fact)
            if again and shown.keys() <= facts and (answer := _steady_answer(again, first_answers[again.scenario])):
                further.append((again.scenario, answer))
        return way._replace(further=tuple(further))

    def _as_locked(self, way: Way) -> Example | None:
        """Return the lock's example that has this way and its scenario."""
        facts = (way.fact, way.fact._replace(field=ANY_FIELD))
        return next(
            (each for each in self._stored.differing if each.scenario == way.scenario and each.fact in facts), None
        )

    def _has_new_answer(self, way: Way) -> bool:
        locked = self._as_locked(way)
        return bool(locked and locked.answer and not answers.are_the_same(locked.answer, way.answer))

    def confirm_in_haste(self, runner: Runner) -> None:
        """Try the plainest example of each way that was sighted, unshrunk. A hang would take too long."""
        for fact, sightings in self._ledger.sightings.items():
            if fact.kind != "hung" and all(way.fact != fact for way in self.ways):
                best = self._best(sightings)[:1]
                self.ways += filter(None, (self._shown_again(runner, way) for way in best))

    def observation(self, untried: Sequence[str]) -> Observation:
        ledger = self._ledger
        raised = {(way.fact.side, way.fact.values[0]) for way in self.ways if way.rule == "raises"}
        ways = [
            way._replace(conditions=self._conditions(way))
            for way in self.ways
            # An error that one twin raises for good calls too needs no new finding for bad ones.
            if way.rule != "error" or way.fact in self._locked or not raised & set(enumerate(way.fact.values))
            # What varies on one twin here, and on the other elsewhere, varies by nature.
            if way.varies is None or not ledger.varying[1 - way.varies] & ledger.varying[way.varies]
        ]
        agreeing = self._agreeing if ways else ()
        returned = ledger.returned_on_left, ledger.returned_on_either
        coverage = ledger.tally.coverage({way.fact for way in self.ways}, untried)
        return Observation(
            ledger.member, tuple(ways), self._doubt(), returned, agreeing, self._lost, self._barred, coverage
        )

    def _best(self, sightings: Sequence[Sighting]) -> list[Way]:
        order = {sample: at for at, sample in enumerate(self._context.samples)}
        sensible = (each for each in sightings if not self._is_noise(each))
        return [each.way for each in sorted(sensible, key=lambda each: _oddness(each, order))]

    def _conditions(self, way: Way) -> tuple[str, ...]:
        return min((each.conditions for each in self._ledger.sightings.get(way.fact, ())), key=len, default=())

    def _usual_samples(self) -> list[str]:
        """An array of one number, or of another dtype, is a special case that a reader would take for the cause."""
        samples, is_of_arrays = self._context.samples, self._context.outline.library
        dtype = next(iter(samples.values())).dtype
        return [text for text, each in samples.items() if not is_of_arrays or (each.size > 1 and each.dtype == dtype)]

    def _replay(self, runner: Runner, stored: tuple[Scenario, ...]) -> list[tuple[Scenario, Trial | None]]:
        trials, lost, barred = replay.run(stored, self._context, runner)
        self._lost, self._barred = self._lost + lost, self._barred + barred
        return trials

    def _ways_in(self, trials: list[tuple[Scenario, Trial | None]]) -> list[Way]:
        return [way for pair in trials for way in self._ledger.ways(*pair)]

    def _shown_again(self, runner: Runner, way: Way) -> Way | None:
        is_fatal = way.rule in _FATAL
        if is_fatal:
            runner.ranks.restart()
        repeats = min(max(self._context.budget // _BUDGET_A_REPEAT, _FEWEST_REPEATS), _MOST_REPEATS)
        trial = None
        if is_fatal or not any(self._ledger.varying):
            [trial] = runner.compare([way.scenario], repeats=0 if is_fatal else repeats)
        # It takes many runs to tell that only one twin varies, or that neither does here.
        if not is_fatal and (not trial or any(trial.varying)):
            [trial] = runner.compare([way.scenario], repeats=_MOST_REPEATS)
        shown = self._ledger.ways(way.scenario, trial)
        again = next((each for each in shown if each.fact == way.fact), None)
        if not again or not shrink.starts_alike(way.scenario, runner):
            return None
        # The lock replays this scenario, so it has to hold every way that the scenario shows.
        known = {examples[0].fact for examples in self._examples}
        self._examples += ([each] for each in shown if each.fact not in known and each is not again)
        has_new_answer = self._has_new_answer(way) and self._has_new_answer(again)
        answer, locked = _steady_answer(again, way.answer), self._as_locked(again)
        if locked and locked.answer and not has_new_answer:
            answer = locked.answer  # Another processor's last digits should not change the lock.
        return again._replace(once_agreed=way.once_agreed, has_new_answer=has_new_answer, answer=answer)

    def _is_noise(self, sighting: Sighting) -> bool:
        """Whether it comes of a guess of the wrong type, which twins need not refuse alike."""
        way, call, _ = sighting
        if not call or way.rule not in ("raises", "error"):
            return False
        is_about_type, planner = not set(WRONG_TYPE).isdisjoint(way.fact.values), self._planner_of(call)
        # With one message, though, they mean to.
        messages = {seen.text.partition(": ")[2] for seen in way.sides}
        return way.rule == "error" and len(messages) > 1 and planner.is_ill_typed(call, not is_about_type)

    def _doubt(self) -> Fact | None:
        ledger, doubts = self._ledger, self._ledger.doubts
        # An option may make an array's member random, as a rate of dropout does. Its other scenarios still count.
        if (Fact("varies") in doubts and not self._context.outline.library) or (
            self.has_unconfirmed and all(ledger.varying)
        ):
            return Fact("varies")
        if self.has_unconfirmed:
            return Fact("does-not-repeat")
        if not ledger.returned_on_either:
            return ledger.failure_doubt or Fact("never-returns")
        if hazard := self._hazards.exhausted:
            return Fact("cut-short", values=(hazard,))
        if doubts.total() * _DOUBTFUL_SHARE > ledger.returned_on_either:
            return doubts.most_common(1)[0][0]
        return None if self._shows_what_it_does() else Fact("no-visible-effect")

    def _shows_what_it_does(self) -> bool:
        """Two calls that return None agree only if a difference in what they did would have shown."""
        context = self._context
        if context.outline.library:
            return True
        if context.shows_every_change and len(context.view.unlike_samples) < len(context.samples):
            return True
        return any(
            each.call.form.action != CALL or effect.result_is or (fresh and effect.state != fresh.state)
            for each, effect in self._ledger.agreed
            if effect
            for fresh in [context.samples[each.scenario.sample].fresh]
        )


def _steady_answer(way: Way, earlier: str) -> str:
    """Return the way's answer if every run gave it, as another process did."""
    return way.answer if way.is_steady and answers.are_the_same(earlier, way.answer) else ""


def _agreeing_again(scenarios: Sequence[Scenario], runner: Runner, repeats: int) -> tuple[Scenario, ...]:
    trials = zip(scenarios, runner.compare(scenarios, Hazards(), repeats, is_thorough=True), strict=True)
    return tuple(scenario for scenario, trial in trials if trial and trial.agrees and not any(trial.varying))


def _oddness(sighting: Sighting, sample_order: dict[str, int]) -> tuple[Any, ...]:
    """Orders sightings from the best example to the worst."""
    scenario, values = sighting.way.scenario, sighting.call.values if sighting.call else []
    steps, arguments, length = scenario.size
    # 0 and 1 often behave unlike other numbers, so they make poor examples.
    numbers = [text.replace("0", "9").replace("1", "8") for each in values for text in each.texts]
    guesses = sum(each.is_wild + (each.origin != STATED) for each in values)
    return steps, arguments, guesses, sample_order.get(scenario.sample, len(sample_order)), length, numbers
