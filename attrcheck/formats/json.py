"""The JSON report. Its fields are a contract."""

import json
from collections.abc import Sequence

from attrcheck.report import Finding, PairResult

VERSION = 1


def render(results: Sequence[PairResult], verbose: bool) -> str:
    report = {
        "version": VERSION,
        "ok": all(result.ok for result in results),
        "pairs": [_pair(each) for each in results],
    }
    return json.dumps(report, indent=2) + "\n"


def _pair(result: PairResult) -> dict[str, object]:
    left, right, shared = (*result.twins.sizes, len(result.twins.shared)) if result.twins else (0, 0, 0)
    return {
        "left": result.pair.left or None,
        "right": result.pair.right or None,
        "allowlist": result.pair.allowlist,
        "error": result.error,
        "counts": {"left": left, "right": right, "shared": shared, "compared": dict(result.compared)},
        "findings": [_finding(finding) for finding in result.findings],
        "uncompared": [each._asdict() for each in result.uncompared],
    }


def _finding(finding: Finding) -> dict[str, object]:
    fields = ("rule", "member", "parameter", "message", "allowed", "reason", "file", "line")
    call = finding.evidence.call
    return {name: getattr(finding, name) for name in fields} | ({"call": call} if call else {})
