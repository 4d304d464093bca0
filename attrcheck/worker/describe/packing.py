"""Twins repeat themselves and each other. Saying each thing once halves the time that a cached run spends reading."""

from __future__ import annotations

from typing import Any

_FORMS = ("signatures", "overloads")


class _Table:
    def __init__(self) -> None:
        self.rows: list[Any] = []
        self._indices: dict[str, int] = {}

    def index(self, row: Any) -> int:
        index = self._indices.setdefault(repr(row), len(self.rows))
        if index == len(self.rows):
            self.rows.append(row)
        return index


class Packer:
    """Turns members, signatures and parameters into indices into tables. `surfaces/unpack.py` undoes it.

    A member that differs from an earlier one only by its owner becomes that one's index and the owner.
    """

    def __init__(self) -> None:
        self._parameters, self._signatures, self._members = _Table(), _Table(), _Table()
        self._first_with_body: dict[str, tuple[int, object]] = {}
        self._last: dict[str, tuple[dict[str, Any], int]] = {}
        self._surfaces: dict[str, Any] = {}
        self._classes: dict[str, Any] | None = None
        self._namesakes: set[str] = set()
        self.listed_namesakes: set[int] = set()

    def add(self, target: str, surface: dict[str, Any]) -> None:
        packed = {**surface, "members": {name: self._index(name, each) for name, each in surface["members"].items()}}
        if "classes" in packed:
            self._classes = self._classes or {}
            self._classes.update(packed.pop("classes"))
            self._namesakes.update(packed.pop("namesakes"))
        self._surfaces[target] = packed

    def packed(self) -> dict[str, Any]:
        return {
            "surfaces": self._surfaces,
            "members": self._members.rows,
            "signatures": self._signatures.rows,
            "parameters": self._parameters.rows,
            "shared": {} if self._classes is None else {"classes": self._classes},
            "namesakes": sorted(self._namesakes),
        }

    def _index(self, name: str, member: dict[str, Any]) -> int:
        """Most members of a small class are `object`'s, and equal to the last of their name."""
        if name not in self._last or self._last[name][0] != member:
            self._last[name] = member, self._member(member)
        return self._last[name][1]

    def _member(self, member: dict[str, Any]) -> int:
        row = {key: [*map(self._signature, value)] if key in _FORMS else value for key, value in member.items()}
        owner, body = row.get("owner"), repr({**row, "owner": None})
        if body not in self._first_with_body:
            self._first_with_body[body] = (len(self._members.rows), owner)
            self._members.rows.append(row)
        index, first_owner = self._first_with_body[body]
        return index if owner == first_owner else self._members.index([index, owner])

    def _signature(self, form: dict[str, Any]) -> int:
        return self._signatures.index({**form, "parameters": [*map(self._parameters.index, form["parameters"])]})
