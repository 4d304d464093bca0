"""The field of a result in which a mismatch lies, so that a lock which allows one field does not allow the next."""

from __future__ import annotations

from ..scenarios.scenario import Scenario
from ..scenarios.values import Given, leaves
from .compare import Mismatch
from .data import Data, Entries, Items, Numbers, Outcome, Record, child_at, contents


def of(mismatch: Mismatch, left: Outcome, scenario: Scenario) -> str:
    """Return the named steps that lead to it, as in `.stats['n']`.

    The positions in a sequence, and keys that come from the input, vary with the scenario. They are no fields.
    """
    data, field = left.parts[mismatch.part], ""
    for key in mismatch.keys:
        if type(data) is Record and type(key) is int:
            data = contents(data)
        if type(data) is Record:
            field += "" if str(key).startswith("__") else f".{key}"
        elif (type(data) is Entries and _is_a_name(str(key), scenario)) or _is_a_record(data):
            field += f"[{key}]"
        data = child_at(data, key)
    return field


def _is_a_name(key: str, scenario: Scenario) -> bool:
    name = key.strip("'").lower()
    if not key.startswith("'") or not name.isidentifier():
        return False
    # A key may be a word of a text in the input, as where words are counted.
    return not any(name == text or (len(name) > 1 and name in text) for text in _texts_in(scenario))


def _texts_in(scenario: Scenario) -> list[str]:
    found = []
    for value in scenario.values:
        for leaf in leaves([value.data, list(value.data)] if type(value.data) in (dict, set) else value.data):
            if type(leaf) in (str, Given):
                found.append((leaf.name if type(leaf) is Given else leaf).lower())
    return found


def _is_a_record(data: Data) -> bool:
    """A named tuple, or a tuple of unlike things such as values and their indices, has a meaning for each position."""
    if type(data) is not Items or data.kind != "tuple":
        return False
    return bool(data.names) or len({item.dtype if type(item) is Numbers else type(item) for item in data.items}) > 1
