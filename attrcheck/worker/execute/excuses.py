"""Mismatches that are not the member's doing, or no difference at all."""

from __future__ import annotations

import contextlib
import fnmatch
from collections.abc import Callable
from typing import NamedTuple

from ..scenarios.scenario import INSTANCE, Scenario
from ..scenarios.values import Array
from . import compare, differences, unspecified
from .compare import UNKNOWN, Comparator, Mismatch
from .data import BACKWARD, LAST_STEP, Numbers, Outcome, Record, is_array
from .floats import Precision
from .messages import (
    ABOUT_THE_OBJECT,
    GRADIENT_PART,
    INCOMPARABLE,
    INSTANCE_PART,
    LAYOUT_PART,
    SETTLING_RAISES,
    THE_RESULT,
    TOO_LARGE,
    Part,
    Reason,
)
from .reader import HIDDEN_NAME, HIDDEN_OBJECT

TEXT_MEMBERS = ("__format__", "__repr__", "__str__")
_ROUGHLY = Comparator(Precision(0.01, 0.001))
_LEAST_ADDRESS = 2**20


class Sifted(NamedTuple):
    mismatches: list[Mismatch]  # those that count
    reason: Reason | None = None  # why the result, or some of it, could not be compared
    stores_alike: bool = True


class Sieve(NamedTuple):
    """Serves one scenario."""

    scenario: Scenario
    comparator: Comparator
    aspects: list[str]  # the probe's ASPECTS
    unspecified: dict[str, str]  # the library's UNSPECIFIED
    is_one_definition: bool = False  # both twins have the very same function for the member
    # Gives `settle(wrap(array))`, if the right twin is inexact.
    through_the_twin: Callable[[Array], Array | None] | None = None

    def sift(self, left: Outcome, right: Outcome) -> Sifted:
        mismatches = self.comparator.outcomes(left, right)
        if left.failure or right.failure:
            return self._of_failures(mismatches, left, right)
        stores_alike = left.stored == right.stored
        counted, reason = [], None
        for mismatch in mismatches:
            if mismatch.part.kind == LAYOUT_PART or self._is_the_twins_own_rounding(mismatch, right):
                continue
            if mismatch.aspect == UNKNOWN:
                if mismatch.part == THE_RESULT or (mismatch.reason and mismatch.reason.kind == TOO_LARGE):
                    reason = reason or mismatch.reason
            elif not self._is_wanted(mismatch):
                continue
            elif self._describes_the_object(mismatch):
                reason = Reason(ABOUT_THE_OBJECT)
            elif self._needs_another_step(mismatch, left, right):
                stores_alike = False
            elif specified := self._specified(mismatch, left):
                counted.append(specified)
        return Sifted(counted + self._lesser(mismatches, left, right), reason, stores_alike)

    def _lesser(self, mismatches: list[Mismatch], left: Outcome, right: Outcome) -> list[Mismatch]:
        """Return the mismatches of class and of layout. They say nothing new of a result of another shape or type."""
        if any(each.part == THE_RESULT and each.aspect in (compare.SHAPE, compare.TYPE) for each in mismatches):
            return []
        found = [Mismatch(compare.CLASS, right=right.lost_class)] if right.lost_class else []
        if left.operand_strides == right.operand_strides:
            found += (each._replace(aspect=compare.LAYOUT) for each in mismatches if each.part.kind == LAYOUT_PART)
        return [mismatch for mismatch in found if mismatch.aspect in self.aspects]

    def _is_the_twins_own_rounding(self, mismatch: Mismatch, right: Outcome) -> bool:
        """An inexact twin that is a result may hold the left twin's result only as `wrap` would make it."""
        ours = mismatch.left
        if not (self.through_the_twin and mismatch.positions and mismatch.part in right.wrapped and is_array(ours)):
            return False
        variant = next(array.variant for array in self.scenario.arrays if not array.is_plain)
        numbers = tuple(map(ours.element, range(ours.size)))
        held = self.through_the_twin(Array(ours.dtype, ours.shape, numbers, variant=variant))
        if not held:
            return False
        return not any(self.comparator.data(Numbers(held.dtype, held.shape, list(held.numbers)), mismatch.right))

    def _of_failures(self, mismatches: list[Mismatch], left: Outcome, right: Outcome) -> Sifted:
        failures = [outcome.failure for outcome in (left, right) if outcome.failure]
        # A backward pass has to work only where the forward pass agrees. Other scenarios tell of that one.
        is_of_the_backward_pass = left.parts and right.parts and any(each.stage == BACKWARD for each in failures)
        if is_of_the_backward_pass and any(_ROUGHLY.data(left.result, right.result)):
            return Sifted([], Reason(INCOMPARABLE, "they differ before the backward pass"))
        unsettled = [failure.text for failure in failures if failure.stage != LAST_STEP]
        if unsettled and not mismatches:
            return Sifted([], Reason(SETTLING_RAISES, unsettled[0]))
        return Sifted(mismatches)

    def _is_wanted(self, mismatch: Mismatch) -> bool:
        """Whether the probe's ASPECTS have it."""
        if mismatch.part.kind == GRADIENT_PART:
            return "gradient" in self.aspects
        is_of_a_view = differences.kind_of(mismatch.part, self.scenario) == differences.LOST_WRITE
        return ("view" if is_of_a_view else mismatch.aspect) in self.aspects

    def _describes_the_object(self, mismatch: Mismatch) -> bool:
        """Whether the two differ by nature, as addresses do, and texts that name the twins' classes."""
        if type(mismatch.left) is type(mismatch.right) is int:
            return _are_addresses(mismatch.left, mismatch.right)
        if self.scenario.member not in TEXT_MEMBERS or mismatch.part != THE_RESULT:
            return False
        marked = [_names_an_object(text) for text in (mismatch.left, mismatch.right)]
        return any(marked) if self.scenario.member == "__repr__" or self.is_one_definition else all(marked)

    def _needs_another_step(self, mismatch: Mismatch, left: Outcome, right: Outcome) -> bool:
        """Whether a field may be a mere cache, or differs through the fault of the member that reads it."""
        field = mismatch.keys[0] if mismatch.keys else None
        if type(left.parts[mismatch.part]) is not Record or type(field) is not str or not self.scenario.steps:
            return False
        if field.startswith("_") and not field.startswith("__"):
            return mismatch.part != THE_RESULT and left.result_is not in ("", "twin")
        if mismatch.part not in (THE_RESULT, Part(INSTANCE_PART, INSTANCE)) or field == self.scenario.member:
            return False
        digest = left.stored.get(mismatch.part, "?")
        return "?" not in digest and digest == right.stored.get(mismatch.part)

    def _specified(self, mismatch: Mismatch, left: Outcome) -> Mismatch | None:
        named = [step for step in self.scenario.steps if step.name]
        if mismatch.aspect != compare.VALUE or not named:
            return mismatch
        rules = [rule for rule, members in self.unspecified.items() if _has(members, named[-1].name)]
        return unspecified.still_specified(mismatch, unspecified.call_of(named[-1], left), rules) if rules else mismatch


def _has(patterns: str, member: str) -> bool:
    return any(fnmatch.fnmatchcase(member, pattern) for pattern in patterns.split())


def _names_an_object(text: object) -> bool:
    return type(text) is str and any(mark in text for mark in (HIDDEN_NAME, HIDDEN_OBJECT, " at 0x"))


def _are_addresses(*numbers: int) -> bool:
    """Whether each is aligned, and points into this process's writable memory. Only Linux tells."""
    if all(number > _LEAST_ADDRESS and number % 4 == 0 for number in numbers):
        with contextlib.suppress(OSError), open("/proc/self/maps") as maps:
            spans = [line.split()[0].split("-") for line in maps if " rw" in line]
            return all(any(int(start, 16) <= number < int(end, 16) for start, end in spans) for number in numbers)
    return False
