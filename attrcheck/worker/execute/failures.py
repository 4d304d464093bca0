"""An exception as a Failure: its class as both twins would name it, and its message cut down for a report."""

from __future__ import annotations

import dis
import re
import sys
from typing import Any

from ..static import full_name, is_a, mro, names
from .data import Failure

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PLAIN_WORD, _WORDS_OF_A_CAUSE = re.compile(r"\b[a-z_]+\b"), 5
_MESSAGE_WIDTH = 300
_STANDARD = getattr(sys, "stdlib_module_names", {"builtins"})  # Python 3.9 has no such list.
# What a reader needs of a long message: a dotted or qualified name, such as an operator's, or a file and line.
_TELLING = re.compile(r"[A-Za-z_]\w+(?:\.|::)[A-Za-z_]\w+|line \d+|\.py:\d+")


class Naming:
    """Each twin's own classes correspond, if their names differ only as the twins' do: `EagerError`, `LazyError`."""

    def __init__(self, twins: list[Any]) -> None:
        left, right = (set(words(full_name(twin) if is_a(twin, type) else twin.__name__)) for twin in twins)
        self._marks = (left ^ right) | {"async", "sync"}
        self._left_package = (full_name(twins[0]) if is_a(twins[0], type) else twins[0].__name__).partition(".")[0]
        self._handlers: dict[type, list[str]] = {}

    def shared_name(self, cls: type) -> str:
        module, name = names(cls)
        if module == "builtins":
            return name.replace("StopAsync", "Stop")
        return " ".join(word for word in words(name) if word not in self._marks)

    def correspond(self, left: type, right: type) -> bool:
        return self.shared_name(left) == self.shared_name(right)

    def failure(self, error: BaseException, stage: str) -> Failure:
        cls = type(error)
        if cls not in self._handlers:
            self._handlers[cls] = [self.shared_name(base) for base in mro(cls)[:-1]]
        package = names(cls)[0].partition(".")[0]
        is_the_twins_own = package != self._left_package and package not in _STANDARD
        return Failure(
            stage,
            names(cls)[1].rpartition(".")[2],
            self._handlers[cls],
            describe(error),
            _is_deliberate(error),
            is_the_twins_own,
        )


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def opening(error: str) -> str:
    """Return what errors of one cause share. A message opens with what is wrong, and goes on to the sizes at hand."""
    return " ".join(_PLAIN_WORD.findall(error[:200])[:_WORDS_OF_A_CAUSE])


def describe(error: BaseException) -> str:
    """Return its class and its message, on one line."""
    try:
        message = str(error)
    except Exception:
        message = ""
    text = " ".join(message.split())
    if len(text) > _MESSAGE_WIDTH:
        text = _abridged(message)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _abridged(message: str) -> str:
    """Keep the first sentence, then those that name an operator or a line, and then the last, as far as they fit."""
    pieces = [" ".join(piece.split()) for piece in re.split(r"\n|(?<=[.!?]) +(?=[A-Z])", message[:20_000])]
    sentences = [_around_the_name(piece) for piece in pieces if piece]
    telling = [position for position, sentence in enumerate(sentences) if _TELLING.search(sentence)]
    kept: set[int] = set()
    for position in (0, *telling[:1], *telling[-1:], len(sentences) - 1, *telling):
        if not kept or sum(len(sentences[each]) for each in kept | {position}) <= _MESSAGE_WIDTH + 100:
            kept.add(position)
    shown = (sentences[at] if at == 0 or at - 1 in kept else f"... {sentences[at]}" for at in sorted(kept))
    return " ".join(shown) + ("" if len(sentences) - 1 in kept else " ...")


def _around_the_name(sentence: str) -> str:
    """Cut one long sentence down to its start, and what surrounds the first name that the start leaves out."""
    half = _MESSAGE_WIDTH // 3
    if len(sentence) <= 2 * half:
        return sentence
    name = _TELLING.search(sentence, half)
    start = max(name.start() - 20, half) if name else len(sentence) - half
    head, middle = sentence[:half], sentence[start : start + half]
    return f"{head.rpartition(' ')[0]} ... {middle.partition(' ')[2] or middle}"


def _is_deliberate(error: BaseException) -> bool:
    """Whether a `raise` statement of the twin's raised it, rather than an operation that failed."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return bool(last and last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"])
