"""Scenarios to and from the Python in which a lock holds them."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.allowlist.lock.scenarios import parse, spell
from attrcheck.worker.scenarios.scenario import ASSIGN, CALL, CLEAR, MODULE, READ, WRITE, Scenario, Step
from attrcheck.worker.scenarios.values import FUNCTIONS, Array, Dtype, DtypeOf, Given, IteratorOver, Value, Variable

KEYS = st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.binary(max_size=2)
LEAVES = st.one_of(
    KEYS,
    st.floats(),
    st.complex_numbers(),
    st.decimals(),
    st.fractions(),
    st.dates(),
    st.datetimes().map(lambda moment: moment.replace(fold=0)),
    st.timedeltas(),
    st.slices(5),
    st.sets(KEYS, max_size=2),
    st.frozensets(KEYS, max_size=2),
    st.sampled_from([..., range(1, 9, 2), bytearray(b"a"), datetime.timedelta(0)]),
    st.sampled_from([*FUNCTIONS, Dtype("bfloat16"), Given("a b"), IteratorOver([1, 2.0])]),
)
X = Value(Variable("x"))


def values(leaves):
    def containers(inner):
        items = st.lists(inner, max_size=2)
        return items | items.map(tuple) | st.dictionaries(KEYS, inner, max_size=2)

    return st.recursive(leaves, containers, max_leaves=3).map(Value)


SAMPLES = st.tuples(values(LEAVES), values(LEAVES))
ARGUMENTS = values(LEAVES | st.sampled_from([Variable("x"), Variable("y"), DtypeOf("y")]))
AFTERWARDS = st.sampled_from(
    [
        (),
        (Step(CLEAR, "v"),),
        (Step(CALL, "v", "clear"),),
        (Step(WRITE, "v"),),
        (Step(WRITE, "v", arguments=(Value(0),)),),
        (Step(READ, "v", "g"),),
        (Step(ASSIGN, "x", "g", (X,)),),
    ]
)


def calls(*holders):
    return st.builds(
        Step,
        st.just(CALL),
        st.sampled_from(holders),
        st.sampled_from(["f", "__getitem__", "clear", "make"]),
        st.lists(ARGUMENTS, max_size=2).map(tuple),
        st.dictionaries(st.sampled_from("ax"), ARGUMENTS).map(lambda keywords: tuple(keywords.items())),
        st.just(""),
    )


def typed(data):
    """A placeholder is a named tuple, so `==` would take it for any other with the same fields."""
    if type(data) in (list, tuple, dict):
        return type(data), list(map(typed, data.items() if type(data) is dict else data))
    return type(data), Value(data).text


def assert_reads_back(scenario, *module):
    read = parse(spell(scenario, *module))
    assert read == scenario
    assert [typed(value.data) for value in read.values] == [typed(value.data) for value in scenario.values]


@given(SAMPLES, calls("x", "y"), AFTERWARDS)
def test_typed_values_read_back(samples, call, afterwards):
    assert_reads_back(Scenario(samples, (call, *afterwards)))


@given(SAMPLES, calls(MODULE), AFTERWARDS, st.sampled_from(["numpy", "torch.nn.functional", "x", "v", "y.z", "a-b.py"]))
def test_a_function_reads_back_whatever_its_module_is_called(samples, call, afterwards, module):
    assert_reads_back(Scenario(samples, (call, *afterwards)), module)


@given(SAMPLES, calls(MODULE), st.sampled_from(["numpy", "torch.nn.functional", "y.z"]))
def test_a_function_s_own_method_reads_back_under_that_function(samples, call, module):
    scenario = Scenario(samples, (call._replace(keywords=(), method="reduce"),))
    assert parse(spell(scenario, module), call.name) == scenario


def test_a_function_is_written_as_its_users_call_it():
    scenario = Scenario((Array.of_rows("float32", [4.0]),), (Step(CALL, MODULE, "sqrt", (X,)),))
    text = spell(scenario, "numpy")
    assert text == "x = make(('float32', [4.0])); numpy.sqrt(x)"
    assert parse(text).steps == scenario.steps


def test_what_would_not_read_back_is_not_written():
    assert spell(Scenario((Value(object()),))) == ""


@pytest.mark.parametrize(
    "text", ["", "x.f()", "x = make(1); y.f()", "x = make(1); v.f()", "x = make(1); x.a.f()", "x = ("]
)
def test_other_python_is_refused(text):
    with pytest.raises(ValueError, match="its scenario"):
        parse(text)
