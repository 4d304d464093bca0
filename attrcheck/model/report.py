"""What a run found."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from attrcheck.model.finding import Finding, Uncompared
from attrcheck.model.pair import Entry, Pair
from attrcheck.model.twins import Twins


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
