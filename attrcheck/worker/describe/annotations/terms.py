"""A type as data, and as the one line of text that `surfaces/type_text.py` reads back."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_MARKS = {"class": "", "literal": "=", "variable": "~", "unresolved": "?"}
_NEEDS_NO_QUOTES = re.compile(r"[\w.'<>-]+")
_classes_by_text: dict[str, set[str]] = {}


class Term(NamedTuple):
    """The worker's form of `model.surface.Type`, with the same fields."""

    kind: str
    name: str = ""
    arguments: tuple[Term, ...] = ()


ANY, SELF = Term("any"), Term("self")
NONE, ELLIPSIS = Term("class", "builtins.NoneType"), Term("class", "builtins.ellipsis")
NO_ITEMS = Term("literal", "()")  # the argument of `tuple[()]`


def unresolved(text: str) -> Term:
    return Term("unresolved", text)


def union(terms: Iterable[Term]) -> Term:
    """Flattened and sorted, since `typing` keeps whichever order it met first."""
    found = {each for term in terms for each in (term.arguments if term.kind == "union" else [term])}
    return found.pop() if len(found) == 1 else Term("union", "", tuple(sorted(found)))


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace type variables by name."""
    if term.kind == "variable":
        return values.get(term.name, term)
    arguments = tuple(substitute(each, values) for each in term.arguments)
    return union(arguments) if term.kind == "union" else term._replace(arguments=arguments)


def with_self(typed: dict[str, Term], receiver: str) -> dict[str, Term]:
    """Read `def copy(self: T) -> T` as `-> Self`."""
    term = typed.get(receiver, ANY)
    if term.name == "builtins.type" and term.arguments:
        term = term.arguments[0]
    if term.kind != "variable":
        return typed
    return {name: substitute(each, {term.name: SELF}) for name, each in typed.items()}


def managing(generator: Term, is_async: bool) -> Term:
    """What a generator function returns once it is under `@contextmanager`."""
    if not generator.name.startswith("collections.abc."):
        return generator
    return Term("class", f"contextlib.Abstract{'Async' * is_async}ContextManager", generator.arguments[:1])


def variable_names(term: Term) -> list[str]:
    return list(dict.fromkeys(each.name for each in _walk(term) if each.kind == "variable"))


def has_unresolved(term: Term) -> bool:
    return any(each.kind == "unresolved" for each in _walk(term))


def class_names(term: Term) -> set[str]:
    return {each.name for each in _walk(term) if each.kind == "class"}


def classes_in(written: str) -> set[str]:
    """The classes in a text that `text` has returned."""
    return _classes_by_text[written]


def forget() -> None:
    text.cache_clear()
    _classes_by_text.clear()


def _walk(term: Term) -> Iterator[Term]:
    yield term
    for each in term.arguments:
        yield from _walk(each)


@functools.cache
def text(term: Term) -> str:
    """Such as `dict[str, ~T] | ='auto' | ?Unknown`. A class whose name has no dot is a built-in."""
    written = _spell(term)
    _classes_by_text[written] = class_names(term)
    return written


def _spell(term: Term) -> str:
    if term.kind == "union":
        return " | ".join(map(_spell, term.arguments))
    if term.kind in ("any", "self"):
        return f"typing.{term.kind.title()}"
    name = term.name.removeprefix("builtins.") if term.kind == "class" and term.name.count(".") == 1 else term.name
    head = _MARKS[term.kind] + (name if _NEEDS_NO_QUOTES.fullmatch(name) else json.dumps(name))
    return head + (f"[{', '.join(map(_spell, term.arguments))}]" if term.arguments else "")
