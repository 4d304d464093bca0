import subprocess
import sys

import pytest

import attrcheck
from tests.discovery import sdk


def twins():
    class Left:
        def extra(self): ...
        def shared(self, a): ...

    class Right:
        def shared(self): ...

    return Left, Right


def test_classes_defined_inside_a_test():
    report = attrcheck.diff(*twins())
    assert not report.ok
    assert [(each.rule, each.member, each.parameter) for each in report.findings] == [
        ("only-left", "extra", None),
        ("parameter-only-left", "shared", "a"),
    ]
    assert report.findings[0].file.endswith("test_api.py")
    assert (
        len(attrcheck.diff(*twins(), checks="names").findings)
        == len(attrcheck.diff(*twins(), checks=["signatures"]).findings)
        == 1
    )


def test_assert_in_sync(tmp_path):
    with pytest.raises(AssertionError, match="only-left: on left, missing from right"):
        attrcheck.assert_in_sync(*twins())
    (tmp_path / "pair.yaml").write_text("allow: {only-left: extra, parameter-only-left: shared}")
    attrcheck.assert_in_sync(*twins(), allowlist=tmp_path / "pair.yaml")


def test_a_string_means_what_import_would_find(project, monkeypatch):
    project.write("elsewhere.py", "class Right:\n    def shared(self, a): ...")
    monkeypatch.syspath_prepend(project.root)
    assert [each.member for each in attrcheck.diff(twins()[0], "elsewhere.Right").findings] == ["extra"]
    assert "elsewhere" not in sys.modules


@pytest.mark.parametrize("target", ["absent.Twin", 3])
def test_a_pair_that_cannot_be_checked_raises(target):
    with pytest.raises(attrcheck.CheckError):
        attrcheck.diff(int, target)


def run_pytest(project, *arguments, folder="."):
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    return subprocess.run(command, cwd=project.root / folder, capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [[], ["tests"], ["tests", "allowlists"]])
def test_the_plugin_collects_each_allow_list_once(project, arguments):
    project.pair("class Left:\n    extra = 1\nclass Right: ...")
    project.write("allowlists/same.yml", "left: twins.Left\nright: twins.Left")
    project.write("tests/test_own.py", "def test_own(): pass")
    project.write("mkdocs.yml", "site_name: Docs")
    shown = run_pytest(project, "--attrcheck", *arguments).stdout
    assert "1 failed, 2 passed" in shown
    assert "extra  twins.py:2" in shown


def test_the_plugin_does_not_pass_with_nothing_to_check(project):
    assert "no allow-list" in run_pytest(project, "--attrcheck").stderr


def test_the_plugin_loads_nothing_unless_asked(project):
    project.pair("raise SystemExit")
    loaded = "{name for name in sys.modules if name.startswith('attrcheck')}"
    project.write(
        "test_own.py", f"import sys\ndef test_own(): assert {loaded} == {{'attrcheck', 'attrcheck.pytest_plugin'}}"
    )
    assert "1 passed" in run_pytest(project).stdout


@pytest.fixture
def drifted(project):
    project.write("src/twins.py", "class Left:\n    extra = 1\nclass Right: ...")
    project.write("allowlists/pair.yaml", "left: twins.Left\nright: twins.Right\npath: src")
    project.write("tests/test_own.py", "def test_own(): pass")
    project.write("pytest.ini", "[pytest]\ntestpaths = tests")
    return project


def test_the_plugin_checks_the_root_s_folder_beside_another_of_that_name(drifted):
    drifted.write("tests/allowlists/same.yaml", "left: json\nright: json")
    assert "1 failed, 2 passed" in run_pytest(drifted, "--attrcheck").stdout


def test_the_plugin_counts_from_pytest_s_root(drifted):
    shown = run_pytest(drifted, "--attrcheck", folder="tests").stdout
    assert ("1 failed, 1 passed" in shown, "extra  src/twins.py:2" in shown) == (True, True)


@pytest.mark.parametrize(
    "option",
    ["--ignore=allowlists", "--ignore=allowlists/pair.yaml", "--ignore-glob=*.yaml", "--deselect=allowlists", "-kown"],
)
def test_the_plugin_leaves_out_what_pytest_is_told_to(drifted, option):
    done = run_pytest(drifted, "--attrcheck", option)
    assert (done.returncode, "1 passed" in done.stdout) == (0, True)


def test_the_plugin_checks_a_whole_package(project):
    sdk.write(project, {"m": sdk.twins("Fine") + sdk.twins("Runs", right="...")})
    shown = run_pytest(project, "--attrcheck").stdout
    assert ("1 failed" in shown, "Runs.get" in shown) == (True, True)
