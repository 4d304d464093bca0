"""Recording and running programs."""

import tracemalloc

import pytest

from attrcheck import reference as ref
from tests.reference.twins import counting, metadata_of


@pytest.fixture
def program():
    return ref.Program()


def test_a_program_runs_again_on_new_data(program):
    total = (program.input("x", (2, 3), dtype=ref.float32) * 2).sum(0)
    assert repr(total) == "Value(shape=(3,), dtype=float32, device='cpu')"
    assert program.run(total, x=ref.ones(2, 3)).tolist() == [4, 4, 4]
    assert program.run(total, x=counting(2, 3)).tolist() == [6, 10, 14]


def test_several_fetches_need_only_their_own_inputs(program):
    x = program.input("fetch", ())
    program.input("unused", ()).exp()
    square = x * x
    assert [result.item() for result in program.run([square + x, square, x], fetch=ref.tensor(3.0))] == [12, 9, 3]


def test_a_feed_is_brought_to_its_declaration(program):
    x = program.input("x", (3, 2), names=("N", "C"), requires_grad=True)
    fed = program.run(x, x=counting(2, 3, pin_memory=True).transpose(0, 1))
    assert (metadata_of(fed), fed.tolist()) == (metadata_of(x), [[0, 3], [1, 4], [2, 5]])


def test_an_eager_operand_is_captured_as_it_was(program):
    bias = ref.ones(2)
    result = bias + program.input("x", (2,))
    bias[0] = 100
    assert program.run(result, x=ref.ones(2)).tolist() == [2, 2]


def test_a_long_chain_needs_neither_stack_nor_memory(program):
    value, feed = program.input("x", (10_000,)), ref.zeros(10_000)
    for _ in range(1500):
        value = value + 1
    tracemalloc.start()
    try:
        result = program.run(value, x=feed)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert result[0].item() == 1500
    assert peak < 100 * feed.storage().nbytes()


@pytest.mark.parametrize(
    ("feeds", "error", "message"),
    [
        ({}, ValueError, "'x' was not fed"),
        ({"y": ref.ones(2)}, ValueError, "no input named 'y'"),
        ({"x": [1.0, 1.0]}, TypeError, "must be fed a Tensor"),
        ({"x": ref.ones(3)}, RuntimeError, r"shape \(2,\), but was fed \(3,\)"),
        ({"x": ref.ones(2, dtype=ref.int8)}, RuntimeError, "dtype float32, but was fed int8"),
        ({"x": ref.ones(2, device="cpu:1")}, RuntimeError, "device cpu, but was fed cpu:1"),
        ({"x": ref.ones(2, names=["C"])}, RuntimeError, "clash"),
    ],
)
def test_bad_feeds(program, feeds, error, message):
    with pytest.raises(error, match=message):
        program.run(program.input("x", (2,), names=["N"]), **feeds)


def test_programs_do_not_mix(program):
    ours, foreign = program.input("x", ()), ref.Program().input("x", ())
    with pytest.raises(RuntimeError, match="two different programs"):
        ours + foreign
    with pytest.raises(ValueError, match="only values of this program"):
        program.run(foreign)


def test_input_names_are_unique(program):
    program.input("x", ())
    with pytest.raises(ValueError, match="already has an input named 'x'"):
        program.input("x", ())
