"""The behaviour check: findings from what probing saw."""

from collections.abc import Sequence

from attrcheck.model.finding import Difference, Doubt, Fact, Finding, Probed, Uncompared, Verdict
from attrcheck.model.observations import Observation
from attrcheck.model.twins import Twins


def check(twins: Twins, observations: Sequence[Observation]) -> Verdict:
    findings: list[Finding] = []
    uncompared = []
    is_one_way = twins.pair.direction == "left-to-right"
    are_modules = twins.left.kind == twins.right.kind == "module"
    for observation in observations:
        by_rule: dict[str, list[Difference]] = {}
        for difference in sorted(observation.differences, key=lambda each: (each.scenario.size, each.way.values)):
            if not is_one_way or difference.rule == "error" or difference.sides[0].status == "returned":
                by_rule.setdefault(difference.rule, []).append(difference._replace(is_of_modules=are_modules))
        findings += (_finding(twins, observation.member, differences) for differences in by_rule.values())
        doubt = observation.doubt
        if is_one_way and not doubt and not observation.returned[0]:
            doubt = Fact("never-returns", 0)
        if doubt and not by_rule:
            uncompared.append(Uncompared("behaviour", observation.member, (Doubt(doubt),)))
    probed = tuple(Probed(each.member, each.returned[1], each.agreeing) for each in observations)
    return Verdict(tuple(findings), tuple(uncompared), len(observations), probed)


def _finding(twins: Twins, member: str, differences: list[Difference]) -> Finding:
    first, members = differences[0], twins.shared[member].members
    at_fault = 0 if first.way.side == 0 else 1
    place = members[at_fault] if members[at_fault].file else members[1 - at_fault]
    return Finding(first.rule, member, None, first.way, place.file, place.line, differences=tuple(differences))
