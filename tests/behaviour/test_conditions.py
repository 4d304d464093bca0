"""The tables of arrays and conditions."""

import math

import numpy
from hypothesis import assume, given
from hypothesis import strategies as st

from attrcheck.allowlist.lock import scenarios
from attrcheck.behaviour.inputs import array_operations, conditions
from attrcheck.worker.scenarios.scenario import CALL, Scenario, Step
from attrcheck.worker.scenarios.values import Value, Variable
from tests.behaviour.inputs import ARRAYS, CONDITIONS, array_inputs

Y, Z = Value(Variable("y")), Value(Variable("z"))


@given(
    st.sampled_from(ARRAYS),
    st.sampled_from(ARRAYS),
    st.lists(st.sampled_from(CONDITIONS), max_size=2, unique_by=lambda condition: condition.category),
)
def test_every_array_can_be_made_locked_and_read_back(first, second, chosen):
    scenario = conditions.applied(Scenario((first, second), (Step(CALL, "x", "add", (Y,)),)), chosen)
    assume(scenario)
    locked = scenarios.parse(scenarios.spell(scenario))
    assert Scenario(tuple(map(array_inputs().from_the_lock, locked.samples)), locked.steps) == scenario
    for array in scenario.arrays:
        with numpy.errstate(over="ignore"):
            made = numpy.array(array.rows, array.dtype) if array.size else numpy.zeros(array.rows, array.dtype)
        assert (array.shape, array.size) == (made.shape, math.prod(made.shape))


def test_every_condition_changes_a_plain_call_in_its_own_way():
    step = Step(CALL, "x", "addcmul", (Y, Z), (("out", Value(Variable("w"))),))
    plain = Scenario((ARRAYS[0], ARRAYS[1], ARRAYS[12], ARRAYS[0]), (step,))
    changed = {condition.name: conditions.applied(plain, [condition]) for condition in CONDITIONS}
    idle = [name for name, scenario in changed.items() if not scenario]
    assert idle == ["float32", "the limits of the dtype"]
    distinct = [scenario for scenario in changed.values() if scenario]
    assert len(set(distinct)) == len(distinct)


@given(st.sampled_from(ARRAYS))
def test_reversing_the_axes_is_numpy_s_transpose(array):
    assert array_operations.with_axes_reversed(array).rows == numpy.array(array.rows).T.tolist()
