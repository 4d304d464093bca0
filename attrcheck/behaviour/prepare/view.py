"""Chooses how the state of an instance is seen, and learns what each sample's instances are like."""

from collections.abc import Sequence
from typing import NamedTuple

from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.run.replacement import Death
from attrcheck.behaviour.run.runner import Runner
from attrcheck.model.twins import Shared, Twins
from attrcheck.worker.execute.messages import AGREES, LEFT, NewInstances, Outline, ShownMember, View
from attrcheck.worker.scenarios.scenario import CALL, INSTANCE, READ, Scenario, Step
from attrcheck.worker.scenarios.values import Sample

_CONTENTS = ("__iter__", "__aiter__")
_SAMPLES_READ = 16


class Sight(NamedTuple):
    described: dict[Sample, NewInstances]
    shows_every_change: bool  # a call that changes an instance could not go unseen


def choose(runner: Runner, chosen: Twins, every: Twins, outline: Outline, samples: Sequence[Sample]) -> Sight:
    """Give the runner its view. `chosen` has the members of `--member`. Raises CheckError if the probe fails."""
    sight = _first_that_serves(runner, chosen, every, outline, samples)
    left_out = sorted({name for each in sight.described.values() for name in each.left_out})
    unlike = [sample for sample, each in sight.described.items() if not each.are_seen]
    _use(runner, runner.settings.view._replace(left_out=tuple(left_out), unlike_samples=tuple(unlike)))
    return sight


def _first_that_serves(
    runner: Runner, chosen: Twins, every: Twins, outline: Outline, samples: Sequence[Sample]
) -> Sight:
    def described_with(view: View) -> dict[Sample, NewInstances]:
        _use(runner, view)
        return _describe(runner, outline, samples)

    described = described_with(View())
    if outline.library or any(each.are_seen for each in described.values()):
        return Sight(described, not any(each.has_fields for each in described.values()))
    # With no `settle` for them, instances are seen through the members that are read and agree.
    readable = [shared for shared in every.shared.values() if _may_be_read(shared, chosen, outline)]
    agreeing = [shared for shared in readable if _agrees(runner, shared, outline, samples)]
    members = tuple(ShownMember(shared.names, shared.left.is_callable) for shared in agreeing)
    if any(shared.name in _CONTENTS for shared in agreeing):
        return Sight(described_with(View(members)), True)
    # Failing their contents, twins that store the very same attributes are compared by those.
    described = described_with(View(members, has_private_attributes=True))
    if all(each.are_seen and not each.left_out for each in described.values()):
        return Sight(described, True)
    return Sight(described_with(View(members)), False)


def _use(runner: Runner, view: View) -> None:
    runner.settings = runner.settings._replace(view=view)


def _describe(runner: Runner, outline: Outline, samples: Sequence[Sample]) -> dict[Sample, NewInstances]:
    described = {}
    for sample, found in zip(samples, runner.describe([Scenario((sample,)) for sample in samples]), strict=True):
        if not isinstance(found, Death):
            described[sample] = found
        elif outline.library:
            raise runner.processes.error(f"`wrap` {found.status} on {sample.text}: {found.text}", "wrap")
        else:
            factory = "left" if found.side == LEFT else "right"
            position = next(stated.position for stated in outline.samples if stated.value == sample)
            what = f"`{factory}` {found.status} on SAMPLES[{position}], or reading its instance did"
            raise runner.processes.error(f"{what}: {found.text}", factory)
    return described


def _may_be_read(shared: Shared, chosen: Twins, outline: Outline) -> bool:
    if chosen.are_modules or eligibility.why_untouched(shared, outline):
        return False
    if eligibility.is_called(shared, outline):
        return shared.name in ("__len__", *_CONTENTS)
    # Outside `--member` no property is run.
    return shared.name in chosen.shared or all(member.kind in ("attribute", "value") for member in shared.members)


def _agrees(runner: Runner, shared: Shared, outline: Outline, samples: Sequence[Sample]) -> bool:
    step = Step(CALL if eligibility.is_called(shared, outline) else READ, INSTANCE, shared.name)
    comparisons = runner.compare([Scenario((sample,), (step,)) for sample in samples[:_SAMPLES_READ]])
    is_ever_read = any(each and each.returned[LEFT] for each in comparisons)
    return is_ever_read and all(each and each.status == AGREES for each in comparisons)
