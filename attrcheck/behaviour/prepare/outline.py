"""What the checker knows of a probe: its tables, as the worker spells them, and what each sample holds."""

import ast
import functools
import math
from typing import Any, NamedTuple

from attrcheck.worker.execute.messages import Effect, Library


class Outline(NamedTuple):
    """A probe's tables. Each value has its `text`, its `kind` or class, and the samples of its `operands`."""

    samples: list[dict[str, Any]]
    arguments: dict[str, list[dict[str, Any]]]
    calls: dict[str, list[list[dict[str, Any]] | None]]  # None stands for the guessed calls
    skip: dict[str, str]
    settled: list[str]  # the keys of SETTLE
    scenarios: int | None
    hooks: list[str]  # which of `wrap` or `right`, `settle`, `start` and `mode` it has
    aspects: list[str]
    file: str
    places: dict[str, str]  # where the probe holds each value that is no literal
    aliases: dict[str, list[list[str]]]  # every place and the bare text of each of those values
    lines: dict[str, str]  # where it defines some of its names
    forks: str  # when its processes are copied: `before start`, `after start`, or never
    restarts_quickly: bool
    library: Library | None  # if it is a probe of arrays


class Sample(NamedTuple):
    """One sample, and the left twin's instance that it makes."""

    text: str
    parts: tuple[dict[str, str], ...]  # the sample itself, then its first items
    leaves: tuple[Any, ...] = ()  # the first numbers and strings that the instance holds
    length: int | None = None
    shape: tuple[int, ...] | None = None
    dtype: str = ""  # empty unless it is an array, though it may still be an object that has a shape
    fresh: Effect | None = None  # what the two instances are like before any step

    @property
    def is_array(self) -> bool:
        return bool(self.dtype)

    @property
    def size(self) -> int:
        return math.prod(self.shape or ())


@functools.lru_cache(maxsize=4096)
def literal(text: str) -> Any:
    """Return what the text spells, or `NotImplemented` if it is no literal."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return NotImplemented
