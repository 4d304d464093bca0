import subprocess
import sys

import pytest

from tests.behaviour.cases import CASES
from tests.behaviour.twins import BASE, methods, set_up, write_twins

LIST = "allowlists/pair.yaml"


def run_script(project):
    # With -S there are no installed packages, and so no attrcheck.
    done = subprocess.run(
        [sys.executable, "-S", "show.py"], cwd=project.root, capture_output=True, text=True, timeout=120
    )
    assert done.stderr == ""
    return done


def check_script(project, member, repaired, base=BASE):
    project.run("repro", LIST, member, "-o", "show.py", exits=0)
    shown = run_script(project)
    assert (shown.returncode, shown.stdout.splitlines()[-1]) == (1, "The twins differ.")
    write_twins(project, *repaired, base)
    assert run_script(project).returncode == 0
    return shown.stdout


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_script_fails_until_the_twins_agree(project, case):
    set_up(project, case.source, case.source.replace(case.old, case.new), case.probe)
    check_script(project, case.finding.split()[1], (case.source, case.source))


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
    assert "right gives 1" in check_script(project, "f", (left, left), base)


def test_a_hang(project):
    left = methods(f="return 0")
    set_up(project, left, methods(f="time.sleep(600)"), "SAMPLES = [[]]", "timeout: 2")
    assert "still running" in check_script(project, "f", (left, left))


def test_private_state_and_hostile_text(project):
    base = "class Base:\n    def __init__(self, items): self._items = items\n"
    left = methods(clear="self._items.clear()")
    set_up(project, left, methods(clear="pass"), "SAMPLES = [['\"\"\"\\n{{ x }}\\'']]", base=base)
    check_script(project, "clear", (left, left), base)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["same"], "agrees in every scenario"), (["sane"], "Did you mean 'same'"), (["f", "-o", "probe.py"], "overwrite")],
)
def test_when_there_is_no_script_to_write(project, arguments, message):
    set_up(project, methods(same="return 1", f="return 1"), methods(same="return 1", f="return 2"))
    assert message in project.run("repro", LIST, *arguments, exits=2).stderr
