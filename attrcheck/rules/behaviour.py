"""The behaviour check: findings from what probing saw."""

from collections.abc import Sequence

from attrcheck.model.finding import Doubt, Fact, Finding, Probed, Uncompared, Verdict, Way
from attrcheck.model.observations import Observation
from attrcheck.model.twins import Twins
from attrcheck.rules import severity


def check(twins: Twins, observations: Sequence[Observation]) -> Verdict:
    findings: list[Finding] = []
    uncompared = []
    is_one_way = twins.pair.direction == "left-to-right"
    for observation in observations:
        by_rule: dict[str, list[Way]] = {}
        for way in sorted(observation.ways, key=_order):
            if not is_one_way or way.rule == "error" or way.sides[0].status == "returned":
                by_rule.setdefault(way.rule, []).append(way)
        findings += (_finding(twins, observation.member, ways) for ways in by_rule.values())
        doubt = observation.doubt
        if is_one_way and not doubt and not observation.returned[0]:
            doubt = Fact("never-returns", 0)
        if doubt and not observation.refusal and (not by_rule or doubt.kind in ("left-out", "stopped")):
            uncompared.append(Uncompared("behaviour", observation.member, (Doubt(doubt),)))
    probed = tuple(
        Probed(
            each.member,
            each.returned[1],
            each.agreeing,
            each.lost,
            each.barred,
            each.coverage,
            each.described,
            each.redescribed,
            each.refusal,
            each.has_refused,
            each.why_probed,
        )
        for each in observations
        if twins.pair.runtime.probe
    )
    return Verdict(tuple(findings), tuple(uncompared), sum(not each.refusal for each in observations), probed)


def _order(way: Way) -> tuple[object, ...]:
    return severity.rank_of_way(way), not way.is_stated, way.scenario.complexity, way.fact.values, way.fact.kind


def _finding(twins: Twins, member: str, ways: list[Way]) -> Finding:
    first = ways[0]
    if first.file:
        return Finding(first.rule, member, None, first.fact, first.file, first.line, ways=tuple(ways))
    if member not in twins.shared:
        return Finding(first.rule, member, None, first.fact, ways=tuple(ways))
    members = twins.shared[member].members
    at_fault = 0 if first.fact.side == 0 else 1
    place = members[at_fault] if members[at_fault].file else members[1 - at_fault]
    return Finding(first.rule, member, None, first.fact, place.file, place.line, ways=tuple(ways))
