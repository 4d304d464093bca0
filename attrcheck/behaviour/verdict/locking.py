"""Chooses the scenarios that a lock keeps for a member that differs, besides the example of each way."""

import itertools
from collections.abc import Hashable, Sequence

from attrcheck.behaviour.run.hazards import Hazards
from attrcheck.behaviour.run.runner import Runner
from attrcheck.behaviour.search import corpus
from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.behaviour.verdict.confirm import FEWEST_REPEATS, MOST_REPEATS, Confirmation, steady_answer
from attrcheck.behaviour.verdict.log import ResultLog
from attrcheck.behaviour.verdict.reasons import is_mostly_random
from attrcheck.model.finding import Way
from attrcheck.worker.execute.messages import AGREES, LEFT, RAISED
from attrcheck.worker.scenarios.scenario import Scenario

# The agreeing scenarios of a new lock: in all, and at the least and at the most for a member.
_IN_ALL, _FEWEST, _MOST = 1200, 2, 120
_FURTHER_ANSWERS = 3
# The sorts of scenario. Each gets an equal part of a member's share, and the last what the others leave.
_SORTS = _GRADIENT, _REJECTED, _ACCEPTED = "with a gradient", "rejected by the left twin", "accepted"
_SMALL_ENOUGH = 80  # numbers in one scenario


def share_of_each(differing_members: int) -> int:
    return min(max(_IN_ALL // max(differing_members, 1), _FEWEST), _MOST)


def agreeing(
    runner: Runner, log: ResultLog, confirmation: Confirmation, count: int, is_partial: bool
) -> tuple[Scenario, ...]:
    """The lock's scenarios stay for as long as they agree. Others are added only if the member has changed."""
    replayed = confirmation.replayed
    kept = replayed.still_agreeing
    is_as_locked = len(kept) == replayed.agreeing_count and all(map(replayed.example_of, confirmation.ways.values()))
    if (kept and is_as_locked) or is_mostly_random(log):
        return tuple(kept)
    agreed = [each for each, _ in log.agreed if each.scenario not in kept]
    # A lock spells out every number, so only the smaller scenarios go into it.
    sizes = sorted(map(_size, agreed))
    largest = max(_SMALL_ENOUGH, sizes[len(sizes) // 4]) if sizes else 0
    small = {each.scenario: each for each in agreed if _size(each) <= largest}
    # Where some calls vary, others may have agreed by chance.
    steady = _agreeing_again(runner, list(small), MOST_REPEATS) if any(log.varying) else list(small)
    # A locked way hides only a new mistake that shows in the same way, so the ways say which scenarios are needed.
    sorts = {*map(_sort_of, confirmation.ways.values()), *([_ACCEPTED] if is_partial else [])}
    chosen: list[Candidate] = []
    for position, sort in enumerate(listed := [each for each in _SORTS if each in sorts]):
        room = max(count - len(kept) - len(chosen), 0) // (len(listed) - position)
        waiting = (small[scenario] for scenario in steady)
        chosen += _most_telling([each for each in waiting if sort in _sorts_of(each) and each not in chosen], room)
    return (*kept, *_agreeing_again(runner, [each.scenario for each in chosen], 0))


def _most_telling(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """Each overload, parameter and cause of an error first gets a call in which a mistake would show."""
    first = list(itertools.islice(corpus.covering([(each, _what_it_shows(each)) for each in candidates]), count))
    covered = set[Hashable]().union(*(each.features() for each in first))
    others = [(each, each.features()) for each in candidates if each not in first]
    return first + corpus.most_varied(others, count - len(first), covered)


def _what_it_shows(candidate: Candidate) -> set[Hashable]:
    """Of an ordinary call, that is its overload and the parameters that set it apart from the call it was made from."""
    if not candidate.is_accepted:
        return {(candidate.baseline.error, candidate.baseline.cause, candidate.baseline.path)}
    if candidate.is_refitted:
        return {"refitted"}
    if not (candidate.is_plain_call and candidate.has_effect and candidate.is_on_several_numbers):
        return set()
    before = candidate.parent.call.arguments if candidate.parent else ()
    changed = (argument for argument in candidate.call.arguments if argument not in before)
    return {candidate.call.overload, *(parameter.name for parameter, _ in changed)}


def _sort_of(way: Way) -> str:
    """Say which sort of scenario can show it."""
    if way.rule == "gradient":
        return _GRADIENT
    return _REJECTED if way.sides[LEFT].status == RAISED else _ACCEPTED


def _sorts_of(candidate: Candidate) -> set[str]:
    if not candidate.is_accepted:
        return {_REJECTED}
    return {_ACCEPTED, _GRADIENT} if any(array.gradient for array in candidate.scenario.arrays) else {_ACCEPTED}


def with_answers(runner: Runner, log: ResultLog, confirmation: Confirmation, way: Way) -> Way:
    """Give the way its answer, and a few more scenarios with theirs: a change may leave the main one's as it is."""
    replayed, examples = confirmation.replayed, confirmation.examples.get(way.fact, [])
    locked = replayed.example_of(way)
    if locked and locked.answer and not way.has_changed:
        # The lock's own answers stay, since another processor's last digits should not change it.
        further = (replayed.example_of(each) for each in examples if each.scenario != way.scenario)
        kept = dict.fromkeys((each.scenario, each.answer) for each in further if each and each.is_further)
        return way._replace(answer=locked.answer, further=tuple(kept))
    if way.sides[0].status != "returned" or way.sides[1].status != "returned":
        return way
    first_answers = {each.scenario: each.answer for each in reversed(examples)}
    others = [scenario for scenario in reversed(first_answers) if scenario != way.scenario][:_FURTHER_ANSWERS]
    repeats = MOST_REPEATS if any(log.varying) else FEWEST_REPEATS
    scenarios, steady = [way.scenario, *others], {}
    for scenario, comparison in zip(scenarios, runner.compare(scenarios, Hazards(), repeats=repeats), strict=True):
        shown = {each.fact: each for each in log.ways(scenario, comparison)}
        if way.fact in shown and shown.keys() <= confirmation.ways.keys():
            steady[scenario] = steady_answer(shown[way.fact], first_answers.get(scenario, way.answer))
    if not (answer := steady.pop(way.scenario, way.answer)):
        return way._replace(answer="")
    return way._replace(answer=answer, further=tuple(pair for pair in steady.items() if pair[1]))


def _size(candidate: Candidate) -> int:
    return sum(array.size for array in candidate.scenario.arrays)


def _agreeing_again(runner: Runner, scenarios: Sequence[Scenario], repeats: int) -> list[Scenario]:
    comparisons = runner.compare(scenarios, Hazards(), repeats=repeats, is_thorough=True)
    pairs = zip(scenarios, comparisons, strict=True)
    return [scenario for scenario, each in pairs if each and each.status == AGREES and not any(each.varying)]
