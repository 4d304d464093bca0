"""The mutations that find a member's accepted calls, and vary their arguments."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from attrcheck.behaviour.inputs.guess import Guess
from attrcheck.behaviour.inputs.guesser import Guesses
from attrcheck.behaviour.search.calls import Call, Overload, Parameter, Passing
from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.behaviour.search.editor import WRONG_TYPE
from attrcheck.behaviour.search.loop import Search, Wave, until

_MOST_STATED_COMBINATIONS = 256
_FIRST_SAMPLES = 3  # on which a call is tried before the others are
# Random calls for an overload that has no accepted one: if another overload has, and if none has.
_TRIES_BESIDE_AN_ACCEPTED_CALL, _TRIES_FOR_A_FIRST_CALL = 32, 400
_WAVE = 16  # random calls that are made before the search learns from them
_BASES_TRIED = 3  # for one value, until it is accepted and has an effect
_MOST_BASES = 8  # where none is accepted
_OF_A_KIND = 3  # guesses that are each tried, if something speaks for them
_SPARE = 1.25  # times the share is sought, so that there is some choice


def stated_calls(search: Search) -> Iterator[Wave]:
    """The calls that the probe's CALLS and ARGUMENTS give in full, on every sample."""
    editor, calls = search.editor, list[Call | None]()
    for sample, overload in itertools.product(search.inputs.samples, search.overloads):
        required = [[(each, guess) for guess in editor.stated(each, sample)] for each in overload.required]
        optional = [each for each in overload.parameters if not each.is_required]
        combinations = list(itertools.islice(itertools.product(*required), _MOST_STATED_COMBINATIONS))
        for bare in editor.bare(overload, sample) if combinations else ():
            if overload.stated or required:
                calls += (editor.with_arguments(bare, dict(chosen)) for chosen in combinations)
            for parameter in optional:
                first = dict(combinations[0])
                calls += (
                    editor.with_arguments(bare, first | {parameter: guess})
                    for guess in editor.stated(parameter, sample)
                )
    yield _candidates(calls)


def other_arguments(search: Search) -> Iterator[Wave]:
    """Find an accepted call of each overload, and then change one thing of it at a time."""
    yield from _first_calls(search)
    if not search.bases:
        # An option may be what every call has lacked.
        yield from _each_value(search, only_first_of_a_kind=True)
        yield from _each_value(search, only_first_of_a_kind=False)
    yield from _each_value(search, only_first_of_a_kind=True)
    yield from _options_in_pairs(search)
    yield _sequences_in_pairs(search)
    yield from _each_value(search, only_first_of_a_kind=False)
    yield _on_each_sample(search) + _passed_otherwise(search)
    yield from _random_changes(search)


def _candidates(calls: Iterable[Call | None], parent: Candidate | None = None) -> Wave:
    return [Candidate.of(call, parent) for call in calls if call]


def _first_calls(search: Search) -> Iterator[Wave]:
    editor, samples = search.editor, search.inputs.samples

    def lacking() -> list[Overload]:
        return [overload for overload in search.overloads if overload not in search.bases]

    yield _candidates(
        editor.likeliest(each, sample) for each in search.overloads for sample in samples[:_FIRST_SAMPLES]
    )
    yield _candidates(editor.likeliest(each, sample) for each in lacking() for sample in samples[_FIRST_SAMPLES:])
    # Operands have to fit each other, so the first call that does can take long to find.
    for tried in range(0, _TRIES_FOR_A_FIRST_CALL, _WAVE):
        waiting = [overload for overload in lacking() if overload.required]
        if not waiting or (search.bases and tried >= _TRIES_BESIDE_AN_ACCEPTED_CALL):
            return
        wave = _candidates(call for overload in waiting for call in _nearer_to_accepted(search, overload))
        if not any(map(search.is_new, wave)):
            return
        yield wave


