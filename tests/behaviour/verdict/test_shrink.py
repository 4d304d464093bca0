"""The shrinker, on a difference that is only a predicate."""

from hypothesis import assume, given
from hypothesis import strategies as st

from attrcheck.behaviour.inputs import conditions
from attrcheck.behaviour.verdict.shrink import shrunk
from attrcheck.model.finding import Way
from attrcheck.worker.scenarios.scenario import CALL, Scenario, Step
from attrcheck.worker.scenarios.values import Array, Value, Variable
from tests.behaviour.inputs import ARRAYS, CONDITIONS, array_inputs, sample_inputs

SAMPLES = sample_inputs([3, 1, 2], [1], [])
LONG, SHORT, EMPTY = SAMPLES.samples
Y, Z = Variable("y"), Variable("z")


def call(name, *arguments, on="x", **keywords):
    return Step(
        CALL, on, name, tuple(map(Value, arguments)), tuple((key, Value(data)) for key, data in keywords.items())
    )


def shrink(scenario, shows, inputs=SAMPLES):
    """Return the smallest scenario, and all that were run."""
    way, ran = Way("result", None, scenario, None, None, None), []

    def first_that_shows(scenarios):
        for simpler in scenarios:
            ran.append(simpler)
            if shows(simpler):
                return way._replace(scenario=simpler)
        return None

    return shrunk(way, inputs, first_that_shows).scenario, ran


def test_needless_steps_keywords_and_instances_go():
    scenario = Scenario((LONG, LONG), (call("extend", Y), call("sort"), call("f", a=1, b=2, c=3)))
    smallest, _ = shrink(scenario, lambda tried: "sort" in tried.members and "b" in dict(tried.steps[-1].keywords))
    assert smallest == Scenario((SHORT,), (call("sort"), call("f", b=2)))


def test_the_last_step_stays_and_moves_from_a_result_to_the_instance():
    scenario = Scenario((SHORT,), (call("copy"), call("f", on="v")))
    assert shrink(scenario, lambda tried: True)[0] == Scenario((SHORT,), (call("f"),))


def test_a_step_whose_result_is_used_is_never_dropped_alone():
    scenario = Scenario((SHORT,), (call("sort"), call("copy"), call("f", on="v")))
    smallest, _ = shrink(scenario, lambda tried: tried.steps[-1].on == "v")
    assert smallest.steps == scenario.steps[1:]


def test_a_list_of_operands_gets_shorter():
    scenario = Scenario((SHORT,) * 3, (call("join", [Y, Z]),))
    assert shrink(scenario, lambda tried: True)[0] == Scenario((SHORT,) * 2, (call("join", [Y]),))


def test_a_scenario_that_needs_all_its_parts_stays():
    scenario = Scenario((LONG,), (call("sort"), call("f", a=1)))
    smallest, ran = shrink(scenario, lambda tried: False)
    assert (smallest, len(ran)) == (scenario, 3)


def test_an_empty_sample_is_shown_only_if_no_other_will_do():
    scenario = Scenario((EMPTY,), (call("f"),))
    assert shrink(scenario, lambda tried: True)[0].samples == (SHORT,)
    assert shrink(scenario, lambda tried: tried.samples == (EMPTY,))[0] == scenario


def test_shrinking_stops_at_the_budget():
    scenario = Scenario((SHORT,), (call("f", **{f"k{number}": 1 for number in range(50)}),))
    for shows in (lambda tried: True, lambda tried: False):
        assert len(shrink(scenario, shows, sample_inputs([1], budget=41))[1]) == 41


def test_an_array_keeps_only_the_condition_that_matters():
    array = ARRAYS[10].replace(dtype="float16", layout="stepped", gradient=True)
    scenario = Scenario((array,), (call("f"),))
    [small] = shrink(scenario, lambda tried: tried.arrays[0].dtype == "float16", array_inputs())[0].arrays
    assert (small.dtype, small.layout, small.gradient) == ("float16", "", False)
    assert small.numbers in [(1, 2), (1, 2, 3), (1, 2, 3, 4)]


def test_operands_that_have_to_fit_shrink_together_around_the_number_that_matters():
    array = Array("float32", (3, 17), (*[0.5] * 50, -7.0))

    def shows(tried):
        return tried.arrays[0].shape == tried.arrays[1].shape and -7 in tried.arrays[0].numbers

    smallest, _ = shrink(Scenario((array, array), (call("add", Y),)), shows, array_inputs())
    assert shows(smallest)
    assert smallest.arrays[0].size <= 4


@given(st.sampled_from(ARRAYS), st.sampled_from(ARRAYS), st.sampled_from(CONDITIONS), st.randoms())
def test_no_scenario_runs_twice_and_each_array_stays_whole(first, second, condition, random):
    scenario = conditions.applied(Scenario((first, second), (call("add", Y),)), [condition])
    assume(scenario)
    _, ran = shrink(scenario, lambda tried: random.random() < 0.3, array_inputs())
    assert len({scenario, *ran}) == len(ran) + 1
    for array in (array for tried in ran for array in tried.arrays):
        rebuilt = Array.of_rows(array.dtype, array.rows)
        assert (rebuilt.shape, rebuilt.size) == (array.shape, array.size)
