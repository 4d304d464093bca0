"""The rules on what a member is: kind, writable, async and placeholder."""

import textwrap

import pytest

from attrcheck.formats import sentences, wording
from tests.rules.pairs import both_ways, check, method, module, one_way, outcome, twin

METHOD = "def f(self): return 1"
STATIC = "@staticmethod\ndef f(): return 1"
ON_CLASS = "@classmethod\ndef f(cls): return 1"
READ_ONLY = "@property\ndef f(self): return 1"
WRITABLE = READ_ONLY + "\n@f.setter\ndef f(self, value): self._f = value"
ATTRIBUTE = "def __init__(self): self.f = 1"
SLOT = "__slots__ = ('f', '__dict__')"
ASYNC = "async def f(self): return 1"
RAISES = "def f(self): raise NotImplementedError"


@pytest.mark.parametrize(
    ("left", "right", "rule"),
    [
        (METHOD, READ_ONLY, "kind"),
        (METHOD, ATTRIBUTE, "kind"),
        (METHOD, "f = None", "kind"),
        (ASYNC, METHOD, "async"),
        ("async def f(self): yield 1", "def f(self): yield 1", "async"),
        ("@property\n" + ASYNC, READ_ONLY, "async"),
    ],
)
def test_differences_that_break_either_twins_callers(left, right, rule):
    assert both_ways(left, right) == one_way(left, right) == one_way(right, left) == [f"{rule} f"]


@pytest.mark.parametrize(
    ("more", "less", "rule"),
    [
        (STATIC, METHOD, "kind"),
        (ON_CLASS, METHOD, "kind"),
        (WRITABLE, READ_ONLY, "writable"),
        (ATTRIBUTE, READ_ONLY, "writable"),
        (SLOT, READ_ONLY, "writable"),
        ("@functools.cached_property\n" + METHOD, READ_ONLY, "writable"),
        (WRITABLE, READ_ONLY + "\n@f.setter\ndef f(self, value): raise AttributeError", "writable"),
        (METHOD, RAISES, "placeholder"),
        (READ_ONLY, "@property\n" + RAISES, "placeholder"),
    ],
)
def test_differences_where_one_twin_offers_more(more, less, rule):
    assert both_ways(more, less) == one_way(more, less) == [f"{rule} f"]
    assert one_way(less, more) == []


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (STATIC, ON_CLASS),
        (METHOD, "f = lambda this: 1"),
        (WRITABLE, ATTRIBUTE),
        (SLOT, ATTRIBUTE),
        ("f = 1", ATTRIBUTE),
        (READ_ONLY, READ_ONLY),
        (ASYNC, ASYNC),
        (RAISES, "def f(self): raise TypeError('never')"),
        (METHOD, "def f(self):\n    if self: raise ValueError\n    return 1"),
        ("def __new__(cls, a): ...", "def __new__(klass, a): ..."),
        ("__hash__ = None", "def __eq__(self, other): ..."),
    ],
)
def test_near_misses_are_quiet(left, right):
    assert both_ways(left, right) == []


DESCRIPTOR = "class Lazy:\n    def __get__(self, instance, owner): ...\n"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (METHOD, "def __init__(self): self.f = lambda: 1"),
        (METHOD, "f: typing.Callable[[], int]"),
        (METHOD, twin("f = Lazy()", DESCRIPTOR)),
        (twin("f = Lazy()", DESCRIPTOR), twin("f = Lazy()", DESCRIPTOR)),
        (READ_ONLY, twin("f = Lazy()", DESCRIPTOR + "    def __set__(self, instance, value): ...")),
        (STATIC, "f = staticmethod(max)"),
    ],
)
def test_what_the_class_does_not_show_is_uncompared(left, right):
    assert both_ways(left, right) == ["uncompared f"]


def test_an_unhashable_twin_differs():
    assert both_ways("__hash__ = None", "") == ["kind __hash__"]


def test_a_constant_is_read_only_where_instances_have_no_dict():
    assert both_ways("__slots__ = ('f',)", "__slots__ = ()\nf = 1") == ["writable f"]


def test_a_constructor_against_none():
    assert both_ways("def __init__(self, a=1): ...", "") == ["parameter-only-left __init__(a)"]


def test_compiled_constructors_that_state_nothing_are_uncompared():
    assert "uncompared __init__" in both_ways(dict, set)


def test_a_member_inherited_by_both_needs_no_signature():
    twins = module("class Left(dict): pass\nclass Right(dict): pass")
    assert both_ways(twins.Left, twins.Right) == []


