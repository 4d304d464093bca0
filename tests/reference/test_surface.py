"""The twins and `functional` offer one API."""

import inspect
import runpy
from itertools import permutations
from pathlib import Path

import pytest

from attrcheck import reference as ref
from tests.reference.twins import counting, metadata_of

TWINS = [ref.Tensor, ref.Value, ref.ShardedTensor]
ARGUMENTS = {
    **dict.fromkeys(["add", "sub", "mul", "div"], (4,)),
    **dict.fromkeys(["size", "stride"], ("C",)),
    **dict.fromkeys(["sum", "mean"], ("N", True)),
    "matmul": (counting(3),),
    "reshape": (3, 2),
    "transpose": (0, 1),
    "to": ("cpu:1", ref.int8),
}
PRIMITIVES = {"add", "sub", "mul", "div", "matmul", "neg", "abs", "exp", "sum", "mean"}
PRIMITIVES |= {"reshape", "transpose", "contiguous", "clone", "to"}


def parameters(function):
    return list(inspect.signature(function).parameters.values())[1:]


def test_no_twin_subclasses_another():
    assert not any(issubclass(*pair) for pair in permutations(TWINS, 2))


@pytest.mark.parametrize("twin", TWINS)
def test_a_deleted_primitive_is_gone(monkeypatch, twin):
    for name in PRIMITIVES:
        monkeypatch.delattr(twin, name)
    assert PRIMITIVES.isdisjoint(dir(twin))


@pytest.mark.parametrize("name", ref.functional.__all__)
def test_signatures_agree(name):
    signatures = [inspect.signature(getattr(twin, name)) for twin in TWINS]
    assert signatures[0] == signatures[1] == signatures[2]
    assert parameters(getattr(ref.functional, name)) == parameters(getattr(ref.Tensor, name))


@pytest.mark.parametrize("name", ref.functional.__all__)
def test_a_function_does_what_the_method_does(make, name):
    source, arguments = counting(2, 3, names=("N", "C")) - 2, ARGUMENTS.get(name, ())
    expected = getattr(source, name)(*arguments)
    result = getattr(ref.functional, name)(make.convert(source), *arguments)
    if isinstance(expected, ref.Tensor):
        assert (metadata_of(result), make.values(result)) == (metadata_of(expected), expected.tolist())
    else:
        assert result == expected


def test_functions_take_a_number_or_an_eager_tensor_first(make):
    assert make.values(ref.functional.sub(5, make([1, 2]))) == [4, 3]
    assert make.values(ref.functional.div(ref.tensor(4), make([1, 2]))) == [4, 2]
    with pytest.raises(TypeError, match="int and int"):
        ref.functional.add(1, 2)


def test_the_example_runs(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "reference_tensor.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines()[-3:] == [
        "eager   [4.5, 6.0]",
        "graph   [4.5, 6.0]",
        "sharded [4.5, 6.0]",
    ]
