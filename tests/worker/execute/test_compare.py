from decimal import Decimal
from types import SimpleNamespace

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.worker.execute.compare import DOUBT, Comparer
from attrcheck.worker.execute.plain import Converter, Lens
from attrcheck.worker.execute.spelling import spell

LEAVES = st.none() | st.integers(2, 9) | st.text("ab", max_size=2) | st.binary(max_size=1) | st.sampled_from([0.5, 2j])
DATA = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner) | st.frozensets(LEAVES) | st.dictionaries(LEAVES, inner)
    ),
    max_leaves=6,
)


def plain(value):
    return Converter(lambda result: result, lambda result: result, Lens(Lens, [])).result(value)


def aspects(left, right):
    return sorted({each.aspect for each in Comparer().values(plain(left), plain(right))})


@given(DATA, DATA)
def test_plain_results_agree_exactly_when_python_finds_them_equal(left, right):
    assert aspects(left, left) == []
    assert (aspects(left, right) == []) == (left == right)
    assert spell(plain(left))


@given(st.floats() | st.integers() | st.just(10**5000) | st.complex_numbers(), st.floats())
def test_numbers_compare_alike_in_both_orders(left, right):
    assert aspects(left, left) == []
    assert aspects(left, right) == aspects(right, left)


def test_a_cycle_is_not_compared():
    cycle = []
    cycle.append(cycle)
    assert aspects(cycle, cycle) == [DOUBT]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (Decimal("1.0"), Decimal("1.00"), ""),
        (Decimal("1.0"), Decimal("1.1"), "value"),
        ({"a": 1}.keys(), iter("a"), ""),
        ({1: "a"}, {"1": "a"}, "value"),
        ({"a" * 200 + "b"}, {"a" * 200 + "c"}, "value"),
        (1_700_000_000.5, 1_700_000_060.5, "value"),
        (1000000.0, 1000009.0, "value"),
        (1000000.0, 1000001.0, "value"),
        (1e-9, 9e-9, "value"),
        (1e-20, 0.0, "value"),
        (0.1 + 0.2 - 0.3, 0.0, ""),
        (0.1, 0.1 * (1 + 1e-8), ""),
        (numpy.exp([0.3]), numpy.exp([0.3], dtype="float32").astype("float64"), "value"),
        (numpy.float32([-1e9, 1, 2]), numpy.float32([-1e9, 500, -7]), "value"),
        (numpy.float32(1), numpy.float64(1), "dtype"),
        (numpy.float64(1), 1.0, ""),
        (numpy.float16(1), numpy.nextafter(numpy.float16(1), 2), ""),
        (numpy.float32([1, 2]), numpy.float64([1, 3]), "dtype value"),
        (numpy.float32([0.1]), numpy.float64([0.1]), "dtype"),
        (numpy.int64([1, 2]), numpy.int32([[1, 3]]), "dtype shape value"),
        (numpy.float32([numpy.nan]), numpy.float32([numpy.inf]), "value"),
        (6, 6.0, "type"),
        (6, 7.0, "type value"),
        ([1], (1,), "type"),
        ([1, 2, 3], (1,), "type value"),
        (1, len, "type"),
        ([1], object(), "type"),
        (len, object(), DOUBT),
        ([0] * 20_000, [0] * 15_000, "value"),
        (numpy.zeros(20_000), numpy.zeros(20_000), DOUBT),
        (SimpleNamespace(a=1), SimpleNamespace(a=1, b=2), DOUBT),
    ],
    ids=lambda value: repr(value)[:20].partition(" at ")[0],
)
def test_results_that_are_easy_to_misjudge(left, right, expected):
    assert aspects(left, right) == expected.split()
