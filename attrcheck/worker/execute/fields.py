"""The field of a result in which a mismatch lies, so that a lock which allows one field does not allow the next."""

from __future__ import annotations

from typing import Any

from . import compare
from .compare import Mismatch, Outcome
from .running import Case


def of(mismatch: Mismatch, left: Outcome, case: Case) -> str:
    """Return the named steps that lead to it, as in `.stats['n']`.

    The positions in a sequence, and keys that come from the input, vary with the scenario. They are no fields.
    """
    if not mismatch.path:
        return ""
    part, *keys = mismatch.array or mismatch.path
    value, field = left.parts[part], ""
    for key in keys:
        if compare.kind(value) == "object" and type(key) is int:
            value = compare.contents(value)
        if compare.kind(value) == "object":
            field += "" if key.startswith("__") else f".{key}"
        elif (compare.kind(value) == "dict" and _is_a_name(key, case)) or _is_a_record(value):
            field += f"[{key}]"
        value = value[2][key] if type(key) is str or key < len(value[2]) else None
    return field


def _is_a_name(key: str, case: Case) -> bool:
    name = key.strip("'")
    member = case.names[0] if case.names else ""
    inputs = " ".join([*case.samples, *case.values]).lower()
    is_input = f"'{name.lower()}'" in inputs or (len(name) > 1 and name.lower() in inputs.replace(repr(member), ""))
    return key != name and name.isidentifier() and not is_input


def _is_a_record(value: Any) -> bool:
    """A tuple of unlike things, such as values and their indices, has a meaning for each position."""
    if compare.kind(value) != "items" or value[1] != "tuple":
        return False
    return len({item[:2] if type(item) is tuple else type(item) for item in value[2]}) > 1
