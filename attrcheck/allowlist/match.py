"""Setting the findings of all of a file's pairs against its entries: which are allowed, and which entries are stale."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from attrcheck.allowlist import conditions
from attrcheck.allowlist.lock import enforce
from attrcheck.model.finding import Fact, Finding
from attrcheck.model.pair import Entry, Pair
from attrcheck.model.report import PairResult
from attrcheck.patterns import PatternIndex, endings, is_pattern, matches
from attrcheck.rules.catalogue import RULES, STALE
from attrcheck.rules.matching import BOOKKEEPING, supplied

_UNPAIRED = "unpaired"
_MIRRORS = {"only-left": "only-right", "parameter-only-left": "parameter-only-right"}
_MIRRORS |= {mirror: rule for rule, mirror in _MIRRORS.items()}


def apply(
    compare: Callable[[str], Sequence[PairResult]],
    direction: str,
    versions: Mapping[str, str],
    lock: enforce.Index,
    unread_classes: Sequence[str] = (),
) -> list[PairResult]:
    """Mark the findings that are allowed, and add one for each stale entry to the last result, which is the file's.

    `compare` gives the results in a direction. A one-way run says nothing against the other way's entries, nor does
    any run against the entries of `unread_classes`.
    """
    results = compare(direction)
    file = results[-1].pair
    holding = {when for when in {each.when for each in file.entries} if not when or conditions.holds(when, versions)}
    entries = [each for each in file.entries if each.when in holding and _check(each) in file.checks]
    index = Index(entries)
    covered = [[_covered(index, lock, result, each) for each in result.findings] for result in results]
    classes: dict[Entry, set[str]] = {}
    for result, found in zip(results, covered, strict=True):
        for finding, entry in ((finding, entry) for finding, covering in found for entry in covering):
            classes.setdefault(entry, set()).add(_class_of(result.pair, finding))
    # An entry that was written for one class must not also excuse a namesake.
    ambiguous = {entry: sorted(names) for entry, names in classes.items() if len(names) > 1 and _names_one_class(entry)}
    marked = []
    for result, found in zip(results, covered, strict=True):
        judged = []
        for finding, covering in found:
            cls = _class_of(result.pair, finding)
            judged.append(_marked(file, finding, [e for e in covering if e not in ambiguous or _holder(e) == cls]))
        marked.append(result._replace(findings=tuple(judged)))
    unused = [entry for entry in entries if entry not in classes and _was_checked(file, entry)]
    if file.members and (twins := results[-1].twins):
        # What shows a difference in behaviour may need a member that was left out.
        unused = [
            each
            for each in unused
            if _check(each) != "behaviour" or lock.needs_only(each.rule, each.subject.member, twins.shared)
        ]
    causes = _stale(unused, results if direction == "both" else compare("both"), unread_classes) if unused else {}
    for entry, names in ambiguous.items():
        if _holder(entry) not in names:
            causes[entry] = Fact("stale-ambiguous", values=(" and ".join(names),))
    findings = (*marked[-1].findings, *(_stale_finding(file, entry, cause) for entry, cause in causes.items()))
    dormant = tuple(each for each in file.entries if each.when not in holding)
    return [*marked[:-1], marked[-1]._replace(findings=findings, stale=frozenset(causes), dormant=dormant)]


def covers(entry: Entry, pair: Pair, finding: Finding) -> bool:
    return bool(Index([entry]).covering(pair, finding))


class Index:
    """Finds the entries that name a member without trying them all: by class, then by member."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        by_class: dict[str, list[tuple[str, Entry]]] = {}
        for entry in (each for each in entries if each.rule != _UNPAIRED):
            holder, _, member = entry.subject.member.rpartition(".")
            by_class.setdefault(holder or "*", []).append((member, entry))
        self._classes = PatternIndex((holder, PatternIndex(members)) for holder, members in by_class.items())
        self._unpaired = PatternIndex((each.subject.member, each) for each in entries if each.rule == _UNPAIRED)
        self._of_class: dict[str, list[PatternIndex[Entry]]] = {}

    def naming(self, cls: str, member: str) -> list[Entry]:
        if cls not in self._of_class:
            self._of_class[cls] = list(
                dict.fromkeys(each for name in endings(cls) for each in self._classes.find(name))
            )
        return [entry for members in self._of_class[cls] for entry in members.find(member)]

    def of_class(self, cls: str) -> list[Entry]:
        """Those that name the class itself, as having no twin."""
        return list(dict.fromkeys(entry for name in endings(cls) for entry in self._unpaired.find(name)))

    def covering(self, pair: Pair, finding: Finding, rule: str | None = None) -> list[Entry]:
        if (rule or finding.rule) == _UNPAIRED:
            return self.of_class(_class_of(pair, finding))
        return self.about(pair.left, finding.member, finding.parameter, rule or finding.rule)

    def about(self, cls: str, member: str, parameter: str | None, rule: str) -> list[Entry]:
        if rule == _UNPAIRED:
            return self.of_class(member)
        return [
            entry
            for entry in self.naming(cls, member)
            if entry.rule == rule
            and (not entry.subject.parameter or (parameter and matches(entry.subject.parameter, parameter)))
        ]


