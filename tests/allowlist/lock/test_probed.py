"""Locks of the behaviour check."""

import pytest

from tests.behaviour.cases import CASES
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
    assert "3 locked scenarios not replayed" in project.run("diff", exits=0).stdout
    assert (project.root / "twins.py").exists()


def test_a_run_without_behaviour_keeps_its_lines(project):
    before = locked(project, LEFT, RIGHT)
    project.run("lock", "--checks", "names", exits=0)
    assert project.read(LOCK) == before.replace("checks: behaviour", "checks: names behaviour")


def test_the_scenarios_of_a_sample_that_was_edited_are_still_replayed(project):
    locked(project, LEFT, RIGHT)
    project.write("probe.py", project.read("probe.py") + "\nSAMPLES = [[5], []]")
    project.run("diff", exits=0)
    write_twins(project, LEFT, RIGHT + " / (len(self._items) != 3)")
    assert "when this scenario agreed" in project.run("diff", exits=1).stdout


def test_scenarios_that_can_no_longer_run_fail_until_the_lock_is_written_again(project):
    locked(project, LEFT, RIGHT)
    edit = "SAMPLES = [{'a': [3, 1, 2]}, {'a': []}]\nleft, right = lambda s: Left(s['a']), lambda s: Right(s['a'])"
    project.write("probe.py", project.read("probe.py") + edit)
    assert "can no longer run" in project.run("diff", exits=1).stdout
    project.run("lock", exits=0)
    project.run("diff", exits=0)


def test_a_sample_with_no_repr_is_locked_by_its_contents(project):
    probe = """
        class Box:
            def __init__(self, items): self.items = items
        SAMPLES = [Box([1]), Box([3, 1, 2]), Box([])]
        left, right = lambda box: Left(box.items), lambda box: Right(box.items)
    """
    locked(project, LEFT, RIGHT, probe)
    project.write("probe.py", project.read("probe.py") + "SAMPLES[:0] = [Box([]), Box([7])]")
    assert "not_replayed" not in project.report(exits=0)


def test_an_entry_whose_scenario_needs_a_member_that_is_left_out_is_not_stale(project):
    case = CASES["a lost write"]
    locked(project, case.source, case.source.replace(case.old, case.new))
    project.run("diff", "--member", "view", exits=0)
    write_twins(project, case.source, case.source)
    assert project.failing("--member", "view", "--member", "add_") == ["stale-entry view"]


def test_a_locked_error_outlives_a_raises_finding_of_its_class(project):
    left = "def f(self, n: int): return [1][n] if n < 0 else 1"
    right = "def f(self, n: int): return 1 if n >= -1 else {}[n]"
    assert "f error" in locked(project, left, right)
    write_twins(project, left, right.replace("n >= -1", "n >= 0"))
    assert project.failing() == ["raises f"]


def test_one_call_that_varies_costs_the_lock_no_other_scenario(project):
    left = "def f(self, n: int): return random.random() if n == 100 else n"
    assert "f agrees" in locked(project, left, left.replace("else n", "else abs(n)"))


def test_each_way_keeps_its_example_though_that_of_another_shows_it_too(project):
    left, right = "def f(self, n): return 0", "def f(self, n):\n    self._items.append(n)\n    return int(n == 3)"
    set_up(project, left, right, "CALLS = {'f': [(2,), (3,)]}")
    project.run("allow", LIST, "--reason", "Known.", exits=0)
    locks = [project.run("lock", exits=0) and project.read(LOCK) for _ in range(2)]
    assert all(call in locks[0] for call in ("x.f(2)", "x.f(3)"))
    assert locks[0] == locks[1]


def test_a_scenario_that_agrees_by_chance_is_not_locked(project):
    body = "def f(self, n): return __import__('random').getrandbits(1) if n >= 100 else "
    calls = "CALLS = {'f': [(n,) for n in range(80, 110)]}\nSAMPLES = [[1]]"
    agreeing = locked(project, body + "0", body + "int(n == 80)", calls).partition("f agrees")[2]
    assert "x.f(99)" in agreeing
    assert "x.f(10" not in agreeing
