"""Differences that are easy to pass, and agreements that are easy to doubt."""

import os

import pytest

from tests.behaviour.twins import BASE, methods, set_up
from tests.support import failing, uncompared

NUMPY = "import numpy, uuid, tempfile" + BASE
DIFFER = {
    "mask": ("numpy.float32([-1e9, *self._items])", "numpy.float32([-1e9, *self._items[::-1]])", "result"),
    "scalar": ("numpy.float32(1)", "numpy.float64(1)", "result"),
    "uncalled": ("1", "self.mask", "result"),
    "an_object": ("[1]", "object()", "result"),
    "itself": ("1", "self", "result"),
    "random_on_right": ("1.0", "random.random()", "result"),
    "random_on_left": ("random.random()", "1.0", "result"),
    "rarely_otherwise": ("0", "int(random.random() < 0.5)", "result"),
    "beside_an_id": ("{'id': uuid.uuid4().hex, 'n': 1}", "{'id': uuid.uuid4().hex, 'n': 2}", "result"),
    "random_shape": ("numpy.random.rand(2)", "numpy.random.rand(3)", "result"),
    "rounded": ("round(2.5)*1.0", "math.floor(2.5 + 0.5)*1.0", "result"),
    "dies": ("[][0]", "os.abort()", "crash"),
    "broader_error": ("[][0]", "exec('raise LookupError')", "error"),
    "__str__": ("str(self._items)", "'anything'", "result"),
}
AGREE = {
    "summed": ("sum([sum(self._items) / 60, 0.2, -sum(self._items) / 60 - 0.2, 0.1, -0.1])", "0.0"),
    "half": ("numpy.float16(1)", "numpy.float16(1.001)"),
    "with_an_id": ("[uuid.uuid4().hex, len(self._items)]", "[uuid.uuid4().hex, len(self._items)]"),
    "narrower_error": ("self._items or exec('raise LookupError')", "self._items or [][0]"),
    "own_error": ("self._items or exec('raise LeftError')", "self._items or exec('raise RightError')"),
}


def returning(cases, side):
    return methods(**{name: f"return {each[side]}" for name, each in cases.items()})


def agreeing(pair):
    return {each["name"] for each in pair["members"] if each["status"] == "agrees"}


def test_what_differs_and_what_agrees(project):
    cases, base = DIFFER | AGREE, NUMPY + "class LeftError(Exception): ...\nclass RightError(Exception): ..."
    set_up(project, returning(cases, 0), returning(cases, 1), base=base)
    pair = project.report()
    assert set(failing(pair)) == {f"{each[2]} {name}" for name, each in DIFFER.items()}
    assert agreeing(pair) >= set(AGREE)
    assert uncompared(pair) == {}


def test_a_lost_await(project):
    left = "def g(self): return 1\ndef f(self): return self.g()"
    set_up(project, left, left.replace("def", "async def"))
    assert project.failing("--async-side", "right") == ["result f"]


def test_cancellation_and_jumps_in_a_sample_s_own_floats(project):
    left = methods(total="return sum(self._items)", nearest="return [round(each, 0) for each in self._items]")
    right = methods(total="return math.fsum(self._items)", nearest="return [(each + 0.5) // 1 for each in self._items]")
    set_up(project, left, right, "SAMPLES = [[1000.1, 2000.2, -3000.3], [1e9, 2.5]]")
    pair = project.report()
    assert (failing(pair), "total" in agreeing(pair)) == (["result nearest"], True)


def test_a_nan_that_overflow_leaves_on_the_left_twin_is_no_answer(project):
    gap = "self._items[0] * self._items[0] - self._items[1] * self._items[1]"
    factored = "(self._items[0] - self._items[1]) * (self._items[0] + self._items[1])"
    cases = {"mended": (gap, factored), "broken": (factored, gap), "capped": ("math.inf", "1e308")}
    set_up(project, returning(cases, 0), returning(cases, 1), "SAMPLES = [[1e200, 1e200]]")
    pair = project.report()
    assert (set(failing(pair)), "mended" in agreeing(pair)) == ({"result broken", "result capped"}, True)


