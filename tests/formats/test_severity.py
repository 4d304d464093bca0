"""Wrong answers come first, in every report and in what `init` and `allow` write."""

import json
import re

import pytest
import yaml

import attrcheck
from attrcheck.formats import FORMATS
from tests.behaviour.twins import methods, set_up
from tests.support import failing, spell

LIST = "allowlists/pair.yaml"
UNSUPPORTED = [f"op{at}" for at in range(6)]
LEFT = methods(box="return (1, 2)", miss="raise KeyError", total="return 3", **dict.fromkeys(UNSUPPORTED, "return 1"))
RIGHT = methods(
    box="return [1, 2]",
    miss="raise ValueError",
    total="return 4 if self._items else 1 / 0",
    **{name: f"raise RuntimeError('no kernel for \"{name}\"')" for name in UNSUPPORTED},
)


@pytest.fixture
def mixed(project):
    set_up(project, LEFT, RIGHT)
    return project


def test_each_finding_has_the_severity_of_its_worst_way(mixed):
    findings = [(spell(each), each["severity"]) for each in mixed.report()["findings"]]
    failures = [(f"raises {name}", "fails") for name in (*UNSUPPORTED, "total")]
    assert findings == [("result total", "wrong"), *failures, ("error miss", "minor"), ("result box", "minor")]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("def f(self, a=1): ...", "def f(self, a=2): ...", "wrong"),
        ("def f(self, a, b): ...", "def f(self, b, a): ...", "wrong"),
        ("def f(self, a=1): ...", "def f(self, a): ...", "fails"),
        ("def f(self): ...", "pass", "fails"),
        ("def f(self) -> int: ...", "def f(self) -> str: ...", "minor"),
    ],
)
def test_the_severity_of_what_needs_no_probe(project, left, right, expected):
    project.pair(f"class Left:\n    {left}\nclass Right:\n    {right}", "checks: names,signatures,types")
    assert {each["severity"] for each in project.report()["findings"]} == {expected}


def test_another_type_is_minor_only_for_a_container(project):
    left = methods(a="return [(1,)]", b="return [(1,)]", c="return 1", d="return [1]")
    set_up(project, left, methods(a="return [[1]]", b="return [[2]]", c="return 1.0", d="return None"))
    found = {each["member"]: each["severity"] for each in project.report()["findings"]}
    assert found == {"a": "minor", "b": "wrong", "c": "wrong", "d": "wrong"}


def test_every_format_puts_the_worst_first_and_tells_the_three_apart(mixed):
    mixed.run("diff", *(f"--also={name}=report.{name}" for name in FORMATS), exits=1)
    for name in FORMATS:
        shown = mixed.read(f"report.{name}").lower().rpartition("<main")[2]
        assert re.search("wrong.*(fails|one twin alone).*minor" if name != "table" else "❌", shown, re.DOTALL), name
        assert shown.index("total") < shown.index("op0"), name
    marks = dict(re.findall(r"\| `(\w+)` \| (\S+)", mixed.read("report.table")))
    assert len({marks[name] for name in ("total", "op0", "box")}) == 3


def test_the_text_names_all_wrong_answers_first_and_folds_the_rest(project):
    names = [f"wrong{at}" for at in range(30)]
    left, right = (methods(**dict.fromkeys(names, f"return {each}")) for each in (1, 2))
    set_up(project, f"{LEFT}\n{left}", f"{RIGHT}\n{right}")
    lines = project.run("diff", exits=1).stdout.splitlines()
    assert {*names, "total"} <= set(re.findall(r"\w+", " ".join(lines[:8])))
    assert sum("no kernel" in line for line in lines) == 2
    assert "    " + ", ".join(UNSUPPORTED) in lines


def test_rule_keeps_only_its_findings_and_makes_no_entry_stale(mixed):
    mixed.write(LIST, mixed.read(LIST) + "\nallow: {error: [miss]}")
    pair = mixed.report("--rule", "result", "--rule", "stale-entry", exits=1)
    assert failing(pair) == ["result box", "result total"]
    assert {each["name"]: each["status"] for each in pair["members"]}["op0"] == "differs"
    assert "9 left out by --rule" in mixed.run("diff", "--rule", "crash", exits=0).stdout
    assert "check types, which did not run" in mixed.run("diff", "--rule", "return-type", exits=2).stderr


