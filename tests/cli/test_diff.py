import json
import os
import pty
import subprocess

import pytest

from tests.support import COMMAND, REPOSITORY

TWINS = """
class Left:
    def shared(self): ...

    @staticmethod
    def colour(): ...
class Right:
    def shared(self): ...
"""
ALIKE = "class Left: ...\nclass Right: ...\n"


def test_a_clean_run_is_one_line(project):
    project.pair(ALIKE)
    done = project.run("diff", exits=0)
    assert (len(done.stdout.splitlines()), done.stderr) == (1, "")


def test_a_finding_says_what_where_and_the_way_out(project):
    project.pair(TWINS, "labels: {left: eager, right: static}")
    report = project.run("diff", exits=1).stdout
    assert "only-left: on eager, missing from static\n  colour  twins.py:5\n" in report
    assert "attrcheck allow allowlists/pair.yaml colour --no-reason" in report
    assert "\x1b" not in report


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["allowlists"],
        ["allowlists/pair.yaml", "./allowlists/"],
        ["twins.Left", "twins:Right"],
        ["twins.Left", "twins.Right", "--allowlist", "allowlists/pair.yaml"],
    ],
)
def test_each_form(project, arguments):
    project.pair(TWINS)
    assert project.failing(*arguments, exits=1) == ["only-left colour"]


def test_two_packages_are_targets_though_they_are_folders(project):
    project.write("old/__init__.py", "def gone(): ...")
    project.write("new/__init__.py", "")
    assert project.failing("old", "new") == ["only-left gone"]


def test_json_has_the_contract_s_fields(project):
    project.pair(TWINS)
    report = json.loads(project.run("diff", "--format", "json").stdout)
    [pair] = report.pop("pairs")
    assert report == {"version": 1, "ok": False}
    assert list(pair) == ["left", "right", "allowlist", "error", "counts", "findings", "uncompared", "members"]
    shared = pair["counts"]["shared"]
    assert pair["counts"] == {
        "left": shared + 1,
        "right": shared,
        "shared": shared,
        "compared": {"names": shared + 1, "signatures": shared},
    }
    [finding] = pair["findings"]
    assert finding | {"message": ""} == {
        "rule": "only-left",
        "severity": "fails",
        "member": "colour",
        "parameter": None,
        "message": "",
        "allowed": False,
        "reason": None,
        "file": "twins.py",
        "line": 5,
    }


def test_other_pairs_are_still_checked(project):
    project.pair(TWINS)
    project.write("allowlists/broken.yml", "left: [")
    project.write("allowlists/missing.yaml", "left: twins.Left\nright: twins.Rihgt")
    done = project.run("diff", "--format", "json", exits=2)
    broken, missing, checked = json.loads(done.stdout)["pairs"]
    assert broken["error"].startswith("allowlists/broken.yml:")
    assert "Did you mean 'Right'?" in missing["error"]
    assert len(checked["findings"]) == 1
    assert done.stderr.count("error: ") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["diff"], "no allow-list"),
        (["diff", "absent.yaml"], "absent.yaml: cannot be read"),
        (["diff", "twins.Left"], "give two"),
        (["diff", "twins.Left", "twins.py/Right"], "not a target"),
        (["diff", "twins.Left", "absent.Right"], "--python"),
        (["diff", "twins.Left", "twins.Left.shared"], "class or a module"),
        (["diff", "twins.Left", "twins.Right", "--python", "nowhere"], "no Python interpreter"),
        (["diff", "twins.Left", "twins.Right", "--path", "nowhere"], "does not exist"),
        (["diff", "twins.Left", "twins.Right", "--checks", "name"], "Did you mean 'names'"),
        (["diff", "twins.Left", "twins.Right", "--checks", "behavior"], "needs a probe"),
        (["diff", "twins.Left", "twins.Right", "--output", "twins.py/report"], "cannot be written"),
        (["diff", "twins.Left", "twins.Right", "--also", "pdf=x"], "FORMAT=FILE"),
        (["diff", "twins.Left", "twins.Right", "--output", "twins.py"], "input of this run"),
        (["dif"], "Did you mean 'diff'"),
        (["explain", "only-lft"], "Did you mean 'only-left'"),
    ],
)
def test_a_bad_call(project, arguments, message):
    project.write("twins.py", TWINS)
    assert message in project.run(*arguments, exits=2).stderr


