"""Differences and doubts as facts. `formats/sentences.py` words them."""

from typing import TYPE_CHECKING, NamedTuple

from attrcheck.model.pair import Subject

if TYPE_CHECKING:  # A run with no behaviour check need not load these.
    from attrcheck.worker.execute.messages import Look, Part, Seen
    from attrcheck.worker.scenarios.scenario import Scenario


class Fact(NamedTuple):
    """What is true of a member or a parameter."""

    kind: str
    side: int | None = None  # the twin that it is true of: 0 is the left, 1 the right
    values: tuple[str, ...] = ()  # such as the two defaults, the left twin's first
    also: tuple[str, ...] = ()  # other parameters, or call forms, of which it is true
    field: str = ""  # where in a result it lies, as in `['n']`


class Way(NamedTuple):
    """One way in which a member's behaviour differs, with the shortest scenario that shows it."""

    rule: str
    fact: Fact
    scenario: "Scenario"
    sides: "tuple[Seen, Seen]"
    part: "Part"  # what differs: the result, an instance, an argument or a gradient
    look: "Look"  # how a script sees it
    varies: int | None = None  # the twin on which it varies between runs, if on one
    is_stated: bool = False  # the probe states this very call, so it is shown as it is
    once_agreed: bool = False  # the lock has this scenario as agreeing
    is_of_containers: bool = False  # what differs is only the class that holds the values
    is_own_error: bool = False  # the right twin raises a class of its own package
    is_refusal: bool = False  # it is `unsupported`, and counts only because the lock has it as working
    is_steady: bool = True  # no part of either outcome varies between runs
    conditions: tuple[str, ...] = ()  # of arrays, if no scenario without any showed it
    answer: str = ""  # what the right twin has where it differs, if that is steady
    has_new_answer: bool = False  # the lock has another answer for this scenario
    call: str = ""  # what reports show in place of the scenario, if that is a program's own
    file: str | None = None  # in the right twin's own source
    line: int | None = None
    further: "tuple[tuple[Scenario, str], ...]" = ()  # other scenarios that show it, each with its answer

    @property
    def has_changed(self) -> bool:
        return self.once_agreed or self.has_new_answer

    @property
    def is_only_a_change(self) -> bool:
        """Whether it is no difference between the twins, and so needs no entry: a new lock accepts it."""
        return self.is_refusal or self.fact.kind == "described"


class Description(NamedTuple):
    """What the probe's `describe` says of a scenario's result on the right twin, after the result's class."""

    scenario: "Scenario"
    text: str


class Coverage(NamedTuple):
    """The conditions and options under which a member ran on both twins, by what came of them."""

    agreeing: tuple[str, ...] = ()
    differing: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()  # by both twins
    untried: tuple[str, ...] = ()  # the parameters for which the left twin accepted no value


class Locked(NamedTuple):
    """One way in which a member differed when it was allowed."""

    parameter: str | None
    fact: Fact
    scenario: str = ""  # as Python


class Finding(NamedTuple):
    """One difference, under one rule."""

    rule: str
    member: str
    parameter: str | None
    fact: Fact
    file: str | None = None
    line: int | None = None
    allowed: bool = False
    reason: str | None = None
    near_name: str | None = None  # a name of the other twin that a missing member may be a misspelling of
    ways: tuple[Way, ...] = ()  # of a behaviour finding, the worst first, and then the shortest
    locked: tuple[Locked, ...] = ()  # what the lock allows instead, if only an entry covers the finding
    lost_scenarios: int = 0  # of those that the lock has for it, so that it no longer guards the member
    listed_as: str | None = None  # the parameter that its entry names, if that one has ceased to differ

    @property
    def changed(self) -> bool:
        return bool(self.locked)

    @property
    def is_only_a_change(self) -> bool:
        return bool(self.ways) and all(way.is_only_a_change for way in self.ways)

    @property
    def subject(self) -> Subject:
        return Subject(self.member, self.parameter)


class Doubt(NamedTuple):
    """Why a member, or one parameter of it, could not be compared."""

    fact: Fact
    parameter: str | None = None
    place: str = ""  # the file and line of a program's call


class Uncompared(NamedTuple):
    check: str
    member: str
    doubts: tuple[Doubt, ...]


class Probed(NamedTuple):
    """What backs one member's verdict in the behaviour check."""

    member: str
    scenarios: int  # that returned on at least one twin
    agreeing: "tuple[Scenario, ...]" = ()  # a varied few for the lock, if the member differs in others
    lost: int = 0  # of the lock's scenarios, those that the probe can no longer make the instances or values for
    barred: int = 0  # and those that use a member which is skipped, or no longer shared
    coverage: Coverage = Coverage()
    described: tuple[Description, ...] = ()
    redescribed: tuple[Way, ...] = ()  # where that is not what the lock has
    refusal: str = ""  # the error, if a partial twin refuses every call that the left one takes
    has_refused: bool = False  # any call
    why_probed: str = ""  # empty if its verdict was reused


class Verdict(NamedTuple):
    """What one check found on one pair."""

    findings: tuple[Finding, ...]
    uncompared: tuple[Uncompared, ...]
    examined: int  # members, the uncompared included
    probed: tuple[Probed, ...] = ()

    @property
    def compared(self) -> int:
        """How many members were judged in full, or far enough to find a difference."""
        undecided = {each.member for each in self.uncompared} - {finding.member for finding in self.findings}
        return self.examined - len(undecided)
