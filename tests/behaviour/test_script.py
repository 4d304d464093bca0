import shutil
import subprocess
import sys

import pytest

from tests.behaviour.cases import CASES
from tests.behaviour.twins import BASE, methods, set_up, write_twins

LIST = "allowlists/pair.yaml"


def run_script(project):
    # With -S there are no installed packages, and so no attrcheck.
    command = [sys.executable, "-S", "show.py"]
    shutil.rmtree(project.root / "__pycache__", ignore_errors=True)  # It misses an edit within the same second.
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=120)
    assert "Traceback" not in done.stderr, project.read("show.py") + done.stderr
    return done


def check_script(project, member, repaired, base=BASE, *options):
    project.run("repro", LIST, member, "-o", "show.py", *options, exits=0)
    shown = run_script(project)
    assert shown.returncode == 1, project.read("show.py") + shown.stdout
    write_twins(project, *repaired, base)
    fixed = run_script(project)
    assert fixed.returncode == 0, project.read("show.py") + fixed.stdout
    return shown.stdout + shown.stderr


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_script_fails_until_the_twins_agree(project, case):
    set_up(project, case.source, case.source.replace(case.old, case.new), case.probe)
    shown = check_script(project, case.finding.split()[1], (case.source, case.source))
    if not case.finding.startswith("crash"):
        assert [line.partition(":")[0] for line in shown.splitlines()] == ["left", "right"]
        assert len(project.read("show.py").partition("outcomes = []")[2].splitlines()) <= 20


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("{1: 'a'}", "{'1': 'a'}"),
        ("{'k': [(1, 2.5)]}", "{'k': [(1, 2.6)]}"),
        ("{1, 2}", "{1, 3}"),
        ("[math.nan]", "[0.0]"),
        ("math.inf", "1.0"),
        ("(1, 2)", "[1, 2]"),
        ("self", "1"),
        ("1", "self.f"),
        ("1.0", "random.random()"),
        ("iter([1])", "(1 / 0 for _ in 'a')"),
        ("itertools.count()", "itertools.count(0, 2)"),
        ("type(self)([1, 2])", "type(self)([1, 3])"),
        ("decimal.Decimal(1)", "decimal.Decimal(2)"),
    ],
)
def test_a_script_looks_where_the_comparator_did(project, left, right):
    source = methods(f=f"return {left}")
    set_up(project, source, methods(f=f"return {right}"))
    check_script(project, "f", (source, source))


def test_a_script_shows_the_worst_way_or_the_rule_that_is_asked_for(project):
    left = methods(f="return len(self._items)")
    right = methods(f="return self._items[0] + 1")
    set_up(project, left, right)
    assert "right: 4" in check_script(project, "f", (left, left))
    set_up(project, left, right)
    assert "right: IndexError" in check_script(project, "f", (left, left), BASE, "--rule", "raises")


def test_a_script_writes_no_file_of_the_user_s(project):
    load = methods(load="return os.path.exists('a')") + "\n"
    left = load + methods(save="open('a', 'w').close()")
    set_up(project, left, load + methods(save="pass"))
    project.write("a", "Precious.")
    check_script(project, "load", (left, left))
    assert project.read("a") == "Precious."


def test_a_text_may_name_each_twin(project):
    left = methods(__str__="return f'{type(self).__name__}: {self._items}'")
    set_up(project, left, methods(__str__="return 'anything'"))
    check_script(project, "__str__", (left, left))


def test_a_manager_is_entered(project):
    left = "@contextlib.contextmanager\ndef scope(self): yield 1"
    set_up(project, left, left.replace("1", "2"))
    assert "right: 2" in check_script(project, "scope", (left, left))


def test_async_twins_with_renames_teardown_and_the_probe_s_own_values(project):
    left = "def sum(self, dim): return sum(self._items) + dim"
    right = "async def total(self, axis): return sum(self._items) - axis"
    probe = """
        SAMPLES = [[decimal.Decimal(3)]]
        CALLS = {"sum": [{"dim": decimal.Decimal(1)}]}
        async def right(sample): yield Right(sample)
    """
    set_up(project, left, right, probe)
    project.write(LIST, project.read(LIST) + '\nasync-side: right\nrename: {"sum(dim)": "total(axis)"}')
    assert "Decimal('4')" in check_script(project, "sum", (left, right.replace("-", "+")))


def test_a_script_starts_its_own_ranks(project):
    base, left = BASE + "RANK = int(os.environ.get('RANK', 0))", methods(f="return 0")
    set_up(project, left, methods(f="return RANK"), settings="processes: 2", base=base)
    assert "right on rank 1: 1" in check_script(project, "f", (left, left), base)


@pytest.mark.parametrize("stall", ["def f(self): time.sleep(600)", "async def f(self): await asyncio.sleep(600)"])
@pytest.mark.slow
def test_a_hang(project, stall):
    left = methods(f="return 0")
    set_up(project, left, stall, "SAMPLES = [[]]", "timeout: 2")
    assert "Timeout" in check_script(project, "f", (left, stall.partition(":")[0] + ": return 0"))


@pytest.mark.parametrize(
    "lazy",
    [
        "def f(self): yield @",
        "async def f(self): yield @",
        "def f(self): return type('Held', (), {'size': property(lambda _: @)})()",
    ],
)
def test_a_crash_that_waits_until_the_result_is_read(project, lazy):
    left = lazy.replace("@", "0")
    set_up(project, left, lazy.replace("@", "os.abort()"), "SAMPLES = [[]]")
    check_script(project, "f", (left, left), BASE, "--rule", "crash")


def test_a_script_prints_no_warning(project):
    left = methods(f="import warnings; warnings.warn('Old.'); return 0")
    set_up(project, left, methods(f="return 1"))
    assert check_script(project, "f", (left, left)) == "left: 0\nright: 1\n"


def test_private_state_and_hostile_text(project):
    base = "class Base:\n    def __init__(self, items): self._items = items\n"
    left = methods(clear="self._items.clear()")
    set_up(project, left, methods(clear="pass"), "SAMPLES = [['\"\"\"\\n{{ x }}\\'']]", base=base)
    check_script(project, "clear", (left, left), base)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["same"], "agrees in every scenario"),
        (["sane"], "Did you mean 'same'"),
        (["f", "-o", "probe.py"], "overwrite"),
        (["f", "--rule", "raises"], "differs under: result"),
    ],
)
def test_when_there_is_no_script_to_write(project, arguments, message):
    set_up(project, methods(same="return 1", f="return 1"), methods(same="return 1", f="return 2"))
    assert message in project.run("repro", LIST, *arguments, exits=2).stderr


def test_a_script_shows_the_call_that_the_report_led_with(project):
    left, right = methods(f="return [[2], 1]"), methods(f="return [(2,) if len(self._items) > 1 else [2], 0]")
    set_up(project, left, right, "SAMPLES = [[3, 1, 2], [4]]")
    assert project.report()["findings"][0]["call"] == "x.f() with x = [4]"
    assert "x = make([4])" in project.run("repro", LIST, "f", exits=0).stdout