def _nearer_to_accepted(search: Search, overload: Overload) -> Iterator[Call | None]:
    """Yield random calls. A rare error shows that a call got past the usual checks, so half change such a call."""
    editor, random = search.editor, search.random
    rejected = [
        each for each in search.calls if each.call.overload is overload and each.baseline.error not in WRONG_TYPE
    ]
    causes = Counter(each.baseline.cause for each in rejected)
    weights = [1 / causes[each.baseline.cause] ** 2 for each in rejected]
    for _ in range(_WAVE):
        if not rejected or random.happens(0.5):
            yield editor.drawn(overload, random.pick(search.inputs.samples), random)
        else:
            call = random.weighted(rejected, weights).call
            yield _changed_at_random(search, call, overload.parameters if random.happens(0.3) else overload.required)


def _bases(search: Search, overload: Overload) -> list[Candidate]:
    """Return a few calls to change, the plainest first. With none accepted, an option may be what they lack."""
    if overload in search.bases:
        plainest, *others = search.most_telling_first(search.bases[overload])
        # A flag may matter only beside another option, as `keepdim` does beside an axis.
        with_an_option = [each for each in others if each.call.options and each.has_effect]
        return [plainest, *with_an_option[:1], *others][:_BASES_TRIED]
    # The function may also take only arrays of so many dimensions.
    rejected = [each for each in search.calls if each.call.overload is overload and not each.call.options]
    by_dimensions = {len(search.inputs.facts[each.call.sample].shape or ()): each for each in reversed(rejected)}
    return list(dict.fromkeys([*rejected[:2], *reversed(by_dimensions.values())]))


def _each_value(search: Search, only_first_of_a_kind: bool) -> Iterator[Wave]:
    """Try each kind of guess for each parameter. Then try each flag, literal and stated value, and the likely ones."""
    editor = search.editor

    def attempts(bases: list[Candidate], parameter: Parameter, kind: str, position: int) -> Iterator[Candidate | None]:
        for base in bases:
            guesses = editor.guesses(parameter, base.call.sample).get(kind, [])
            if position < len(guesses) and (guesses[position].is_required or not editor.is_given_up(parameter, kind)):
                call = editor.changed(base.call, parameter, guesses[position])
                yield call and Candidate.of(call, base)

    goals = []
    for overload in search.overloads:
        bases = _bases(search, overload)
        for parameter in overload.parameters if bases else ():
            for kind, guesses in editor.guesses(parameter, bases[0].call.sample).items():
                if only_first_of_a_kind:
                    goals.append(attempts(bases, parameter, kind, 0))
                    continue
                for position, guess in enumerate(guesses):
                    is_promising = position < _OF_A_KIND and not guess.is_wild and editor.has_accepted(parameter, kind)
                    if guess.is_required or is_promising:
                        goals.append(attempts(bases, parameter, kind, position))
    yield from until(_is_settled if only_first_of_a_kind else _has_effect, goals, _MOST_BASES)


def _is_settled(candidate: Candidate) -> bool:
    """Whether another base would tell no more of this kind of guess. Compiled code checks types before values."""
    baseline = candidate.baseline
    return candidate.is_accepted or (baseline.error in WRONG_TYPE and not baseline.path)


def _has_effect(candidate: Candidate) -> bool:
    """A value that the base has already, or the default, is not expected to have one."""
    if candidate.parent and candidate.scenario == candidate.parent.scenario:
        return True
    is_default = any(guess.values == (each.wanted.default,) for each, guess in candidate.call.options)
    return candidate.has_effect or (candidate.is_accepted and is_default)


def _options_in_pairs(search: Search) -> Iterator[Wave]:
    """An option that was never accepted may need its neighbour too, as a lower bound may need an upper one."""
    editor, wave = search.editor, Wave()
    for overload in search.overloads:
        options = [parameter for parameter in overload.parameters if not parameter.is_required]
        for base, (first, second) in itertools.product(_bases(search, overload)[:1], itertools.pairwise(options)):
            if editor.has_accepted(first) or editor.has_accepted(second):
                continue
            ours, theirs = (editor.guesses(parameter, base.call.sample) for parameter in (first, second))
            for kind in (kind for kind in ours if kind in theirs):
                chosen = {**dict(base.call.arguments), first: ours[kind][-1], second: theirs[kind][0]}
                wave += _candidates([editor.with_arguments(base.call, chosen)], base)
    yield wave


