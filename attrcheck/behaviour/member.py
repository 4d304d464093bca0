"""One member on its way through the stages."""

from collections.abc import Sequence

from attrcheck.behaviour.confirm import shrink
from attrcheck.behaviour.confirm.ledger import Ledger, Sighting
from attrcheck.behaviour.confirm.verdict import Verdict
from attrcheck.behaviour.explore import second_steps
from attrcheck.behaviour.explore.corpus import Candidate
from attrcheck.behaviour.explore.draws import Draws
from attrcheck.behaviour.explore.explorer import Explorer
from attrcheck.behaviour.explore.guesses.candidates import Guesser
from attrcheck.behaviour.explore.second_steps import Start, Starts
from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.run.runner import Hazards, Runner
from attrcheck.model.finding import Coverage, Fact
from attrcheck.model.observations import Observation
from attrcheck.model.scenario import ASSIGN, WRITE, on_sample
from attrcheck.model.twins import Shared
from attrcheck.patterns import matches
from attrcheck.rules import severity

CONSTRUCTOR = "__init__"


class Member:
    def __init__(self, context: Context, guesser: Guesser, shared: Shared) -> None:
        self.name = shared.name
        self._context, self._shared = context, shared
        self._untouched = eligibility.why_untouched(shared, context.outline)
        self._hazards, self._ledger = Hazards(), Ledger(shared.name, context.kinds.faults)
        self._explorer = Explorer(context, guesser, shared, self._hazards)
        self.verdict = Verdict(context, self._ledger, self._hazards, self._explorer.planner_of)
        self._labels = {each.name: (each.instead_of or each.name).replace("'", "") for each in context.kinds.conditions}
        self.starts: list[Start] = []
        self._containers: list[Candidate] = []  # calls that give a plain list, set or dict

    @property
    def is_probed(self) -> bool:
        return not (self._untouched or self._explorer.why_not)

    @property
    def has_sightings(self) -> bool:
        return bool(self._ledger.sightings)

    @property
    def may_give_a_wrong_answer(self) -> bool:
        return any(severity.of_way(each[0].way) == severity.WRONG for each in self._ledger.sightings.values())

    @property
    def fails_on_the_right(self) -> bool:
        """Whether it works on the left twin, and never on the right."""
        return bool(self._ledger.returned_on_left and not self._ledger.returned_on_right)

    @property
    def needs_own_process(self) -> bool:
        """Whether it showed a difference that did not repeat, or never returned at all."""
        is_silent = not (self._ledger.returned_on_either or self.name == CONSTRUCTOR)
        return self.is_probed and not self._hazards.deaths and (self.verdict.has_unconfirmed or is_silent)

    @property
    def takes_second_steps(self) -> bool:
        only_dies = self._hazards.deaths and not self._ledger.agreed
        return self.is_probed and not (self._context.is_of_modules or self.name == CONSTRUCTOR or only_dies)

    def run_own_calls(self, runner: Runner, turn: int) -> None:
        if self.name == CONSTRUCTOR:
            self._construct(runner)
            return
        calls = self._explorer.own_calls(runner, Draws(self.name, turn))
        results = [each.glimpse for each in calls if each.is_accepted]
        if any(each.is_erased for each in results) and all(each.sort == "None" for each in results):
            message = f"the function in SETTLE makes None of every result of {self.name}. Is a `return` missing?"
            raise runner.ranks.error(message, "SETTLE")
        # Though the search was given up, the calls that it found safe are still compared.
        self._run(runner, calls, self._hazards.renewed() if self._hazards.exhausted else self._hazards)
        # A member in SETTLE cannot start a chain: its results agree only once settled. Nor can one that varies.
        is_settled = any(matches(key, name) for key in self._context.outline.settled for name in self._shared.names)
        if is_settled or self._ledger.doubts[Fact("varies")]:
            return
        agreed = [(each, effect) for each, effect in self._ledger.agreed if effect and self._may_start(each)]
        # A next step such as `floor` or `reciprocal` would make a difference of this one's rounding.
        self.starts = second_steps.starts_of((each for each in agreed if each[1].is_exact), self._context.samples)
        self._containers = [each for each, effect in agreed if effect.result_is == "container"]

    def run_second_steps(self, runner: Runner, turn: int, starts: Starts) -> None:
        draws = Draws(self.name, turn, "second steps")
        chains = self._explorer.second_steps(runner, draws, starts, self.starts, self._containers)
        self._run(runner, chains, self._hazards)

    def observation(self) -> Observation:
        if not self.is_probed:
            return Observation(self.name, doubt=self._untouched or self._explorer.why_not)
        observation = self.verdict.observation(self._explorer.untried)
        if self.name != CONSTRUCTOR:
            return observation
        is_seen = len(self._context.view.unlike_samples) < len(self._context.samples)
        doubt = Fact("varies") if all(self._ledger.varying) else None if is_seen else Fact("no-visible-effect")
        doubt = Fact("left-out", values=(", ".join(left_out),)) if (left_out := self._context.kinds.left_out) else doubt
        kinds = self._context.kinds
        coverage = Coverage(tuple(sorted(each.name for each in kinds.conditions)), refused=kinds.untried)
        return observation._replace(doubt=doubt, returned=(len(self._context.samples),) * 2, coverage=coverage)

    def _run(self, runner: Runner, candidates: Sequence[Candidate], hazards: Hazards) -> None:
        trials = runner.compare([each.scenario for each in candidates], hazards)
        for candidate, trial in zip(candidates, trials, strict=True):
            is_write = trial and trial.disagreements and candidate.scenario.steps[-1].action == WRITE
            if trial and (not is_write or shrink.starts_alike(candidate.scenario, runner)):
                self._ledger.add(candidate, trial, self._conditions(candidate))

    def _conditions(self, candidate: Candidate) -> tuple[str, ...]:
        """A condition that stands in for another goes by that one's name."""
        return tuple(sorted(self._labels[each] for each in candidate.start if each in self._labels))

    def _may_start(self, candidate: Candidate) -> bool:
        """What is assigned without a check can be anything, so only a value of the usual type is a fair start."""
        is_usual = not self._explorer.read_sorts.isdisjoint([candidate.glimpse.sort, "None"])
        return not candidate.start and (candidate.call.form.action != ASSIGN or is_usual)

    def _construct(self, runner: Runner) -> None:
        """A constructor is given only what the factories give it."""
        scenarios = [*self._context.kinds.faults] or [on_sample(sample) for sample in self._context.samples]
        for pair in zip(scenarios, runner.compare(scenarios), strict=True):
            for way in self._ledger.ways(*pair):
                self._ledger.sightings.setdefault(way.fact, []).append(Sighting(way))
