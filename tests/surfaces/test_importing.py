"""Targets that misbehave on import."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support import COMMAND, eventually, failing, is_running

TWINS = "\nclass Left:\n    extra = 1\nclass Right: ...\n"
STARTS_CHILD = (
    "import os, subprocess, sys, time\n"
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
    "open('pids.tmp', 'w').write(f'{os.getpid()} {child.pid}'); os.rename('pids.tmp', 'pids')\n"
)


def none_left(project):
    return eventually(lambda: not any(is_running(int(pid)) for pid in project.read("pids").split()))


@pytest.mark.parametrize(
    "habit",
    [
        "import os, sys; print('noise'); print('noise', file=sys.stderr); os.write(1, b'\\xff' * 10**6)",
        "import sys; assert sys.stdin.read() == ''",
        "import threading, time; threading.Thread(target=time.sleep, args=(600,)).start()",
        "import atexit, time; atexit.register(time.sleep, 600)",
        "import os, sys; os.chdir('/'); sys.stdout.close()",
        "import os, time\nif not os.fork(): time.sleep(600)",
        "import sys; assert sys.argv[1:] == []",
    ],
)
def test_a_habit_does_not_harm_the_report(project, habit):
    project.pair(habit + TWINS)
    done = project.run("diff", exits=1)
    assert ("extra  twins.py:" in done.stdout, done.stderr) == (True, "")


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        ("raise ValueError('bad config')", "ValueError: bad config"),
        ("import sys; sys.exit(0)", "sys.exit(0)"),
        ("import os; os._exit(0)", "exit code 0"),
        ("import ctypes; ctypes.string_at(0)", "segmentation fault"),
        ("input()", "EOFError"),
        ("import absent_dependency", f"'absent_dependency' in {sys.executable}"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ],
)
def test_a_failed_import_is_a_short_error_with_its_output(project, failure, message):
    project.pair(f"print('last words')\n{failure}{TWINS}")
    error = project.run("diff", exits=2).stderr
    assert message in error
    assert "| last words" in error
    assert len(error.splitlines()) < 16


def test_an_endless_import_times_out_and_leaves_no_process(project):
    project.pair(STARTS_CHILD + "time.sleep(600)" + TWINS)
    assert "timed out after 2 s" in project.run("diff", "--timeout", "2", exits=2).stderr
    assert none_left(project)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_the_checker_leaves_no_process(project, stop):
    project.pair(STARTS_CHILD + "time.sleep(600)" + TWINS)
    with subprocess.Popen([*COMMAND, "diff"], cwd=project.root, stderr=subprocess.PIPE) as checker:
        assert eventually((project.root / "pids").exists)
        checker.send_signal(stop)
        assert checker.communicate(timeout=60)[1] == b""
    assert none_left(project)


def test_pairs_that_share_a_package_import_it_once_and_survive_each_other(project):
    project.write("pkg/__init__.py", "open('imports', 'a').write('x')" + TWINS)
    for name in "ab":
        project.write(f"allowlists/{name}.yaml", f"left: pkg.Left\nright: pkg.{'Right' if name == 'a' else 'Left'}")
    project.run("diff", exits=1)
    assert project.read("imports") == "x"
    project.write("pkg/fatal.py", "import os; os.abort()")
    project.write("allowlists/a2.yaml", "left: pkg.Left\nright: pkg.fatal")
    pairs = json.loads(project.run("diff", "--format", "json", exits=2).stdout)["pairs"]
    assert [bool(pair["error"]) for pair in pairs] == [False, True, False]


def test_one_twin_s_import_may_patch_the_other(project):
    project.write("base.py", "class Left: ...")
    project.write("extension.py", "import base\nbase.Left.late = 1\nclass Right(base.Left): ...")
    assert project.failing("base.Left", "extension.Right") == []


def test_a_project_s_modules_and_the_worker_s_do_not_shadow_each_other(project):
    project.write("members.py", "import static" + TWINS)
    project.write("static.py", "")
    project.write("dis.py", "raise SystemExit")
    done = subprocess.run(
        [os.path.join(os.path.dirname(sys.executable), "attrcheck"), "diff", "members.Left", "members.Right"],
        cwd=project.root,
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (1, b"")


def test_namespace_packages_and_editable_installs(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.root / "env"], check=True)
    [site] = project.root.glob("env/lib/*/site-packages")
    project.write("one/space/left.py", "class Twin:\n    extra = 1")
    project.write("two/space/right.py", "class Twin: ...")
    (site / "editable.pth").write_text(f"{project.root / 'one'}\n{project.root / 'two'}\n")
    assert project.failing("space.left.Twin", "space.right.Twin", "--python", "env") == ["only-left extra"]


def test_an_import_that_spoils_the_import_path_gets_a_short_error(project):
    project.pair("import sys\nclass Left: ...\nclass Right: ...\nsys.path = None")
    assert "killed the process" not in project.run("diff", exits=2).stderr


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.parametrize(
    ("patch", "of_bases", "of_heirs"),
    [
        ("B.f.__defaults__ = (2,)", ["only-left g"], ["only-left g", "parameter-default f(x)"]),
        ("B.f.__kwdefaults__['y'] = 2", ["only-left g"], ["only-left g", "parameter-default f(y)"]),
        ("B.g = A.g", ["only-left g"], []),
        ("del A.g", ["only-left g"], []),
    ],
)
def test_a_pair_s_result_does_not_depend_on_the_pairs_beside_it(project, order, patch, of_bases, of_heirs):
    method = "    def f(self, x=1, *, y=1): ...\n"
    project.write("p/__init__.py", "")
    project.write("p/a.py", f"class A:\n{method}    def g(self): ...\nclass B:\n{method}")
    project.write("p/b.py", f"from p.a import A, B\n{patch}\nclass C(A): ...\nclass D(B): ...")
    project.write("a.yaml", "left: p.a.A\nright: p.a.B")
    project.write("b.yaml", "left: p.b.C\nright: p.b.D")
    for _ in ("cold", "cached"):
        pairs = json.loads(project.run("diff", "--format", "json", *(f"{name}.yaml" for name in order)).stdout)["pairs"]
        assert dict(zip(order, map(failing, pairs), strict=True)) == {"a": of_bases, "b": of_heirs}


def test_a_package_that_patches_its_own_classes_is_still_imported_once(project):
    project.write("p/__init__.py", "open('imports', 'a').write('x')\nfrom p.base import Base\nBase.late = 1")
    project.write("p/base.py", "class Base: ...")
    for name in "abc":
        project.write(f"p/{name}.py", "from p import Base\nclass Left(Base): ...\nclass Right(Base): ...")
        project.write(f"allowlists/{name}.yaml", f"left: p.{name}.Left\nright: p.{name}.Right")
    project.run("diff", exits=0)
    assert project.read("imports") == "x"
