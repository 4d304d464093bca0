import pytest

LEFT = """
from collections import *
from math import pi, sqrt
from os import sep as separator
from queue import Queue
from typing import TYPE_CHECKING, Any
from .compat import cast, helper
from .core import *
from json import dumps as dumps
import math
floor = math.floor
"""


@pytest.fixture
def modules(project):
    project.write("pkg/compat.py", "from typing import cast\ndef helper(): ...")
    project.write("pkg/core.py", "from typing import Optional\nclass Engine: ...")
    project.write("pkg/left.py", LEFT)
    project.write("pkg/right.py", "from asyncio import Queue\ndef sqrt(x, /, precision): ...")
    return project


def test_only_what_a_module_offers_is_reported(modules):
    assert modules.failing("pkg.left", "pkg.right") == [
        *("only-left Engine", "only-left dumps", "only-left floor", "only-left helper"),
        "parameter-only-right sqrt(precision)",
    ]


def test_all_offers_an_imported_name(modules):
    modules.write("pkg/left.py", "from typing import Any\n__all__ = ['Any']")
    assert modules.failing("pkg.left", "pkg.right", "--direction", "left-to-right") == ["only-left Any"]


def test_an_entry_for_an_imported_name_is_stale_and_says_why(modules):
    entries = "only-left: [Any, cast, 'Opt*', Engine, dumps, floor, helper, gone], parameter-only-right: [sqrt, Queue]"
    modules.write("allowlists/pair.yaml", f"left: pkg.left\nright: pkg.right\nallow: {{{entries}}}")
    assert modules.failing() == [f"stale-entry {name}" for name in ("Any", "Opt*", "Queue", "cast", "gone")]
    assert "only imported from another package" in modules.run("diff").stdout
