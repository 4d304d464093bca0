"""Decides which of a member's ways of differing to believe.

A way that the lock holds is believed as it is replayed. Any other has to show again, every time, in a new process.
"""

from collections import Counter
from collections.abc import Callable, Sequence

from attrcheck.behaviour.inputs.provider import Inputs
from attrcheck.behaviour.run.hazards import Hazards
from attrcheck.behaviour.run.replacement import Occasion
from attrcheck.behaviour.run.runner import Runner
from attrcheck.behaviour.verdict import shrink
from attrcheck.behaviour.verdict.log import ResultLog, key_of
from attrcheck.behaviour.verdict.replay import Replayed
from attrcheck.model.finding import Fact, Way
from attrcheck.worker.execute import answers
from attrcheck.worker.execute.differences import LOST_WRITE, cause_of
from attrcheck.worker.execute.messages import RIGHT, Comparison
from attrcheck.worker.scenarios.scenario import Scenario

# Further runs of a scenario: one for every 30 of the budget, within these bounds. The most are for what may vary.
FEWEST_REPEATS, MOST_REPEATS, _BUDGET_A_REPEAT = 2, 10, 30
_EXAMPLES_TRIED = 3
_EARLIER_CALLS_TRIED = 6
_OTHER_CAUSES = 2
FATAL = ("crash", "hang")