def test_the_python_api(mixed, monkeypatch):
    monkeypatch.chdir(mixed.root)
    report = attrcheck.diff("twins.Left", "twins.Right", LIST, rules=["result"])
    assert [(each.member, each.severity) for each in report.findings] == [("total", "wrong"), ("box", "minor")]
    assert [each.status for each in report.members if each.name == "total"] == ["differs"]
    with pytest.raises(attrcheck.CheckError, match="Did you mean 'result'"):
        attrcheck.diff("twins.Left", "twins.Right", rules="results")


def test_a_member_says_what_was_tried_and_what_was_not(project):
    source = """
        def f(self, flag=False, mode: typing.Literal["a", "b"] = "a", token=None):
            if token is not None: raise PermissionError
            return flag, mode
    """
    set_up(project, source, source, "ARGUMENTS = {'token': [1]}")
    [member] = [each for each in project.report(exits=0)["members"] if each["name"] == "f"]
    assert {"flag=True", "flag=False", "mode='b'"} <= set(member["tried"])
    assert ("token=1" in member["tried"], member["untried"]) == (False, ["token"])


@pytest.mark.parametrize("command", ["init", "allow"])
def test_entries_are_written_by_cause_with_the_wrong_answers_first(mixed, command):
    making = ("init", "twins.Left", "twins.Right", "--probe", "probe", "--checks", "behaviour", "--force", "-o", LIST)
    mixed.run(*(making if command == "init" else ("allow", LIST, "--reason", "Known.")), exits=0)
    allowed = yaml.safe_load(mixed.read(LIST))["allow"]
    assert {rule: [each["names"] for each in entries] for rule, entries in allowed.items()} == {
        "result": [["total"], ["box"]],
        "raises": [UNSUPPORTED, ["total"]],
        "error": [["miss"]],
    }
    assert (next(iter(allowed)), "# on right, RuntimeError: no kernel for" in mixed.read(LIST)) == ("result", True)
    shown = mixed.run("diff", "-v", exits=0).stdout
    assert all(each in shown for each in ("wrong answer  x.total()", "returns 3", "returns 4"))


def test_a_lock_opens_on_its_wrong_answers_and_keeps_them_when_behaviour_is_not_run(project):
    set_up(project, LEFT + "\n" + methods(key="return 'a'"), RIGHT + "\n" + methods(key="return 'secret'"))
    project.run("allow", LIST, "--reason", "Known.", exits=0)
    for checks in ("behaviour", "names"):
        project.run("lock", "--checks", checks, exits=0)
        lines = project.read("allowlists/pair.lock").splitlines()[4:]
        assert [line for line in lines if line][0:4:2] == [
            "# wrong answer, in key",
            "# wrong answer: 3 became 4, in total",
        ]
        assert (
            [line for line in lines if line][3].endswith("; x.total()"),
            sum(line.startswith("#") for line in lines),
        ) == (True, 2)
    assert json.dumps(project.report(exits=0)).count('"changed"') == 0


@pytest.mark.tools
@pytest.mark.parametrize("width", [390, 1400])
def test_the_page_filters_by_severity_and_opens_a_member_to_its_grid(project, browser, width):
    source = """
def f(self, fast=False, mode: typing.Literal["<b>", "no"] = "<b>"):
    if mode == "no": raise ValueError
    return {}
"""
    set_up(project, LEFT + source.format("1"), RIGHT + source.format("1 + fast"))
    project.run("diff", "--format", "html", "-o", "page.html", exits=1)
    page, errors = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("pageerror", errors.append)
    page.goto((project.root / "page.html").as_uri())
    assert page.locator(".wrong-answers code").inner_text() == "f, total"
    for severity, names in (("minor", ["box", "miss"]), ("wrong", ["f", "total"])):
        page.select_option("#severity", severity)
        assert page.locator("tbody tr:visible th").all_inner_texts() == names
    page.locator(".tried summary").first.click()
    page.wait_for_selector(".grid span")
    cells = {each[2:]: each[0] for each in page.locator(".grid span").all_inner_texts()}
    assert [cells[each] for each in ("fast=True", "fast=False", "mode='<b>'", "mode='no'")] == [*"✗✓✓\u2013"]
    assert (page.evaluate("document.documentElement.scrollWidth"), errors) == (width, [])
