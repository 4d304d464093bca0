"""No output option replaces a file that is not an earlier output of its kind."""

import os

import pytest

from attrcheck import formats
from attrcheck.cli import destinations
from attrcheck.errors import CheckError

LIST = "allowlists/pair.yaml"
TWINS = """
import helper
open("imported", "w").close()
class Left:
    def f(self): return 1
class Right:
    def f(self): return 2
"""
FILES = {
    "probe.py": "from twins import Left, Right\nSAMPLES = [0]\nleft, right = lambda _: Left(), lambda _: Right()\n",
    "helper.py": "LIMIT = 1\n",
    "pkg/__init__.py": "",
    "tool": "#!/usr/bin/env python\nprint(1)\n",
    "other.yaml": "name: another program's\n",
    "rules.txt": "left: a.A\nright: a.B\n",
    "other.lock": "# Written by attrcheck: how each allowed member differs.\nversion: 1\n",
    "old.json": '{\n "version": 1,\n "target": "a.A",\n "members": {}\n}\n',
    "pyproject.toml": "[project]\n",
}
CHECKS = {
    "report": lambda path: destinations.check_reports([path]),
    "script": destinations.check_script,
    "snapshot": destinations.check_snapshot,
    "list": destinations.check_allowlist,
}


@pytest.fixture
def filled(project):
    project.pair(TWINS, "behaviour: {probe: probe}")
    for name, text in FILES.items():
        project.write(name, text)
    return project


def contents(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


@pytest.mark.posix
@pytest.mark.parametrize("output", CHECKS)
@pytest.mark.parametrize("name", FILES)
def test_a_file_of_another_kind_is_refused_also_through_a_link(filled, name, output):
    (filled.root / "link").symlink_to(name)
    for path in (str(filled.root / name), str(filled.root / "link")):
        if (name, output) in {("old.json", "snapshot"), ("rules.txt", "list")}:
            CHECKS[output](path)
            continue
        with pytest.raises(CheckError, match="overwrite"):
            CHECKS[output](path)


@pytest.mark.parametrize("name", ["probe.py", "helper.py", LIST, "other.lock", "old.json"])
def test_a_hard_link_is_known_by_its_content(filled, name):
    os.link(filled.root / name, filled.root / "report.txt")
    with pytest.raises(CheckError, match="overwrite"):
        destinations.check_reports([str(filled.root / "report.txt")])


@pytest.mark.parametrize(
    "command",
    [
        ["diff", "-o", "probe.py"],
        ["diff", "-o", "fine.txt", "--also", "json=helper.py"],
        ["diff", "-o", "new.txt", "--also", "json=./new.txt"],
        ["diff", "old.json", "twins.Left", "--format", "json", "-o", "old.json"],
        ["repro", LIST, "f", "-o", "helper.py"],
        ["snapshot", "twins.Left", "-o", "package.json"],
        ["init", "twins.Left", "twins.Right", "--force", "-o", "other.yaml"],
    ],
)
def test_a_refusal_comes_before_the_run(filled, command):
    filled.write("package.json", '{"version": "1.0"}')
    before = contents(filled)
    assert "overwrite" in filled.run(*command, exits=2).stderr
    assert contents(filled) == before


def test_no_report_is_written_if_one_would_take_the_place_of_the_lock(filled):
    filled.run("diff", "--checks", "names", "-o", "fine.txt", "--also", "text=allowlists/pair.lock", exits=2)
    assert not (filled.root / "fine.txt").exists()


def test_earlier_outputs_empty_files_and_devices_are_replaced(filled):
    filled.write("show.py", "")
    filled.write("report.text", "Nothing yet.")
    reports = [f"--also={name}=report.{name}" for name in formats.FORMATS]
    for _ in range(2):
        filled.run("diff", "-o", os.devnull, f"--also=json={os.devnull}", *reports, exits=1)
        filled.run("repro", LIST, "f", "-o", "show.py", exits=0)
        filled.run("snapshot", "twins.Left", "-o", "left.json", exits=0)
    filled.write(LIST, "<<<<<<< ours\nleft: twins.Left\n")
    filled.run("init", "twins.Left", "twins.Right", "--force", "-o", LIST, exits=0)
