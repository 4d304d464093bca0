"""How two twins' paths differ, and the patterns that say so."""

import functools
import itertools
import re
from collections.abc import Iterator

from attrcheck.discovery import paths
from attrcheck.model.pair import TwinPattern
from attrcheck.patterns import WORD

Modules = tuple[list[str], list[str]]  # the parts of the left pattern's module path, and of the right's
ASYNC_WORDS = frozenset(["async", "asyncio", "asynchronous", "aio", "anyio", "trio", "curio", "nonblocking"])
SYNC_WORDS = frozenset(["sync", "synchronous"])
_MARKS = ASYNC_WORDS | SYNC_WORDS
# `AsyncIO` is one word, and `asyncresolver` is two.
_PIECE = re.compile(rf"AsyncIO|AnyIO|NonBlocking|AIO|(?<![^\W_])async(?!io|hronous)(?=[a-z]{{4}})|{WORD}|_")


def pieces(name: str) -> list[str]:
    """Split a name into its words and underscores."""
    return _PIECE.findall(name)


@functools.cache
def lower_words(name: str) -> tuple[str, ...]:
    return tuple(piece.lower() for piece in pieces(name) if piece != "_")


@functools.cache
def unmarked(name: str) -> tuple[str, ...]:
    """The words of a name, less those that say sync or async."""
    return tuple(word for word in lower_words(name) if word not in _MARKS)


@functools.cache
def asynchrony(path: str) -> int:
    """How many of the path's words say async, less how many say sync."""
    return sum((word in ASYNC_WORDS) - (word in SYNC_WORDS) for word in lower_words(path))


def patterns(package: str, left: str, right: str) -> Iterator[TwinPattern]:
    """Yield the patterns, general and narrow, that join the two paths."""
    *left_modules, left_name = left.removeprefix(package + ".").split(".")
    *right_modules, right_name = right.removeprefix(package + ".").split(".")
    names = _names(left_name, right_name)
    modules = [*_general_modules(left_modules, right_modules)] if names else []
    for module, name in itertools.product(
        modules or [(left_modules, right_modules)], names or [(left_name, right_name)]
    ):
        one, other = (".".join([package, *module[side], name[side]]) for side in (0, 1))
        try:
            pattern = paths.facing(paths.parse(one), other)
        except ValueError:
            continue
        both = paths.sides(pattern)
        if both[1].respell(right, both[0]) == left or both[0].respell(left, both[1]) == right:
            yield pattern


def is_marked_only(pattern: TwinPattern) -> bool:
    """Whether all that its two sides do not share is words that say sync or async."""
    return set(lower_words(pattern.left)) ^ set(lower_words(pattern.right)) <= _MARKS


def awkwardness(pattern: TwinPattern) -> tuple[int, int, int, int]:
    """Of two patterns that join the same twins, prefer one that reaches into new modules, then the simpler."""
    text = pattern.left + pattern.right
    return "**" not in text, "**.**" in text, text.count("*"), len(text)


def _names(left: str, right: str) -> list[tuple[str, str]]:
    """`Async*` for `AsyncClient`, and also `*Async*`, which takes in `BaseAsyncClient` too. None for an oddity."""
    if left == right:
        return [("*", "*")]
    before, cores, after = _difference(pieces(left), pieces(right))
    edits = ["".join(core) for core in cores]
    if not (before or after) or any(edit == "_" or len(lower_words(edit)) > 1 for edit in edits):
        return []
    shapes = sorted({(bool(before), bool(after)), (True, True)})
    spelt = [["*" * head + edit + "*" * tail if edit else "*" for edit in edits] for head, tail in shapes]
    return [(one, other) for one, other in spelt]


def _general_modules(left: list[str], right: list[str]) -> Iterator[Modules]:
    """Yield nothing if the two differ in a way that other modules are unlikely to repeat."""
    anywhere = [paths.ANY_MODULES]
    if left == right:
        yield anywhere, anywhere
        return
    before, (one, other), after = _difference(left, right)
    # `aio._client_async` faces `_client`: a word in each module's name, perhaps in a folder of its own.
    if (
        one
        and other
        and unmarked(one[-1]) == unmarked(other[-1]) != ()
        and not unmarked(".".join(one[:-1] + other[:-1]))
    ):
        for part in _names(one[-1], other[-1])[:1]:
            tail = anywhere if after else []
            yield [*anywhere, *one[:-1], part[0], *tail], [*anywhere, *other[:-1], part[1], *tail]
    elif _is_one_mark(one, other):
        for head in [before, anywhere] if before else [before]:
            yield [*head, *one, *anywhere], [*head, *other, *anywhere]
    elif aligned := _aligned(left, right):
        yield aligned


def _is_one_mark(one: list[str], other: list[str]) -> bool:
    """Whether the parts differ as `sync_api` and `async_api` do, or as nothing and `tornado`."""
    is_marked = unmarked(".".join(one)) == unmarked(".".join(other)) and len(one) <= 1 and len(other) <= 1
    is_added = not one and len(other) <= 2
    return (
        is_marked
        or is_added
        or (len(one) == len(other) == 1 and not set(lower_words(one[0])) & set(lower_words(other[0])))
    )


def _aligned(left: list[str], right: list[str]) -> Modules | None:
    """Line up two module paths that differ only by words that say sync or async, with `**` for what they share."""
    sides: Modules = ([], [])
    remaining = [list(left), list(right)]
    while any(remaining):
        if marked := [side for side in (0, 1) if remaining[side] and not unmarked(remaining[side][0])]:
            for side in marked:
                sides[side].append(remaining[side].pop(0))
            continue
        if not all(remaining) or unmarked(remaining[0][0]) != unmarked(remaining[1][0]):
            return None
        one, other = remaining[0].pop(0), remaining[1].pop(0)
        if one != other or not sides[0][-1:] == sides[1][-1:] == [paths.ANY_MODULES]:
            part = [paths.ANY_MODULES] * 2 if one == other else [*_names(one, other), (one, other)][0]
            sides[0].append(part[0])
            sides[1].append(part[1])
    return sides


def _difference(left: list[str], right: list[str]) -> tuple[list[str], tuple[list[str], list[str]], list[str]]:
    """Return what two lists start with, what each has in the middle, and what they end with."""
    shortest = min(len(left), len(right))
    end = next((at for at in range(shortest) if left[-1 - at] != right[-1 - at]), shortest)
    start = next((at for at in range(shortest - end) if left[at] != right[at]), shortest - end)
    return left[:start], (left[start : len(left) - end], right[start : len(right) - end]), left[len(left) - end :]
