"""What a new instance is like: what guesses can be drawn from, and what differs between the twins before any call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..targets import TargetError
from . import compare, probe_module
from .messages import LEFT, RIGHT
from .running import Case, Executor

_MAX_LEAVES, _MAX_NUMBER = 64, 2**63


def new_instances(executor: Executor, probe: Any, case: Case) -> dict[str, Any]:
    """Raises TargetError if `settle` fails."""
    outcomes = executor.run(case, LEFT, blames=True), executor.run(case, RIGHT, blames=True)
    for factory, outcome in zip(("left", "wrap" if executor.arrays else "right"), outcomes):
        state: Any = outcome.parts.get("x")
        if outcome.failure or (compare.kind(state) == "text" and state[1] == "unreadable"):
            why = outcome.failure.text if outcome.failure else state[3]
            raise TargetError(f"`settle` failed on what `{factory}` makes: {why}{probe_module.where(probe, 'settle')}")
    left, right = (each.parts["x"] for each in outcomes)
    if right is None or left is None:
        raise probe_module.error(probe, "settle", "`settle` returns None for an instance. Is a `return` missing?")
    if executor.arrays and compare.kind(right) not in ("array", "scalar", "number"):
        advice = "Define `settle(result)`, to turn one into the left twin's array"
        raise probe_module.error(probe, "wrap", f"what `wrap` makes cannot be read as an array. {advice}")
    fields: list[dict[str, Any]] = [
        each[2] if compare.kind(each) in ("dict", "object") else {} for each in (left, right)
    ]
    mismatches = [
        each for each in compare.Comparer(case.tolerance).values(left, right, ("x",)) if each.left != "too many items"
    ]
    left_out = {each.path[1] for each in mismatches if each.path[1:] and fields[0]} | {*fields[0]} ^ {*fields[1]}
    is_seen = bool(fields[0].keys() - left_out) if all(fields) else not mismatches
    array, shape = compare.array_in(left), fields[0].get("shape", "")
    lengths = shape[2] if compare.kind(shape) == "items" and {*map(type, shape[2])} == {int} else None
    return {
        "is_seen": is_seen,
        "left_out": sorted(left_out),
        "fields": [sorted(each) for each in fields] if compare.kind(left) == "object" else [[], []],
        "dtype": array[1] if array else "",
        "shape": array[3] if array else lengths,
        "length": len(left[2]) if compare.kind(left) in ("items", "dict") else fields[0].get("__len__"),
        "leaves": list(dict.fromkeys(_leaves(left)))[:_MAX_LEAVES],
    }


def _leaves(value: Any) -> Iterator[Any]:
    """Yield the numbers and strings in a plain value."""
    if type(value) is tuple and type(value[2]) in (list, dict):
        for item in value[2].values() if type(value[2]) is dict else value[2]:
            yield from _leaves(item)
    elif (type(value) is str and value != "(raises)") or (type(value) in (int, float) and abs(value) < _MAX_NUMBER):
        yield value
