"""What a run found."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from attrcheck.model.finding import Finding, Probed, Uncompared
from attrcheck.model.pair import Entry, Pair
from attrcheck.model.twins import Lead, Twins


class Inherited(NamedTuple):
    """A difference that a pair has too, and that is reported on another pair."""

    finding: Finding
    reported_on: str  # that pair's prefix


class CallCounts(NamedTuple):
    """Of a program's calls on tensors."""

    recorded: int
    distinct: int
    compared: int


class PairResult(NamedTuple):
    """A package gives one of these for each pair, then one with no `twins` for what concerns the package itself."""

    pair: Pair
    error: str | None = None
    findings: tuple[Finding, ...] = ()
    uncompared: tuple[Uncompared, ...] = ()
    twins: Twins | None = None
    compared: Mapping[str, int] = MappingProxyType({})
    probed: Mapping[str, Probed] = MappingProxyType({})  # by member; empty without the behaviour check
    stale: frozenset[Entry] = frozenset()
    dormant: tuple[Entry, ...] = ()  # the entries whose `when` does not hold here
    unlocked: int = 0  # allowed findings that no lock holds to a way of differing
    newly_uncompared: tuple[Uncompared, ...] = ()  # of `uncompared`, those that the lock does not list
    inherited: tuple[Inherited, ...] = ()
    leads: tuple[Lead, ...] = ()  # to twins that this run did not compare
    hidden: tuple[Finding, ...] = ()  # by `--rule`. They fail no run, and keep their members from agreeing.
    calls: CallCounts | None = None  # if it is of `attrcheck run`

    @property
    def is_incomplete(self) -> bool:
        """Whether the run was stopped while this pair was probed, or before."""
        return any(doubt.fact.kind == "stopped" for each in self.uncompared for doubt in each.doubts)

    @property
    def failing(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.allowed]

    @property
    def differences(self) -> list[Finding]:
        """All that it has, whether reported here, on another pair, or not at all."""
        return [*self.findings, *(each.finding for each in self.inherited), *self.hidden]

    @property
    def ok(self) -> bool:
        return self.error is None and not self.failing and not self.is_incomplete


class Incomplete(SystemExit):
    """A run was stopped. Its results are fit to report, and not to write a list or a lock from."""

    def __init__(self, code: object, results: list[PairResult]) -> None:
        super().__init__(code)
        self.results = results


def by_file(results: Iterable[PairResult]) -> list[list[PairResult]]:
    """Split a run's results by allow-list: a single pair's stands alone, and a package's end with its own."""
    groups: list[list[PairResult]] = [[]]
    for result in results:
        groups[-1].append(result)
        if not result.pair.prefix:
            groups.append([])
    return groups[:-1]
