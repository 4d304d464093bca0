"""Phrases that several formats share, and the guard that keeps users' text plain."""

import re
from collections.abc import Iterable

from attrcheck.formats import repository, scenarios, sentences
from attrcheck.model.finding import Finding
from attrcheck.model.pair import Subject
from attrcheck.model.report import PairResult
from attrcheck.rules import severity
from attrcheck.rules.catalogue import RULES, STALE
from attrcheck.system import files

GRADES = {severity.WRONG: "wrong answer", severity.FAILS: "fails", severity.MINOR: "minor"}
INCOMPLETE = "stopped before every member was probed"
_MOST_NAMED = 5
# Python calls these unprintable, yet French, Japanese, Persian and emoji are written with them.
_SPACES_AND_JOINERS = "\xa0\u202f\u3000\u200c\u200d"
# CI runners obey `::name::` at the start of a line, and `##[name]` anywhere in it.
_RUNNER_COMMAND = re.compile(r"^(\s*:)(?=:)|(##(?:vso)?)(?=\[)", re.MULTILINE)


def printable(text: str) -> str:
    """On one line, with control characters and terminal escapes spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _SPACES_AND_JOINERS else repr(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    return defuse("\n".join(map(printable, text.split("\n"))))


def defuse(text: str) -> str:
    return _RUNNER_COMMAND.sub(lambda match: match[0] + "\\", text)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def title(result: PairResult) -> str:
    pair = result.pair
    if pair.is_package:
        packages = dict.fromkeys(side.partition(".")[0] for pattern in pair.patterns for side in pattern)
        return f"twins in {' and '.join(packages)}"
    if not pair.left:
        return pair.allowlist or ""
    left, right = (
        target + (f" ({label})" if label != side else "")
        for target, label, side in zip((pair.left, pair.right), pair.labels, ("left", "right"), strict=True)
    )
    return f"{left} vs {right}"


def place(finding: Finding) -> str:
    return f"{files.installed_part(finding.file) or finding.file}:{finding.line}" if finding.file else ""


def verdict(results: Iterable[PairResult]) -> str:
    results = list(results)
    if any(result.is_incomplete for result in results):
        return "incomplete"
    return "ok" if all(result.ok for result in results) else "failed"


def graded(finding: Finding) -> str:
    return GRADES[severity.of(finding)]


def wrong_answers(result: PairResult, findings: Iterable[Finding]) -> list[str]:
    """Return the members that have one."""
    wrong = (each for each in findings if severity.of(each) == severity.WRONG)
    return sorted({str(result.pair.qualified(Subject(each.member))) for each in wrong})


def worst_first(results: Iterable[PairResult], with_allowed: bool) -> list[tuple[PairResult, Finding]]:
    """Return the findings of several pairs, for a format that may cut them short."""
    found = [(result, each) for result in results for each in (result.findings if with_allowed else result.failing)]
    return sorted(found, key=lambda row: (row[1].allowed, severity.rank(row[1])[0]))


def subject(result: PairResult, finding: Finding) -> str:
    return str(result.pair.qualified(finding.subject))


def place_in_project(result: PairResult, finding: Finding) -> tuple[str, int] | None:
    """Where a code host can show the finding: it has no view of installed packages."""
    if finding.file and (file := repository.path_of(finding.file)):
        return file, finding.line or 1
    return _in_allowlist(result, result.pair.line)


def place_of_error(result: PairResult) -> tuple[str, int] | None:
    line = re.match(rf"{re.escape(result.pair.allowlist or '')}:(\d+):", result.error or "")
    return _in_allowlist(result, int(line[1]) if line else 1)


def _in_allowlist(result: PairResult, line: int) -> tuple[str, int] | None:
    allowlist = result.pair.allowlist
    return (repository.path_of(allowlist) or allowlist, line) if allowlist else None


def coverage(result: PairResult, check: str) -> str:
    differing = {finding.member for finding in result.differences if RULES[finding.rule].check == check}
    uncompared = {each.member for each in result.uncompared if each.check == check} - differing
    return f"{result.compared[check] - len(differing)} agree, {len(differing)} differ, {len(uncompared)} uncompared"


def behaviour_coverage(result: PairResult) -> str | None:
    return f"behaviour: {coverage(result, 'behaviour')}" if "behaviour" in result.compared else None


def call(finding: Finding) -> str | None:
    return scenarios.call(finding.ways[0]) if finding.ways else None


def evidence(result: PairResult, finding: Finding) -> tuple[tuple[str, ...], ...]:
    """Return, for each twin, the lines that show what it has or did."""
    if not result.twins or RULES[finding.rule].check != "signatures":
        return (), ()
    from attrcheck.formats import definitions

    return definitions.of(result.twins.shared[finding.member], finding)


def sides(result: PairResult, finding: Finding) -> list[tuple[str, str]]:
    """Return each line of evidence with its twin's label."""
    shown = zip(result.pair.labels, evidence(result, finding), strict=True)
    return [(label, line) for label, lines in shown for line in lines]


