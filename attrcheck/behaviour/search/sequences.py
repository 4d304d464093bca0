"""The mutations that make scenarios of several steps. A call that already differs is never the first step of one.

A partner is another member whose call comes first. Each partner's scenarios are drawn apart from the others', so that
adding a member to the twins changes only the scenarios that name it.
"""

import functools
import heapq
import zlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from attrcheck.behaviour.inputs.conditions import VIEW
from attrcheck.behaviour.inputs.guess import Guess
from attrcheck.behaviour.inputs.provider import Inputs
from attrcheck.behaviour.search import corpus
from attrcheck.behaviour.search.calls import Call
from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.behaviour.search.loop import Search, Wave
from attrcheck.behaviour.search.random_source import RandomSource, stable_hash
from attrcheck.worker.execute.messages import Comparison
from attrcheck.worker.scenarios.scenario import CLEAR, INSTANCE, MODULE, READ, RESULT, TRIP, Scenario, Step
from attrcheck.worker.scenarios.values import Sample

_STARTS_KEPT, _WRITERS, _MOST_SAMPLES_SEARCHED = 12, 2, 32


class Start(NamedTuple):
    """A call that agreed, and that another step can follow."""

    scenario: Scenario
    guesses: tuple[Guess, ...]  # of its arguments
    on: str  # the variable that the next step is taken on: the instance that it has set up, or its result
    like: Sample  # the sample that is most like that variable's value
    stores_alike: bool = True  # if not, the twins look alike after it, and may yet act otherwise
    is_write: bool = False  # it visibly changes the instance's contents, and not its shape


class Openings(NamedTuple):
    """Those of a member's calls that agreed, by what can follow them."""

    starts: tuple[Start, ...] = ()
    calls: Sequence[Candidate] = ()  # any, which the member itself can follow
    containers: Sequence[Candidate] = ()  # they return a plain list, set or dict


def openings(agreed: Iterable[tuple[Candidate, Comparison]], inputs: Inputs) -> Openings:
    """Return a varied few. A next step such as `floor` would magnify rounding, so only exact calls count."""
    exact = [
        (each, comparison)
        for each, comparison in agreed
        if comparison.is_exact and each.is_accepted and each.is_plain_call and each.call.overload.action != TRIP
    ]
    distinct: dict[Hashable, tuple[Start, set[Hashable]]] = {}
    for candidate, comparison in exact:
        baseline = candidate.baseline
        for start in _starts(candidate, comparison.stores_alike, inputs):
            leads_to = (
                (baseline.result,) if start.on == RESULT else (candidate.call.sample, baseline.state, baseline.stored)
            )
            # An instance that holds a wild guess says little of the next step.
            is_wild = any(guess.is_wild for guess in candidate.call.guesses)
            features: set[Hashable] = (
                {"wild"} if is_wild else {start.like, baseline.path, baseline.result_shape, leads_to}
            )
            distinct.setdefault((start.on, leads_to), (start, {*features, (start.on, start.stores_alike)}))
    calls = [candidate for candidate, _ in exact]
    containers = [candidate for candidate in calls if candidate.baseline.result_is == "container"]
    return Openings(tuple(corpus.most_varied(list(distinct.values()), _STARTS_KEPT)), calls, containers)


def _starts(candidate: Candidate, stores_alike: bool, inputs: Inputs) -> Iterator[Start]:
    call, baseline = candidate.call, candidate.baseline
    fresh = inputs.facts[call.sample].fresh or baseline
    is_visible = baseline.state != fresh.state
    # A call that returns nothing and shows no effect may have one elsewhere, as on a file.
    is_done_for_its_effect = not baseline.result_is and call.overload.action != READ
    if is_visible or baseline.stored != fresh.stored or is_done_for_its_effect:
        is_write = is_visible and baseline.state_shape == fresh.state_shape
        yield Start(candidate.scenario, tuple(call.guesses), INSTANCE, call.sample, stores_alike, is_write)
    if baseline.result_is == "twin" and baseline.result_shape is None:
        yield Start(candidate.scenario, tuple(call.guesses), RESULT, call.sample, stores_alike)
    elif baseline.result_is == "twin" and (like := _most_like(baseline.result_type, baseline.result_shape, inputs)):
        yield Start(candidate.scenario, tuple(call.guesses), RESULT, like, stores_alike)


def _most_like(dtype: str, shape: tuple[int, ...] | None, inputs: Inputs) -> Sample | None:
    """Which dtypes the twins should agree on is for the samples to say, so one of another dtype is like none."""
    alike = [facts for facts in list(inputs.facts.values())[:_MOST_SAMPLES_SEARCHED] if facts.dtype == dtype]
    alike.sort(key=lambda facts: (facts.shape != shape, len(facts.shape or ()) != len(shape or ())))
    return alike[0].sample if alike else None


