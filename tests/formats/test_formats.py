import json
import re

import jsonschema
import junitparser
import pytest
from markdown_it import MarkdownIt

from attrcheck.formats import FORMATS, sarif
from tests.support import REPOSITORY

TWINS = """
import fractions
class Left(fractions.Fraction):
    def extra(self): ...
    def known(self): ...
    def wrapped(self, x): ...
class Right(fractions.Fraction):
    def wrapped(self, *args, **kwargs): ...
    def limit_denominator(self): ...
"""
ALLOW = "allow:\n  only-left: {names: [known, gone], reason: Meant.}\n"
NASTY = (
    "<script>alert(1)</script> [bold]b[/bold] a|b %0A\n::error::x \x1b[31m \x9b \u202e [l](http://x) `c` {0} ##[error]"
)


def report(project, name, *options, exits=1):
    return project.run("diff", "--format", name, *options, exits=exits).stdout


@pytest.fixture
def drifted(project):
    project.pair(TWINS, ALLOW)
    return project


@pytest.fixture
def nasty(project):
    """The text as a label, a reason, a default, a call's error and an import's error."""
    project.pair(
        f"""
        class Loud:
            def __repr__(self): return {NASTY!r}
        class Left:
            def extra(self): ...
            def f(self, x=Loud()): return 1
        class Right:
            def f(self, x=0):
                if not x: raise ValueError({NASTY!r})
        """,
        f"labels: {{left: {json.dumps(NASTY)}, right: '::error::label'}}\nbehaviour: {{probe: probe}}\n"
        f"checks: names,signatures,behaviour\nallow: {{only-left: {{names: extra, reason: {json.dumps(NASTY)}}}}}",
    )
    project.write("probe.py", "from twins import *\nSAMPLES = [0]\nleft = lambda _: Left()\nright = lambda _: Right()")
    project.write("broken.py", f"print({NASTY!r})\nraise ValueError({NASTY!r})")
    project.write("allowlists/z.yaml", "left: broken\nright: broken")
    return project


def test_github_annotates_the_defining_line(drifted):
    heads = [line.split(",title=")[0] for line in report(drifted, "github").splitlines()[:-1]]
    assert heads == [
        "::error file=twins.py,line=3",
        "::error file=twins.py,line=8",
        "::error file=allowlists/pair.yaml,line=4",
    ]


def test_a_member_of_an_installed_package_is_annotated_on_the_allow_list(project):
    project.write("allowlists/p.yaml", "# A comment\nleft: fractions.Fraction\nright: builtins.object\nchecks: names")
    assert set(re.findall(r"file=(.*?),line=(\d+)", report(project, "github"))) == {("allowlists/p.yaml", "2")}


def valid_sarif(text):
    log = json.loads(text)
    jsonschema.validate(log, json.loads((REPOSITORY / ".tools/sarif-schema.json").read_text()))
    return log["runs"][0]


@pytest.mark.tools
def test_sarif_is_valid_and_meets_github_s_rules(drifted):
    run = valid_sarif(report(drifted, "sarif"))
    rules = run["tool"]["driver"]["rules"]
    assert [rules[result["ruleIndex"]]["id"] for result in run["results"]] == [
        "only-left",
        "parameter-only-left",
        "stale-entry",
    ]
    uris = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]]
    assert uris == ["twins.py", "twins.py", "allowlists/pair.yaml"]
    drifted.write("twins.py", "# a line above" + TWINS)
    moved = valid_sarif(report(drifted, "sarif", "-v"))["results"]
    assert [each["partialFingerprints"] for each in moved[:3]] == [
        each["partialFingerprints"] for each in run["results"]
    ]
    assert moved[3]["suppressions"][0]["justification"] == "Meant."


def test_sarif_says_when_it_is_cut_short(project):
    project.pair("Left = type('Left', (), {f'm{n}': 0 for n in range(5001)})\nclass Right: ...")
    run = json.loads(report(project, "sarif"))["runs"][0]
    assert len(run["results"]) == sarif.MAX_RESULTS
    assert "5000 of 5001" in run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]


def test_junit_is_read_by_a_real_parser(drifted):
    drifted.write("allowlists/z.yaml", "left: [")
    parsed = junitparser.JUnitXml.fromstring(report(drifted, "junit", exits=2).encode())
    assert (parsed.failures, parsed.errors, parsed.skipped) == (3, 1, 1)
    assert "only-left: extra" in [case.name for suite in parsed for case in suite if case.is_failure]


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def test_markdown_has_a_row_for_each_finding(drifted):
    page = rendered(report(drifted, "markdown"))
    assert page.count("<tr>") == 4
    assert "<code>limit_denominator(max_denominator)</code>" in page


@pytest.mark.tools
def test_users_text_stays_text_in_every_format(nasty, browser):
    done = nasty.run("diff", "-v", *(f"--also={name}=out.{name}" for name in FORMATS), exits=2)
    reports = {name: nasty.read(f"out.{name}") for name in FORMATS}
    for name, text in {**reports, "errors": done.stderr}.items():
        assert "alert(1)" in text, name
        assert not re.search("[\x1b\x9b\u202e]", text), name
        assert not re.search(r"^\s*::error::", text, re.MULTILINE), name
    assert "[bold]b[/bold] a|b %0A\\n" in reports["text"]
    assert "##[" not in reports["text"] + done.stderr
    assert all(
        line.startswith(("::error file=", "::notice file=", "attrcheck: ")) for line in reports["github"].splitlines()
    )
    assert "a|b %250A" in reports["github"]
    assert [each["reason"] for each in json.loads(reports["json"])["pairs"][0]["findings"] if each["allowed"]] == [
        NASTY
    ]
    assert not valid_sarif(reports["sarif"])["invocations"][0]["executionSuccessful"]
    assert junitparser.JUnitXml.fromstring(reports["junit"].encode()).errors == 1
    markdown = rendered(reports["markdown"])
    assert not re.search("<script|<a |<code>c", markdown)
    assert "[bold]b[/bold] a|b" in markdown
    page = browser.new_page()
    page.goto((nasty.root / "out.html").as_uri())
    assert page.locator("script").count() == 1
    assert "<script>alert(1)</script> [bold]b[/bold]" in page.locator("h2").first.inner_text()


def test_spaces_and_joiners_of_ordinary_writing_are_kept_and_direction_overrides_are_not(project):
    reason = "oui\xa0! 日本\u3000語 می\u200cرود"
    project.pair("class Left: a = 1\nclass Right: ...", f'allow: {{only-left: {{names: a, reason: "{reason}\u202e"}}}}')
    assert f"{reason}\\u202e" in project.run("diff", "-v", exits=0).stdout


def test_the_page_orders_names_that_differ_in_case_alike_in_every_run(project):
    project.pair("class Left: T = t = H = h = X = x = 1\nclass Right(Left): ...")
    pages = {project.run("diff", "--format", "html", env={"PYTHONHASHSEED": seed}).stdout for seed in "1234"}
    assert len(pages) == 1
