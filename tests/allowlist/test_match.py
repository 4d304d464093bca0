import fnmatch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.patterns import PatternIndex
from tests.support import failing

TWINS = """
class Left:
    def both(self, a, b): ...
    def wrapped(self, *args, **kwargs): ...
    def grad(self): ...
    def grad_fn(self): ...
class Right:
    def both(self): ...
    def wrapped(self, x): ...
    def graph(self): ...
"""
PASSING = """
allow:
  only-left:
    - {names: "grad*", reason: Eager.}
    - {names: grad_fn, reason: Exact.}
  only-right: [graph]
  parameter-only-left: [both]
"""


def test_patterns_and_bare_members_cover_and_the_most_exact_reason_is_given(project):
    project.pair(TWINS, PASSING)
    findings = project.report(exits=0)["findings"]
    assert [finding["reason"] for finding in findings] == ["Eager.", "Exact.", None, None, None]


def test_a_parameter_entry_covers_that_parameter_alone(project):
    project.pair(TWINS, PASSING.replace("[both]", "[both(a)]"))
    assert project.failing() == ["parameter-only-left both(b)"]


@pytest.mark.parametrize(
    ("subject", "cause"),
    [("both", "on both"), ("nothing*", "on neither"), ("grad", "wrong side"), ("__module__", "bookkeeping")],
)
def test_a_stale_entry_says_why(project, subject, cause):
    project.pair(TWINS, PASSING.replace("[graph]", f"[graph, {subject}]"))
    [stale] = [finding for finding in project.report(exits=1)["findings"] if not finding["allowed"]]
    assert (stale["rule"], stale["member"], stale["file"], stale["line"]) == (
        "stale-entry",
        subject,
        "allowlists/pair.yaml",
        8,
    )
    assert cause in stale["message"]
    assert "1 stale, ignored" in project.run("diff", "--ignore-stale", exits=0).stdout


@pytest.mark.parametrize(
    ("more", "options"),
    [
        ("  raises: [both]\n", []),
        ("  kind: [both]\n", ["--checks", "names"]),
        ("  parameter-only-right: [wrapped(x)]\n", []),
        ("  kind: {names: both, when: python<3}\n", []),
        ("  kind: [both]\n", ["--member", "gra*"]),
        ("", ["--direction", "left-to-right"]),
    ],
)
def test_what_was_not_checked_is_not_stale(project, more, options):
    project.pair(TWINS, PASSING + more)
    assert failing(project.report(*options, exits=0)) == []


def test_an_entry_counts_only_when_its_condition_holds(project):
    project.pair(TWINS, PASSING.replace("[graph]", "{names: graph, when: click<1}"))
    assert project.failing() == ["only-right graph"]
    project.pair(TWINS, PASSING.replace("[graph]", "{names: graph, when: click>=8}"))
    assert project.failing() == []


@given(st.lists(st.text("ab*?", min_size=1, max_size=4), unique=True), st.text("ab", min_size=1, max_size=5))
def test_the_index_finds_what_a_scan_would(patterns, name):
    found = PatternIndex((pattern, pattern) for pattern in patterns).find(name)
    assert sorted(found) == sorted(pattern for pattern in patterns if fnmatch.fnmatchcase(name, pattern))
