"""Makes the scenario of a way of differing as easy to read as it can be, while it still shows that way."""

from collections.abc import Callable, Iterator, Sequence

from attrcheck.behaviour.inputs.guess import is_sequence
from attrcheck.behaviour.inputs.provider import Inputs
from attrcheck.model.finding import Way
from attrcheck.worker.scenarios.scenario import CALL, INSTANCE, RESULT, Scenario, Step
from attrcheck.worker.scenarios.values import Value

# Runs scenarios in order, until one shows the way. It returns that one's way, or None.
FirstThatShows = Callable[[Sequence[Scenario]], Way | None]
_FEWEST_ATTEMPTS = 40


def shrunk(way: Way, inputs: Inputs, first_that_shows: FirstThatShows) -> Way:
    """Take the first simpler scenario that shows it, again and again. It costs about as much as the member's budget."""
    tried = {way.scenario}
    most = max(inputs.budget.scenarios, _FEWEST_ATTEMPTS)
    while len(tried) <= most:
        simpler = dict.fromkeys([*_with_simpler_steps(way.scenario), *inputs.with_simpler_samples(way.scenario)])
        untried = [scenario for scenario in simpler if scenario not in tried][: most + 1 - len(tried)]
        found = first_that_shows(untried) if untried else None
        if not found:
            break
        tried.update(untried[: untried.index(found.scenario) + 1])
        way = found
    return way


def _with_simpler_steps(scenario: Scenario) -> Iterator[Scenario]:
    steps = scenario.steps
    if steps and steps[-1].on == RESULT and steps[-1].action == CALL:
        yield scenario.with_steps([steps[-1]._replace(on=INSTANCE)])
    for position, step in enumerate(steps):
        before, after = steps[:position], steps[position + 1 :]
        if after and not scenario.keeps_result_of(position):
            yield scenario.with_steps([*before, *after])
        for simpler in _simpler_step(step):
            yield scenario.with_steps([*before, simpler, *after])


def _simpler_step(step: Step) -> Iterator[Step]:
    for keyword in step.keywords:
        yield step._replace(keywords=tuple(other for other in step.keywords if other != keyword))
    # A list of operands or of axes may do with fewer.
    for value in step.values:
        if is_sequence(value.data) and len(value.data) > 1:
            for shorter in (value.data[:-1], value.data[1:]):
                yield _with_value_replaced(step, value, Value(shorter))


def _with_value_replaced(step: Step, old: Value, new: Value) -> Step:
    return step.with_values(lambda value: new if value is old else value)
