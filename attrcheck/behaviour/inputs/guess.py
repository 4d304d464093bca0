"""What is known of a parameter and of a sample, and a guess at what to pass."""

import math
import re
from typing import Any, NamedTuple

from attrcheck.model.surface import Type
from attrcheck.worker.execute.messages import Baseline
from attrcheck.worker.scenarios.values import Dtype, Function, Given, IteratorOver, NewInstance, Sample, Value

_SEVERAL = re.compile(r"\w*([^s]s|list|tup|seq|subscript|index|key)")
STATED, TYPED, UNTYPED = "stated", "typed", "untyped"  # by the probe; from an annotation; from neither


class Wanted(NamedTuple):
    """What is known of a parameter."""

    names: tuple[str, ...]  # on the left twin, then on the right
    types: tuple[Type, ...] = ()  # each twin's annotation, where it says something
    default: Value | None = None  # if it is a literal
    is_variadic: bool = False
    is_required: bool = False
    examples: tuple[Value, ...] = ()  # the constants in the member's code, or what reading an attribute gave
    is_primary: bool = False  # it is the first of a function of arrays, and so takes the sample itself

    @property
    def asks_for_several_arrays(self) -> bool:
        """Whether its name or its annotation says so. Any other may take a list only by making one array of it."""
        alternatives = (each.name.rpartition(".")[2] for expected in self.types for each in expected.alternatives)
        return bool(_SEVERAL.fullmatch(self.names[0])) or not {"Sequence", "Iterable", "list", "tuple"}.isdisjoint(
            alternatives
        )


class SampleFacts(NamedTuple):
    """One sample, and what the left twin's instance of it is like."""

    sample: Sample
    first_items: tuple[Any, ...] = ()  # of a sample that is no literal as a whole
    leaves: tuple[Any, ...] = ()  # the first numbers and strings that the instance holds
    length: int | None = None
    shape: tuple[int, ...] | None = None
    dtype: str = ""  # empty unless it is an array, though it may still be an object that has a shape
    fresh: Baseline | None = None  # of the instance before any step

    @property
    def is_array(self) -> bool:
        return bool(self.dtype)

    @property
    def size(self) -> int:
        return math.prod(self.shape or ())


class Guess(NamedTuple):
    """What is passed for one parameter."""

    values: tuple[Value, ...]  # one argument, or several for `*args`
    kind: str  # a member that rejects one value of a kind for its type will reject the rest
    origin: str = UNTYPED
    is_likely: bool = False  # it comes from the sample, or suits the parameter's name
    has_instances: bool = False

    @classmethod
    def of(cls, data: Any, origin: str, is_likely: bool = False) -> "Guess":
        value = Value(data)
        return cls((value,), kind_of(data), origin, is_likely, bool(value.holds(NewInstance)))

    @property
    def is_wild(self) -> bool:
        """Whether nothing speaks for it: no annotation, no name, and not the sample."""
        return self.origin == UNTYPED and not self.is_likely and type(self.values[0].data) is not int

    @property
    def is_required(self) -> bool:
        """Whether it is tried whatever the budget: it is a flag, a literal or no axes, or the probe states it."""
        is_empty_list_of_axes = self.kind in ("tuple", "list") and self.is_likely
        is_flag = self.kind == "bool" and not self.is_wild
        return self.origin == STATED or self.kind == "literal" or is_flag or is_empty_list_of_axes


# No array method has a use for it. One that accepts it ignores the parameter, and guesses for that mean nothing.
SENSELESS = Guess((Value({"": ""}),), "senseless")


def spread(guesses: list[Guess]) -> Guess:
    """Join guesses into one that fills `*args`."""
    values = tuple(value for guess in guesses for value in guess.values)
    return guesses[0]._replace(values=values, kind=f"{len(values)} of {guesses[0].kind}")


def kind_of(data: Any) -> str:
    if type(data) is NewInstance:
        return data.kind
    if type(data) is Given:
        return data.cls.removeprefix("builtins.")
    if type(data) in (list, tuple) and data:
        # A tuple of unlike things is an index, and each mixture has code of its own.
        kinds = dict.fromkeys(
            kind_of(item).removeprefix("negative ") for item in (data if type(data) is tuple else data[:1])
        )
        return f"{type(data).__name__} of {' and '.join(kinds)}"
    if type(data) in (int, float) and data < 0:
        return f"negative {type(data).__name__}"  # It counts from the end or turns a sign, and so has code of its own.
    return {Dtype: "dtype", Function: "function", IteratorOver: "iterator"}.get(type(data), type(data).__name__)


def is_sequence(data: Any) -> bool:
    """Whether it is a plain list or tuple. The placeholders are named tuples, and are neither."""
    return type(data) in (list, tuple)
