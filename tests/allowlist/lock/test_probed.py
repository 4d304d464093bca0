"""Locks of the behaviour check."""

import pytest

from tests.behaviour.twins import set_up, write_twins

LOCK, LIST = "allowlists/pair.lock", "allowlists/pair.yaml"
LEFT = "def mean(self): return sum(self._items) / len(self._items) if self._items else 0.0"
RIGHT = "def mean(self): return sum(self._items) / len(self._items)"


def locked(project, left, right, probe=""):
    set_up(project, left, right, probe)
    project.run("allow", LIST, "--reason", "Known.", exits=0)
    project.run("lock", exits=0)
    return project.read(LOCK)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return sum(self._items) / 0", "when this scenario agreed"),
        ("return sum(self._items) / len(self._items) + self._items[0] * 0 if self._items else [][0]", "IndexError"),
    ],
)
def test_a_member_that_fails_on_more_input_or_with_another_error(project, body, words):
    assert "division" not in locked(project, LEFT, RIGHT)
    write_twins(project, LEFT, f"def mean(self): {body}")
    [finding] = project.report(exits=1)["findings"]
    assert (finding["rule"], finding["changed"]) == ("raises", True)
    assert words in finding["message"]
    assert "What was allowed: mean raises ZeroDivisionError on right" in finding["message"]
    project.run("allow", LIST, "mean", exits=0)
    project.run("diff", exits=0)


def test_a_reworded_error_and_a_greater_effort_trip_nothing(project):
    left = "def top(self, n: int): return self._items[:n]"
    right = "def top(self, n: int):\n    if n < 0: raise ValueError('negative')\n    return self._items[:n]"
    before = locked(project, left, right)
    write_twins(project, left, "\n\n" + right.replace("negative", "below zero").replace("< 0", "< -1"))
    project.run("diff", "--effort", "3", exits=0)
    write_twins(project, left, right)
    project.run("lock", "--jobs", "2", exits=0)
    assert project.read(LOCK) == before


def test_a_stored_scenario_is_replayed_though_the_plan_lacks_it(project):
    left, right = "def f(self, n): return 0", "def f(self, n): return int(n == 4242)"
    locked(project, left, right, "CALLS = {'f': [(4242,), (4343,)]}")
    project.write("probe.py", project.read("probe.py") + "\nCALLS = {'f': [(1,)]}")
    project.run("diff", exits=0)
    write_twins(project, left, "def f(self, n): return int(n > 4000)")
    assert project.report(exits=1)["findings"][0]["call"].startswith("x.f(4343)")


def test_replay_respects_skip_and_calls_only_shared_members(project):
    wipe = "\ndef wipe(self): os.remove(__file__)\ndef _wipe(self): os.remove(__file__)"
    lines = [f"mean agrees | x = make([]) | x.{name}(); x.mean()\n" for name in ("wipe", "_wipe", "__class__")]
    project.write(LOCK, locked(project, LEFT + wipe, RIGHT + wipe, "SKIP = ['wipe']") + "".join(lines))
    project.run("diff", exits=0)
    assert (project.root / "twins.py").exists()


def test_a_run_without_behaviour_keeps_its_lines(project):
    before = locked(project, LEFT, RIGHT)
    project.run("lock", "--checks", "names", exits=0)
    assert project.read(LOCK) == before.replace("checks: behaviour", "checks: names behaviour")
