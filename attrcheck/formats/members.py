"""Each member of a pair, with all that the run found on it."""

from typing import NamedTuple

from attrcheck.model.finding import Coverage, Finding, Probed, Uncompared
from attrcheck.model.report import Inherited, PairResult
from attrcheck.rules import severity
from attrcheck.rules.catalogue import ALLOWABLE, RULES
from attrcheck.rules.matching import is_of_every_object

STATUSES = ("differs", "allowed", "unsupported", "uncompared", "agrees")  # the worst first


class Row(NamedTuple):
    name: str
    findings: list[Finding]
    inherited: list[Inherited]
    uncompared: list[Uncompared]
    checks: dict[str, str | None]  # a status for each check, or None where it does not apply
    scenarios: int | None  # that returned on at least one twin; None without the behaviour check
    coverage: Coverage
    is_reused: bool = False

    @property
    def severity(self) -> str | None:
        return severity.worst(map(severity.of, self.differences)) if self.differences else None

    @property
    def status(self) -> str:
        return next((status for status in STATUSES if status in self.checks.values()), "uncompared")

    @property
    def differences(self) -> list[Finding]:
        return [*self.findings, *(each.finding for each in self.inherited)]


def rows(result: PairResult, with_stale: bool = False) -> dict[str, Row]:
    """Return a row for each shared member, and for each other name that has a finding or is uncompared."""
    shared = result.twins.shared if result.twins else {}
    findings = [finding for finding in result.findings if with_stale or finding.rule in ALLOWABLE]
    differences = [finding for finding in result.differences if with_stale or finding.rule in ALLOWABLE]
    found = {}
    for name in sorted({*shared, *(each.member for each in differences), *(each.member for each in result.uncompared)}):
        probed = result.probed.get(name) or Probed(name, 0)
        checks: dict[str, str | None] = dict.fromkeys(result.compared, "agrees" if name in shared else None)
        if "behaviour" in checks and name in shared and name not in result.probed:
            checks["behaviour"] = "uncompared"  # What every object has is not probed.
        if probed.refusal:
            checks["behaviour"] = "unsupported"
        scenarios = probed.scenarios if "behaviour" in result.compared else None
        found[name] = Row(
            name, [], [], [], checks, scenarios, probed.coverage, name in result.probed and not probed.why_probed
        )
    for each in result.uncompared:
        found[each.member].uncompared.append(each)
        found[each.member].checks[each.check] = "uncompared"
    for finding in differences:
        checks, check = found[finding.member].checks, RULES[finding.rule].check
        checks[check] = "allowed" if finding.allowed and checks.get(check) != "differs" else "differs"
    for finding in findings:
        found[finding.member].findings.append(finding)
    for inherited in result.inherited:
        found[inherited.finding.member].inherited.append(inherited)
    return found


def is_routine(result: PairResult, row: Row) -> bool:
    """Whether every class has the member, and there is nothing to say of it. Long tables leave such rows out."""
    shared = result.twins.shared.get(row.name) if result.twins else None
    return bool(shared and not row.differences and is_of_every_object(shared))


def reading_order(name: str) -> tuple[bool, str, str]:
    return name.startswith("__"), name.lower(), name
