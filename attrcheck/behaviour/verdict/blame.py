"""One bad first step makes many members that follow it differ. It then gets the finding, and they get none."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from attrcheck.model.finding import Way


class Move(NamedTuple):
    way: Way
    follower: str  # the member that it was found under
    first: str  # the member to blame


def moves(ways: Mapping[str, Sequence[Way]], store_unlike: Container[str]) -> list[Move]:
    """`ways` are each member's confirmed ones. After the members in `store_unlike`, the twins store unlike things.

    With one follower, either step may be the wrong one, and the difference stays with the step that shows it.
    """
    by_first: dict[str, list[Move]] = {}
    for follower, own in ways.items():
        for way in own:
            first = way.scenario.steps[0].name if len(way.scenario.steps) == 2 else follower
            if first != follower and first in store_unlike:
                by_first.setdefault(first, []).append(Move(way, follower, first))
    return [move for group in by_first.values() if len({each.follower for each in group}) > 1 for move in group]
