"""The scenarios that last showed each member's differences, so that `repro` need not search for them again."""

import os
from collections.abc import Sequence

from attrcheck.allowlist.lock import scenarios
from attrcheck.cache import store
from attrcheck.model.observations import Observation
from attrcheck.model.pair import Pair
from attrcheck.worker.scenarios.scenario import Scenario


def remember(pair: Pair, observations: Sequence[Observation]) -> None:
    """Members that were not probed this time keep what they had."""
    known = store.get(_key(pair), store.code_version()) or {}
    for each in observations:
        known[each.member] = [text for way in each.ways if (text := scenarios.spell(way.scenario))]
    store.put(_key(pair), {member: each for member, each in known.items() if each}, store.code_version())


def recall(pair: Pair, member: str) -> tuple[Scenario, ...]:
    return tuple(
        scenarios.parse(text, member) for text in (store.get(_key(pair), store.code_version()) or {}).get(member, [])
    )


def _key(pair: Pair) -> object:
    return ["scenarios", os.getcwd(), pair.targets]
