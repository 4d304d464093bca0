"""Differences and doubts as facts. `formats/sentences.py` words them."""

from typing import NamedTuple

from attrcheck.model.pair import Subject


class Fact(NamedTuple):
    """What is true of a member or a parameter."""

    kind: str
    side: int | None = None  # the twin that it is true of: 0 is the left, 1 the right
    values: tuple[str, ...] = ()  # such as the two defaults, the left twin's first
    also: tuple[str, ...] = ()  # other parameters, or call forms, of which it is true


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

    @property
    def subject(self) -> Subject:
        return Subject(self.member, self.parameter)


class Doubt(NamedTuple):
    """Why a member, or one parameter of it, could not be compared."""

    fact: Fact
    parameter: str | None = None


class Uncompared(NamedTuple):
    check: str
    member: str
    doubts: tuple[Doubt, ...]


class Verdict(NamedTuple):
    """What one check found on one pair."""

    findings: tuple[Finding, ...]
    uncompared: tuple[Uncompared, ...]
    examined: int  # members, the uncompared included

    @property
    def compared(self) -> int:
        """How many members were judged in full, or far enough to find a difference."""
        undecided = {each.member for each in self.uncompared} - {finding.member for finding in self.findings}
        return self.examined - len(undecided)
