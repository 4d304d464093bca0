"""The search loop: run what a mutation proposes on the left twin, learn from it, and keep what is new."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from attrcheck.behaviour.inputs.guess import UNTYPED
from attrcheck.behaviour.inputs.provider import Inputs, Share
from attrcheck.behaviour.search import corpus
from attrcheck.behaviour.search.calls import Overload
from attrcheck.behaviour.search.corpus import NOT_RUN, Candidate
from attrcheck.behaviour.search.editor import Editor
from attrcheck.behaviour.search.random_source import RandomSource
from attrcheck.worker.execute.messages import Baseline
from attrcheck.worker.scenarios.scenario import Scenario

# Candidates that are run together. A mutation yields one wave, and reads their baselines before it yields the next.
Wave = list[Candidate]
Mutation = Callable[["Search"], Iterator[Wave]]
# Runs scenarios on the left twin. It gives None for one that it leaves out, as being like one that crashed.
RunLeft = Callable[[Sequence[Scenario]], Sequence[Baseline | None]]


class Search:
    """What has been tried of one member. It depends on no other member."""

    def __init__(
        self, member: str, overloads: Sequence[Overload], inputs: Inputs, is_between_frameworks: bool = False
    ) -> None:
        self.member, self.inputs = member, inputs
        self.editor = Editor(inputs.guesser)
        self.overloads = list(overloads)
        self.random = RandomSource(member)
        self.wanted = inputs.budget.arguments.accepted  # how many accepted calls to seek
        self.calls: list[Candidate] = []  # the plain calls that were tried, in that order
        self.bases: dict[Overload, list[Candidate]] = {}  # those that were accepted, and showed something new
        self._is_between_frameworks = is_between_frameworks
        self._baselines: dict[Scenario, Baseline] = {}
        self._seen: set[Hashable] = set()

    def run(self, mutation: Mutation, share: Share | None, run_left: RunLeft) -> list[Candidate]:
        """Return those of the mutation's scenarios that are to be compared."""
        found: list[Candidate] = []
        for wave in mutation(self):
            found += self._try(wave, run_left)
        meaningful = [candidate for candidate in found if self._is_meaningful(candidate)]
        return corpus.choose(meaningful, share, self.inputs.budget.requirement)

    def is_new(self, candidate: Candidate) -> bool:
        return candidate.scenario not in self._baselines

    def recall(self, candidate: Candidate) -> Candidate:
        """Give it its baseline, if it has been run."""
        candidate.baseline = self._baselines.get(candidate.scenario, NOT_RUN)
        return candidate

    def accepted(self, overload: Overload | None = None) -> list[Candidate]:
        """Return the plain calls that the left twin has accepted."""
        return [
            candidate
            for candidate in self.calls
            if candidate.is_accepted
            and overload in (None, candidate.call.overload)
            and not self.editor.is_senseless(candidate.call)
        ]

    def most_telling_first(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Sort calls: first by how likely a mistake is to show in them, and then by how few options they have."""

        def priority(candidate: Candidate) -> tuple[object, ...]:
            first, *others = self.inputs.dullness(candidate.scenario, candidate.baseline)
            return first, len(candidate.call.options), sum(guess.is_wild for guess in candidate.call.guesses), others

        return sorted(candidates, key=priority)

    def _try(self, wave: Wave, run_left: RunLeft) -> list[Candidate]:
        """Give each candidate its baseline. Return those that were new, and got as far as their last step."""
        new: dict[Scenario, Candidate] = {}
        for candidate in filter(self.is_new, wave):
            if candidate.scenario.has_a_wrapped_operand:
                new.setdefault(candidate.scenario, candidate)
        scenarios = list(new)
        for scenario, baseline in zip(scenarios, run_left(scenarios), strict=True):
            self._baselines[scenario] = baseline or NOT_RUN
        for candidate in wave:
            self.recall(candidate)
        reached = [new[scenario] for scenario in scenarios if new[scenario].baseline.is_reached]
        for candidate in reached:
            if candidate.is_plain_call:
                self._learn(candidate)
        return reached

    def _learn(self, candidate: Candidate) -> None:
        call = candidate.call
        self.calls.append(candidate)
        self.editor.learn(call, candidate.baseline)
        if not candidate.is_accepted or self.editor.is_senseless(call):
            return
        arguments = ((each.name, guess.values if guess.is_required else guess.kind) for each, guess in call.arguments)
        news = {(call.overload, feature) for feature in (call.sample, candidate.baseline.path, *arguments)}
        if not news <= self._seen:
            self._seen |= news
            self.bases.setdefault(call.overload, []).append(candidate)

    def _is_meaningful(self, candidate: Candidate) -> bool:
        """Leave out guesses that mean nothing: those that the left twin ignores, or merely trips over."""
        call, baseline, editor = candidate.call, candidate.baseline, self.editor
        if editor.is_senseless(call):
            return False
        # What a library forbids within a context, it forbids for the sake of its own bookkeeping.
        if candidate.scenario.context and not candidate.is_accepted:
            return False
        # Between frameworks, only a call that the left one's users would write means the same on both.
        if self._is_between_frameworks and (not candidate.is_accepted or any(guess.is_wild for guess in call.guesses)):
            return False
        if baseline.holds_an_operand:
            # A member that takes any element takes a twin too, which then differs only in being of another class.
            untyped = (each for each, guess in call.arguments if guess.has_instances and guess.origin == UNTYPED)
            return not any(editor.has_accepted(each, "int") or editor.has_accepted(each, "str") for each in untyped)
        is_heeded = candidate.is_accepted or baseline.is_deliberate
        return is_heeded or not any(map(editor.has_accepted, editor.ill_typed(call)))


def until(
    is_met: Callable[[Candidate], bool], attempts: Iterable[Iterator[Candidate | None]], most: int
) -> Iterator[Wave]:
    """Yield waves with the next attempt at each goal that is not yet met. A goal gets `most` attempts."""
    waiting = [filter(None, each) for each in attempts]
    for _ in range(most):
        tried = [(each, candidate) for each in waiting if (candidate := next(each, None))]
        if not tried:
            return
        yield [candidate for _, candidate in tried]
        waiting = [each for each, candidate in tried if not is_met(candidate)]
