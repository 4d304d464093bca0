"""A run with reuse gives the report that `--no-cache` gives, and probes only what a change can affect."""

import json
import random
import re
import shlex
import shutil
import subprocess
import sys
import time

import pytest

from tests.support import COMMAND, Project, failing, git

PROBE = """
import twins
SAMPLES = [3, 5]
def left(sample): return twins.Left(sample)
def right(sample): return twins.Right(sample)
"""
LEFT = """
class Left:
    def __init__(self, n): self.n = n
    def own(self): return self.n + 1
    def helped(self): return self.n + 1
    def also_helped(self): return self.n + 2
    def memoised(self): return self.n + 1
    def also_memoised(self): return self.n + 2
    def defaulted(self): return self.n + 1
    def decorated(self): return self.n + 1
    def constant(self): return self.n + 1
    def handled(self): return self.n + 1
    def inherited(self): return self.n + 1
    def from_a_file(self): return self.n + 1
    def late(self): return self.n + 1
    def extra(self): return self.n + 1
    def put(self, n: int): self.n = n + 1
"""
RIGHT = """
import functools
import importlib.metadata
import pathlib

from base import Base

INSTALLED = list(importlib.metadata.distributions())  # It lists each folder of the import path.

STEP = {constant}


def helper(n):
    return n + {helper}


@functools.cache
def step():
    return {memoised}


def with_default(n, by={default}):
    return n + by


def decorator(function):
    @functools.wraps(function)
    def decorated(self):
        return function(self) + {decorator}

    return decorated


def add_1(n):
    return n + {handler}


def add_2(n):
    return n + 2


HANDLERS = {{"handled": add_{table}}}


class Right(Base):
    def __init__(self, n):
        self.n = n

    def own(self):
        return self.n + {method}

    def helped(self):
        return helper(self.n)

    def also_helped(self):
        return helper(self.n) + 1

    def memoised(self):
        return self.n + step()

    def also_memoised(self):
        return self.n + step() + 1

    def defaulted(self):
        return with_default(self.n)

    @decorator
    def decorated(self):
        return self.n

    def constant(self):
        return self.n + STEP

    def handled(self):
        return HANDLERS["handled"](self.n)

    def from_a_file(self):
        return self.n + int(pathlib.Path(__file__).with_name("step.txt").read_text())

    def late(self):
        import late

        return late.add(self.n)

    def put(self, n: int):
        self.n = n + {first_step}
"""
EXTRA = "\n    def extra(self):\n        return self.n + 3\n"
PLACES = [
    *("method", "helper", "memoised", "default", "decorator", "constant", "handler", "table", "first_step"),
    *("base", "data", "late", "late_constant", "member", "comment"),
]


class Twins:
    """Twins that agree while every place holds 1."""

    def __init__(self, project):
        self.project, self.places, self._written = project, dict.fromkeys(PLACES, 1), {}
        project.write("probe.py", PROBE)
        project.write("allowlists/pair.yaml", "left: twins.Left\nright: twins.Right\nbehaviour:\n  probe: probe.py\n")
        self.edit()

    def edit(self, **changes):
        at = self.places = self.places | changes
        files = {
            "twins.py": "# a comment\n" * at["comment"] + RIGHT.format(**at) + EXTRA * (at["member"] - 1) + LEFT,
            "base.py": f"class Base:\n    def inherited(self):\n        return self.n + {at['base']}\n",
            "late.py": f"BY = {at['late_constant']}\ndef add(n):\n    return n + BY * {at['late']}\n",
            "step.txt": str(at["data"]),
        }
        for name, text in files.items():
            if self._written.get(name) != text:
                self.project.write(name, text)
        self._written = files
        time.sleep(0.05)  # Nothing is kept of a file that may have been written during the run.

    def report(self, *options):
        return self.project.report("allowlists/pair.yaml", *options)


def probed(report):
    return {each["name"] for each in report["members"] if each["scenarios"] and not each["reused"]}


def without_reuse(report):
    members = [{key: value for key, value in each.items() if key != "reused"} for each in report["members"]]
    return {**report, "members": members}


def line_of(project, report, member):
    [finding] = [each for each in report["findings"] if each["member"] == member and each["rule"] == "result"]
    return project.read(finding["file"]).splitlines()[finding["line"] - 1].strip()