def details(result: PairResult, finding: Finding) -> list[str]:
    """Return the finding's message and its evidence, as lines."""
    message = sentences.message(result.pair, finding)
    other_ways = [scenarios.sentence(each, result.pair.labels) for each in finding.ways[1:]]
    return [message, *other_ways, *map(": ".join, sides(result, finding))]


def what_next(result: PairResult, finding: Finding) -> list[str]:
    """Why it is allowed, or else the way out."""
    if finding.allowed:
        return [f"Allowed: {finding.reason or 'no reason given'}"]
    return [" ".join(way) for way in ways_out(result, [finding])]


def newly_uncompared(result: PairResult) -> list[str]:
    pair = result.pair
    return [
        f"{pair.qualified(Subject(each.member))} has become uncompared in {each.check}: {sentences.why(pair, each)}"
        for each in result.newly_uncompared
    ] + [
        f"{each.member}: {count(each.barred, 'locked scenario')} not replayed, for using a skipped or unshared member"
        for each in result.probed.values()
        if each.barred
    ]


def _without_checks(options: str) -> str:
    return re.sub(r" --checks \S+", "", options)


def ways_out(result: PairResult, findings: Iterable[Finding]) -> list[tuple[str, str]]:
    """Advice, each with its command."""
    import shlex

    findings = list(findings)
    pair, rules = result.pair, {finding.rule for finding in findings if not finding.changed}
    file = shlex.quote(pair.allowlist or "")
    options = "".join(f" {shlex.quote(word)}" for word in pair.runtime.options)
    lacking = [target for rule, target in (("only-left", pair.right), ("only-right", pair.left)) if rule in rules]
    has_one_cure = len(lacking) == len(rules - {STALE}) == 1 and not pair.is_package and pair.left != pair.right
    fix = f"Add these to {lacking[0]}" if has_one_cure else "Bring the twins in line"
    advice = []
    if rules - {STALE} and pair.allowlist:
        advice.append((f"{fix}, or record why they differ:", f'attrcheck allow {file}{options} --reason "..."'))
    elif rules - {STALE} and "<locals>" not in pair.left + pair.right:
        command = shlex.join(["attrcheck", "init", pair.left, pair.right]) + f"{options} -o allowlists/pair.yaml"
        advice.append((f"{fix}, or allow today's differences and guard against new ones:", command))
    if changed := list(dict.fromkeys(shlex.quote(subject(result, each)) for each in findings if each.changed)):
        named = " ".join(changed) if len(changed) <= _MOST_NAMED and not pair.is_package else "SUBJECT..."
        advice.append(("Undo what has changed, or accept it:", f"attrcheck allow {file} {named}{options}"))
    if probed := [each for each in findings if each.ways and pair.allowlist and not pair.is_package]:
        command = f"attrcheck repro {file} {shlex.quote(subject(result, probed[0]))}{_without_checks(options)}"
        advice.insert(0, ("For a script that shows a difference:", command))
    if STALE in rules:
        advice.append(("Remove the stale entries:", f"attrcheck prune {file}{options}"))
    return advice
