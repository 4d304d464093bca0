"""Comparing, and showing, results in the plain form that the probing worker gives them."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

# Relative and absolute, by dtype.
_TOLERANCES = {"float16": (1e-2, 1e-3), "bfloat16": (5e-2, 1e-2), "float32": (1e-4, 1e-6), "complex64": (1e-4, 1e-6)}
_DEFAULT_TOLERANCE = (1e-5, 1e-8)
_SHOWN_ITEMS, _SHOWN_TEXT = 6, 120
_BRACKETS = {"tuple": "()", "set": "{}", "dict": "{}"}


class Mismatch(NamedTuple):
    is_certain: bool  # else the two could not be compared
    what: str
    where: str = ""
    left: Any = None
    right: Any = None


def compare(left: Any, right: Any, tolerance: tuple[float, float] = _DEFAULT_TOLERANCE) -> Mismatch | None:
    kinds = _kind(left), _kind(right)
    if "opaque" in kinds and None not in (left, right):
        return Mismatch(False, f"a {(left if kinds[0] == 'opaque' else right)['type']}")
    if kinds[0] != kinds[1]:
        # An object's text may or may not stand for the same thing as another twin's object.
        return Mismatch(not set(kinds) <= {"object", "text"}, "type", "", left, right)
    if kinds[0] == "plain":
        return None if _is_close(left, right, tolerance) else Mismatch(True, "value", "", left, right)
    if kinds[0] == "broken":
        return None
    if kinds[0] == "object":
        keys = [key for key in left["value"] if key in right["value"]]
        pairs = [(f".{key}", left["value"][key], right["value"][key]) for key in keys]
        return _first(pairs, tolerance) if keys else Mismatch(False, f"a {left['type']} and a {right['type']}")
    if kinds[0] == "text":
        if left["value"] == right["value"]:
            return None
        is_certain = left["type"] == right["type"]
        return Mismatch(
            is_certain, "value" if is_certain else f"a {left['type']} and a {right['type']}", "", left, right
        )
    return _compare_items(left, right, tolerance)


def show(value: Any) -> str:
    kind = _kind(value)
    if kind in ("plain", "text"):
        text = repr(value) if kind == "plain" else value["value"]
        return text if len(text) <= _SHOWN_TEXT else text[:_SHOWN_TEXT] + "..."
    if kind == "complex":
        return repr(complex(*value["value"]))
    if kind == "object":
        return f"{value['type']}({_listed(f'{key}={show(item)}' for key, item in value['value'].items())})"
    if kind == "array":
        return f"{value['type']}{value['shape']} [{_listed(map(_show_number, value['value']))}]"
    if kind == "items":
        brackets = _BRACKETS.get(value["type"], "[]")
        spelt = (
            ": ".join(map(show, item["value"])) if value["type"] == "dict" else show(item) for item in value["value"]
        )
        return brackets[0] + _listed(spelt) + brackets[1]
    return f"<{value['type']}>"


def _kind(value: Any) -> str:
    return str(value["kind"]) if isinstance(value, dict) else "plain"


def _is_close(left: Any, right: Any, tolerance: tuple[float, float]) -> bool:
    if left == right:
        return True
    if float not in (type(left), type(right)) or not all(isinstance(each, int | float) for each in (left, right)):
        return False
    if any(isinstance(each, int) and each.bit_length() > 1000 for each in (left, right)):
        return False
    return (math.isnan(left) and math.isnan(right)) or math.isclose(
        left, right, rel_tol=tolerance[0], abs_tol=tolerance[1]
    )


def _compare_items(left: Any, right: Any, tolerance: tuple[float, float]) -> Mismatch | None:
    types = {left["type"], right["type"]}
    if left["kind"] == "array":
        what = "shape" if left["shape"] != right["shape"] else "dtype" if len(types) > 1 else None
        tolerance = _TOLERANCES.get(left["type"], _DEFAULT_TOLERANCE)
    else:
        # A drained iterator stands for any sequence.
        is_same_type = len(types) == 1 or ("iterable" in types and not types & {"set", "dict"})
        what = "type" if not is_same_type else "length" if len(left["value"]) != len(right["value"]) else None
    if what:
        return Mismatch(True, what, "", left, right)
    step = " item {}" if left["kind"] == "array" else "[{}]"
    pairs = enumerate(zip(left["value"], right["value"], strict=False))
    return _first(((step.format(at), *pair) for at, pair in pairs if not _is_equal_number(*pair)), tolerance)


def _is_equal_number(left: Any, right: Any) -> bool:
    return not isinstance(left, dict) and bool(left == right)


def _first(pairs: Iterable[tuple[str, Any, Any]], tolerance: tuple[float, float]) -> Mismatch | None:
    """The first certain mismatch, else the first doubt."""
    doubt = None
    for step, left, right in pairs:
        mismatch = compare(left, right, tolerance)
        if mismatch and mismatch.is_certain:
            return mismatch._replace(where=step + mismatch.where)
        doubt = doubt or mismatch
    return doubt


def _show_number(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else show(value)


def _listed(items: Iterable[str]) -> str:
    shown: list[str] = []
    for item in items:
        if len(shown) == _SHOWN_ITEMS:
            return ", ".join([*shown, "..."])
        shown.append(item)
    return ", ".join(shown)
