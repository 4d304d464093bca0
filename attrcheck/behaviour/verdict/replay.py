"""Runs those of a lock's scenarios that can still run, and counts the others."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrcheck import earlier_formats
from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.run.hazards import Hazards
from attrcheck.behaviour.run.runner import Runner
from attrcheck.model.finding import Description, Fact, Way
from attrcheck.model.lock import ANY_FIELD
from attrcheck.model.observations import Example, Replay
from attrcheck.worker.execute import answers
from attrcheck.worker.execute.messages import AGREES, DECLINED, INCOMPARABLE, LEFT, PROTECTED, RIGHT, Comparison
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.values import DtypeOf, Given

# A scenario whose results can no longer be compared would hide a change, as one that cannot run would.
_BLIND = (INCOMPARABLE, DECLINED, PROTECTED)


class Replayed(NamedTuple):
    """What the lock holds of one member, and what it comes to today."""

    examples: Sequence[Example] = ()  # in today's terms
    differing: Sequence[tuple[Scenario, Comparison | None]] = ()  # the examples' scenarios
    once_agreeing: Sequence[tuple[Scenario, Comparison | None]] = ()
    agreeing_count: int = 0  # of the scenarios that the lock has as agreeing, whether they ran or not
    lost: int = 0  # the probe can no longer make their instances or values, or compare their results
    described: Sequence[Description] = ()  # as the lock has them
    barred: int = 0  # they use a member that is skipped, or no longer shared

    @property
    def still_agreeing(self) -> list[Scenario]:
        return [scenario for scenario, comparison in self.once_agreeing if comparison and comparison.status == AGREES]

    def example_of(self, way: Way) -> Example | None:
        """Return the lock's example that has this way and its scenario."""
        return next(
            (each for each in self.examples if each.scenario == way.scenario and _is(each.fact, way.fact)), None
        )

    def has_new_answer(self, way: Way) -> bool:
        example = self.example_of(way)
        return bool(example and example.answer and not answers.are_the_same(example.answer, way.answer))


def _is(locked: Fact | None, fact: Fact) -> bool:
    return locked in (fact, fact._replace(field=ANY_FIELD))


def run(stored: Replay, context: Context, runner: Runner, hazards: Hazards) -> Replayed:
    """A sample that is a literal need not be in SAMPLES any more. Scenarios outside `--member` are left out."""
    present: dict[Scenario, Scenario] = {}
    lost = barred = 0
    for scenario in dict.fromkeys(
        [*(example.scenario for example in stored.differing), *stored.agreeing, *dict(stored.described)]
    ):
        used = _members_used(scenario, context)
        if not all(_is_permitted(name, context) for name in used):
            barred += 1
        elif used <= context.twins.shared.keys():
            if translated := _in_todays_terms(scenario, context):
                present[scenario] = translated
            else:
                lost += 1
    described = [Description(present[old], text) for old, text in stored.described if old in present]
    compared = {*(example.scenario for example in stored.differing), *stored.agreeing}
    scenarios = list(dict.fromkeys(new for old, new in present.items() if old in compared))
    comparisons = dict(zip(scenarios, runner.compare(scenarios, hazards, is_thorough=True), strict=True))
    blind = _blind(comparisons, context, runner, hazards)
    present = {old: new for old, new in present.items() if new not in blind}
    examples = [each._replace(scenario=present[each.scenario]) for each in stored.differing if each.scenario in present]
    return Replayed(
        examples,
        differing=[(scenario, comparisons[scenario]) for scenario in dict.fromkeys(each.scenario for each in examples)],
        once_agreeing=[(present[each], comparisons[present[each]]) for each in stored.agreeing if each in present],
        agreeing_count=len(stored.agreeing),
        lost=lost + len(blind),
        described=described,
        barred=barred,
    )


def _members_used(scenario: Scenario, context: Context) -> set[str]:
    """`y.dtype` reads a member too, unless the twins are modules or the probe reads every array's dtype anyway."""
    reads_dtype = any(value.holds(DtypeOf) for value in scenario.values)
    if reads_dtype and not context.twins.are_modules and not context.outline.library:
        return scenario.members | {"dtype"}
    return scenario.members


def _is_permitted(member: str, context: Context) -> bool:
    shared = context.every.shared.get(member)
    return shared is not None and not eligibility.why_untouched(shared, context.outline)


def _in_todays_terms(scenario: Scenario, context: Context) -> Scenario | None:
    """Return None if the probe no longer has one of its values."""
    outline = context.outline
    if any(value.holds(Given) for value in scenario.values):
        names = earlier_formats.former_names(outline.sightings)

        def renamed(leaf: Any) -> Any:
            return Given(names.get(leaf.name, leaf.name)) if type(leaf) is Given else leaf

        scenario = scenario.with_values(lambda value: value.mapped(renamed))
        if any(given.name not in outline.places for value in scenario.values for given in value.holds(Given)):
            return None
    if context.twins.are_modules:
        scenario = earlier_formats.on_the_module(scenario)
    samples = [context.inputs.from_the_lock(sample) for sample in scenario.samples]
    return scenario._replace(samples=tuple(filter(None, samples))) if all(samples) else None


def _blind(
    comparisons: dict[Scenario, Comparison | None], context: Context, runner: Runner, hazards: Hazards
) -> set[Scenario]:
    """Return the scenarios that no longer get as far as a comparison."""
    blind, idle = set(), []
    for scenario, comparison in comparisons.items():
        if comparison and (comparison.status == AGREES or comparison.differences):
            continue
        if comparison and comparison.reason and comparison.reason.kind in _BLIND:
            blind.add(scenario)
        elif scenario.steps and not (comparison and any(comparison.returned)):
            idle.append(scenario)
    # It may be that a factory fails on a sample which the probe no longer has.
    former = [each for each in idle if any(sample not in context.inputs.facts for sample in each.samples)]
    for side in (LEFT, RIGHT):
        baselines = runner.baselines([scenario._replace(steps=()) for scenario in former], hazards, side)
        blind.update(
            each for each, baseline in zip(former, baselines, strict=True) if baseline and not baseline.is_reached
        )
    return blind
