"""The mutations that put an accepted call under the provider's conditions: each one alone, and then pairs of them."""

import itertools
from collections.abc import Hashable, Iterator, Sequence

from attrcheck.behaviour.inputs import conditions
from attrcheck.behaviour.inputs.conditions import (
    CONTEXT,
    ESSENTIAL,
    GRADIENT,
    OF_SEVERAL_OPERANDS,
    PLAIN,
    SECOND_ORDER_GRADIENT,
    TIES,
    USUAL,
    VARIANT,
    VIEW,
    Condition,
)
from attrcheck.behaviour.inputs.guess import is_sequence
from attrcheck.behaviour.inputs.provider import USUAL_BUDGET
from attrcheck.behaviour.search import corpus
from attrcheck.behaviour.search.calls import Overload
from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.behaviour.search.loop import Search, Wave, until

_MOST_OVERLOADS, _BASES_TRIED, _MOST_BASES = 4, 4, 32
# A dtype that the left twin rejects on one call it rejects on all. Whether a shape suits depends on the options.
_ATTEMPTS = {"dtype": 1, "shape": _BASES_TRIED}
# Each of these adds something after or around the call. Two at once may fail through no fault of the member.
_APART = {GRADIENT, CONTEXT, VIEW}
_MOST_IDLE_OPTIONS = 3  # that meet every condition of values. The others meet only ties.


def each_condition(search: Search) -> Iterator[Wave]:
    """Each overload may have its own code, as `max()`, `max(dim)` and `max(other)` do, so each meets the conditions."""
    usual = [
        each for each in search.inputs.conditions if not each.instead_of and each.category not in OF_SEVERAL_OPERANDS
    ]
    groups = _by_overload(search) if usual else []
    if not groups:
        return
    goals = [
        _attempts(bases, [condition])
        for rank, bases in enumerate(groups)
        for condition in _for_rank(search, usual, rank)
    ]
    tried: list[Candidate] = []
    for wave in until(_is_accepted, goals, _BASES_TRIED):
        yield wave
        tried += wave
    met = {condition.name for candidate in tried if candidate.is_accepted for condition in candidate.conditions}
    stand_ins = [condition for condition in search.inputs.conditions if condition.instead_of not in ("", *met)]
    for wave in until(_is_accepted, [_attempts(bases, [each]) for bases in groups for each in stand_ins], _BASES_TRIED):
        yield wave
        tried += wave
    tracked = [each for each in tried if each.is_accepted and each.conditions[0].label == GRADIENT]
    further = [condition for condition in usual if condition.also_with_gradient]
    yield [
        candidate
        for rank, base in enumerate(tracked)
        for condition in _for_rank(search, further, rank)
        if base.parent and (candidate := under(base.parent, [*base.conditions, condition]))
    ]
    # Under the first variant the forward pass may differ already, which would hide a second-order gradient.
    twice = [each for each in tried if each.is_accepted and each.conditions[0].label == SECOND_ORDER_GRADIENT]
    variants = [each for each in usual if each.category == VARIANT and each.also_with_gradient]
    beside_the_first = [each for each in variants if each.needs[0] == variants[0].needs[0]]
    pairs = (
        under(base.parent, [*base.conditions, each]) for base in twice[:1] if base.parent for each in beside_the_first
    )
    yield list(filter(None, pairs))
    # Few members return a view, and those that do may copy for some inputs alone.
    views = [each for each in tried if each.is_accepted and each.conditions[0].label == VIEW and each.is_a_view]
    others = [each for each in usual if each.category in ("values", "layout") and each.rank == USUAL]
    if views and search.inputs.budget.scenarios >= USUAL_BUDGET:
        pairs = (under(view.parent, [*view.conditions, other]) for view in views[:1] if view.parent for other in others)
        yield list(filter(None, pairs))


def idle_options(search: Search) -> Iterator[Wave]:
    """An option that changes nothing on the usual numbers, as `equal_nan` does, is tried on the special ones."""
    telling = [condition for condition in search.inputs.conditions if condition.category == "values"]
    idle: dict[Hashable, Candidate] = {}
    effective = set()
    for candidate in search.accepted() if telling else ():
        for parameter, guess in candidate.call.options:
            is_its_change = candidate.parent and (parameter, guess) not in candidate.parent.call.arguments
            if is_its_change and guess.is_required and guess.values != (parameter.wanted.default,):
                if candidate.has_effect:
                    effective.add((parameter.name, guess.values))
                else:
                    idle.setdefault((parameter.name, guess.values), candidate)

    def attempts(candidate: Candidate, rank: int) -> Iterator[Candidate]:
        assert candidate.parent
        for condition in (each for each in telling if rank < _MOST_IDLE_OPTIONS or each.name == TIES):
            without, with_it = under(candidate.parent, [condition]), under(candidate, [condition])
            if without and with_it:
                with_it.parent = search.recall(without)
                yield with_it

    waiting = [candidate for key, candidate in idle.items() if key not in effective]
    yield [attempt for rank, candidate in enumerate(waiting) for attempt in attempts(candidate, rank)]


