"""What `init`, `allow`, `prune` and `lock` change in an allow-list and its lock. Each takes one file's results."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import filelock

from attrcheck.allowlist import edit, locations, match, read, subjects, write
from attrcheck.allowlist.document import Document
from attrcheck.allowlist.lock import file as lock_file
from attrcheck.allowlist.lock import text as lock_text
from attrcheck.allowlist.lock import update
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.model.finding import Finding, Way
from attrcheck.model.lock import Lock
from attrcheck.model.pair import Entry, Pair, Subject, default_checks
from attrcheck.model.report import PairResult
from attrcheck.rules import severity
from attrcheck.rules.catalogue import ALLOWABLE
from attrcheck.system import together

CauseOf = Callable[[Way, tuple[str, str]], str]  # words what a way has in common with others, given the labels
_Group = tuple[str, str, str | None]  # a rule, a cause and a reason
_MOST_CAUSES = 20  # that get an entry of their own
_MAX_WAIT_SECONDS = 60
_HEADER = "# Known differences between {}. `attrcheck diff` fails on any other, and on a stale entry."


class Found(NamedTuple):
    """A finding, and the pair that has it."""

    pair: Pair
    finding: Finding

    @property
    def subject(self) -> Subject:
        return self.pair.qualified(self.finding.subject)


def init(path: str, results: Sequence[PairResult], cause_of: CauseOf) -> None:
    """Write an allow-list under which the results pass. Findings that were allowed keep their reasons."""
    allow: dict[str, list[write.Value]] = {}
    for (rule, cause, reason), found in _by_cause(differences(results), cause_of, lambda each: each.reason).items():
        allow.setdefault(rule, []).extend(write.entries(_subjects(found), reason, cause))
    file = results[-1].pair
    header = _HEADER.format("a package's twins" if file.patterns else "two twins")
    lines = [header, *write.block({**_settings(file), "allow": {**allow}}, 0)]
    with _turn_to_write(path):
        _save(path, "".join(f"{line}\n" for line in lines).encode(), update.whole(None, results, allows_all=True))


class Request(NamedTuple):
    """What `allow` was asked for."""

    named: Sequence[Subject]
    reason: str | None = None
    no_reason: bool = False  # new entries may go without one


class Choice(NamedTuple):
    """What `allow` does with one file's findings."""

    taken: list[Found]
    stubs: list[Found]  # the placeholders that it leaves failing


def choose(files_results: Sequence[Sequence[PairResult]], request: Request, place: str) -> list[Choice]:
    """Return a choice for each file. Raises CheckError if a subject names no finding in any."""
    with_bare = bool(request.named) and not request.no_reason
    candidates = [_unexplained(results, with_bare) for results in files_results]
    everything = [each for found in candidates for each in found]
    wanted = [] if request.named else everything
    meant_stubs = set()
    for subject, covered in _by_subject(request.named, everything).items():
        if not covered:
            raise CheckError(f"{place}: {subject} {_why_none(subject, files_results, everything)} Nothing was changed.")
        wanted += _narrowed(covered, request)
        # A stub is unfinished work, so allowing one takes its own name and a reason.
        if request.reason:
            name = subject.member.rpartition(".")[2]
            meant_stubs |= {id(each) for each in covered if name == subjects.covering(each.finding.subject).member}
    wanted_ids = set(map(id, wanted))
    choices = [Choice([], []) for _ in candidates]
    for found, choice in zip(candidates, choices, strict=True):
        for each in (each for each in found if id(each) in wanted_ids):
            if each.finding.rule != "placeholder" or id(each) in meant_stubs:
                choice.taken.append(each)
            elif not each.finding.allowed:
                choice.stubs.append(each)
    return choices


def _by_subject(named: Sequence[Subject], found: Sequence[Found]) -> dict[Subject, list[Found]]:
    """Return the findings that each subject names. An advised command may name thousands, hence the index."""
    rules = {each.finding.rule for each in found}
    covered: dict[Subject, list[Found]] = {subject: [] for subject in named}
    index = match.Index([Entry(rule, subject) for rule in rules for subject in covered])
    for each in found:
        for entry in index.covering(each.pair, each.finding):
            covered[entry.subject].append(each)
    return covered