def test_options_override_keys(project):
    project.write("src/twins.py", TWINS)
    project.write("allowlists/p.yaml", "left: twins.Right\nright: twins.Left\npath: src\ndirection: left-to-right")
    assert project.failing() == []
    assert project.failing("--direction", "both") == ["only-right colour"]
    assert "--direction both --no-reason" in project.run("diff", "--direction", "both").stdout


def test_reports_go_to_files(project):
    project.pair(TWINS)
    assert (
        project.run("diff", "--format", "json", "--output", "out/r.json", "--also", "text=r.txt", exits=1).stdout == ""
    )
    assert json.loads(project.read("out/r.json"))["ok"] is False
    assert "colour" in project.read("r.txt")
    assert "input of this run" in project.run("diff", "--output", "allowlists/pair.yaml", exits=2).stderr


def test_verbose_lists_the_allowed_and_the_uncompared(project):
    source = TWINS.replace("shared(self)", "shared(self, *args, **kwargs)", 1)
    project.pair(source, "allow: {only-left: {names: colour, reason: No paint.}}")
    report = project.run("diff", "-v", exits=0).stdout
    assert "No paint.\n    colour" in report
    assert "hide what it accepts\n    shared" in report


@pytest.mark.tools
def test_python_3_9_with_nothing_installed(project):
    overloads = "    @overload\n    def shared(self, x: int): ...\n    @overload\n    def shared(self, x: str): ...\n"
    project.pair(
        "import importlib.util, sys\nfrom typing import overload\n"
        "assert sys.version_info[:2] == (3, 9) and not any(map(importlib.util.find_spec, ['click', 'attrcheck']))\n"
        f"class Left:\n{overloads}    def shared(self, x): ...\n    def todo(self): raise NotImplementedError\n"
        "    def __init__(self): self.size = 0\n"
        "class Right:\n    def shared(self, x: int): ...\n    def todo(self): return 1\n"
    )
    found = project.failing("--python", REPOSITORY / ".tools")
    assert found == ["only-left size", "overload shared", "placeholder todo"]


def test_an_ascii_locale(project):
    project.pair("class Left:\n    größe = 1\nclass Right: ...\n", "labels: {left: für}")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "gr\\xf6\\xdfe" in project.run("diff", exits=1, env=ascii_only).stdout
    project.run("allow", "allowlists/pair.yaml", "--reason", "Size.", exits=0, env=ascii_only)
    project.run("diff", "-v", exits=0, env=ascii_only)


def test_a_closed_pipe_keeps_the_exit_code(project):
    project.pair(ALIKE)
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "diff"], cwd=project.root, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def on_terminal(project, **variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "NO_COLOR": "", **variables}
    with subprocess.Popen([*COMMAND, "diff"], cwd=project.root, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, pytest.raises(OSError):
            while True:
                shown += terminal.read(4096)
    return shown.decode()


def test_a_terminal_gets_a_spinner_and_colour(project):
    project.pair("import time; time.sleep(0.3)" + TWINS)
    shown = on_terminal(project)
    assert "Importing twins" in shown
    assert "\x1b[1;31monly-left" in shown
    assert "\x1b" not in on_terminal(project, NO_COLOR="1").partition("twins.Left")[2]


def test_version_help_and_completion(project):
    assert project.run("--version", exits=0).stdout.startswith("attrcheck 0.")
    for command in ("diff", "init", "allow", "prune", "sync", "snapshot", "explain"):
        assert f"  attrcheck {command} " in project.run(command, "--help", exits=0).stdout
    completing = {"_ATTRCHECK_COMPLETE": "bash_complete", "COMP_WORDS": "attrcheck explain only", "COMP_CWORD": "2"}
    assert project.run(env=completing).stdout.split() == ["plain,only-left", "plain,only-right"]
