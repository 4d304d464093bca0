"""All the guesses for one parameter on one sample, sorted into kinds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrcheck.behaviour.inputs import annotations, by_name, general
from attrcheck.behaviour.inputs.guess import (
    SENSELESS,
    STATED,
    TYPED,
    UNTYPED,
    Guess,
    SampleFacts,
    Wanted,
    kind_of,
    spread,
)
from attrcheck.model.surface import Type
from attrcheck.model.twins import Twins
from attrcheck.worker.scenarios.values import Array, Function, NewInstance, Sample, Value

Guesses = dict[str, list[Guess]]  # by kind; the likeliest kinds and guesses come first
_NEAR_SAMPLES = 24  # Further instances are made from so many samples, however many the probe has.
_LONGEST_AXIS = 8  # A larger constant, taken for a length, would make a huge array.


class Guesser:
    def __init__(self, twins: Twins, arguments: Mapping[str, list[Value]], samples: Sequence[SampleFacts]) -> None:
        """`arguments` is the probe's ARGUMENTS."""
        self._arguments, self._samples = arguments, list(samples)
        self.first_sample = samples[0].sample
        self._positions = {facts.sample: position for position, facts in enumerate(samples)}
        self._admitter = annotations.Admitter(_names_of_twin_classes(twins))
        self._known: dict[tuple[Wanted, Sample], Guesses] = {}

    def guesses(self, wanted: Wanted, sample: Sample) -> Guesses:
        if (wanted, sample) not in self._known:
            stated, guessed = self.stated(wanted, sample), self._guess(wanted, self._near(sample))
            if stated and not wanted.types:
                guessed = [guess for guess in guessed if guess.kind in {one.kind for one in stated}]
            # Leaving the parameter out tries its default, so that value comes last.
            guessed.sort(key=lambda guess: guess.values == (wanted.default,))
            found = stated + guessed
            self._known[wanted, sample] = _by_kind(found + _several(found) if wanted.is_variadic else found)
        return self._known[wanted, sample]

    def stated(self, wanted: Wanted, sample: Sample) -> list[Guess]:
        """Return the parameter's values in the probe's ARGUMENTS."""
        listed = next((self._arguments[name] for name in wanted.names if name in self._arguments), [])
        return [guess for value in listed for guess in self.from_table(value, sample)]

    def from_table(self, value: Value, sample: Sample) -> list[Guess]:
        """Return the guesses for a value in the probe's ARGUMENTS or CALLS.

        A `NewInstance(None)` in it is filled from this sample and, in a second guess, from the next of its shape.
        """
        own, *others = self._near(sample)
        choices = [own]
        if NewInstance(None) in value.holds(NewInstance):
            choices += [other for other in others if other.shape == own.shape][:1]
        return [Guess.of(_with_sample(value, facts.sample).data, STATED, is_likely=True) for facts in choices]

    def _near(self, sample: Sample) -> list[SampleFacts]:
        """Return the sample and those that follow it, which its further instances are made from."""
        start, count = self._positions[sample], len(self._samples)
        return [self._samples[position % count] for position in range(start, start + min(count, _NEAR_SAMPLES))]

    def _guess(self, wanted: Wanted, near: list[SampleFacts]) -> list[Guess]:
        sample, name = near[0], wanted.names[0].lower().strip("_")
        common: list[Any]
        if (only := general.restricted(name)) is not None:
            likely, common = list(only), []
        elif sample.is_array:
            likely, common = _for_an_array(name, wanted, near)
        else:
            likely, common = _for_any_class(name, wanted, near)
        if wanted.is_primary and not likely and (primary := self._primary_operands(wanted, near)):
            return [Guess.of(data, TYPED if wanted.types else UNTYPED, is_likely=True) for data in primary]
        if wanted.types:
            admitted = self._admitted(wanted.types, likely, common, sample.is_array)
            # An array library may have its own class for a size, which only the parameter's name explains.
            if any(guess.values[0].data is not None for guess in admitted) or not isinstance(sample.sample, Array):
                return admitted
        found = [Guess.of(data, UNTYPED, is_likely=True) for data in likely] + [
            Guess.of(data, UNTYPED) for data in common
        ]
        return _like_the_default(
            found, wanted.default, may_be_ignored=sample.is_array and not (likely or wanted.is_required)
        )

    def _primary_operands(self, wanted: Wanted, near: list[SampleFacts]) -> list[Any]:
        # A library may have its own protocol for a list of arrays.
        types = [one for one in wanted.types if not any(each.name.endswith("Sequence") for each in one.alternatives)]
        operands = by_name.primary_operands(near[0], near)
        if wanted.types:
            operands += [[], 2, -1.5]
        return [data for data in operands if all(self._admitter.admits(expected, data) for expected in types)]

    def _admitted(self, types: Sequence[Type], likely: list[Any], common: list[Any], is_array: bool) -> list[Guess]:
        def fitting(candidates: list[Any]) -> list[Any]:
            return [data for data in candidates if all(self._admitter.admits(expected, data) for expected in types)]

        made = [data for expected in types for data in self._admitter.examples(expected, likely + common)]
        first, second = fitting(likely), fitting(made + common)
        if is_array and first:
            # The name has said what suits, so the annotation adds only its literals and its floats.
            second = [data for data in second if type(data) in (str, float, type(None))]
        if is_array and any(type(data) is int for data in second):
            # Where any number will do, these make odd examples and show little.
            second = [data for data in second if not isinstance(data, bool | complex)]
        literals = {each.name for expected in types for each in expected.alternatives if each.kind == "literal"}
        found = [Guess.of(data, TYPED, is_likely=True) for data in first] + [Guess.of(data, TYPED) for data in second]
        return [guess._replace(kind="literal") if guess.values[0].text in literals else guess for guess in found]


