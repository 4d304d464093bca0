"""Neither probing nor a script costs the user a file, and no process outgrows or outlives its run."""

import os
import subprocess
import sys

import pytest

from tests.behaviour.twins import BASE, methods, set_up
from tests.support import COMMAND, eventually, failing, is_running, uncompared

PATHS = """
import pathlib, shutil, tempfile
HERE = pathlib.Path(__file__).parent
IN_HOME, IN_DATA = pathlib.Path.home() / "store", pathlib.Path(os.environ["XDG_DATA_HOME"], "store")
IN_SHELL = pathlib.Path(os.environ["PWD"], "store")
"""


@pytest.fixture
def stores(project, tmp_path):
    """The user's files, and the environment that leads to them."""
    files = [folder / "store/notes" for folder in (project.root, tmp_path / "home", tmp_path / "data")]
    for file in files:
        file.parent.mkdir(parents=True)
        file.write_text("Precious.")
    yield {"HOME": str(tmp_path / "home"), "XDG_DATA_HOME": str(tmp_path / "data"), "PWD": str(project.root)}
    assert [file.read_text()[:9] for file in files] == ["Precious."] * 3


def run_script(project, variables):
    command, environment = [sys.executable, "show.py"], {**os.environ, **variables}
    return subprocess.run(command, cwd=project.root, env=environment, capture_output=True, text=True)


def test_paths_lead_to_scratch_folders_in_the_check_and_in_its_script(project, stores):
    wipe = "for each in ('store', pathlib.Path.home() / 'store', IN_HOME, IN_DATA, IN_SHELL): shutil.rmtree(each, True)"
    body = f"def clear(self):\n    {wipe}\n    return {{}}"
    set_up(project, body.format(1), body.format(2), base=BASE + PATHS)
    assert project.failing(env=stores) == ["result clear"]
    project.run("repro", "allowlists/pair.yaml", "clear", "-o", "show.py", env=stores, exits=0)
    assert run_script(project, stores).stdout == "left: 1\nright: 2\n"


@pytest.mark.parametrize(
    "harm",
    [
        "shutil.rmtree(HERE / 'store', ignore_errors=True)",
        "(HERE / 'store/notes').unlink()",
        "(HERE / 'store/notes').write_text('')",
        "(HERE / 'store').rename('taken')",
        "open('new', 'w').close(); os.replace('new', HERE / 'store/notes')",
        "print(file=open(HERE / 'store/notes', 'a'), flush=True); os.remove(HERE / 'store/notes')",
    ],
)
def test_a_file_in_the_project_is_never_lost(project, stores, harm):
    body = methods(clear=harm, one="return 1")
    set_up(project, body, body, base=BASE + PATHS)
    assert "outside the scratch folder" in uncompared(project.report(env=stores, exits=0))["clear"]


def test_a_script_guards_a_file_that_was_not_there_when_it_was_written(project, stores):
    body = "def clear(self):\n    shutil.rmtree(HERE / 'later', True)\n    return {}"
    set_up(project, body.format(1), body.format(2), base=BASE + PATHS)
    project.run("repro", "allowlists/pair.yaml", "clear", "-o", "show.py", env=stores, exits=0)
    project.write("later/notes", "Precious.")
    assert "PermissionError" in run_script(project, stores).stdout
    assert project.read("later/notes") == "Precious."


def test_a_file_that_the_probe_makes_may_be_deleted(project):
    probe = (
        "def left(s): return open(HERE + '/db', 'w').write('x') and Left(s)\ndef right(s): return left(s) and Right(s)"
    )
    body = "def drop(self): return os.remove(HERE + '/db') or {}"
    set_up(project, body.format(1), body.format(2), probe, base=BASE + "HERE = os.path.dirname(__file__)")
    assert project.failing() == ["result drop"]


@pytest.mark.slow
def test_a_scenario_that_passes_the_memory_limit_costs_only_itself(project):
    left = "def grow(self, n: typing.Literal[1, 2, 3]): return n"
    right = """
        def grow(self, n: typing.Literal[1, 2, 3]):
            while n == 1:
                HELD.append(__import__("mmap").mmap(-1, 2**28, flags=2) if len(HELD) < 15 else bytearray(2**27))
            return n + (n == 3)
    """
    set_up(project, left, right, "SAMPLES = [[]]", base=BASE + "HELD = []")
    pair = project.report()
    assert failing(pair) == ["raises grow", "result grow"]
    assert "MemoryError" in str(pair["findings"])


@pytest.mark.posix
def test_a_worker_in_a_long_c_call_dies_with_its_parent(project):
    stall = "open(__file__ + '.pid', 'w').write(str(os.getpid())); 9 ** 9 ** 9"
    set_up(project, methods(stall=stall), methods(stall="pass"), "FORK = False", "timeout: 500")
    pid = project.root / "twins.py.pid"
    with subprocess.Popen(
        [*COMMAND, "diff"], cwd=project.root, env={**os.environ, "TMPDIR": str(project.root)}
    ) as checker:
        assert eventually(lambda: pid.exists() and pid.read_text())
        checker.kill()
    assert eventually(lambda: not is_running(pid.read_text()))
