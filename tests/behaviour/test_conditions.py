"""The tables of arrays and conditions."""

import math

import numpy
from hypothesis import assume, given
from hypothesis import strategies as st

from attrcheck.allowlist.lock import scenarios
from attrcheck.behaviour.arrays import array, conditions
from attrcheck.model.scenario import CALL, Scenario, Step
from attrcheck.probes import _arrays_numpy as library
from attrcheck.worker.execute import expressions
from attrcheck.worker.execute.messages import Library

CONDITIONS = conditions.of_library(
    Library("numpy", library.DTYPES, (), library.LAYOUTS, ("@", "@"), {}, (), ("1", "'a'"), (), "")
)
SAMPLES = [each.text for each in array.first_arrays("float32")]


@given(
    st.sampled_from(SAMPLES),
    st.sampled_from(SAMPLES),
    st.lists(st.sampled_from(CONDITIONS), max_size=2, unique_by=lambda each: each.kind),
)
def test_every_array_can_be_made_locked_and_read_back(first, second, chosen):
    scenario = conditions.applied(Scenario((("x", first), ("y", second)), (Step(CALL, "x", "add", ("y",)),)), chosen)
    assume(scenario)
    assert scenarios.parse(scenarios.spell(scenario)) == scenario
    for _, text in scenario.instances:
        parsed, (dtype, contents, *_) = array.parse(text), eval(text, dict(expressions.NAMES))
        with numpy.errstate(over="ignore"):
            made = numpy.zeros(contents, dtype) if type(contents) is tuple else numpy.array(contents, dtype)
        assert (parsed.text, parsed.shape, len(parsed.numbers)) == (text, made.shape, math.prod(made.shape))


def test_every_condition_changes_a_plain_call_in_its_own_way():
    instances = ("x", SAMPLES[0]), ("y", SAMPLES[1]), ("z", SAMPLES[12])
    plain = Scenario(instances, (Step(CALL, "x", "lerp", ("y", "z")),))
    changed = {each.name: conditions.applied(plain, [each]) for each in CONDITIONS}
    assert [name for name, each in changed.items() if not each] == ["float32", "the limits of the dtype"]
    assert len(set(changed.values())) == len(changed) - 1
