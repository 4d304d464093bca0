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
from attrcheck.formats import scenarios, sentences, totals, wording
from attrcheck.model.finding import Finding, Uncompared
from attrcheck.model.report import Inherited, PairResult, by_file
from attrcheck.rules.catalogue import RULES, STALE
from attrcheck.rules.matching import OBJECT

# Worst first. A member's status is the worst of its cells.
_STATUSES = {"failing": "Differs", "allowed": "Allowed", "uncompared": "Uncompared", "agrees": "Agrees"}
# Of more pairs than this, each is folded to one line until it is opened. `page.js` reads it too.
_MOST_UNFOLDED = 12


class _Row(NamedTuple):
    name: str
    findings: list[Finding]
    inherited: list[Inherited]
    uncompared: list[Uncompared]
    cells: dict[str, str | None]  # a status for each check

    @property
    def status(self) -> str:
        return next(status for status in _STATUSES if status in self.cells.values())


class _Section(NamedTuple):
    result: PairResult
    rows: list[_Row]
    totals: list[str]
    counted: list[_Row]  # the rows behind its coverage bars: for a package, those of all its pairs
    checks: list[str]

    @property
    def status(self) -> str:
        statuses = {"failing" if self.result.error else "agrees", *(row.status for row in self.counted)}
        return next(status for status in _STATUSES if status in statuses)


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
        wording=wording,
        scenarios=scenarios,
        sentences=sentences,
        totals=totals,
        statuses=_STATUSES,
        tally=_tally,
        summary=_summary,
    )
    sections = [section for file in by_file(results) for section in _sections(file)]
    unfolded = sections
    if len(sections) > _MOST_UNFOLDED:
        sections.sort(key=lambda each: (not each.result.pair.is_package, list(_STATUSES).index(each.status)))
        unfolded = [each for each in sections if each.result.pair.is_package or each.status == "failing"]
    page = environment.get_template("page.html").render(
        sections=sections,
        unfolded=len(unfolded[:_MOST_UNFOLDED]),
        most_unfolded=_MOST_UNFOLDED,
        problems=problems,
        rules=dict.fromkeys(finding.rule for result in results for finding in result.findings),
        style=style,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _sections(file: list[PairResult]) -> list[_Section]:
    """A package's own section comes first, and sums up those of its pairs."""
    *pairs, own = [
        _Section(each, rows, totals.of([each]), rows, list(each.compared)) for each in file for rows in [_rows(each)]
    ]
    if pairs:
        counted = [row for section in (*pairs, own) for row in section.rows]
        own = own._replace(totals=totals.of(file), counted=counted, checks=list(own.result.pair.checks))
    return [own, *pairs]


def _rows(result: PairResult) -> list[_Row]:
    shared = result.twins.shared if result.twins else {}
    findings = [*result.findings, *(each.finding for each in result.inherited)]
    # In a package, what every class has from `object` would make up most of the page.
    listed = [
        name
        for name, each in shared.items()
        if not result.pair.prefix or {each.left.owner, each.right.owner} != {OBJECT}
    ]
    rows = {
        name: _Row(name, [], [], [], dict.fromkeys(result.compared, "agrees" if name in shared else None))
        for name in (*listed, *(each.member for each in findings), *(each.member for each in result.uncompared))
    }
    for each in result.uncompared:
        rows[each.member].uncompared.append(each)
        rows[each.member].cells[each.check] = "uncompared"
    for finding in findings:
        row, check = rows[finding.member], RULES[finding.rule].check
        row.cells[check] = "allowed" if finding.allowed and row.cells.get(check) != "failing" else "failing"
    for finding in result.findings:
        rows[finding.member].findings.append(finding)
    for inherited in result.inherited:
        rows[inherited.finding.member].inherited.append(inherited)
    order = list(_STATUSES)
    return sorted(rows.values(), key=lambda row: (order.index(row.status), row.name.startswith("__"), row.name.lower()))


def _tally(rows: list[_Row], check: str) -> dict[str, int]:
    """Count the members of each status under one check, best status first."""
    counts = Counter(row.cells.get(check) for row in rows)
    return {status: counts[status] for status in reversed(_STATUSES) if counts[status]}


def _summary(result: PairResult, finding: Finding) -> str:
    if finding.allowed and finding.reason and finding.rule != STALE:
        return finding.reason
    if finding.differences:
        return scenarios.cause(finding.differences[0], result.pair.labels)
    return sentences.message(result.pair, finding)
