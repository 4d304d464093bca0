"""What a run found."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from attrcheck.pair import Entry, Pair, Subject
from attrcheck.twins import Twins


class Evidence(NamedTuple):
    """What a report shows beside a finding."""

    left: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    note: str | None = None
    call: str | None = None
    cause: str | None = None  # findings with one cause are listed together


class Finding(NamedTuple):
    """One difference, under one rule."""

    rule: str
    member: str
    parameter: str | None
    message: str
    allowed: bool = False
    reason: str | None = None
    file: str | None = None
    line: int | None = None
    evidence: Evidence = Evidence()

    @property
    def subject(self) -> Subject:
        return Subject(self.member, self.parameter)


class Uncompared(NamedTuple):
    check: str
    member: str
    why: str


class PairResult(NamedTuple):
    pair: Pair
    error: str | None = None
    findings: tuple[Finding, ...] = ()
    uncompared: tuple[Uncompared, ...] = ()
    twins: Twins | None = None
    compared: Mapping[str, int] = MappingProxyType({})
    stale: frozenset[Entry] = frozenset()

    @property
    def failing(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.allowed]

    @property
    def ok(self) -> bool:
        return self.error is None and not self.failing
