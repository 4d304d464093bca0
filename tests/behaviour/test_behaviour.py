import os
import signal
import subprocess
import textwrap

import pytest

from tests.behaviour.twins import BASE, methods, set_up
from tests.support import COMMAND, eventually, failing, is_running, uncompared


def test_each_rule_and_its_near_misses(project):
    both = {"refuses": "raise KeyError", "noisy": "return random.random()", "coin": "return random.random() < 0.5"}
    left = methods(
        **both,
        **dict.fromkeys(["fails", "dies", "exits", "stalls", "wrong"], "return 1"),
        on_empty="return len(self._items)",
        reverse="self._items.reverse()",
        close="return [0.1 + 0.2, math.nan, {1: {2, 3}}]",
        endless="return itertools.count()",
        lazy="return [1, 2]",
        opaque="return object()",
        zebra="return 1",
    )
    right = methods(
        **both,
        fails="raise RuntimeError('not here')",
        dies="ctypes.string_at(0)",
        exits="os._exit(3)",
        stalls="time.sleep(600)",
        wrong="return 2",
        on_empty="return self._items.index(self._items[-1]) + 1",
        reverse="pass",
        close="return [0.3, math.nan, {1: {3, 2}}]",
        endless="return itertools.count()",
        lazy="yield from (1, 2)",
        opaque="return object()",
        zebra="return 3 - 2",
    )
    set_up(project, left, right, "def start(): random.seed(1)", settings="timeout: 2")
    pair = project.report(exits=1)
    assert failing(pair) == [
        *("raises fails", "raises on_empty", "result lazy", "result reverse", "result wrong"),
        *("crash dies", "crash exits", "hang stalls"),
    ]
    messages = {each["member"]: each["message"] for each in pair["findings"]}
    assert messages["fails"] == "x.fails() with x = [3, 1, 2]: left returns 1; right raises RuntimeError: not here"
    whys = uncompared(pair)
    assert set(whys) == {"refuses", "noisy", "opaque", "coin", "endless"}
    assert "varies" in whys["noisy"]
    assert pair["counts"]["compared"]["behaviour"] + len(whys) == len(left.splitlines()) + len(["__init__", "__iter__"])


def test_arguments_come_from_signatures_and_tables(project):
    left = """
        def join(self, other): return list(self) + list(other)
        def scale(self, by): return [item * by for item in self._items] if isinstance(by, int) else 1 / 0
        def top(self, *, dim=0): return dim
        def fetch(self, key): return {"k": 1}[key]
        def merge(self, others): return len(others[0]._items)
    """
    right = (
        left.replace("list(other)", "list(other)[:1]").replace("item * by", "item + by").replace("dim\n", "abs(dim)\n")
    )
    right = right.replace('"k": 1', '"k": 2').replace("len(others", "-len(others")
    tables = 'ARGUMENTS = {"dim": [0, -1]}\nCALLS = {"fetch": [("k",)], "merge": [([left],)]}'
    set_up(project, left, right, tables)
    calls = [finding["call"].split(" with")[0] for finding in project.report()["findings"]]
    assert calls == ["x.fetch('k')", "x.join(y)", "x.merge([y])", "x.scale(2)", "x.top(dim=-1)"]


def test_async_twins_with_renames_and_set_up(project):
    right = """
        async def total(self, axis=0):
            await asyncio.sleep(0)
            return sum(self._items) + axis
        async def rows(self):
            for item in self._items: yield item
        async def aclose(self): return "shut"
    """
    left = """
        def sum(self, dim=0): return sum(self._items) + dim
        def rows(self): return iter(self._items)
        def close(self): ...
    """
    probe = """
        ARGUMENTS = {"dim": [1]}
        OPEN = []
        async def right(sample):
            assert not OPEN or len(OPEN) == 1
            OPEN.append(1)
            yield Right(sample)
            OPEN.pop()
    """
    set_up(project, left, right, probe)
    project.write(
        "allowlists/pair.yaml",
        project.read("allowlists/pair.yaml") + '\nasync-side: right\nrename: {"sum(dim)": "total(axis)"}',
    )
    pair = project.report()
    assert failing(pair) == ["result close"]
    assert not {"sum", "rows"} & set(uncompared(pair))


