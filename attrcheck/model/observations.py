"""What probing saw, as plain data."""

from typing import Any, NamedTuple

UNSEEN = {"kind": "opaque", "type": "state", "value": None}


class Outcome(NamedTuple):
    status: str  # returned, raised, crashed, hung, or stranded: left waiting for a rank that failed
    detail: str = ""
    value: Any = None
    state: Any = UNSEEN
    when_settling: bool = False


Outcomes = tuple[Outcome, ...]  # one for each rank


class Trial(NamedTuple):
    """One call on one sample, made on both twins."""

    call: str
    sample: int
    sides: tuple[Outcomes, Outcomes]


class Observation(NamedTuple):
    member: str
    trials: tuple[Trial, ...] = ()
    why_not: str | None = None  # why nothing can be said of it
    varies: bool = False
