"""The rule for floats, from both sides, on PyTorch's own arithmetic."""

import itertools
import random

import pytest
import torch

from attrcheck.worker.execute.compare import Comparator
from attrcheck.worker.execute.rounding import Rounding
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.values import Array
from tests.worker.execute.outcomes import returned

# As in `torch.testing.assert_close`.
RELATIVE = {"float64": 1e-7, "float32": 1.3e-6, "float16": 1e-3, "bfloat16": 1.6e-2}
SEEDS = range(12)
# On positive numbers, none of these magnifies a relative error more than twice.
WELL_CONDITIONED = {
    "copy": torch.clone,
    "sqrt": torch.sqrt,
    "reciprocal": torch.reciprocal,
    "tanh": torch.tanh,
    "sum": torch.sum,
    "square": torch.square,
}
EQUIVALENT = {
    "reversed sum": (lambda x: sum(x), lambda x: sum(x.flip(0))),
    "wider sum": (lambda x: sum(x), lambda x: x.double().sum().to(x.dtype)),
    "mean": (lambda x: sum(x) / 3, lambda x: sum(x / 3)),
    "centred": (lambda x: x - sum(x) / len(x), lambda x: (x.double() - x.double().mean()).to(x.dtype)),
    "factored": (lambda x: x[0] * x[0] - x[1:] * x[1:], lambda x: (x[0] - x[1:]) * (x[0] + x[1:])),
    "softmax": (lambda x: x.exp() / sum(x.exp()), lambda x: x.double().softmax(0).to(x.dtype)),
}


def tensor(array):
    return torch.tensor(array.numbers, dtype=getattr(torch, array.dtype))


def unexplained(left, right, *arrays):
    """Return the mismatches that the rule keeps, between two functions of tensors."""
    scenario = Scenario(arrays)
    rounding = Rounding(
        lambda perturbation: returned(left(*map(tensor, perturbation.of_scenario(scenario).arrays))),
        lambda: returned(left(*(tensor(array).double() for array in arrays))),
        bool,
    )
    outcomes = (returned(twin(*map(tensor, arrays))) for twin in (left, right))
    return rounding.unexplained(Comparator().outcomes(*outcomes))


def drawn(dtype, seed, low, high, length=6):
    source = random.Random(seed)
    return Array.of_rows(dtype, [source.uniform(low, high) for _ in range(length)])


@pytest.mark.parametrize("name", WELL_CONDITIONED)
@pytest.mark.parametrize("dtype", RELATIVE)
def test_four_times_the_tolerance_is_found_in_any_element_whatever_lies_beside_it(dtype, name):
    function, coarse = WELL_CONDITIONED[name], Array.of_rows("bfloat16", [0.3, 1e20])

    def left(x, other):
        return {"result": torch.cat([function(x).reshape(-1), x.new_tensor([6e4])]), "other": other, "fill": 1e20}

    missed = []
    for seed in SEEDS:

        def right(x, other, seed=seed):
            fields = left(x, other)
            fields["result"][0] = fields["result"][0].item() * (1 + (-1) ** seed * 4 * RELATIVE[dtype])
            return fields

        found = unexplained(left, right, drawn(dtype, seed, 0.1, 9), coarse)
        if [(mismatch.keys, mismatch.positions) for mismatch in found] != [(("'result'",), [0])]:
            missed.append(seed)
    assert missed == []


@pytest.mark.parametrize("name", EQUIVALENT)
@pytest.mark.parametrize("dtype", RELATIVE)
def test_a_reordered_or_wider_computation_is_never_found(dtype, name):
    for left, right in itertools.permutations(EQUIVALENT[name]):
        assert [seed for seed in SEEDS if unexplained(left, right, drawn(dtype, seed, -4, 4, 12))] == []


@pytest.mark.parametrize("dtype", RELATIVE)
def test_cancellation_excuses_only_its_own_element(dtype):
    def left(x):
        return torch.stack([x[0] + x[1] + x[2], x[1]])

    def right(x):
        return torch.stack([x[0] + x[2] + x[1], x[1] * 1.1])

    large = 4 / torch.finfo(getattr(torch, dtype)).eps
    [found] = unexplained(left, right, Array.of_rows(dtype, [large, 0.3, -large]))
    assert found.positions == [1]


@pytest.mark.parametrize("dtype", RELATIVE)
def test_an_inner_rounding_that_no_input_moves_is_the_left_twin_s_own_error(dtype):
    def exact(x):
        return (2 * torch.sigmoid(2 * x.double())).to(x.dtype)

    def doubled(x):
        return 2 * exact(x)

    assert [seed for seed in SEEDS if unexplained(lambda x: 1 + x.tanh(), exact, drawn(dtype, seed, -8, -1))] == []
    assert unexplained(lambda x: 1 + x.tanh(), doubled, Array.of_rows(dtype, [-1.0]))


@pytest.mark.parametrize("dtype", RELATIVE)
def test_a_sum_of_jumps_is_no_rounding(dtype):
    for length in range(1, 6):
        halves = Array.of_rows(dtype, [2 * number + 0.5 for number in range(length)])
        assert unexplained(lambda x: x.round().sum(), lambda x: (x + 0.5).floor().sum(), halves), length


@pytest.mark.parametrize("dtype", RELATIVE)
def test_a_jump_is_no_rounding(dtype):
    [found] = unexplained(torch.round, lambda x: (x + 0.5).floor(), Array.of_rows(dtype, [0.5, 1.5, 2.5]))
    assert found.positions == [0, 2]
