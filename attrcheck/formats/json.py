"""The JSON report. Its fields are a contract."""

import json
from collections.abc import Sequence
from typing import Any

from attrcheck.formats import members, scenarios, sentences, wording
from attrcheck.model.finding import Finding
from attrcheck.model.pair import SIDES, Pair
from attrcheck.model.report import PairResult
from attrcheck.rules import severity

VERSION = 1


def render(results: Sequence[PairResult], verbose: bool) -> str:
    report = {
        "version": VERSION,
        "ok": all(result.ok for result in results),
        **({"incomplete": True} if any(result.is_incomplete for result in results) else {}),
        "pairs": [_pair(each) for each in results if _has_something_to_say(each)],
    }
    return json.dumps(report, indent=2) + "\n"


def _has_something_to_say(result: PairResult) -> bool:
    return not result.pair.is_package or bool(result.error or result.findings or result.uncompared)


def _pair(result: PairResult) -> dict[str, object]:
    left, right, shared = (*result.twins.sizes, len(result.twins.shared)) if result.twins else (0, 0, 0)
    optional = {
        "class": result.pair.prefix,
        "inherited": [
            {"rule": each.rule, "member": each.member, "parameter": each.parameter, "reported_on": home}
            for each, home in result.inherited
        ],
        "calls": result.calls and result.calls._asdict(),
        "unlocked": result.unlocked,
        "newly_uncompared": [{"check": each.check, "member": each.member} for each in result.newly_uncompared],
        "not_replayed": {
            each.member: each.lost + each.barred for each in result.probed.values() if each.lost + each.barred
        },
        "unsupported": [{"cause": cause, "members": names} for cause, names in wording.unsupported(result).items()],
        "other_twins": [lead._asdict() for lead in result.leads],
    }
    return {
        "left": result.pair.left or None,
        "right": result.pair.right or None,
        "allowlist": result.pair.allowlist,
        "error": result.error,
        "counts": {"left": left, "right": right, "shared": shared, "compared": dict(result.compared)},
        "findings": [_finding(result.pair, finding) for finding in result.findings],
        "uncompared": [
            {"check": each.check, "member": each.member, "why": sentences.why(result.pair, each)}
            for each in result.uncompared
        ],
        "members": public_members(result),
        **{name: value for name, value in optional.items() if value},
    }


def public_members(result: PairResult) -> list[dict[str, Any]]:
    return [
        {"name": row.name, "status": row.status, "scenarios": row.scenarios, "reused": row.is_reused}
        | {"tried": tuple(sorted(row.coverage.agreeing + row.coverage.differing)), "untried": row.coverage.untried}
        for row in (members.rows(result).values() if result.twins else ())
    ]


def public_fields(pair: Pair, finding: Finding) -> dict[str, Any]:
    """Return the fields that a finding has both in JSON and in the Python API."""
    return {
        "rule": finding.rule,
        "severity": severity.of(finding),
        "member": finding.member,
        "parameter": finding.parameter,
        "message": sentences.message(pair, finding),
        "allowed": finding.allowed,
        "reason": finding.reason,
        "file": finding.file,
        "line": finding.line,
        **({"changed": True} if finding.changed else {}),
    }


def _finding(pair: Pair, finding: Finding) -> dict[str, object]:
    call = wording.call(finding)
    ways = [
        {"call": scenarios.call(each), **dict(zip(SIDES, scenarios.outcomes(each), strict=True))}
        | {"severity": severity.of_way(each)}
        | ({"aspect": aspect} if (aspect := scenarios.aspect(each)) else {})
        for each in finding.ways
    ]
    return public_fields(pair, finding) | ({"call": call, "ways": ways} if call else {})
