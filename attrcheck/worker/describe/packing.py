"""Twins repeat themselves and each other. Saying each thing once halves the time that a cached run spends reading."""

from __future__ import annotations

from typing import Any


class _Table:
    def __init__(self) -> None:
        self.rows: list[Any] = []
        self._indices: dict[str, int] = {}

    def index(self, row: Any) -> int:
        index = self._indices.setdefault(repr(row), len(self.rows))
        if index == len(self.rows):
            self.rows.append(row)
        return index


def pack(surfaces: dict[str, Any]) -> dict[str, Any]:
    """Signatures and parameters become indices into tables. A member of the second surface that differs from the
    first's only by its owner becomes that owner's name. `surfaces/unpack.py` undoes both."""
    parameters, signatures = _Table(), _Table()
    first: dict[str, Any] = {}
    packed = {}
    for target, surface in surfaces.items():
        members = {}
        for name, member in surface["members"].items():
            if "owner" in member and {**first.get(name, {}), "owner": member["owner"]} == member:
                members[name] = member["owner"]
                continue
            members[name] = dict(member)
            for key in member.keys() & {"signatures", "overloads"}:
                forms = [{**form, "parameters": [*map(parameters.index, form["parameters"])]} for form in member[key]]
                members[name][key] = [*map(signatures.index, forms)]
        packed[target] = {**surface, "members": members}
        first = surface["members"]
    return {"surfaces": packed, "signatures": signatures.rows, "parameters": parameters.rows}
