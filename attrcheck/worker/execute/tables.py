"""A probe's samples and arguments as expressions, which a scenario and a lock can hold."""

from __future__ import annotations

import ast
import copy
import re
import sys
import zlib
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from ..static import ADDRESS, full_name
from . import arrays, expressions, stored
from .probe_module import hooks, where
from .validation import aspects

# In an expression, stands for an instance that the planner has yet to choose and name.
OPERAND = "\0"
_MAX_TEXT, _MAX_PARTS = 200, 6


class Tables:
    """A value that is no literal becomes `given('its text')`, with a digest of its contents if the text hides them."""

    def __init__(self, probe: ModuleType, project: str, scratch: str) -> None:
        self._probe, self._arrays = probe, arrays.of(probe)
        self._own_folders = [each for each in (project, scratch, sys.prefix) if len(each) > 3]
        self._names = {**expressions.NAMES, "given": self.given}
        self._given: dict[str, Any] = {}
        self._places: dict[str, str] = {}
        self._aliases: dict[str, list[tuple[str, str]]] = {}
        self.samples: dict[str, int] = {}  # each one's position in SAMPLES
        skip = getattr(probe, "SKIP", {})
        variants = enumerate(getattr(probe, "VARIANTS", ()) if self._arrays else ())
        self.outline: dict[str, Any] = {
            "samples": self._samples(),
            "arguments": {
                name: [self._value(value, f"ARGUMENTS[{name!r}][{at}]") for at, value in enumerate(values)]
                for name, values in getattr(probe, "ARGUMENTS", {}).items()
            },
            "calls": {
                member: [self._call(call, member, row) for row, call in enumerate(listed)]
                for member, listed in getattr(probe, "CALLS", {}).items()
            },
            "skip": {name: str(skip[name]) if isinstance(skip, Mapping) else "" for name in skip},
            "settled": list(getattr(probe, "SETTLE", {})),
            "scenarios": getattr(probe, "SCENARIOS", None),
            "hooks": hooks(probe),
            "aspects": aspects(probe),
            "library": self._arrays
            and self._arrays.outline([self._spell(each, f"VARIANTS[{at}]") for at, each in variants]),
            "file": getattr(probe, "__file__", None) or "",
            "places": self._places,
            "aliases": self._aliases,
            "lines": {name: where(probe, name) for name in ("left", "right", "SAMPLES", "SETTLE")},
        }

    def given(self, text: str) -> Any:
        """Return a copy, so that no call can change a sample or an argument for the next."""
        try:
            return copy.deepcopy(self._given[text])
        except Exception:
            return self._given[text]

    def value(self, text: str) -> Any:
        """Return a new value of a sample's or an argument's expression."""
        return eval(expressions.compiled(text), self._names)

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

    def _call(self, call: Any, member: str, row: int) -> list[dict[str, Any]] | None:
        """Return None for `...`, which stands for the guessed calls."""
        place = f"CALLS[{member!r}][{row}]"
        if call is ...:
            return None
        if isinstance(call, tuple):
            return [self._value(value, f"{place}[{at}]") for at, value in enumerate(call)]
        return [{**self._value(value, f"{place}[{key!r}]"), "keyword": key} for key, value in call.items()]

    def _value(self, value: object, place: str) -> dict[str, Any]:
        kind = "twin" if self._is_instance(value) else full_name(type(value))
        return {"text": self._spell(value, place), "kind": kind, "operands": self._operands(value)}

    def _spell(self, value: Any, place: str) -> str:
        if self._is_instance(value):
            return OPERAND
        if self._operands(value):
            items = ", ".join(self._spell(item, f"{place}[{at}]") for at, item in enumerate(value))
            return f"[{items}]" if type(value) is list else f"({items}{',' * (len(value) == 1)})"
        text = _shorten(value)
        # A lock holds these texts, and must read the same on another machine.
        is_portable = not any(folder in text for folder in self._own_folders)
        if is_portable and _is_literal(value, text):
            return text
        name = text if is_portable else f"<{type(value).__name__}>"
        if not is_portable or ADDRESS.search(repr(value)) or text.endswith("..."):
            name += f" #{self._digest(value)}"
        while self._given.setdefault(name, value) is not value:
            name += "'"
        spelt = f"given({name!r})"
        is_constant = self._arrays and re.fullmatch(rf"{self._arrays.name}\.\w+", name)
        self._places.setdefault(spelt, name if is_constant else place)
        self._aliases.setdefault(spelt, []).append((place, text))
        return spelt

    def _digest(self, value: Any) -> str:
        code = getattr(value, "__code__", None)
        text = ADDRESS.sub("", ascii([value, stored.Walk(value).contents, code and (code.co_names, code.co_consts)]))
        for folder in self._own_folders:
            text = re.sub(rf"{re.escape(folder)}[^'\"]*?(?=[^/\\'\"]*['\"])", "", text)
        return f"{zlib.crc32(text.encode()):08x}"

    def _is_instance(self, value: object) -> bool:
        """Among arguments, a factory stands for a second instance. So does an array, in a probe of arrays."""
        if self._arrays:
            return value is getattr(self._probe, "wrap", self) or self._arrays.is_array(value)
        return value is self._probe.left or value is getattr(self._probe, "right", self)

    def _operands(self, value: Any) -> list[str]:
        """Return the sample of each instance in a value, or an empty string where the planner is to choose it."""
        if self._is_instance(value):
            return [self._arrays.sample_of(value) if self._arrays and self._arrays.is_array(value) else ""]
        return [each for item in value for each in self._operands(item)] if type(value) in (list, tuple) else []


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