class Confirmation:
    def __init__(self, log: ResultLog, inputs: Inputs) -> None:
        self._log, self._inputs = log, inputs
        self.replayed = Replayed()
        self.ways: dict[Fact, Way] = {}  # those that are believed
        self.examples: dict[Fact, list[Way]] = {}  # for each way, the scenarios that may show it, the best first
        # Ways that raise the same class as one of those, for another cause. A report shows them, and a lock does not.
        self.other_causes: list[Way] = []
        self._suspected_causes: list[Way] = []
        self.shown_alone: set[Fact] = set()  # each way that is all that one of the lock's scenarios shows

    @property
    def pending(self) -> list[Fact]:
        return [fact for fact in self.examples if fact not in self.ways]

    def take_replay(self, replayed: Replayed) -> None:
        """Believe what is just as the lock has it. What has changed becomes the first example of its way."""
        self.replayed = replayed
        differing = [way for pair in replayed.differing for way in self._ways_in(*pair)]
        once_agreed = [
            way._replace(once_agreed=True)
            for pair in replayed.once_agreeing
            for way in self._ways_in(*pair, with_refusals=True)
        ]
        counts = Counter(way.scenario for way in differing + once_agreed)
        self.shown_alone = {way.fact for way in differing + once_agreed if counts[way.scenario] == 1}
        changed = once_agreed + list(filter(replayed.has_new_answer, differing))
        for way in sorted(changed, key=lambda each: each.scenario.complexity):
            if len(self.examples.setdefault(way.fact, [])) < _EXAMPLES_TRIED:
                self.examples[way.fact].append(way)
        has_changed = set(self.examples)
        # One way's example may show another way too, so each way's own comes first.
        for way in sorted(
            differing, key=lambda each: (example := replayed.example_of(each)) is None or example.is_further
        ):
            self.examples.setdefault(way.fact, []).append(way)
            example = replayed.example_of(way)
            if example and example.fact and way.fact not in has_changed and way.is_steady:
                self.ways.setdefault(way.fact, way._replace(answer=example.answer))

    def take_unconfirmed(self, runner: Runner, best: Callable[[Fact], list[Way]]) -> None:
        """Add the search's best examples of each way. The first is shrunk, unless the probe states it."""
        for fact in self._log.unconfirmed:
            examples = best(fact)[: 1 if fact.kind == "hung" else _EXAMPLES_TRIED]
            if fact not in self.examples and fact.side == RIGHT and examples and examples[0].rule not in FATAL:
                by_cause: dict[str, Way] = {}
                for way in best(fact):
                    by_cause.setdefault(_cause(way), way)
                others = list(by_cause.values())[1:]
                self._suspected_causes += (self._shrunk(runner, way) for way in others[:_OTHER_CAUSES])
            if examples and fact not in self.examples and examples[0].rule not in FATAL and not examples[0].is_stated:
                examples.insert(0, self._shrunk(runner, examples[0]))
            if examples:
                self.examples.setdefault(fact, []).extend(examples)

    def confirm(self, runner: Runner) -> None:
        attempted: set[Fact] = set()
        # An example may show a further way, which then has to be confirmed too.
        while waiting := [fact for fact in self.pending if fact not in attempted]:
            attempted.add(fact := waiting[0])
            runner.processes.prepare_for(Occasion.NEXT_WAY)
            if way := self._first_shown_again(runner, self.examples[fact]) or self._after_an_earlier_call(runner, fact):
                self.ways[fact] = way
        while self._suspected_causes:
            suspect = self._suspected_causes.pop(0)
            if suspect.fact in self.ways and (way := self._shown_again(runner, suspect)):
                self.other_causes += [way] if _cause(way) != _cause(self.ways[way.fact]) else []

    def confirm_in_haste(self, runner: Runner, best: Callable[[Fact], list[Way]]) -> None:
        """Try the best example of each way, unshrunk. A hang would take too long."""
        for fact in list(self._log.unconfirmed):
            if (
                fact.kind != "hung"
                and fact not in self.ways
                and (way := self._first_shown_again(runner, best(fact)[:1]))
            ):
                self.ways[fact] = way

    def _shrunk(self, runner: Runner, way: Way) -> Way:
        hazards, until = Hazards(hangs=1), (key_of(way.fact), _cause(way))

        def first_that_shows(scenarios: Sequence[Scenario]) -> Way | None:
            comparisons = runner.compare(scenarios, hazards, is_thorough=True, until=until)
            shown = (each for pair in zip(scenarios, comparisons, strict=True) for each in self._log.ways(*pair))
            return next((each for each in shown if (each.fact, _cause(each)) == (way.fact, _cause(way))), None)

        return shrink.shrunk(way, self._inputs, first_that_shows)

    def _first_shown_again(self, runner: Runner, examples: Sequence[Way]) -> Way | None:
        tried: set[Scenario] = set()
        for example in examples:
            if example.scenario in tried:
                continue
            # The example before may have left something behind, as in a cache, that alone makes this one differ.
            if tried or example.rule in FATAL:
                runner.processes.prepare_for(Occasion.FRESH_START)
            tried.add(example.scenario)
            if way := self._shown_again(runner, example):
                return way
        return None

    def _after_an_earlier_call(self, runner: Runner, fact: Fact) -> Way | None:
        """It differed only in the process of the search, so an earlier call may have filled a cache for it."""
        example = self.examples[fact][-1]
        if example.rule in FATAL or len(example.scenario.steps) != 1 or example.scenario not in self._log.compared:
            return None
        earlier = self._log.compared[: self._log.compared.index(example.scenario)]
        # The first to use a cache's key fills it, and that is the first call of all, or one with the same arguments.
        alike = [scenario for scenario in earlier if scenario.steps == example.scenario.steps]
        count = _EARLIER_CALLS_TRIED if runner.processes.traits.restarts_quickly else 1
        firsts = list(dict.fromkeys([*earlier[:1], *alike[:2], *earlier]))[:count]
        for first in (scenario for scenario in firsts if len(scenario.steps) == 1):
            runner.processes.prepare_for(Occasion.FRESH_START)
            longer = example.scenario.after(first)
            [comparison] = runner.compare([longer], is_thorough=True)
            for way in self._log.ways(longer, comparison):
                runner.processes.prepare_for(Occasion.FRESH_START)
                if way.fact == fact and (again := self._shown_again(runner, way)):
                    return again
        return None

    def _shown_again(self, runner: Runner, example: Way) -> Way | None:
        scenario, is_fatal = example.scenario, example.rule in FATAL
        repeats = min(max(self._inputs.budget.scenarios // _BUDGET_A_REPEAT, FEWEST_REPEATS), MOST_REPEATS)
        # It takes many runs to tell that only one twin varies, or that neither does here.
        if any(self._log.varying):
            repeats = MOST_REPEATS
        [comparison] = runner.compare([scenario], repeats=0 if is_fatal else repeats)
        if comparison and any(comparison.varying) and repeats < MOST_REPEATS:
            [comparison] = runner.compare([scenario], repeats=MOST_REPEATS)
        shown = {way.fact: way for way in self._ways_in(scenario, comparison, example.once_agreed)}
        if not (again := shown.get(example.fact)):
            return None
        # The lock replays this scenario, so it has to hold every way that the scenario shows.
        for way in shown.values():
            self.examples.setdefault(way.fact, [way])
        has_new_answer = self.replayed.has_new_answer(example) and self.replayed.has_new_answer(again)
        return again._replace(
            once_agreed=example.once_agreed,
            has_new_answer=has_new_answer,
            is_stated=example.is_stated,
            answer=steady_answer(again, example.answer),
        )

    def _ways_in(self, scenario: Scenario, comparison: Comparison | None, with_refusals: bool = False) -> list[Way]:
        """A longer scenario that the lock has under this member is its own, though another's step comes last."""
        is_blamed = any(
            each.scenario == scenario and each.fact and each.fact.kind != LOST_WRITE for each in self.replayed.examples
        )
        return self._log.ways(scenario, comparison, is_blamed and scenario.member != self._log.member, with_refusals)


def _cause(way: Way) -> str:
    return cause_of(way.sides[RIGHT])


def steady_answer(way: Way, earlier: str) -> str:
    """Return the way's answer if every run gave it, as another process did."""
    return way.answer if way.is_steady and answers.are_the_same(earlier, way.answer) else ""