def test_a_finding_shows_both_signatures_and_uses_the_labels():
    result = check(method("a, *, b={}"), method("a, *, b=None"), labels=("eager", "{lazy}"))
    assert wording.details(result, *result.findings) == [
        "f(b) defaults to {} on eager and to None on {lazy}",
        "eager: f(a, *, b={})",
        "{lazy}: f(a, *, b=None)",
    ]


def test_an_uncompared_member_is_not_counted_and_says_why():
    result = check(method("a, *, b=1, c=2"), "def f(self, a, **options): return options")
    assert result.compared["signatures"] == len(result.twins.shared) - 1
    assert sentences.why(result.pair, result.uncompared[0]).startswith("`b`, `c` may go into right's `**options`")


def test_the_synchronous_twin_s_own_member_must_not_be_async():
    body = "async def f(self): ..."
    assert outcome(body, body) == []
    assert outcome(body, body, async_side="right") == outcome(body, body, async_side="left") == ["async f"]


def test_the_synchronous_twin_may_inherit_async_members_and_have_async_hooks():
    made = module("""
        class Base:
            async def f(self): return 1
        class Left(Base):
            async def __aenter__(self): ...
        class Right(Base):
            async def f(self): return 2
            async def __aenter__(self): ...
    """)
    assert outcome(made.Left, made.Right, async_side="right") == []


HEIR = "\nclass _Heir(Twin):\n    def f(self): return 1"
ABSTRACT = "@abc.abstractmethod\n" + RAISES


def derived(base, body, after=""):
    before = "import abc, typing\nclass Base(abc.ABC):\n    @abc.abstractmethod\n    " + RAISES
    return module(f"{before}\nclass Twin({base}):\n{textwrap.indent(body, '    ')}{after}").Twin


@pytest.mark.parametrize(
    ("working", "base", "body", "after", "expected"),
    [
        (METHOD, "abc.ABC", ABSTRACT, "", "uncompared"),
        (METHOD, "", ABSTRACT, "", "uncompared"),
        (READ_ONLY, "abc.ABC", "@property\n" + ABSTRACT, "", "uncompared"),
        (STATIC, "abc.ABC", "@classmethod\n" + ABSTRACT, "", "uncompared"),
        (METHOD, "typing.Protocol", RAISES, "", "uncompared"),
        (METHOD, "Base", "pass", HEIR, "uncompared"),
        (METHOD, "", RAISES, HEIR, "uncompared"),
        (RAISES, "abc.ABC", "@abc.abstractmethod\ndef f(self): ...", "", "uncompared"),
        (METHOD, "Base", "pass", "", "placeholder"),
        (METHOD, "Base", RAISES, "", "placeholder"),
        (METHOD, "", RAISES, HEIR + "\nclass _Other(Twin): pass", "placeholder"),
    ],
)
def test_a_body_that_subclasses_replace_is_no_placeholder(working, base, body, after, expected):
    found = outcome(working, derived(base, body, after), members=("f",))
    assert found == [f"{expected} f"]


def test_a_placeholder_differs_from_the_subclass_that_is_its_twin():
    made = module(f"class Twin:\n    {RAISES}{HEIR}")
    assert both_ways(made.Twin, made._Heir) == ["placeholder f"]


def test_a_compiled_member_may_only_raise_as_well():
    made = module("import io\nclass Refusing(io.RawIOBase):\n    def fileno(self): raise OSError")
    assert outcome(module("from io import BytesIO").BytesIO, made.Refusing, members=("fileno",)) == [
        "uncompared fileno"
    ]


def test_the_members_of_the_built_in_classes_do_work():
    frozen = module("class Frozen(list):\n    def append(self, item, /): raise TypeError").Frozen
    assert outcome(list, frozen, members=("append",)) == ["placeholder append"]


MAKERS = """
class Data: pass
class Handler:
    def __call__(self): return 1
def make(): return print
def handler() -> Handler: return Handler()
def count() -> int: return 1
"""


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("self.f = make()", "uncompared"),
        ("self.f = handler()", "uncompared"),
        ("self.f = Handler()", "uncompared"),
        ("self.f = getattr(given, 'f')", "uncompared"),
        ("self.f = given['f']", "uncompared"),
        ("self.f = make() if given else None", "uncompared"),
        ("made = make(); self.f = made", "uncompared"),
        ("self.f = None; self.f = make()", "uncompared"),
        ("self.f = Data()", "kind"),
        ("self.f = count()", "kind"),
        ("self.f = list(given)", "kind"),
        ("self.f = [make()]", "kind"),
    ],
)
def test_an_attribute_from_a_call_is_data_only_if_the_call_is_known_to_give_data(statement, expected):
    assigning = twin(f"def __init__(self, given): {statement}", MAKERS)
    assert outcome(METHOD, assigning, members=("f",)) == [f"{expected} f"]
