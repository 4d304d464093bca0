"""What a run found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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


@dataclass(frozen=True, slots=True)
class Finding:
    """One difference, under one rule."""

    rule: str
    member: str
    parameter: str | None
    message: str
    allowed: bool = False
    reason: str | None = None
    file: str | None = None
    line: int | None = None
    _evidence: Evidence = field(default=Evidence(), repr=False, compare=False)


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


@dataclass(frozen=True)
class Report:
    """The outcome of `attrcheck.diff`. `str(report)` is the text report."""

    ok: bool
    findings: tuple[Finding, ...]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


def subject_of(finding: Finding) -> Subject:
    return Subject(finding.member, finding.parameter)


def evidence_of(finding: Finding) -> Evidence:
    return finding._evidence
