"""Scenarios of several steps. Their first steps are calls that have agreed on both twins."""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrcheck.behaviour.explore import calls, corpus
from attrcheck.behaviour.explore.calls import Call
from attrcheck.behaviour.explore.corpus import Candidate
from attrcheck.behaviour.explore.draws import Draws
from attrcheck.behaviour.explore.planner import Planner
from attrcheck.behaviour.prepare.outline import Sample
from attrcheck.model.scenario import CLEAR, INSTANCE, READ, RESULT, Scenario, Step
from attrcheck.worker.execute.messages import Effect

_STARTS_A_MEMBER, _WRITERS = 32, 3
Proposal = tuple[Scenario, Call, frozenset[Hashable]]  # the call is the member's own; the features are its start's


class Start(NamedTuple):
    """A scenario that another step can follow."""

    scenario: Scenario
    call: Call
    on: str  # the variable that the next step uses
    like: str  # the sample that is most like that variable's value
    group: Hashable  # equal for starts that do much the same: one member's set-ups, or one sort of result
    state: Hashable  # equal for those that lead to the same state
    features: frozenset[Hashable]
    is_stored_unlike: bool = False  # the twins look alike after it, and store unlike things
    is_write: bool = False  # it visibly changes the instance's contents, and not its shape


def starts_of(agreed: Iterable[tuple[Candidate, Effect]], samples: dict[str, Sample]) -> list[Start]:
    """Return a varied few of a member's calls that change the instance, or that give a twin."""
    found: dict[Hashable, tuple[Start, set[Hashable]]] = {}
    for candidate, effect in agreed:
        for start in _starts(candidate, effect, samples):
            if (start.on, start.state) not in found:
                # An instance that holds a wild guess says little of the next step.
                is_wild = any(value.is_wild for value in start.call.values)
                features = {"wild"} if is_wild else candidate.features()
                found[start.on, start.state] = (
                    start,
                    {*features, *start.features, ("stored unlike", start.is_stored_unlike)},
                )
    return corpus.most_varied(list(found.values()), _STARTS_A_MEMBER)


def _starts(candidate: Candidate, effect: Effect, samples: dict[str, Sample]) -> Iterator[Start]:
    scenario, call = candidate.scenario, candidate.call
    fresh = samples[call.sample].fresh or effect
    is_visible = effect.state != fresh.state
    if is_visible or effect.stored != fresh.stored or (not effect.result_is and call.form.action != READ):
        # A call that shows no effect may have one elsewhere, as on a file.
        state = (call.sample, effect.state, *effect.stored) if is_visible or effect.stored != fresh.stored else scenario
        features = frozenset[Hashable]({("after", call.form.member), ("state", state)})
        is_write = is_visible and effect.array == fresh.array
        yield Start(
            scenario,
            call,
            INSTANCE,
            call.sample,
            call.form.member,
            state,
            features,
            effect.stored_unlike == INSTANCE,
            is_write,
        )
    dtype, shape = effect.result_array or ("", ())
    # Which dtypes the twins should agree on is for the samples to say.
    if effect.result_is == "twin" and (not dtype or any(each.dtype == dtype for each in samples.values())):
        is_single = set(shape) <= {1}
        sort = effect.makeup, dtype, len(shape), is_single
        features = frozenset({("sort", sort), ("built", effect.makeup), ("built", effect.makeup, is_single)})
        like = _most_like(dtype, tuple(shape), samples) if dtype else call.sample
        state = sort, candidate.glimpse.outcome
        yield Start(scenario, call, RESULT, like, sort, state, features, effect.stored_unlike == RESULT)


def _most_like(dtype: str, shape: tuple[int, ...], samples: dict[str, Sample]) -> str:
    def likeness(each: Sample) -> tuple[bool, ...]:
        return each.shape == shape, len(each.shape or ()) == len(shape), each.dtype == dtype

    return max(itertools.islice(samples.values(), 32), key=likeness).text


