"""Notices when scenarios have changed what the twins' modules and classes hold, which later ones would meet."""

from __future__ import annotations

import sys
from collections import deque
from types import ModuleType
from typing import Any

from ..static import is_a, mro, names, namespace
from .stored import Walk, attributes


class Residue:
    def __init__(self, twins: list[Any]) -> None:
        classes = [base for twin in twins if is_a(twin, type) for base in mro(twin)[:-1]]
        modules = [*(sys.modules.get(names(each)[0]) for each in classes), *twins]
        holders: dict[int, Any] = {
            id(each): each for each in (*classes, *(each for each in modules if is_a(each, ModuleType)))
        }
        self._spaces = [namespace(each) if is_a(each, type) else vars(each) for each in holders.values()]
        self._data = [(space, name) for space in self._spaces for name, value in space.items() if _is_data(name, value)]
        # Such as numbers and compiled objects, these change only by being replaced.
        self._fixed = [(space, name, space[name]) for space, name in self._data if not _can_change(space[name])]
        self._data = [(space, name) for space, name in self._data if _can_change(space[name])]
        self._first = self._look()

    def exists(self) -> bool:
        return any(space.get(name) is not value for space, name, value in self._fixed) or self._look() != self._first

    def _look(self) -> list[object]:
        values: list[Any] = [space.get(name) for space, name in self._data]
        held = [(Walk(each).digest(), len(each) if type(each) in (list, dict, set) else 0) for each in values]
        return [*map(len, self._spaces), *held]


def _can_change(value: object) -> bool:
    return is_a(value, list, dict, set, deque, bytearray) or bool(attributes(value))


def _is_data(name: str, value: object) -> bool:
    is_code = callable(value) or hasattr(type(value), "__get__") or is_a(value, ModuleType)
    return not is_code and not str(name).startswith("__")
