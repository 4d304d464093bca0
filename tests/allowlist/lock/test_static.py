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
        *(
            ("def f(self, a=None): ...", f"def f(self, a={before}): ...", f"def f(self, a={after}): ...")
            for before, after in [
                ("1e9", "1.5e9"),
                ("'0xFF00FF00'", "'0xFF00FF01'"),
                ("'seen at 0x10'", "'seen at 0x11'"),
                ("'x' * 300 + 'a'", "'x' * 300 + 'b'"),
                ("[1_700_000_000.5]", "[1_700_000_001.5]"),
                ("__import__('time').time()", "1_700_000_000.5"),
                *[[f"__import__('datetime').datetime(2020, 1, {day}, 1, 1, 1, 5)" for day in (1, 2)]],
                ("0", "False"),
            ]
        ),
        *(
            ("def f(self) -> int: ...", f"def f(self) -> '{before}': ...", f"def f(self) -> '{after}': ...")
            for before, after in [("int | str", "int | str | bytes"), ("int | str", "str"), ("list[str]", "list")]
        ),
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
        ("def f(self, a, b, c): ...", "def f(self, *, a, b, c): ...", "def f(self, a, b, *, c): ..."),
    ],
)
def test_moved_code_and_a_lesser_difference_are_not_changes(project, left, before, after):
    locked(project, left, before)
    twins(project, left, after)
    assert project.failing() == []
    project.run("lock", exits=0)
    assert project.failing() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("int", "int | str | bytes"), ("int", "int | str")),
        (("int", "str"), ("int | None", "str | None")),
        (("int", "str"), ("int", "int | str")),
        (("dict[str, int]", "dict[str, int | str | bytes]"), ("dict[str, int]", "dict[str, int | bytes]")),
        (("Literal['a']", "Literal['a', 'b|', 'c']"), ("Literal['a', 'd']", "Literal['a', 'b|', 'd']")),
    ],
)
def test_types_that_come_closer_are_not_changes(project, before, after):
    def members(types):
        return [f'def f(self, a: "{each}") -> "{each}": ...\nfrom typing import Literal' for each in types]

    locked(project, *members(before), "--checks", "types")
    twins(project, *members(after))
    assert [each["allowed"] for each in project.report()["findings"]] == [True, True]


def test_an_entry_does_not_follow_a_star_that_was_never_locked(project):
    locked(project, "def f(self, a, *, b): ...", "def f(self, *, a, b): ...")
    twins(project, "def f(self, a, b): ...", "def f(self, a, *, b): ...")
    assert project.failing() == ["parameter-kind f(b)", "stale-entry f(a)"]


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


def test_what_has_become_uncompared_fails_until_it_is_locked(project):
    hidden = "def old(self, *args, **kwargs): ..."
    locked(project, "def old(self): ...\n    def f(self, a): ...", f"{hidden}\n    def f(self, a): ...")
    twins(project, "def old(self): ...\n    def f(self, a): ...", f"{hidden}\n    def f(self, *args, **kwargs): ...")
    assert project.report(exits=1)["newly_uncompared"] == [{"check": "signatures", "member": "f"}]
    assert "f has become uncompared" in project.run("diff", exits=1).stdout


def test_a_default_from_this_machine_is_not_stored(project):
    right = "import os, time\n    def f(self, a=os.getcwd(), b=time.time()): ...\n    del os, time"
    locked(project, "def f(self, a='', b=0): ...", right)
    assert str(project.root) not in project.read(LOCK)
    project.run("diff", "--no-cache", exits=0)


@pytest.mark.parametrize(
    ("damage", "line", "message"),
    [
        (lambda text: text + "<<<<<<< HEAD\nf kind: x\n=======\n>>>>>>> other\n", 7, "merge conflict"),
        (lambda text: text + "f agrees | x = make(" + "\\'" * 30_000 + "\n", 7, "damaged"),
        (lambda text: text[:-4], 6, "damaged"),
        (lambda text: text + "\0\xff\n", 7, "damaged"),
        (lambda text: text.replace("version: 2", "version: 3"), 2, "Upgrade"),
        (lambda text: text.replace("version: 2", "version: one"), 2, "damaged"),
        (lambda text: "", 1, "no `version`"),
        (lambda text: text + "f agrees | x = make([]) | x.f(open('a', 'w'))\n", 7, "not plain"),
        (lambda text: text + "f agrees | x = make([]) | import os\n", 7, "more than use"),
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


@pytest.mark.parametrize("foreign", ["version = 1\n", "attrcheck==0.1.0\n", "version: 1\npackages: []\n"])
def test_no_command_replaces_another_program_s_lock_or_advises_it(project, foreign):
    twins(project, "a = 1", "b = 1")
    project.write("deps.lock", foreign)
    project.run("init", "twins.Left", "twins.Right", "-o", "deps.yaml", "--force", exits=2)
    project.write("deps.yaml", "left: twins.Left\nright: twins.Right\nallow: {only-left: [a, gone]}")
    for command in (["diff"], ["lock"], ["prune"], ["allow", "--reason", "Meant."]):
        error = project.run(*command, "deps.yaml", exits=2).stderr
        assert "not written by attrcheck" in error and "attrcheck lock" not in error
    assert project.read("deps.lock") == foreign


def test_two_lists_cannot_share_a_lock(scan):
    before = scan.read(LOCK)
    assert "would share" in scan.run("init", "twins.Left", "twins.Left", "-o", "allowlists/pair.yml", exits=2).stderr
    scan.run("diff", LIST, exits=0)
    scan.write("allowlists/pair.yml", "left: twins.Left\nright: twins.Left")
    scan.run("lock", "allowlists/pair.yml", exits=2)
    scan.run("diff", LIST, exits=2)
    assert scan.read(LOCK) == before
    scan.write("allowlists/pair.yml", "services: {}")
    scan.run("lock", LIST, exits=0)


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


FILES = "class Files:\n    def ls(self): ...\n"


@pytest.mark.parametrize("twin", ["", "class FilesAio:\n    async def ls(self): ...", "AsyncFiles = Files"])
def test_a_locked_twin_that_is_deleted_renamed_or_made_an_alias(package, twin):
    package.write("sdk/files.py", FILES + twin)
    assert failing_in_package(package) == ["None: unpaired Files"]
    for options in ([], ["--checks", "signatures"]):
        package.run("lock", *options, exits=0)
        assert "had a twin when the lock was written" in package.run("diff", exits=1).stdout
    package.run("allow", LIST, "Files", "--reason", "It does no input or output.", exits=0)
    package.run("lock", exits=0)
    package.run("diff", exits=0)


def test_a_private_right_twin_that_is_left_alone(project):
    project.write("sdk/__init__.py", SYNC + ASYNC + "class _Pool: ...\nclass _AsyncPool: ...")
    project.write(LIST, 'version: 2\ntwins: {"sdk._*": "sdk._Async*", "sdk.*": "sdk.Async*"}\nchecks: names')
    project.run("lock", exits=0)
    project.write("sdk/__init__.py", SYNC + ASYNC + "class _AsyncPool: ...\nclass _Pipe: ...\nclass _AsyncPipe: ...")
    assert failing_in_package(project) == ["None: unpaired _AsyncPool"]


def test_twins_that_go_together_or_are_excluded_are_no_loss(package):
    package.write("sdk/files.py", "")
    package.run("diff", exits=0)
    package.write("sdk/files.py", FILES)
    package.write(LIST, package.read(LIST) + "exclude: sdk.files.Files\n")
    package.run("diff", exits=0)
