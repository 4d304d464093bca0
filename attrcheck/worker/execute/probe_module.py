"""Loading a user's probe, and holding it to the protocol."""

from __future__ import annotations

import ast
import copy
import importlib
import importlib.util
import linecache
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from .. import targets
from ..static import ADDRESS, full_name
from ..targets import TargetError
from . import expressions

# In an expression, stands for an instance that the planner has yet to choose and name.
OPERAND = "\0"
_SHIPPED = "attrcheck.probes."
_MAX_TEXT, _MAX_PARTS = 200, 6


def load(name: str, home: str) -> ModuleType:
    _offer_ready_probes()
    if name.startswith(_SHIPPED):
        # The inspected interpreter need not have attrcheck.
        probe = importlib.import_module("_attrcheck_probes." + name[len(_SHIPPED) :])
    elif name.endswith(".py"):
        spec = importlib.util.spec_from_file_location("_attrcheck_probe", os.path.join(home, name))
        assert spec and spec.loader
        probe = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(probe)
    else:
        probe = targets.resolve(name)
    for factory in ("left", "right"):
        if not callable(getattr(probe, factory, None)):
            raise _error(
                probe, factory, f"it has no function `{factory}(sample)`, to make an instance of the {factory} twin"
            )
    for optional in ("settle", "start"):
        if not callable(getattr(probe, optional, len)):
            raise _error(probe, optional, f"`{optional}` must be a function")
    if not isinstance(getattr(probe, "SAMPLES", None), (list, tuple)) or not probe.SAMPLES:
        raise _error(probe, "SAMPLES", "it needs `SAMPLES`, a list with at least one sample")
    return probe


def _offer_ready_probes() -> None:
    """Let a user's probe import from a ready one in an interpreter that has no attrcheck."""
    if "attrcheck" not in sys.modules and not importlib.util.find_spec("attrcheck"):
        for name in ("attrcheck", "attrcheck.probes"):
            sys.modules[name] = ModuleType(name)
        sys.modules["attrcheck"].__path__ = []
        sys.modules["attrcheck.probes"].__path__ = sys.modules["_attrcheck_probes"].__path__


class Tables:
    """The probe's samples and arguments as expressions. One that is no literal becomes `given('its text')`."""

    def __init__(self, probe: ModuleType, home: str) -> None:
        self._probe = probe
        self._own_folders = [each for each in (home, tempfile.gettempdir(), sys.prefix) if len(each) > 3]
        self._given: dict[str, Any] = {}
        self._places: dict[str, str] = {}
        self._arguments = _table(probe, "ARGUMENTS", '{"dim": [0, -1]}')
        self._calls = _table(probe, "CALLS", '{"reshape": [(2, 12)]}')
        self.samples: dict[str, int] = {}  # each one's position in SAMPLES
        self.outline: dict[str, Any] = {
            "samples": self._samples(),
            "arguments": {
                name: [self._value(value, f"ARGUMENTS[{name!r}][{at}]") for at, value in enumerate(values)]
                for name, values in self._arguments.items()
            },
            "calls": {
                member: [self._call(call, member, row) for row, call in enumerate(listed)]
                for member, listed in self._calls.items()
            },
            "skip": _skip(probe),
            "settled": list(_settle(probe)),
            "hooks": [name for name in ("settle", "start") if hasattr(probe, name)],
            "file": getattr(probe, "__file__", None) or "",
            "forks": bool(getattr(probe, "FORK", False)),
            "places": self._places,
            "lines": {name: where(probe, name) for name in ("left", "right", "settle", "SKIP")},
        }

    def given(self, text: str) -> Any:
        return copied(self._given[text])

    def _samples(self) -> list[dict[str, Any]]:
        described = []
        for at, sample in enumerate(self._probe.SAMPLES):
            place = f"SAMPLES[{at}]"
            text = self._spell(sample, place)
            if text not in self.samples:
                self.samples[text] = at
                items = enumerate(sample[:_MAX_PARTS]) if type(sample) in (list, tuple) else ()
                parts = [self._value(sample, place), *(self._value(item, f"{place}[{row}]") for row, item in items)]
                described.append({"text": text, "parts": parts, "position": at})
        return described

    def _call(self, call: object, member: str, row: int) -> list[dict[str, Any]]:
        place = f"CALLS[{member!r}][{row}]"
        if isinstance(call, tuple):
            return [self._value(value, f"{place}[{at}]") for at, value in enumerate(call)]
        if isinstance(call, dict) and all(isinstance(key, str) and key.isidentifier() for key in call):
            return [{**self._value(value, f"{place}[{key!r}]"), "keyword": key} for key, value in call.items()]
        advice = 'must be a tuple of arguments or a dict of keywords, as in `[(1,), (1, 2), {"dim": 0}]`'
        raise _error(self._probe, "CALLS", f"each call in `CALLS[{member!r}]` {advice}")

    def _value(self, value: object, place: str) -> dict[str, Any]:
        kind = "twin" if is_factory(self._probe, value) else full_name(type(value))
        return {"text": self._spell(value, place), "kind": kind}

    def _spell(self, value: Any, place: str) -> str:
        if is_factory(self._probe, value):
            return OPERAND
        if type(value) in (list, tuple) and self._has_factory(value):
            items = ", ".join(self._spell(item, f"{place}[{at}]") for at, item in enumerate(value))
            return f"[{items}]" if type(value) is list else f"({items}{',' * (len(value) == 1)})"
        text = _shorten(value)
        # A lock holds these texts, and must read the same on another machine.
        is_portable = not any(folder in text for folder in self._own_folders)
        if is_portable and _is_literal(value, text):
            return text
        if not is_portable or self._given.get(text, value) is not value:
            text = place
        self._given[text] = value
        self._places.setdefault(f"given({text!r})", place)
        return f"given({text!r})"

    def _has_factory(self, value: Any) -> bool:
        return is_factory(self._probe, value) or (type(value) in (list, tuple) and any(map(self._has_factory, value)))


