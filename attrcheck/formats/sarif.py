"""SARIF 2.1.0, within the rules of GitHub code scanning."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from attrcheck import __version__
from attrcheck.formats import escaping, sentences, totals, wording
from attrcheck.model.finding import Finding
from attrcheck.model.report import PairResult, by_file
from attrcheck.rules import severity
from attrcheck.rules.catalogue import RULES, STALE, heading
from attrcheck.system import files

# GitHub shows no more than this of a run, and refuses a file with five times as many.
MAX_RESULTS = 5000


def render(results: Sequence[PairResult], verbose: bool) -> str:
    # Code scanning opens an alert even for a suppressed result, so allowed findings need `-v`.
    found = wording.worst_first(results, with_allowed=verbose)
    notes = [("error", result.error) for result in results if result.error]
    notes += [("warning", each) for result in results for each in wording.newly_uncompared(result)]
    for file in by_file(results):
        own = file[-1]
        notes += [("note", f"{wording.title(own)}: {', '.join(totals.of(file))}")] if file[0].twins else []
        notes += [("note", " ".join(note)) for note in [totals.other_twins(own)] if note]
        notes += [
            ("warning", f"{each.member} {sentences.why(own.pair, each)}") for each in own.uncompared if not own.twins
        ]
    if len(found) > MAX_RESULTS:
        notes.append(("warning", f"Only the first {MAX_RESULTS} of {len(found)} results are listed."))
    run = {
        "tool": {"driver": {"name": "attrcheck", "version": __version__, "rules": [_rule(name) for name in RULES]}},
        "invocations": [
            {
                "executionSuccessful": not any(result.error or result.is_incomplete for result in results),
                "toolExecutionNotifications": [{"level": level, "message": _message(text)} for level, text in notes],
            }
        ],
        "results": [_result(*row) for row in found[:MAX_RESULTS]],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _rule(name: str) -> dict[str, object]:
    rule = RULES[name]
    return {
        "id": name,
        "shortDescription": {"text": f"{name}: {heading(name, ('left', 'right'))}"},
        "fullDescription": {"text": rule.meaning},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": "error"},
    }


def _result(result: PairResult, finding: Finding) -> dict[str, object]:
    message = sentences.message(result.pair, finding)
    # No line number, so that an alert survives edits above it. Two overloads or stale entries may share a subject.
    detail = message if finding.rule in ("overload", STALE) else "changed" * finding.changed
    identity = json.dumps([result.pair.left, result.pair.right, finding.rule, str(finding.subject), detail])
    outside = (files.installed_part(finding.file or "") or finding.file or result.pair.left, finding.line or 1)
    file, line = wording.place_in_project(result, finding) or outside
    uri = Path(file).as_uri() if os.path.isabs(file) else quote(os.fsencode(file))
    suppression = {"kind": "external", "justification": finding.reason or "No reason given."}
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": "note" if finding.allowed else "error",
        "message": _message(f"{message} ({wording.graded(finding)}; {wording.title(result)})"),
        "properties": {"severity": severity.of(finding)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}],
        # `upload-sarif` adds the key that GitHub reads, and warns if it is there already.
        "partialFingerprints": {"attrcheckFinding/v1": hashlib.sha256(identity.encode()).hexdigest()[:32]},
        **({"suppressions": [suppression]} if finding.allowed else {}),
    }


def _message(text: str) -> dict[str, str]:
    # In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder.
    return {"text": escaping.printable(text).replace("](", "] (").replace("{", "{{").replace("}", "}}")}
