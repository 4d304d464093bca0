"""Starts the probe, and gathers what is known of a pair before any member is probed."""

from typing import NamedTuple

from attrcheck.behaviour.inputs.guess import SampleFacts
from attrcheck.behaviour.inputs.guesser import Guesser
from attrcheck.behaviour.inputs.provider import COSTLY_BUDGET, USUAL_BUDGET, ArrayInputs, Inputs, SampleInputs
from attrcheck.behaviour.prepare import eligibility, methods, supplied, view
from attrcheck.behaviour.prepare.survey import Survey, survey
from attrcheck.behaviour.run.runner import Runner, settings_for
from attrcheck.cache import store
from attrcheck.model.twins import Twins
from attrcheck.rules import matching
from attrcheck.worker.execute.messages import Outline, Settings
from attrcheck.worker.scenarios.scenario import CONSTRUCTOR, Scenario
from attrcheck.worker.scenarios.values import Array, Sample


class Context(NamedTuple):
    twins: Twins  # with the members that `--member` selects
    every: Twins  # with all that are shared
    outline: Outline
    inputs: Inputs
    survey: Survey  # empty unless it is a probe of arrays
    are_instances_seen: bool  # something of them can be compared, for some sample
    shows_every_change: bool

    def digest(self, settings: Settings) -> str:
        """Stands for all of it that a member's scenarios depend on, apart from the probe and that member itself."""
        facts = [each._replace(fresh=each.fresh and each.fresh._replace(path=0)) for each in self.inputs.facts.values()]
        conditions = [(condition.name, bool(condition.rewrite)) for condition in self.inputs.conditions]
        methods = sorted({call.method for calls in self.outline.method_calls.values() for call in calls})
        tables = self.outline.arguments, self.outline.calls, self.outline.restarts_quickly
        known = facts, conditions, methods, tables, settings.view, settings.traits, self.survey.left_out
        writes = sorted(self.survey.write_errors)
        return store.digest(ascii((known, writes, self.are_instances_seen, self.shows_every_change)).encode())

    @property
    def is_between_frameworks(self) -> bool:
        return bool(self.outline.library and self.outline.library.other)


def prepare(twins: Twins, every: Twins, runner: Runner) -> Context:
    """Raises CheckError if the probe fails."""
    outline = runner.processes.start()
    surveyed = survey(runner, outline, outline.library) if outline.library else Survey()
    if outline.method_calls:
        callable_members = {
            name for name, shared in every.shared.items() if not eligibility.why_untouched(shared, outline)
        }
        refused = methods.refused(runner, outline, callable_members, surveyed.samples[0])
        surveyed = surveyed._replace(faults=(*surveyed.faults, *((call, method) for method, call in refused.items())))
        listed = outline.method_calls.items()
        outline = outline._replace(
            method_calls={name: [call for call in calls if call.method not in refused] for name, calls in listed}
        )
    if not twins.pair.selects(CONSTRUCTOR):
        # `--member` hides the constructor's faults, except those that keep arrays out of every member's scenarios.
        surveyed = surveyed._replace(faults=tuple(each for each in surveyed.faults if each[1] in surveyed.left_out))
    samples: list[Sample] = [*surveyed.samples, *(stated.value for stated in outline.samples)]
    sight = view.choose(runner, twins, every, outline, samples)
    facts = _facts(runner, outline, sight)
    # The right twin's instances may supply members that its class lacks.
    names = supplied.names(twins, outline, samples[0], runner)
    twins, every = matching.with_supplied(twins, names), matching.with_supplied(every, names)
    runner.settings = settings_for(every, runner.settings.view)._replace(traits=runner.settings.traits)
    are_seen = any(each.are_seen for each in sight.described.values())
    return Context(
        twins, every, outline, _inputs(twins, outline, facts, surveyed), surveyed, are_seen, sight.shows_every_change
    )


def _facts(runner: Runner, outline: Outline, sight: view.Sight) -> list[SampleFacts]:
    first_items = {stated.value: stated.first_items for stated in outline.samples}
    baselines = runner.baselines([Scenario((sample,)) for sample in sight.described])
    found = []
    for (sample, new), fresh in zip(sight.described.items(), baselines, strict=True):
        if isinstance(sample, Array):
            found.append(SampleFacts(sample, shape=sample.shape, dtype=sample.dtype, fresh=fresh))
        else:
            found.append(
                SampleFacts(sample, first_items[sample], tuple(new.leaves), new.length, new.shape, new.dtype, fresh)
            )
    return found


def _inputs(twins: Twins, outline: Outline, facts: list[SampleFacts], surveyed: Survey) -> Inputs:
    assert twins.pair.runtime.probe
    guesser, has_mode = Guesser(twins, outline.arguments, facts), "mode" in outline.hooks
    is_costly = has_mode or twins.pair.runtime.probe.processes > 1
    scenarios = outline.scenarios or (COSTLY_BUDGET if is_costly else USUAL_BUDGET)
    if not outline.library:
        return SampleInputs(facts, guesser, SampleInputs.divide(scenarios, len(facts)))
    return ArrayInputs(facts, guesser, ArrayInputs.divide(scenarios, has_mode), outline.library, surveyed.conditions)
