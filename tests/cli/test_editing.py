"""init, allow and prune."""

import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from attrcheck.allowlist import adopt
from tests.support import COMMAND

TWINS = """
class Left:
    def grad(self): ...
    def on(self): ...
    def both(self, a, b): ...
class Right:
    def graph(self): ...
    def both(self): ...
setattr(Left, "__odd name*__", 1)
"""
FILE = "allowlists/pair.yaml"
INIT = ["init", "twins.Left", "twins.Right", "-o", FILE]


def test_init_writes_a_passing_list_with_the_options_given(project):
    project.write("src/twins.py", TWINS)
    project.run(*INIT, "--path", "src", "--direction", "left-to-right", exits=0)
    assert len(project.report(exits=0)["findings"]) == 5


def test_init_overwrites_only_when_asked(project):
    project.pair(TWINS, "# mine")
    assert "--force" in project.run(*INIT, exits=2).stderr
    assert "# mine" in project.read(FILE)
    project.run(*INIT, "--force", exits=0)
    project.run("diff", exits=0)


@pytest.mark.parametrize(
    "lists",
    [
        "A = OrderedSet(['grad', 'gone'])\nB = ('graph', 'both')",
        "class Test:\n    A: set = frozenset({'grad'}) | {'gone'}\n    B = ['graph']\n    B += ['both']",
        "OLD = ['gone']\nA = ['grad', *OLD]\nB = set()\nB.update(['graph', 'both'])",
    ],
)
def test_init_carries_over_a_test_without_running_it(project, lists):
    project.write("twins.py", TWINS)
    project.write("old.py", f"raise SystemExit('ran')\n{lists}\n".replace("\n", "\r\n").encode("utf-8-sig"))
    said = project.run(*INIT, "--from", "old.py", "--left-list", "A", "--right-list", "B", exits=0).stdout
    stale, new = said.split("4 new")
    assert "2 stale" in stale and "gone" in stale and "now on both" in stale
    assert "on (only-left)" in new
    reasons = {finding["member"]: finding["reason"] for finding in project.report(exits=0)["findings"]}
    assert (reasons["grad"], reasons["on"]) == ("Listed in A in old.py.", None)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("AA = []", "Did you mean 'AA'"),
        ("\nA = load('x')", "old.py:2: `load('x')` is computed"),
        ("A = [", "old.py:1:"),
    ],
)
def test_init_refuses_what_it_cannot_read(project, source, message):
    project.write("old.py", source.encode())
    assert message in project.run(*INIT, "--from", "old.py", "--left-list", "A", exits=2).stderr
    assert not (project.root / FILE).exists()


def test_allow_named_findings_and_then_all(project):
    project.pair(TWINS)
    project.run("allow", FILE, "gra*", "both(a)", "--reason", "First: #1", exits=0)
    assert project.failing() == ["only-left __odd name*__", "only-left on", "parameter-only-left both(b)"]
    project.run("allow", FILE, "--reason", "Rest.", exits=0)
    assert {finding["reason"] for finding in project.report(exits=0)["findings"]} == {"First: #1", "Rest."}
    assert "nothing to allow" in project.run("allow", FILE, "--reason", "Again.", exits=0).stdout


def test_allow_gives_a_reason_to_what_init_listed(project):
    project.write("twins.py", TWINS)
    project.run(*INIT, exits=0)
    project.run("allow", FILE, "grad", "--reason", "Eager.", exits=0)
    assert project.read(FILE).count("grad") == 1
    assert [each["member"] for each in project.report(exits=0)["findings"] if each["reason"]] == ["grad"]


def test_init_tells_apart_lists_of_one_name(project):
    project.write("twins.py", TWINS)
    project.write("old.py", "class A:\n    ONLY = ['grad']\nclass B:\n    ONLY = ['graph']")
    assert "0 stale" in project.run(*INIT, "--from", "old.py", "--left-list", "A.ONLY", "--right-list", "B.ONLY").stdout


