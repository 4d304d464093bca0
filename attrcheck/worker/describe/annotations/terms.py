"""A type as data, and as the one line of text that `surfaces/type_text.py` reads back."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

FORMAT = 2  # raised when the text comes to tell more types apart
_MARKS = {"class": "", "literal": "=", "variable": "~", "unresolved": "?"}
_NEEDS_NO_QUOTES = re.compile(r"[\w.'<>-]+")
_classes_by_text: dict[str, set[str]] = {}


class Term(NamedTuple):
    """The worker's form of `model.surface.Type`. Its first three fields are the same."""

    kind: str
    name: str = ""
    arguments: tuple[Term, ...] = ()
    # Of a variable, and not part of its text:
    is_variadic: bool = False
    default: tuple[Term, ...] = ()  # one or none


ANY, SELF = Term("any"), Term("self")
NONE, ELLIPSIS = Term("class", "builtins.NoneType"), Term("class", "builtins.ellipsis")
NO_ITEMS = Term("literal", "()")  # the argument of `tuple[()]`
CALLABLE, PARAMETERS, TUPLE, UNPACK = (
    "collections.abc.Callable",
    "typing.Concatenate",
    "builtins.tuple",
    "typing.Unpack",
)


def unresolved(text: str) -> Term:
    return Term("unresolved", text)


def union(terms: Iterable[Term]) -> Term:
    """Flattened and sorted, since `typing` keeps whichever order it met first."""
    found = {each for term in terms for each in (term.arguments if term.kind == "union" else [term])}
    return found.pop() if len(found) == 1 else Term("union", "", tuple(sorted(found)))


def unpacked(term: Term) -> Term:
    return Term("class", UNPACK, (term,))


def applied(cls: Term, arguments: Sequence[Term]) -> Term:
    """Give a class its arguments. The parameter list of a `Callable` is spliced in, before its result."""
    if cls.name in (CALLABLE, PARAMETERS):
        arguments = [part for each in arguments for part in (each.arguments if each.name == PARAMETERS else [each])]
    return cls._replace(arguments=tuple(arguments))


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace type variables by name."""
    if term.kind == "variable":
        return values.get(term.name, term)
    arguments = [substitute(each, values) for each in term.arguments]
    return union(arguments) if term.kind == "union" else applied(term, arguments)


def bind(variables: Sequence[Term], arguments: Sequence[Term]) -> dict[str, Term]:
    """What each variable of a generic stands for: its argument, else its default, else anything."""
    given = list(arguments)
    for at, variable in enumerate(variables):
        if variable.is_variadic and len(given) > at:
            end = max(at, len(given) - (len(variables) - at - 1))
            given[at:end] = [Term("class", TUPLE, tuple(given[at:end]) or (NO_ITEMS,))]
        elif variable.is_variadic and given and len(given) == at and not variable.default:
            given.append(Term("class", TUPLE, (NO_ITEMS,)))
    # A lone `ParamSpec` may be given its list without the inner brackets.
    if len(variables) == 1 and is_parameter_list(variables[0]) and given and not is_parameter_list(given[0]):
        given = [Term("class", PARAMETERS, tuple(each for each in given if each != NO_ITEMS))]
    values = {variable.name: each for variable, each in zip(variables, given)}
    for variable in variables[len(given) :]:
        if variable.default:
            default = substitute(variable.default[0], values)
            values[variable.name] = default.arguments[0] if default.name == UNPACK else default
        elif variable.is_variadic:
            values[variable.name] = Term("class", TUPLE, (ANY, ELLIPSIS))
        else:
            values[variable.name] = ELLIPSIS if is_parameter_list(variable) else ANY
    return values


def completed(cls: Term, variables: Sequence[Term]) -> Term:
    """Give a generic class one argument for each variable, as far as it was given them or they have defaults."""
    count = len(cls.arguments)
    while count < len(variables) and variables[count].default:
        count += 1
    if count == len(cls.arguments) and not (len(variables) == 1 and is_parameter_list(variables[0])):
        return cls
    values = bind(variables, cls.arguments)
    arguments = (unpacked(values[each.name]) if each.is_variadic else values[each.name] for each in variables[:count])
    return cls._replace(arguments=tuple(arguments))


def is_parameter_list(term: Term) -> bool:
    return term == ELLIPSIS or term.name == PARAMETERS or (term.kind == "variable" and term.arguments == (ELLIPSIS,))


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


def variables(term: Term) -> dict[str, Term]:
    """By name, in the order in which they first appear."""
    return {each.name: each for each in _walk(term) if each.kind == "variable"}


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
