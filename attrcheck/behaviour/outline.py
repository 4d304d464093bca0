"""What the checker knows of a probe: its tables, as the worker spells them, and what each sample holds."""

import ast
import math
from typing import Any, NamedTuple

from attrcheck.rules.behaviour import values


class Outline(NamedTuple):
    """A probe's tables. Each value is `{"text": an expression, "kind": its class}`."""

    samples: list[dict[str, Any]]
    arguments: dict[str, list[dict[str, str]]]
    calls: dict[str, list[list[dict[str, str]]]]
    skip: dict[str, str]
    settled: list[str]  # the keys of SETTLE
    hooks: list[str]  # which of `settle` and `start` it has
    file: str
    forks: bool
    places: dict[str, str]  # where the probe holds each value that is no literal

    @property
    def has_settle(self) -> bool:
        return "settle" in self.hooks

    @property
    def sample_texts(self) -> list[str]:
        return [sample["text"] for sample in self.samples]


class Sample(NamedTuple):
    """One sample, and the instance that it makes."""

    text: str
    parts: tuple[dict[str, str], ...]  # the sample itself, then its first items
    state: Any  # of a new left instance, in plain form
    shape: tuple[int, ...] | None = None
    dtype: str = ""
    is_array: bool = False  # else it may still be an object that has a shape

    @property
    def size(self) -> int:
        return math.prod(self.shape or ())


def describe_samples(outline: Outline, states: dict[str, Any]) -> dict[str, Sample]:
    samples = {}
    for each in outline.samples:
        state = states[each["text"]]
        array = array_in(state) if outline.has_settle or values.kind(state) == "array" else None
        shape, dtype = (tuple(array["shape"]), array["type"]) if array else (_shape_field(state), "")
        samples[each["text"]] = Sample(each["text"], tuple(each["parts"]), state, shape, dtype, bool(array))
    return samples


def _shape_field(state: Any) -> tuple[int, ...] | None:
    field: Any = values.parts(state).get("shape")
    lengths = field["value"] if values.kind(field) == "items" else None
    return tuple(lengths) if lengths and all(type(each) is int for each in lengths) else None


def array_in(value: Any) -> Any:
    """Return the value if it is an array, or the array that `settle` has put in a dict beside its metadata."""
    held = [pair["value"][1] for pair in values.parts(value).values()] if values.kind(value) == "items" else [value]
    arrays = [each for each in held if values.kind(each) == "array"]
    return arrays[0] if len(arrays) == 1 else None


def literal(text: str) -> Any:
    """Return what the text spells, or `NotImplemented` if it is no literal."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return NotImplemented
