"""A lock brought up to date: as a whole, or for the subjects that `allow` and `prune` touch."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from attrcheck.allowlist import match
from attrcheck.allowlist.lock import coverage, enforce, facts, scenarios
from attrcheck.model.finding import Fact, Finding, Probed, Way
from attrcheck.model.lock import AGREES, ANSWERS, AWAITABLE, COMPARED, DESCRIBES, NOT_AWAITABLE, TWIN, Line, Lock
from attrcheck.model.pair import Entry, Pair
from attrcheck.model.report import PairResult
from attrcheck.rules import matching
from attrcheck.rules.catalogue import ALLOWABLE, RULES
from attrcheck.rules.packages import LOST
from attrcheck.rules.signatures import awaitable

# The scenarios that a lock keeps beside the examples of its differences.
_BESIDE_A_DIFFERENCE = (AGREES, ANSWERS, DESCRIBES)


def whole(old: Lock | None, results: Sequence[PairResult], allows_all: bool = False) -> Lock:
    """Lock what the entries allow today, and keep the old lines that this run says nothing against."""
    file = results[-1].pair
    ran = [check for check in file.checks if check != "behaviour" or file.runtime.probe]
    old = _in_step(old, results)
    lines = [*_twins(results), *_awaitables(results)]
    lines += (line for line in old.lines if line.rule == TWIN and "names" not in ran)
    for result in results:
        # The loss of a twin is a finding only while the lock lists the twin.
        lines += (Line(each.fact.values[1], "", None, TWIN) for each in result.findings if each.fact.kind == LOST)
        allowed = [each for each in result.findings if allows_all or each.allowed or each.changed]
        lines += [*_of_findings(result, allowed), *facts.of_uncompared(result), *coverage.lines_of(result)]
        lines += (line for probed in result.probed.values() for line in _of_probing(result, probed))
    dormant, listed = match.Index(results[-1].dormant), match.Index(file.entries)
    unjudged = {(facts.class_of(each.pair), one.member, one.check) for each in results for one in each.uncompared}
    supplied = ((each.pair, name) for each in results if each.twins for name in matching.supplied(each.twins))
    unjudged |= {(facts.class_of(pair), name, "names") for pair, name in supplied}
    recorded = {line.finding for line in lines}

    def is_kept(line: Line) -> bool:
        check = facts.check_of(line)
        if line.rule == COMPARED:
            return check not in file.checks
        if not facts.is_difference(line):
            return check is not None and check not in ran
        was_overlooked = file.direction != "both" or (line.cls, line.member, check) in unjudged
        return (
            check not in ran
            or _covers(dormant, line)
            or (was_overlooked and line.finding not in recorded and _covers(listed, line))
        )

    present = {"", *(line.cls for line in lines)}
    # A class may exist only where an entry's `when` holds.
    kept = [line for line in old.lines if is_kept(line) and (line.cls in present or _covers(dormant, line))]
    kept += (Line(cls, "", None, TWIN) for cls in {line.cls for line in kept} - present)
    renewed = _differing_in_behaviour(lines) | {
        line.about for line in lines if line.rule == COMPARED and line.fact.kind == "behaviour"
    }
    renewed |= {("", each.member) for each in results[-1].probed.values() if each.refusal}
    still_differing = _differing_in_behaviour(kept)
    agreements = [
        line
        for line in old.lines
        if line.rule in _BESIDE_A_DIFFERENCE
        and (line.about not in renewed or line.about in still_differing - _differing_in_behaviour(lines))
    ]
    lines = [*_unrepeated(lines, kept), *agreements]
    return Lock(tuple({*old.checks, *ran}), _without_idle_agreements(lines, file), file.listed_checks or file.checks)


def allowing(old: Lock, results: Sequence[PairResult], chosen: Sequence[tuple[PairResult, Finding]]) -> Lock:
    """Lock the chosen findings in place of what their subjects had. Other members' lines stay as they are."""
    old = _in_step(old, results)
    taken = {id(finding) for _, finding in chosen}
    members = {(id(result), finding.member) for result, finding in chosen}
    lines: list[Line] = []
    for result in {id(result): result for result, _ in chosen}.values():
        # A member is locked in all its ways or in none.
        own = [each for each in result.findings if (id(result), each.member) in members]
        lines += [*_of_findings(result, [each for each in own if each.allowed or id(each) in taken]), *_twins([result])]
        probed_members = {finding.member for finding in own if finding.ways}
        lines += (line for member in sorted(probed_members) for line in _of_probing(result, result.probed[member]))
    replaced = {line.finding for result, each in chosen for line in facts.of_finding(facts.class_of(result.pair), each)}
    probed = {(cls, member) for cls, member, _, rule in replaced if RULES[rule].check == "behaviour"}
    replaced |= {(cls, member, None, rule) for cls, member in probed for rule in _BESIDE_A_DIFFERENCE}
    agreed = {line.about for line in old.lines if line.rule in _BESIDE_A_DIFFERENCE and line.finding not in replaced}
    dormant = match.Index(results[-1].dormant)
    kept = [line for line in old.lines if line.finding not in replaced or _covers(dormant, line)]
    new = [line for line in lines if line.rule not in _BESIDE_A_DIFFERENCE or line.about not in agreed]
    return old._replace(lines=tuple(_unrepeated(kept, new)))


