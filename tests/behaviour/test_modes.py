"""A probe's `mode` and `ASPECTS`, and members that only instances supply, on plain classes."""

import subprocess
import sys

import pytest

from tests.support import failing, uncompared

LIST = "allowlists/pair.yaml"
STACK = """
class Left:
    def __init__(self, items): self.items = list(items)
    def total(self, start: int = 0): return sum(self.items, start)
    def push(self, item: int): self.items.append(item)
    def drain_into(self, other: list[int]): other.extend(self.items)
    def pair(self): return (len(self.items), 1)
    def unfinished(self): return self.items[:1]
"""


def set_up(project, source, probe):
    project.pair(source, "checks: [names, behaviour]\nbehaviour: {probe: probe}")
    project.write("probe.py", f"from twins import *\nSAMPLES = [[3, 1], []]\nleft = Left\n{probe}")


def script_exit(project, member):
    project.run("repro", LIST, member, "-o", "show.py", exits=0)
    done = subprocess.run([sys.executable, "show.py"], cwd=project.root, capture_output=True, text=True)
    assert not done.stderr
    return done.returncode


def test_a_faithful_mode_has_no_finding_and_sees_the_steps_as_users_write_them(project):
    log = project.root / "log"
    mode = f"""
import inspect
seen = set()
def mode(function):
    print(inspect.getsource(function), file=open({str(log)!r}, "a"))
    assert not seen.intersection(keys := [id(function.__code__), function.__code__.co_filename])
    seen.update([function, *keys])
    return function
"""
    set_up(project, STACK + "Right = Left", mode)
    pair = project.report(exits=0)
    assert uncompared(pair) == {}
    assert "return x.total(start=" in log.read_text()


def test_a_mode_s_mistake_is_found_and_its_script_passes_after_the_fix(project):
    mode = (
        "def mode(function): return lambda x: function(x) {} if 'total' in function.__code__.co_names else function(x)"
    )
    set_up(project, STACK + "Right = Left", mode.format("+ 1"))
    assert project.failing("--member=total", "--member=pair") == ["result total"]
    assert script_exit(project, "total") == 1
    set_up(project, STACK + "Right = Left", mode.format(""))
    assert subprocess.run([sys.executable, "show.py"], cwd=project.root, capture_output=True).returncode == 0


def test_what_a_mode_declines_is_uncompared_and_the_twin_s_own_refusal_is_a_finding(project):
    mode = """
right = Right
def mode(function):
    if "pair" in function.__code__.co_names:
        raise NotImplementedError("it would run unchanged")
    return function
"""
    set_up(project, STACK + "class Right(Left):\n    def unfinished(self): raise NotImplementedError", mode)
    pair = project.report()
    assert failing(pair) == ["raises unfinished"]
    assert uncompared(pair)["pair"].endswith("leaves out every call that returns: it would run unchanged")


@pytest.mark.parametrize(
    ("aspects", "expected"),
    [
        (["type"], ["result pair"]),
        ([" Value "], ["result total"]),
        (["value", "type"], ["result pair", "result total"]),
    ],
)
def test_only_the_chosen_aspects_are_compared(project, aspects, expected):
    right = """
class Right(Left):
    def total(self, start: int = 0): return sum(self.items, start) + 7
    def pair(self): return [len(self.items), 1]
"""
    set_up(project, STACK + right, f"right = Right\nASPECTS = {aspects}")
    assert project.failing() == expected


@pytest.mark.parametrize("line", ["ASPECTS = []", "ASPECTS = 'shape'", "ASPECTS = ['colour']", "mode = 3"])
def test_a_bad_mode_or_aspect_gets_its_line(project, line):
    set_up(project, STACK + "Right = Left", f"right = Right\n{line}")
    done = project.run("diff", exits=2)
    assert f"`{line.split()[0]}` must be" in done.stdout + done.stderr
    assert "probe.py:5" in done.stdout + done.stderr


FORWARDING = """
class Left:
    def __init__(self, items): self.items = list(items)
    def total(self): return sum(self.items)
    def count(self): return len(self.items)
    def refused(self): return 1
    def absent(self): open(LOG, "w")
    def __len__(self): return len(self.items)

class Right:
    def __init__(self, items): self._inner = Left(items)
    def __getattr__(self, name):
        if name == "absent":
            raise AttributeError(name)
        return {"count": lambda: 9, "refused": lambda: 1 / 0}.get(name) or getattr(self._inner, name)
"""


def test_a_name_that_instances_supply_is_probed_if_it_works_and_else_is_missing(project):
    set_up(project, f"LOG = {str(project.root / 'called')!r}" + FORWARDING, "right = Right")
    missing = ["only-left __len__", "only-left absent", "only-left refused"]
    assert project.failing() == [*missing, "only-right __getattr__", "result count"]
    assert not (project.root / "called").exists()
    assert script_exit(project, "count") == 1
    assert "only-left total" in project.failing("--checks=names")


def test_one_list_and_lock_serve_with_and_without_the_behaviour_check(project):
    set_up(project, f"LOG = {str(project.root / 'called')!r}" + FORWARDING, "right = Right")
    for checks in ("names", "names,behaviour"):
        project.run("allow", LIST, "--checks", checks, "--reason", "Known.", exits=0)
        project.run("lock", "--checks", checks, exits=0)
    for checks in ("names", "names,behaviour"):
        project.run("diff", "--checks", checks, exits=0)
