"""One twin against several, as a table."""

import json
import re

import pytest

from tests.formats.test_formats import NASTY, rendered

STACKS = """
class Stack:
    def __init__(self, items): self.items = list(items)
    def size(self): return len(self.items)
    def top(self): return self.items[-1]
    def push(self, item=0): self.items.append(item)
    def clear(self): self.items.clear()
class Linked(Stack):
    def top(self): return self.items[0]
    def links(self): return 0
class Frozen:
    def __init__(self, items): self.items = list(items)
    def size(self): return len(self.items)
    def top(self): return self.items[-1]
    def push(self, *args, **kwargs): ...
"""
TARGETS = ["stacks.Stack", "stacks.Linked", "stacks.Frozen"]


@pytest.fixture
def stacks(project):
    """Three twins of one stack: one is probed, one is not, and one cannot be imported."""
    project.write("stacks.py", STACKS)
    project.write("probe.py", "from stacks import Stack as left, Linked as right\nSAMPLES = [[1, 2]]")
    project.write(
        "allowlists/a.yaml",
        "left: stacks.Stack\nright: stacks.Linked\nchecks: names,signatures,behaviour\nbehaviour: {probe: probe}\n"
        "allow: {result: {names: top, reason: It grows at the front.}}",
    )
    project.write("allowlists/b.yaml", "left: stacks:Stack\nright: stacks.Frozen\nallow: {kind: gone}")
    project.write("allowlists/c.yaml", "left: stacks.Stack\nright: absent.Stack")
    return project


def cells(markdown):
    rows = [
        re.findall(r"<t[dh]>(.*?)</t[dh]>", row) for row in re.findall(r"<tr>(.*?)</tr>", rendered(markdown), re.DOTALL)
    ]
    return {re.sub("</?code>", "", name): others for name, *others in rows}


def test_several_targets_are_each_checked_against_the_first(stacks):
    pairs = json.loads(stacks.run("diff", *TARGETS, "--format", "json", exits=1).stdout)["pairs"]
    assert [(pair["left"], pair["right"]) for pair in pairs] == [(TARGETS[0], right) for right in TARGETS[1:]]
    assert stacks.run("diff", *TARGETS).stdout.splitlines()[-1].startswith("failed  2 findings · 2 of 2 pairs")
    assert "a probe serves one pair" in stacks.run("diff", *TARGETS, "--probe", "probe", exits=2).stderr


def test_json_gives_each_member_a_status(stacks):
    pairs = json.loads(stacks.run("diff", "--format", "json", exits=2).stdout)["pairs"]
    linked, frozen, absent = (
        {each["name"]: (each["status"], each["scenarios"]) for each in pair["members"]} for pair in pairs
    )
    assert [linked[name][0] for name in ("size", "top", "links")] == ["agrees", "allowed", "differs"]
    assert linked["size"][1] > linked["links"][1] == 0
    assert [frozen[name] for name in ("push", "clear")] == [("uncompared", None), ("differs", None)]
    assert ("gone" in frozen, absent) == (False, {})


def test_the_markdown_table(stacks):
    shown = stacks.run("diff", "--format", "table", exits=2).stdout
    table = cells(shown)
    assert list(table) == ["member", "clear", "items", "push", "size", "top", "__init__", "links"]
    assert table["member"] == ["stacks.Linked", "stacks.Frozen", "absent.Stack"]
    assert re.fullmatch(r"✅ agrees in \d+ scenarios?", table["size"][0])
    assert all(
        part in table["top"][0] for part in ("differs", "x.top()", "returns 2", "returns 1", "It grows at the front.")
    )
    assert (table["clear"][1:], table["links"][:2]) == (["🚫 missing", "error: not checked"], ["🔹 only here", ""])
    assert table["push"][1].startswith("❔ uncompared<br>right takes")
    summary = shown.partition("| member")[0]
    assert ("4 agree, 1 missing, 1 uncompared" in summary, "no module named 'absent'" in summary) == (True, True)
    assert "gone is listed under kind" in shown


def test_names_and_reasons_stay_text_in_a_cell(project):
    source = f"class Left: extra = 1\nclass Right: ...\nsetattr(Left, {NASTY!r}, 1)"
    project.pair(source, f"allow: {{only-left: {{names: extra, reason: {json.dumps(NASTY)}}}}}")
    shown = project.run("diff", "--format", "table").stdout
    assert [len(row) for row in cells(shown).values()] == [1, 1, 1]
    assert not re.search("<script|<a |<code>c", rendered(shown))
    assert rendered(shown).count("[bold]b[/bold] a|b") == 2


@pytest.mark.tools
@pytest.mark.parametrize("width", [390, 1400])
def test_the_page(stacks, browser, width):
    stacks.run("diff", "--format", "html", "-o", "page.html", exits=2)
    page, errors = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("pageerror", errors.append)
    page.goto((stacks.root / "page.html").as_uri())
    assert page.locator("thead th").all_inner_texts() == ["member", "stacks.Linked", "stacks.Frozen", "absent.Stack"]
    assert "no module named 'absent'" in page.locator(".card").nth(2).inner_text()

    def cell(name):
        return page.locator("tbody tr", has=page.get_by_role("rowheader", name=name, exact=True)).locator("td").first

    assert re.fullmatch(r"Agrees \d+ scenarios?", cell("size").inner_text())
    assert "x.top()" not in cell("top").inner_text()
    cell("top").locator("summary").click()
    assert all(part in cell("top").inner_text() for part in ("x.top()", "returns 2", "returns 1", "at the front"))
    assert page.evaluate("document.documentElement.scrollWidth") == width

    names = page.locator("tbody tr:visible th")
    page.fill("#search", "front")
    assert names.all_inner_texts() == ["top"]
    page.fill("#search", "")
    for status in ("differs", "allowed", "uncompared", "agrees"):
        page.uncheck(f"[value={status}]")
    assert (names.all_inner_texts(), errors) == (["clear"], [])