def _covered(index: Index, lock: enforce.Index, result: PairResult, finding: Finding) -> tuple[Finding, list[Entry]]:
    """Return the finding with the entries that cover it: under its own name, else under one that it has shed."""
    entries = index.covering(result.pair, finding)
    for name in () if entries else lock.former_names(result, finding):
        if entries := index.covering(result.pair, finding._replace(parameter=name)):
            return finding._replace(listed_as=name), entries
    return finding, entries


def _class_of(pair: Pair, finding: Finding) -> str:
    return finding.fact.values[0] if finding.rule == _UNPAIRED else pair.left


def _holder(entry: Entry) -> str:
    return entry.subject.member if entry.rule == _UNPAIRED else entry.subject.member.rpartition(".")[0]


def _names_one_class(entry: Entry) -> bool:
    return bool(_holder(entry)) and not is_pattern(_holder(entry))


def _marked(file: Pair, finding: Finding, covering: list[Entry]) -> Finding:
    # The most exact entry speaks for the finding.
    best = min(covering, key=lambda each: (not each.reason, is_pattern(str(each.subject)), each.line), default=None)
    if not finding.file and file.allowlist:
        finding = finding._replace(file=file.allowlist, line=best.line if best else file.line)
    return finding._replace(allowed=True, reason=best.reason) if best else finding


def _stale(unused: Sequence[Entry], results: Sequence[PairResult], unread_classes: Sequence[str]) -> dict[Entry, Fact]:
    index = Index(unused)
    by_holder = PatternIndex((_holder(entry) or "*", entry) for entry in unused)
    alive = {entry for cls in unread_classes for name in endings(cls) for entry in by_holder.find(name)}
    causes = {entry: Fact("stale-unpaired" if entry.rule == _UNPAIRED else "stale-absent") for entry in unused}
    for result in results:
        alive.update(entry for finding in result.findings for entry in index.covering(result.pair, finding))
        for each in result.uncompared if result.twins else ():
            alive.update(entry for entry in index.naming(result.pair.left, each.member) if _check(entry) == each.check)
        # A run without the behaviour check still needs the entry for a name that only instances supply.
        for name in supplied(result.twins) if result.twins else ():
            alive.update(index.about(result.pair.left, name, None, "only-left"))
        causes.update(_causes(index, result))
    return {entry: cause for entry, cause in causes.items() if entry not in alive}


def _causes(index: Index, result: PairResult) -> Iterator[tuple[Entry, Fact]]:
    """Why an entry may match nothing in this pair. A more exact cause comes after a more general one."""
    if not (twins := result.twins):
        return
    cls = result.pair.left
    for side, names in enumerate((twins.only_left, twins.only_right)):
        yield from ((entry, Fact("stale-one-sided", side)) for name in names for entry in index.naming(cls, name))
    for name in (name for shared in twins.shared.values() for name in shared.names):
        for entry in index.naming(cls, name):
            yield entry, Fact("stale-shared" if _check(entry) == "names" else "stale-agrees")
    imported = [name for each in (twins.left, twins.right) for name, one in each.members.items() if one.is_imported]
    for names, cause in (([*BOOKKEEPING], "stale-bookkeeping"), (imported, "stale-imported")):
        for name in names:
            exact = (entry for entry in index.naming(cls, name) if entry.subject.member.endswith(name))
            yield from ((entry, Fact(cause)) for entry in exact if name in BOOKKEEPING or name not in twins.shared)
    for finding in (each for each in result.findings if each.rule in _MIRRORS):
        for entry in index.covering(result.pair, finding, _MIRRORS[finding.rule]):
            yield entry, Fact("stale-wrong-side", values=(finding.rule,))


def _check(entry: Entry) -> str:
    return RULES[entry.rule].check


def _was_checked(file: Pair, entry: Entry) -> bool:
    if entry.rule == "only-right" and file.direction != "both":
        return False
    if _check(entry) == "behaviour" and not file.runtime.probe:
        return False
    member = entry.subject.member
    spellings = [member] if entry.rule == _UNPAIRED else endings(member)
    is_selected = any(matches(each, spelt) for each in file.members for spelt in spellings)
    return not file.members or (is_selected and not is_pattern(member))


def _stale_finding(file: Pair, entry: Entry, cause: Fact) -> Finding:
    reason = "Stale entries are ignored in this run." if file.ignore_stale else None
    fact = cause._replace(values=(entry.rule, *cause.values))
    return Finding(STALE, *entry.subject, fact, file.allowlist, entry.line, file.ignore_stale, reason)
