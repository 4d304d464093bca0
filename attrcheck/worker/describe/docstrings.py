"""Call forms from the docstrings that pybind11 and Cython generate."""

from __future__ import annotations

import re
from typing import Any

from . import default_keys, forms
from .forms import Form

_MAX_LINE = 10_000
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|->|::|.""")
_HEAD = re.compile(r"(?:\d+\. )?(?:\w+\.)*(?P<name>[^\s(]+)\(")
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
# Cython writes a C type before the name: `unsigned int count`, `const double[:] values`, `(int, int) p`, `char *text`.
_C_TYPE = r"(?:\w[\w.]*|\(.*\))(?:\[.*\])?"
_DECLARATION = re.compile(rf"(?:(?P<type>(?:\w+ )*{_C_TYPE}(?: const)?)(?: [*&]*|[*&]+ ))?(?P<name>[^\W\d]\w*)")


def parse(name: str, docstring: str, has_receiver: bool) -> list[Form]:
    """Every form, or none: a docstring that is prose, or only partly readable, says nothing reliable."""
    lines = docstring.strip().splitlines()
    if lines[1:2] == ["Overloaded function."]:
        lines = [line for line in lines if line[:1].isdigit() and _head(line, name)]
    found = []
    for line in lines:
        start = _head(line, name)
        if not start:
            break
        described = _form(line[start.end() :]) if len(line) <= _MAX_LINE else None
        if described is None:
            return []
        # Generated docstrings always list the receiver. Hand-written ones, which drift, seldom do.
        if has_receiver and [each["name"] for each in described["parameters"][:1]] not in (["self"], ["cls"], ["arg0"]):
            return []
        found.append(forms.without_receiver(described) if has_receiver else described)
    return found


def parse_constructor(class_name: str, docstring: str) -> list[Form]:
    """The signature that Cython puts at the top of a class's docstring."""
    first = docstring.strip().partition("\n")[0]
    if not first.startswith(class_name + "(") or len(first) > _MAX_LINE:
        return parse("__init__", docstring, True)
    inside, *after = _split(first[len(class_name) + 1 :], ")")
    pieces = [piece.strip() for piece in _split(inside, ",")]
    # Cython leaves `self` out, yet counts it when it places `/` and `*`, so they stand one place too late.
    for at, piece in enumerate(pieces):
        precedes_keywords = piece.startswith("*") and not "".join(pieces[at + 1 : at + 2] or "**").startswith("**")
        if at and (piece in ("*", "/") or precedes_keywords):
            pieces[at - 1 : at + 1] = piece, pieces[at - 1]
    return parse(class_name, ")".join([f"{class_name}({', '.join(pieces)}", *after]), False)


def _head(line: str, name: str) -> re.Match[str] | None:
    """Match the start of a signature, as in `1. module.name(`. One pattern serves all names, as compiling is slow."""
    found = _HEAD.match(line)
    return found if found and found["name"] == name else None


def _form(text: str) -> Form | None:
    inside, *after = _split(text, ")")
    returns = ")".join(after).strip()
    if not after or (returns and not returns.startswith("->")):
        return None
    parameters: list[dict[str, Any]] = []
    kind = forms.EITHER
    for piece in filter(None, map(str.strip, _split(inside, ","))):
        if piece == "/":
            parameters = [{**each, "kind": forms.POSITIONAL_ONLY} for each in parameters]
        elif piece != "*":
            if (parameter := _parameter(piece, kind)) is None:
                return None
            parameters.append(parameter)
        if piece.startswith("*"):
            kind = forms.KEYWORD_ONLY
    described = forms.form(parameters, returns[2:].strip(), "docstring")
    return described if _is_well_formed(described["parameters"]) else None


def _is_well_formed(parameters: list[dict[str, Any]]) -> bool:
    kinds = [each["kind"] for each in parameters]
    return (
        kinds == sorted(kinds, key=forms.KINDS.index)
        and max(kinds.count(forms.VAR_POSITIONAL), kinds.count(forms.VAR_KEYWORD)) <= 1
        and len({each["name"] for each in parameters}) == len(parameters)
    )


def _parameter(text: str, kind: str) -> dict[str, Any] | None:
    declaration, *default = _split(text, "=")
    declaration, *annotation = _split(declaration, ":")
    match = _DECLARATION.fullmatch(declaration.lstrip("*").strip())
    if not match:
        return None
    if declaration.startswith("*"):
        kind = forms.VAR_KEYWORD if declaration.startswith("**") else forms.VAR_POSITIONAL
    elif kind == forms.EITHER and annotation and re.fullmatch(r"arg\d+", match["name"]):
        kind = forms.POSITIONAL_ONLY
    value = default_keys.from_source("=".join(default).strip()) if default else None
    return forms.parameter(match["name"], kind, value, ":".join(annotation).strip() or match["type"])


def _split(text: str, separator: str) -> list[str]:
    """Split where no bracket or quote is open."""
    pieces = [""]
    expected: list[str] = []
    for token in _TOKEN.findall(text):
        if token == separator and not expected:
            pieces.append("")
            continue
        pieces[-1] += token
        if token in _CLOSING:
            expected.append(_CLOSING[token])
        elif expected and token == expected[-1]:
            expected.pop()
    return pieces
