"""Runs those of a lock's scenarios that can still run, and counts the others."""

from typing import NamedTuple

from attrcheck import earlier_formats
from attrcheck.behaviour.arrays import array
from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.run import source
from attrcheck.behaviour.run.runner import Hazards, Runner
from attrcheck.model.scenario import Scenario, substitute_given
from attrcheck.worker.execute.messages import DECLINED, PROTECTED, Library, Trial

_BLIND = {"unlike-results", DECLINED, PROTECTED}


class Replayed(NamedTuple):
    trials: list[tuple[Scenario, Trial | None]]
    lost: int  # the probe can no longer make their instances or values
    barred: int  # they use a member that is skipped, or no longer shared


def run(stored: tuple[Scenario, ...], context: Context, runner: Runner) -> Replayed:
    """A sample that is a literal need not be in SAMPLES any more. Scenarios outside `--member` are left out."""
    outline, every = context.outline, runner.twins.shared

    def used(scenario: Scenario) -> set[str]:
        # An operand's `dtype` is no member of a module, and a probe of arrays reads it anyway.
        is_of_operands = context.is_of_modules or outline.library
        return {step.name for step in scenario.steps if step.name} if is_of_operands else scenario.members

    renamed = [_with_present_names(each, context) for each in stored]
    permitted = [
        each
        for each in renamed
        if all(name in every and not eligibility.why_untouched(every[name], outline) for name in used(each))
    ]
    selected = [each for each in permitted if used(each) <= context.twins.shared.keys()]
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
    # Results that can no longer be compared would hide a change just as well.
    unmade |= {each for each, trial in trials if trial and not trial.disagreements and {*trial.doubt[:1]} & _BLIND}
    trials = [(each, trial) for each, trial in trials if each not in unmade]
    return Replayed(trials, len(selected) - len(trials), len(renamed) - len(permitted))


def _with_present_names(scenario: Scenario, context: Context) -> Scenario:
    aliases = earlier_formats.former_names(context.outline.aliases)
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
    written = earlier_formats.array_with_its_numbers(sample, library.variants)
    return array.parse(written).text if written else sample
