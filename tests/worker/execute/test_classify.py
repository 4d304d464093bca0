"""Whether repeated outcomes agree, differ or are flaky."""

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.worker.execute.classify import classify
from attrcheck.worker.execute.compare import Comparator
from attrcheck.worker.execute.messages import AGREES, DIFFERS, FLAKY, LEFT, RIGHT
from tests.worker.execute.outcomes import raised, returned


def classified(lefts, rights, find=Comparator().outcomes):  # noqa: B008
    """An exception's class stands for a run that raises it."""
    runs = ([raised(run) if isinstance(run, type) else returned(run) for run in side] for side in (lefts, rights))
    return classify(*runs, find)


CASES = {
    "steady and equal": ([1, 1], [1, 1], AGREES),
    "steady and unequal": ([1, 1], [2, 2], DIFFERS),
    "the same error": ([KeyError] * 2, [KeyError] * 2, AGREES),
    "wrong only in a later run": ([1, 1, 1], [1, 1, 2], DIFFERS),
    "raises only in a later run": ([1, 1], [1, KeyError], DIFFERS),
    "random on both": ([1, 2], [3, 4], FLAKY),
    "random on both, and equal by chance": ([1, 2], [1, 2], FLAKY),
    "both raise now and then": ([1, KeyError], [KeyError, 1], FLAKY),
    "random against an error": ([1, 2], [KeyError] * 2, DIFFERS),
    "a random field": ([{"id": 1, "n": 0}, {"id": 2, "n": 0}], [{"id": 3, "n": 0}, {"id": 4, "n": 0}], AGREES),
    "beside a random field": ([{"id": 1, "n": 0}, {"id": 2, "n": 0}], [{"id": 3, "n": 1}, {"id": 4, "n": 1}], DIFFERS),
    "each varies elsewhere": ([[1, 0], [2, 0]], [[1, 0], [1, 5]], DIFFERS),
    "random, in another shape": ([numpy.ones(2), numpy.zeros(2)], [numpy.ones(3), numpy.zeros(3)], DIFFERS),
    "random, in another dtype": (numpy.float32([[1], [2]]), numpy.float64([[3], [4]]), DIFFERS),
    "random lengths": ([[1], [1, 2]], [[5], [5, 6, 7]], FLAKY),
}


@pytest.mark.parametrize("name", CASES)
def test_repeated_outcomes(name):
    lefts, rights, expected = CASES[name]
    assert classified(lefts, rights).status == classified(rights, lefts).status == expected


@pytest.mark.parametrize(
    ("lefts", "rights", "side"), [([1, 2], [1, 1], LEFT), ([1, 1], [1, 2], RIGHT), ([1, 1], [2, 2], None)]
)
def test_it_gives_the_runs_that_differ_and_the_twin_that_varies(lefts, rights, side):
    found = classified(lefts, rights)
    assert {found.left.result, found.right.result} == {1, 2}
    assert found.varies_on(found.mismatches[0]) == side


def test_only_steady_places_are_reported():
    found = classified([[1, 0], [2, 0]], [[3, 1], [4, 1]])
    assert [mismatch.keys for mismatch in found.mismatches] == [(1,)]


def test_an_excused_mismatch_is_no_difference():
    assert classified([1, 1], [2, 2], find=lambda left, right: []).status == AGREES


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, KeyError])] * 2), min_size=1, max_size=4))
def test_single_values_agree_only_if_every_run_is_the_same(rounds):
    lefts, rights = zip(*rounds, strict=True)
    assert (classified(lefts, rights).status == AGREES) == (len({*lefts, *rights}) == 1)
