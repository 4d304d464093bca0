"""One member's corpus: its scenarios are tried on the left twin, and those that fit the budget are chosen."""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrcheck.behaviour.arrays import conditions
from attrcheck.behaviour.explore import calls, corpus, crossing, forms
from attrcheck.behaviour.explore.calls import Call
from attrcheck.behaviour.explore.corpus import Candidate
from attrcheck.behaviour.explore.draws import Draws
from attrcheck.behaviour.explore.guesses.candidates import Guesser
from attrcheck.behaviour.explore.planner import Planner
from attrcheck.behaviour.explore.second_steps import Proposal, Start, Starts
from attrcheck.behaviour.prepare.context import USUAL_BUDGET, Context
from attrcheck.behaviour.run.runner import Hazards, Runner
from attrcheck.model.finding import Fact
from attrcheck.model.scenario import ASSIGN, READ, Scenario
from attrcheck.model.twins import Shared

_WAVE = 48  # calls that are proposed before the planner learns from them
_SPARE = 24  # calls that are explored beyond a budget, so that even a small one has some to choose from
_MOST_FOR_A_FIRST_CALL, _MOST_SETS_OF_OPTIONS = 400, 8
_LEFT_OVER = frozenset[Hashable]({"left over"})  # marks a call that only fills a gap, and starts no chain
_MAX_REPEATS = 12  # proposals in a row that are not new, after which there are taken to be no more


class _Shares(NamedTuple):
    calls: int
    conditions: int
    second_steps: int


