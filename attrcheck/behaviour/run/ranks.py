"""Joins what several ranks have noted of one scenario. A rank that never got to its end has None."""

from collections.abc import Sequence

from attrcheck.worker.execute.messages import (
    AGREES,
    DIFFERS,
    LEFT,
    RAISED,
    RIGHT,
    Baseline,
    Comparison,
    Difference,
    WayKey,
)


def baseline(records: Sequence[Baseline | None]) -> Baseline:
    """It has raised if any rank has."""
    noted = list(filter(None, records))
    return next((record for record in noted if record.status == RAISED), noted[0])


def comparison(records: Sequence[Comparison | None]) -> Comparison:
    noted = {rank: record for rank, record in enumerate(records) if record}
    every = list(noted.values())
    if len(records) == 1:
        return every[0]
    ranks_of: dict[WayKey, list[int]] = {}
    first_of: dict[WayKey, Difference] = {}
    for rank, record in noted.items():
        for difference in record.differences:
            ranks_of.setdefault(difference.key, []).append(rank)
            first_of.setdefault(difference.key, difference)
    statuses = [record.status for record in every]
    return Comparison(
        status=next((status for status in (DIFFERS, AGREES) if status in statuses), statuses[0]),
        returned=(all(each.returned[LEFT] for each in every), all(each.returned[RIGHT] for each in every)),
        differences=tuple(_on_ranks(first_of[key], ranks, len(records)) for key, ranks in ranks_of.items()),
        reason=next((record.reason for record in every if record.reason), None),
        varying=(
            frozenset().union(*(record.varying[LEFT] for record in every)),
            frozenset().union(*(record.varying[RIGHT] for record in every)),
        ),
        stores_alike=all(record.stores_alike for record in every),
        is_exact=all(record.is_exact for record in every),
    )


def _on_ranks(difference: Difference, ranks: list[int], count: int) -> Difference:
    """Say which ranks have it, unless all have. A wrong result on the first rank is what a user would see anyway."""
    if len(ranks) == count or (difference.rule == "result" and ranks[0] == 0):
        return difference
    left, right = difference.seen
    if difference.key.side == LEFT:
        return difference._replace(seen=(left._replace(ranks=tuple(ranks)), right))
    return difference._replace(seen=(left, right._replace(ranks=tuple(ranks))))