def copied(value: Any) -> Any:
    """Return a copy, so that no call can change a sample or an argument for the next."""
    try:
        return copy.deepcopy(value)
    except Exception:
        return value


def where(probe: ModuleType, name: str) -> str:
    """Return the file and line at which the probe defines a name, in brackets."""
    code = getattr(getattr(probe, name, None), "__code__", None)
    if code:
        return f" ({code.co_filename}:{code.co_firstlineno})"
    path = getattr(probe, "__file__", None) or ""
    defines = re.compile(rf"(?:\w+, *)*{name}\b[^(]*=|.*import .*\b{name}\b")
    lines = [number for number, line in enumerate(linecache.getlines(path), 1) if defines.match(line)]
    return f" ({path}:{lines[-1] if lines else 1})" if path else ""


def _shorten(value: object) -> str:
    text = ADDRESS.sub("", repr(value))
    text = text if text.isprintable() else " ".join(text.split())
    return text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + "..."


def _is_literal(value: object, text: str) -> bool:
    try:
        expressions.compiled(text)
        parsed = ast.literal_eval(text)
        return type(parsed) is type(value) and repr(parsed) == repr(value) and bool(parsed == value)
    except Exception:
        return False


def _skip(probe: ModuleType) -> dict[str, str]:
    skip = getattr(probe, "SKIP", {})
    if not isinstance(skip, (Mapping, list, set, tuple)) or not all(isinstance(name, str) for name in skip):
        raise _error(probe, "SKIP", '`SKIP` must map names to reasons, as in `{"drop_all": "Deletes data."}`')
    return {name: str(skip[name]) if isinstance(skip, Mapping) else "" for name in skip}


def _settle(probe: ModuleType) -> Mapping[str, Any]:
    table = getattr(probe, "SETTLE", {})
    if not isinstance(table, Mapping) or not all(isinstance(key, str) and callable(table[key]) for key in table):
        raise _error(probe, "SETTLE", '`SETTLE` must map names to functions, as in `{"unique*": sorted}`')
    return table


def _error(probe: ModuleType, name: str, message: str) -> TargetError:
    return TargetError(message + where(probe, name))


def is_factory(probe: ModuleType, value: object) -> bool:
    """Among arguments, `left` or `right` stands for a second instance."""
    return value is probe.left or value is probe.right


def _table(probe: ModuleType, name: str, example: str) -> Mapping[str, Any]:
    table = getattr(probe, name, {})
    is_table = isinstance(table, Mapping) and all(isinstance(key, str) for key in table)
    if not is_table or not all(isinstance(values, (list, tuple, range)) for values in table.values()):
        raise _error(probe, name, f"`{name}` must map names to lists, as in `{example}`")
    return table
