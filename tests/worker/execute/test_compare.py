import itertools
from collections import OrderedDict, namedtuple
from dataclasses import make_dataclass
from decimal import Decimal
from types import SimpleNamespace

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.worker.execute.compare import UNKNOWN, Comparator
from attrcheck.worker.execute.floats import Precision
from attrcheck.worker.execute.messages import THE_RESULT, TOO_LARGE
from attrcheck.worker.execute.printing import show
from attrcheck.worker.execute.reader import MAX_ITEMS
from tests.worker.execute.outcomes import raised, read, returned

LEAVES = st.none() | st.integers(2, 9) | st.text("ab", max_size=2) | st.binary(max_size=1) | st.sampled_from([0.5, 2j])
DATA = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner) | st.frozensets(LEAVES) | st.dictionaries(LEAVES, inner)
    ),
    max_leaves=6,
)


def mismatches(left, right, **settings):
    return Comparator(**settings).outcomes(returned(left), returned(right))


def aspects(left, right):
    return sorted({each.aspect for each in mismatches(left, right)})


@given(DATA, DATA)
def test_plain_results_agree_exactly_when_python_finds_them_equal(left, right):
    assert aspects(left, left) == []
    assert (aspects(left, right) == []) == (left == right)
    assert show(read(left))


@given(st.floats() | st.integers() | st.just(10**5000) | st.complex_numbers(), st.floats())
def test_numbers_compare_alike_in_both_orders(left, right):
    assert aspects(left, left) == []
    assert aspects(left, right) == aspects(right, left)


def test_a_cycle_is_not_compared():
    cycle = []
    cycle.append(cycle)
    assert aspects(cycle, cycle) == [UNKNOWN]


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
        (0.1 + 0.2 - 0.3, 0.0, "value"),  # Only further runs can show that this is rounding.
        (0.1, 0.1 * (1 + 1e-8), ""),
        (numpy.exp([0.3]), numpy.exp([0.3], dtype="float32").astype("float64"), ""),  # 4e-8 apart
        (numpy.exp([0.3]), numpy.exp([0.3]) * (1 + 2e-7), "value"),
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
        (len, object(), UNKNOWN),
        ([0] * 20_000, [0] * 15_000, "value"),
        (numpy.zeros(20_000), numpy.zeros(20_000), ""),
        (SimpleNamespace(a=1), SimpleNamespace(a=1, b=2), "value"),
    ],
    ids=lambda value: repr(value)[:20].partition(" at ")[0],
)
def test_results_that_are_easy_to_misjudge(left, right, expected):
    assert aspects(left, right) == expected.split()


Ok, Err = (make_dataclass(name, ["value"]) for name in ("Ok", "Err"))
Ok.__module__ = Err.__module__ = __name__


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (namedtuple("Point", "x y")(1, 2), namedtuple("Point", "y x")(1, 2), "value"),
        (namedtuple("Point", "x y")(1, 2), (1, 2), ""),
        (OrderedDict(a=1, b=2), OrderedDict(b=2, a=1), "value"),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, ""),
        (Ok(1), Err(1), "type"),
        (Ok(1), make_dataclass("Ok", ["value"])(1), ""),
        (make_dataclass("Row", "ab")(1, 2), make_dataclass("Row", "a")(1), "value"),
        ([1], iter([1]), "type"),
        (1.0, numpy.ones(3), "shape"),
        (iter(range(2 * MAX_ITEMS)), iter(range(MAX_ITEMS)), "value"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_holds_the_values_counts(left, right, expected):
    assert aspects(left, right) == expected.split()


def test_a_mismatch_says_where_it_lies():
    [found] = mismatches({"rows": [0, numpy.int64([1, 2, 3])]}, {"rows": [0, numpy.int64([1, 5, 3])]})
    assert (found.part, found.keys, found.positions) == (THE_RESULT, ("'rows'", 1), [1])
    assert found.elements_at(1) == (2, 5)


@pytest.mark.parametrize("dtype", ["float16", "float64", "complex64", "int8", "bool"])
def test_a_large_array_is_compared_to_its_end(dtype):
    wrong = numpy.zeros(3 * MAX_ITEMS, dtype)
    wrong[-1] = 1
    [found] = mismatches(numpy.zeros_like(wrong), wrong)
    assert found.positions == [wrong.size - 1]


def test_endless_iterators_differ_or_are_too_large_and_never_agree():
    [found] = mismatches(itertools.count(), itertools.count())
    assert (found.aspect, found.reason.kind) == (UNKNOWN, TOO_LARGE)
    assert "value" in aspects(itertools.count(), itertools.chain([0, 0], itertools.count(2)))


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (raised(KeyError), raised(KeyError), []),
        (raised(LookupError), raised(KeyError), []),
        (raised(KeyError), raised(LookupError), ["error"]),
        (raised(KeyError), returned(None), ["status"]),
        (returned(None), raised(KeyError), ["status"]),
    ],
)
def test_the_right_twin_s_error_has_to_reach_the_left_one_s_handlers(left, right, expected):
    assert [found.aspect for found in Comparator().outcomes(left, right)] == expected


def test_a_stated_tolerance_is_all_the_slack_there_is():
    assert mismatches(1.0, 1.01, tolerance=Precision(0.02, 0)) == []
    [found] = mismatches(1.0, 1.03, tolerance=Precision(0.02, 0))
    assert not found.may_be_rounding
    assert mismatches(1.0, 1.03)[0].may_be_rounding


def test_the_sign_of_a_zero_counts_only_on_request():
    assert mismatches(0.0, -0.0) == []
    assert [found.positions for found in mismatches(0.0, -0.0, minds_signed_zeros=True)] == [[0]]
