"""Each format on a whole package, and on runs of many pairs."""

import json

import junitparser
import pytest

from attrcheck.formats import FORMATS
from tests.discovery import sdk
from tests.discovery.sdk import HEAD, twins
from tests.formats.test_formats import rendered, valid_sarif
from tests.support import git


@pytest.fixture
def drifted(project):
    modules = {"a": twins("Fine") + twins("Runs", right="...") + "class AsyncLone: ...", "broken": "import absent"}
    sdk.write(project, modules, HEAD + "allow: {kind: Gone.old}")
    return project


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_says_everything(drifted, name):
    shown = drifted.run("diff", "--format", name, exits=1).stdout
    assert [each for each in ("Runs", "get", "AsyncLone", "Gone.old", "sdk.broken") if each not in shown] == []


@pytest.mark.tools
def test_the_reports_are_valid(drifted):
    drifted.run("diff", "--also=sarif=s", "--also=junit=j", "--also=markdown=m", exits=1)
    assert [each["ruleId"] for each in valid_sarif(drifted.read("s"))["results"]] == [
        "only-left",
        "unpaired",
        "stale-entry",
    ]
    assert junitparser.JUnitXml.fromstring(drifted.read("j").encode()).failures == 3
    assert rendered(drifted.read("m")).count("<h3>") == 1


@pytest.mark.parametrize("name", ["text", "github", "markdown"])
def test_a_run_of_several_files_ends_on_its_verdict(project, name):
    project.pair("class Left: extra = 1\nclass Right: ...")
    project.write("allowlists/z.yaml", "left: twins.Left\nright: twins.Left")
    last = project.run("diff", "--format", name, exits=1).stdout.splitlines()[-1]
    assert "failed" in last.lower()
    assert "1 finding · 1 of 2 pairs failing" in last


def test_a_long_signature_is_cut_to_the_part_that_differs(project):
    listed = ", ".join(f"option_{number}=None" for number in range(60))
    right = listed.replace("option_30=None, ", "")
    project.pair(
        f"class Left:\n    def f(self, a, *, {listed}): ...\nclass Right:\n    def f(self, a, *, {right}): ..."
    )
    shown = project.run("diff", exits=1).stdout
    assert "left   f(..., *, ..., option_29=None, option_30=None, option_31=None, ...)\n" in shown
    assert "right  f(..., *, ..., option_29=None, option_31=None, ...)\n" in shown


def test_github_is_told_of_the_errors_that_it_will_not_show(project):
    project.pair("Left = type('Left', (), {f'm{n}': 0 for n in range(11)})\nclass Right: ...")
    assert project.run("diff", "--format", "github").stdout.startswith("::warning title=attrcheck%3A 1 more")
    assert "::warning" not in project.run("diff", "--format", "github", "--member", "m?").stdout


@pytest.mark.parametrize("by_git", [True, False])
@pytest.mark.tools
def test_paths_for_a_code_host_count_from_the_repository_s_root(project, by_git):
    project.write("src/twins.py", "class Left: extra = 1\nclass Right: ...")
    project.write("sub/allowlists/p.yaml", "left: twins.Left\nright: twins.Right\npath: ../src\nallow: {kind: gone}")
    if by_git:
        git(project.root, "init")
    variables = {"GITHUB_WORKSPACE": "" if by_git else str(project.root)}
    inner = type(project)(project.root / "sub")
    shown = inner.run("diff", "--format", "github", "--also=sarif=s", exits=1, env=variables).stdout
    expected = ["src/twins.py", "sub/allowlists/p.yaml"]
    assert [line.split(",")[0].removeprefix("::error file=") for line in shown.splitlines()[:2]] == expected
    places = [each["locations"][0]["physicalLocation"] for each in valid_sarif(inner.read("s"))["results"]]
    assert [each["artifactLocation"]["uri"] for each in places] == expected


def test_sarif_doubles_braces_and_leaves_github_its_own_fingerprint(project):
    project.pair("class Left:\n    def f(self, a={0}): ...\nclass Right:\n    def f(self, a=1): ...")
    [result] = json.loads(project.run("diff", "--format", "sarif").stdout)["runs"][0]["results"]
    assert "{{0}}" in result["message"]["text"]
    assert "primaryLocationLineHash" not in result["partialFingerprints"]


def test_no_two_junit_cases_share_a_name(project):
    project.pair("class Left: ...\nclass Right: ...", "allow: {kind: gone, only-left: gone}")
    project.write("allowlists/again.yaml", project.read("allowlists/pair.yaml"))
    parsed = junitparser.JUnitXml.fromstring(project.run("diff", "--format", "junit").stdout.encode())
    names = [(case.classname, case.name) for suite in parsed for case in suite]
    assert len(set(names)) == len(names) == 8


@pytest.mark.tools
def test_the_page_of_600_pairs_opens_on_what_fails_and_finds_the_rest(project, browser):
    source = "".join(twins(f"Resource{number}") for number in range(599)) + twins("Runs", right="...")
    sdk.write(project, {"m": source})
    project.run("diff", "--format", "html", "-o", "page.html", exits=1)
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)
    page.goto((project.root / "page.html").as_uri())
    titles, rows = page.locator("h2:visible"), page.locator("tbody tr:visible th")
    assert titles.count() == 601
    assert titles.nth(1).inner_text() == "sdk.m.Runs vs sdk.m.AsyncRuns"
    assert rows.all_inner_texts()[0] == "get"
    assert rows.count() < 10
    page.fill("#search", "resource412.get")
    assert (titles.all_inner_texts(), rows.all_inner_texts()) == (
        ["sdk.m.Resource412 vs sdk.m.AsyncResource412"],
        ["get"],
    )
    page.fill("#search", "")
    titles.nth(5).click()
    assert (rows.all_inner_texts().count("get"), errors) == (2, [])
