"""Which modules of a package are run."""

import pytest

from tests.discovery import sdk
from tests.discovery.sdk import CLIENT, HEAD, twins
from tests.support import REPOSITORY

RUNS = "open('ran', 'w').close()\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *(
            (name, RUNS + twins("Fake"))
            for name in ("__main__", "cli/__main__", "tests/helpers", "a/test_x", "conftest")
        ),
        *((name, RUNS + twins("Fake")) for name in ("scripts/deploy", "examples/basic", "setup")),
        ("migrate", RUNS),
        ("tool", f"class Job: ...\ndef main(): {RUNS}main()"),
        ("tool", f"import argparse\n{RUNS}options = argparse.ArgumentParser().parse_args()\nclass Job: ..."),
    ],
)
def test_no_test_or_script_is_run(project, name, source):
    sdk.write(project, {"client": CLIENT, name: source})
    assert len(sdk.pairs(project, exits=0)) == 2
    project.run("init", "sdk", "-o", "new.yaml", exits=0)
    assert not (project.root / "ran").exists()


def test_a_script_that_may_hold_twins_is_named_and_a_guarded_one_is_read(project):
    guarded = twins("Tool") + "if __name__ == '__main__':\n    main()"
    sdk.write(project, {"client": CLIENT, "scripts/stored": twins("Script"), "tool": guarded, "tests/t": twins("T")})
    assert sdk.unread(project) == {"sdk.scripts.stored": "looks like a script, and was not run"}
    assert len(sdk.pairs(project)) == 3


def test_a_folder_named_scripts_is_read_if_the_package_or_a_pattern_asks_for_it(project):
    sdk.write(project, {"scripts/stored": twins("Script")}, HEAD.replace("sdk.", "sdk.scripts."))
    assert len(sdk.pairs(project, exits=0)) == 1
    sdk.write(project, {"__init__": "from sdk.scripts import stored"})
    assert (len(sdk.pairs(project, exits=0)), sdk.unread(project)) == (1, {})


@pytest.mark.parametrize(
    ("failure", "why"),
    [
        ("import absent_dependency", "No module named 'absent_dependency'"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit", "sys.exit"),
        ("import os; os.abort()", "killed the process"),
        ("import time; time.sleep(600)", "timed out"),
    ],
)
def test_a_module_that_cannot_be_imported_is_named_and_the_rest_are_checked(project, failure, why):
    sdk.write(project, {"a": twins("A"), "broken": twins("B") + failure, "c": twins("C", right="...")})
    assert why in sdk.unread(project, "--timeout", "3")["sdk.broken"]
    done = project.run("diff", "--timeout", "3", exits=1)
    assert ("sdk.broken" in done.stdout, "C.get" in done.stdout) == (True, True)


@pytest.mark.parametrize("broken", ["sync/b", "aio/b"])
def test_an_unread_module_makes_nothing_unpaired_or_stale(project, broken):
    modules = {"sync/a": "class A: ...", "aio/a": "class AsyncA: ...", "aio/b": "class AsyncB: ..."}
    modules["sync/b"] = "from sdk.sync.a import A\nclass B(A): extra = 1"
    allowlist = 'twins: {"sdk.sync.**.*": "sdk.aio.**.*Async*"}\nallow: {only-left: [B.extra]}'
    sdk.write(project, {**modules, broken: "import optional\n" + modules[broken]}, allowlist)
    assert list(sdk.unread(project, exits=0)) == ["sdk." + broken.replace("/", ".")]
    project.write("optional.py", "")
    assert (len(sdk.pairs(project, exits=0)), sdk.unread(project)) == (2, {})


def test_a_module_that_imports_only_after_another_is_read(project):
    sdk.write(project, {"a": "from sdk.b import B\n" + twins("A"), "b": twins("B") + "from sdk.a import A"})
    assert (len(sdk.pairs(project, exits=0)), sdk.unread(project)) == (2, {})


def test_an_excluded_module_is_not_run(project):
    sdk.write(project, {"client": CLIENT, "heavy/gpu": RUNS + twins("Gpu")}, HEAD + "exclude: [sdk.heavy]")
    project.run("diff", exits=0)
    assert not (project.root / "ran").exists()


@pytest.mark.tools
def test_namespace_packages_links_and_python_3_9(project):
    project.write("sdk/space/client.py", CLIENT)
    project.write("allowlists/sdk.yaml", HEAD)
    (project.root / "sdk/space/loop").symlink_to(project.root / "sdk")
    assert len(sdk.pairs(project, "--python", REPOSITORY / ".tools", exits=0)) == 2


def test_an_unchanged_package_is_not_imported_again(project):
    counted = "open(__file__ + '.imports', 'a').write('x')\n"
    sdk.write(
        project, {"client": "import os\n" + counted.replace("__file__", "'client'") + CLIENT, "broken": "import absent"}
    )
    assert project.run("diff", exits=0).stdout == project.run("diff", exits=0).stdout
    assert project.read("client.imports") == "x"
