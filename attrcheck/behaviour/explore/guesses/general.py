"""Values for a parameter of any class: from the sample, from the parameter's name, and from a small pool."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from attrcheck.behaviour.explore.guesses.annotations import FUNCTION
from attrcheck.behaviour.explore.guesses.value import Operand, Source
from attrcheck.behaviour.prepare.outline import Sample, literal
from attrcheck.worker.execute.expressions import LAMBDAS

FUNCTIONS = tuple(Source(text, FUNCTION) for text in ("str", "abs", *LAMBDAS))
# 2 comes before 1 and 0, which leave a product or a sum as it was.
_POOL = (
    *(2, 1, 0, -1, 3, -2, 5, 10, -7, 100),
    *("a", "", " ", "b", "ab", "1", "A b", "x, y", "a/b.c", "é\n"),
    *(0.5, -1.5, 0.0, 2.0, 1e-9, 1234.5678),
    *(None, True, False),
    *([1, 2], [], [0], [3, 1, 1], ["a", "b"], [("a", 1), ("b", 2)], (1, 2), (), {"a": 1}, {}, {1, 2}, b"a"),
    *(b"", b"x\ny", bytearray(b"abc")),
    *(slice(1, None), slice(None, 2), slice(None, None, -1), slice(1, -1), slice(None, None, 2), slice(0, 0)),
    *(slice(None), slice(-2, None), slice(3, 0, -2)),
    *FUNCTIONS,
)
_MAX_ELEMENTS, _MAX_TEXT, _MAX_NUMBER = 8, 80, 2000
# A guess must not lead a call out of the scratch folder.
_LEAVES_THE_FOLDER = re.compile(r"\s*([/\\~]|\.\.|[A-Za-z]:[/\\]|\w+://)")
# One of the probe's own values that is a path or holds one. The worker hides the text of one in the project: `<str>`.
_NAMES_A_PATH = re.compile(r"Path\b|['\"]([/~]|\.\.|[A-Za-z]:[/\\])|<(str|bytes|list|tuple|dict|set)>|\.\.\. #")
# Values for parameters whose names say that a free guess could do harm, or take long.
_BY_NAME = {
    re.compile(r"(.*_)?(pid|pgid|fd|fileno|signum|sig|signal|host|hostname|port|cmd|command)"): (),
    re.compile(r"(.*_)?(timeout|delay|sleep|wait|interval|duration|secs|seconds)"): (0, 0.001),
    re.compile(r"(.*_)?(file|filename|filepath|fname|dir|dirname|directory|folder|fp)"): ("a", "b.txt"),
}
_USUAL_KINDS = {
    re.compile(r"n|i|j|(.*_)?(count|size|times|width|length|limit|index|idx|pos|start|stop|end|step|offset)"): int,
    re.compile(r"(.*_)?(text|string|s|sep|separator|prefix|suffix|name|chars?|pattern|fmt|spec)"): str,
}


def restricted(name: str) -> Sequence[Any] | None:
    """Return the only values to try for a parameter of this name, if there is such a limit."""
    return next((allowed for pattern, allowed in _BY_NAME.items() if pattern.fullmatch(name)), None)


def likely(name: str, sample: Sample, samples: Sequence[Sample]) -> list[Any]:
    """Return the other instances, what the sample holds, and its length from both ends."""
    operands = [Operand(each.text) for each in (*samples[1:], sample)]
    elements = _elements(sample)
    lengths = [each for length in _lengths(sample) for each in (length, length - 1, length + 1, -length, -length - 1)]
    pieces = [piece for each in elements[:3] if isinstance(each, str) for piece in _pieces(each)]
    found = [*operands, *elements, *harmless([*pieces, *lengths])]
    usual = next((cls for pattern, cls in _USUAL_KINDS.items() if pattern.fullmatch(name)), None)
    return [each for each in (*_POOL[:4], *_POOL[10:13], *found) if type(each) is usual] + found


def common(sample: Sample, samples: Sequence[Sample]) -> list[Any]:
    """Return the pool, the samples as they are written, and collections of the sample's elements."""
    written = [_part(each.parts[0]) for each in (sample, *samples)]
    elements = [each for each in _elements(sample) if isinstance(each, int | float | str)]
    numbers = [each for each in elements if not isinstance(each, str | bool)]
    beyond = [min(numbers) - 1, max(numbers) + 1] if numbers else []
    collected = [elements[:2], elements[-1:], {elements[0]: 2}, set(elements[:2])] if elements else []
    return [*_POOL, *harmless([*written, *beyond]), *collected, [Operand(sample.text), Operand(samples[-1].text)]]


def around(constants: Iterable[Any]) -> list[Any]:
    """Return the constants, and the numbers next to each integer."""
    near = [[each, each + 1, each - 1] if type(each) is int else [each] for each in constants]
    return harmless(value for group in near for value in group)


def harmless(guesses: Iterable[Any]) -> list[Any]:
    """Leave out paths that lead elsewhere, and numbers so large that they would be slow as a count or a power."""
    return list(filter(_is_harmless, guesses))


def _is_harmless(guess: Any) -> bool:
    if isinstance(guess, Source):
        return guess.cls == FUNCTION or not _NAMES_A_PATH.search(f"{guess.cls} {guess.text}")
    if isinstance(guess, str | bytes):
        return not _LEAVES_THE_FOLDER.match(os.fsdecode(guess))
    if isinstance(guess, list | tuple | set | dict):
        items = [*guess, *guess.values()] if isinstance(guess, dict) else guess
        return all(isinstance(each, int | float) or _is_harmless(each) for each in items)
    return not (isinstance(guess, int | float) and abs(guess) > _MAX_NUMBER)


def _part(part: dict[str, str]) -> Any:
    data = literal(part["text"])
    return Source(part["text"], part["kind"]) if data is NotImplemented else data


def _elements(sample: Sample) -> list[Any]:
    whole, *first = map(_part, sample.parts)
    written = first if isinstance(whole, Source) and first else list(_items(whole, 2))
    found = harmless([*_spread_out(written), *_spread_out(list(sample.leaves))])
    return [each for each in found if len(repr(each)) <= _MAX_TEXT and not isinstance(each, bool) and each is not None]


def _items(data: Any, depth: int) -> Iterator[Any]:
    if not isinstance(data, list | tuple | set | dict) or not depth:
        yield data
        return
    items = [*data, *data.values()] if isinstance(data, dict) else sorted(data, key=repr) if type(data) is set else data
    yield from items
    for item in items:
        if isinstance(item, list | tuple | dict):
            yield from _items(item, depth - 1)


def _spread_out(items: list[Any]) -> list[Any]:
    """Return a few distinct items, from the start, the middle and the end."""
    distinct = list({repr(each): each for each in items}.values())
    if len(distinct) <= _MAX_ELEMENTS:
        return distinct
    return [distinct[at * (len(distinct) - 1) // (_MAX_ELEMENTS - 1)] for at in range(_MAX_ELEMENTS)]


def _pieces(text: str) -> list[str]:
    marks = list(dict.fromkeys(re.findall(r"\W", text)))
    words = re.findall(r"\w+", text)
    pieces = [text[:1], text[-1:], text[:2], text[1:3], text[-2:], *words[:1], *words[-1:], *marks[:3], text.swapcase()]
    return [each for each in pieces if each]


def _lengths(sample: Sample) -> list[int]:
    data = literal(sample.text)
    written = len(data) if isinstance(data, list | tuple | dict | set | str | bytes) else None
    return [each for each in dict.fromkeys((sample.length, written)) if each is not None]
