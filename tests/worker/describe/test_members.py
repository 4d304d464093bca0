"""Odd targets: each is described without a traceback, and without its word being taken."""

import pytest

import attrcheck
from tests.rules.pairs import PRELUDE, both_ways, module, outcome, surface
from tests.support import failing, uncompared
from tests.worker.describe.described import member

PLAIN = "def f(self, a): return 1"


def made(source):
    return module(PRELUDE + source).Twin


@pytest.mark.parametrize(
    "lie",
    [
        "def __dir__(cls): return ['ghost']",
        "def __dir__(cls): raise RuntimeError",
        "def __dir__(cls): return [1, 2]",
        "def __getattr__(cls, name): raise RuntimeError",
        "def __getattribute__(cls, name): raise RuntimeError",
        "def __eq__(cls, other): raise RuntimeError",
        "def __repr__(cls): raise RuntimeError",
        "__mro__ = __dict__ = property(lambda cls: 1 / 0)",
    ],
)
def test_a_metaclass_that_lies(lie):
    assert both_ways(made(f"class Meta(type):\n    {lie}\nclass Twin(metaclass=Meta):\n    {PLAIN}"), PLAIN) == []


def test_a_name_that_a_metaclass_serves_is_uncompared():
    meta = "class Meta(type):\n    def __dir__(cls): return ['f']\n    def __getattr__(cls, name): return len\n"
    assert both_ways(made(meta + "class Twin(metaclass=Meta): pass"), PLAIN) == ["uncompared f"]


HOSTILE = """
touched = []
class Hostile:
    def __get__(self, instance, owner): touched.append("get"); raise RuntimeError
class Unprintable:
    def __repr__(self): raise RuntimeError
    __str__ = __eq__ = __bool__ = __repr__
    __class__ = property(__repr__)
class Twin:
    __module__ = Unprintable()
    descriptor = Hostile()
    constant = Unprintable()
    field: Unprintable()
    @property
    def lazy(self) -> Unprintable(): touched.append("lazy")
    def f(self, a: Unprintable() = Unprintable()): ...
"""


def test_descriptors_and_reprs_that_raise():
    hostile = module(HOSTILE)
    members = surface(hostile.Twin).members
    kinds = [members[name].kind for name in ("descriptor", "constant", "field", "lazy", "f")]
    assert kinds == ["dynamic", "value", "attribute", "property", "method"]
    assert hostile.touched == []


def test_a_member_that_cannot_be_read_is_uncompared_with_the_reason():
    source = "class Proxy:\n    def __call__(self): ...\n    __wrapped__ = property(lambda self: 1 / 0)\n"
    twin = made(source + "class Twin:\n    f = Proxy()")
    assert "ZeroDivisionError" in member(twin).why
    assert both_ways(twin, PLAIN) == ["uncompared f"]


@pytest.mark.parametrize("base", ["Enum", "IntEnum", "Flag"])
def test_enums_are_compared_by_their_members(base):
    left, right = (made(f"class Twin(enum.{base}):\n    {names} = 1, 2, 4") for names in ("A, B, C", "A, B, D"))
    assert both_ways(left, right) == ["only-left C", "only-right D"]


def test_a_dataclass_against_a_class_written_out():
    left = made("@dataclasses.dataclass(eq=False)\nclass Twin:\n    a: int\n    b: int = 0")
    right = "def __init__(self, a, b=0): self.a, self.b = a, b"
    assert [each for each in both_ways(left, right) if "__replace__" not in each] == []


@pytest.mark.parametrize(
    "bases", ["typing.Generic[T]", "typing.Generic[T], abc.ABC", "Base[int]", "typing.Protocol[T]"]
)
def test_generics_leave_only_bookkeeping(bases):
    before = "import abc\nT = typing.TypeVar('T')\nclass Base(typing.Generic[T]): pass\n"
    left, right = (made(f"{before}class Twin({each}):\n    {PLAIN}") for each in (bases, "Base"))
    assert attrcheck.diff(left, right).findings == ()


def test_a_modules_members_are_its_all_else_its_public_names():
    source = "from __future__ import annotations\nimport os\nfrom os import getcwd\n_private = size = __version__ = 1\n"
    assert list(surface(module(source)).members) == ["__version__", "getcwd", "size"]
    assert list(surface(module(source + "__all__ = ['size', 'os']")).members) == ["os", "size"]


@pytest.mark.parametrize(
    "odd",
    [
        "def __getattr__(name): raise ImportError",
        "def __dir__(): raise RuntimeError",
        "__all__ = 3",
        "def __dir__(): return ['ghost']",
    ],
)
def test_a_module_that_lies(odd):
    assert outcome(module(f"size = 1\n{odd}"), module("size = 1")) == []


def test_a_lazy_module(project):
    project.write(
        "eager.py", "def load(path): ...\ndef plot(): ...\nfrom lazy import tools\n__all__ = ['load', 'plot', 'tools']"
    )
    project.write("lazy/tools.py", "")
    project.write("lazy/_io.py", "def load(path, mode='r'): ...")
    project.write(
        "lazy/__init__.py",
        """
        __all__ = ["load", "plot", "tools"]
        def __getattr__(name):
            if name == "load":
                from lazy._io import load
                return load
            raise ImportError("needs a plotting library") if name == "plot" else AttributeError(name)
        """,
    )
    report = project.report("lazy", "eager")
    assert failing(report) == ["parameter-only-left load(mode)"]
    assert "needs a plotting library" in uncompared(report)["plot"]


def test_findings_point_at_definitions(project):
    project.pair("""
        class Left:
            constant = 1
            def __init__(self):
                self.assigned = 1
            @staticmethod
            def decorated(): ...
        class Right: pass
    """)
    places = {each["member"]: (each["file"], each["line"]) for each in project.report()["findings"]}
    assert places == {"constant": ("twins.py", 2), "assigned": ("twins.py", 4), "decorated": ("twins.py", 6)}
