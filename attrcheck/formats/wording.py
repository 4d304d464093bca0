"""Phrases that several formats share."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attrcheck.allowlist import locations
from attrcheck.formats import repository, scenarios, sentences
from attrcheck.formats.escaping import printable
from attrcheck.model.finding import Finding
from attrcheck.model.pair import Pair, Subject
from attrcheck.model.report import PairResult
from attrcheck.rules import severity
from attrcheck.rules.catalogue import RULES, STALE
from attrcheck.system import files

GRADES = {severity.WRONG: "wrong answer", severity.FAILS: "fails", severity.MINOR: "minor"}
INCOMPLETE = "stopped before every member was probed"
_MOST_NAMED = 5

Failing = tuple[PairResult, Finding]


class Advice(NamedTuple):
    sentence: str
    command: str


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def title(result: PairResult) -> str:
    pair = result.pair
    if pair.is_package:
        packages = dict.fromkeys(side.partition(".")[0] for pattern in pair.patterns for side in pattern)
        return f"twins in {' and '.join(packages)}"
    if not pair.left:
        return pair.allowlist or ""
    if pair.left == pair.right and pair.runtime.probe:
        # One module or class is both twins, and only the probe sets them apart.
        if pair.labels == ("left", "right"):
            return f"{pair.left}, without and with {pair.runtime.probe.module}"
        return f"{pair.left}: {' vs '.join(pair.labels)}"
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
    if "behaviour" not in result.compared:
        return None
    said = f"behaviour: {coverage(result, 'behaviour')}"
    if refused := sum(map(len, unsupported(result).values())):
        said += f", {refused} unsupported"
    if untried := agreeing_in_part(result):
        said += f"; {len(untried)} agreeing with a parameter untried"
    if reused := sum(not each.why_probed for each in result.probed.values()):
        said += f"; {reused} of {len(result.probed)} reused"
    return said


def unsupported(result: PairResult) -> dict[str, list[str]]:
    """Return the members that a partial twin only refuses, by the cause."""
    by_cause: dict[str, list[str]] = {}
    for probed in result.probed.values():
        if probed.refusal:
            by_cause.setdefault(scenarios.refusal(probed.refusal), []).append(probed.member)
    return dict(sorted(by_cause.items(), key=lambda group: -len(group[1])))


def agreeing_in_part(result: PairResult) -> dict[str, tuple[str, ...]]:
    """Return the members that show no difference, with their parameters that never got an accepted value."""
    others = {each.member for each in result.uncompared if each.check == "behaviour"}
    others.update(each.member for each in result.probed.values() if each.refusal)
    others.update(finding.member for finding in result.differences if finding.ways)
    untried = {name: probed.coverage.untried for name, probed in result.probed.items() if name not in others}
    return {name: parameters for name, parameters in untried.items() if parameters}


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
    return [" ".join(way) for way in ways_out([result], finding)]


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


def ways_out(results: Sequence[PairResult], only: Finding | None = None) -> list[Advice]:
    """Advise on what fails in one allow-list's results, or on one finding. Each command runs as it is printed."""
    pair = results[-1].pair
    if results[-1].calls:
        return []  # The other commands know nothing of a program's calls.
    failing = [(result, each) for result in results for each in ([only] if only else result.failing)]
    rules = {finding.rule for _, finding in failing}
    stubs: list[str] = []
    new: list[Failing] = []
    changed: list[Failing] = []
    for result, finding in failing:
        if finding.rule in (STALE, "unchecked"):
            continue
        # What else differs in a stub, as that it raises, is no more worth allowing than the stub.
        if _is_stub(result, finding.member):
            stubs.append(printable(str(result.pair.qualified(Subject(finding.member)))))
        elif finding.changed:
            changed.append((result, finding))
        else:
            new.append((result, finding))
    advice = [_for_stubs(stubs)] if stubs else []
    if not pair.allowlist:
        if new and "<locals>" not in pair.left + pair.right:
            advice.append(_to_start_a_list(pair, new, has_stubs=bool(stubs)))
        return advice
    probed = [finding for _, finding in (*new, *changed) if finding.ways and finding.fact.kind != "described"]
    if probed and not pair.is_package:
        advice.append(Advice("For a script that shows a difference:", _command("repro", pair, probed[0].member)))
    if any(finding.rule in ("only-left", "only-right") for _, finding in new):
        advice.append(Advice("For a patch that scaffolds what is missing:", _command("sync", pair)))
    if new:
        sentence = f"{_fix(pair, new)}, or allow the differences. To record why, add --reason TEXT:"
        advice.append(Advice(sentence, _command("allow", pair, *_subjects(new)) + " --no-reason"))
    if changed:
        advice.append(Advice("Undo what has changed, or accept it:", _command("allow", pair, *_subjects(changed))))
    if STALE in rules:
        advice.append(Advice("Remove the stale entries:", _command("prune", pair)))
    if "unchecked" in rules:
        advice.append(Advice("Restore what was compared, or accept the loss:", _command("lock", pair)))
    return advice


def _is_stub(result: PairResult, member: str) -> bool:
    shared = result.twins.shared.get(member) if result.twins else None
    # Most members are settled here, with no search of the findings.
    if not shared or not any(each.placeholder for each in shared.members):
        return False
    return any(each.rule == "placeholder" and each.member == member and not each.allowed for each in result.differences)


def _for_stubs(members: list[str]) -> Advice:
    members = list(dict.fromkeys(members))
    named = ", ".join(members[:_MOST_NAMED])
    if len(members) > _MOST_NAMED:
        named += f" and {len(members) - _MOST_NAMED} more"
    sentence = f"Write the body of {named}. One that is meant only to raise is allowed by name, with a reason. See:"
    return Advice(sentence, "attrcheck explain placeholder")


def _fix(pair: Pair, new: Sequence[Failing]) -> str:
    rules = {finding.rule for _, finding in new}
    if not pair.is_package and pair.left != pair.right:
        if rules == {"only-left"}:
            return f"Add these to {pair.right}"
        if rules == {"only-right"}:
            return f"Add these to {pair.left}"
    return "Bring the twins in line"


def _to_start_a_list(pair: Pair, new: Sequence[Failing], has_stubs: bool) -> Advice:
    import shlex

    # Named for the right twin, since one run may set several against the same left one.
    stem = re.sub(r"\W+", "-", pair.right.lower()).strip("-")
    command = ["attrcheck", "init", *pair.targets, *pair.runtime.options, "-o", locations.unused(stem)]
    what = "today's differences, unwritten bodies too," if has_stubs else "today's differences"
    return Advice(f"{_fix(pair, new)}, or allow {what} and guard against new ones:", shlex.join(command))


def _subjects(failing: Sequence[Failing]) -> list[str]:
    from attrcheck.allowlist import subjects

    return list(dict.fromkeys(str(subjects.of_finding(result.pair, finding)) for result, finding in failing))


def _command(name: str, pair: Pair, *arguments: str) -> str:
    """Return a command on the pair's allow-list, with the options of this run."""
    import shlex

    # These two choose their own checks.
    options = options_without(pair, "--checks") if name in ("repro", "sync") else pair.runtime.options
    return shlex.join(["attrcheck", name, pair.allowlist or "", *arguments, *options])


def options_without(pair: Pair, *names: str) -> list[str]:
    """Return the options of this run that a suggested command repeats, less these and their values."""
    words = list(pair.runtime.options)
    for name in names:
        if name in words:
            at = words.index(name)
            values = 2 if name == "--targets" else 1
            del words[at : at + 1 + values]
    return words
