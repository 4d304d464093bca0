"""One member's corpus: its scenarios are tried on the left twin, and those that fit the budget are chosen."""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence

from attrcheck.behaviour.explore import calls, corpus, forms
from attrcheck.behaviour.explore.calls import Call
from attrcheck.behaviour.explore.corpus import Candidate
from attrcheck.behaviour.explore.draws import Draws
from attrcheck.behaviour.explore.guesses.candidates import Guesser
from attrcheck.behaviour.explore.planner import Planner
from attrcheck.behaviour.explore.second_steps import Proposal, Start, Starts
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.run.runner import Hazards, Runner
from attrcheck.model.finding import Fact
from attrcheck.model.scenario import ASSIGN, READ, Scenario
from attrcheck.model.twins import Shared

_WAVE = 48  # calls that are proposed before the planner learns from them
_SPARE = 24  # calls that are explored beyond a budget, so that even a small one has some to choose from
_LEFT_OVER = frozenset[Hashable]({"left over"})  # marks a call that only fills a gap, and starts no chain
_MAX_REPEATS = 12  # proposals in a row that are not new, after which there are taken to be no more


class Explorer:
    def __init__(self, context: Context, guesser: Guesser, shared: Shared, hazards: Hazards) -> None:
        self._context, self._guesser, self._shared, self._hazards = context, guesser, shared, hazards
        self._planners: list[Planner] = []  # for its calls or reads, then for assignments to it
        self._tried: set[Scenario] = set()
        self.read_sorts: set[str] = set()
        self.why_not: Fact | None = None

    def planner_of(self, call: Call) -> Planner:
        return self._planners[call.form.action == ASSIGN]

    def own_calls(self, runner: Runner, draws: Draws) -> list[Candidate]:
        """Return scenarios of one step, for two thirds of the budget. They depend on no other member."""
        stated = [] if self._planners else self._begin(runner)
        budget = self._context.budget * 2 // 3 or 1
        found = [each for each in stated if not each.call.values]
        for planner in self._planners:
            share = budget if planner is self._planners[0] else budget // 4
            found += self._search(runner, planner, draws, share)
        # What the probe states always runs.
        always = [each for each in stated if each.call.values]
        # However many samples there are, each gets a place.
        chosen = corpus.cut(self._worth_running(found), max(budget, len(self._context.samples)), has_duties=True)
        missed = [self._alone(call, _LEFT_OVER) for planner in self._planners for call in planner.missed_musts()]
        return always + chosen + self._worth_running(self._explore(runner, missed, self._hazards))

    def second_steps(
        self, runner: Runner, draws: Draws, starts: Starts, own: Sequence[Start], containers: Sequence[Candidate]
    ) -> list[Candidate]:
        """Return scenarios of several steps, for the rest of the budget."""
        budget, hazards = self._context.budget // 3, Hazards(hangs=1)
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

    def _begin(self, runner: Runner) -> list[Candidate]:
        """Make the planners, and try the calls that need no guess."""
        twins, outline = self._context.twins, self._context.outline
        listed = forms.of_member(twins, self._shared, outline, lambda: runner.constants(self._shared))
        planner = Planner(listed, self._guesser)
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
        found: list[Candidate] = []
        wanted, tried = len(planner.accepted) + budget + min(budget, _SPARE), 0
        while not self._hazards.exhausted and (
            (len(planner.accepted) < wanted and tried < budget + 5 * _SPARE) or planner.has_musts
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
        # A module's functions never see the instance.
        sample = next(iter(self._context.samples)) if self._context.is_of_modules else None
        return calls.alone(call, sample), call, features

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
        return [
            Candidate(scenario, call, glimpse, start)
            for (scenario, call, start), glimpse in zip(proposals, glimpses, strict=True)
            if glimpse and glimpse.is_reached
        ]

    def _worth_running(self, candidates: list[Candidate]) -> list[Candidate]:
        """Leave out guesses that mean nothing: those that the left twin ignores, or merely trips over."""

        def is_meant(each: Candidate) -> bool:
            planner = self.planner_of(each.call)
            is_heeded = each.is_accepted or each.glimpse.is_deliberate
            return not planner.is_senseless(each.call) and (is_heeded or not planner.is_ill_typed(each.call, True))

        return list(filter(is_meant, candidates))


def _of_a_view(candidate: Candidate) -> list[object]:
    kinds = tuple(value.kind for value in candidate.call.values)
    return ["view", ("view", kinds), ("view", candidate.scenario.sample), ("view", candidate.scenario.steps[0])]
