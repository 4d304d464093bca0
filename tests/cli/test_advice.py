"""What a report advises runs as it is printed, and allows nothing by accident."""

import random
import re
import shlex

import pytest

from attrcheck.formats import wording
from attrcheck.model.finding import Fact, Finding
from attrcheck.model.pair import Pair
from attrcheck.model.report import PairResult

LIST = "allowlists/pair.yaml"
STUBBED = """
class Left:
    def extra(self): return 1
    def size(self): return 1
class Right:
    def size(self): raise NotImplementedError
"""


def follow(project, report):
    """Run each advised command in turn, and return them."""
    commands = re.findall(r"^ +(attrcheck .*)$", report, re.MULTILINE)
    for command in commands:
        project.run(*shlex.split(command)[1:], exits=0)
    return commands


@pytest.mark.parametrize("reason", ["...", "…", " . ", "?!", "<...>", "_", "", "TEXT"])
def test_a_reason_needs_words(project, reason):
    before = project.pair(STUBBED).read_text()
    assert "--no-reason" in project.run("allow", LIST, "--reason", reason, exits=2).stderr
    assert project.read(LIST) == before


def test_the_advice_leaves_a_stub_failing_and_invents_no_reason(project):
    project.pair(STUBBED)
    report = project.run("diff", exits=1).stdout
    assert "Write the body of size" in report
    assert f"attrcheck sync {LIST}" in follow(project, report)
    assert project.failing() == ["placeholder size"]
    assert "reason" not in project.read(LIST)
    project.run("allow", LIST, "extra", "--no-reason", "--reason", "Added to the advice.", exits=0)
    assert "Added to the advice." in project.read(LIST)


def test_a_stub_is_allowed_only_by_its_name_and_with_a_reason(project):
    project.pair(STUBBED)
    for arguments in (["--reason", "Known."], ["--no-reason"], ["s*", "--reason", "Known."], ["size", "--no-reason"]):
        assert "Write its body" in project.run("allow", LIST, *arguments, exits=0).stdout
    assert project.failing() == ["placeholder size"]
    project.run("allow", LIST, "size", "--reason", "It has none.", exits=0)
    project.run("diff", exits=0)


@pytest.mark.parametrize("location", [[], ["allowlists"]])
def test_sync_takes_every_list_of_a_folder(project, location):
    project.pair("class Left:\n    def f(self): return 1\nclass Right:\n    pass\nclass Third:\n    pass\n")
    project.write("allowlists/again.yaml", project.read(LIST))
    project.write("allowlists/third.yaml", "left: twins.Left\nright: twins.Third")
    project.run("sync", *location, "--write", exits=0)
    assert project.read("twins.py").count("def f(") == 3


def test_lock_names_what_no_entry_allows(project):
    project.pair(STUBBED)
    said = project.run("lock", exits=0).stdout
    assert "  extra (only-left)\n" in said and "  size (placeholder)\n" in said


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_advice_for_a_package_names_each_class(project, form):
    def write(default):
        methods = "".join(f"    def m{number}(self, a={default}): return a\n" for number in range(6))
        plain = methods.replace(f"a={default}", "a=0")
        project.write("sdk/__init__.py", f"class Files:\n{plain}class AsyncFiles:\n{methods}class AsyncJobs: ...\n")

    project.write(LIST, 'version: 2\ntwins: {"sdk.*": "sdk.Async*"}\n')
    for default in (1, 22):
        write(default)
        [command] = follow(project, project.run("diff", "--format", form, exits=1).stdout)
        assert "'Files.m5(a)'" in command
        project.run("lock", exits=0)
    project.run("diff", exits=0)


@pytest.mark.parametrize("head", ["", "left: twins.Left\nright: twins.Left\n"])
def test_the_advice_repeats_targets_that_the_list_does_not_name(project, head):
    project.write("twins.py", "class Left:\n    a = 1\nclass Right: ...")
    project.write("shared.yaml", head + "allow:\n  only-left: [gone]\n")
    diff = ["diff", "twins.Left", "twins.Right", "--allowlist", "shared.yaml"]
    assert len(follow(project, project.run(*diff, exits=1).stdout)) == 3
    project.run(*diff, exits=0)


def test_the_advised_init_never_meets_an_existing_file(project):
    project.write("twins.py", "class Left:\n    a = 1\nclass Right: ...\nclass Third: ...")
    for _ in range(2):
        report = project.run("diff", "twins.Left", "twins.Right", "twins.Third", "-v", exits=1).stdout
        assert len(follow(project, report)) == 2


def test_what_is_no_longer_compared_is_accepted_by_lock_alone():
    lost = Finding("unchecked", "f", None, Fact("any"), locked=(object(),))
    assert wording.ways_out([PairResult(Pair("a.A", "a.B", LIST), findings=(lost,))]) == [
        ("Restore what was compared, or accept the loss:", f"attrcheck lock {LIST}")
    ]


NAMES = ["top", "on", "größe", "total", "_peek", "null"]
PARAMETERS = ["", ", n=1", ", n=2", ", k=1", ", n=1, k=0", ", *, n=1"]
BODIES = ["return len(self.items)", "return sum(self.items)", "return self.items[0]", "return self.items[::-1]"]
STUB = "raise NotImplementedError"
PROBE = "from twins import Left as left, Right as right\nSAMPLES = [[3, 1, 2], []]\n"


def drift(chance, members):
    """Remove one member, or give it other parameters and another body."""
    name = chance.choice(NAMES)
    if name in members and chance.random() < 0.25:
        del members[name]
    else:
        members[name] = chance.choice(PARAMETERS), chance.choice([*BODIES, STUB])


def source(twins):
    lines = []
    for cls, members in twins.items():
        lines += [f"class {cls}:", "    def __init__(self, items): self.items = list(items)"]
        lines.append("    def count(self): return len(self.items)")
        lines += [f"    def {name}(self{parameters}): {body}" for name, (parameters, body) in members.items()]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(8))
def test_on_any_twins_init_is_green_and_the_advice_after_a_drift_runs(project, seed):
    chance = random.Random(seed)
    shared = {name: (chance.choice(PARAMETERS), chance.choice(BODIES)) for name in chance.sample(NAMES, 4)}
    twins = {"Left": dict(shared), "Right": dict(shared)}

    def write_drifted():
        for _ in range(4):
            drift(chance, twins[chance.choice(list(twins))])
        project.write("twins.py", source(twins))

    write_drifted()
    project.write("probe.py", PROBE)
    options = ["--direction", chance.choice(["both", "left-to-right"])]
    if seed % 2:
        options += ["--probe", "probe"]
    project.run("init", "twins.Left", "twins.Right", "-o", LIST, *options, exits=0)
    project.run("diff", exits=0)

    write_drifted()
    done = project.run("diff")
    assert done.returncode == bool(follow(project, done.stdout)), done.stdout + done.stderr
    assert "reason" not in project.read(LIST)
    # All that the advice leaves failing is a body to write.
    stubs = {name for members in twins.values() for name, (_, body) in members.items() if body == STUB}
    assert {each["member"] for each in project.report()["findings"] if not each["allowed"]} <= stubs