def _shares(context: Context) -> _Shares:
    """Divide the budget. Under a mode only the right twin is costly, so the search is as wide as usual."""
    if context.outline.library:
        width = max(context.budget, USUAL_BUDGET) if "mode" in context.outline.hooks else context.budget
        return _Shares(width // 3 or 1, width * 5 // 6, context.budget // 10)
    return _Shares(context.budget * 2 // 3 or 1, 0, context.budget // 3)


class Explorer:
    def __init__(self, context: Context, guesser: Guesser, shared: Shared, hazards: Hazards) -> None:
        self._context, self._guesser, self._shared, self._hazards = context, guesser, shared, hazards
        self._planners: list[Planner] = []  # for its calls or reads, then for assignments to it
        self._shares = _shares(context)
        self._tried: set[Scenario] = set()
        self.read_sorts: set[str] = set()
        self.why_not: Fact | None = None
        self._untried: dict[str, None] = {}

    @property
    def untried(self) -> list[str]:
        """The parameters for which the left twin has accepted no value."""
        return list(self._untried)

    def planner_of(self, call: Call) -> Planner:
        return self._planners[call.form.action == ASSIGN]

    def own_calls(self, runner: Runner, draws: Draws) -> list[Candidate]:
        """Return the member's own calls, which depend on no other member."""
        stated = [] if self._planners else self._begin(runner)
        budget = self._shares.calls
        found = [each for each in stated if not each.call.values]
        for planner in self._planners:
            share = budget if planner is self._planners[0] else budget // 4
            found += self._search(runner, planner, draws, share)
        # What the probe states always runs.
        always = [each for each in stated if each.call.values]
        # However many samples there are, each gets a place.
        chosen = corpus.cut(self._worth_running(found), max(budget, len(self._context.samples)), has_duties=True)
        missed = [self._alone(call, _LEFT_OVER) for planner in self._planners for call in planner.missed_musts()]
        own = always + chosen + self._worth_running(self._explore(runner, missed, self._hazards))
        if not self._context.outline.library:
            return own
        own += self._under_conditions(runner, own, draws)
        if "mode" not in self._context.outline.hooks:
            return own
        causes = [each for each in self._worth_running(found) if not each.is_accepted]
        budget = self._context.budget - self._shares.second_steps
        fewest = crossing.fewest(own + causes, self._context.kinds.conditions, budget)
        return always + [each for each in fewest if each not in always]

    def second_steps(
        self, runner: Runner, draws: Draws, starts: Starts, own: Sequence[Start], containers: Sequence[Candidate]
    ) -> list[Candidate]:
        """Return scenarios of several steps, for the rest of the budget."""
        budget, hazards = self._shares.second_steps, Hazards(hangs=1)
        planners = [each for each in self._planners if each.forms]
        around = itertools.islice(self._new(starts.around(own, draws)), budget // 4 + 1)
        writes = itertools.islice(self._new(starts.writes(own, containers[: budget // 8 + 1], draws)), budget // 4 + 4)
        found = self._explore(runner, [*around, *writes], hazards)
        followers, seen = self._new(starts.followed_by(planners, draws)), set[Hashable]()
        # Waves go on for as long as they follow new kinds of step, or take new paths.
        while len(found) < max(budget, 2 * _SPARE):
            wave = self._explore(runner, [*itertools.islice(followers, _WAVE // 2)], hazards)
            found += wave
            kinds = (feature for each in wave for feature in each.start if feature[0] != "state")
            news = {*kinds, *(each.glimpse.path for each in wave)}
            if news <= seen:
                break
            seen |= news
        self._hazards.deaths.update(hazards.deaths)
        found = self._worth_running(found)
        fresh = {text: each.fresh and each.fresh.state for text, each in self._context.samples.items()}
        # A write that reaches the instance on the left twin is worth more than one that goes to a copy.
        found = [
            each._replace(start={*each.start, *_of_a_view(each)})
            if "write" in each.start and each.glimpse.state != fresh[each.scenario.sample]
            else each
            for each in found
        ]
        return corpus.cut(found, budget, has_duties=False)

    def _under_conditions(self, runner: Runner, own: list[Candidate], draws: Draws) -> list[Candidate]:
        """Return an array member's plainest calls with each option, and then its calls under each condition."""

        def explore(proposals: list[Proposal]) -> list[Candidate]:
            new = [*self._new(proposals, len(proposals))]
            return self._worth_running(self._explore(runner, new, self._hazards))

        def on_arrays(found: list[Candidate]) -> list[Candidate]:
            is_method = not self._context.is_of_modules
            return [each for each in found if is_method or any(value.operands for value in each.call.values)]

        proposals: list[Proposal] = []
        # A flag may matter only beside another option, as `keepdim` does beside an axis.
        for base in crossing.plainest(on_arrays(own))[:_MOST_SETS_OF_OPTIONS]:
            has_options = any(not slot.is_required for slot, _ in base.call.chosen)
            changed = self.planner_of(base.call).with_each_option(base.call, only_musts=has_options)
            proposals += (self._alone(call, _LEFT_OVER) for call in changed)
        options = [each for each in explore(proposals) if each.is_accepted]
        bases, listed = on_arrays(own + options), self._context.kinds.conditions
        return options + crossing.crossed(bases, listed, explore, draws, self._shares.conditions)

    def _begin(self, runner: Runner) -> list[Candidate]:
        """Make the planners, and try the calls that need no guess."""
        twins, outline = self._context.twins, self._context.outline
        listed = forms.of_member(twins, self._shared, outline, lambda: runner.constants(self._shared))
        planner = Planner(listed, self._guesser)
        named = (each.name for form in self._shared.left.signatures for each in form.parameters)
        withheld = [name for name in named if outline.arguments.get(name) == []]
        self._untried = dict.fromkeys([*(slot.name for form in listed for slot in form.slots), *withheld])
        if not planner.forms:
            self.why_not = Fact("no-value", values=(planner.unfilled(listed[0])[0],)) if listed else Fact("no-call")
            return []
        self._planners.append(planner)
        is_read = planner.forms[0].action == READ
        found = self._learn(runner, planner, planner.stated(), has_text=is_read)
        if is_read and not self._context.is_of_modules and forms.is_assigned(twins, self._shared):
            read = [each.glimpse for each in found if each.is_accepted]
            self.read_sorts = {each.sort for each in read}
            examples = tuple(dict.fromkeys(each.text for each in read))[:6]
            self._planners.append(Planner([forms.assignment(self._shared, examples)], self._guesser))
            found += self._learn(runner, self._planners[1], self._planners[1].stated())
        return found

    def _search(self, runner: Runner, planner: Planner, draws: Draws, budget: int) -> list[Candidate]:
        """Explore until enough calls are accepted, or too many have been tried."""
        is_of_arrays = bool(self._context.outline.library)
        found = self._learn(runner, planner, planner.likeliest()) if is_of_arrays else []
        if is_of_arrays and not planner.accepted:
            # It may need one of its optional parameters.
            found += self._learn(runner, planner, planner.likeliest(with_an_option=True))
        wanted, tried = len(planner.accepted) + budget + min(budget, _SPARE), 0
        while not self._hazards.exhausted and (
            (len(planner.accepted) < wanted and tried < budget + 5 * _SPARE)
            or planner.has_musts
            # Operands have to fit each other, so the first call that does can take long to find.
            or (is_of_arrays and not planner.accepted and tried < _MOST_FOR_A_FIRST_CALL)
        ):
            if not (proposed := planner.propose(min(_WAVE, budget + _SPARE // 2), draws)):
                break
            found += self._learn(runner, planner, proposed)
            tried += len(proposed)
        return found

    def _learn(self, runner: Runner, planner: Planner, proposed: list[Call], has_text: bool = False) -> list[Candidate]:
        proposals = (self._alone(call, frozenset()) for call in proposed)
        found = self._explore(runner, list(self._new(proposals, len(proposed))), self._hazards, has_text)
        for each in found:
            planner.learn(each.call, each.glimpse)
        return found

    def _alone(self, call: Call, features: frozenset[Hashable]) -> Proposal:
        if not self._context.is_of_modules:
            return calls.alone(call), call, features
        # A module's functions never see the instance, unless it is their first array.
        first = self._context.outline.library and calls.on_first_operand(call)
        return first or calls.alone(call, next(iter(self._context.samples))), call, features

    def _new(self, proposals: Iterable[Proposal], patience: int = _MAX_REPEATS) -> Iterator[Proposal]:
        repeats = 0
        for each in proposals:
            if each[0] not in self._tried:
                self._tried.add(each[0])
                repeats = 0
                yield each
            elif (repeats := repeats + 1) > patience:
                return

    def _explore(
        self, runner: Runner, proposals: list[Proposal], hazards: Hazards, has_text: bool = False
    ) -> list[Candidate]:
        glimpses = runner.explore([each[0] for each in proposals], hazards, has_text=has_text)
        found = [
            Candidate(scenario, call, glimpse, start)
            for (scenario, call, start), glimpse in zip(proposals, glimpses, strict=True)
            if glimpse and glimpse.is_reached
        ]
        for call in (each.call for each in found if self._untried and each.is_accepted):
            for name in (*call.form.stated, *(slot.name for slot, _ in call.chosen)):
                self._untried.pop(name, None)
        return found

    def _worth_running(self, candidates: list[Candidate]) -> list[Candidate]:
        """Leave out guesses that mean nothing: those that the left twin ignores, or merely trips over."""

        def is_meant(each: Candidate) -> bool:
            planner = self.planner_of(each.call)
            # Between frameworks, only a call that the left one's users would write means the same on both.
            if self._context.is_between_frameworks and (
                not each.is_accepted or any(v.is_wild for v in each.call.values)
            ):
                return False
            is_heeded = each.is_accepted or each.glimpse.is_deliberate
            return not planner.is_senseless(each.call) and (is_heeded or not planner.is_ill_typed(each.call, True))

        return [each for each in candidates if is_meant(each) and self._is_specified(each.scenario)]

    def _is_specified(self, scenario: Scenario) -> bool:
        """The library says where the order of equal elements is left open. An earlier step may make some."""
        library, name = self._context.outline.library, self._shared.name
        if not library or name not in library.ties:
            return True
        is_stable = library.ties[name] and any(library.ties[name] in step.spell() for step in scenario.steps)
        return bool(is_stable) or (scenario.steps[0].name == name and not conditions.has_ties(scenario))


def _of_a_view(candidate: Candidate) -> list[object]:
    kinds = tuple(value.kind for value in candidate.call.values)
    return ["view", ("view", kinds), ("view", candidate.scenario.sample), ("view", candidate.scenario.steps[0])]
