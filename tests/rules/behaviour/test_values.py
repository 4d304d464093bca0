import json
from decimal import Decimal
from types import SimpleNamespace

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.rules.behaviour import values
from attrcheck.rules.behaviour.spelling import spell
from attrcheck.worker.execute.plain import Converter, Lens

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
    assert spell(plain(left))


@given(st.floats() | st.integers() | st.just(10**5000), st.floats())
def test_numbers_compare_alike_in_both_orders(left, right):
    assert values.compare(plain(left), plain(left)) is None
    assert (values.compare(plain(left), right) is None) == (values.compare(right, plain(left)) is None)


def test_a_cycle_is_not_compared():
    cycle = []
    cycle.append(cycle)
    assert not values.compare(plain(cycle), plain(cycle)).is_certain


@pytest.mark.parametrize(
    ("left", "right", "verdict"),
    [
        (Decimal("1.0"), Decimal("1.00"), "same"),
        (Decimal("1.0"), Decimal("1.1"), "differs"),
        ({"a": 1}.keys(), iter("a"), "same"),
        (1_700_000_000.5, 1_700_003_600.5, "differs"),
        (float(numpy.float32(1e9)), float(numpy.float32(1e9 + 64)), "same"),
        ([0] * 20_000, [0] * 15_000, "differs"),
        (numpy.zeros(20_000), numpy.zeros(20_000), "unknown"),
        (SimpleNamespace(a=1), SimpleNamespace(a=1, b=2), "unknown"),
        ([1], (1,), "differs"),
    ],
)
def test_results_that_are_easy_to_misjudge(left, right, verdict):
    mismatch = values.compare(plain(left), plain(right))
    assert ("same" if not mismatch else "differs" if mismatch.is_certain else "unknown") == verdict
