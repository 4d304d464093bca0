"""One self-contained page: a member-by-check table for each pair."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from importlib import resources
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from attrcheck import __version__
from attrcheck.formats import sentences, wording
from attrcheck.model.finding import Finding, Uncompared
from attrcheck.model.report import PairResult
from attrcheck.rules.catalogue import RULES, STALE

# Worst first. A member's status is the worst of its cells.
_STATUSES = {"failing": "Differs", "allowed": "Allowed", "uncompared": "Uncompared", "agrees": "Agrees"}


class _Row(NamedTuple):
    name: str
    findings: list[Finding]
    uncompared: list[Uncompared]
    cells: dict[str, str | None]  # a status for each check

    @property
    def status(self) -> str:
        return next(status for status in _STATUSES if status in self.cells.values())


def render(results: Sequence[PairResult], verbose: bool) -> str:
    folder = resources.files(__package__) / "templates"
    style, script = (Markup((folder / name).read_text("utf-8")) for name in ("page.css", "page.js"))
    failing = sum(len(result.failing) for result in results)
    unchecked = sum(bool(result.error) for result in results)
    problems = [wording.count(failing, "finding")] * bool(failing)
    problems += [f"{wording.count(unchecked, 'pair')} not checked"] * bool(unchecked)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: wording.printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        wording=wording, sentences=sentences, statuses=_STATUSES, rows_of=_rows, tally=_tally, summary=_summary
    )
    page = environment.get_template("page.html").render(
        results=results,
        problems=problems,
        rules=dict.fromkeys(finding.rule for result in results for finding in result.findings),
        style=style,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _rows(result: PairResult) -> list[_Row]:
    assert result.twins
    shared = result.twins.shared
    names = [*shared, *(finding.member for finding in result.findings)]
    rows = {
        name: _Row(name, [], [], dict.fromkeys(result.compared, "agrees" if name in shared else None)) for name in names
    }
    for each in result.uncompared:
        rows[each.member].uncompared.append(each)
        rows[each.member].cells[each.check] = "uncompared"
    for finding in result.findings:
        row, check = rows[finding.member], RULES[finding.rule].check
        row.findings.append(finding)
        row.cells[check] = "allowed" if finding.allowed and row.cells.get(check) != "failing" else "failing"
    order = list(_STATUSES)
    return sorted(rows.values(), key=lambda row: (order.index(row.status), row.name.startswith("__"), row.name.lower()))


def _tally(rows: list[_Row], check: str) -> dict[str, int]:
    """Count the members of each status under one check, best status first."""
    counts = Counter(row.cells[check] for row in rows)
    return {status: counts[status] for status in reversed(_STATUSES) if counts[status]}


def _summary(result: PairResult, finding: Finding) -> str:
    if finding.allowed and finding.reason and finding.rule != STALE:
        return finding.reason
    return wording.cause(finding) or sentences.message(result.pair, finding)
