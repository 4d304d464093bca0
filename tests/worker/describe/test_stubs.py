import sys
from types import ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attrcheck.worker.describe import scopes, stubs
from tests.support import failing, uncompared
from tests.worker.describe.described import COMPILED, decoded


@pytest.fixture
def parse(project, monkeypatch):
    """The forms of `Tensor.f` in a package `lib` with these files."""
    package = ModuleType("lib")
    package.__path__, package.LIMIT = [str(project.root / "lib")], 8
    monkeypatch.setitem(sys.modules, "lib", package)
    monkeypatch.syspath_prepend(project.root)

    def parse(files):
        for name, content in files.items():
            project.write(name, content)
        scopes.forget()
        declared = next(stubs.find([("lib", ["Tensor", "f"])]), None)
        return decoded(declared.forms(has_receiver=True, with_types=True) if declared else [])

    yield parse
    scopes.forget()


MAIN = "lib/__init__.pyi"
TENSOR = "class Tensor:\n    def f(self, a): ...\n"


@pytest.mark.parametrize(
    "files",
    [
        {MAIN: TENSOR},
        {"lib-stubs/__init__.pyi": TENSOR},
        {MAIN: "from ._core import Tensor as Tensor", "lib/_core.pyi": TENSOR},
        {MAIN: "from lib._core import *", "lib/_core/__init__.pyi": TENSOR},
        {"lib/__init__.py": "from ._core import Tensor", "lib/_core.pyi": TENSOR},
        {MAIN: "from . import _core\nclass Tensor(_core.Tensor[int]): ...", "lib/_core.pyi": TENSOR},
        {MAIN: TENSOR.replace("Tensor", "Base") + "Tensor = Base"},
        {MAIN: "class Tensor:\n    def g(self, a): ...\n    f = g"},
        {MAIN: "class Tensor:\n    @staticmethod\n    def f(a): ..."},
        {MAIN: b"\xef\xbb\xbf" + TENSOR.encode()},
    ],
)
def test_where_a_stub_is_found(parse, files):
    assert [form.spell() for form in parse(files)] == ["a"]


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ("sys.version_info >= (3, 0)", True),
        ("sys.version_info < (3, 0)", False),
        ("sys.version_info[:2] <= (3, 0)", False),
        ("sys.version_info > (9,)", False),
        ("sys.platform == 'none'", False),
        ("sys.platform.startswith('none')", False),
        ("not sys.platform.startswith(('none', 'other'))", True),
        ("sys.platform in ('none', 'other') or sys.version_info.major < 3", False),
        ("sys.platform != 'none' and sys.version_info >= (9,)", False),
    ],
)
def test_only_the_branch_that_holds_counts(parse, test, holds):
    stub = f"class Tensor:\n    if {test}:\n        def f(self, a): ...\n    else:\n        def f(self, b): ..."
    assert [form.spell() for form in parse({MAIN: stub})] == ["a" if holds else "b"]


def test_overloads_and_every_kind_of_parameter(parse):
    stub = """
        class Tensor:
            @overload
            def f(self, __a: int) -> int: ...
            @typing.overload
            def f(self, a, /, b=1, *rest, c, d=..., **options): ...
    """
    assert [form.spell() for form in parse({MAIN: stub})] == ["__a, /", "a, /, b=1, *rest, c, d=..., **options"]


def test_defaults_are_looked_up_and_never_run(parse):
    [form] = parse({MAIN: "import lib\nclass Tensor:\n    def f(self, a=lib.LIMIT, b=LIMIT, c=exit(), d=...): ..."})
    assert [each.default.key for each in form.parameters] == ["8", "8", None, None]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {MAIN: "class Tensor(:"},
        {MAIN: b"\xff\0"},
        {MAIN: "class Tensor(Tensor): ..."},
        {MAIN: "from lib import *\nfrom ... import Tensor\nTensor = Tensor"},
        {MAIN: "class Tensor:\n    @property\n    def f(self): ..."},
        {MAIN: "class Tensor:\n    def f(self, a=" + "1+" * 600 + "1): ..."},
        {"lib/__init__.py": TENSOR},
    ],
)
def test_a_stub_that_says_nothing(parse, files):
    assert parse(files) == ()


def test_the_live_object_comes_first_and_a_docstring_last(project):
    project.write(
        "fast.py",
        COMPILED
        + """
class Tensor:
    stubbed = Compiled("stubbed(self, outdated)")
    documented = Compiled("documented(self, a)")
    elided = Compiled()
    def live(self, a): ...
""",
    )
    project.write(
        "fast.pyi",
        """
        class Tensor:
            def stubbed(self, a, extra=0): ...
            def elided(self, a=...): ...
            def live(self, outdated): ...
            def removed(self): ...
        """,
    )
    project.write(
        "slow.py",
        "class Tensor:\n    stubbed = documented = live = lambda self, a: 1\n    elided = lambda self, a=1: 1",
    )
    report = project.report("fast.Tensor", "slow.Tensor")
    assert failing(report) == ["parameter-only-left stubbed(extra)"]
    assert list(uncompared(report)) == ["elided"]


NAMES = st.sampled_from(["Tensor", "Base", "f", "lib"])
STATEMENTS = [
    "class {0}({1}): ...",
    "class {0}({1}.{0}, {1}()):\n    f = {1}",
    "class {0}:\n    def f(self, a={1}.{0}, *, __b=[{1}]): ...",
    "class {0}:\n    @overload\n    def f(*{1}): ...\n    class f: ...",
    "def {0}({1}, /): ...",
    "{0} = {1}",
    "from . import {0} as {1}",
    "from .{0} import *",
    "import {0}.{1}",
    "if sys.version_info >= '{0}': {0} = {1}",
    "if sys.platform in {{[]}}: from .. import {0}",
    "{0} {1}",
]
SOURCES = st.lists(st.builds(str.format, st.sampled_from(STATEMENTS), NAMES, NAMES), max_size=6).map("\n".join)


@settings(max_examples=250)
@given(main=SOURCES, other=SOURCES)
def test_any_stub_gives_forms_that_can_be_read_back(parse, main, other):
    assert all(form.source == "stub" for form in parse({MAIN: main, "lib/Base.pyi": other}))