@pytest.mark.parametrize(
    ("other", "left", "right"), [("0.5", "0.333333", "0.5"), ("0.3333334", "0.3333333333333333", "0.3333334")]
)
def test_an_item_past_those_shown_has_the_digits_that_tell_it_apart(project, other, left, right):
    set_up(project, methods(f="return [0.0] * 9 + [1 / 3]"), methods(f=f"return [0.0] * 9 + [{other}]"))
    [way] = project.report()["findings"][0]["ways"]
    assert [way[side].partition("with [9] = ")[2] for side in ("left", "right")] == [left, right]


def test_the_probe_s_own_tolerance(project):
    set_up(project, methods(a="return 1.0", b="return 1.0"), methods(a="return 1.01", b="return 1.01"))
    project.write("probe.py", project.read("probe.py") + "TOLERANCE = {'a*': (0.02, 0)}")
    assert project.failing() == ["result b"]


def test_an_allowed_dtype_hides_no_value(project):
    left = methods(f="return numpy.float32([1, 2])")
    set_up(project, left, left.replace("32", "64"), base=NUMPY)
    project.run("allow", "allowlists/pair.yaml", "--reason", "It is wider.", exits=0)
    project.run("lock", exits=0)
    set_up(project, left, left.replace("32", "64").replace("2]", "3]"), base=NUMPY)
    project.write("allowlists/pair.yaml", project.read("allowlists/pair.yaml") + "\nallow: {result: f}")
    assert project.report(exits=1)["findings"][0]["changed"]


@pytest.mark.parametrize("path", ["'a'", "os.path.expanduser('~/a')", "tempfile.gettempdir() + '/a'"])
def test_neither_twin_sees_the_other_s_files_or_the_user_s_home(project, tmp_path, path):
    load = methods(load=f"return os.path.exists({path})") + "\n"
    set_up(project, load + methods(save=f"open({path}, 'w').close()"), load + methods(save="pass"), base=NUMPY)
    (tmp_path / "a").write_text("Precious.")
    assert project.failing(env={"HOME": str(tmp_path)}) == ["result load"]
    assert (tmp_path / "a").read_text() == "Precious."


def test_files_from_start_are_there_for_every_run(project):
    body = methods(take="return os.remove('seed') or 1")
    set_up(project, body, body.replace("1", "2"), "def start(): open('seed', 'w').close()")
    assert project.failing() == ["result take"]


@pytest.mark.parametrize("settle", ["def settle(result): ...", "def settle(result): return 0"])
def test_a_settle_that_loses_results_is_an_error(project, settle):
    set_up(project, methods(f="return 1"), methods(f="return 2"), settle)
    assert "probe.py:" in project.run("diff", exits=2).stderr


def test_huge_results_cost_no_other_scenario(project):
    left = "def f(self, n: int): return list(range(20_000)) if n > 0 else n"
    set_up(project, left, left.replace("else n", "else n - (n == -7)"))
    assert project.failing() == ["result f"]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("def f(self, low=0, high=9): return low, high", "def f(self, *a, low=0, high=9): return (low, *a, high)[:2]"),
        ("def f(self, n: int): return n", "def f(self, *a, **k): return a[0] if a else -k['n']"),
    ],
)
def test_a_parameter_goes_by_position_and_by_keyword(project, left, right):
    set_up(project, left, right)
    assert "result f" in project.failing()


def test_every_flag_literal_and_stated_value_is_tried_whatever_the_budget(project):
    letters = ", ".join(map(repr, "abcdefgh"))
    body = f"def f(self, n: int, mode: typing.Literal[{letters}] = 'a', fast=False, *, how=None):\n    "
    body += "print(mode, fast, how, file=open(__file__ + '.log', 'a'))"
    set_up(project, body, body, "SCENARIOS = 1\nARGUMENTS = {'how': ['floor', 'trunc']}")
    project.write("twins.py", project.read("twins.py").replace("'.log'", "'.' + type(self).__name__"))
    project.run("diff", exits=0)
    assert {*"abcdefgh", "True", "False", "floor", "trunc"} <= set(project.read("twins.py.Right").split())


