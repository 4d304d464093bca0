import os
import shutil

import pytest

from attrcheck import checker
from attrcheck.allowlist import read
from tests.support import REPOSITORY

TWINS = """
class Left:
    def f(self, dim=0): ...
    def g(self, *args, **kwargs): ...
class Right:
    def f(self, axis=0): ...
    def g(self, x): ...
"""
BOTH = ["parameter-only-left f(dim)", "parameter-only-right f(axis)"]


@pytest.mark.parametrize(
    "path", [*(REPOSITORY / "allowlists").glob("*.yaml"), REPOSITORY / "tests/released/v1/allowlist.yaml"]
)
def test_a_kept_allow_list_is_the_one_that_was_read(path):
    checker.read_allowlist(str(path), use_cache=True)
    assert repr(checker.read_allowlist(str(path), use_cache=True)) == repr(read.read(str(path)))


def test_a_repeated_run_loads_neither_yaml_nor_the_rules_and_says_the_same(project):
    project.pair(TWINS)
    runs = [project.run("diff", "-v", exits=1, env={"PYTHONPROFILEIMPORTTIME": "1"}) for _ in range(2)]
    assert [("yaml.reader" in run.stderr, "signatures.parameters" in run.stderr) for run in runs] == [
        (True, True),
        (False, False),
    ]
    assert runs[0].stdout == runs[1].stdout == project.run("diff", "-v", "--no-cache").stdout


def test_each_change_is_seen(project):
    path = project.pair(TWINS, "rename: {'f(dim)': 'f(axes)'}")
    assert project.failing() == project.failing() == BOTH
    before = path.stat()
    path.write_text(path.read_text().replace("axes", "axis"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.failing() == []
    project.write("twins.py", TWINS.replace("axis=0", "axis=1"))
    assert project.failing() == ["parameter-default f(dim)"]
    assert project.failing("--member", "g") == []


def test_a_change_to_attrcheck_s_rules_is_seen(project, tmp_path):
    shutil.copytree(REPOSITORY / "attrcheck", tmp_path / "copy/attrcheck")
    copy = {"PYTHONPATH": str(tmp_path / "copy")}
    project.pair(TWINS)
    assert project.failing(env=copy) == project.failing(env=copy) == BOTH
    with open(tmp_path / "copy/attrcheck/rules/signatures/parameters.py", "a") as stream:
        stream.write("compare = lambda *_: []\n")
    assert project.failing(env=copy) == []