class Partners:
    """Every member's starts in one turn, and the choice of each member's partners among them."""

    def __init__(self, starts: Mapping[str, Sequence[Start]], inputs: Inputs, turn: int) -> None:
        self.starts, self.turn, self._inputs = {name: own for name, own in starts.items() if own}, turn, inputs
        self._store_unlike = {name for name, own in self.starts.items() if not all(each.stores_alike for each in own)}
        self.of = functools.cache(self._of)
        self._digest_of_starts = functools.cache(lambda name: zlib.crc32(ascii(self.starts[name]).encode()))

    def _of(self, member: str) -> list[str]:
        """A partner's rank depends on its name and this member's alone. Those that store unlike things come first."""

        def rank(name: str) -> tuple[bool, int]:
            return name not in self._store_unlike, stable_hash(member, name, self.turn)

        return heapq.nsmallest(self._inputs.budget.partners, self.starts, key=rank)

    @functools.cached_property
    def writers(self) -> list[str]:
        """A writer that needs no other instance, and works on most samples, is likeliest to work on a result."""
        if any(condition.category == VIEW for condition in self._inputs.conditions):
            return []  # That condition writes to an array itself.
        writes = {name: [start for start in own if start.is_write] for name, own in self.starts.items()}

        def rank(name: str) -> tuple[int, int, str]:
            operands = min(len(start.scenario.samples) for start in writes[name])
            return operands, -len({start.like for start in writes[name]}), name

        return sorted((name for name in writes if writes[name]), key=rank)[:_WRITERS]

    def digest(self, member: str) -> str:
        """Stands for all that the member's longer scenarios take from other members."""
        return str([(name, self._digest_of_starts(name)) for name in (*self.of(member), *self.writers)])


class Sequences:
    """One member's mutations of this kind."""

    def __init__(self, own: Openings, partners: Partners) -> None:
        self._own, self._partners, self._turn = own, partners, partners.turn
        self._calls = {candidate.scenario: candidate.call for candidate in own.calls}

    def twice(self, search: Search) -> Iterator[Wave]:
        """The member after itself, with other arguments: it may have kept its first answer."""
        random, wave = RandomSource(search.member, "twice", self._turn), Wave()
        for _ in range(search.inputs.budget.twice if self._own.calls else 0):
            first = random.pick_early(self._own.calls)
            if call := search.editor.moved(random.pick(self._own.calls).call, first.call.sample):
                wave.append(
                    Candidate(call.after(first.scenario, MODULE if call.overload.is_of_a_module else INSTANCE), call)
                )
        yield wave

    def after_a_partner(self, search: Search) -> Iterator[Wave]:
        """The member on an instance that a partner has set up, or on a partner's result."""
        accepted, wave = search.accepted(), Wave()
        for partner in self._partners.of(search.member):
            random = RandomSource(search.member, partner, self._turn)
            for start in _in_turn(self._partners.starts[partner], search.inputs.budget.with_each_partner, random):
                if call := _call_after(start, accepted, search, random):
                    wave.append(Candidate(call.after(start.scenario, start.on), call))
        yield wave

    def around_a_partner(self, search: Search) -> Iterator[Wave]:
        """A call that changes only what is stored, a partner's set-up, and the call again: it may be a stale cache."""
        caching = [start for start in self._own.starts if start.on == INSTANCE and not start.is_write]
        wave = Wave()
        for partner in self._partners.of(search.member) if caching else ():
            random = RandomSource(search.member, partner, "around", self._turn)
            set_ups = [start for start in self._partners.starts[partner] if start.on == INSTANCE]
            for set_up in _in_turn(set_ups, search.inputs.budget.with_each_partner // 2, random):
                first = random.pick([start for start in caching if start.like == set_up.like] or caching)
                call, middle = self._calls[first.scenario], first.scenario.then(set_up.scenario, INSTANCE)
                wave.append(Candidate(call.after(middle, INSTANCE), call))
        yield wave

    def write_to_the_result(self, search: Search) -> Iterator[Wave]:
        """A write to the member's result, which may reach the instance on one twin alone."""
        count, wave = search.inputs.budget.with_each_partner, Wave()
        for candidate in corpus.most_varied([(each, each.features()) for each in self._own.containers], 2 * count):
            wave.append(Candidate(_with_step(candidate.scenario, Step(CLEAR, RESULT)), candidate.call))
        results = [start for start in self._own.starts if start.on == RESULT]
        for partner in self._partners.writers:
            random = RandomSource(search.member, partner, "write", self._turn)
            writes = [start for start in self._partners.starts[partner] if start.is_write]
            for start in _in_turn(results, 2 * count, random):
                write = random.pick_early([each for each in writes if each.like == start.like] or writes)
                wave.append(Candidate(start.scenario.then(write.scenario, RESULT), self._calls[start.scenario]))
        yield wave


def _with_step(scenario: Scenario, step: Step) -> Scenario:
    return scenario._replace(steps=(*scenario.steps, step))


def _in_turn(starts: Sequence[Start], count: int, random: RandomSource) -> list[Start]:
    """Return so many: the first, which is the most telling, and then others at random."""
    return [starts[0], *(random.pick(starts) for _ in range(count - 1))] if starts and count else []


def _call_after(start: Start, accepted: list[Candidate], search: Search, random: RandomSource) -> Call | None:
    """Return a call that suits the start's sample. It may repeat the start's values, as `remove` after `add`."""
    editor = search.editor
    if accepted and random.happens(0.75):
        call = editor.moved(random.pick_early(accepted).call, start.like)
    else:
        call = editor.drawn(random.pick(search.overloads), start.like, random)
    if not call or call.overload.action == TRIP:
        return None
    if random.happens(0.5):
        return call
    for parameter, echo in zip(call.overload.parameters, start.guesses, strict=False):
        if any(guess.values == echo.values for guess in editor.guesses(parameter, start.like).get(echo.kind, ())):
            call = editor.changed(call, parameter, echo) or call
    return call
