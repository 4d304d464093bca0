"""All the values to try for one parameter on one sample, sorted into kinds."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from attrcheck.behaviour.explore.guesses import annotations, arrays, general
from attrcheck.behaviour.explore.guesses.value import STATED, TYPED, UNTYPED, Value, kind_of, spread, value_of
from attrcheck.behaviour.prepare.outline import Outline, Sample, literal
from attrcheck.model.surface import Type
from attrcheck.model.twins import Twins

Candidates = dict[str, list[Value]]  # by kind; the likeliest kinds and values come first
# No array method has a use for it. One that accepts it ignores the parameter, and guesses for that mean nothing.
SENSELESS = Value(("{'': ''}",), "senseless")
_NEAR_SAMPLES, _LONGEST = 24, 8


class Wanted(NamedTuple):
    """What is known of a parameter."""

    names: tuple[str, ...]  # on the left twin, then on the right
    types: tuple[Type, ...] = ()  # each twin's annotation, where it says something
    default: str | None = None
    is_variadic: bool = False
    examples: tuple[str, ...] = ()  # as literals: the constants in the member's code, or what a read gave
    is_subject: bool = False  # it is the first of a function of arrays, and so takes the sample itself


class Guesser:
    def __init__(self, twins: Twins, outline: Outline, samples: dict[str, Sample]) -> None:
        self.samples = samples
        self._outline = outline
        self._listed = list(samples.values())
        self._positions = {text: at for at, text in enumerate(samples)}
        classes = [each for each in (twins.left, twins.right) if each.kind == "class"]
        own = {name for each in classes for name in (each.name.rpartition(".")[2], *each.lineage)}
        # Such as NumPy's `_SupportsArray`, which any array fits.
        protocols = (name for each in classes for name, facts in (each.classes or {}).items() if facts.is_structural)
        own |= {name for name in protocols if name.lower().endswith(("array", "tensor"))}
        self._admitter = annotations.Admitter(own if classes else None)
        self._known: dict[tuple[Wanted, str], Candidates] = {}

    def candidates(self, wanted: Wanted, sample: str) -> Candidates:
        if (wanted, sample) not in self._known:
            stated = self.stated(wanted, sample)
            guessed = self._guess(wanted, self.samples[sample])
            if stated and not wanted.types:
                guessed = [each for each in guessed if each.kind in {value.kind for value in stated}]
            # Leaving the parameter out tries its default, so that value comes last.
            guessed.sort(key=lambda each: each.texts == (wanted.default,))
            found = [*stated, *guessed]
            self._known[wanted, sample] = _by_kind(found + (_several(found) if wanted.is_variadic else []))
        return self._known[wanted, sample]

    def stated(self, wanted: Wanted, sample: str) -> list[Value]:
        """Return the parameter's values in the probe's ARGUMENTS."""
        listed = next((self._outline.arguments[name] for name in wanted.names if name in self._outline.arguments), [])
        return [value for each in listed for value in self.from_table(each, sample)]

    def from_table(self, entry: dict[str, Any], sample: str) -> list[Value]:
        """Instances that the value leaves open come from the same sample, and from the next one of its shape."""
        data, operands = literal(entry["text"]), entry.get("operands", ())
        kind = entry["kind"].removeprefix("builtins.") if data is NotImplemented else kind_of(data)
        others = [each.text for each in self._near(sample)[1:] if each.shape == self.samples[sample].shape]
        return [
            Value((entry["text"],), kind, tuple(own or each for own in operands), STATED, True)
            for each in (sample, *others[: "" in operands])
        ]

    def _near(self, sample: str) -> list[Sample]:
        """Return the sample and those that follow it, which its further instances are made from."""
        at, count = self._positions[sample], len(self._listed)
        return [self._listed[each % count] for each in range(at, at + min(count, _NEAR_SAMPLES))]

    def _guess(self, wanted: Wanted, sample: Sample) -> list[Value]:
        near, name = self._near(sample.text), wanted.names[0].lower().strip("_")
        default = NotImplemented if wanted.default is None else literal(wanted.default)
        examples = [each for each in map(literal, wanted.examples) if each is not NotImplemented]
        # As a length, a large number would make a huge array.
        examples = [each for each in examples if not (sample.is_array and type(each) is int and abs(each) > _LONGEST)]
        by_default = general.around([default]) if default is not NotImplemented else []
        if (only := general.restricted(name)) is not None:
            likely, common = list(only), []
        elif not sample.is_array:
            named = arrays.likely(name, sample, near) if sample.shape else None
            likely = (named or []) + general.likely(name, sample, near) + general.around(examples)
            common = by_default + general.common(sample, near)
        else:
            named = arrays.likely(name, sample, near)
            likely = (named or []) + [each for each in examples if isinstance(each, bool)]
            common = [
                *arrays.common(sample, near),
                *by_default,
                *general.around(examples),
                *general.FUNCTIONS[1:2],
            ]
            if not wanted.types:
                common = general.around(examples) + ([] if likely else arrays.operands_and_numbers(sample, near))
        if wanted.is_subject and not likely:
            likely, common = arrays.subjects(sample, near), common if wanted.types else []
            # A library may have its own protocol for a list of arrays.
            typed = [
                one for one in wanted.types if not any(each.name.endswith("Sequence") for each in one.alternatives)
            ]
            likely = [each for each in likely if all(self._admitter.admits(one, each) for one in typed)]
            if likely:
                return [value_of(each, TYPED if wanted.types else UNTYPED, True) for each in likely]
        if wanted.types:
            admitted = self._admitted(wanted.types, likely, common, is_array=sample.is_array)
            # An array library may have its own class for a size, which only the parameter's name explains.
            if admitted or not (self._outline.library and likely):
                return admitted
        found = [value_of(each, UNTYPED, True) for each in likely] + [value_of(each, UNTYPED) for each in common]
        return _like_default(found, default, may_be_ignored=sample.is_array and not likely)

    def _admitted(self, types: Sequence[Type], likely: list[Any], common: list[Any], is_array: bool) -> list[Value]:
        made = [each for expected in types for each in self._admitter.examples(expected, likely + common)]
        first, second = (
            [each for each in listed if all(self._admitter.admits(expected, each) for expected in types)]
            for listed in (likely, made + common)
        )
        if is_array and first:
            # The name has said what suits, so the annotation adds only its literals.
            second = [each for each in second if isinstance(each, str) or each is None]
        if is_array and any(type(each) is int for each in second):
            # Where any number will do, these make odd examples and show little.
            second = [each for each in second if not isinstance(each, bool | complex)]
        literals = {each.name for expected in types for each in expected.alternatives if each.kind == "literal"}
        found = [value_of(each, TYPED, True) for each in first] + [value_of(each, TYPED) for each in second]
        return [each._replace(kind="literal") if each.texts[0] in literals else each for each in found]


def _like_default(found: list[Value], default: Any, may_be_ignored: bool) -> list[Value]:
    """With no annotation, a default other than None tells the type."""
    if isinstance(default, bool):
        return [value_of(each, TYPED, True) for each in (not default, default)]
    if isinstance(default, int | float):
        kinds = ("int", "float") if isinstance(default, float) else ("int",)
        return [each for each in found if each.kind in (*kinds, "NoneType")]
    if isinstance(default, str | bytes):
        return [each for each in found if each.kind in (kind_of(default), "NoneType")]
    return [*found, SENSELESS] if may_be_ignored else found


def _several(singles: list[Value]) -> list[Value]:
    """Return values that fill `*args` with two or more arguments."""
    found = []
    for values in _by_kind(each for each in singles if each is not SENSELESS).values():
        found += [
            spread(values[at : at + count]) for at, count in ((0, 2), (1, 2), (0, 3)) if len(values) >= at + count
        ]
    for each in singles:
        if each.kind == "tuple of int" and each.is_likely:
            found.append(spread([value_of(number, each.origin, True) for number in literal(each.texts[0])]))
    return found


def _by_kind(values: Iterable[Value]) -> Candidates:
    distinct: dict[object, Value] = {}
    for value in values:
        distinct.setdefault(value.identity, value)
    kinds: Candidates = {}
    for value in distinct.values():
        kinds.setdefault(value.kind, []).append(value)
    return kinds
