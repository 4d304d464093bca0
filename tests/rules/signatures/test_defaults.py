import pytest

from tests.rules.pairs import both_ways, method, module

HELPERS = """
import dataclasses, enum, fractions, json, pickle, threading
import numpy

class Missing: pass
class _Unset: pass
class _Absent: pass
class Only(enum.Enum): ONE = 1
class Mode(enum.Enum): FAST, SAFE = 1, 2
class Linear:
    def delay(self): ...
class Jitter:
    def delay(self): ...
class Timeout:
    def __init__(self, seconds): self.seconds = seconds
class Slotted:
    __slots__ = ("seconds",)
    def __init__(self, seconds): self.seconds = seconds
class NoValue:
    def __repr__(self): return "<no value>"
class Unprintable:
    def __repr__(self): raise RuntimeError
"""
SHARED = vars(module(HELPERS))


def compare(left, right, helpers=(SHARED, SHARED)):
    twins = [
        module(f"class Twin:\n    {method('a=' + text)}", **given).Twin
        for text, given in zip((left, right), helpers, strict=True)
    ]
    return both_ways(*twins)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("0", "0.0"),
        ("0.5", "fractions.Fraction(1, 2)"),
        ("3", "numpy.int64(3)"),
        ("True", "numpy.True_"),
        ("__import__('time').time()", "__import__('time').time()"),
        ("float('nan')", "float('nan')"),
        ("{'a': 1, 'b': (2,)}", "{'b': (2.0,), 'a': 1}"),
        ("{'a', 'b'}", "frozenset('ba')"),
        ("object()", "object()"),
        ("object()", "Missing()"),
        ("_Unset", "_Absent"),
        ("Only.ONE", "dataclasses.MISSING"),
        ("Timeout(5)", "Timeout(5.0)"),
        ("Linear()", "Linear()"),
        ("lambda x: x + 1", "lambda x: x + 1"),
        ("NoValue()", "NoValue()"),
        ("...", "..."),
        ("json.dumps", "json.dumps"),
    ],
)
def test_equal_defaults_are_quiet(left, right):
    assert compare(left, right) == []


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("0", "None"),
        ("0", "False"),
        ("1.0", "True"),
        ("(0, 1)", "(False, 1)"),
        ("Timeout(1)", "Timeout(True)"),
        ("1", "'1'"),
        ("'a'", "b'a'"),
        ("(1, 2)", "(2, 1)"),
        ("2**70", "2**70 + 1"),
        ("object()", "None"),
        ("Mode.FAST", "Mode.SAFE"),
        ("Linear", "Jitter"),
        ("Linear()", "Jitter()"),
        ("Timeout(5)", "Timeout(6)"),
        ("Slotted(5)", "Slotted(6)"),
        ("json.dumps", "pickle.dumps"),
        ("'x' * 500", "'x' * 501"),
    ],
)
def test_other_defaults_differ(left, right):
    assert compare(left, right) == ["parameter-default f(a)"]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("NoValue()", "False"),
        ("lambda x: x + 1", "lambda x: x + 2"),
        ("threading.Lock()", "threading.Lock()"),
        ("Unprintable()", "1"),
    ],
)
def test_defaults_that_cannot_be_read_are_uncompared(left, right):
    assert compare(left, right) == ["uncompared f"]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("Mode.FAST", "Mode.FAST", []),
        ("Timeout(5)", "Timeout(5)", []),
        ("Timeout(5)", "Timeout(6)", ["uncompared f"]),
        ("Linear", "Linear", ["uncompared f"]),
    ],
)
def test_twins_with_their_own_copies_of_a_helper(left, right, expected):
    assert compare(left, right, (SHARED, vars(module(HELPERS)))) == expected
