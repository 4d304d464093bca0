"""Locks of the checks that need no probe."""

import json
import os
import signal
import subprocess
import sys

import pytest

import attrcheck
from attrcheck.system import files, together
from tests.support import failing

LOCK, LIST = "allowlists/pair.lock", "allowlists/pair.yaml"


def twins(project, left, right):
    project.write("twins.py", f"class Left:\n    {left}\nclass Right:\n    {right}\n")


def locked(project, left, right, *options):
    twins(project, left, right)
    project.run("init", "twins.Left", "twins.Right", "-o", LIST, *options, exits=0)
    project.run("diff", exits=0)


def changed(project, *options):
    return [each for each in project.report(*options)["findings"] if each.get("changed")]


@pytest.fixture
def scan(project):
    locked(project, "def scan(self, size=10): ...", "def scan(self, size=100): ...")
    return project


@pytest.mark.parametrize(
    ("left", "before", "after"),
    [
        ("def f(self, size=10): ...", "def f(self, size=100): ...", "def f(self, size): ..."),
        ("def f(self, size=10): ...", "def f(self, size=100): ...", "def f(self, size=99): ..."),
        ("def f(self): ...", "def f(self, a=1): ...", "def f(self, a): ..."),
        ("def f(self, a, b): ...", "def f(self, a, *, b): ...", "def f(self, *, a, b): ..."),
        ("def f(self) -> int: ...", "def f(self) -> str: ...", "def f(self) -> bytes: ..."),
        ("def f(self): ...", "f = 1", "@staticmethod\n    def f(): ..."),
    ],
)
def test_another_way_of_differing_fails_until_it_is_accepted(project, left, before, after):
    locked(project, left, before, "--checks", "names,signatures,types")
    twins(project, left, after)
    assert project.run("diff").returncode == 1
    project.run("allow", LIST, "f", "--reason", "Meant.", exits=0)
    project.run("prune", exits=0)
    project.run("diff", exits=0)


@pytest.mark.parametrize(
    ("left", "before", "after"),
    [
        ("def f(self, size=10): ...", "def f(self, size=100): ...", "x = 1\n    del x\n    def f(self, size=100): ..."),
        ("def f(self): ...", "def f(self, a): ...", "def f(self, a=1): ..."),
        ("def f(self, a, b): ...", "def f(self, *, a, b): ...", "def f(self, a, *, b): ..."),
    ],
)
def test_moved_code_and_a_lesser_difference_are_not_changes(project, left, before, after):
    locked(project, left, before)
    project.write(LIST, project.read(LIST).replace("f(a)", "f"))
    twins(project, left, after)
    assert changed(project) == []
    assert not [each for each in project.failing() if not each.startswith("stale-entry")]


@pytest.mark.parametrize("name", ["text", "json", "markdown", "github", "sarif", "junit", "html", "table"])
def test_every_format_says_what_was_allowed_and_what_is_now_so(scan, name):
    twins(scan, "def scan(self, size=10): ...", "def scan(self, size): ...")
    before = scan.read(LOCK)
    report = scan.run("diff", "--format", name, exits=1).stdout
    assert all(words in report for words in ("changed", "defaults to 10 on left and to 100", "required by right"))
    assert scan.read(LOCK) == before


def test_a_change_through_pytest_and_the_api(scan, monkeypatch):
    twins(scan, "def scan(self, size=10): ...", "def scan(self, size): ...")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--attrcheck"], cwd=scan.root, capture_output=True, text=True
    )
    assert "It has changed since it was locked" in done.stdout
    monkeypatch.chdir(scan.root)
    [finding] = attrcheck.diff("twins.Left", "twins.Right", LIST).findings
    assert (finding.rule, finding.changed, finding.allowed) == ("parameter-default", True, False)


def test_allow_accepts_a_change_for_its_subject_alone_and_needs_no_new_reason(project):
    left = "def a(self, n=1): ...\n    def b(self, n=1): ..."
    locked(project, left, left.replace("1", "2"))
    twins(project, left, left.replace("1", "3"))
    before = project.read(LIST)
    project.run("allow", LIST, "a", exits=0)
    assert project.read(LIST) == before
    assert project.failing() == ["parameter-default b(n)"]
    project.run("allow", LIST, "b", "--reason", "Three is right.", exits=0)
    assert project.read(LIST).count("b(n)") == 1
    assert [each["reason"] for each in project.report(exits=0)["findings"]] == [None, "Three is right."]