def test_arrays_compare_by_shape_dtype_and_values(project):
    left = methods(**dict.fromkeys(["same", "shape", "dtype", "values"], "return numpy.float32([[1, numpy.nan]])"))
    right = methods(
        same="return numpy.float32([[1.000001, numpy.nan]])",
        shape="return numpy.float32([1, numpy.nan])",
        dtype="return numpy.float64([[1, numpy.nan]])",
        values="return numpy.float32([[1, 0]])",
    )
    set_up(project, left, right, base="import numpy" + BASE)
    assert project.failing() == ["result dtype", "result shape", "result values"]


def test_state_is_seen_through_like_attributes_or_said_to_be_unseen(project):
    base = "class Base:\n    def __init__(self, items): self._items = items\n"
    set_up(project, methods(clear="self._items.clear()"), methods(clear="pass"), base=base)
    assert project.failing() == ["result clear"]
    lazy = "def __init__(self, items): self._items, self._steps = items, []\n" + methods(clear="self._steps.append(0)")
    set_up(project, methods(clear="self._items.clear()"), lazy, base=base)
    pair = project.report(exits=0)
    assert "settle" in uncompared(pair)["__init__"]


def test_skip_is_never_touched_and_calls_run_in_a_scratch_folder(project):
    body = methods(drop_all="os.remove(__file__)", save="open('litter', 'w').close()")
    set_up(project, body, body + "\n", 'SKIP = {"drop_*": "Deletes data."}')
    assert "Deletes data." in uncompared(project.report(exits=0))["drop_all"]
    assert {"twins.py", "litter"} & set(os.listdir(project.root)) == {"twins.py"}


def test_left_to_right_ignores_what_fails_on_the_left(project):
    set_up(project, methods(a="raise KeyError", b="return 1"), methods(a="return 1", b="raise KeyError"))
    assert project.failing("--direction", "left-to-right") == ["raises b"]


def test_the_text_report_groups_by_cause(project):
    names = [f"m{number}" for number in range(60)]
    refusals = {name: f"raise RuntimeError(\"'{name}' is not supported\")" for name in names}
    set_up(project, methods(**dict.fromkeys(names, "return 1")), methods(**refusals))
    lines = project.run("diff", exits=1).stdout.splitlines()
    assert (len(lines) < len(names) / 2, sum("| left" in line for line in lines)) == (True, 1)
    assert ", 60 differ, " in lines[-1]


@pytest.mark.parametrize("fork", [False, True])
def test_ranks_that_fail_or_disagree_never_deadlock(project, fork):
    right = """
        def lonely(self):
            if RANK: raise RuntimeError("rank 1 gives up")
            time.sleep(600)
        def split(self): return RANK
        def mortal(self):
            if RANK: os.abort()
            time.sleep(600)
        def zebra(self): return 0
    """
    left = methods(**dict.fromkeys(["lonely", "split", "mortal", "zebra"], "return 0"))
    probe = """
        def start():
            folder = os.environ["ATTRCHECK_RENDEZVOUS"]
            open(os.path.join(folder, str(RANK)), "x").close()
            while len(os.listdir(folder)) < int(os.environ["WORLD_SIZE"]): time.sleep(0.01)
    """
    base = BASE + "RANK = int(os.environ.get('RANK', 0))"
    set_up(project, left, right, f"{textwrap.dedent(probe)}FORK = {fork}", "processes: 2, timeout: 500", base)
    pair = project.report()
    assert failing(pair) == ["raises lonely", "result split", "crash mortal"]
    assert "on rank 1" in pair["findings"][0]["message"]


