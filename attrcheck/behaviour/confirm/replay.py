"""Runs those of a lock's scenarios that can still run, and counts the others."""

from typing import NamedTuple

from attrcheck.behaviour.arrays import array
from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.prepare.outline import literal
from attrcheck.behaviour.run import source
from attrcheck.behaviour.run.runner import Hazards, Runner
from attrcheck.model.scenario import Scenario, substitute_given
from attrcheck.probes._samples import contents
from attrcheck.worker.execute.messages import Library, Trial


class Replayed(NamedTuple):
    trials: list[tuple[Scenario, Trial | None]]
    lost: int  # the probe can no longer make their instances or values
    barred: int  # they use a member that is skipped, or no longer shared


def run(stored: tuple[Scenario, ...], context: Context, runner: Runner) -> Replayed:
    """A sample that is a literal need not be in SAMPLES any more. Scenarios outside `--member` are left out."""
    outline, every = context.outline, runner.twins.shared
    renamed = [_with_present_names(each, context) for each in stored]
    permitted = [
        each
        for each in renamed
        if all(name in every and not eligibility.why_untouched(every[name], outline) for name in each.members)
    ]
    selected = [each for each in permitted if each.members <= context.twins.shared.keys()]
    runnable = [each for each in selected if each.given_values <= outline.places.keys()]
    hazards = Hazards()
    trials = list(zip(runnable, runner.compare(runnable, hazards, is_thorough=True), strict=True))
    idle = (each for each, trial in trials if each.steps and not (trial and (trial.agrees or any(trial.returned))))
    former = [each for each in idle if any(sample not in context.samples for _, sample in each.instances)]
    unmade = {
        each
        for side in (0, 1)
        for each, glimpse in zip(former, runner.explore(former, hazards, side), strict=True)
        if not (glimpse and glimpse.is_reached)
    }
    trials = [(each, trial) for each, trial in trials if each not in unmade]
    return Replayed(trials, len(selected) - len(trials), len(renamed) - len(permitted))


def _with_present_names(scenario: Scenario, context: Context) -> Scenario:
    aliases = {old: new for old, new in context.outline.aliases.items() if old not in context.outline.places}
    if library := context.outline.library:
        scenario = scenario._replace(
            instances=tuple((name, _written_out(each, library)) for name, each in scenario.instances)
        )
    if not aliases:
        return scenario
    instances = tuple((variable, substitute_given(sample, aliases)) for variable, sample in scenario.instances)
    steps = (
        source.with_values(step, {value: substitute_given(value, aliases) for value in step.values})
        for step in scenario.steps
    )
    return Scenario(instances, tuple(steps))


def _written_out(sample: str, library: Library) -> str:
    """A lock may hold a sample as `numpy_like` has them: a dtype, a shape or nested lists, and perhaps a variant."""
    match literal(sample):
        case (str(dtype), tuple() | list() as given, *rest) if 0 not in given or type(given) is list:
            if not (rest and isinstance(rest[0], dict)):
                variant = [{"variant": each} for each in rest if repr(each) in library.variants]
                return array.parse(repr((dtype, contents((dtype, given, *rest)), *variant))).text
    return sample
