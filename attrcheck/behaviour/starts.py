"""First steps that agree on both twins, for other members' calls to follow."""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from attrcheck.behaviour.calls import Call
from attrcheck.behaviour.chance import Chance
from attrcheck.model.finding import Difference
from attrcheck.model.scenario import INSTANCE, RESULT, Scenario


class Start(NamedTuple):
    scenario: Scenario
    call: Call  # its last step
    on: str  # the variable that the next step uses
    like: str  # the sample that is most like that variable's value
    group: Hashable = None  # equal for starts that lead to much the same state, or the same sort of result
    makeup: Hashable = None  # the classes of which a result is built, on each twin
    rank: int = 0  # of a result: those of the lowest are followed first
    changes_values: bool = False  # it visibly changes the instance's contents, and not its shape
    # A difference in the twins' state that may be no fault of this step, until another step shows what it means.
    unconfirmed: Difference | None = None

    @property
    def member(self) -> str:
        return self.call.form.member


class Starts(NamedTuple):
    """Each list has one inner list for each member or, in `results`, for each sort of result."""

    set_ups: list[list[Start]]
    results: list[list[Start]]
    writers: list[Start]


def gather(offered: Iterable[Start], differing: set[str], sample_order: Mapping[str, int]) -> Starts:
    """Sort all members' starts. `differing` names those with findings, which are used only for want of others."""
    set_ups: dict[str, list[Start]] = {}
    results: dict[Hashable, list[Start]] = {}
    for start in offered:
        if start.on == INSTANCE:
            set_ups.setdefault(start.member, []).append(start)
        else:
            results.setdefault(start.group, []).append(start)

    def rank(start: Start) -> tuple[object, ...]:
        _, arguments, length = start.scenario.size
        return (
            start.member in differing,
            start.member.startswith("_"),
            arguments,
            sample_order[start.call.sample],
            length,
        )

    sorts = [sorted(group, key=rank) for group in results.values()]
    writers = [[start for start in group if start.changes_values] for group in set_ups.values()]
    # A writer that needs no other instance, and works on most samples, is likeliest to work on a result.
    writers = [[start for start in group if len(start.scenario.makes) == 1] or group for group in writers if group]
    writers.sort(
        key=lambda group: (len(group[0].scenario.makes), -len({start.like for start in group}), rank(group[0]))
    )
    return Starts(
        list(set_ups.values()),
        sorts,
        [start for group in writers[:3] for start in group],
    )


def in_turn(groups: Sequence[Sequence[Start]], chance: Chance) -> Iterator[Start]:
    """Yield one start of each group, then another of each, and so on until all have been given."""
    shuffled = [chance.shuffled(group) for group in chance.shuffled(groups)]
    return (start for row in itertools.zip_longest(*shuffled) for start in row if start)


def results_in_turn(groups: Sequence[Sequence[Start]], chance: Chance) -> Iterator[Start]:
    """Yield the plainest start of each sort of result, by rank, and then the others."""
    plainest = chance.shuffled([group[0] for group in groups])
    yield from sorted(plainest, key=lambda start: (start.rank, bool(start.call.values)))
    yield from in_turn([group[1:] for group in groups], chance)


def writer_for(result: Start, writers: Sequence[Start], chance: Chance) -> Start | None:
    assert result.on == RESULT
    fitting = [each for each in writers if each.like == result.like] or writers
    simplest = sorted(fitting, key=lambda each: (len(each.scenario.makes), each.scenario.size[1]))
    return chance.pick(simplest[: max(3, len(simplest) // 4)]) if simplest else None
