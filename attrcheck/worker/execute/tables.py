"""A probe's samples and arguments as typed values, which a scenario and a lock can hold."""

from __future__ import annotations

import ast
import copy
import re
import sys
import zlib
from typing import Any

from ..scenarios.values import Given, NewInstance, Value
from ..static import ADDRESS, full_name
from . import stored
from .array_probe import ArrayProbe
from .messages import Outline, StatedCall, StatedSample
from .probe import Probe

_MAX_TEXT, _FIRST_ITEMS = 200, 6
_SHOWS_A_PATH = re.compile(r"Path\b|['\"]([/~]|\.\.|[A-Za-z]:[/\\])")


class Tables:
    """A value that is no literal becomes a `Given`. Its name is its text, with a digest if that hides its contents."""

    def __init__(self, probe: Probe, project: str, scratch: str) -> None:
        self._probe = probe
        self._own_folders = [folder for folder in (project, scratch, sys.prefix) if len(folder) > 3]
        self._given: dict[str, Any] = {}
        self._places: dict[str, str] = {}
        self._sightings: dict[str, list[tuple[str, str]]] = {}
        module, source = probe.module, probe.source
        variants = enumerate(getattr(module, "VARIANTS", ()) if not hasattr(module, "SAMPLES") else ())
        self.outline = Outline(
            samples=self._samples(),
            arguments={
                name: [self._value(value, f"ARGUMENTS[{name!r}][{row}]") for row, value in enumerate(values)]
                for name, values in probe.table("ARGUMENTS").items()
            },
            calls={
                member: [self._call(call, f"CALLS[{member!r}][{row}]") for row, call in enumerate(calls)]
                for member, calls in probe.table("CALLS").items()
            },
            method_calls={
                member: [
                    StatedCall(tuple(self._value(value, "") for value in arguments), (), method)
                    for method, *arguments in calls
                ]
                for member, calls in (probe.table("METHODS") if isinstance(probe, ArrayProbe) else {}).items()
            },
            operands={key: list(names) for key, names in probe.table("OPERANDS").items()},
            own_keys=frozenset([*getattr(module, "ARGUMENTS", ()), *getattr(module, "CALLS", ())]),
            skip={name: str(reason) for name, reason in probe.table("SKIP").items()},
            settled=list(probe.table("SETTLE")),
            scenarios=getattr(module, "SCENARIOS", None),
            hooks=probe.hooks,
            aspects=probe.aspects,
            file=source.file,
            places=self._places,
            sightings=self._sightings,
            lines={name: source.where(name) for name in ("left", "right", "wrap", "SETTLE", "OPERANDS")},
            library=probe.library([self._value(variant, f"VARIANTS[{row}]") for row, variant in variants]),
        )

    def given(self, name: str) -> Any:
        """Return a copy, so that no call can change a sample or an argument for the next."""
        try:
            return copy.deepcopy(self._given[name])
        except Exception:
            return self._given[name]

    def _samples(self) -> list[StatedSample]:
        found: dict[Value, StatedSample] = {}
        for position, sample in enumerate(getattr(self._probe.module, "SAMPLES", ())):
            place = f"SAMPLES[{position}]"
            value = self._value(sample, place)
            items = enumerate(sample[:_FIRST_ITEMS]) if type(sample) in (list, tuple) else ()
            first_items = tuple(self._data(item, f"{place}[{row}]") for row, item in items)
            found.setdefault(value, StatedSample(value, position, first_items))
        return list(found.values())

    def _call(self, call: Any, place: str) -> StatedCall | None:
        """Return None for `...`, which stands for the guessed calls."""
        if call is ...:
            return None
        if isinstance(call, tuple):
            return StatedCall(tuple(self._value(value, f"{place}[{at}]") for at, value in enumerate(call)))
        return StatedCall((), tuple((key, self._value(value, f"{place}[{key!r}]")) for key, value in call.items()))

    def _value(self, value: object, place: str) -> Value:
        return Value(self._data(value, place))

    def _data(self, value: Any, place: str) -> Any:
        is_operand, sample = self._probe.operand_in(value)
        if is_operand:
            return NewInstance(sample)
        if self._holds_an_operand(value):
            return type(value)(self._data(item, f"{place}[{at}]") for at, item in enumerate(value))
        text = _shorten(value)
        # A lock holds these texts, and must read the same on another machine.
        is_portable = not any(folder in text for folder in self._own_folders)
        if is_portable and _is_literal(value, text):
            return ast.literal_eval(text)
        name = text if is_portable else f"<{type(value).__name__}>"
        is_hidden = not is_portable or text.endswith("...")
        if is_hidden or ADDRESS.search(repr(value)):
            name += f" #{self._digest(value)}"
        while self._given.setdefault(name, value) is not value:
            name += "'"
        is_of_the_library = re.fullmatch(r"(torch|numpy|paddle)\.\w+", name) and not hasattr(
            self._probe.module, "SAMPLES"
        )
        self._places.setdefault(name, name if is_of_the_library else place)
        self._sightings.setdefault(name, []).append((place, text))
        cls = full_name(type(value))
        return Given(name, cls, is_hidden or bool(_SHOWS_A_PATH.search(f"{cls} {text}")))

    def _holds_an_operand(self, value: Any) -> bool:
        items = value if type(value) in (list, tuple) else ()
        return any(self._probe.operand_in(item)[0] or self._holds_an_operand(item) for item in items)

    def _digest(self, value: Any) -> str:
        code = getattr(value, "__code__", None)
        text = ADDRESS.sub("", ascii([value, stored.Walk(value).contents, code and (code.co_names, code.co_consts)]))
        for folder in self._own_folders:
            text = re.sub(rf"{re.escape(folder)}[^'\"]*?(?=[^/\\'\"]*['\"])", "", text)
        return f"{zlib.crc32(text.encode()):08x}"


def _shorten(value: object) -> str:
    text = ADDRESS.sub("", repr(value))
    text = text if text.isprintable() else " ".join(text.split())
    return text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + "..."


def _is_literal(value: object, text: str) -> bool:
    try:
        parsed = ast.literal_eval(text)
        return type(parsed) is type(value) and repr(parsed) == repr(value) and bool(parsed == value)
    except Exception:
        return False
