"""What a new instance is like: what guesses can be drawn from, and what differs between the twins before any call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..scenarios.scenario import Scenario
from ..scenarios.values import Sample
from ..targets import TargetError, explain_failure
from .compare import Comparator
from .data import MAKING, Data, Entries, Items, Numbers, Record, Text, array_in, as_numbers
from .executor import Executor
from .floats import Precision
from .messages import LEFT, RIGHT, TOO_LARGE, NewInstances, Outline
from .observer import FIRST_INSTANCE, UNREADABLE
from .reader import RAISES

_MAX_LEAVES, _MAX_NUMBER = 64, 2**63


def new_instances(executor: Executor, outline: Outline, scenario: Scenario) -> NewInstances:
    """Raises TargetError if the probe cannot make, settle or clear away an instance."""
    # An inexact twin's numbers are the left twin's too, so the right twin of an array is the one to fail first.
    left: Data = None if outline.library else _state(executor, outline, scenario, LEFT)
    executor.observer.describes = "describe" in outline.hooks  # so that a broken one shows at once
    right = _state(executor, outline, scenario, RIGHT)
    executor.observer.describes = False
    if outline.library and not as_numbers(right):
        advice = "Define `settle(result)`, to turn one into the left twin's array"
        raise executor.probe.source.error("wrap", f"what `wrap` makes cannot be read as an array. {advice}")
    if outline.library:
        left = _state(executor, outline, scenario, LEFT)
    tolerance = executor.probe.entry("TOLERANCE", [scenario.member])
    comparator = Comparator(tolerance and Precision(*tolerance), correspond=executor.naming.correspond)
    mismatches = [each for each in comparator.data(left, right) if not (each.reason and each.reason.kind == TOO_LARGE)]
    ours, theirs = _fields(left), _fields(right)
    left_out = (ours.keys() ^ theirs.keys()) | {str(each.keys[0]) for each in mismatches if each.keys and ours}
    array = array_in(left)
    return NewInstances(
        are_seen=bool(ours.keys() - left_out) if ours and theirs else not mismatches,
        left_out=sorted(left_out),
        has_fields=type(left) is Record,
        dtype=array.dtype if array else "",
        shape=array.shape if array else _integers(ours.get("shape")),
        length=len(left.items) if type(left) in (Items, Entries) else _integer(ours.get("__len__")),
        leaves=list(dict.fromkeys(_leaves(left)))[:_MAX_LEAVES],
    )


def _state(executor: Executor, outline: Outline, scenario: Scenario, side: int) -> Data:
    outcome, source = executor.run(scenario, side), executor.probe.source
    factory = executor.probe.factory_name(side)
    if error := executor.factory_error:
        what = f"`{factory}`" if outcome.failure and outcome.failure.stage == MAKING else f"`{factory}`'s teardown"
        why = explain_failure(error)
        if outline.library:
            raise source.error(factory, f"{what} takes no array. For {scenario.samples[0].text}: {why}")
        place = "" if why.endswith(")") else source.where(factory)
        raise TargetError(f"{what} failed on SAMPLES[{_position(scenario.samples[0], outline)}]: {why}{place}")
    state = outcome.parts.get(FIRST_INSTANCE)
    if outcome.failure or (type(state) is Text and state.cls == UNREADABLE):
        why = outcome.failure.text if outcome.failure else getattr(state, "canonical", "")
        raise source.error("settle", f"`settle` failed on what `{factory}` makes: {why}")
    if state is None and outcome.parts:
        raise source.error("settle", "`settle` returns None for an instance. Is a `return` missing?")
    return state


def _position(sample: Sample, outline: Outline) -> int:
    return next(stated.position for stated in outline.samples if stated.value == sample)


def _fields(data: Data) -> dict[str, Data]:
    return data.items if type(data) in (Entries, Record) else {}


def _integer(data: Data) -> int | None:
    return data if type(data) is int else None


def _integers(data: Data) -> tuple[int, ...] | None:
    return tuple(data.items) if type(data) is Items and set(map(type, data.items)) == {int} else None


def _leaves(data: Data) -> Iterator[Any]:
    """Yield the numbers and strings in it."""
    if type(data) is Numbers:
        inner = [data.element(position) for position in range(min(len(data.elements), _MAX_LEAVES))]
    elif type(data) in (Entries, Record):
        inner = list(data.items.values())
    else:
        inner = data.items if type(data) is Items else []
    for item in inner:
        yield from _leaves(item)
    if (type(data) is str and data != RAISES) or (type(data) in (int, float) and abs(data) < _MAX_NUMBER):
        yield data
