"""Findings from the replay of a program's calls."""

from collections.abc import Iterable, Sequence

from attrcheck.model.finding import Doubt, Finding, Probed, Uncompared, Verdict
from attrcheck.model.observations import Replayed
from attrcheck.model.twins import Twins
from attrcheck.rules import names, severity


def check(twins: Twins, calls: Sequence[Replayed]) -> Verdict:
    """There is a finding for each way of each call. `one_for_each_line` merges them once entries have allowed some."""
    missing = {finding.member: finding for finding in names.check(twins).findings if finding.rule == "only-left"}
    findings: list[Finding] = []
    doubts: dict[str, list[Doubt]] = {}
    compared: dict[str, int] = {}
    for call in calls:
        if call.is_missing and call.member in missing:
            findings.append(missing[call.member]._replace(file=call.file, line=call.line))
        findings += (
            Finding(way.rule, call.member, None, way.fact, call.file, call.line, ways=(way,)) for way in call.ways
        )
        if call.doubt:
            doubts.setdefault(call.member, []).append(
                Doubt(call.doubt, place=f"{call.file}:{call.line}" * bool(call.file))
            )
        else:
            compared[call.member] = compared.get(call.member, 0) + 1
    uncompared = tuple(Uncompared("behaviour", member, tuple(dict.fromkeys(each))) for member, each in doubts.items())
    probed = tuple(Probed(member, count, why_probed="a program is run anew") for member, count in compared.items())
    return Verdict(tuple(findings), uncompared, len({call.member for call in calls}), probed)


def one_for_each_line(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Keep, for each line and rule, the worst finding that is not allowed. It takes the ways of its like."""
    groups: dict[tuple[str, int, str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda each: (each.allowed, severity.rank(each))):
        groups.setdefault((finding.file or "", finding.line or 0, finding.rule), []).append(finding)
    return tuple(
        first._replace(
            ways=tuple(way for each in (first, *others) if each.allowed == first.allowed for way in each.ways)
        )
        for _, (first, *others) in sorted(groups.items())
    )
