"""Reads the text in which `worker/describe/annotations/terms.py` writes a type."""

import functools
import json
import re

from attrcheck.model.surface import Type

_HEAD = re.compile(r"""([=~?]?)("(?:\\.|[^"\\])*"|[^\s\[\],|"]+)""")
_KINDS = {"": "class", "=": "literal", "~": "variable", "?": "unresolved"}
_CONSTANTS = {"typing.Any": Type("any"), "typing.Self": Type("self")}
_MAX_DEPTH = 32


@functools.cache
def parse(text: str) -> Type:
    """Raises ValueError. A type that is nested too deeply to compare is unresolved."""
    try:
        found, end = _union(text, 0, 0)
    except RecursionError:
        return Type("unresolved", text)
    if end < len(text):
        raise ValueError(f"{text[:80]!r} is not a type")
    return found


def _union(text: str, at: int, depth: int) -> tuple[Type, int]:
    if depth > _MAX_DEPTH:
        raise RecursionError
    alternatives: list[Type] = []
    while not alternatives or text.startswith(" | ", at):
        found, at = _single(text, at + len(" | ") * bool(alternatives), depth)
        alternatives.append(found)
    return alternatives[0] if len(alternatives) == 1 else Type("union", "", tuple(alternatives)), at


def _single(text: str, at: int, depth: int) -> tuple[Type, int]:
    head = _HEAD.match(text, at)
    if not head:
        raise ValueError(f"{text[:80]!r} is not a type")
    kind, name, at = _KINDS[head[1]], json.loads(head[2]) if head[2][0] == '"' else head[2], head.end()
    arguments: list[Type] = []
    while text.startswith(", " if arguments else "[", at):
        found, at = _union(text, at + len(", " if arguments else "["), depth + 1)
        arguments.append(found)
    if arguments and not text.startswith("]", at):
        raise ValueError(f"{text[:80]!r} is not a type")
    if kind == "class" and name in _CONSTANTS:
        return _CONSTANTS[name], at + bool(arguments)
    name = f"builtins.{name}" if kind == "class" and "." not in name else name
    return Type(kind, name, tuple(arguments)), at + bool(arguments)
