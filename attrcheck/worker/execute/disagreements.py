"""The comparator's mismatches as ways of differing, with the evidence that a report shows."""

from __future__ import annotations

from typing import Any

from . import compare
from .compare import Mismatch, Outcome
from .messages import RAISED, RETURNED, Disagreement
from .spelling import spell


def way_of(mismatch: Mismatch, receiver: str) -> tuple[str, ...]:
    """Return the kind and the values under which the lock holds a mismatch between two outcomes that returned."""
    part, *inner = mismatch.path
    if part and part != receiver:
        # How an unwritten argument or instance differs depends only on what it held before.
        return "lost-write" if part == "x" else "argument", compare.VALUE
    # Types are named only at the top, since those inside vary with the input.
    types = map(compare.type_name, mismatch[2:4]) if mismatch.aspect == compare.TYPE and not inner else ()
    return ("state" if part else "result", mismatch.aspect, *types)


def of_failures(left: Outcome, right: Outcome, varies: int | None) -> Disagreement:
    seen = [
        (RAISED, each.failure.text) if each.failure else (RETURNED, spell(each.parts[""])) for each in (left, right)
    ]
    names = [each.failure.name for each in (left, right) if each.failure]
    if len(names) == 2:
        return Disagreement("error", "errors", None, names, seen, varies=varies)
    return Disagreement("raises", "raised", int(not left.failure), names, seen, varies=varies)


def of_values(mismatch: Mismatch, left: Outcome, right: Outcome, receiver: str, varies: int | None) -> Disagreement:
    part, *inner = mismatch.path
    kind, *values = way_of(mismatch, receiver)
    where = _where(left.parts[part], inner)
    shown = [spell(left.parts[part]), spell(right.parts[part])]
    within = [spell(each) for each in (mismatch.left, mismatch.right)]
    # The difference may lie in what was cut short, or in digits that an array does not show.
    if shown[0] == shown[1] or ("..." in shown[0] and inner):
        shown = [f"{whole}, with {where.strip() or 'it'} = {each}" for whole, each in zip(shown, within)]
    return Disagreement("result", kind, None, values, [(RETURNED, text) for text in shown], part, where, varies)


def _where(value: Any, keys: list[Any]) -> str:
    text = ""
    for key in keys:
        if compare.kind(value) == "object" and type(key) is int:
            value = value[2]["__iter__"]
        text += {"object": f".{key}", "array": f" item {key}", "scalar": ""}.get(value[0], f"[{key}]")
        value = value[2][key] if type(key) is str or key < len(value[2]) else None
    return text
