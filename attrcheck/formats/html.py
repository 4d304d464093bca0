"""One self-contained page: a member-by-check table for each pair, or a parity table where pairs share a left twin."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib import resources
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from attrcheck import __version__
from attrcheck.formats import escaping, members, parity, scenarios, sentences, totals, wording
from attrcheck.formats.members import STATUSES, Row
from attrcheck.model.finding import Finding
from attrcheck.model.report import PairResult, by_file
from attrcheck.rules import severity
from attrcheck.rules.catalogue import STALE

# Of more sections than this, each is folded to one line until it is opened. `page.js` reads it too.
_MOST_UNFOLDED = 12
_MOST_NAMED = 4


class _Section(NamedTuple):
    """One pair, a package's own findings, or a parity table."""

    result: PairResult
    rows: list[Row]
    totals: list[str]
    counted: list[Row]  # the rows behind its coverage bars: for a package, those of all its pairs
    table: parity.Table | None = None

    @property
    def results(self) -> list[PairResult]:
        return [column.result for column in self.table.columns] if self.table else [self.result]

    @property
    def status(self) -> str:
        has_error = any(result.error for result in self.results)
        return (
            min((row.status for row in self.counted), key=STATUSES.index, default="agrees")
            if not has_error
            else "differs"
        )

    @property
    def headline(self) -> str:
        """The members that fail, for the one line that a folded section shows."""
        failing = list(dict.fromkeys(each.member for result in self.results for each in result.failing))
        return ", ".join(failing[:_MOST_NAMED]) + f" and {len(failing) - _MOST_NAMED} more" * (
            len(failing) > _MOST_NAMED
        )


def render(results: Sequence[PairResult], verbose: bool) -> str:
    folder = resources.files(__package__) / "templates"
    style, script = (Markup((folder / name).read_text("utf-8")) for name in ("page.css", "page.js"))
    failing = sum(len(result.failing) for result in results)
    unchecked = sum(bool(result.error) for result in results)
    problems = [wording.count(failing, "finding")] * bool(failing)
    problems += [f"{wording.count(unchecked, 'pair')} not checked"] * bool(unchecked)
    problems += [f"incomplete: {wording.INCOMPLETE}"] * any(result.is_incomplete for result in results)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: escaping.printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(wording=wording, scenarios=scenarios, sentences=sentences, totals=totals, parity=parity)
    environment.globals.update(tally=_tally, summary=_summary, filters_of=_filters_of, STALE=STALE, severity=severity)
    sections = _sections(results)
    page = environment.get_template("page.html").render(
        sections=sections,
        unfolded=_unfolded(sections),
        most_unfolded=_MOST_UNFOLDED,
        statuses=[*STATUSES, *["missing"] * any(section.table for section in sections)],
        problems=problems,
        rules=dict.fromkeys(finding.rule for result in results for finding in result.findings),
        style=style,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _sections(results: Sequence[PairResult]) -> list[_Section]:
    """A package's own section comes before its pairs', and sums them up. In a long list, the worst come first."""
    sections = []
    for file in by_file(results):
        *pairs, own = [_Section(each, rows, totals.of([each]), rows) for each in file for rows in [_rows(each)]]
        counted = [row for section in (*pairs, own) for row in section.rows]
        sections += [own._replace(totals=totals.of(file), counted=counted), *pairs]
    places = {id(section.result): at for at, section in enumerate(sections)}
    merged = dict(enumerate(sections))
    for table in (each for each in parity.tables(results) if each.columns[1:]):
        joined = [merged.pop(places[id(column.result)]) for column in table.columns]
        counted = [row for section in joined for row in section.rows]
        merged[places[id(joined[0].result)]] = _Section(joined[0].result, [], [], counted, table)
    sections = [merged[at] for at in sorted(merged)]
    if len(sections) > _MOST_UNFOLDED:
        sections.sort(
            key=lambda each: (not each.result.pair.is_package, STATUSES.index(each.status), not each.headline)
        )
    return sections


def _unfolded(sections: list[_Section]) -> int:
    """How many sections start open. In a long list, the packages' own, and the failing ones if they are few."""
    if len(sections) <= _MOST_UNFOLDED:
        return len(sections)
    packages = sum(section.result.pair.is_package for section in sections)
    failing = sum(bool(section.headline) for section in sections[packages:])
    return packages + (failing if failing <= _MOST_NAMED else 0)


def _rows(result: PairResult) -> list[Row]:
    rows: Iterable[Row] = members.rows(result, with_stale=True).values()
    if result.pair.prefix:
        rows = (row for row in rows if not members.is_routine(result, row))
    ranks = [*severity.SEVERITIES, None]
    return sorted(
        rows, key=lambda row: (STATUSES.index(row.status), ranks.index(row.severity), members.reading_order(row.name))
    )


def _tally(rows: list[Row], check: str) -> dict[str, int]:
    """Count the members of each status under one check, best status first."""
    counts = Counter(row.checks.get(check) for row in rows)
    return {status: counts[status] for status in reversed(STATUSES) if counts[status]}


def _filters_of(rows: list[Row], is_missing: bool = False) -> dict[str, str]:
    """Return the attributes by which the page filters a line of a table, which has these members' cells."""
    differences = [each for row in rows for each in row.differences]
    found = {
        "data-status": [*(row.status for row in rows), *["missing"] * is_missing],
        "data-rules": [each.rule for each in differences],
        "data-severities": [*map(severity.of, differences)],
    }
    return {name: " ".join(sorted(set(words))) for name, words in found.items()}


def _summary(result: PairResult, finding: Finding) -> str:
    if finding.allowed and finding.reason and finding.rule != STALE:
        return finding.reason
    if finding.ways and not finding.changed:
        return scenarios.cause(finding.ways[0], result.pair.labels)
    return sentences.message(result.pair, finding)
