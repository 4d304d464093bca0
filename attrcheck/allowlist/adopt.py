"""What `init`, `allow` and `prune` change in an allow-list."""

from collections.abc import Iterable, Sequence

from attrcheck.allowlist import edit, read, subjects, write
from attrcheck.allowlist.document import Document
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.model.finding import Finding
from attrcheck.model.pair import Entry, Pair, Subject
from attrcheck.model.report import PairResult
from attrcheck.patterns import matches
from attrcheck.rules.catalogue import STALE
from attrcheck.system import files

_HEADER = "# Known differences between two twins. `attrcheck diff` fails on any other, and on a stale entry."


def new_text(result: PairResult) -> str:
    """An allow-list under which the result passes. Findings that were allowed keep their reasons."""
    allow: dict[str, write.Value] = {}
    for rule, findings in _by_rule(result.findings).items():
        items: list[write.Value] = []
        for reason in dict.fromkeys(finding.reason for finding in findings):
            names: list[write.Value] = [str(each) for each in _subjects(f for f in findings if f.reason == reason)]
            items += [{"names": names, "reason": reason}] if reason else names
        allow[rule] = items
    return "\n".join([_HEADER, *write.block({**_settings(result.pair), "allow": allow}, 0)]) + "\n"


def allow(path: str, result: PairResult, named: Sequence[Subject], reason: str) -> list[Finding]:
    """Returns the findings that it allowed. One that is named, and listed with no reason, gets this reason."""
    bare = {(entry.rule, entry.subject): entry for entry in result.pair.entries if not entry.reason and not entry.when}
    differences = [finding for finding in result.findings if finding.rule != STALE]
    unexplained = [each for each in differences if not each.allowed or (named and (each.rule, each.subject) in bare)]
    for subject in named:
        if not any(_covers(subject, finding) for finding in unexplained):
            hint = did_you_mean(str(subject), (str(finding.subject) for finding in unexplained))
            why = f"matches no finding of the checks {', '.join(result.pair.checks)}.{hint}"
            is_allowed = any(_covers(subject, finding) for finding in differences)
            raise CheckError(f"{path}: {subject} {'is allowed already.' if is_allowed else why} Nothing was changed.")
    chosen = [finding for finding in unexplained if not named or any(_covers(subject, finding) for subject in named)]
    if chosen:
        document = Document.open(path)
        if replaced := {bare[each.rule, each.subject] for each in chosen if each.allowed}:
            document = edit.remove(document, replaced)
        for rule, findings in _by_rule(chosen).items():
            document = edit.add(document, rule, _subjects(findings), reason)
        files.replace(path, document.encode(document.text))
    return chosen


def prune(path: str, result: PairResult) -> list[Entry]:
    if result.stale:
        document = edit.remove(Document.open(path), result.stale)
        files.replace(path, document.encode(document.text))
    return sorted(result.stale, key=lambda entry: (entry.line, str(entry.subject)))


def _settings(pair: Pair) -> dict[str, write.Value]:
    settings: dict[str, write.Value] = {"version": read.VERSION, "left": pair.left, "right": pair.right}
    for holder, names in ((pair, ("checks", "direction", "async_side")), (pair.runtime, ("python", "path"))):
        for name in names:
            value = getattr(holder, name)
            if value != holder._field_defaults[name]:
                settings[name.replace("_", "-")] = list(value) if isinstance(value, tuple) else value
    return settings


def _by_rule(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.rule != STALE:
            groups.setdefault(finding.rule, []).append(finding)
    return groups


def _subjects(findings: Iterable[Finding]) -> list[Subject]:
    return list(dict.fromkeys(subjects.covering(finding.subject) for finding in findings))


def _covers(subject: Subject, finding: Finding) -> bool:
    return matches(subject.member, finding.member) and matches(subject.parameter or "*", finding.parameter or "")
