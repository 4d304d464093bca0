"""The text report, as lines of styled pieces."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from attrcheck.formats import escaping, scenarios, sentences, totals, wording
from attrcheck.model.finding import Finding, Way
from attrcheck.model.pair import Subject
from attrcheck.model.report import PairResult, by_file
from attrcheck.rules import severity
from attrcheck.rules.catalogue import RULES, UNCHECKED, heading

Line = list[tuple[str, str]]  # pieces of text, each with a rich style
Item = TypeVar("Item")
Heirs = Mapping[tuple[str, str, Subject], int]  # how many more pairs inherit each finding of each pair
_SECTIONS = {
    severity.WRONG: "Wrong answers, with no error",
    severity.FAILS: "What works on one twin alone",
    severity.MINOR: "Minor differences",
}
_WIDTH = 110
_MAX_COLUMN = 40
_MOST_IN_FULL = 3
_MOST_NAMED = 8  # of the unsupported members with one cause, without `-v`


def lines(results: Sequence[PairResult], verbose: bool) -> Iterator[Line]:
    blocks = [list(_package(file, verbose) if file[1:] else _pair(file[0], verbose)) for file in by_file(results)]
    if closing := totals.of_run(results):
        blocks.append([[], [_verdict(results), (closing, "bold")]])
    for index, block in enumerate(blocks):
        if index and block[0] and (len(blocks[index - 1]) > 1 or len(block) > 1):
            yield []
        yield from ([(escaping.printable(text), style) for text, style in line] for line in block)


def grouped(items: Iterable[Item], key: Callable[[Item], object]) -> list[list[Item]]:
    groups: dict[object, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _verdict(results: Sequence[PairResult]) -> tuple[str, str]:
    verdict = wording.verdict(results)
    return f"{verdict}  ", "bold green" if verdict == "ok" else "bold red"


def _not_checked(result: PairResult) -> Line:
    return [("not checked", "bold red"), ("  ", ""), (wording.title(result), "bold")]


def _pair(result: PairResult, verbose: bool) -> Iterator[Line]:
    title = (wording.title(result), "bold")
    if result.error:
        yield _not_checked(result)
        return
    total = " · ".join(totals.of([result]))
    coverage = wording.behaviour_coverage(result)
    note = totals.other_twins(result)
    if result.ok and not (
        verbose
        and (
            result.findings
            or result.uncompared
            or _why_probed(result)
            or wording.agreeing_in_part(result)
            or wording.unsupported(result)
        )
    ):
        yield from _unsupported(result, verbose)
        yield from _newly_uncompared(result)
        yield from ([(note[0], "")], [(f"  {note[1]}", "cyan")]) if note else ()
        yield [_verdict([result]), title, (f"  {total}" + f" · {coverage}" * bool(coverage), "dim")]
        return
    yield [title, (f"    {result.pair.allowlist}" if result.pair.allowlist else "", "dim")]
    yield from _body(result, verbose, {})
    yield from _advice([*wording.ways_out([result]), *filter(None, [note])])
    hint = " (-v lists what is uncompared)" if result.uncompared and not verbose else ""
    yield []
    yield [("ok  " * result.ok, "bold green"), (total, "bold"), (hint, "dim")]
    if coverage:
        yield [(coverage, "bold")]


def _package(results: list[PairResult], verbose: bool) -> Iterator[Line]:
    """The pairs that fail, then what concerns the package itself, then one total."""
    own = results[-1]
    heirs = Counter((home, each.rule, each.subject) for result in results for each, home in result.inherited)
    body: list[Line] = []
    for result in results:
        if shown := list(_body(result, verbose, heirs)):
            body += [[], [(wording.title(result), "bold")], *shown]
        body += [[], _not_checked(result)] if result.error and result is not own else []
    if own.uncompared and not verbose:
        body += _uncompared(own)
    body += _advice(wording.ways_out(results))
    yield from (*body[1:], []) if body else ()
    yield [_verdict(results), (wording.title(own), "bold"), (f"  {' · '.join(totals.of(results))}", "dim")]


def _body(result: PairResult, verbose: bool, heirs: Heirs) -> Iterator[Line]:
    parts = sorted((part for finding in result.failing for part in _by_severity(finding)), key=severity.rank)
    for section in grouped(parts, severity.of):
        wrong = wording.wrong_answers(result, section)
        is_listed = len(wrong) > _MOST_IN_FULL and any(finding.ways for finding in section)
        yield from ([], [(_SECTIONS[severity.of(section[0])], "bold underline")])
        yield from _wrapped(wrong, "bold yellow") if is_listed else ()
        for at, group in enumerate(grouped(section, lambda finding: (finding.rule, finding.changed))):
            yield from [[]] * bool(at or is_listed)
            yield from _of_one_rule(result, group, verbose, heirs)
    yield from _unsupported(result, verbose)
    if verbose:
        yield from _allowed(result)
        yield from _uncompared(result)
        yield from _untried(result)
        if by_reason := _why_probed(result):
            yield from ([], [("not reused", "bold blue")])
        for why, members in by_reason.items():
            yield [("  why: ", "dim"), (why, "")]
            yield from _wrapped(members, "blue") if len(members) < len(result.probed) else ()
    yield from [[]] if wording.newly_uncompared(result) else ()
    yield from _newly_uncompared(result)


def _by_severity(finding: Finding) -> list[Finding]:
    """A member that gives a wrong answer may also fail like many others, and is then listed with them too."""
    parts = grouped(() if finding.changed else finding.ways, severity.of_way)
    return [finding._replace(ways=tuple(ways)) for ways in parts] or [finding]


def _of_one_rule(result: PairResult, group: list[Finding], verbose: bool, heirs: Heirs) -> Iterator[Line]:
    rule, changed = group[0].rule, group[0].changed
    yield [(rule + ", changed" * changed, "bold red"), (f": {heading(rule, result.pair.labels)}", "")]
    for findings in [[each] for each in group] if changed else [group]:
        yield from _findings(result, findings, verbose)
        yield from (
            [[(f"    {sentences.change(result.pair, findings[0])}", "")]] if changed and rule != UNCHECKED else ()
        )
    if most := max(heirs.get((result.pair.prefix, each.rule, each.subject), 0) for each in group):
        which = "this" if len(group) == 1 else "some or all of these"
        yield [(f"  {wording.count(most, 'more pair')} {'inherits' if most == 1 else 'inherit'} {which}", "dim")]


def _newly_uncompared(result: PairResult) -> Iterator[Line]:
    return ([(sentence, "blue")] for sentence in wording.newly_uncompared(result))


def _advice(ways: Iterable[tuple[str, str]]) -> Iterator[Line]:
    for advice, command in ways:
        yield from ([], [(advice, "")], [(f"  {command}", "cyan")])


def _findings(result: PairResult, findings: list[Finding], verbose: bool) -> Iterator[Line]:
    column = min(_MAX_COLUMN, max(len(wording.subject(result, finding)) for finding in findings))
    if RULES[findings[0].rule].check == "behaviour":
        yield from _behaviour(result, findings, column, verbose)
        return
    pair = result.pair
    said_already = f"is {heading(findings[0].rule, pair.labels)}"
    for group in grouped(findings, lambda each: (each.member, wording.evidence(result, each), each.line)):
        for finding in group:
            said = sentences.near_name(pair, finding) or sentences.predicate(finding.fact, pair.labels)
            name = (f"  {wording.subject(result, finding):<{column}}", "yellow")
            note = ("" if said == said_already else f"  {said}", "")
            where = (f"  {wording.place(finding)}" if finding.file and finding is group[0] else "", "dim")
            yield [name, where, note] if RULES[finding.rule].check == "names" else [name, note, where]
        yield from _sides(result, group[0])


def _behaviour(result: PairResult, findings: list[Finding], column: int, verbose: bool) -> Iterator[Line]:
    """Members that fail with one error are listed together. Wrong answers need not share a cause, so each is shown."""
    labels = result.pair.labels
    ways = [(finding, each) for finding in findings for each in finding.ways]
    alike = (way for way in ways if severity.of_way(way[1]) != severity.WRONG or way[1].fact.kind == "lost-write")
    by_cause = [] if verbose else grouped(alike, lambda way: scenarios.cause(way[1], labels))
    folded = [group for group in by_cause if len({finding.member for finding, _ in group}) > _MOST_IN_FULL]
    shown = {id(difference) for group in folded for _, difference in group}
    singles, blocks = [], []
    # One call may show several ways, such as another dtype and another value. It is printed once.
    apart = [way for way in ways if id(way[1]) not in shown]
    for group in grouped(apart, lambda way: (way[0].member, way[1].scenario)):
        finding, first = group[0]
        name = (f"  {wording.subject(result, finding):<{column}}", "yellow")
        singles.append([name, (f"  {scenarios.call(first)}", "")])
        for difference in {scenarios.outcomes(way): way for _, way in group}.values():
            singles += _outcomes(labels, difference)
    for group in sorted(folded, key=len, reverse=True):
        members, example = dict.fromkeys(wording.subject(result, finding) for finding, _ in group), group[0][1]
        blocks += [[(f"  {len(members)} members", "bold"), (f"  {scenarios.cause(example, labels)}", "")]]
        blocks += [*_wrapped(members, "yellow"), [("    for example  ", "dim"), (scenarios.call(example), "")]]
        blocks += _outcomes(labels, example)
    yield from singles + blocks if severity.of(findings[0]) == severity.WRONG else blocks + singles


def _outcomes(labels: tuple[str, str], difference: Way) -> Iterator[Line]:
    width = max(map(len, labels))
    for label, text in zip(labels, scenarios.outcomes(difference), strict=True):
        yield [(f"      | {label:<{width}}  ", "dim"), (text, "")]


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
            yield from _wrapped((wording.subject(result, finding) for finding in same), "green")
            for way in (way for finding in same for way in finding.ways):
                yield [(f"    {wording.GRADES[severity.of_way(way)]}  ", "dim"), (scenarios.call(way), "")]
                yield from _outcomes(result.pair.labels, way)


def _uncompared(result: PairResult) -> Iterator[Line]:
    for group in grouped(result.uncompared, lambda each: each.check):
        yield from ([], [(f"uncompared {group[0].check}", "bold blue")])
        for same in grouped(group, lambda each: sentences.why(result.pair, each)):
            yield [("  why: ", "dim"), (sentences.why(result.pair, same[0]), "")]
            yield from _wrapped((each.member for each in same), "blue")


def _unsupported(result: PairResult, verbose: bool) -> Iterator[Line]:
    by_cause = wording.unsupported(result)
    if by_cause:
        yield from ([], [("unsupported", "bold blue"), (f": {result.pair.labels[1]} refuses every call", "")])
    for cause, members in by_cause.items():
        yield [(f"  {wording.count(len(members), 'member')}", "bold"), (f"  {cause}", "")]
        yield from _wrapped(members, "blue") if verbose or len(members) <= _MOST_NAMED else ()


def _why_probed(result: PairResult) -> dict[str, list[str]]:
    groups = grouped((each for each in result.probed.values() if each.why_probed), lambda each: each.why_probed)
    return {group[0].why_probed: [each.member for each in group] for group in groups}


def _untried(result: PairResult) -> Iterator[Line]:
    if members := wording.agreeing_in_part(result):
        advice = ": the left twin accepted no value that was tried; the probe's ARGUMENTS can supply one"
        yield from ([], [("untried parameters", "bold blue"), (advice, "")])
        for member, parameters in members.items():
            yield [(f"    {member}", "blue"), (f"  {', '.join(parameters)}", "")]


def _wrapped(names: Iterable[str], style: str) -> Iterator[Line]:
    import textwrap

    for line in textwrap.wrap(", ".join(map(escaping.printable, names)), _WIDTH, break_long_words=False):
        yield [(f"    {line}", style)]
