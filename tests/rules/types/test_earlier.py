"""Snapshots and locks that were written with type format 1."""

import pytest

from attrcheck.earlier_formats import type_was_spelt
from tests.support import REPOSITORY, failing, uncompared

RELEASED = REPOSITORY / "tests/released/types-v1"


def against_snapshot(project, *replacements):
    source = (RELEASED / "twins.py").read_text()
    for old, new in replacements:
        source = source.replace(old, new)
    project.write("twins.py", source)
    return project.report(RELEASED / "snapshot.json", "twins.Store", "--checks", "types")


@pytest.mark.since(3, 11)
def test_unchanged_code_agrees_but_for_what_the_snapshot_lost(project):
    report = against_snapshot(project)
    assert failing(report) == []
    assert {name for name in uncompared(report) if not name.startswith("_")} == {"hook", "row"}


@pytest.mark.since(3, 11)
def test_changes_are_still_found(project):
    changes = [("-> AnyStr", "-> str"), ("-> Rows", "-> Rows[int]"), ("Task[[int, str]]", "Task[[int, int]]")]
    assert sorted(failing(against_snapshot(project, *changes))) == [
        f"return-type {each}" for each in ("join", "rows", "task")
    ]


def test_a_new_snapshot_holds_the_detail(project):
    source = "from typing import *\nS = TypeVar('S', {})\nclass Twin:\n    def f(self) -> S: ..."
    project.write("twins.py", source.format("str, bytes"))
    project.run("snapshot", "twins.Twin", "-o", "old.json", exits=0)
    assert project.failing("old.json", "twins.Twin", "--checks", "types") == []
    project.write("twins.py", source.format("bound=Union[str, bytes]"))
    assert project.failing("old.json", "twins.Twin", "--checks", "types") == ["return-type f"]


@pytest.mark.parametrize(
    ("stored", "text", "other"),
    [
        ("ndarray[tuple, dtype[(T1: generic)]]", "ndarray[tuple, dtype]", "ndarray[tuple, dtype[int]]"),
        ("dict[str, T1] | None", "dict[str, Any] | None", "dict[str, Any]"),
        ("tuple[int, tuple[int, ...]]", "tuple[int, Unpack[tuple[int, ...]]]", "tuple[int, Unpack[tuple[str, ...]]]"),
    ],
)
def test_a_lock_s_spelling_is_recognised(stored, text, other):
    assert type_was_spelt(text, stored)
    assert not type_was_spelt(other, stored)
