"""Where the comparator found a mismatch, as Python. A script looks just there, and so needs no comparator."""

from __future__ import annotations

import ast
import builtins
import cmath

from . import compare, floats
from .compare import Mismatch
from .data import ARRAY, SETTLING, Data, Entries, Items, Key, Outcome, Record, Text, as_numbers, child_at, type_name
from .messages import DECLARED_PART, ITEMS, SETTLE, SETTLE_EACH, Look
from .reader import HIDDEN_NAME, MAX_ITEMS

_BUILT_IN = ("bool", "int", "float", "complex", "str", "list", "tuple", "dict", "set")


def at_failure(left: Outcome, right: Outcome) -> Look:
    failures = [outcome.failure for outcome in (left, right) if outcome.failure]
    # A lazy twin fails only once its result is read.
    steps = (SETTLE_EACH if any(failure.stage == SETTLING for failure in failures) else SETTLE,)
    if len(failures) == 1:
        return Look(steps, "isinstance(actual, BaseException) == isinstance(expected, BaseException)")
    if hasattr(builtins, failures[0].name):
        return Look(steps, "isinstance(actual, type(expected))")
    # Each twin may have its own class for it.
    return Look(steps, f"isinstance(actual, BaseException) and type(actual).__name__ != {failures[1].name!r}")


def at_mismatch(mismatch: Mismatch, left: Outcome, right: Outcome) -> Look:
    ours, theirs = left.parts[mismatch.part], right.parts[mismatch.part]
    steps = [] if mismatch.part.kind == DECLARED_PART else [SETTLE]
    for key in mismatch.keys:
        inwards = _inwards(ours, theirs, key)
        if not inwards:
            return Look(tuple(steps), "repr(actual) == repr(expected)")
        ours, theirs = child_at(ours, key), child_at(theirs, key)
        steps += inwards
        if isinstance(ours, tuple) or isinstance(theirs, tuple):  # It is one of the records, and no number or string.
            steps.append(SETTLE)
    last = _at_the_place(mismatch, ours, theirs)
    return Look((*steps, *last.steps), last.check)


def _at_the_place(mismatch: Mismatch, ours: Data, theirs: Data) -> Look:
    if mismatch.aspect == compare.TYPE:
        expected, actual = type_name(ours), type_name(theirs)
        if actual in _BUILT_IN and expected not in _BUILT_IN:
            return Look((), f"(type(actual) is {actual}) == (type(expected) is {actual})")
        if expected == actual == "object":
            return Look((), f"type(actual).__name__ != {theirs.cls!r}")
        return Look((), "type(actual) is type(expected)")
    if mismatch.aspect == compare.SHAPE:
        return Look(("tuple(getattr({}, 'shape', ()))",))
    if mismatch.aspect == compare.DTYPE:
        return Look(("str(getattr({}, 'dtype', 'float64')).rpartition('.')[2].lower()",))
    return _at_element(mismatch) if mismatch.positions else _at_whole(ours, theirs)


def _inwards(ours: Data, theirs: Data, key: Key) -> list[str]:
    """Return no steps where no expression leads further in."""
    if type(key) is int:
        kinds = [side.kind if type(side) is Items else "" for side in (ours, theirs)]
        return [] if "set" in kinds or as_numbers(ours) else [*_as_lists(ours, theirs), f"{{}}[{key}]"]
    key = str(key)
    if type(ours) is Record:
        return [{"__len__": "len({})", "__iter__": ITEMS}.get(key, f"{{}}.{key}")] if key.isidentifier() else []
    try:
        return ["{}[" + repr(ast.literal_eval(key)).replace("{", "{{").replace("}", "}}") + "]"]
    except (ValueError, SyntaxError):
        return []


def _as_lists(*sides: Data) -> list[str]:
    if all(type(side) is Items and side.kind in ("list", "tuple") for side in sides):
        return []
    if any(type(side) is Items and side.is_cut for side in sides):
        return [f"itertools.islice({{}}, {MAX_ITEMS + 1})", ITEMS]
    return [ITEMS]


def _at_element(mismatch: Mismatch) -> Look:
    position = mismatch.positions[0]
    left, right = mismatch.elements_at(position)
    expected, actual = _element("expected", mismatch.left, position), _element("actual", mismatch.right, position)
    sides = [as_numbers(mismatch.left), as_numbers(mismatch.right)]
    are_arrays = [side is not None and side.form == ARRAY for side in sides]
    steps: tuple[str, ...] = ()
    if any(are_arrays):
        steps = ("{}.tolist()",) if all(are_arrays) else ("getattr({0}, 'tolist', lambda: {0})()",)
    if not {type(left), type(right)} & {float, complex}:
        return Look(steps, f"{actual} == {expected}")
    if left == right:
        return Look(steps, f"repr({actual}) == repr({expected})")  # They are zeros of unlike signs.
    if left != left:
        return Look(steps, f"cmath.isnan({actual}) == cmath.isnan({expected})")
    precision = mismatch.precision
    limits = f"rel_tol={precision.relative}"
    if not precision.epsilon:
        limits += f", abs_tol={precision.absolute}"
    elif cmath.isclose(left, right, rel_tol=precision.relative):
        limits = f"rel_tol=0, abs_tol={floats.tolerance(abs(left), precision)}"
    return Look(steps, f"cmath.isclose({actual}, {expected}, {limits})")


def _element(name: str, data: Data, position: int) -> str:
    numbers, index = as_numbers(data), ""
    for length in reversed(numbers.shape if numbers else ()):
        position, coordinate = divmod(position, length)
        index = f"[{coordinate}]{index}"
    return name + index


def _at_whole(ours: Data, theirs: Data) -> Look:
    """Look at two containers of unlike lengths, keys or fields, or at two texts."""
    if type(ours) is Entries:
        return Look((), "list(actual) == list(expected)" if ours.is_ordered else "set(actual) == set(expected)")
    if type(ours) is Record and ours.has_declared_fields:
        return Look((), "set(dir(actual)) == set(dir(expected))")
    if type(ours) is type(theirs) is Items and ours.names != theirs.names and ours.names and theirs.names:
        return Look((), "actual._fields == expected._fields")
    if type(ours) in (Items, Record):
        return Look(tuple(_as_lists(ours, theirs)), "len(actual) == len(expected)")
    if type(ours) is Text:
        return Look(({"enum": "{}.name", "bytes": "bytes({})"}.get(ours.cls, "repr({})"),))
    if HIDDEN_NAME in f"{ours}{theirs}":
        return Look(("{}.replace(type(x).__name__, '')",))
    return Look()
