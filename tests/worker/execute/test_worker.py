"""The executing worker, on whichever Python inspects the twins."""

import ast

import pytest

from attrcheck.allowlist.lock.values import data_of
from attrcheck.worker.scenarios.values import Value
from tests.behaviour.cases import CASES
from tests.behaviour.twins import set_up


@pytest.mark.posix
@pytest.mark.parametrize("name", ["a constant in the code", "a lost write", "a setter", "two errors"])
def test_it_probes_on_this_python(project, name):
    case = CASES[name]
    set_up(project, case.source, case.source.replace(case.old, case.new), case.probe)
    assert project.failing() == [case.finding]


@pytest.mark.parametrize("text", ["-1", "[y, (2, None)]", "slice(1, None)", "y.dtype", "given('a')", "lambda a: a"])
def test_plain_values(text):
    assert Value(data_of(ast.parse(text, mode="eval").body, ["y"])).text == text


@pytest.mark.parametrize(
    "text", ["open('a')", "y.close()", "y.__class__", "2 ** 99", "lambda: exit()", "[a for a in y]", "f'{y}'", "{**y}"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="a value that is not plain"):
        data_of(ast.parse(text, mode="eval").body, ["y"])
