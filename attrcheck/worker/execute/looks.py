"""Where the comparator found a mismatch, as Python. A script looks just there, and so needs no comparator."""

from __future__ import annotations

import ast
import builtins
import cmath
from typing import Any

from . import compare, floats
from .compare import Mismatch, Outcome
from .messages import DECLARED, ITEMS, SETTLE, SETTLE_EACH, Look
from .plain import HIDDEN_NAME, MAX_ITEMS

_BUILT_IN = ("bool", "int", "float", "complex", "str", "list", "tuple", "dict", "set")


def at_failure(left: Outcome, right: Outcome) -> Look:
    failures = [each.failure for each in (left, right) if each.failure]
    # A lazy twin fails only once its result is read.
    steps = [SETTLE_EACH if any(each.stage == "settling" for each in failures) else SETTLE]
    if len(failures) == 1:
        return Look(steps, "isinstance(actual, BaseException) == isinstance(expected, BaseException)")
    if hasattr(builtins, failures[0].name):
        return Look(steps, "isinstance(actual, type(expected))")
    # Each twin may have its own class for it.
    return Look(steps, f"isinstance(actual, BaseException) and type(actual).__name__ != {failures[1].name!r}")


def at_mismatch(mismatch: Mismatch, left: Outcome, right: Outcome) -> Look:
    part, *keys = mismatch.path
    ours, theirs, steps = left.parts[part], right.parts[part], [SETTLE] * (part != DECLARED)
    while keys and not _are_numbers(ours, theirs):
        if not (inwards := _inwards(ours, theirs, key := keys.pop(0))):
            return Look(steps, "repr(actual) == repr(expected)")
        ours, theirs = ((compare.contents(each) if type(key) is int else each)[2][key] for each in (ours, theirs))
        steps += inwards + [SETTLE] * (tuple in (type(ours), type(theirs)))
    if mismatch.aspect == compare.TYPE:
        expected, actual = compare.type_name(ours), compare.type_name(theirs)
        is_own_class = actual in _BUILT_IN and expected not in _BUILT_IN
        check = f"(type(actual) is {actual}) == (type(expected) is {actual})"
        return Look(steps, check if is_own_class else "type(actual) is type(expected)")
    if mismatch.aspect == compare.SHAPE:
        return Look([*steps, "tuple(@.shape)"])
    if mismatch.aspect == compare.DTYPE:
        return Look([*steps, "str(getattr(@, 'dtype', 'float64')).rpartition('.')[2].lower()"])
    last = _at_number(ours, keys[0] if keys else 0, mismatch) if _are_numbers(ours, theirs) else _at_whole(ours, theirs)
    return Look([*steps, *last.steps], last.check)


def _are_numbers(*values: Any) -> bool:
    return all(compare.kind(each) in ("number", "scalar", "array") for each in values)


def _inwards(ours: Any, theirs: Any, key: Any) -> list[str]:
    """Return no steps where no expression leads further in."""
    if type(key) is int:
        return [] if "set" in (ours[1], theirs[1]) else [*_listed(ours, theirs), f"@[{key}]"]
    if ours[0] == "object":
        return [{"__len__": "len(@)", "__iter__": ITEMS}.get(key, f"@.{key}")] * key.isidentifier()
    try:
        return [f"@[{ast.literal_eval(key)!r}]"]
    except (ValueError, SyntaxError):
        return []


def _listed(*values: Any) -> list[str]:
    if all(each[1] in ("list", "tuple") for each in values):
        return []
    return [f"itertools.islice(@, {MAX_ITEMS})"] * any(len(each[2]) == MAX_ITEMS for each in values) + [ITEMS]


def _at_number(value: Any, at: int, mismatch: Mismatch) -> Look:
    index, is_array = "", compare.kind(value) == "array"
    for length in reversed(value[3]) if is_array else ():
        at, rest = divmod(at, length)
        index = f"[{rest}]{index}"
    actual, expected, steps = f"actual{index}", f"expected{index}", ["@.tolist()"] * is_array
    if not {type(mismatch.left), type(mismatch.right)} & {float, complex}:
        return Look(steps, f"{actual} == {expected}")
    if mismatch.left == mismatch.right:
        return Look(steps, f"repr({actual}) == repr({expected})")
    if mismatch.left != mismatch.left:
        return Look(steps, f"cmath.isnan({actual}) == cmath.isnan({expected})")
    relative, absolute, epsilon = mismatch.precision
    # Some doubles are held to more than their usual tolerance, and the script has to tell them apart too.
    is_usual = not cmath.isclose(mismatch.left, mismatch.right, rel_tol=relative)
    limits = f"rel_tol={relative if is_usual else floats.EXACT_DOUBLE}" + f", abs_tol={absolute}" * (not epsilon)
    return Look(steps, f"cmath.isclose({actual}, {expected}, {limits})")


def _at_whole(ours: Any, theirs: Any) -> Look:
    """Look at two containers of unlike lengths or keys, or at two texts."""
    if compare.kind(ours) == "dict":
        return Look([], "set(actual) == set(expected)")
    if compare.kind(ours) in ("items", "object"):
        return Look(_listed(ours, theirs), "len(actual) == len(expected)")
    if compare.kind(ours) == "text":
        return Look([{"enum": "@.name", "bytes": "bytes(@)"}.get(ours[1], "repr(@)")])
    return Look(["@.replace(type(x).__name__, '')"] * (HIDDEN_NAME in f"{ours}{theirs}"))
