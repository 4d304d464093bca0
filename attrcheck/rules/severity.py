"""How much harm a difference does."""

from collections.abc import Iterable

from attrcheck.model.finding import Finding, Way
from attrcheck.rules.catalogue import RULES, STALE

WRONG, FAILS, MINOR = SEVERITIES = "wrong", "fails", "minor"  # the worst first
_FATAL_FIRST = {rule: rank for rank, rule in enumerate(sorted(RULES, key=lambda each: each not in ("crash", "hang")))}


def of_way(way: Way) -> str:
    if way.rule == "error" or way.is_of_containers or way.fact.values[:1] in (("class",), ("layout",)):
        return MINOR
    return WRONG if all(side.status == "returned" for side in way.sides) else FAILS


def of(finding: Finding) -> str:
    if finding.ways:
        return worst(map(of_way, finding.ways))
    if finding.rule == STALE or RULES[finding.rule].check == "types":
        return MINOR
    return WRONG if finding.rule == "parameter-order" or finding.fact.kind == "defaults" else FAILS


def worst(severities: Iterable[str]) -> str:
    return min(severities, key=SEVERITIES.index)


def rank_of_way(way: Way) -> int:
    return SEVERITIES.index(of_way(way))


def rank(finding: Finding) -> tuple[int, int]:
    """Orders findings from the worst to the mildest, and then by rule."""
    return SEVERITIES.index(of(finding)), _FATAL_FIRST[finding.rule]
