"""Locks of the behaviour check."""

import re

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


def test_every_way_in_which_agreeing_scenarios_have_changed_is_reported_once(project):
    left = "def top(self):\n    return self._items[-1]"
    right = "def top(self):\n    return self._items[-1] + (len(self._items) == 3)"
    set_up(project, left, right, "SAMPLES = [[3, 1, 2], [], [5, 1], ['a']]")
    project.write(LIST, project.read(LIST) + "\ndirection: left-to-right")
    project.run("allow", LIST, "--reason", "Known.", exits=0)
    project.run("lock", exits=0)
    write_twins(project, left, right.replace("return", "return 0 if not self._items else 5 if 5 in self._items else"))
    [finding] = [each for each in project.report(exits=1)["findings"] if not each["allowed"]]
    assert (finding["rule"], finding["changed"], len(finding["ways"])) == ("result", True, 1)
    assert finding["call"] == "x.top() with x = [5, 1]"


RECORDS = {
    "a key": "return {{'backend': {0!r}, 'n': len(self._items) {1}}}",
    "an attribute": "return __import__('types').SimpleNamespace(backend={0!r}, n=len(self._items) {1})",
    "a position": "return {0!r}, len(self._items) {1}",
}


@pytest.mark.parametrize("body", RECORDS.values(), ids=RECORDS)
@pytest.mark.parametrize("mistake", ["- 9", "or -1"])
def test_a_result_that_differs_in_another_field_has_changed(project, body, mistake):
    left, right, broken = (f"def stats(self): {body.format(*each)}" for each in (("a", ""), ("b", ""), ("b", mistake)))
    locked(project, left, right)
    project.run("diff", exits=0)
    write_twins(project, left, broken)
    assert project.report(exits=1)["findings"][0]["changed"]


def test_keys_that_come_from_the_input_are_no_fields(project):
    left = "def count(self, word: str): return {word: 1}"
    locked(project, left, left.replace(": 1", ": 2"))
    project.run("diff", "--effort", "3", exits=0)


@pytest.mark.parametrize(
    ("wrong", "worse"),
    [
        ("1 + n", "1000 + n"),
        ("1.5 * n", "1.6 * n"),
        ("'a' * n", "'b' * n"),
        ("[0] * n", "[1] * n"),
        ("1 + n", "1 + n * (n > 1)"),
    ],
)
def test_another_wrong_answer_has_changed(project, wrong, worse):
    body = "def f(self):\n    n = len(self._items)\n    return {}"
    right = {"'": "'c'", "[": "[7]", "1": "n * 1.0" if "." in wrong else "n"}[wrong[0]]
    locked(project, body.format(right), body.format(wrong), "SAMPLES = [[3, 1, 2], [4]]")
    project.run("diff", exits=0)
    write_twins(project, body.format(right), body.format(worse.replace("1 + n * (n > 1)", "1 + n + (n > 1)")))
    assert "gave another wrong answer" in project.run("diff", exits=1).stdout
    project.run("allow", LIST, "f", exits=0)
    project.run("diff", exits=0)


@pytest.mark.parametrize(
    "answer", ["os.getpid()", "int(time.time())", "os.getcwd()", "id(Base)", "time.strftime('%c')"]
)
def test_an_answer_that_is_of_this_run_alone_is_not_locked(project, answer):
    text = "'a'" if "cwd" in answer or "strf" in answer else "1"
    assert " gives " not in locked(project, f"def f(self): return {text}", f"def f(self): return {answer}")


STOPS = {
    "an emptied probe": lambda project: project.write(LIST, project.read(LIST).replace("probe: probe", "probe: ")),
    "a skip": lambda project: project.write("probe.py", project.read("probe.py") + "\nSKIP = ['size']"),
    "no call returns": lambda project: project.write(
        "twins.py", project.read("twins.py").replace("return len(self._items) * 2", "raise OSError")
    ),
}


@pytest.mark.parametrize("stop", STOPS.values(), ids=STOPS)
def test_what_is_no_longer_compared_fails_until_the_lock_is_written_again(project, stop):
    size = "\ndef size(self): return len(self._items) * 2"
    set_up(project, LEFT + size, RIGHT + size)
    project.write(LIST, project.read(LIST).replace("checks: behaviour", ""))
    project.run("allow", LIST, "--reason", "Known.", exits=0)
    project.run("lock", exits=0)
    stop(project)
    [finding] = [each for each in project.report(exits=1)["findings"] if not each["allowed"]]
    assert (finding["rule"], finding["changed"]) == ("unchecked", True)
    for form in ("text", "html", "sarif", "junit", "github", "markdown", "table"):
        assert re.search("no longer|ncompared", project.run("diff", "--format", form, exits=1).stdout)
    project.run("diff", "--checks", "names", exits=0)
    project.run("lock", exits=0)
    project.run("diff", exits=0)


def test_an_emptied_probe_fails_with_no_lock_too_and_a_new_member_may_be_uncompared(project):
    locked(project, LEFT, RIGHT)
    write_twins(project, *(f"{each}\ndef novel(self): raise OSError" for each in (LEFT, RIGHT)))
    project.run("diff", exits=0)
    (project.root / LOCK).unlink()
    project.write(LIST, "left: twins.Left\nright: twins.Right\nbehaviour:\nallow: {raises: mean}")
    assert project.failing() == ["unchecked *"]


def test_an_edit_to_one_member_changes_only_lines_that_name_it(project):
    left = "\n".join(f"def m{at}(self, n: int, flag=False): return n + {at} + flag" for at in range(14))
    right = left.replace("return n", "return abs(n)")
    before = locked(project, left, right)
    project.run("lock", exits=0)
    assert project.read(LOCK) == before
    write_twins(project, left, right.replace("abs(n) + 13", "n + 13"))
    project.run("prune", exits=0)
    project.run("lock", exits=0)
    changed = set(before.splitlines()) ^ set(project.read(LOCK).splitlines())
    assert changed
    assert [line for line in changed if "m13" not in line] == []


@pytest.mark.parametrize(
    "steps", ["iadd(v, 1)", "clear(v)", "v.mean()", "x.mean(z)", "v = x.mean(); clear(v); x.mean()"]
)
def test_a_scenario_that_uses_what_it_lacks_is_damage(project, steps):
    lines = locked(project, LEFT, RIGHT).count("\n")
    project.write(LOCK, project.read(LOCK) + f"mean agrees | x = make([1]) | {steps}\n")
    assert f"pair.lock:{lines + 1}: is damaged" in project.run("diff", exits=2).stderr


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
    assert project.read(LOCK) == before.replace("checks: behaviour", "checks: names behaviour\nlisted: behaviour")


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


def test_a_lock_keeps_the_sort_of_scenario_that_its_ways_would_hide(project):
    checks = {"negative": "if n < 0: raise ValueError('negative')", "large": "if n > 2: raise ValueError('large')"}

    def take(*names):
        return "def take(self, n: int):\n" + "".join(f"    {checks[name]}\n" for name in names) + "    return n"

    lock = locked(project, take("negative", "large"), take("large"))
    agreeing = re.findall(r"x\.take\((?:n=)?(-?\d+)\)", "".join(re.findall(r"take agrees.*", lock)))
    assert agreeing and all(int(number) > 2 for number in agreeing)
    write_twins(project, take("negative", "large"), take())
    assert [each["changed"] for each in project.report(exits=1)["findings"]] == [True]
