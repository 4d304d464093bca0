"""An outcome as a baseline: the few facts about it that guide the search."""

from __future__ import annotations

import zlib

from ..scenarios.values import Value
from .data import MAKING, NUMBER_DTYPES, SET_UP, Data, Failure, Items, Outcome, array_in, digest, type_name
from .failures import opening
from .messages import RAISED, RETURNED, Baseline
from .observer import FIRST_INSTANCE
from .printing import show

_LONGEST_LITERAL = 6


def of(outcome: Outcome, wants_text: bool) -> Baseline:
    if outcome.failure:
        return _of_failure(outcome.failure, outcome.path, wants_text)
    result, state = outcome.result, outcome.parts.get(FIRST_INSTANCE)
    result_array, state_array = array_in(result), array_in(state)
    return Baseline(
        RETURNED,
        path=outcome.path,
        text=show(result) if wants_text else "",
        result=digest(result),
        state=digest(state),
        stored=outcome.stored.get(FIRST_INSTANCE, ""),
        state_shape=state_array.shape if state_array else None,
        result_is=outcome.result_is,
        result_type=result_array.dtype if result_array else type_name(result),
        result_shape=result_array.shape if result_array else None,
        literal=_as_literal(result) if wants_text else None,
        returns_an_instance=outcome.returns is not None,
        is_erased=outcome.is_erased,
        holds_an_operand=outcome.holds_an_operand,
        description=outcome.description,
    )


def _of_failure(failure: Failure, path: int, wants_text: bool) -> Baseline:
    return Baseline(
        RAISED,
        is_reached=failure.stage not in (MAKING, SET_UP),
        path=path,
        text=failure.text if wants_text else "",
        error=failure.name,
        cause=zlib.crc32(opening(failure.text).encode()),
        is_deliberate=failure.is_deliberate,
    )


def _as_literal(data: Data) -> Value | None:
    plain = {type(None), str, *NUMBER_DTYPES}
    if type(data) in plain:
        return Value(data)
    if type(data) is Items and len(data.items) <= _LONGEST_LITERAL and plain.issuperset(map(type, data.items)):
        return Value(tuple(data.items) if data.kind == "tuple" else list(data.items))
    return None
