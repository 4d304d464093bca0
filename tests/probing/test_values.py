import json

from hypothesis import given
from hypothesis import strategies as st

from attrcheck.rules import values
from attrcheck.worker.plain import Converter, Lens

LEAVES = st.none() | st.integers(2, 9) | st.text("ab", max_size=2) | st.binary(max_size=1) | st.sampled_from([0.5, 2j])
DATA = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner) | st.frozensets(LEAVES) | st.dictionaries(LEAVES, inner)
    ),
    max_leaves=6,
)


def plain(value):
    return json.loads(
        json.dumps(Converter(lambda result: result, lambda result: result, Lens(Lens, [], False, [])).result(value))
    )


@given(DATA, DATA)
def test_plain_results_agree_exactly_when_python_finds_them_equal(left, right):
    assert values.compare(plain(left), plain(left)) is None
    assert (values.compare(plain(left), plain(right)) is None) == (left == right)
    assert values.show(plain(left))


@given(st.floats() | st.integers() | st.just(10**5000), st.floats())
def test_numbers_compare_alike_in_both_orders(left, right):
    assert values.compare(plain(left), plain(left)) is None
    assert (values.compare(plain(left), right) is None) == (values.compare(right, plain(left)) is None)


def test_a_cycle_is_not_compared():
    cycle = []
    cycle.append(cycle)
    assert not values.compare(plain(cycle), plain(cycle)).is_certain