class Starts:
    """All members' starts."""

    def __init__(self, starts: Iterable[Start]) -> None:
        # Of those that lead to one state the plainest speaks for all.
        distinct: dict[Hashable, Start] = {}
        for each in sorted(starts, key=lambda each: (each.call.form.member.startswith("_"), each.scenario.size)):
            distinct.setdefault((each.on, each.state), each)
        groups: dict[tuple[str, Hashable], list[Start]] = {}
        for each in distinct.values():
            groups.setdefault((each.on, each.group), []).append(each)
        self._groups = [[group for (on, _), group in groups.items() if on == side] for side in (INSTANCE, RESULT)]
        self._stored_unlike = [each for each in distinct.values() if each.is_stored_unlike]
        self._set_ups = [each for each in distinct.values() if each.on == INSTANCE]
        # A writer that needs no other instance, and works on most samples, is likeliest to work on a result.
        writers = [[each for each in group if each.is_write] for group in self._groups[0]]
        writers = sorted(
            filter(None, writers),
            key=lambda group: (len(group[0].scenario.instances), -len({each.like for each in group})),
        )
        self._writers = [each for group in writers[:_WRITERS] for each in group]

    def followed_by(self, planners: Sequence[Planner], draws: Draws) -> Iterator[Proposal]:
        """Yield the member's calls after set-ups, on results, and where the twins store unlike things, in turn."""
        sources = [_in_turn(groups, draws) for groups in (*self._groups, [self._stored_unlike]) if groups and groups[0]]
        for start in (each for row in zip(*sources, strict=True) for each in row):
            planner = planners[-1] if not draws.below(5) else planners[0]
            if call := _call_after(start, planner, draws):
                yield calls.extend(start.scenario, start.on, call), call, start.features

    def around(self, own: Sequence[Start], draws: Draws) -> Iterator[Proposal]:
        """Yield a call that changes what is stored, a set-up, and the call again: it may have kept its first answer."""
        first_calls = [each for each in own if each.on == INSTANCE and not each.is_write]
        for set_up in _in_turn(self._groups[0], draws) if first_calls and self._set_ups else ():
            first = draws.pick([each for each in first_calls if each.like == set_up.like] or first_calls)
            scenario = calls.extend(calls.extend(first.scenario, INSTANCE, set_up.call), INSTANCE, first.call)
            yield scenario, first.call, frozenset(("around", each) for each in set_up.features)

    def writes(self, own: Sequence[Start], containers: Sequence[Candidate], draws: Draws) -> Iterator[Proposal]:
        """Yield writes to the member's results, which may reach the instance on one twin alone."""
        for each in containers:
            scenario = each.scenario._replace(steps=(*each.scenario.steps, Step(CLEAR, RESULT)))
            yield scenario, each.call, frozenset({"clear", ("clear", each.glimpse.path)})
        for start in (each for each in own if each.on == RESULT and self._writers):
            writer = draws.pick([each for each in self._writers if each.like == start.like][:4] or self._writers[:4])
            yield calls.extend(start.scenario, RESULT, writer.call), start.call, frozenset({"write"})


def _in_turn(groups: Sequence[Sequence[Start]], draws: Draws) -> Iterator[Start]:
    """Yield the plainest start of each group, then another of each, without end."""
    first = draws.below(len(groups))
    yield from (groups[(first + at) % len(groups)][0] for at in range(len(groups)))
    for at in itertools.count(first):
        yield draws.pick(groups[at % len(groups)])


def _call_after(start: Start, planner: Planner, draws: Draws) -> Call | None:
    """Return a call that suits the start's sample. It may repeat the start's own values, as `remove` after `add`."""
    if planner.accepted and draws.below(4):
        call = planner.moved(
            min(draws.pick(planner.accepted), draws.pick(planner.accepted), key=lambda each: len(each.chosen)),
            start.like,
            draws,
        )
    else:
        call = planner.anew(draws.pick(planner.forms), start.like, draws)
    for slot, echo in zip(call.form.slots, start.call.values, strict=False) if call and draws.below(2) else ():
        if call and any(each.texts == echo.texts for each in planner.options(slot, start.like).get(echo.kind, ())):
            call = planner.changed(call, slot, echo, draws)
    return call
