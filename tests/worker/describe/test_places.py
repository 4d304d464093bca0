import textwrap

import pytest

BRANCHES = (
    "import os, sys, typing\nFAST = False\nclass Left: ...\nif {}:\n    class Right: {}\nelse:\n    class Right: {}\n"
)


@pytest.mark.parametrize(
    ("test", "bodies", "line"),
    [
        ("os.sep", ("f = lambda self: 1", "f = lambda self: 2"), 5),
        ("not os.sep", ("f = lambda self: 1", "f = lambda self: 2"), 7),
        ("os.sep", ("a = 1", "b = 1"), 5),
        ("sys.version_info >= (3,)", ("pass", "pass"), 5),
        ("not FAST", ("pass", "pass"), 5),
        ("typing.TYPE_CHECKING", ("pass", "pass"), 7),
    ],
)
def test_a_class_in_both_branches_is_where_it_was_made(project, test, bodies, line):
    project.write("twins.py", BRANCHES.format(test, *bodies))
    program = """
        import twins
        from attrcheck.worker.describe import places
        print(places.of_class(twins.Right)["line"])
    """
    assert project.python(textwrap.dedent(program)) == f"{line}\n"
