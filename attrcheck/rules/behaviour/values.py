"""Comparing, and showing, results in the plain form that the probing worker gives them."""

import json
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from attrcheck.model.observations import UNSEEN

Tolerance = tuple[float, float] | None
# Relative and absolute, by dtype.
_TOLERANCES = {"float16": (1e-2, 1e-3), "bfloat16": (5e-2, 1e-2), "float32": (1e-4, 1e-6), "complex64": (1e-4, 1e-6)}
_DEFAULT_TOLERANCE, _DOUBLE_TOLERANCE = (1e-5, 1e-8), (1e-9, 0)
_LARGE_GAP = 0.01
_SHOWN_ITEMS, _SHOWN_TEXT = 6, 120
_BRACKETS = {"tuple": "()", "set": "{}", "dict": "{}"}


class Mismatch(NamedTuple):
    is_certain: bool  # else the two could not be compared
    what: str
    where: str = ""
    left: Any = None
    right: Any = None


def compare(left: Any, right: Any, tolerance: Tolerance = None) -> Mismatch | None:
    kinds = _kind(left), _kind(right)
    if "opaque" in kinds and None not in (left, right):
        return Mismatch(False, (left if kinds[0] == "opaque" else right)["type"])
    if set(kinds) == {"items", "object"}:
        # One twin may give a plain list where the other gives one of its own kind.
        contents = [each if _kind(each) == "items" else each["value"].get("__iter__") for each in (left, right)]
        if None not in contents:
            return compare(contents[0], contents[1], tolerance)
    if kinds[0] != kinds[1]:
        # An object's text may or may not stand for the same thing as another twin's object.
        is_certain = not set(kinds) <= {"object", "text"}
        return Mismatch(True, "type", "", left, right) if is_certain else _unlike(left, right)
    if kinds[0] == "plain":
        return None if _is_close(left, right, tolerance) else Mismatch(True, "value", "", left, right)
    if kinds[0] == "broken":
        return None
    if kinds[0] == "object":
        pairs = [(f".{key}", item, right["value"][key]) for key, item in left["value"].items() if key in right["value"]]
        has_same_fields = pairs and left["value"].keys() == right["value"].keys()
        return _first(pairs, tolerance) or (None if has_same_fields else _unlike(left, right))
    if kinds[0] == "text":
        if left["value"] == right["value"] or left.get("hash", "left") == right.get("hash"):
            return None
        return Mismatch(True, "value", "", left, right) if left["type"] == right["type"] else _unlike(left, right)
    return _compare_items(left, right, tolerance)


def differing_parts(left: Any, right: Any) -> set[str]:
    """The fields or keys in which two states differ."""
    ours, theirs = _parts(left), _parts(right)
    return {
        key
        for key in ours.keys() | theirs.keys()
        if key not in ours or key not in theirs or compare(ours[key], theirs[key])
    }


def without(state: Any, keys: set[str]) -> Any:
    parts = _parts(state)
    kept = {key: part for key, part in parts.items() if key not in keys}
    if len(kept) == len(parts):
        return state
    return {**state, "value": kept if state["kind"] == "object" else list(kept.values())} if kept else UNSEEN


def _parts(state: Any) -> dict[str, Any]:
    if _kind(state) == "items" and state["type"] == "dict":
        return {json.dumps(pair["value"][0]): pair for pair in state["value"]}
    return state["value"] if _kind(state) == "object" else {}


def _unlike(left: Any, right: Any) -> Mismatch:
    return Mismatch(False, f"{left['type']} against {right['type']}")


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
        return brackets[0] + _listed(spelt) + "," * (brackets == "()" and len(value["value"]) == 1) + brackets[1]
    return f"<{value['type']}>"


def _kind(value: Any) -> str:
    return str(value["kind"]) if isinstance(value, dict) else "plain"


def _is_close(left: Any, right: Any, tolerance: Tolerance) -> bool:
    if left == right:
        return True
    if float not in (type(left), type(right)) or not all(isinstance(each, int | float) for each in (left, right)):
        return False
    if any(isinstance(each, int) and each.bit_length() > 1000 for each in (left, right)):
        return False
    if math.isnan(left) or math.isnan(right):
        return math.isnan(left) and math.isnan(right)
    # A large double, such as a timestamp, is exact to far more places than a relative tolerance asks.
    is_large_double = abs(left - right) > _LARGE_GAP and not (_fits_float32(left) and _fits_float32(right))
    relative, absolute = tolerance or (_DOUBLE_TOLERANCE if is_large_double else _DEFAULT_TOLERANCE)
    return math.isclose(left, right, rel_tol=relative, abs_tol=absolute)


def _fits_float32(number: float) -> bool:
    return (math.frexp(number)[0] * 2**24).is_integer()


def _compare_items(left: Any, right: Any, tolerance: Tolerance) -> Mismatch | None:
    types = {left["type"], right["type"]}
    sizes = {each.get("size", len(each["value"])) for each in (left, right)}
    if left["kind"] == "array":
        what = "shape" if left["shape"] != right["shape"] else "dtype" if len(types) > 1 else None
        tolerance = _TOLERANCES.get(left["type"])
    else:
        # A drained iterator stands for any sequence or set. Only its first items are known, if it has many.
        is_same_type = len(types) == 1 or ("iterable" in types and "dict" not in types)
        is_same_length = len(left["value"]) == len(right["value"]) and (len(sizes) == 1 or "iterable" in types)
        what = "type" if not is_same_type else None if is_same_length else "length"
        if "set" in types:
            left, right = ({**each, "value": sorted(each["value"], key=json.dumps)} for each in (left, right))
    if what:
        return Mismatch(True, what, "", left, right)
    step = " item {}" if left["kind"] == "array" else "[{}]"
    pairs = enumerate(zip(left["value"], right["value"], strict=False))
    mismatch = _first(((step.format(at), *pair) for at, pair in pairs if not _is_equal_number(*pair)), tolerance)
    return mismatch or (Mismatch(False, "too many items") if max(sizes) > len(left["value"]) else None)


def _is_equal_number(left: Any, right: Any) -> bool:
    return not isinstance(left, dict) and bool(left == right)


def _first(pairs: Iterable[tuple[str, Any, Any]], tolerance: Tolerance) -> Mismatch | None:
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