def _sequences_in_pairs(search: Search) -> Wave:
    """Two neighbours that each take several numbers, such as shifts and their axes, may need equally many."""
    editor, wave = search.editor, Wave()
    for overload in search.bases:
        base = _bases(search, overload)[0]
        for neighbours in itertools.pairwise(overload.parameters):
            chosen = {each: _a_likely_pair(editor.guesses(each, base.call.sample)) for each in neighbours}
            pairs = {parameter: guess for parameter, guess in chosen.items() if guess}
            if len(pairs) == len(neighbours):
                wave += _candidates([editor.with_arguments(base.call, dict(base.call.arguments) | pairs)], base)
    return wave


def _a_likely_pair(guesses: Guesses) -> Guess | None:
    several = (*guesses.get("tuple of int", ()), *guesses.get("list of int", ()))
    return next((guess for guess in several if guess.is_likely and len(guess.values[0].data) == 2), None)


def _on_each_sample(search: Search) -> Wave:
    wave = []
    for overload in search.overloads:
        for base in _bases(search, overload)[:1] if overload in search.bases or not overload.parameters else ():
            wave += _candidates(search.editor.moved(base.call, sample) for sample in search.inputs.samples)
    return wave


def _passed_otherwise(search: Search) -> Wave:
    """Pass each kind of guess by position and by keyword, with a value that has an effect if there is one."""
    best: dict[tuple[Parameter, str], Candidate] = {}
    for candidate in sorted(
        search.most_telling_first(search.accepted()), key=lambda each: (not each.has_effect, len(each.call.arguments))
    ):
        for parameter, guess in candidate.call.arguments:
            # Each kind of operand would be too many, and they go through the same code.
            best.setdefault((parameter, "" if guess.has_instances or guess.is_wild else guess.kind), candidate)
    return [
        Candidate.of(call, base.parent)
        for base in dict.fromkeys(best.values())
        for passing in (Passing.BY_POSITION, Passing.BY_KEYWORD)
        if (call := search.editor.passed(base.call, passing))
    ]


def _random_changes(search: Search) -> Iterator[Wave]:
    """Go on until the share is filled, changes give nothing new, or too many have been rejected."""
    wanted = int(search.wanted * _SPARE)
    uses: Counter[object] = Counter()
    for _ in range(0, wanted, _WAVE):
        overloads = [overload for overload in search.bases if overload.parameters]
        if not overloads or len(search.accepted()) >= wanted:
            return
        calls = (_next_change(search, search.random.pick(overloads), uses) for _ in range(8 * _WAVE))
        new = {each.scenario: each for each in itertools.islice(filter(search.is_new, filter(None, calls)), 2 * _WAVE)}
        if not new:
            return
        yield list(new.values())


def _next_change(search: Search, overload: Overload, uses: Counter[object]) -> Candidate | None:
    """Each kind's guesses take turns, so that all of them are soon tried."""
    editor, random = search.editor, search.random
    base = random.pick(search.bases[overload])
    # Changing only the bases would never combine two new values.
    if (other := random.pick(search.calls)).is_accepted and other.call.overload is overload and random.happens(0.5):
        base = other
    if random.happens(0.15):
        call = editor.moved(base.call, random.pick(search.inputs.samples))
        return call and Candidate.of(call)
    if len(overload.required) > 1 and random.happens(0.25):
        call = editor.drawn(overload, base.call.sample, random)
        return call and Candidate.of(call)
    parameter = random.pick(overload.parameters)
    if not (kind := editor.draw_kind(parameter, base.call.sample, random)):
        return None
    guesses, turn = editor.guesses(parameter, base.call.sample)[kind], (parameter, kind, base.call.sample)
    uses[turn] += 1
    # Each sample starts at another guess.
    position = (uses[turn] + search.inputs.samples.index(base.call.sample) * _OF_A_KIND) % len(guesses)
    call = editor.changed(base.call, parameter, guesses[position])
    return call and Candidate.of(call, base)


def _changed_at_random(search: Search, call: Call, parameters: Sequence[Parameter]) -> Call | None:
    editor, random = search.editor, search.random
    if random.happens(0.2):
        return editor.moved(call, random.pick(search.inputs.samples))
    parameter = random.pick(parameters)
    guess = editor.draw(parameter, call.sample, random)
    return guess and editor.changed(call, parameter, guess)
