"""What a check hands back."""

from typing import NamedTuple

from attrcheck.report import Finding, Uncompared


class Verdict(NamedTuple):
    findings: list[Finding]
    uncompared: list[Uncompared]
    compared: int


def of_members(count: int, findings: list[Finding], uncompared: list[Uncompared]) -> Verdict:
    """A member counts as compared if all of it was judged, or if it was judged to differ."""
    undecided = {each.member for each in uncompared} - {finding.member for finding in findings}
    return Verdict(findings, uncompared, count - len(undecided))