@pytest.mark.parametrize(
    ("probe", "message"),
    [
        ("del right", "no function `right(sample)`"),
        ("SAMPLES = []", "needs `SAMPLES`"),
        ("def left(sample): return Left([sample[0]])", "`left` failed on SAMPLES[1]: IndexError"),
        ("right = left", "it returned a twins.Left, and the twin is twins.Right"),
        ("def right(sample): os.abort()", "`right` crashed"),
        ("def settle(result): raise KeyError", "`settle` failed"),
        ("def start(): raise OSError('no device')", "no device"),
        ("CALLS = {'f': [1]}", "must be a tuple"),
        ("ARGUMENTS = {'dim': 0}", "must map names to lists"),
        ("SCENARIOS = 0", "must be a whole number"),
        ("TOLERANCE = {'*': 0.1}", "a relative and an absolute tolerance"),
        ("import absent", "no module named 'absent'"),
    ],
)
def test_a_bad_probe(project, probe, message):
    set_up(project, "", "", probe)
    assert message in project.run("diff", exits=2).stderr


def test_a_pair_without_a_probe_is_uncompared_beside_one_that_has(project):
    set_up(project, "", "")
    project.write("allowlists/z.yaml", "left: twins.Left\nright: twins.Right\nallow: {raises: f}")
    assert "0 agree, 0 differ" in project.run("diff", "--checks", "behaviour", exits=0).stdout.splitlines()[1]


@pytest.mark.parametrize("fork", [False, True])
def test_ctrl_c_leaves_no_process_or_file(project, tmp_path, fork):
    stall = f"open({str(project.root / 'pid')!r} + os.environ['RANK'], 'w').write(str(os.getpid())); time.sleep(600)"
    set_up(project, methods(stall=stall), methods(stall="pass"), f"FORK = {fork}", "processes: 2, timeout: 500")
    (tmp_path / "temp").mkdir()
    pids = [project.root / f"pid{rank}" for rank in range(2)]
    with subprocess.Popen(
        [*COMMAND, "diff"], cwd=project.root, env={**os.environ, "TMPDIR": str(tmp_path / "temp")}
    ) as checker:
        assert eventually(lambda: all(pid.exists() and pid.read_text() for pid in pids))
        checker.send_signal(signal.SIGINT)
        assert checker.wait(60) == 130
    assert not any(is_running(int(pid.read_text())) for pid in pids)
    assert list((tmp_path / "temp").iterdir()) == []


STORE = "class Base:\n    name = 'db'\n    def __init__(self, items): self._items = items\n"


def test_a_call_whose_effect_cannot_be_seen_does_not_agree(project):
    other = "def __init__(self, items): self._rows = items\n" + methods(clear="pass")
    set_up(project, methods(clear="self._items.clear()"), other, base=STORE)
    assert "no effect" in uncompared(project.report(exits=0))["clear"]


def test_a_part_of_the_state_that_always_differs_hides_no_other(project):
    base = "import uuid\nclass Base:\n    def __init__(self, items): self.items, self.id = items, uuid.uuid4().hex\n"
    settle = "def settle(result): return vars(result)"
    set_up(
        project,
        methods(clear="self.items.clear()", one="return 1"),
        methods(clear="pass", one="return 2"),
        settle,
        base=base,
    )
    assert project.failing() == ["result clear", "result one"]


def test_member_narrows_the_report_and_not_the_judgement(project):
    set_up(
        project,
        methods(clear="self._items.clear()"),
        "def __init__(self, items): self._items, self._more = items, 0\n" + methods(clear="pass"),
    )
    assert project.failing("--member", "clear") == ["result clear"]


def test_a_list_against_a_container_of_its_own(project):
    project.write("probe.py", "import collections\nSAMPLES = [[3, 1, 2]]\nleft, right = list, collections.UserList")
    project.write("p.yaml", "left: builtins.list\nright: collections.UserList\nbehaviour: {probe: probe}")
    assert project.failing("p.yaml", "--checks", "behaviour") == []


