"""What every twin computes."""

import math
import operator

import numpy as np
import pytest

from attrcheck import reference as ref
from tests.reference.twins import counting

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        (lambda twin: twin + ref.tensor([10, 20]), [[11, 18], [14, 28]]),
        (lambda twin: ref.tensor([[1], [2]]) - twin, [[0, 3], [-2, -6]]),
        (lambda twin: 8 / twin, [[8, -4], [2, 1]]),
        (lambda twin: 1 - twin * 2, [[-1, 5], [-7, -15]]),
        (lambda twin: twin @ twin, [[-7, -18], [36, 56]]),
        (lambda twin: ref.tensor([1.0, 1.0]) @ twin, [5, 6]),
        (lambda twin: -abs(twin), [[-1, -2], [-4, -8]]),
        (lambda twin: (twin * 0).exp(), [[1, 1], [1, 1]]),
        (lambda twin: twin.sum(), 11),
        (lambda twin: twin.mean(0), [2.5, 3]),
        (lambda twin: twin.transpose(0, 1).reshape(-1), [1, 4, -2, 8]),
        (lambda twin: (twin / 3).to(ref.int8), [[0, 0], [1, 2]]),
        (lambda twin: (twin / 3).sum(0, dtype=ref.int32), [1, 2]),
    ],
)
def test_values(make, operation, expected):
    assert make.values(operation(make([[1.0, -2.0], [4.0, 8.0]]))) == expected


@pytest.mark.parametrize("operation", ARITHMETIC)
def test_numpy_scalar_on_the_left_acts_as_a_number(make, operation):
    result = operation(np.float64(6), make([2, 3]))
    assert (result.dtype, make.values(result)) == (ref.float32, [operation(6, 2), operation(6, 3)])


@pytest.mark.parametrize("operation", [*ARITHMETIC, operator.matmul])
@pytest.mark.parametrize("operand", [np.ones(2), [1, 2], "2", None, 1j], ids=lambda operand: type(operand).__name__)
def test_other_operands_are_refused_on_either_side(make, operation, operand):
    twin = make.ones(2)
    for operands in ((twin, operand), (operand, twin)):
        with pytest.raises(TypeError):
            operation(*operands)


def test_overflow_and_division_by_zero_are_quiet(make):
    assert make.values(make([1, -1]) / 0) == [math.inf, -math.inf]
    assert make.values(make([1000.0]).exp()) == make.values(make([1e9]).to(ref.float16)) == [math.inf]
    assert make.values(make([1], dtype=ref.uint8) + 300) == [45]
    assert math.isnan(make.values(make.ones(0).mean()))


def test_narrow_floats_keep_their_precision(make):
    assert make.values(make([0.5], dtype=ref.float16) * 100_000) == [49984]
    assert make.values(make.ones(5000, 2, dtype=ref.float16).sum(0)) == [5000, 5000]


def test_requires_grad_propagates_through_floats(make):
    twin = make.ones(2, 2, requires_grad=True)
    assert (make.ones(2) * twin).sum(0).requires_grad
    assert not twin.to(ref.int32).requires_grad


def test_what_needs_no_work_returns_the_same_object(make):
    twin = make.ones(2, 3)
    assert twin.contiguous() is twin.to(ref.float32) is twin.to("cpu") is twin
    assert twin.to(copy=True) is not twin


def test_to_takes_a_device_a_dtype_or_a_tensor(make):
    twin = make.convert(counting(3))
    for moved in (twin.to("cpu:1", ref.int64), twin.to(ref.tensor(0, device="cpu:1"))):
        assert (moved.device, moved.dtype, make.values(moved)) == (ref.Device("cpu:1"), ref.int64, [0, 1, 2])


@pytest.mark.parametrize(
    ("operation", "error", "message"),
    [
        (lambda twin: twin + ref.ones(2), RuntimeError, "do not broadcast"),
        (lambda twin: twin @ twin, RuntimeError, "cannot be multiplied"),
        (lambda twin: twin @ ref.ones(3, dtype=ref.float64), RuntimeError, "same dtype"),
        (lambda twin: twin @ twin.sum(), RuntimeError, "needs a dimension"),
        (lambda twin: twin @ 2, TypeError, "not a number"),
        (lambda twin: twin.reshape(4, -1), RuntimeError, "invalid for a tensor of 6"),
        (lambda twin: twin.reshape(-1, -1), RuntimeError, "one size may be -1"),
        (lambda twin: twin.sum((0, -2)), RuntimeError, "more than once"),
        (lambda twin: twin.sum(0, 1), TypeError, "keepdim must be a bool"),
        (lambda twin: twin.transpose(0, 2), IndexError, "out of range"),
        (lambda twin: twin.to(ref.int32).mean(), RuntimeError, "floating point"),
        (lambda twin: -twin.to(ref.bool), RuntimeError, "not supported for bool"),
        (lambda twin: twin.to(ref.float64, ref.int8), TypeError, "by keyword"),
    ],
)
def test_errors_come_at_the_call(make, operation, error, message):
    with pytest.raises(error, match=message):
        operation(make.ones(2, 3))
