"""Values for a parameter of any class: from the sample, from the parameter's name, and from a small pool."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from attrcheck.behaviour.inputs.guess import SampleFacts
from attrcheck.worker.scenarios.values import FUNCTIONS, Given, NewInstance, Value, spell

# 2 comes before 1 and 0, which leave a product or a sum as it was.
_INTEGERS = (2, 1, 0, -1, 3, -2, 5, 10, -7, 100)
_STRINGS = ("a", "", " ", "b", "ab", "1", "A b", "x, y", "a/b.c", "é\n")
_POOL: tuple[Any, ...] = (
    *_INTEGERS,
    *_STRINGS,
    *(0.5, -1.5, 0.0, 2.0, 1e-9, 1234.5678),
    *(None, True, False),
    *([1, 2], [], [0], [3, 1, 1], ["a", "b"], [("a", 1), ("b", 2)], (1, 2), (), {"a": 1}, {}, {1, 2}, b"a"),
    *(b"", b"x\ny", bytearray(b"abc")),
    *(slice(1, None), slice(None, 2), slice(None, None, -1), slice(1, -1), slice(None, None, 2), slice(0, 0)),
    *(slice(None), slice(-2, None), slice(3, 0, -2)),
    *FUNCTIONS,
)
_CONTAINERS = (list, tuple, set, dict)
_MAX_ELEMENTS, _MAX_TEXT = 8, 80
_MAX_NUMBER = 2000  # A larger one would be slow as a count or a power.
# A guess must not lead a call out of the scratch folder.
_LEAVES_THE_FOLDER = re.compile(r"\s*([/\\~]|\.\.|[A-Za-z]:[/\\]|\w+://)")
# Values for parameters whose names say that a free guess could do harm, or take long.
_BY_NAME = {
    re.compile(r"(.*_)?(pid|pgid|fd|fileno|signum|sig|signal|host|hostname|port|cmd|command)"): (),
    re.compile(r"(.*_)?(timeout|delay|sleep|wait|interval|duration|secs|seconds)"): (0, 0.001),
    re.compile(r"(.*_)?(file|filename|filepath|fname|dir|dirname|directory|folder|fp)"): ("a", "b.txt"),
}
_USUAL_TYPES = {
    re.compile(r"n|i|j|(.*_)?(count|size|times|width|length|limit|index|idx|pos|start|stop|end|step|offset)"): int,
    re.compile(r"(.*_)?(text|string|s|sep|separator|prefix|suffix|name|chars?|pattern|fmt|spec)"): str,
}


def restricted(name: str) -> Sequence[Any] | None:
    """Return the only values to try for a parameter of this name, if there is such a limit."""
    return next((allowed for pattern, allowed in _BY_NAME.items() if pattern.fullmatch(name)), None)


def likely(name: str, sample: SampleFacts, samples: Sequence[SampleFacts]) -> list[Any]:
    """Return the other instances, what the sample holds, and its length from both ends."""
    operands = [NewInstance(other.sample) for other in (*samples[1:], sample)]
    elements = _elements(sample)
    lengths = [near for length in _lengths(sample) for near in (length, length - 1, length + 1, -length, -length - 1)]
    pieces = [piece for element in elements[:3] if isinstance(element, str) for piece in _pieces(element)]
    found = [*operands, *elements, *harmless([*pieces, *lengths])]
    usual = next((cls for pattern, cls in _USUAL_TYPES.items() if pattern.fullmatch(name)), None)
    return [data for data in (*_INTEGERS[:4], *_STRINGS[:3], *found) if type(data) is usual] + found


def common(sample: SampleFacts, samples: Sequence[SampleFacts]) -> list[Any]:
    """Return the pool, the samples as they are written, and collections of the sample's elements."""
    written = [_written(other) for other in (sample, *samples)]
    elements = [element for element in _elements(sample) if isinstance(element, int | float | str)]
    numbers = [element for element in elements if not isinstance(element, str)]
    beyond = [min(numbers) - 1, max(numbers) + 1] if numbers else []
    collected = [elements[:2], elements[-1:], {elements[0]: 2}, set(elements[:2])] if elements else []
    two_instances = [NewInstance(sample.sample), NewInstance(samples[-1].sample)]
    return [*_POOL, *harmless([*written, *beyond]), *collected, two_instances]


def around(constants: Iterable[Any]) -> list[Any]:
    """Return the constants, and the numbers next to each integer."""
    found = []
    for constant in constants:
        found += [constant, constant + 1, constant - 1] if type(constant) is int else [constant]
    return harmless(found)


def harmless(guesses: Iterable[Any]) -> list[Any]:
    """Leave out paths that lead elsewhere, and large numbers."""
    return list(filter(_is_harmless, guesses))


def _is_harmless(data: Any) -> bool:
    if type(data) is Given:
        return data.cls == "builtins.function" or not data.may_hold_a_path
    if isinstance(data, str | bytes):
        return not _LEAVES_THE_FOLDER.match(os.fsdecode(data))
    if type(data) in _CONTAINERS:
        return all(isinstance(item, int | float) or _is_harmless(item) for item in _contents(data))
    return not (isinstance(data, int | float) and abs(data) > _MAX_NUMBER)


def _written(sample: SampleFacts) -> Any:
    return sample.sample.data if isinstance(sample.sample, Value) else None


def _contents(container: Any) -> list[Any]:
    if type(container) is dict:
        return [*container, *container.values()]
    return sorted(container, key=spell) if type(container) is set else list(container)


def _elements(sample: SampleFacts) -> list[Any]:
    whole = _written(sample)
    written = list(sample.first_items) if type(whole) is Given and sample.first_items else list(_two_levels(whole))
    found = harmless([*_spread_out(written), *_spread_out(list(sample.leaves))])
    return [data for data in found if len(spell(data)) <= _MAX_TEXT and type(data) not in (bool, type(None))]


def _two_levels(data: Any) -> Iterator[Any]:
    """Yield a container's items and then theirs, or the data itself if it is no container."""
    if type(data) not in _CONTAINERS:
        yield data
        return
    items = _contents(data)
    yield from items
    for item in items:
        if type(item) in _CONTAINERS:
            yield from _contents(item)


def _spread_out(items: list[Any]) -> list[Any]:
    """Return a few distinct items, from the start, the middle and the end."""
    distinct = list({spell(item): item for item in items}.values())
    if len(distinct) <= _MAX_ELEMENTS:
        return distinct
    return [distinct[step * (len(distinct) - 1) // (_MAX_ELEMENTS - 1)] for step in range(_MAX_ELEMENTS)]


def _pieces(text: str) -> list[str]:
    marks = list(dict.fromkeys(re.findall(r"\W", text)))
    words = re.findall(r"\w+", text)
    pieces = [text[:1], text[-1:], text[:2], text[1:3], text[-2:], *words[:1], *words[-1:], *marks[:3], text.swapcase()]
    return [piece for piece in pieces if piece]


def _lengths(sample: SampleFacts) -> list[int]:
    data = _written(sample)
    written = len(data) if type(data) in (*_CONTAINERS, str, bytes) else None
    return [length for length in dict.fromkeys((sample.length, written)) if length is not None]