def test_skip_holds_when_an_instance_is_read(project):
    body = "shape, dtype = (1,), 'int'\n" + methods(tolist="os.abort()", __next__="os.abort()")
    set_up(project, body, body, "SKIP = ['tolist', '__next__']")
    assert project.failing() == []
    set_up(project, body, body, "SKIP = ['to_list']")
    assert "'tolist' would be called" in project.run("diff", exits=2).stderr


def test_an_error_that_comes_and_goes_is_a_finding_on_one_twin_alone(project):
    body = "turns = itertools.count()\n" + methods(flaky="return 1 / (next(self.turns) % 3 > 0)")
    set_up(project, methods(flaky="return 1.0"), body)
    assert "not every time" in project.report(exits=1)["findings"][0]["message"]
    body = methods(flaky="return 1 / (random.random() < 0.5)")
    set_up(project, body, body)
    assert "varies" in uncompared(project.report(exits=0))["flaky"]


def test_a_teardown_that_trips_over_a_call_costs_nothing(project):
    probe = "def left(sample):\n    twin = Left(sample)\n    yield twin\n    len(twin._items)"
    set_up(
        project,
        methods(close="self._items = None", one="return 1"),
        methods(close="self._items = None", one="return 2"),
        probe,
    )
    assert project.failing() == ["result one"]


def test_the_async_side_has_a_running_loop_and_managers_are_entered(project):
    left = "def soon(self): return 1\n@contextlib.contextmanager\ndef scope(self): yield 1"
    right = """
        def soon(self): return asyncio.create_task(asyncio.sleep(0, 1))
        @contextlib.asynccontextmanager
        async def scope(self): yield 2
    """
    set_up(project, left, right, base="import contextlib" + BASE)
    assert project.failing("--async-side", "right") == ["result scope"]


@pytest.mark.slow
def test_what_calls_leave_behind_is_collected(project):
    base = """
import weakref
alive = weakref.WeakSet()
class Base:
    def __init__(self, items):
        self._cycle = [self, *([] for _ in range(100))]
        alive.add(self)
        open(__file__ + '.alive', 'a').write(f'{len(alive)} ')
"""
    bodies = methods(**{f"member{number}": "return 1" for number in range(200)})
    set_up(project, bodies, bodies, base=base)
    project.report(exits=0)
    counts = [*map(int, project.read("twins.py.alive").split())]
    assert max(counts) < len(counts) / 3


@pytest.mark.slow
def test_with_fork_a_restart_imports_nothing_and_keeps_nothing(project):
    base = BASE + "SPOILT = []\nif 'RANK' in os.environ: open(__file__ + '.imports', 'a').write('x')"
    fatal = {
        "a_crash": "SPOILT.append(1); ctypes.string_at(0)",
        "b_hang": "SPOILT.append(1); time.sleep(600)",
        "c_exit": "os._exit(3)",
    }
    left = methods(**dict.fromkeys(fatal, "return 0"), z="return 0")
    set_up(project, left, methods(**fatal, z="return len(SPOILT)"), "FORK = True", "timeout: 2", base)
    pair = project.report()
    assert failing(pair) == ["crash a_crash", "crash c_exit", "hang b_hang"]
    assert "segmentation fault" in pair["findings"][0]["message"]
    assert project.read("twins.py.imports") == "x"


def test_with_fork_a_call_that_kills_the_forking_process_too_costs_only_that_call(project):
    left, right = methods(a="return 0", z="return 0"), methods(a="os.killpg(0, 9)", z="return 1")
    set_up(project, left, right, "FORK = True")
    assert project.failing() == ["result z", "crash a"]


def test_calls_that_kill_both_twins_do_not_hide_the_safe_ones(project):
    member = "def scale(self, by: int, plus: int): return by * {} if by < 1 and plus < 1 else os.abort()"
    set_up(project, member.format(2), member.format(3))
    assert failing(project.report()) == ["result scale"]
