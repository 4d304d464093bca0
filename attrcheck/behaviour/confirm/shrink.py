"""Makes the scenario of a way of differing as short as it can be."""

from collections.abc import Iterator, Sequence

from attrcheck.behaviour.confirm.ledger import Ledger
from attrcheck.behaviour.run.runner import Hazards, Runner
from attrcheck.model.finding import Way
from attrcheck.model.scenario import CALL, INSTANCE, Scenario, Step, sample_size, variables_in

_ROUNDS, _SAMPLES_TRIED = 4, 3


def shrunk(way: Way, runner: Runner, ledger: Ledger, samples: Sequence[str]) -> Way:
    """`samples` are the probe's, the shortest first."""
    tried, hazards = {way.scenario}, Hazards()
    for _ in range(_ROUNDS):
        smaller = [each for each in dict.fromkeys(_smaller(way.scenario, samples)) if each not in tried]
        tried.update(smaller)
        trials = zip(smaller, runner.compare(smaller, hazards, is_thorough=True), strict=True)
        alike = [each for pair in trials for each in ledger.ways(*pair) if each.fact == way.fact]
        shortest = sorted(alike, key=lambda each: each.scenario.size)
        if not (found := next((each for each in shortest if starts_alike(each.scenario, runner)), None)):
            break
        way = found
    return way


def starts_alike(scenario: Scenario, runner: Runner) -> bool:
    """Whether the steps before the last agree. If not, the difference is theirs."""
    if len(scenario.steps) < 2:
        return True
    [trial] = runner.compare([scenario._replace(steps=scenario.steps[:-1])])
    return bool(trial and not trial.disagreements)


def _smaller(scenario: Scenario, samples: Sequence[str]) -> Iterator[Scenario]:
    instances, steps = scenario
    if steps and steps[-1].on != INSTANCE and steps[-1].action == CALL:
        yield _tidied(scenario, (steps[-1]._replace(on=INSTANCE),))
    for at, step in enumerate(steps):
        if at + 1 < len(steps) and steps[at + 1].on == step.on:
            yield _tidied(scenario, steps[:at] + steps[at + 1 :])
        for keyword in step.keywords:
            fewer = step._replace(keywords=tuple(each for each in step.keywords if each != keyword))
            yield _tidied(scenario, (*steps[:at], fewer, *steps[at + 1 :]))
    for at, (variable, own) in enumerate(instances):
        for sample in (each for each in samples[:_SAMPLES_TRIED] if sample_size(each) < sample_size(own)):
            yield Scenario((*instances[:at], (variable, sample), *instances[at + 1 :]), steps)


def _tidied(scenario: Scenario, steps: tuple[Step, ...]) -> Scenario:
    """Leave out the instances that no step uses any more."""
    named = {INSTANCE, *variables_in(" ".join(value for step in steps for value in step.values))}
    return Scenario(tuple(each for each in scenario.instances if each[0] in named), steps)
