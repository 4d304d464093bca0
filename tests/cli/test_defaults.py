"""What runs when nothing is asked for, and what happens in bare surroundings."""

import signal
import subprocess
import sys

import pytest

from tests.support import COMMAND, eventually

TWINS = """
class Left:
    def __init__(self, items): self._items = items
    def mean(self): return sum(self._items) / len(self._items)
class Right(Left):
    def mean(self): raise KeyError(self._items[0]) if self._items else 0
SAMPLES = [[1, 2]]
left, right = Left, Right
"""
PROBED = "behaviour: {probe: twins}\n"


def test_a_list_that_names_a_probe_runs_it_unless_checks_leave_it_out(project):
    project.pair(TWINS, PROBED)
    assert "checked names, signatures, behaviour" in project.run("diff", exits=1).stdout
    assert project.run("diff", "--checks", "names", exits=0).stdout.endswith("checked names\n")
    project.pair(TWINS, PROBED + "checks: [names]")
    assert project.run("diff", exits=0).stdout.endswith("checked names\n")
    assert "raises mean" in project.failing("--probe", "twins")


@pytest.mark.parametrize("name", ["markdown", "github", "sarif", "html", "table"])
def test_every_summary_names_the_checks(project, name):
    project.pair(TWINS)
    assert "names, types" in project.run("diff", "--checks", "names,types", "--format", name).stdout


def test_init_keeps_a_probe_out_of_the_checks_if_asked_to(project):
    project.write("twins.py", TWINS)
    project.run("init", "twins.Left", "twins.Right", "--probe", "twins", "--checks", "names,signatures", "-o", "a.yaml")
    assert list(project.report("a.yaml")["counts"]["compared"]) == ["names", "signatures"]


@pytest.mark.parametrize("members", [["meen"], ["mean", "meen"], ["x*"]])
def test_a_member_that_matches_nothing_is_an_error(project, members):
    project.pair(TWINS)
    error = project.run("diff", *(f"--member={each}" for each in members), exits=2).stderr
    assert f"--member {members[-1]} matches no member" in error


def test_a_member_that_is_left_out_is_not_taken_for_a_typo(project):
    project.pair("class Left: size: int = 0\nclass Right: size = 0")
    error = project.run("diff", "--member=__annotations__", exits=2).stderr
    assert "leaves that name out" in error
    assert "Did you mean" not in error


def test_a_probe_that_gets_no_result_is_an_error(project):
    project.pair(
        TWINS.replace("[[1, 2]]", "[None]").replace("raise KeyError(self._items[0])", "raise TypeError"), PROBED
    )
    assert "no result that could differ" in project.run("diff", exits=2).stderr


@pytest.mark.posix
def test_with_no_home_folder_there_is_no_cache(project, monkeypatch):
    project.pair("class Left: ...\nclass Right: ...")
    for name in ("HOME", "ATTRCHECK_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    project.write("site/sitecustomize.py", "import pwd\npwd.getpwuid = {}.__getitem__")
    project.run("diff", exits=0, env={"PYTHONPATH": str(project.root / "site")})
    assert not (project.root / "~").exists()


@pytest.mark.posix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGTERM"])
def test_a_signal_that_the_caller_ignores_stays_ignored(project, name):
    number = getattr(signal, name)
    waits = "import os, time\nopen('started', 'w')\nwhile not os.path.exists('go'): time.sleep(0.02)\n"
    project.pair(waits + "class Left: ...\nclass Right: ...")
    run = subprocess.Popen(
        [*COMMAND, "diff"], cwd=project.root, preexec_fn=lambda: signal.signal(number, signal.SIG_IGN)
    )
    assert eventually((project.root / "started").exists)
    run.send_signal(number)
    project.write("go", "")
    assert run.wait() == 0


@pytest.mark.posix
@pytest.mark.parametrize("module", ["attrcheck.cli", "attrcheck.rules.catalogue", "click"])
def test_ctrl_c_while_the_program_loads(project, module):
    program = f"""
import signal, sys
sys.addaudithook(lambda event, about: event == "import" and about[0] == {module!r} and signal.raise_signal(2))
from attrcheck.__main__ import main
main()"""
    done = subprocess.run([sys.executable, "-c", program, "explain"], cwd=project.root, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