def pairs_of_conditions(search: Search) -> Iterator[Wave]:
    """Put varied calls under two conditions. The categories get equal shares, however many conditions they have."""
    random, count = search.random, search.inputs.budget.pairs_of_conditions.accepted
    # With an option such as a count, a long array could give a huge result.
    pairable = (condition for condition in search.inputs.conditions if condition.category != "size")
    categories = [list(group) for _, group in itertools.groupby(pairable, lambda each: each.category)]
    bases = _varied([each for each in search.accepted() if _has_operands(each)]) if categories and count else []
    of_any_call = [group for group in categories if group[0].rank == USUAL and group[0].category != PLAIN] or categories
    wave = []
    # The left twin will reject some.
    for base in itertools.islice(itertools.cycle(bases), count * 5 // 4):
        # The first is of a category that any call can meet.
        first, second = random.pick(random.pick(of_any_call)), random.pick(random.pick(categories))
        go_together = first.category != second.category and not {first.category, second.category} <= _APART
        wave.append((under(base, [first, second]) if go_together else None) or under(base, [first]))
    yield list(filter(None, wave))


def _for_rank(search: Search, listed: list[Condition], rank: int) -> list[Condition]:
    """With a small budget, the overloads after the first meet only a third of the conditions each, and the gradient."""
    if rank == 0:
        return listed
    if search.inputs.budget.scenarios >= USUAL_BUDGET:
        return listed if rank == 1 else [each for each in listed if each.rank == USUAL]
    return [
        each
        for at, each in enumerate(listed)
        if (at + rank) % 3 == 0 or each.category in (GRADIENT, VIEW) or each.rank == ESSENTIAL
    ]


def _by_overload(search: Search) -> list[list[Candidate]]:
    """Return each overload's calls, the plainest first. A member may take nothing but another dtype, or a gradient."""
    calls = [each for each in search.accepted() or search.calls if _has_operands(each)]
    groups: dict[tuple[Overload, Hashable], list[Candidate]] = {}
    for candidate in search.most_telling_first(calls):
        # A function may take one array or a list of them, and a method an array or a number. Those count apart.
        required = [guess for each, guess in candidate.call.arguments if each.is_required or each.wanted.is_primary]
        forms = tuple(
            (guess.has_instances, guess.has_instances and is_sequence(guess.values[0].data)) for guess in required[:2]
        )
        groups.setdefault((candidate.call.overload, forms), []).append(candidate)
    # Past the limit, a form is still taken if no overload has had it, as `x[0]` is after several kinds of `x[y]`.
    chosen: list[list[Candidate]] = []
    seen: set[Hashable] = set()
    for (_, form), group in groups.items():
        if len(chosen) < _MOST_OVERLOADS or form not in seen:
            chosen.append(_with_unlike_second(group))
            seen.add(form)
    return chosen


def _with_unlike_second(calls: list[Candidate]) -> list[Candidate]:
    """Return the first call, and ones with an option, another shape or dtype for the conditions that it fails."""
    first = calls[0].scenario.arrays[0]
    others = [
        each
        for each in calls
        if each.scenario.arrays[0].dtype != first.dtype and not each.scenario.arrays[0].is_complex
    ]
    reshaped = [each for each in calls if each.scenario.arrays[0].shape != first.shape]
    with_an_option = [each for each in calls if each.call.options and each.parent and each.has_effect]
    return [calls[0], *with_an_option[:2], *reshaped[:1], *others[:1]]


def _has_operands(candidate: Candidate) -> bool:
    call = candidate.call
    return not call.overload.is_of_a_module or any(guess.has_instances for guess in call.guesses)


def _varied(calls: list[Candidate]) -> list[Candidate]:
    """The conditions make the other dtypes, so a call on integers is a base only if none on floats is."""
    floating = [each for each in calls if each.scenario.arrays[0].is_floating]
    return corpus.most_varied([(each, each.features()) for each in floating or calls], _MOST_BASES)


def _attempts(bases: Sequence[Candidate], chosen: Sequence[Condition]) -> Iterator[Candidate | None]:
    attempts = filter(None, (under(base, chosen) for base in bases))
    return itertools.islice(attempts, _ATTEMPTS.get(chosen[0].category, 2))


def under(base: Candidate, chosen: Sequence[Condition]) -> Candidate | None:
    if base.baseline.result_shape is not None and any(condition.needs_several_results for condition in chosen):
        return None
    scenario = conditions.applied(base.scenario, chosen)
    return scenario and Candidate(scenario, base.call, tuple(chosen), base)


def _is_accepted(candidate: Candidate) -> bool:
    return candidate.is_accepted
