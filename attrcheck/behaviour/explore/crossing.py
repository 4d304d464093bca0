"""Crosses an array member's accepted calls with the conditions: each one alone, and then pairs of them."""

import itertools
import re
from collections.abc import Callable, Hashable, Iterator, Sequence

from attrcheck.behaviour.arrays import array, conditions
from attrcheck.behaviour.arrays.conditions import GRADIENT, VIEW, Condition
from attrcheck.behaviour.explore import corpus
from attrcheck.behaviour.explore.corpus import Candidate
from attrcheck.behaviour.explore.draws import Draws
from attrcheck.behaviour.explore.second_steps import Proposal

_MOST_BASES, _MOST_FORMS, _WAVES, _REJECTED_SHARE = 32, 4, 3, 12
Explore = Callable[[list[Proposal]], list[Candidate]]


def crossed(
    found: Sequence[Candidate], listed: Sequence[Condition], explore: Explore, draws: Draws, budget: int
) -> list[Candidate]:
    """Every condition that the left twin accepts has a place, whatever the budget."""
    # A member may take nothing but another dtype, or a tensor that wants a gradient.
    calls = [each for each in found if each.is_accepted] or found
    tried = _under_each(calls, listed, explore)
    accepted, rejected = ([each for each in tried if each.is_accepted is wanted] for wanted in (True, False))
    bases, count = [each for each in _bases(calls) if each.is_accepted] or [*accepted], max(budget, len(accepted))
    taken = _taken(tried)
    further = _drawn(bases, [each for each in listed if each.name in taken], draws)
    for _ in range(_WAVES):
        # The left twin will reject some.
        wanted = max(budget - len(accepted), 0) * 5 // 4
        accepted += (each for each in explore([*filter(None, itertools.islice(further, wanted))]) if each.is_accepted)
    errors = [(each, {each.glimpse.error, *each.start}) for each in rejected]
    return accepted[:count] + corpus.most_varied(errors, budget // _REJECTED_SHARE)


def fewest(found: Sequence[Candidate], listed: Sequence[Condition], budget: int) -> list[Candidate]:
    """Cut a member's scenarios to the budget, conditions and all. Each form, duty and kind of condition has a place."""
    kinds = {each.name: each.kind for each in listed}
    accepted = sorted((each for each in found if each.is_accepted), key=_poverty)
    duties = [(each, {each.call.form, *each.duties(), *(kinds.get(name) for name in each.start)}) for each in accepted]
    causes = [(each, {each.glimpse.cause}) for each in found if not each.is_accepted]
    chosen = [*corpus.covering(duties, set()), *itertools.islice(corpus.covering(causes, set()), budget // 4)]
    taken = {each.scenario for each in chosen}
    rest = [(each, {*each.start, each.glimpse.sort}) for each in accepted if each.scenario not in taken]
    return chosen + corpus.most_varied(rest, max(budget - len(chosen), 0))


def _under_each(calls: Sequence[Candidate], listed: Sequence[Condition], explore: Explore) -> list[Candidate]:
    """Each form may have its own code, as `max()`, `max(dim)` and `max(other)` do, so each meets every condition."""
    usual, tried = [each for each in listed if not each.instead_of], []
    for form in [*dict.fromkeys(map(_form, sorted(calls, key=_poverty)))][:_MOST_FORMS]:
        tried += _each_alone(_bases([each for each in calls if _form(each) == form]), usual, explore)
    served = {"", *_taken(tried)}
    tried += _each_alone(_bases(calls), [each for each in listed if each.instead_of not in served], explore)
    return tried + explore(_further_gradients(tried, listed))


def _form(candidate: Candidate) -> Hashable:
    """A function may take one array or a list of them, and those are two forms too."""
    subjects = (value for slot, value in candidate.call.chosen if slot.wanted.is_subject)
    return candidate.call.form, any(value.kind.startswith(("list", "tuple")) for value in subjects)


def _further_gradients(tried: Sequence[Candidate], listed: Sequence[Condition]) -> list[Proposal]:
    gradients = {each.name for each in listed if each.kind == GRADIENT}
    tracked = (each for each in tried if each.is_accepted and each.start & gradients)
    found = (_proposal(base, [each]) for base in tracked for each in listed if each.has_own_gradient)
    return [(scenario, call, names | {GRADIENT}) for scenario, call, names in filter(None, found)]


def _taken(tried: Sequence[Candidate]) -> set[str]:
    """Return the names of the conditions that the left twin has accepted."""
    return {name for each in tried if each.is_accepted for name in each.start}


def plainest(found: Sequence[Candidate]) -> list[Candidate]:
    """Return the plainest accepted call for each set of parameters, on the operands that can show the most."""
    first: dict[Hashable, Candidate] = {}
    for each in sorted((each for each in found if each.is_accepted), key=_poverty):
        first.setdefault(_kinds(each), each)
    return list(first.values())


def _poverty(candidate: Candidate) -> tuple[object, ...]:
    """Orders calls from those in which a mistake is likeliest to show: in floats, on matrices, with a result to see."""
    arrays = [array.parse(sample) for _, sample in candidate.scenario.instances]
    lead, is_empty = arrays[0], bool(re.search(r"\b0\b", candidate.glimpse.sort))
    optional = sum(not slot.is_required for slot, _ in candidate.call.chosen)
    return (
        ("float" not in lead.dtype, lead.dtype == "bool", is_empty, optional),
        (sum(len(each.numbers) < 2 for each in arrays), len(lead.shape) < 2 or lead.shape[0] < 2),
        (-len(arrays), len({each.dtype for each in arrays}), abs(len(lead.numbers) - 6)),
        (all(each.real >= 0 for each in lead.numbers), candidate.scenario.size),
    )


def _bases(found: Sequence[Candidate]) -> list[Candidate]:
    """Return a varied few of the calls, the plainest first."""
    ordered = sorted(found, key=_poverty)
    floating = [each for each in ordered if array.parse(each.scenario.sample).is_floating]
    # The conditions make the other dtypes, so a call on one is a base only if no call on floats is like it.
    known = {_kinds(each) for each in floating}
    others = [each for each in ordered if _kinds(each) not in known]
    return ordered[:1] + corpus.most_varied([(each, each.features()) for each in floating + others], _MOST_BASES)


def _kinds(candidate: Candidate) -> Hashable:
    return candidate.call.form, tuple(slot for slot, _ in candidate.call.chosen)


def _each_alone(bases: Sequence[Candidate], listed: Sequence[Condition], explore: Explore) -> list[Candidate]:
    """Try each condition on one call after another, until the left twin accepts it."""
    waiting = {each.name: filter(None, map(_proposal, bases, itertools.repeat([each]))) for each in listed}
    tried: list[Candidate] = []
    for _ in range(_WAVES):
        wave = explore([each for proposals in waiting.values() for each in itertools.islice(proposals, 1)])
        tried += wave
        for name in _taken(wave):
            del waiting[name]
    return tried


def _drawn(bases: Sequence[Candidate], listed: Sequence[Condition], draws: Draws) -> Iterator[Proposal | None]:
    """Yield each call in turn under two conditions. The kinds get equal shares, however many conditions they have."""
    kinds = [[*group] for _, group in itertools.groupby(listed, key=lambda each: each.kind)]
    for base in itertools.cycle(bases if kinds else ()):
        first, second = (draws.pick(draws.pick(kinds)) for _ in range(2))
        is_pair = first.kind != second.kind and {first.kind, second.kind} != {GRADIENT, VIEW}
        yield (_proposal(base, [first, second]) if is_pair else None) or _proposal(base, [first])


def _proposal(base: Candidate, chosen: Sequence[Condition]) -> Proposal | None:
    scenario = conditions.applied(base.scenario, chosen)
    return scenario and (scenario, base.call, frozenset(each.name for each in chosen))
