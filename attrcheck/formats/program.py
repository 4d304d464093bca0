"""The text report of `attrcheck run`: one line for each finding, in the order of the program."""

import textwrap
from collections.abc import Iterator

from attrcheck.formats import sentences
from attrcheck.formats.escaping import printable
from attrcheck.formats.wording import count
from attrcheck.model.finding import Finding
from attrcheck.model.report import PairResult
from attrcheck.rules import severity

_MAX_ERROR = 120
_STYLES = {severity.WRONG: "bold red", severity.FAILS: "red", severity.MINOR: "yellow"}


def lines(result: PairResult, verbose: bool) -> Iterator[list[tuple[str, str]]]:
    """Yield each as pieces of text, with their styles."""
    assert result.calls
    shown = {
        finding: printable(f"{finding.file}:{finding.line}")
        for finding in result.findings
        if verbose or not finding.allowed
    }
    width = max(map(len, shown.values()), default=0)
    for finding, place in shown.items():
        harm, style = ("allowed", "dim") if finding.allowed else (severity.of(finding), _STYLES[severity.of(finding)])
        message = printable(sentences.message(result.pair, finding if verbose else _with_short_errors(finding)))
        yield [(f"{place if finding.file else '':{width}}  ", "bold"), (harm, style), (f"  {message}", "")]
    if verbose and result.uncompared:
        yield from ([], [("Not compared", "bold")])
        for each in result.uncompared:
            yield [(printable(f"  {each.member}: {sentences.why(result.pair, each)}"), "")]
    if shown or (verbose and result.uncompared):
        yield []
    made, distinct, compared = result.calls
    places = {(finding.file, finding.line) for finding in result.failing}
    allowed = len(result.findings) - len(result.failing)
    parts = [f"{count(len(result.failing), 'finding')} on {count(len(places), 'line')}" if places else "no findings"]
    parts += [f"{allowed} allowed"] * bool(allowed)
    parts.append(f"{count(made, 'call')} recorded, {distinct} distinct, {compared} compared")
    if compared < distinct and not verbose:
        parts.append("-v lists the others")
    yield [(" · ".join(parts), "bold")]


def _with_short_errors(finding: Finding) -> Finding:
    """A framework's message may run on for a page."""
    if not finding.ways:
        return finding
    way = finding.ways[0]
    left, right = (
        seen._replace(text=textwrap.shorten(seen.text.partition(" ... ")[0], _MAX_ERROR, placeholder=" ..."))
        if seen.status == "raised"
        else seen
        for seen in way.sides
    )
    return finding._replace(ways=(way._replace(sides=(left, right)),))
