"""A user's probe, as the executor uses it. `array_probe.py` has the other kind, which has `wrap` and no SAMPLES."""

from __future__ import annotations

import contextlib
import fnmatch
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any, NamedTuple

from ..scenarios.scenario import Scenario
from ..scenarios.values import Sample, Value
from . import validation
from .data import Data, Numbers
from .messages import LEFT, Library
from .perturbation import Perturbation
from .probe_source import ProbeSource

_NO_CONTEXT = contextlib.nullcontext()


class Workshop(NamedTuple):
    """What the executor lends a probe for making one twin's instances."""

    side: int
    evaluate: Callable[[Value], Any]  # gives a new object for a value
    call_factory: Callable[..., Any]  # calls a factory, awaits or enters what it gives, and checks its class
    perturbation: Perturbation | None


class Instances(NamedTuple):
    made: list[Any]
    gradient_sources: dict[str, Any]  # by variable, what its gradient is taken for


class Probe:
    """One that has SAMPLES, and a factory for each twin."""

    makes_the_right_twin = "right"
    unspecified: dict[str, str] = {}  # noqa: RUF012 - never changed
    is_between_frameworks = False

    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.source = ProbeSource(module)
        self.aspects = validation.aspects(module)
        self.mode: Any = getattr(module, "mode", None)
        self.hooks = [
            name for name in (self.makes_the_right_twin, "settle", "describe", "start", "mode") if hasattr(module, name)
        ]
        self._own_settle: Any = getattr(module, "settle", None)

    def table(self, name: str) -> dict[str, Any]:
        """Return ARGUMENTS, CALLS, SKIP, SETTLE, TOLERANCE or OPERANDS."""
        table = getattr(self.module, name, {})
        return dict(table) if isinstance(table, Mapping) else dict.fromkeys(table, "")

    def entry(self, table: str, names: Sequence[str]) -> Any:
        """Return what a table has for the first of its patterns that one of a member's names matches, or None."""
        return next((entry for key, entry in self.table(table).items() if fnmatch.filter(names, key)), None)

    def skips_any(self, *members: str) -> bool:
        return self.entry("SKIP", members) is not None

    def settle(self, value: Any) -> Any:
        return self._own_settle(value) if self._own_settle else value

    def factory_name(self, side: int) -> str:
        return "left" if side == LEFT or not hasattr(self.module, "right") else "right"

    def make(self, samples: Sequence[Sample], workshop: Workshop) -> Instances:
        return Instances([self._make_one(sample, workshop) for sample in samples], {})

    def _make_one(self, sample: Sample, workshop: Workshop) -> Any:
        assert isinstance(sample, Value)
        factory, data = getattr(self.module, self.factory_name(workshop.side)), workshop.evaluate(sample)
        perturbation = workshop.perturbation
        if not perturbation:
            return workshop.call_factory(factory, data)
        if (moved := perturbation.of_sample(data)) is not None:
            return workshop.call_factory(factory, moved)
        # The sample has no float to move. It may only describe an array, or hold integers that become floats.
        made = workshop.call_factory(factory, data)
        if not hasattr(type(made), "tolist"):
            return workshop.call_factory(factory, perturbation.of_integers(workshop.evaluate(sample)))
        if not self.skips_any("__setitem__", "tolist"):
            with contextlib.suppress(Exception):
                perturbation.in_place(made)
        return made

    def operand_in(self, value: object) -> tuple[bool, Sample | None]:
        """Say whether a value in ARGUMENTS or CALLS stands for a further instance, and give its sample, if any."""
        return any(value is getattr(self.module, name, self) for name in ("left", "right")), None

    # What only a probe of arrays can do.

    def library(self, variants: list[Value]) -> Library | None:
        return None

    def dtype(self, name: str, side: int) -> Any:
        return name

    def widened(self, scenario: Scenario) -> Scenario | None:
        """Return the scenario in double precision, if its samples can be widened."""
        return None

    def canonical_form(self, member: str) -> Callable[..., Any] | None:
        """Return the library's function that brings the member's results into one form, if it has one."""
        return None

    def declared(self, result: Any, computed: Data, instance: Any, state: Data) -> Numbers | None:
        """Return the dtype and the shape that a lazy result says that it has."""
        return None

    def gradients(self, result: Any, sources: list[Any], side: int, order: int, wraps: bool) -> list[Any]:
        return []

    def is_array(self, value: object) -> bool:
        return hasattr(value, "shape")

    def add_one(self, array: Any, side: int) -> None:
        array += 1

    def context(self, scenario: Scenario, is_for_making: bool) -> AbstractContextManager[Any]:
        """Return what is entered around the making of its instances, or else around its steps."""
        return _NO_CONTEXT

    def round_trip(self, name: str, instance: Any) -> Any:
        raise NotImplementedError

    def seed(self, number: int) -> None:
        """Seed the library's random numbers."""

    def says_not_implemented(self, error: BaseException) -> bool:
        """Whether it is how the left twin's library tells that a twin's hook has returned NotImplemented."""
        return False

    def script_features(self) -> list[str]:
        return []
