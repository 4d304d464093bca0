"""A call form as data, whether it came from a live object, a stub or a docstring."""

from __future__ import annotations

import re
from typing import Any

from .annotations import terms

Form = dict[str, Any]
POSITIONAL_ONLY, EITHER, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = KINDS = (
    "positional-only",
    "positional-or-keyword",
    "var-positional",
    "keyword-only",
    "var-keyword",
)
# Before `/`, two leading underscores marked a parameter as positional-only. Inside a class they get mangled.
_OLD_POSITIONAL_ONLY = re.compile(r"(?!\w*_$)(_[A-Z]\w*?)?__\w+")


def parameter(name: str, kind: str, default: object = None, annotation: str | None = None) -> dict[str, Any]:
    described: dict[str, Any] = {"name": name, "kind": kind}
    if default is not None:
        described["default"] = default
    if annotation:
        described["annotation"] = annotation
    return described


def form(parameters: list[dict[str, Any]], returns: str | None, source: str) -> Form:
    count = 0
    for index, each in enumerate(parameters):
        # The old spelling counts only from the start, or from after a receiver.
        is_old = each["kind"] == EITHER and index <= max(count, 1) and _OLD_POSITIONAL_ONLY.fullmatch(each["name"])
        if is_old or each["kind"] == POSITIONAL_ONLY:
            count = index + 1
    parameters = [{**each, "kind": POSITIONAL_ONLY} for each in parameters[:count]] + parameters[count:]
    return {"source": source, **({"returns": returns} if returns else {}), "parameters": parameters}


def with_types(described: Form, typed: dict[str, terms.Term]) -> Form:
    """Add the type of each parameter, and that of the result, which is under `return`."""
    parameters = [
        {**each, "type": terms.text(typed[each["name"]])} if each["name"] in typed else each
        for each in described["parameters"]
    ]
    result = {"return_type": terms.text(typed["return"])} if "return" in typed else {}
    return {**described, **result, "parameters": parameters}


def without_receiver(described: Form) -> Form:
    parameters = described["parameters"]
    if parameters and parameters[0]["kind"] in (POSITIONAL_ONLY, EITHER):
        return {**described, "parameters": parameters[1:]}
    return described


def takes_anything(described: Form) -> bool:
    return [each["kind"] for each in described["parameters"]] == [VAR_POSITIONAL, VAR_KEYWORD]