@pytest.mark.parametrize("fork", ["", "FORK = False"])
def test_what_one_member_does_to_the_process_blames_no_other(project, fork):
    left = methods(a="return 1", b="return 0")
    right = methods(a="SEEN.append(1); return 1", b="return len(SEEN)")
    set_up(project, left, right, fork, base=BASE + "SEEN = []")
    pair = project.report(exits=0)
    assert agreeing(pair) >= {"a", "b"}


@pytest.mark.posix
def test_what_one_member_does_to_the_process_excuses_no_other(project):
    right = methods(a="SEEN.append(1); return 1", b="return SEEN[0]")
    set_up(project, methods(a="return 1", b="return 1"), right, base=BASE + "SEEN = []")
    assert project.failing() == ["raises b"]


@pytest.mark.parametrize("fork", ["", "FORK = False"])
def test_no_call_is_reported_that_differs_only_after_another_example(project, fork):
    # It is random, so it starts no chain. The cache keeps the first length that the process asked for.
    body = "def draw(self, n: typing.Literal[1, 2, 3]): return numpy.random.rand({})"
    set_up(project, body.format("n"), body.format("CACHE.setdefault(0, n)"), fork, base=NUMPY + "CACHE = {}")
    project.write("twins.py", project.read("twins.py") + "Base.size = lambda self: len(self._items)")
    assert "draw" in uncompared(project.report(exits=0))


def test_a_task_or_a_future_that_is_only_held_is_not_awaited(project):
    base = "import asyncio\nclass Base:\n    def __init__(self, items): self._items, self._held = items, None\n"
    held = {"task": "asyncio.create_task(asyncio.sleep(999))", "future": "asyncio.get_running_loop().create_future()"}
    right = methods(**{name: f"self._held = {value}" for name, value in held.items()}, size="return len(self._items)")
    left = methods(**dict.fromkeys(held, "self._held = object()"), size="return len(self._items)")
    set_up(project, left, right, settings="timeout: 3", base=base)
    assert "size" in agreeing(project.report("--async-side", "right", exits=0))


@pytest.mark.parametrize("sample", ["PATH", "[PATH]", "{'at': PATH}", "pathlib.Path(PATH)", "PATH.encode()"])
def test_a_sample_s_own_path_is_no_guess(project, tmp_path, sample):
    body = f"def f(self, target): return {str(tmp_path)!r} in repr(target) and open(__file__ + '.seen', 'w').close()"
    base = BASE.replace("iter(self._items)", "iter([self._items])")
    set_up(project, body, body, f"import pathlib\nPATH = {str(tmp_path / 'db')!r}\nSAMPLES = [{sample}]", base=base)
    assert "f" in agreeing(project.report(exits=0))
    assert not os.path.exists(project.root / "twins.py.seen")


def test_a_member_s_own_calls_depend_on_no_other(project):
    body = "def f(self, a: int, b: str = ''): print(self._items, a, repr(b), file=open(__file__ + '.log', 'a'))"
    logs = []
    for others in ("", "\ndef a(self, n: int): return n + 1\ndef z(self): return 2"):
        set_up(project, body + others, body + others)
        project.run("diff", "--member", "f", exits=0) if not others else project.run("diff", exits=0)
        logs.append(set(project.read("twins.py.log").splitlines()))
        os.remove(project.root / "twins.py.log")
    assert len(logs[0]) > 50
    assert logs[0] <= logs[1]


def test_an_array_s_equality_is_compared_though_it_takes_anything(project):
    source = "import numpy\nclass Twin(numpy.ndarray):\n    def __eq__(self, other): return self.base != other"
    project.write("twin.py", source)
    taken = "from attrcheck.probes.numpy_like import *\nfrom twin import Twin"
    project.write("probe.py", f"{taken}\ndef right(sample): return left(sample).view(Twin)")
    [finding, *_] = project.report("numpy.ndarray", "twin.Twin", "--probe=probe", "--member=__eq__")["findings"]
    assert finding["call"].startswith(("x.__eq__(y)", "x.__eq__(2)"))
