"""Whether a difference is one that the lock holds, or a part of it."""

import re
from collections.abc import Iterator, Sequence

from attrcheck import earlier_formats
from attrcheck.model.lock import ANY_FIELD, Line

# A parameter that was required on one twin, and is now only taken there, differs less.
_LESSER_THAN = {"taken": "required"}
_OF_TYPES = ("parameter-types", "result-types", "data-types")
_OVERLOAD = " / "  # joins the two types of a further overload, which a line holds in place of a parameter
_TOKEN = r"""b?'(?:[^'\\]|\\.)*'|b?"(?:[^"\\]|\\.)*"|[][,|]|[^][,|'"\s]+"""
Part = tuple[int, tuple[str | int, ...]]  # a side, and the path to one alternative of its type


def is_within(line: Line, parameter: str | None, locked: Sequence[Line]) -> bool:
    """`line` is of a finding about `parameter`, and `locked` are the lock's lines for its member."""
    locked = [each for each in locked if each.rule == line.rule]
    kinds = (line.fact.kind, _LESSER_THAN.get(line.fact.kind))
    for fact in (each.fact for each in locked if each.parameter == line.parameter):
        is_alike = fact.kind in kinds and fact.side == line.fact.side and fact.field in (line.fact.field, ANY_FIELD)
        if is_alike and earlier_formats.are_stored_as(line.fact.values, fact.values, fact.kind in _OF_TYPES):
            return True
    if line.fact.kind not in _OF_TYPES:
        return False
    own = {each.fact for each in locked if each.parameter == parameter and each.fact.kind == line.fact.kind}
    allowed = {part for each in locked if each.fact in own for part in _unshared(each)}
    return bool(parts := _unshared(line)) and parts <= allowed


def _unshared(line: Line) -> set[Part]:
    """Return the alternatives that only one of the two types has."""
    texts = line.parameter.split(_OVERLOAD) if _OVERLOAD in (line.parameter or "") and line.parameter else None
    left, right, *_ = (set(_alternatives(text)) for text in (*(texts or line.fact.values), "", ""))
    return {(0, path) for path in left - right} | {(1, path) for path in right - left}


def _alternatives(text: str) -> Iterator[tuple[str | int, ...]]:
    """Yield `("list", 0, "int")` and `("None",)` for `list[int] | None`."""
    tokens = re.findall(_TOKEN, text)
    path: list[str | int] = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token == "[":
            path += ["" if before in "[,|" else before, 0]
        elif token == "]":
            del path[-2:]
        elif token == "," and path and path[-2] != "Literal":
            path[-1] = int(path[-1]) + 1
        elif token not in ",|" and after != "[" and (token, before) != ("...", "|"):
            yield (*path, token)
