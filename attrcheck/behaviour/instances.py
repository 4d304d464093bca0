"""New instances of both twins: how their state can be seen, and what differs in it before any call."""

from typing import Any, NamedTuple

from attrcheck.behaviour import calls, eligibility
from attrcheck.behaviour.outline import Outline
from attrcheck.behaviour.runner import Runner, View
from attrcheck.model.observations import Trial
from attrcheck.model.scenario import CALL, INSTANCE, READ, Scenario, Step
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.behaviour import values
from attrcheck.rules.behaviour.trials import Baseline, judge

_CONTENTS = ("__iter__", "__aiter__")


class Instances(NamedTuple):
    fresh: dict[str, Trial]  # by sample
    baseline: Baseline
    view: View
    shows_every_change: bool

    def state(self, sample: str, side: int = 0) -> Any:
        return self.fresh[sample].sides[side][0].states[INSTANCE]

    @property
    def are_stored_alike(self) -> bool:
        """Whether new instances of the two twins store the same attributes, with the same values."""
        return all(left[0].stored == right[0].stored for _, (left, right) in self.fresh.values())


def study(runner: Runner, every: Twins, chosen: Twins, outline: Outline) -> Instances:
    """Make an instance from each sample, and give the runner its view. Raises CheckError if the probe fails."""
    seen = _make(runner, outline)
    if seen.baseline.unsteady:
        return seen._replace(shows_every_change=not any(_fields(seen, sample, 0) for sample in seen.fresh))
    # With no `settle` for them, instances are seen through the members that are read and agree.
    readable = [each for each in every.shared.values() if _may_be_read(each, chosen, outline)]
    runner.view = View(tuple(each for each in readable if _agrees(runner, each, outline)))
    if any(each.name in _CONTENTS for each in runner.view.members):
        return _make(runner, outline)._replace(shows_every_change=True)
    # Failing their contents, twins that store the very same attributes are compared by those.
    runner.view = runner.view._replace(has_private_attributes=True)
    seen = _make(runner, outline)
    is_alike = all(_fields(seen, sample, 0) == _fields(seen, sample, 1) for sample in seen.fresh)
    if is_alike and seen.baseline.unsteady and not seen.baseline.unsteady_anywhere:
        return seen._replace(shows_every_change=True)
    runner.view = runner.view._replace(has_private_attributes=False)
    return _make(runner, outline)


def _make(runner: Runner, outline: Outline) -> Instances:
    fresh, unsteady = {}, {}
    for at, trial in runner.trials([calls.instance_of(sample) for sample in outline.sample_texts]):
        _refuse_failures(runner, trial, outline.samples[at]["position"])
        sample = outline.sample_texts[at]
        fresh[sample] = trial
        pairs = [(left.states[INSTANCE], right.states[INSTANCE]) for left, right in zip(*trial.sides, strict=True)]
        parts = {part for pair in pairs for part in values.differing_parts(*pair)}
        mismatches = [values.compare(*(values.without(state, parts) for state in pair)) for pair in pairs]
        if all(each is None or each.what == "too many items" for each in mismatches):
            unsteady[sample] = parts
    return Instances(fresh, Baseline(unsteady, set().union(*unsteady.values())), runner.view, False)


def _refuse_failures(runner: Runner, trial: Trial, position: int) -> None:
    for factory, outcomes in zip(("left", "right"), trial.sides, strict=True):
        for each in outcomes:
            if each.status in ("crashed", "hung"):
                what = f"`{factory}` {each.status} on SAMPLES[{position}], or reading its instance did"
                raise runner.ranks.error(f"{what}: {each.detail}", factory)
            state = each.states.get(INSTANCE)
            if each.status == "raised" or values.kind(state) == "broken":
                why = each.detail or state["type"]  # type: ignore[index]
                raise runner.ranks.error(f"`settle` failed on what `{factory}` makes: {why}", "settle")


def _may_be_read(shared: Shared, chosen: Twins, outline: Outline) -> bool:
    if eligibility.why_untouched(shared, outline):
        return False
    if calls.is_called(shared, outline):
        return shared.name in ("__len__", *_CONTENTS)
    # Outside `--member` no property is run.
    return shared.name in chosen.shared or all(each.kind in ("attribute", "value") for each in shared.members)


def _agrees(runner: Runner, shared: Shared, outline: Outline) -> bool:
    step = Step(CALL if calls.is_called(shared, outline) else READ, INSTANCE, shared.name)
    has_returned = False
    for sample in outline.sample_texts:
        trial = runner.trial(Scenario((*calls.instance_of(sample).steps, step)))
        judgement = judge(trial, Baseline())
        outcome = trial.sides[0][0]
        if judgement.difference or judgement.doubt or (outcome.is_huge and step.action == READ):
            return False
        has_returned |= bool(judgement.worked)
    return has_returned


def _fields(seen: Instances, sample: str, side: int) -> set[str]:
    state = seen.state(sample, side)
    return set(state["value"]) if values.kind(state) == "object" else set()