def test_allow_changes_nothing_on_an_unknown_subject(project):
    before = project.pair(TWINS).read_bytes()
    assert "Did you mean 'graph'" in project.run("allow", FILE, "grad", "graphs", "--reason", "R", exits=2).stderr
    assert (project.root / FILE).read_bytes() == before


def test_prune_leaves_what_it_did_not_check(project):
    kept = "  raises: [both]  # not run\n  kind: {names: gone, when: python<3}\n"
    project.pair(TWINS, "allow:\n  only-left: [gone, grad]\n" + kept)
    assert "removed 1 stale entry" in project.run("prune", exits=0).stdout
    assert project.read(FILE).endswith("allow:\n  only-left: [grad]\n" + kept)


def test_an_edit_keeps_links_and_permissions(project):
    real = project.pair(TWINS).rename(project.root / "real.yaml")
    real.chmod(0o640)
    (project.root / FILE).symlink_to(real)
    project.run("allow", FILE, "--reason", "R", exits=0)
    assert (project.root / FILE).is_symlink()
    assert (real.stat().st_mode & 0o777, "grad" in real.read_text()) == (0o640, True)


def test_a_full_disk_leaves_the_file_whole(project):
    before = project.pair(TWINS).read_bytes()
    done = subprocess.run(
        [*COMMAND, "allow", FILE, "--reason", "R" * 5000, "--no-cache"],
        cwd=project.root,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, b"cannot be written" in done.stderr) == (2, True)
    assert [path.read_bytes() for path in (project.root / "allowlists").iterdir()] == [before]


def test_a_kill_in_the_middle_of_an_edit_leaves_the_file_whole(project):
    before = project.pair(TWINS).read_bytes()
    dying = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); from attrcheck.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", dying, "allow", FILE, "--reason", "R", "--no-cache"], cwd=project.root)
    assert done.returncode == -signal.SIGKILL
    assert (project.root / FILE).read_bytes() == before
    project.run("diff", exits=1)


def test_allow_commands_that_run_at_once_keep_each_other_s_entries(project):
    names = [f"extra_{number}" for number in range(6)]
    # Each import waits for the others, so that all six go on to edit the file together.
    barrier = "import os, time\nopen(f'waiting/{os.getpid()}', 'w')\n"
    barrier += "while len(os.listdir('waiting')) < 6: time.sleep(0.001)\n"
    project.pair(f"{barrier}class Left: {' = '.join(names)} = 1\nclass Right: ...", "# padding\n" * 20_000)
    (project.root / "waiting").mkdir()
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: project.run("allow", "allowlists", name, "--reason", "R", exits=0), names))
    assert project.failing() == []


def test_prune_finds_its_entries_in_a_file_that_was_edited_meanwhile(project):
    editing = "path = 'allowlists/pair.yaml'; text = open(path).read().replace(', other', '')\n"
    editing += "open(path, 'w').write('# new\\n' + text)\n"
    project.pair(editing + "class Left: ...\nclass Right: ...", "allow:\n  only-left: [gone, other]\n")
    assert "removed 1 stale entry\n  gone" in project.run("prune", exits=0).stdout
    assert project.read("allowlists/pair.yaml").startswith("# new")
    assert "gone" not in project.read("allowlists/pair.yaml")


def test_commands_take_turns_whatever_their_environment_and_leave_no_file(project, tmp_path):
    path = project.pair("class Left:\n    a = 1\nclass Right: ...")
    (tmp_path / "other").mkdir()
    variables = {**os.environ, "TMPDIR": str(tmp_path / "other"), "HOME": str(tmp_path / "other")}
    with adopt._turn_to_write(str(path)):
        command = subprocess.Popen([*COMMAND, "allow", path, "--reason", "Meant."], cwd=project.root, env=variables)
        with pytest.raises(subprocess.TimeoutExpired):
            command.wait(3)
    assert command.wait() == 0
    assert (os.listdir(path.parent), os.listdir(tmp_path / "other")) == (["pair.yaml"], [])
