"""What probing saw, as plain data."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from attrcheck.model.finding import Difference, Fact
from attrcheck.model.scenario import Scenario

UNSEEN = {"kind": "opaque", "type": "state", "value": None}


class Outcome(NamedTuple):
    """What a scenario came to, on one twin and one rank. Values are in the form of `worker/execute/plain.py`."""

    status: str  # returned, raised, crashed, hung, or stranded: left waiting for a rank that failed
    detail: str = ""
    errors: Sequence[str] = ()  # the exception's class, then its bases
    is_deliberate: bool = False  # a `raise` statement raised it
    stage: str = "call"  # where it raised: set-up, call or settling
    value: Any = None
    states: Mapping[str, Any] = MappingProxyType({})  # of the instances and the arguments, after the last step
    stored: Mapping[str, str] = MappingProxyType({})  # digests of the attributes that `x` and a twin result store
    changed: bool = False  # whether the attributes that `x` stores changed
    result_is: str = ""  # `twin`, `container` for a plain list, set or dict, or neither
    makeup: str = ""  # the classes that a twin result is built from
    is_whole: bool = True  # whether all of the result could be read
    is_huge: bool = False
    habits: Sequence[str] = ()  # what the process has had to do so far: awaits, yields, enters


Outcomes = tuple[Outcome, ...]  # one for each rank


class Trial(NamedTuple):
    """One scenario, run on both twins."""

    scenario: Scenario
    sides: tuple[Outcomes, Outcomes]


class Observation(NamedTuple):
    """All that probing learnt of one member."""

    member: str
    differences: tuple[Difference, ...] = ()
    doubt: Fact | None = None  # why it cannot be said to agree
    returned: tuple[int, int] = (0, 0)  # scenarios that returned on the left twin, and on either twin
    agreeing: tuple[Scenario, ...] = ()  # a varied few, for the lock


class Replay(NamedTuple):
    """The scenarios that a lock holds for one member."""

    differing: tuple[Scenario, ...] = ()
    agreeing: tuple[Scenario, ...] = ()
