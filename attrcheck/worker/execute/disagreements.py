"""The comparator's mismatches as ways of differing, with the evidence that a report shows."""

from __future__ import annotations

from typing import Any

from . import compare, looks
from .compare import Mismatch, Outcome
from .messages import DECLARED, GRAD, RAISED, RETURNED, Disagreement
from .spelling import spell, spell_apart

# Values of these kinds have their contents compared too, so a wrong value is a mismatch of its own.
_CONTAINERS = ({"items"}, {"array", "number"}, {"array", "scalar"})


def way_of(mismatch: Mismatch, receiver: str) -> tuple[str, ...]:
    """Return the kind and the values under which the lock holds a mismatch between two outcomes that returned."""
    part, *inner = mismatch.path
    if part.endswith(GRAD):
        return "gradient", mismatch.aspect
    if part == DECLARED:
        return "result", mismatch.aspect
    if part and part != receiver:
        # How an unwritten argument or instance differs depends only on what it held before.
        return "lost-write" if part == "x" or not receiver else "argument", compare.VALUE
    # Types are named only at the top, since those inside vary with the input.
    types = map(compare.type_name, mismatch[2:4]) if mismatch.aspect == compare.TYPE and not inner else ()
    return ("state" if part else "result", mismatch.aspect, *types)


def of_failures(left: Outcome, right: Outcome, varies: int | None) -> Disagreement:
    seen = [
        (RAISED, each.failure.text) if each.failure else (RETURNED, spell(each.parts[""])) for each in (left, right)
    ]
    names, look = [each.failure.name for each in (left, right) if each.failure], looks.at_failure(left, right)
    if len(names) == 1 and (failure := left.failure or right.failure) and failure.stage == "backward":
        side, other = (0, right) if left.failure else (1, left)
        part = next((name for name in other.parts if name.endswith(GRAD)), "")
        seen = [(RAISED, f"{failure.text}, in the backward pass"), (RETURNED, spell(other.parts[part]))]
        return Disagreement("gradient", "backward-raised", side, names, seen[:: -1 if side else 1], part, look, varies)
    if len(names) == 2:
        return Disagreement("error", "errors", None, names, seen, "", look, varies)
    return Disagreement("raises", "raised", int(not left.failure), names, seen, "", look, varies)


def of_values(mismatch: Mismatch, left: Outcome, right: Outcome, receiver: str, varies: int | None) -> Disagreement:
    part, *inner = mismatch.path
    kind, *values = way_of(mismatch, receiver)
    shown = [spell(left.parts[part]), spell(right.parts[part])]
    # The difference may lie in what was cut short, or in digits that an array does not show.
    if shown[0] == shown[1] or ("..." in shown[0] and inner):
        where = _where(left.parts[part], inner).strip() or "it"
        shown = [f"{whole}, with {where} = {each}" for whole, each in zip(shown, spell_apart(*mismatch[2:4]))]
    look = looks.at_mismatch(mismatch, left, right)
    rule = "gradient" if kind == "gradient" else "result"
    kinds = {compare.kind(mismatch.left), compare.kind(mismatch.right)}
    is_of_containers = mismatch.aspect == compare.TYPE and kinds in _CONTAINERS
    seen = [(RETURNED, text) for text in shown]
    return Disagreement(rule, kind, None, values, seen, part, look, varies, is_of_containers)


def _where(value: Any, keys: list[Any]) -> str:
    text = ""
    for key in keys:
        value = compare.contents(value) if value[0] == "object" and type(key) is int else value
        text += {"object": f".{key}", "array": f" item {key}", "scalar": ""}.get(value[0], f"[{key}]")
        value = value[2][key] if type(key) is str or key < len(value[2]) else None
    return text