def _narrowed(covered: list[Found], request: Request) -> list[Found]:
    """A member may have both a change and a new finding. A report advises a command for each, which takes only that."""
    if request.reason:
        return covered
    if request.no_reason:
        return [each for each in covered if not each.finding.changed] or covered
    return [each for each in covered if each.finding.changed] or covered


def _why_none(subject: Subject, files_results: Sequence[Sequence[PairResult]], candidates: Sequence[Found]) -> str:
    if any(_covers(subject, each) for results in files_results for each in differences(results)):
        return "is allowed already."
    if home := _reported_on(subject, files_results):
        return f"is inherited, and is reported as {home}."
    checks = dict.fromkeys(check for results in files_results for check in results[-1].pair.checks)
    hint = did_you_mean(str(subject), (str(each.subject) for each in candidates))
    return f"matches no finding of the checks {', '.join(checks)}.{hint}"


def allow(
    path: str, results: Sequence[PairResult], chosen: Sequence[Found], reason: str | None, cause_of: CauseOf
) -> None:
    """Add entries for the findings, and lock them. A changed finding's entry gets the reason, if one is given."""
    if not chosen:
        return
    listed = {(entry.rule, entry.subject): entry for entry in results[-1].pair.entries if not entry.when}
    lacking = [each for each in chosen if not each.finding.changed or reason not in (None, each.finding.reason)]
    lacking = [each for each in lacking if not each.finding.is_only_a_change]
    with _turn_to_write(path):
        document, lock = Document.open(path), lock_file.read(path)
        for (rule, cause, _), found in _by_cause(lacking, cause_of, lambda _: reason).items():
            outdated = [listed[key] for each in found if (key := (rule, each.subject)) in listed]
            document = edit.add(document, rule, _subjects(found), reason, outdated, cause)
        taken = [(result, each.finding) for each in chosen for result in results if result.pair is each.pair]
        _save(path, document.encode(document.text), lock and update.allowing(lock, results, taken))


def lock(path: str, results: Sequence[PairResult]) -> None:
    with _turn_to_write(path):
        listed = {_unplaced(entry) for entry, _ in read.entries_with_nodes(Document.open(path))}
        if listed != set(map(_unplaced, results[-1].pair.entries)):
            raise CheckError(f"{path}: was edited while it was checked, so no lock was written. Run the command again")
        _save(path, None, update.whole(lock_file.read(path, salvage=True), results))


def prune(path: str, results: Sequence[PairResult]) -> list[Entry]:
    """Return the entries that were removed. The file may have been edited since it was checked, so lines may differ."""
    stale = {_unplaced(entry) for entry in results[-1].stale}
    if not stale:
        return []
    with _turn_to_write(path):
        document = Document.open(path)
        removed = {entry for entry, _ in read.entries_with_nodes(document) if _unplaced(entry) in stale}
        if removed:
            document = edit.remove(document, removed)
            remaining, lock = [entry for entry, _ in read.entries_with_nodes(document)], lock_file.read(path)
            _save(path, document.encode(document.text), lock and update.pruning(lock, results, [*removed], remaining))
    return sorted(removed, key=lambda entry: (entry.line, str(entry.subject)))


def differences(results: Sequence[PairResult]) -> list[Found]:
    return [Found(result.pair, each) for result in results for each in result.findings if each.rule in ALLOWABLE]


def _save(path: str, data: bytes | None, lock: Lock | None) -> None:
    if lock:
        lock_file.check_writable(path)
    contents = {path: data, locations.lock_of(path): lock and lock_text.render(lock).encode(errors="backslashreplace")}
    together.replace({name: each for name, each in contents.items() if each})


def _unplaced(entry: Entry) -> Entry:
    return entry._replace(line=None)


