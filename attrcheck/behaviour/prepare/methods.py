"""Finds the methods of functions, such as a ufunc's `at`, that a twin refuses whatever the function."""

from attrcheck.behaviour.inputs.guess import STATED, Guess
from attrcheck.behaviour.run.runner import Runner
from attrcheck.behaviour.search.calls import Call, Overload, StatedArgument
from attrcheck.worker.execute.messages import LEFT, RIGHT, Outline, StatedCall
from attrcheck.worker.scenarios.scenario import CALL, Scenario
from attrcheck.worker.scenarios.values import Array

_WITNESSES = 3  # the first functions that have the method, which a library lists first for being the commonest


def refused(runner: Runner, outline: Outline, shared: set[str], sample: Array) -> dict[str, Scenario]:
    """Return each such method with a call of it. It is one finding on `__init__`, and no function's."""
    witnesses: dict[str, dict[str, Scenario]] = {}
    for member, calls in outline.method_calls.items():
        for call in calls if member in shared else ():
            if len(witnesses.setdefault(call.method, {})) < _WITNESSES:
                witnesses[call.method].setdefault(member, _scenario(member, call, sample))
    found = {}
    for method, by_member in witnesses.items():
        scenarios = list(by_member.values())
        comparisons = runner.compare(scenarios, is_thorough=True)
        if scenarios[1:] and all(each and each.returned[LEFT] and not each.returned[RIGHT] for each in comparisons):
            found[method] = scenarios[0]
    return found


def _scenario(member: str, call: StatedCall, sample: Array) -> Scenario:
    arguments = tuple(StatedArgument(None, Guess.of(value.data, STATED)) for value in call.arguments)
    return Call(Overload(member, CALL, stated=call, is_of_a_module=True), sample, stated=arguments).alone()