@pytest.fixture(autouse=True)
def _no_stale_bytecode(monkeypatch):
    """Python itself trusts a compiled file whose source has kept its size and its second."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture
def twins(project, tmp_path, monkeypatch):
    monkeypatch.setenv("ATTRCHECK_CACHE_DIR", str(tmp_path / "cache"))
    return Twins(project)


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edit_the_report_is_that_of_no_cache(twins, seed):
    places = random.Random(0).sample(PLACES, len(PLACES))[seed::2]
    twins.report()
    for place in [*places, *random.Random(seed).sample(places, 2)]:
        twins.edit(**{place: 3 - twins.places[place]})
        assert without_reuse(twins.report()) == without_reuse(twins.report("--no-cache")), place


def test_an_edit_probes_only_the_members_that_ran_it(twins):
    assert "own" in probed(twins.report())
    assert probed(twins.report()) == set()
    twins.edit(handler=2)
    report = twins.report()
    assert probed(report) == {"handled"}
    assert "result handled" in failing(report)
    twins.edit(memoised=2)
    assert probed(twins.report()) == {"memoised", "also_memoised"}
    twins.edit(data=2)
    verbose = twins.project.run("diff", "allowlists/pair.yaml", "-v").stdout
    assert "step.txt has changed" in verbose
    assert "reused" in verbose


def test_a_comment_probes_nothing_and_the_lines_move_with_it(twins):
    twins.edit(handler=2)
    assert line_of(twins.project, twins.report(), "handled") == "def add_1(n):"
    twins.edit(comment=7)
    report = twins.report()
    assert probed(report) == set()
    assert line_of(twins.project, report, "handled") == "def add_1(n):"


def test_a_new_file_probes_everything_only_if_it_could_shadow_a_module(twins):
    twins.report()
    twins.project.write("notes.txt", "")
    twins.project.write("unrelated.py", "")
    time.sleep(0.05)
    assert probed(twins.report()) == set()
    twins.project.write("base/__init__.py", twins.project.read("base.py").replace("1", "2"))
    time.sleep(0.05)
    assert "result inherited" in failing(twins.report())


def test_a_cache_serves_a_fresh_checkout_at_another_path(twins, tmp_path):
    twins.report()
    fresh = Project(shutil.copytree(twins.project.root, tmp_path / "elsewhere", copy_function=shutil.copy))
    time.sleep(0.05)
    assert probed(fresh.report("allowlists/pair.yaml")) == set()


def test_a_damaged_cache_costs_only_time(twins, tmp_path):
    twins.edit(method=2)
    expected = without_reuse(twins.report())
    for path in (tmp_path / "cache").rglob("*"):
        if path.is_file():
            content = path.read_bytes()
            path.write_bytes(content[: len(content) // 2] + b"AAAA" + content[len(content) // 2 + 4 :])
    assert without_reuse(twins.report()) == expected


def test_two_runs_at_once_agree(twins):
    command = [*COMMAND, "diff", "allowlists/pair.yaml", "--format", "json"]
    runs = [subprocess.Popen(command, cwd=twins.project.root, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (without_reuse(json.loads(run.communicate()[0])["pairs"][0]) for run in runs)
    assert first == second == without_reuse(twins.report())


def test_allow_and_repro_probe_no_other_member(twins):
    twins.edit(method=2)
    twins.report()
    spy = """
        import sys
        from attrcheck.behaviour.member import Member
        from attrcheck.__main__ import main
        run_own_calls = Member.run_own_calls
        def noted(member, *arguments):
            print("probed", member.name, file=sys.stderr)
            run_own_calls(member, *arguments)
        Member.run_own_calls = noted
        main()
    """
    command = [sys.executable, twins.project.write("../spy.py", spy)]

    def members_probed_by(*arguments):
        done = subprocess.run([*command, *arguments], cwd=twins.project.root, capture_output=True, text=True)
        assert "Traceback" not in done.stderr and done.returncode != 2, done.stderr
        return set(re.findall(r"probed (\w+)", done.stderr))

    assert members_probed_by("repro", "allowlists/pair.yaml", "own") <= {"own"}
    assert members_probed_by("allow", "allowlists/pair.yaml", "own", "--reason", "It counts from two.") <= {"own"}
    assert members_probed_by("diff", "allowlists/pair.yaml") <= {"own"}
    assert "helped" in members_probed_by("diff", "allowlists/pair.yaml", "--no-cache")


def test_a_member_that_starts_a_process_is_never_reused(project):
    body = "    def __init__(self, n): self.n = n\n    def plain(self): return 1\n"
    body += "    def ask(self): return os.system('')\n"
    project.write("probe.py", PROBE)
    project.pair(f"import os\nclass Left:\n{body}class Right:\n{body}", "behaviour:\n  probe: probe.py\n")
    time.sleep(0.05)
    project.report("allowlists/pair.yaml")
    assert probed(project.report("allowlists/pair.yaml")) == {"ask"}


def test_handlers_that_share_a_name_are_told_apart(project):
    source = """
        import os
        HANDLERS = {{}}
        def implements(name): return lambda handler: HANDLERS.setdefault(name, handler)
        @implements("first")
        def _(n): return n
        @implements("second")
        def _(n): return n + {}
        class Left:
            def __init__(self, n): self.n = n
            def first(self): return self.n
            def second(self): return self.n
        class Right(Left):
            def first(self): return HANDLERS["first"](self.n) * os.path.exists(__file__)
            def second(self): return HANDLERS["second"](self.n)
    """
    project.write("probe.py", PROBE)
    for step in range(2):
        project.pair(source.format(step), "behaviour:\n  probe: probe.py\n")
        time.sleep(0.05)
        report = project.report("allowlists/pair.yaml")
    assert (probed(report), failing(report)) == ({"second"}, ["result second"])
    assert line_of(project, report, "second") == "def _(n): return n + 1"


def test_a_function_that_is_only_compiled_counts_as_run(project):
    source = """
        def kernel(): return {}
        def compiled(function): return function.__code__.co_consts[-1]
        class Left:
            def __init__(self, n): self.n = n
            def fast(self): return 1
            def other(self): return 1
        class Right(Left):
            def fast(self): return compiled(kernel)
    """
    project.write("probe.py", PROBE)
    for constant in (1, 2):
        project.pair(source.format(constant), "behaviour:\n  probe: probe.py\n")
        time.sleep(0.05)
        report = project.report("allowlists/pair.yaml")
    assert (probed(report), failing(report)) == ({"fast"}, ["result fast"])


def test_a_patch_to_the_left_twin_s_library_counts_however_late_it_is_reached(project):
    source = """
        import numpy
        from numpy._core import _methods
        class Twin(numpy.ndarray): pass
        def seldom(mean): return mean + {}
        def mean(array, *arguments, plain_mean=_methods._mean, **options):
            result = plain_mean(array, *arguments, **options)
            return seldom(result) if type(array) is numpy.ndarray and array.dtype == "uint16" else result
        _methods._mean = mean
    """
    project.write("probe.py", "from twin import Twin\ndef wrap(array): return array.view(Twin)")
    options = "numpy.ndarray", "twin.Twin", "--probe=probe", "--checks=behaviour", "--member=mean"
    results = []
    for step in range(2):
        project.write("twin.py", source.format(step))
        time.sleep(0.05)
        results.append("result mean" in failing(project.report(*options)))
    assert results == [False, True]


def test_an_import_that_holds_a_lock_is_never_made_twice_at_once(project):
    source = """
        import fcntl, time
        if {}:
            held = open(__file__)
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            time.sleep(0.3)
        class Left:
            def __init__(self, n): self.n = n
            def get(self): return 0
        class Right(Left):
            def get(self): return {}
    """
    project.write("probe.py", PROBE)
    for locks, result in ((False, 0), (True, 0), (True, 1)):
        project.pair(source.format(locks, result), "behaviour:\n  probe: probe.py\n")
        time.sleep(0.05)
        project.report("allowlists/pair.yaml", exits=result)


def test_a_git_hook_reuses_what_a_run_by_hand_has_kept(twins, monkeypatch):
    monkeypatch.setenv("PS1", "(.venv) ")
    twins.report()
    hook = f"#!/usr/bin/env bash\nexec {shlex.join(COMMAND)} diff --format json --output ../hook.json"
    git(twins.project.root, "init")
    twins.project.write(".git/hooks/pre-commit", hook).chmod(0o755)
    git(twins.project.root, "commit", "--allow-empty", "-m", "Nothing")
    [report] = json.loads(twins.project.read("../hook.json"))["pairs"]
    assert probed(report) == set()
