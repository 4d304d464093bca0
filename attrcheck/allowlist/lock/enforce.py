"""Holds allowed findings to the lock: one that differs in a way that the lock lacks is no longer allowed."""

from collections.abc import Container, Sequence

from attrcheck.allowlist.lock import coverage, facts, lesser
from attrcheck.model.finding import Fact, Finding, Locked
from attrcheck.model.lock import AWAITABLE, NOT_AWAITABLE, TWIN, Line, Lock
from attrcheck.model.report import Inherited, PairResult
from attrcheck.model.twins import Twins
from attrcheck.rules.catalogue import RULES, STALE

_OF_SEVERAL_PARAMETERS = ("by-position", "by-keyword", "positions")


class Index:
    """A lock's lines by class and member."""

    def __init__(self, lock: Lock | None) -> None:
        self.checks = lock.checks if lock else ()
        self.listed = lock.listed if lock else ()
        self.classes: dict[str, list[Line]] = {}
        self._members: dict[tuple[str, str], list[Line]] = {}
        for line in lock.lines if lock else ():
            self.classes.setdefault(line.cls, []).append(line)
            self._members.setdefault((line.cls, line.member), []).append(line)
        self.twins = {line.cls for line in (lock.lines if lock else ()) if line.rule == TWIN}

    def former_names(self, result: PairResult, finding: Finding) -> list[str]:
        """Return the parameters that were locked as part of this finding, and that have ceased to differ.

        A finding about several parameters goes by the first, so it changes its name as it shrinks.
        """
        if not finding.parameter or finding.fact.kind not in _OF_SEVERAL_PARAMETERS:
            return []
        kind = (finding.rule, finding.fact.kind, finding.fact.side)
        lines = self.differences(result, finding.member)
        names = [line.parameter for line in lines if (line.rule, line.fact.kind, line.fact.side) == kind]
        if finding.parameter not in names or not names[1:]:
            return []
        alike = (each for each in result.findings if (each.member, each.rule) == (finding.member, finding.rule))
        differing = {name for each in alike for name in (each.parameter, *each.fact.also)}
        return [name for name in names if name and name not in differing]

    def differences(self, result: PairResult, member: str) -> list[Line]:
        """Return the member's own or, if it has none, those of the nearest base that has."""
        for cls in lineage(result.twins):
            if found := [line for line in self._members.get((cls, member), ()) if facts.is_difference(line)]:
                return found
        return []

    def needs_only(self, rule: str, member: str, members: Container[str]) -> bool:
        """Whether the lock has scenarios that show this finding, and all of them use only these members."""
        from attrcheck.allowlist.lock import scenarios

        stored = [line.scenario for line in self._members.get(("", member), ()) if line.rule == rule]
        return bool(stored) and all(
            each and all(map(members.__contains__, scenarios.parse(each, member).members)) for each in stored
        )

    def awaitables(self, twins: Twins) -> set[str]:
        lines = (line for cls in reversed(lineage(twins)) for line in self.classes.get(cls, ()))
        nearest = {line.member: line.rule for line in lines if line.rule in (AWAITABLE, NOT_AWAITABLE)}
        return {member for member, rule in nearest.items() if rule == AWAITABLE}

    def lacks(self, line: Line) -> bool:
        return line not in self._members.get((line.cls, line.member), ())


def lineage(twins: Twins | None) -> tuple[str, ...]:
    """Return the names under which a lock may hold a pair's lines."""
    return (twins.pair.left, *twins.left.lineage) if twins and twins.pair.prefix else ("",)


def apply(index: Index, results: Sequence[PairResult]) -> list[PairResult]:
    """Take all of one file's results."""
    judged = [_apply(index, result) for result in results]
    *pairs, last = judged
    judged = [*pairs, last._replace(findings=(*last.findings, *coverage.lost_checks(last.pair, index.listed)))]
    changed = {
        (each.pair.prefix, one.rule, one.subject): one for each in judged for one in each.findings if one.changed
    }
    if not changed:
        return judged

    def inherited(each: Inherited) -> Inherited:
        at_home = changed.get((each.reported_on, each.finding.rule, each.finding.subject))
        return each._replace(finding=each.finding._replace(allowed=False, locked=at_home.locked)) if at_home else each

    return [result._replace(inherited=tuple(map(inherited, result.inherited))) for result in judged]


def _apply(index: Index, result: PairResult) -> PairResult:
    findings, unlocked = [], 0
    for finding in result.findings:
        if finding.allowed and finding.rule != STALE:
            lines, check = index.differences(result, finding.member), RULES[finding.rule].check
            if lines and (check in index.checks or any(facts.check_of(line) == check for line in lines)):
                probed = result.probed.get(finding.member) if finding.ways else None
                finding = _held_to(lines, finding, probed.lost if probed else 0)
            else:
                unlocked += 1
        if any(way.is_refusal for way in finding.ways) and not finding.changed:
            finding = finding._replace(allowed=False, locked=(Locked(None, Fact("worked")),))
        findings.append(finding)
    for member, way in ((each.member, way) for each in result.probed.values() for way in each.redescribed):
        findings.append(Finding(way.rule, member, None, way.fact, ways=(way,), locked=(Locked(None, way.fact),)))
    findings += coverage.lost_members(result, index.classes.get(facts.class_of(result.pair), ()))
    new = {(line.fact.kind, line.member) for line in facts.of_uncompared(result) if index.lacks(line)}
    newly = (each for each in result.uncompared if each.check in index.checks and (each.check, each.member) in new)
    return result._replace(findings=tuple(findings), unlocked=unlocked, newly_uncompared=tuple(newly))


def _held_to(lines: list[Line], finding: Finding, lost: int) -> Finding:
    new = {line.fact for line in facts.of_finding("", finding) if not lesser.is_within(line, finding.parameter, lines)}
    has_changed = new or any(each.has_changed for each in finding.ways)
    if not (has_changed or lost):
        return finding
    ways = sorted(finding.ways, key=lambda each: (not each.has_changed, each.fact not in new))
    same_rule = [line for line in lines if line.rule == finding.rule] or lines
    nearest = [line for line in same_rule if line.parameter == finding.parameter] or same_rule
    return finding._replace(
        allowed=False,
        lost_scenarios=0 if has_changed else lost,
        fact=ways[0].fact if ways else finding.fact,
        ways=tuple(ways),
        locked=tuple(Locked(line.parameter, line.fact, line.scenario) for line in nearest),
    )