def test_a_new_finding_still_needs_a_reason(scan):
    twins(scan, "def scan(self, size=10): ...", "def scan(self, size=100): ...\n    extra = 1")
    assert "--reason" in scan.run("allow", LIST, "extra", exits=2).stderr


def test_with_no_lock_or_no_line_an_entry_allows_anything_and_is_counted(scan):
    twins(scan, "def scan(self, size=10): ...", "def scan(self, size): ...")
    scan.write(LOCK, "".join(line for line in scan.read(LOCK).splitlines(True) if "scan" not in line))
    assert "1 unlocked" in scan.run("diff", exits=0).stdout
    os.remove(scan.root / LOCK)
    assert scan.report(exits=0)["unlocked"] == 1
    scan.run("prune", exits=0)
    assert not (scan.root / LOCK).exists()


def test_an_edited_lock_is_not_answered_from_the_cache(scan):
    status = os.stat(scan.root / LOCK)
    scan.write(LOCK, scan.read(LOCK).replace('"100"', '"200"'))
    os.utime(scan.root / LOCK, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert len(changed(scan)) == 1


def test_prune_takes_out_its_own_lines_alone(project):
    left = "def a(self, n=1): ...\n    def b(self, n=1): ..."
    locked(project, left, left.replace("1", "2"))
    twins(project, left, "def a(self, n=1): ...\n    def b(self, n=3): ...")
    project.run("prune", exits=0)
    assert "a(n)" not in project.read(LOCK)
    assert len(changed(project)) == 1


def test_lines_of_other_checks_and_of_dormant_entries_are_kept(project):
    locked(project, "def f(self, n=1) -> int: ...", "def f(self, n=2) -> str: ...", "--checks", "signatures,types")
    before = project.read(LOCK)
    project.run("lock", "--checks", "signatures", exits=0)
    assert project.read(LOCK) == before
    project.write(LIST, project.read(LIST).replace("- f(n)", "- {names: [f(n)], when: python < 3}"))
    twins(project, "def f(self, n=1) -> int: ...", "def f(self, n=1) -> str: ...")
    project.run("lock", exits=0)
    assert project.read(LOCK) == before


def test_what_has_become_uncompared_is_named_and_fails_nothing(project):
    hidden = "def old(self, *args, **kwargs): ..."
    locked(project, "def old(self): ...\n    def f(self, a): ...", f"{hidden}\n    def f(self, a): ...")
    twins(project, "def old(self): ...\n    def f(self, a): ...", f"{hidden}\n    def f(self, *args, **kwargs): ...")
    assert project.report(exits=0)["newly_uncompared"] == [{"check": "signatures", "member": "f"}]
    assert "f has become uncompared" in project.run("diff", exits=0).stdout


def test_a_default_from_this_machine_is_not_stored(project):
    right = "import os, time\n    def f(self, a=os.getcwd(), b=time.time()): ...\n    del os, time"
    locked(project, "def f(self, a='', b=0): ...", right)
    assert str(project.root) not in project.read(LOCK)
    project.run("diff", "--no-cache", exits=0)


@pytest.mark.parametrize(
    ("damage", "line", "message"),
    [
        (lambda text: text + "<<<<<<< HEAD\nf kind: x\n=======\n>>>>>>> other\n", 6, "merge conflict"),
        (lambda text: text[:-4], 5, "damaged"),
        (lambda text: text + "\0\xff\n", 6, "damaged"),
        (lambda text: text.replace("version: 1", "version: 2"), 2, "Upgrade"),
        (lambda text: text.replace("version: 1", "version: one"), 2, "damaged"),
        (lambda text: "", 1, "no `version`"),
        (lambda text: text + "f agrees | x = make([]) | x.f(open('a', 'w'))\n", 6, "not plain"),
        (lambda text: text + "f agrees | x = make([]) | import os\n", 6, "more than use"),
    ],
)
def test_a_bad_lock_gives_its_line_and_the_command_that_mends_it(scan, damage, line, message):
    good = scan.read(LOCK)
    scan.write(LOCK, damage(good).encode())
    for command in (["diff"], ["prune"], ["allow", LIST, "--reason", "Why not."]):
        error = scan.run(*command, exits=2).stderr
        assert all(each in error for each in (f"{LOCK}:{line}:", message, f"attrcheck lock {LIST}"))
    scan.run("lock", LIST, exits=0)
    assert scan.read(LOCK) == good


def test_crlf_a_bom_and_stray_spaces_make_no_difference(scan):
    scan.write(LOCK, ("\ufeff" + scan.read(LOCK).replace("\n", " \r\n").replace("version:", "Version :")).encode())
    assert "unlocked" not in scan.report(exits=0)


def test_init_keeps_another_tool_s_lock(project):
    twins(project, "a = 1", "a = 1")
    project.write("uv.lock", "version = 1\n")
    project.run("init", "twins.Left", "twins.Right", "-o", "uv.yaml", exits=2)
    assert project.read("uv.lock") == "version = 1\n"


@pytest.mark.parametrize("trouble", [lambda: signal.raise_signal(signal.SIGINT), lambda: 1 / 0])
def test_a_list_and_its_lock_are_written_together(tmp_path, monkeypatch, trouble):
    paths = [tmp_path / "a.yaml", tmp_path / "a.lock"]
    for path in paths:
        path.write_bytes(b"old")
    replace = files.replace
    monkeypatch.setattr(files, "replace", lambda path, data: (path.endswith("lock") and trouble(), replace(path, data)))
    with pytest.raises((KeyboardInterrupt, ZeroDivisionError)):
        together.replace({str(path): b"new" for path in paths})
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_a_member_that_is_no_longer_awaitable(project):
    left = "def get(self): ...\n    def put(self): ..."
    locked(project, left, left.replace("def", "async def"), "--async-side", "right")
    twins(project, left, "def get(self): ...\n    def put(self) -> 'Awaitable[None]': ...")
    assert project.failing() == ["async get"]
    project.run("allow", LIST, "get", "--reason", "It does no input or output.", exits=0)
    project.run("lock", exits=0)
    project.run("diff", exits=0)


SYNC = "class Client:\n    def get(self, n=1): ...\nclass Admin(Client):\n    def drop(self): ...\n"
ASYNC = (
    SYNC.replace("Client", "AsyncClient").replace("Admin", "AsyncAdmin").replace("def", "async def").replace("1", "2")
)


@pytest.fixture
def package(project):
    project.write("sdk/__init__.py", "")
    project.write("sdk/clients.py", SYNC + ASYNC)
    project.write("sdk/files.py", "class Files:\n    def ls(self): ...\nclass AsyncFiles:\n    async def ls(self): ...")
    project.run("init", "sdk", "-o", LIST, exits=0)
    return project


def failing_in_package(project):
    pairs = json.loads(project.run("diff", "--format", "json").stdout)["pairs"]
    return [f"{pair.get('class')}: {each}" for pair in pairs for each in failing(pair)]


def test_a_package_s_lock_follows_a_class_that_moves(package):
    os.remove(package.root / "sdk/clients.py")
    package.write("sdk/moved.py", SYNC + ASYNC)
    assert "unlocked" not in package.run("diff", exits=0).stdout
    package.write("sdk/moved.py", SYNC + ASYNC.replace("n=2", "n=3"))
    assert failing_in_package(package) == ["Client: parameter-default get(n)"]


def test_an_override_that_is_not_awaitable(package):
    package.write("sdk/clients.py", SYNC + ASYNC + "    def get(self, n=1): ...\n")
    assert failing_in_package(package) == ["Admin: async get"]


def test_a_module_with_locked_twins_must_import(package):
    package.write("sdk/extra.py", "import absent\nclass New: ...\nclass AsyncNew: ...")
    package.run("diff", exits=0)
    package.write("sdk/files.py", "import absent\n" + package.read("sdk/files.py"))
    assert "sdk.files.Files had a twin" in package.run("diff", exits=2).stderr
