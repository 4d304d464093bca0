"""Setting findings against an allow-list: which are allowed, and which entries are stale."""

from collections.abc import Callable, Iterable, Sequence

from attrcheck.allowlist import conditions
from attrcheck.model.finding import Fact, Finding, Uncompared
from attrcheck.model.pair import Entry
from attrcheck.model.twins import Twins
from attrcheck.patterns import PatternIndex, is_pattern, matches
from attrcheck.rules.catalogue import RULES, STALE
from attrcheck.rules.matching import BOOKKEEPING

_MIRRORS = {"only-left": "only-right", "parameter-only-left": "parameter-only-right"}
_MIRRORS |= {mirror: rule for rule, mirror in _MIRRORS.items()}


def apply(twins: Twins, findings: Sequence[Finding]) -> tuple[list[Finding], list[Entry]]:
    """The findings, each marked if it is allowed, and the entries that were checked and allowed none."""
    entries = [entry for entry in _in_force(twins) if _check(entry) in twins.pair.checks]
    covering = _index(entries)
    used: set[Entry] = set()
    marked = []
    for finding in findings:
        found = covering(finding.rule, finding)
        used.update(found)
        # The most exact entry speaks for the finding.
        best = min(found, key=lambda each: (not each.reason, is_pattern(str(each.subject)), each.line), default=None)
        if not finding.file and twins.pair.allowlist:
            finding = finding._replace(file=twins.pair.allowlist, line=best.line if best else twins.pair.line)
        marked.append(finding._replace(allowed=True, reason=best.reason) if best else finding)
    return marked, [entry for entry in entries if entry not in used and _was_checked(twins, entry)]


def stale(
    twins: Twins, unused: Sequence[Entry], differences: Sequence[Finding], uncompared: Iterable[Uncompared]
) -> dict[Entry, Finding]:
    """Return a finding for each unused entry that is stale.

    `differences` are the findings in both directions: a one-way run says nothing against the other way's entries.
    """
    covering = _index(unused)
    by_member = PatternIndex((entry.subject.member, entry) for entry in unused)
    alive = {entry for finding in differences for entry in covering(finding.rule, finding)}
    alive.update(entry for each in uncompared for entry in by_member.find(each.member) if _check(entry) == each.check)
    # The most general cause is written first, so that a more exact one replaces it.
    causes = dict.fromkeys(unused, Fact("stale-absent"))
    for side, names in enumerate((twins.only_left, twins.only_right)):
        causes.update({entry: Fact("stale-one-sided", side) for name in names for entry in by_member.find(name)})
    for name in (name for shared in twins.shared.values() for name in shared.names):
        for entry in by_member.find(name):
            causes[entry] = Fact("stale-shared" if _check(entry) == "names" else "stale-agrees")
    for entry in (entry for name in BOOKKEEPING for entry in by_member.find(name) if entry.subject.member == name):
        causes[entry] = Fact("stale-bookkeeping")
    for finding in differences:
        for entry in covering(_MIRRORS.get(finding.rule, ""), finding):
            causes[entry] = Fact("stale-wrong-side", values=(finding.rule,))
    return {entry: _stale_finding(twins, entry, cause) for entry, cause in causes.items() if entry not in alive}


def _in_force(twins: Twins) -> list[Entry]:
    # The environment that is running outranks one that a snapshot recorded.
    first, last = sorted((twins.left, twins.right), key=lambda surface: surface.is_live)
    versions = {**first.versions, **last.versions}
    holding = {
        when for when in {entry.when for entry in twins.pair.entries} if not when or conditions.holds(when, versions)
    }
    return [entry for entry in twins.pair.entries if entry.when in holding]


def _index(entries: Sequence[Entry]) -> Callable[[str, Finding], list[Entry]]:
    index = PatternIndex((entry.subject.member, entry) for entry in entries)

    def covering(rule: str, finding: Finding) -> list[Entry]:
        return [
            entry
            for entry in index.find(finding.member)
            if entry.rule == rule
            and (
                not entry.subject.parameter
                or (finding.parameter and matches(entry.subject.parameter, finding.parameter))
            )
        ]

    return covering


def _check(entry: Entry) -> str:
    return RULES[entry.rule].check


def _was_checked(twins: Twins, entry: Entry) -> bool:
    pair, member = twins.pair, entry.subject.member
    if entry.rule == "only-right" and pair.direction != "both":
        return False
    if _check(entry) == "behaviour" and not pair.runtime.probe:
        return False
    return not pair.members or (not is_pattern(member) and any(matches(each, member) for each in pair.members))


def _stale_finding(twins: Twins, entry: Entry, cause: Fact) -> Finding:
    pair = twins.pair
    reason = "Stale entries are ignored in this run." if pair.ignore_stale else None
    fact = cause._replace(values=(entry.rule, *cause.values))
    return Finding(STALE, *entry.subject, fact, pair.allowlist, entry.line, pair.ignore_stale, reason)
