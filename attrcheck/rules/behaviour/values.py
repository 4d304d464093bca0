"""Comparing results, in the plain form that the executing worker gives them."""

import json
import math
from collections.abc import Iterable, Iterator, Set
from typing import Any, NamedTuple

from attrcheck.model.observations import UNSEEN


class Tolerance(NamedTuple):
    relative: float
    noise: float  # what rounding may leave, as a share of the largest value that took part


TOLERANCES = {
    "float16": Tolerance(1e-2, 1e-3),
    "bfloat16": Tolerance(5e-2, 1e-2),
    "float32": Tolerance(1e-4, 1e-6),
    "complex64": Tolerance(1e-4, 1e-6),
}
DEFAULT_TOLERANCE = Tolerance(1e-5, 1e-14)
# A large double, such as a timestamp, is exact to far more places than the default tolerance asks.
_LARGE_GAP, _LARGE_DOUBLE_TOLERANCE = 0.01, 1e-9


class Scale(NamedTuple):
    """What floats are measured against."""

    inputs: float = 0  # the largest magnitude in the instances
    array: float = 0  # the largest magnitude in the array that is being compared
    tolerance: Tolerance | None = None


class Mismatch(NamedTuple):
    is_certain: bool  # else the two could not be compared
    what: str
    where: str = ""
    left: Any = None
    right: Any = None


def compare(left: Any, right: Any, scale: Scale = Scale()) -> Mismatch | None:  # noqa: B008 - immutable
    """Return the first difference between two values, else why they cannot be compared, else None."""
    kinds = kind(left), kind(right)
    if "opaque" in kinds and None not in (left, right):
        return Mismatch(False, (left if kinds[0] == "opaque" else right)["type"])
    if set(kinds) == {"items", "object"}:
        # One twin may give a plain list where the other gives one of its own kind.
        contents = [each if kind(each) == "items" else each["value"].get("__iter__") for each in (left, right)]
        if None not in contents:
            return compare(contents[0], contents[1], scale)
    if kinds[0] != kinds[1]:
        # An object's text may or may not stand for the same thing as another twin's object.
        is_certain = not set(kinds) <= {"object", "text"}
        return Mismatch(True, "type", "", left, right) if is_certain else _unlike(left, right)
    if kinds[0] == "plain":
        if type(left) is not type(right):
            return Mismatch(True, "type", "", left, right)
        return None if _is_close(left, right, scale) else Mismatch(True, "value", "", left, right)
    if kinds[0] == "broken":
        return None
    if kinds[0] == "object":
        pairs = [(f".{key}", item, right["value"][key]) for key, item in left["value"].items() if key in right["value"]]
        has_same_fields = pairs and left["value"].keys() == right["value"].keys()
        return _first(pairs, scale) or (None if has_same_fields else _unlike(left, right))
    if kinds[0] == "text":
        if left["value"] == right["value"] or (left.get("equals") and left["equals"] == right.get("equals")):
            return None
        return Mismatch(True, "value", "", left, right) if left["type"] == right["type"] else _unlike(left, right)
    return _compare_items(left, right, scale)


def kind(value: Any) -> str:
    """Return plain, text, complex, array, items, object, opaque or broken."""
    return str(value["kind"]) if type(value) is dict else "plain"


def type_name(value: Any) -> str:
    """Name a value's type in a way that holds for both twins' own classes."""
    if kind(value) == "plain":
        return "None" if value is None else type(value).__name__
    return str(value["type"]) if kind(value) in ("items", "complex") else kind(value)


def leaves(value: Any) -> Iterator[Any]:
    """Yield the numbers, strings and Nones in a value."""
    if kind(value) == "plain":
        yield value
    elif kind(value) in ("array", "items", "complex", "object"):
        for item in value["value"].values() if kind(value) == "object" else value["value"]:
            yield from leaves(item)


def magnitude(value: Any) -> float:
    numbers = (abs(each) for each in leaves(value) if type(each) in (int, float))
    return max((each for each in numbers if each < 1e300), default=0)


