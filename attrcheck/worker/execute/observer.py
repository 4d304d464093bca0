"""Looks at what a run has left: its result, its instances, and the arguments that it could have changed."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any

from ..scenarios.scenario import INSTANCE, RESULT, Scenario
from ..scenarios.values import Array
from ..static import is_a, names
from . import classes, descriptions, failures
from .array_probe import ArrayProbe
from .data import Data, Entries, Outcome, Record, Text, is_array
from .excuses import TEXT_MEMBERS
from .messages import ARGUMENT_PART, DECLARED_PART, INSTANCE_PART, LAYOUT_PART, LEFT, RIGHT, THE_RESULT, Part, Settings
from .probe import Probe
from .reader import Lens, Reader, Shown
from .stored import Walk

CONTAINERS = (list, dict, set, bytearray)
FIRST_INSTANCE = Part(INSTANCE_PART, INSTANCE)
UNREADABLE = "unreadable"  # stands for the class of an instance whose reading raised


class Observer:
    def __init__(self, twins: list[Any], probe: Probe, wait: Callable[[Any], Any], has_other_ranks: bool) -> None:
        self._probe, self._wait, self._has_other_ranks = probe, wait, has_other_ranks
        self.classes: list[type | None] = [twin if is_a(twin, type) else None for twin in twins]
        if probe.makes_the_right_twin not in probe.hooks:
            self.classes[RIGHT] = self.classes[LEFT]  # The right twin's instances exist only within the mode.
        self._hidden_names = _pattern_of_names([cls for cls in self.classes if cls])
        self.describes = False  # whether outcomes get a description
        self._own_form = functools.cache(self._own_form_of)

    def configure(self, settings: Settings) -> None:
        self._settings, self._view = settings, settings.view
        self._readers = [self._reader(side) for side in (LEFT, RIGHT)]

    def names_of(self, member: str) -> tuple[str, str]:
        spelling = self._settings.spellings[RIGHT].get(member)
        return member, spelling.name if spelling else member

    def is_twin(self, value: object, side: int, first_instance: object) -> bool:
        """Where one twin subclasses the other, its instances count for it alone."""
        own, other = self.classes[side], self.classes[1 - side]
        if type(value) is own:
            return True
        if not own:  # It is a module, whose functions may face the other twin's methods.
            return bool(other) and type(value) is type(first_instance)
        is_the_others = other is not None and other is not own and issubclass(other, own) and is_a(value, other)
        return is_a(value, own) and not is_the_others

    def has_own_form(self, member: str) -> bool:
        """Whether the probe's SETTLE, or the library, brings the member's results into another form."""
        return bool(self._own_form(member))

    def read(self, value: Any, side: int) -> Data:
        return self._readers[side].result(value)

    def observe(
        self,
        outcome: Outcome,
        scenario: Scenario,
        side: int,
        result: Any,
        variables: dict[str, Any],
        arguments: dict[str, Any],
    ) -> None:
        """Fill in the outcome. `arguments` are by their labels."""
        reader, first = self._readers[side], variables[INSTANCE]
        if not any(self.classes) and reader.lens.twin is not type(first):
            reader.lens = reader.lens._replace(twin=type(first))
        reader.operands = [value for name, value in variables.items() if name not in (INSTANCE, RESULT)]
        reader.has_met_an_operand = False
        reader.hidden_names = self._hidden_names if reader.operands or scenario.member in TEXT_MEMBERS else None
        own_settle = self._form_of_the_result(scenario)
        outcome.result_is = self._what_is(result, side, first)
        data = reader.result(result, own_settle)
        outcome.is_whole = reader.is_whole
        outcome.is_erased = own_settle is not None and data is None and result is not None
        outcome.parts[THE_RESULT] = self._without_left_out(data) if outcome.result_is == "twin" else data
        self._observe_instances(outcome, scenario, reader, None if own_settle else result, variables)
        for label, value in arguments.items():
            outcome.parts[Part(ARGUMENT_PART, label)] = self._state(reader, value)
        outcome.holds_an_operand = reader.has_met_an_operand
        state = outcome.parts.get(FIRST_INSTANCE)
        if declared := self._probe.declared(result, data, first, state):
            outcome.parts[Part(DECLARED_PART)] = declared
        if isinstance(self._probe, ArrayProbe):
            self._observe_arrays(self._probe, outcome, scenario, side, result, variables)
        if self.describes:
            twin = self.classes[side] or type([*_wrapped(scenario, variables), self][0])
            outcome.description = descriptions.of(result if scenario.steps else first, self._probe, twin)
        if not is_array(state):
            outcome.stored[FIRST_INSTANCE] = Walk(first).digest()
            if outcome.result_is == "twin":
                outcome.stored[THE_RESULT] = Walk(result).digest()

    def _observe_arrays(
        self, probe: ArrayProbe, outcome: Outcome, scenario: Scenario, side: int, result: Any, variables: dict[str, Any]
    ) -> None:
        """Note what only some twins of an array are held to: the result's strides, and its class."""
        traits = self._settings.traits
        if (probe.mode or traits.has_no_data) and (strides := probe.strides(result)) is not None:
            outcome.parts[Part(LAYOUT_PART)] = Text("strides", f"the strides {strides}")
            outcome.operand_strides = [probe.strides(variables[name]) for name in scenario.variables]
        if side == LEFT or not scenario.steps or not (traits.is_inexact or traits.kept_fields is not None):
            return
        wrapped = _wrapped(scenario, variables)
        held = {THE_RESULT: result, **{Part(INSTANCE_PART, name): value for name, value in variables.items()}}
        outcome.wrapped = [part for part, value in held.items() if _is_or_holds(value, type(wrapped[0]))]
        primary = next(array for array in scenario.arrays if not array.is_plain)
        # A twin that is only a weight is meant to give plain results, and so is a plain array's own method.
        is_led_by_the_twin = not scenario.arrays[0].is_plain or scenario.member.startswith("__")
        has_to_keep = is_led_by_the_twin and primary.is_floating == traits.is_floating and not outcome.returns
        is_given_the_twin = any(name in variables for name in scenario.steps[-1].variables)
        if traits.kept_fields is not None and has_to_keep and is_given_the_twin and scenario.steps[-1].name:
            # Where each operand gets a result of its own, as from `broadcast`, a plain one rightly gets a plain one.
            if len(wrapped) < len(scenario.samples) and is_a(result, list, tuple):
                result = [item for item in result if not probe.is_plain_array(item)] or result
            outcome.lost_class = classes.loss_in(
                result, wrapped, primary.dtype, traits.kept_fields, probe.is_plain_array
            )

    def _observe_instances(
        self, outcome: Outcome, scenario: Scenario, reader: Reader, result: Any, variables: dict[str, Any]
    ) -> None:
        unlike = [
            name for name, sample in zip(scenario.variables, scenario.samples) if sample in self._view.unlike_samples
        ]
        for name, instance in variables.items():
            part = Part(INSTANCE_PART, name)
            if instance is result:
                outcome.returns = part
            if name in unlike:
                continue
            if instance is result and is_array(outcome.result):
                outcome.parts[part] = outcome.result
            else:
                outcome.parts[part] = self._without_left_out(self._state(reader, instance))

    def _form_of_the_result(self, scenario: Scenario) -> Callable[[Any], Any] | None:
        if not scenario.steps or not scenario.step_of_the_result.name:
            return None
        return self._own_form(scenario.member)

    def _own_form_of(self, member: str) -> Callable[[Any], Any] | None:
        return self._probe.canonical_form(member) or self._probe.entry("SETTLE", self.names_of(member))

    def _what_is(self, result: Any, side: int, first: Any) -> str:
        if self.is_twin(result, side, first):
            return "twin"
        if type(result) in CONTAINERS and result:
            return "container"
        return "" if result is None else "value"

    def _state(self, reader: Reader, value: Any) -> Data:
        try:
            return reader.state(value) if is_a(value, reader.lens.twin) else reader.result(value)
        except Exception as error:
            # Other ranks may be waiting for this one. An `assert` in `settle` states an invariant.
            if self._has_other_ranks or isinstance(error, AssertionError):
                raise
            return Text(UNREADABLE, "<cannot be read>", failures.describe(error))

    def _without_left_out(self, state: Data) -> Data:
        if not self._view.left_out or type(state) not in (Entries, Record):
            return state
        return state._replace(items={key: item for key, item in state.items.items() if key not in self._view.left_out})

    def _reader(self, side: int) -> Reader:
        probe, wait = self._probe, self._wait
        lens = Lens(
            twin=self.classes[side] or self.classes[1 - side] or type(None),
            members=tuple(Shown(each.names[LEFT], each.names[side], each.is_called) for each in self._view.members),
            has_private_attributes=self._view.has_private_attributes,
            skipped=tuple(probe.table("SKIP")),
            reads_values=not {"value", "view", "gradient"}.isdisjoint(probe.aspects),
        )
        # Only the probe's own `settle` may be a coroutine function.
        return Reader(
            (lambda value: wait(probe.settle(value))) if "settle" in probe.hooks else probe.settle, wait, lens
        )


def _wrapped(scenario: Scenario, variables: dict[str, Any]) -> list[Any]:
    samples = zip(scenario.variables, scenario.samples)
    return [variables[name] for name, sample in samples if not (isinstance(sample, Array) and sample.is_plain)]


def _is_or_holds(value: Any, cls: type) -> bool:
    return any(is_a(item, cls) for item in (value if is_a(value, list, tuple) else [value]))


def _pattern_of_names(twins: list[type]) -> re.Pattern[str] | None:
    """Match the twins' own names, with or without their modules, also as `masked_array` for `MaskedArray`."""
    spelt = sorted({names(cls) for cls in twins})
    choices = (
        rf"(?:{re.escape(module)}\.)?{'_?'.join(failures.words(name)) or re.escape(name)}" for module, name in spelt
    )
    return re.compile(rf"\b(?:{'|'.join(choices)})\b", re.IGNORECASE) if len(spelt) == 2 else None
