"""The text report, as lines of styled pieces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from attrcheck.formats import sentences, wording
from attrcheck.model.finding import Finding
from attrcheck.model.report import PairResult
from attrcheck.rules.catalogue import RULES, heading

Line = list[tuple[str, str]]  # pieces of text, each with a rich style
Item = TypeVar("Item")
_WIDTH = 110
_MAX_COLUMN = 40
_MOST_IN_FULL = 3


def lines(results: Sequence[PairResult], verbose: bool) -> Iterator[Line]:
    was_long = False
    for index, result in enumerate(results):
        block = list(_pair(result, verbose))
        if index and (was_long or len(block) > 1):
            yield []
        was_long = len(block) > 1
        yield from ([(wording.printable(text), style) for text, style in line] for line in block)


def grouped(items: Iterable[Item], key: Callable[[Item], object]) -> list[list[Item]]:
    groups: dict[object, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _pair(result: PairResult, verbose: bool) -> Iterator[Line]:
    title = (wording.title(result), "bold")
    if result.error:
        yield [("not checked", "bold red"), ("  ", ""), title]
        return
    totals = " · ".join(wording.totals(result))
    coverage = wording.behaviour_coverage(result)
    if result.ok and not (verbose and (result.findings or result.uncompared)):
        yield [("ok", "bold green"), ("  ", ""), title, (f"  {totals}" + f" · {coverage}" * bool(coverage), "dim")]
        return
    yield [title, (f"    {result.pair.allowlist}" if result.pair.allowlist else "", "dim")]
    for group in grouped(result.failing, lambda finding: finding.rule):
        yield []
        yield [(group[0].rule, "bold red"), (f": {heading(group[0].rule, result.pair.labels)}", "")]
        yield from _findings(result, group, verbose)
    if verbose:
        yield from _allowed(result)
        yield from _uncompared(result)
    for advice, command in wording.ways_out(result, result.failing):
        yield from ([], [(advice, "")], [(f"  {command}", "cyan")])
    hint = " (-v lists them)" if result.uncompared and not verbose else ""
    yield []
    yield [("ok  " * result.ok, "bold green"), (totals, "bold"), (hint, "dim")]
    if coverage:
        yield [(coverage, "bold")]


def _findings(result: PairResult, findings: list[Finding], verbose: bool) -> Iterator[Line]:
    column = min(_MAX_COLUMN, max(len(str(finding.subject)) for finding in findings))
    if RULES[findings[0].rule].check == "behaviour":
        for group in sorted(grouped(findings, lambda each: wording.cause(each)), key=len, reverse=True):
            yield from _calls(result, group, column, verbose)
        return
    pair = result.pair
    said_already = f"is {heading(findings[0].rule, pair.labels)}"
    for group in grouped(findings, lambda each: (each.member, wording.evidence(result, each), each.line)):
        for finding in group:
            said = sentences.near_name(pair, finding) or sentences.predicate(finding.fact, pair.labels)
            name = (f"  {finding.subject!s:<{column}}", "yellow")
            note = ("" if said == said_already else f"  {said}", "")
            where = (f"  {wording.place(finding)}" if finding.file and finding is group[0] else "", "dim")
            yield [name, where, note] if RULES[finding.rule].check == "names" else [name, note, where]
        yield from _sides(result, group[0])


def _calls(result: PairResult, findings: list[Finding], column: int, verbose: bool) -> Iterator[Line]:
    if len(findings) > _MOST_IN_FULL and not verbose:
        first = findings[0]
        yield [(f"  {len(findings)} members", "bold"), (f"  {wording.cause(first)}", "")]
        yield from _wrapped((finding.member for finding in findings), "yellow")
        yield [("    for example  ", "dim"), (wording.call(first) or "", "")]
        yield from _sides(result, findings[0])
        return
    for finding in findings:
        yield [(f"  {finding.member:<{column}}", "yellow"), (f"  {wording.call(finding)}", "")]
        yield from _sides(result, finding)


def _sides(result: PairResult, finding: Finding) -> Iterator[Line]:
    width = max(map(len, result.pair.labels))
    for label, shown in zip(result.pair.labels, wording.evidence(result, finding), strict=True):
        for index, text in enumerate(shown):
            yield [(f"      | {'' if index else label:<{width}}  ", "dim"), (text, "")]


def _allowed(result: PairResult) -> Iterator[Line]:
    for group in grouped((each for each in result.findings if each.allowed), lambda finding: finding.rule):
        yield []
        yield [(f"allowed {group[0].rule}", "bold green"), (f": {heading(group[0].rule, result.pair.labels)}", "")]
        for same in grouped(group, lambda finding: finding.reason):
            yield [("  reason: ", "dim"), (same[0].reason or "none given", "")]
            yield from _wrapped((str(finding.subject) for finding in same), "green")


def _uncompared(result: PairResult) -> Iterator[Line]:
    for group in grouped(result.uncompared, lambda each: each.check):
        yield from ([], [(f"uncompared {group[0].check}", "bold blue")])
        for same in grouped(group, lambda each: sentences.why(result.pair, each)):
            yield [("  why: ", "dim"), (sentences.why(result.pair, same[0]), "")]
            yield from _wrapped((each.member for each in same), "blue")


def _wrapped(names: Iterable[str], style: str) -> Iterator[Line]:
    import textwrap

    for line in textwrap.wrap(", ".join(map(wording.printable, names)), _WIDTH, break_long_words=False):
        yield [(f"    {line}", style)]
