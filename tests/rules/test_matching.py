"""Which member answers to which: rename, async-side, and a module against a class."""

import random

import pytest

from attrcheck import checker
from attrcheck.formats import wording
from attrcheck.model.pair import Pair
from attrcheck.model.surface import Member
from attrcheck.rules.signatures import awaitable
from tests.rules.pairs import both_ways, check, method, mirrored, module, outcome, surface, twin


def test_renamed_members_are_compared_under_the_left_name():
    left, right = method("a", "tensor_sum") + "\ntensor_only = 1", method("a, b=1", "sum")
    assert outcome(left, right, rename={"tensor_*": "*"}) == [
        "only-left tensor_only",
        "parameter-only-right tensor_sum(b)",
    ]


def test_a_member_keeps_its_own_name_where_the_renamed_one_is_absent():
    assert outcome("get_size = 1", "get_size = 1", rename={"get_*": "*"}) == []


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("dim", "axis", []),
        ("dim", "dim", []),
        ("dim=0", "axis=1", ["parameter-default f(dim)"]),
        ("dim, x", "x, axis", ["parameter-order f(dim)"]),
        ("dim, axis", "dim, axis", []),
        ("axis", "dim", ["parameter-only-left f(axis)", "parameter-only-right f(dim)"]),
    ],
)
def test_renamed_parameters(left, right, expected):
    assert outcome(method(left), method(right), rename={"*(dim)": "*(axis)"}) == expected


def test_a_parameter_is_renamed_only_in_the_members_named():
    left, right = (method(name) + "\n" + method(name, "g") for name in ("dim", "axis"))
    found = outcome(left, right, rename={"f(dim)": "f(axis)"})
    assert found == ["parameter-only-left g(dim)", "parameter-only-right g(axis)"]


SYNC = """
def get(self, key): return 1
def close(self): return 1
def __enter__(self): return self
def __exit__(self, kind, error, traceback): return None
def __iter__(self): return self
def __next__(self): return 1
"""
ASYNC = """
async def get(self, key): return 1
async def aclose(self): return 1
async def __aenter__(self): return self
async def __aexit__(self, *details): return None
def __aiter__(self): return self
async def __anext__(self): return 1
"""


@pytest.mark.parametrize("kept", ["", "async def close(self): return 1", "def __enter__(self): raise TypeError"])
def test_the_async_side_has_its_own_spellings(kept):
    assert outcome(SYNC, ASYNC + kept, async_side="right") == []
    assert outcome(ASYNC + kept, SYNC, async_side="left") == []


@pytest.mark.parametrize(
    ("kept", "expected"),
    [
        ("async def close(self, wait): return 1", ["parameter-only-right close(wait)"]),
        ("@property\ndef close(self): return 1", ["kind close"]),
        ("def __iter__(self, step): return self", ["parameter-only-right __iter__(step)"]),
        ("def close(self, wait): raise TypeError('use aclose')", []),
        ("__iter__ = None", []),
    ],
)
def test_a_plain_spelling_that_the_async_side_keeps_is_compared_too(kept, expected):
    assert outcome(SYNC, ASYNC + kept, async_side="right") == expected
    assert outcome(ASYNC + kept, SYNC, async_side="left") == mirrored(expected)


def test_a_difference_in_both_spellings_is_one_finding_that_shows_both():
    right = "async def aclose(self): return 1\nasync def close(self): return 1"
    result = check(method("wait=0", "close"), right, async_side="right")
    [finding] = result.findings
    assert wording.details(result, finding)[1:] == [
        "left: close(wait=0)",
        "right: async aclose()",
        "right: async close()",
    ]


@pytest.mark.parametrize("name", ["close", "aclose"])
def test_either_spelling_can_stop_being_awaitable(name):
    right = ASYNC + "async def close(self): return 1"
    locked = awaitable.members(check(SYNC, right, async_side="right").twins)
    changed = check(SYNC, right.replace(f"async def {name}(", f"def {name}("), async_side="right").twins
    assert [each.member for each in awaitable.lost(changed, locked)] == ["close"]
    assert awaitable.lost(changed, awaitable.members(changed)) == []


def test_async_spellings_differ_without_an_async_side():
    assert {"only-left close", "only-right aclose", "async get"} < set(both_ways(SYNC, ASYNC))