def _names_of_twin_classes(twins: Twins) -> set[str] | None:
    """Return the names under which an annotation may ask for a twin, or None if the twins are modules."""
    classes = [surface for surface in (twins.left, twins.right) if surface.kind == "class"]
    names = {name for surface in classes for name in (surface.name.rpartition(".")[2], *surface.lineage)}
    # Such as NumPy's `_SupportsArray`, which any array fits.
    protocols = (name for surface in classes for name, facts in (surface.classes or {}).items() if facts.is_structural)
    names.update(name for name in protocols if name.lower().endswith(("array", "tensor")))
    return names if classes else None


def _with_sample(value: Value, sample: Sample) -> Value:
    return value.mapped(lambda leaf: NewInstance(sample) if type(leaf) is NewInstance and not leaf.sample else leaf)


def _for_any_class(name: str, wanted: Wanted, near: list[SampleFacts]) -> tuple[list[Any], list[Any]]:
    """Return the likely values, and the others."""
    sample = near[0]
    named = by_name.likely(name, sample, near) if sample.shape else None
    examples = general.around(value.data for value in wanted.examples)
    by_default = general.around([wanted.default.data]) if wanted.default else []
    return [*(named or []), *general.likely(name, sample, near), *examples], by_default + general.common(sample, near)


def _for_an_array(name: str, wanted: Wanted, near: list[SampleFacts]) -> tuple[list[Any], list[Any]]:
    """Return the likely values, and the others."""
    sample = near[0]
    examples = [
        value.data for value in wanted.examples if type(value.data) is not int or abs(value.data) <= _LONGEST_AXIS
    ]
    likely = (by_name.likely(name, sample, near) or []) + [data for data in examples if isinstance(data, bool)]
    if wanted.types:
        by_default = general.around([wanted.default.data]) if wanted.default else []
        return likely, [*by_name.common(sample, near), *by_default, *general.around(examples), Function("abs")]
    if likely:
        return likely, general.around(examples)
    return [], by_name.operands_and_numbers(sample, near) + general.around(examples)


def _like_the_default(found: list[Guess], default: Value | None, may_be_ignored: bool) -> list[Guess]:
    """With no annotation, a default other than None tells the type."""
    data = default.data if default else None
    if isinstance(data, bool):
        return [Guess.of(flag, TYPED, is_likely=True) for flag in (not data, data)]
    if isinstance(data, int | float | str | bytes):
        types = {type(data), type(None), int if isinstance(data, float) else type(data)}
        return [guess for guess in found if type(guess.values[0].data) in types]
    return [*found, SENSELESS] if may_be_ignored else found


def _several(singles: list[Guess]) -> list[Guess]:
    """Return guesses that fill `*args` with two or three arguments."""
    found: list[Guess] = []
    for guesses in _by_kind(guess for guess in singles if guess is not SENSELESS).values():
        # With too few of a kind, as of instances that are like the sample, they are used again.
        repeated = guesses * 3 if guesses[0].has_instances else guesses
        runs = [
            repeated[start : start + count]
            for start, count in ((0, 2), (1, 2), (0, 3))
            if len(repeated) >= start + count
        ]
        found += map(spread, runs)
    for guess in singles:
        if guess.kind == kind_of((0,)) and guess.is_likely:
            found.append(spread([Guess.of(number, guess.origin, is_likely=True) for number in guess.values[0].data]))
    return found


def _by_kind(guesses: Iterable[Guess]) -> Guesses:
    kinds: Guesses = {}
    seen = set()
    for guess in guesses:
        if guess.values not in seen:
            seen.add(guess.values)
            kinds.setdefault(guess.kind, []).append(guess)
    return kinds
