"""Where scenarios are costly, many are tried on the left twin alone, and a varied few are chosen to run on both."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from attrcheck.behaviour import choose
from attrcheck.behaviour.calls import Call
from attrcheck.behaviour.hazards import Hazards
from attrcheck.behaviour.plan import Planner
from attrcheck.behaviour.runner import Runner
from attrcheck.behaviour.starts import Start
from attrcheck.model.scenario import Scenario
from attrcheck.rules.behaviour.trials import failure

# One in this many of those chosen is a call that the left twin rejects.
_REJECTED_SHARE = 6
_NO_BRACKETS = str.maketrans("", "", "()[], ")


class Planned(NamedTuple):
    scenario: Scenario
    call: Call  # this member's step
    start: Start | None = None


def screen(
    runner: Runner, planned: Sequence[Planned], hazards: Hazards, planner: Planner | None
) -> list[tuple[Planned, bool]]:
    """Return each scenario that reaches its last step, with whether the left twin accepts it."""
    found = []
    for at, (left,) in runner.run([each.scenario for each in planned], (0,), hazards, looks=False):
        failed = failure(left)
        if planner:
            planner.learn(planned[at].call, not failed)
        if not failed or (failed.status == "raised" and failed.stage == "call"):
            found.append((planned[at], not failed))
    return found


def choose_from(
    screened: Iterable[tuple[Planned, bool]], planner_of: Callable[[Call], Planner], count: int, samples: int
) -> list[Planned]:
    """Return about `count` scenarios. Rejected calls never take the place of one on each of the samples."""
    accepted, rejected = [], []
    # The plainest come first. If rejected, they are likeliest to be wrong in one way only.
    for planned, is_accepted in sorted(screened, key=lambda each: len(each[0].call.chosen)):
        planner = planner_of(planned.call)
        if planner.is_senseless(planned.call):
            continue
        if is_accepted:
            accepted.append((planned, _features(planned)))
        elif not planner.is_ill_typed(planned.call):
            rejected.append((planned, _features(planned)))
    few = choose.varied(
        [each for each in rejected if each[0].scenario.size[1] <= 1] or rejected, count // _REJECTED_SHARE
    )
    return choose.varied(accepted, count - len(few) if count > samples else count) + few


def _features(planned: Planned) -> set[Hashable]:
    """Return what a scenario would try, for choosing those that try the most between them."""
    call, start = planned.call, planned.start
    if start:
        return {("start", start.group), ("makeup", start.makeup), ("built", start.makeup), ("member", start.member)}
    found: set[Hashable] = {("form", id(call.form)), ("names", tuple(slot.name for slot, _ in call.chosen))}
    found |= {("kind", slot.name, value.kind) for slot, value in call.chosen}
    # A list, a tuple and several arguments of the same numbers try much the same.
    texts = [(slot.name, "".join(value.texts).translate(_NO_BRACKETS), value.operands) for slot, value in call.chosen]
    essential = [slot.is_required or slot.is_about_shape for slot, _ in call.chosen]
    if not all(essential):
        # An option that one twin refuses would hide what the call does on this sample.
        return found | {text for text, is_essential in zip(texts, essential, strict=True) if not is_essential}
    kinds = tuple((value.kind == "int", value.operands and value.kind) for _, value in call.chosen[:2])
    return found | {
        ("sample", call.sample),
        ("kinds", call.sample, kinds),
        (call.sample, *(bool(each) for _, each in kinds)),
        *texts[:2],
    }