@contextlib.contextmanager
def _turn_to_write(path: str) -> Iterator[None]:
    """Make other commands wait until this one has read, changed and replaced the file. All writing is done under it."""
    # Beside the file, which is the one place that every user, interpreter and environment agrees on.
    folder, name = os.path.split(os.path.realpath(path))
    marker = os.path.join(folder, f".{name[:100]}.writing")
    try:
        turn = filelock.SoftFileLock(marker).acquire(_MAX_WAIT_SECONDS)
    except filelock.Timeout:
        raise CheckError(f"{path}: another command is writing it. If none is, delete {marker}") from None
    except OSError as error:
        raise CheckError(f"{path}: cannot be written: {error.strerror}") from None
    with turn:
        yield


def _bare_entries(results: Sequence[PairResult]) -> dict[tuple[str, Subject], Entry]:
    return {(each.rule, each.subject): each for each in results[-1].pair.entries if not each.reason and not each.when}


def _unexplained(results: Sequence[PairResult], with_bare: bool) -> list[Found]:
    bare = _bare_entries(results) if with_bare else {}
    return [
        each for each in differences(results) if not each.finding.allowed or (each.finding.rule, each.subject) in bare
    ]


def _reported_on(subject: Subject, files_results: Sequence[Sequence[PairResult]]) -> Subject | None:
    for result in (result for results in files_results for result in results):
        for finding, home in result.inherited:
            if _covers(subject, Found(result.pair, finding)):
                return result.pair._replace(prefix=home).qualified(finding.subject)
    return None


def _settings(pair: Pair) -> dict[str, write.Value]:
    settings: dict[str, write.Value] = {"version": 1, "left": pair.left, "right": pair.right}
    if pair.patterns:
        rights: dict[str, list[write.Value]] = {}
        for left, right in pair.patterns:
            rights.setdefault(left, []).append(right)
        twins = {write.scalar(left): each if each[1:] else each[0] for left, each in rights.items()}
        settings = {"version": read.VERSION, "twins": twins}
    for holder, names in (
        (pair, ("exclude", "members", "checks", "direction", "async_side")),
        (pair.runtime, ("python", "path")),
    ):
        for name in names:
            value = getattr(holder, name)
            if value != (default_checks(pair.runtime) if name == "checks" else holder._field_defaults[name]):
                settings[name.replace("_", "-")] = list(value) if isinstance(value, tuple) else value
    if probe := pair.runtime.probe:
        chosen = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in probe._asdict().items()
            if value != probe._field_defaults.get(name)
        }
        settings["behaviour"] = {"probe": chosen.pop("module"), **chosen}
    return settings


def _by_cause(
    found: Iterable[Found], cause_of: CauseOf, reason_of: Callable[[Finding], str | None]
) -> dict[_Group, list[Found]]:
    """Group the findings by rule, cause and reason, the wrong answers first."""
    groups: dict[_Group, list[Found]] = {}
    for each in sorted(found, key=lambda each: severity.rank(each.finding)):
        cause = cause_of(each.finding.ways[0], each.pair.labels) if each.finding.ways else ""
        groups.setdefault((each.finding.rule, cause, reason_of(each.finding)), []).append(each)
    return _with_rare_causes_joined(groups)


def _with_rare_causes_joined(groups: dict[_Group, list[Found]]) -> dict[_Group, list[Found]]:
    """Where there are too many entries to review, the rarest causes of each rule and severity share one."""
    commonest = sorted(groups, key=lambda key: -len(groups[key]))
    joined: dict[_Group, list[Found]] = {}
    for key, found in groups.items():
        rule, cause, reason = key
        if cause and key not in commonest[:_MOST_CAUSES]:
            is_wrong = severity.of(found[0].finding) == severity.WRONG
            key = rule, "wrong answers with rarer causes" if is_wrong else "rarer causes", reason
        joined.setdefault(key, []).extend(found)
    return joined


def _subjects(found: Iterable[Found]) -> list[Subject]:
    return list(dict.fromkeys(subjects.of_finding(each.pair, each.finding) for each in found))


def _covers(subject: Subject, found: Found) -> bool:
    return match.covers(Entry(found.finding.rule, subject), found.pair, found.finding)
