"""The comparator against PyTorch's own yardstick, and against sums that only round otherwise."""

import random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from attrcheck.worker.execute import floats
from tests.worker.execute.test_compare import aspects

TOLERANCES = {torch.float16: 1e-3, torch.bfloat16: 1.6e-2, torch.float32: 1.3e-6, torch.float64: 1e-7}
ATOL = {torch.float64: 1e-7}
NUMBERS = st.floats(-6e4, 6e4) | st.sampled_from([0.0, 1e-9, -1e9, float("inf"), float("nan")])
ERRORS = st.just(0.0) | st.floats(-9, 1).map(lambda power: 10**power)


@settings(max_examples=1500)
@given(st.sampled_from(list(TOLERANCES)), st.lists(st.tuples(NUMBERS, ERRORS, ERRORS), min_size=1, max_size=4))
def test_nothing_is_accepted_that_assert_close_clearly_rejects(dtype, items):
    left = torch.tensor([number for number, _, _ in items], dtype=dtype)
    right = torch.tensor([number * (1 + share) + gap for number, share, gap in items], dtype=dtype)
    if aspects(left, right) == []:
        torch.testing.assert_close(
            right, left, rtol=2 * TOLERANCES[dtype], atol=2 * ATOL.get(dtype, 1e-5), equal_nan=True
        )


SUMS = """
import math, random, numpy

def total(numbers):
    found = numbers[:0].sum()
    for each in numbers:
        found = found + each
    return found

class Left:
    def __init__(self, sample): self.numbers = numpy.array(sample[1], sample[0])
    def reversed(self): return total(self.numbers)
    shuffled = pairwise = exact = rescaled = reversed

class Right(Left):
    def reversed(self): return total(self.numbers[::-1])
    def shuffled(self): return total(numpy.random.default_rng(0).permutation(self.numbers))
    def pairwise(self): return self.numbers.sum()
    def exact(self): return self.numbers.dtype.type(math.fsum(self.numbers.tolist()))
    def rescaled(self): return total(self.numbers) * self.numbers.dtype.type(1.05)

left, right = Left, Right
"""


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_no_reordered_sum_is_rejected_and_a_rescaled_one_is(project, dtype):
    draws, samples = random.Random(dtype), []
    for _ in range(150):
        numbers = [draws.uniform(-1, 1) * 10 ** draws.uniform(-2, 2) for _ in range(draws.choice([2, 3, 8, 40]))]
        samples.append((dtype, numbers + [-sum(numbers)] * draws.randrange(2)))
    project.pair(f"{SUMS}SCENARIOS = 300\nSAMPLES = {samples}", "checks: behaviour\nbehaviour: {probe: twins}")
    pair = project.report()
    assert [each["member"] for each in pair["findings"]] == ["rescaled"]
    judged = {each["name"]: (each["status"], each["scenarios"] >= 150) for each in pair["members"]}
    assert {judged[name] for name in ("reversed", "shuffled", "pairwise", "exact")} == {("agrees", True)}


def test_a_result_that_is_magnified_rounding_alone_says_nothing():
    def slack(single, nudged, far, double):
        return floats.slack(floats.Evidence(single, [nudged], [far], double), floats.SINGLE)

    # The gradient of a singular matrix's pseudo-inverse, whose smallest singular value is rounding.
    assert slack(1.5e14, nudged=3e12, far=2e11, double=0.03) == float("inf")
    # A jump, as of `round`, is the same in double precision. A dtype's largest number is not moved by a nudge.
    assert slack(0.0, nudged=1.0, far=1.0, double=0.0) < 1
    assert slack(3.4e38, nudged=3.4e38, far=3.4e38, double=1.7e308) == 0
    # What a sum that cancels leaves is small, and so is its slack.
    assert slack(1e-7, nudged=2e-6, far=3e-5, double=0.0) < 1e-5
