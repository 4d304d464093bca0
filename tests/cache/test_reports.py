"""A run with no option is answered whole from the cache, until anything behind its report changes."""

import os
import subprocess
import sys

import pytest

from tests.support import COMMAND

TWINS = "import helper\nclass Left:\n    extra = 1\nclass Right: ...\nif helper.name: setattr(Right, helper.name, 1)\n"
ALLOW = "allow: {only-left: extra}"


def run(project, *arguments, **variables):
    """The report, the exit code, and whether the checker was loaded."""
    done = project.run("diff", *arguments, env={"PYTHONPROFILEIMPORTTIME": "1", **variables})
    return done.stdout, done.returncode, "attrcheck.checker" in done.stderr


@pytest.fixture
def passing(project):
    project.write("helper.py", "import os\nname = os.environ.get('NAME')")
    project.pair(TWINS, ALLOW)
    first, again = run(project), run(project)
    assert (first[1:], again) == ((0, True), (first[0], 0, False))
    return project


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("helper.py", "name = 'new'"),
        ("twins.py", TWINS.replace("extra", "other")),
        ("allowlists/pair.yaml", "left: twins.Left\nright: twins.Right"),
        ("allowlists/new.yaml", "left: twins.Right\nright: twins.Left"),
    ],
)
def test_a_changed_file_is_seen_and_a_failing_report_is_kept_too(passing, file, content):
    passing.write(file, content)
    first, again = run(passing), run(passing)
    assert (first[1:], again) == ((1, True), (first[0], 1, False))


def test_a_lock_that_appears_and_a_variable_are_seen(passing):
    assert run(passing, NAME="new")[1] == 1
    assert run(passing)[1] == 0
    passing.write("allowlists/pair.lock", "")
    assert run(passing)[2]


def test_an_error_a_snapshot_and_a_probe_are_never_answered_so(passing):
    passing.run("snapshot", "twins.Left", "-o", "left.json", exits=0)
    passing.write("probe.py", "import twins\nSAMPLES = [0]\nleft = right = lambda _: twins.Right()")
    passing.write("probed.yaml", "left: twins.Right\nright: twins.Right\nchecks: behaviour\nbehaviour: {probe: probe}")
    for arguments in (["left.json", "twins.Left"], ["twins.Left", "absent"], ["probed.yaml"]):
        assert [run(passing, *arguments)[2] for _ in range(2)] == [True, True]


def test_an_interpreter_that_is_now_found_first_is_seen(passing):
    passing.pair(TWINS, ALLOW + "\npython: chosen")
    for folder in ("first", "second"):
        (passing.root / folder).mkdir()
    search = os.pathsep.join(str(passing.root / folder) for folder in ("first", "second"))
    passing.write("second/chosen", f'#!/bin/sh\nexec {sys.executable} "$@"').chmod(0o755)
    assert [run(passing, PATH=search)[1:] for _ in range(2)] == [(0, True), (0, False)]
    passing.write("first/chosen", f'#!/bin/sh\nNAME=new exec {sys.executable} "$@"').chmod(0o755)
    assert run(passing, PATH=search)[1] == 1


def test_an_allow_list_can_be_a_pipe(passing):
    piped = passing.read("allowlists/pair.yaml")
    assert subprocess.run([*COMMAND, "diff", "/dev/stdin"], cwd=passing.root, input=piped, text=True).returncode == 0