def pruning(old: Lock, results: Sequence[PairResult], removed: Sequence[Entry], remaining: Sequence[Entry]) -> Lock:
    old, gone, left = _in_step(old, results), match.Index(removed), match.Index(remaining)
    # A finding about several parameters has one entry, and a line for each.
    found = {
        line.finding
        for each in results
        for one in each.findings
        for line in facts.of_finding(facts.class_of(each.pair), one)
    }
    kept = [line for line in old.lines if not _covers(gone, line) or _covers(left, line) or line.finding in found]
    return old._replace(lines=_without_idle_agreements(kept, results[-1].pair))


def _in_step(old: Lock | None, results: Sequence[PairResult]) -> Lock:
    return facts.following_moves(old or Lock(), (result.pair.left for result in results if result.pair.prefix))


def _of_findings(result: PairResult, findings: Sequence[Finding]) -> Iterator[Line]:
    cls, module = facts.class_of(result.pair), result.pair.left
    for finding in (each for each in findings if each.rule in ALLOWABLE):
        for line, way in itertools.zip_longest(facts.of_finding(cls, finding), finding.ways):
            if not way:
                yield line
            elif not way.is_only_a_change:
                yield from _of_way(line, way, module)
        if finding.fact.kind == awaitable.LOST:
            yield Line(cls, finding.member, None, AWAITABLE)  # Without it the entry would go stale.


def _of_probing(result: PairResult, probed: Probed) -> Iterator[Line]:
    """Yield the member's scenarios that agree, and those that are described."""
    line, module = Line(facts.class_of(result.pair), probed.member, None, AGREES), result.pair.left
    for scenario in probed.agreeing:
        if text := scenarios.spell(scenario, module):
            yield line._replace(scenario=text)
    for scenario, description in probed.described:
        if text := scenarios.spell(scenario, module):
            yield line._replace(rule=DESCRIBES, fact=Fact("result", values=(description,)), scenario=text)


def _of_way(line: Line, way: Way, module: str) -> Iterator[Line]:
    yield line._replace(
        scenario=scenarios.spell(way.scenario, module), remark=facts.remark(line.member, way), answer=way.answer
    )
    for scenario, answer in way.further:
        if text := scenarios.spell(scenario, module):
            yield line._replace(rule=ANSWERS, scenario=text, answer=answer)


def _twins(results: Sequence[PairResult]) -> Iterator[Line]:
    return (Line(result.pair.left, "", None, TWIN) for result in results if result.pair.prefix)


def _awaitables(results: Sequence[PairResult]) -> Iterator[Line]:
    matched = [result.twins for result in results if result.twins and "signatures" in result.pair.checks]
    found = {enforce.lineage(twins)[0]: awaitable.members(twins) for twins in matched}
    written: dict[str, dict[str, str]] = {}
    for twins in sorted(matched, key=lambda each: len(each.left.lineage)):
        cls, *bases = enforce.lineage(twins)
        above = {name: rule for base in reversed(bases) if base != cls for name, rule in written.get(base, {}).items()}
        inherited = {name for name, rule in above.items() if rule == AWAITABLE} & awaitable.names(twins)
        written[cls] = dict.fromkeys(found[cls] - inherited, AWAITABLE) | dict.fromkeys(
            inherited - found[cls], NOT_AWAITABLE
        )
        yield from (Line(cls, name, None, rule) for name, rule in written[cls].items())


def _covers(entries: match.Index, line: Line) -> bool:
    return facts.is_difference(line) and bool(entries.about(line.cls, line.member, line.parameter, line.rule))


def _unrepeated(first: Iterable[Line], second: Iterable[Line]) -> list[Line]:
    """Join the lines. Of two that differ only in the scenario that shows a difference, the first stays."""
    found: dict[Line, Line] = {}
    for line in (*first, *second):
        found.setdefault(
            line if line.rule in _BESIDE_A_DIFFERENCE else line._replace(scenario="", remark="", answer=""), line
        )
    return list(found.values())


def _differing_in_behaviour(lines: list[Line]) -> set[tuple[str, str]]:
    """Return each such member with its class."""
    return {line.about for line in lines if facts.is_difference(line) and facts.check_of(line) == "behaviour"}


def _without_idle_agreements(lines: list[Line], file: Pair) -> tuple[Line, ...]:
    """A member that does not differ needs none, unless its twin is partial and could come to refuse them."""
    is_partial = file.runtime.probe and file.runtime.probe.unsupported
    differing, needless = _differing_in_behaviour(lines), (ANSWERS,) if is_partial else (AGREES, ANSWERS)
    return tuple(line for line in lines if line.rule not in needless or line.about in differing)