def test_the_async_side_excuses_nothing_else():
    assert outcome(SYNC, ASYNC.replace("aclose(self", "aclose(self, wait"), async_side="right") == [
        "parameter-only-right close(wait)"
    ]
    assert outcome("async def f(self): ...", "def f(self): ...", async_side="right") == ["async f"]
    assert outcome("", "async def aclose(self): ...", async_side="right") == ["only-right aclose"]


def test_the_async_side_has_its_own_helpers_as_defaults():
    left = twin(method("pool=Pool, queue=queue.Queue"), "import queue\nclass Pool: pass")
    right = twin(method("pool=AsyncPool, queue=asyncio.Queue"), "import asyncio\nclass AsyncPool: pass")
    assert outcome(left, right, async_side="right") == []
    assert outcome(left, right) == ["parameter-default f(pool)", "parameter-default f(queue)"]


@pytest.mark.parametrize(
    ("function", "body", "expected"),
    [
        ("def f(tensor, dim=0): ...", method("dim=0"), []),
        ("def f(tensor, /, dim): ...", method("dim"), []),
        ("def f(tensor, dim): ...", method(""), ["parameter-only-left f(dim)"]),
        ("def f(size): ...", "@staticmethod\ndef f(size): ...", []),
        ("def f(size): ...", "@classmethod\ndef f(cls, size): ...", []),
        ("def f(): ...", method(""), ["kind f"]),
        ("def f(key, default=0): ...", method("key, default=0"), []),
        ("def f(key, default=0): ...", method("key"), ["parameter-only-left f(default)"]),
        ("def f(timeout=5): ...", method(""), ["parameter-only-left f(timeout)"]),
        ("def f(path: str): ...", method(""), ["parameter-only-left f(path)"]),
        ("def f(x, y, /): ...", method("x, /"), []),
        ("def f(): ...\ndef g(key): ...", method("") + "\n" + method("key", "g"), []),
        ("def f(url): ...\ndef g(key): ...", method("") + "\n" + method("key", "g"), ["parameter-only-left f(url)"]),
        ("def f(x): ...\ndef g(x, key): ...", method("") + "\n" + method("key", "g"), []),
        ("def f(tensor): ...", "@property\ndef f(self): ...", ["kind f"]),
        ("class _A:\n    def f(self, dim): ...\nf = _A().f", method("dim"), []),
        ("class _A:\n    def f(self, dim): ...\nf = _A().f", method(""), ["parameter-only-left f(dim)"]),
    ],
)
def test_a_module_against_a_class(function, body, expected):
    assert both_ways(module(function), body) == expected


def test_a_module_of_bound_methods_agrees_with_their_class():
    assert [each for each in outcome(random, random.Random) if not each.startswith(("only", "uncompared"))] == []


def test_two_modules_have_no_receivers():
    assert both_ways(module("def f(a): ..."), module("def f(): ...")) == ["parameter-only-left f(a)"]


def test_what_a_newer_python_adds_to_object_is_no_finding():
    older = surface("")
    newer = older._replace(members={**older.members, "__novelty__": Member("method", "builtins.object")})
    assert checker.check_surfaces(Pair("older", "newer"), older, newer, checker.Settings()).findings == ()


def test_members_can_be_selected():
    assert outcome("ab = ac = b = 1", "", members=("a?",)) == ["only-left ab", "only-left ac"]


QUERIES = """
def get(self, key): ...
async def aget(self, key): ...
def add(self, size=None): ...
async def aadd(self, size=2000): ...
def annotate(self): ...
def filter(self): ...
async def awatch(self): ...
def __iter__(self): ...
def __aiter__(self): ...
def __len__(self): ...
"""


def test_a_rename_divides_the_members_of_one_target():
    queries = twin(QUERIES)
    assert outcome(queries, queries, rename={"*": "a*"}, async_side="right") == [
        "parameter-default add(size)",
        "only-left annotate",
        "only-left filter",
        "only-right awatch",
    ]


def test_a_member_that_no_rename_of_one_target_speaks_of_is_left_out():
    both = twin("def get_sync(self, a): ...\ndef get_async(self): ...\ndef put_async(self): ...\ndef other(self): ...")
    found = outcome(both, both, rename={"*_sync": "*_async"})
    assert found == ["only-right put_async", "parameter-only-left get_sync(a)"]
