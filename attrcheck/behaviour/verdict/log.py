"""What one member's comparisons have shown so far."""

from collections import Counter
from typing import NamedTuple

from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.behaviour.verdict.coverage import CoverageCounts
from attrcheck.model.finding import Fact, Way
from attrcheck.worker.execute.differences import LOST_WRITE
from attrcheck.worker.execute.messages import AGREES, FLAKY, LEFT, RIGHT, Comparison, Difference, WayKey
from attrcheck.worker.scenarios.scenario import CONSTRUCTOR, MODULE, Scenario

VARIES = Fact("varies")


class Unconfirmed(NamedTuple):
    """A difference that has been seen once."""

    way: Way
    candidate: Candidate | None = None  # None if the search did not propose it


class ResultLog:
    def __init__(self, member: str, is_one_module: bool = False) -> None:
        """With `is_one_module`, both twins are the same module, and only their operands differ."""
        self.member, self._is_one_module = member, is_one_module
        self.unconfirmed: dict[Fact, list[Unconfirmed]] = {}
        self.agreed: list[tuple[Candidate, Comparison]] = []
        self.compared: list[Scenario] = []  # in the order in which they ran
        self.accepted: list[Candidate] = []  # by the left twin
        self.working: list[Candidate] = []  # the single calls that returned on both twins
        self.refusals: list[str] = []  # the errors with which a partial twin refused a call that the left one takes
        self.works_on_the_twin = False
        self.has_refused = False  # any call at all
        self.coverage = CoverageCounts()
        # How many scenarios returned on each twin and on either, and how many varied on both.
        self.returned_on_left = self.returned_on_right = self.returned_on_either = self.varied_on_both = 0
        self.reasons: Counter[Fact] = Counter()  # why scenarios that returned on both twins had no verdict
        self.reason_for_failing: Fact | None = None  # the first of one that did not
        self.varying: tuple[set[str], set[str]] = set(), set()  # on each twin, the places that were seen to vary

    def add(self, candidate: Candidate, comparison: Comparison) -> None:
        self.compared.append(candidate.scenario)
        if candidate.scenario.steps[-1].name == self.member:
            self._count(comparison)
            self.works_on_the_twin |= comparison.returned[RIGHT] and self._reaches_the_twin(candidate.scenario)
        if comparison.returned[LEFT]:
            self.accepted.append(candidate)
        if all(comparison.returned) and len(candidate.scenario.steps) == 1:
            self.working.append(candidate)
        if comparison.returned[LEFT]:
            self.refusals += (each.seen[RIGHT].text for each in comparison.differences if each.is_refusal)
        if comparison.status == AGREES:
            self.agreed.append((candidate, comparison))
        ways = self.ways(candidate.scenario, comparison)
        for way in ways:
            self.unconfirmed.setdefault(way.fact, []).append(Unconfirmed(way, candidate))
        self.coverage.add(candidate, comparison, [way.fact for way in ways])

    def ways(
        self,
        scenario: Scenario,
        comparison: Comparison | None,
        is_all_its_own: bool = False,
        with_refusals: bool = False,
    ) -> list[Way]:
        """Return the differences that are this member's, and note what varied."""
        if not comparison:
            return []
        if scenario.member == self.member:
            self.varying[LEFT].update(comparison.varying[LEFT])
            self.varying[RIGHT].update(comparison.varying[RIGHT])
        self.has_refused |= any(each.is_refusal for each in comparison.differences)
        own = (each for each in comparison.differences if is_all_its_own or owner(scenario, each.key) == self.member)
        is_steady = not any(comparison.varying)
        return [way_of(scenario, each, is_steady) for each in own if with_refusals or not each.is_refusal]

    def _reaches_the_twin(self, scenario: Scenario) -> bool:
        """A plain array's own method works whatever the twin implements, as does a function that is given no twin."""
        is_given_none = self._is_one_module and scenario.steps[-1].variables == [MODULE]
        return not is_given_none and not scenario.has_a_plain_receiver

    def _count(self, comparison: Comparison) -> None:
        self.returned_on_left += comparison.returned[LEFT]
        self.returned_on_right += comparison.returned[RIGHT]
        self.returned_on_either += any(comparison.returned)
        self.varied_on_both += all(comparison.varying)
        reason = None
        if comparison.status == FLAKY:
            reason = VARIES
        elif comparison.reason:
            reason = Fact(comparison.reason.kind, values=(comparison.reason.detail,))
        if reason and all(comparison.returned):
            self.reasons[reason] += 1
        elif reason and not self.reason_for_failing:
            self.reason_for_failing = reason


def owner(scenario: Scenario, key: WayKey) -> str:
    """A lost write belongs to the step that made the view. Any other difference belongs to the last step."""
    if not scenario.steps:
        return CONSTRUCTOR
    return scenario.steps[0].name if key.kind == LOST_WRITE else scenario.member


def key_of(fact: Fact) -> WayKey:
    return WayKey(fact.kind, fact.side, fact.values, fact.field)


def way_of(scenario: Scenario, difference: Difference, is_steady: bool) -> Way:
    key = difference.key
    return Way(
        rule=difference.rule,
        fact=Fact(key.kind, key.side, key.values, field=key.field),
        scenario=scenario,
        sides=difference.seen,
        part=difference.part,
        look=difference.look,
        varies=difference.varies,
        is_of_containers=difference.is_of_containers,
        is_own_error=difference.is_own_error,
        is_refusal=difference.is_refusal,
        is_steady=is_steady,
        answer=difference.answer,
    )
