"""What probing saw, as plain data."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from attrcheck.model.finding import Coverage, Description, Fact, Way

if TYPE_CHECKING:
    from attrcheck.worker.scenarios.scenario import Scenario


class Observation(NamedTuple):
    """All that probing learnt of one member."""

    member: str
    ways: tuple[Way, ...] = ()
    doubt: Fact | None = None  # why it cannot be said to agree
    returned: tuple[int, int] = (0, 0)  # scenarios that returned on the left twin, and on either twin
    agreeing: "tuple[Scenario, ...]" = ()  # a varied few, for the lock
    lost: int = 0  # of the lock's scenarios, those that the probe can no longer make the instances or values for
    barred: int = 0  # and those that use a member which is skipped, or no longer shared
    coverage: Coverage = Coverage()
    described: tuple[Description, ...] = ()
    redescribed: tuple[Way, ...] = ()  # where that is not what the lock has
    refusal: str = ""  # the error, if a partial twin refuses every call that the left one takes
    has_refused: bool = False  # any call
    why_probed: str = "no probe"  # empty if its verdict was reused


class Replayed(NamedTuple):
    """What came of one of a program's distinct calls."""

    member: str
    file: str | None
    line: int | None
    ways: tuple[Way, ...] = ()
    doubt: Fact | None = None  # why it was not compared
    is_missing: bool = False  # the right twin has no such member


class Example(NamedTuple):
    """A scenario that has shown a way of differing."""

    fact: Fact | None
    scenario: "Scenario"
    answer: str = ""
    is_further: bool = False  # the way has another as its main example


class Replay(NamedTuple):
    """The scenarios that a lock holds for one member."""

    differing: tuple[Example, ...] = ()
    agreeing: "tuple[Scenario, ...]" = ()
    described: tuple[Description, ...] = ()


class Stored(NamedTuple):
    """Gives what a lock holds of each member."""

    replay: Callable[[str], Replay]
    digest: Callable[[str], str]  # the same for as long as that is
