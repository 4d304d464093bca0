"""The mutations that change one operand of an accepted call, and leave the others as they are."""

import itertools
from collections.abc import Hashable, Iterator

from attrcheck.behaviour.inputs import array_operations, by_name
from attrcheck.behaviour.inputs.conditions import OF_SEVERAL_OPERANDS
from attrcheck.behaviour.inputs.guess import TYPED, Guess
from attrcheck.behaviour.search.calls import Parameter
from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.behaviour.search.loop import Search, Wave
from attrcheck.behaviour.search.under_conditions import under
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.values import Array, Value

_MOST_BASES = 5
_FACTOR = 2  # the value that an integer option is tried with, and by which an axis is made longer to fit it
_MOST_AXES = 12


def alone(search: Search) -> Iterator[Wave]:
    """Wrap only one operand, change only one, or let two share their memory. Each set of operands has its turn."""
    listed = [condition for condition in search.inputs.conditions if condition.category in OF_SEVERAL_OPERANDS]
    bases: dict[Hashable, Candidate] = {}
    for candidate in search.most_telling_first(search.accepted()) if listed else ():
        operands = [parameter.name for parameter, guess in candidate.call.arguments if guess.has_instances]
        if len(candidate.scenario.samples) > 1:
            bases.setdefault((*operands, len(candidate.scenario.samples)), candidate)
    chosen = list(bases.values())[:_MOST_BASES]
    yield list(filter(None, (under(base, [condition]) for base in chosen for condition in listed)))


def scalars_beside_integers(search: Search) -> Iterator[Wave]:
    """A negative or fractional Python number has rules of its own beside an array of integers."""
    integers = [condition for condition in search.inputs.conditions if condition.name == "int64"]
    bases: dict[Hashable, Candidate] = {}
    for candidate in search.most_telling_first(search.accepted()) if integers else ():
        for parameter, guess in candidate.call.arguments:
            if guess.kind in ("negative int", "float", "negative float") and not guess.is_likely:
                bases.setdefault((parameter.name, guess.kind), candidate)
    yield list(filter(None, (under(base, integers) for base in bases.values())))


def axes_from_the_end(search: Search) -> Iterator[Wave]:
    """An axis that is counted from the wrong end may give the same result on the usual shapes."""
    shapes = [each for each in search.inputs.conditions if each.name in ("one row", "one column", "three dimensions")]
    bases: dict[str, Candidate] = {}
    for candidate in search.most_telling_first(search.accepted()) if shapes else ():
        for (parameter, guess), keyword in zip(candidate.call.arguments, candidate.call.keywords(), strict=True):
            if guess.kind == "negative int" and guess.is_likely and (keyword or not parameter.takes_keyword):
                bases.setdefault(parameter.name, candidate)
    yield list(filter(None, (under(base, [shape]) for base in bases.values() for shape in shapes)))


def along_the_last_axis(search: Search) -> Iterator[Wave]:
    """Operands that fit each other along the first axis fit along the last one, once their axes are reversed."""
    bases: dict[Parameter, Candidate] = {}
    for candidate in search.most_telling_first(search.accepted()):
        arrays = candidate.scenario.arrays
        if len(arrays) > 1 and len(arrays[0].shape) > 1:
            for parameter, guess in candidate.call.arguments:
                if by_name.is_an_axis(parameter.name) and guess.values == (Value(0),):
                    bases.setdefault(parameter, candidate)
    wave = []
    for parameter, base in bases.items():
        last = Guess.of(len(base.scenario.arrays[0].shape) - 1, TYPED, is_likely=True)
        if call := search.editor.changed(base.call, parameter, last):
            scenario = call.alone()
            turned = tuple(map(array_operations.with_axes_reversed, scenario.arrays))
            wave.append(Candidate(scenario._replace(samples=turned), call, is_refitted=True))
    yield wave


def to_fit_an_option(search: Search) -> Iterator[Wave]:
    """An integer option such as `groups` is accepted only if the operands fit it. So try it with longer axes."""
    if not search.inputs.conditions:
        return
    for overload in search.bases:
        for parameter in overload.parameters:
            if _is_an_unmet_integer_option(search, parameter):
                yield from _with_longer_axes(search, parameter, search.most_telling_first(search.bases[overload])[0])


def _is_an_unmet_integer_option(search: Search, parameter: Parameter) -> bool:
    default = parameter.wanted.default
    if parameter.is_required or not default or type(default.data) is not int or default.data == _FACTOR:
        return False
    given = (guess for each in search.accepted() for own, guess in each.call.arguments if own.name == parameter.name)
    return all(guess.values[0].data in (default.data, None) for guess in given)


def _with_longer_axes(search: Search, parameter: Parameter, base: Candidate) -> Iterator[Wave]:
    call = search.editor.changed(base.call, parameter, Guess.of(_FACTOR, TYPED, is_likely=True))
    if not call:
        return
    scenario = call.alone()
    axes = [(position, axis) for position, array in enumerate(scenario.arrays) for axis in range(len(array.shape))]
    for count in (0, 1, 2):
        choices = itertools.combinations(axes[:_MOST_AXES], count)
        wave = [Candidate(_longer(scenario, chosen), call, is_refitted=bool(chosen)) for chosen in choices]
        yield wave
        if any(candidate.is_accepted for candidate in wave):
            return


def _longer(scenario: Scenario, axes: tuple[tuple[int, int], ...]) -> Scenario:
    arrays: list[Array] = scenario.arrays
    for position, axis in axes:
        shape = list(arrays[position].shape)
        shape[axis] *= _FACTOR
        arrays[position] = array_operations.resized(arrays[position], tuple(shape))
    return scenario._replace(samples=tuple(arrays))