def differing_parts(left: Any, right: Any) -> set[str]:
    """Return the fields or keys in which two states differ."""
    ours, theirs = parts(left), parts(right)
    return {
        key
        for key in ours.keys() | theirs.keys()
        if key not in ours or key not in theirs or compare(ours[key], theirs[key])
    }


def without(state: Any, keys: Set[str]) -> Any:
    whole = parts(state) if keys else {}
    kept = {key: part for key, part in whole.items() if key not in keys}
    if len(kept) == len(whole):
        return state
    return {**state, "value": kept if state["kind"] == "object" else list(kept.values())} if kept else UNSEEN


def parts(state: Any) -> dict[str, Any]:
    """Return an object's fields by name, or a dict's pairs by key."""
    if kind(state) == "items" and state["type"] == "dict":
        return {json.dumps(pair["value"] and pair["value"][0]): pair for pair in state["value"]}
    return state["value"] if kind(state) == "object" else {}


def _unlike(left: Any, right: Any) -> Mismatch:
    return Mismatch(False, f"{left['type']} against {right['type']}")


def _is_close(left: Any, right: Any, scale: Scale) -> bool:
    if left == right or type(left) is not float:
        return bool(left == right)
    if not (math.isfinite(left) and math.isfinite(right)):
        return math.isnan(left) and math.isnan(right)
    is_single = _fits_float32(left) and _fits_float32(right)
    relative, noise = scale.tolerance or DEFAULT_TOLERANCE
    if not scale.tolerance and not is_single and abs(left - right) > _LARGE_GAP:
        relative = _LARGE_DOUBLE_TOLERANCE
    # Where a sum cancels, the result has no scale of its own.
    has_cancelled = min(left, right) <= 0 <= max(left, right)
    largest = max(scale.array, scale.inputs if has_cancelled else 0)
    return math.isclose(left, right, rel_tol=relative, abs_tol=noise * largest)


def _fits_float32(number: float) -> bool:
    return (math.frexp(number)[0] * 2**24).is_integer()


def _compare_items(left: Any, right: Any, scale: Scale) -> Mismatch | None:
    types = {left["type"], right["type"]}
    sizes = {each.get("size", len(each["value"])) for each in (left, right)}
    if left["kind"] == "array":
        what = "shape" if left["shape"] != right["shape"] else "dtype" if len(types) > 1 else None
        scale = Scale(scale.inputs, magnitude(left), TOLERANCES.get(left["type"]))
    else:
        # A drained iterator stands for any sequence or set. Only its first items are known, if it has many.
        is_same_type = len(types) == 1 or ("iterable" in types and "dict" not in types)
        is_same_length = len(left["value"]) == len(right["value"]) and (len(sizes) == 1 or "iterable" in types)
        what = "type" if not is_same_type else None if is_same_length else "length"
        if left["kind"] == "complex":
            scale = scale._replace(array=max(scale.array, magnitude(left)))
        if "set" in types:
            left, right = ({**each, "value": sorted(each["value"], key=json.dumps)} for each in (left, right))
    if what:
        return Mismatch(True, what, "", left, right)
    step = " item {}" if left["kind"] == "array" else "[{}]"
    pairs = enumerate(zip(left["value"], right["value"], strict=False))
    mismatch = _first(((step.format(at), *pair) for at, pair in pairs if not _is_equal_scalar(*pair)), scale)
    return mismatch or (Mismatch(False, "too many items") if max(sizes) > len(left["value"]) else None)


def _is_equal_scalar(left: Any, right: Any) -> bool:
    return type(left) is type(right) is not dict and bool(left == right)


def _first(pairs: Iterable[tuple[str, Any, Any]], scale: Scale) -> Mismatch | None:
    """Return the first certain mismatch, else the first doubt."""
    doubt = None
    for step, left, right in pairs:
        mismatch = compare(left, right, scale)
        if mismatch and mismatch.is_certain:
            return mismatch._replace(where=step + mismatch.where)
        doubt = doubt or mismatch
    return doubt
