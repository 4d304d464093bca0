import pytest

from tests.rules.pairs import PRELUDE, module, surface, twin
from tests.worker.describe.described import member


def attributes(target):
    return " ".join(name for name, each in surface(target).members.items() if not each.is_callable and name[0] != "_")


SET_UP = "\ndef set_up(self, *args, **kwargs): self.a = 1"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("def __init__(this): this.a, this.b = 1, 2", "a b"),
        ("def __init__(self, x):\n    if x: self.a = self.b = x\n    for self.c in x: pass", "a b c"),
        ("def __init__(self, x): y = x; self.a = y", "a"),
        ("def __init__(self): self.a = 1; lambda: self", "a"),
        ("def __init__(self): object.__setattr__(self, 'a', 1); setattr(self, 'b', 1)", "a b"),
        ("def __new__(cls):\n    made = object.__new__(cls)\n    made.a = cls._made = 1\n    return made", "a"),
        ("def __init__(self): self.set_up()" + SET_UP, "a"),
        ("def __init__(self): self.set_up(level=len([]))" + SET_UP, "a"),
        ("def __init__(self, *args, **kwargs): self.set_up(*args, **kwargs)" + SET_UP, "a"),
        ("def __init__(self): print(self.set_up, 1)" + SET_UP, ""),
        ("def __init__(self): print(self.set_up)" + SET_UP, ""),
        ("def __init__(self): ..." + SET_UP, ""),
        ("def __init__(self, other): other.a = self._inner.b = self.c", ""),
        ("a: int\nb: 'typing.ClassVar[int]'\nc: dataclasses.InitVar[int]", "a"),
    ],
)
def test_attributes_that_instances_get(body, expected):
    assert attributes(body) == expected


@pytest.mark.parametrize(
    ("constructor", "expected"),
    [
        ("pass", "a"),
        ("def __init__(self): super().__init__(); self.b = 1", "a b"),
        ("def __init__(self): self.b = 1", "b"),
    ],
)
def test_a_base_constructor_counts_only_if_it_runs(constructor, expected):
    source = f"class Base:\n    def __init__(self): self.a = 1\nclass Twin(Base):\n    {constructor}"
    assert attributes(module(source).Twin) == expected


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("1", "attribute"),
        ("given", "attribute"),
        ("self.g()", "attribute"),
        ("self.g(*given)", "attribute"),
        ("lambda: 1", "dynamic"),
        ("given.method", "dynamic"),
        ("super().method", "dynamic"),
        ("callback", "dynamic"),
        ("nested", "dynamic"),
        ("print", "dynamic"),
        ("functools.cache(self.g)", "dynamic"),
    ],
)
def test_an_attribute_that_may_be_callable_is_dynamic(value, kind):
    body = f"""
        def g(self): ...
        def __init__(self, given, callback: typing.Callable):
            def nested(): ...
            self.f = {value}
    """
    assert member(body).kind == kind


@pytest.mark.parametrize(
    ("source", "writable"),
    [
        ("@dataclasses.dataclass\nclass Twin:\n    f: int", True),
        pytest.param(
            "@dataclasses.dataclass(slots=True)\nclass Twin:\n    f: int = 0", True, marks=pytest.mark.since(3, 10)
        ),
        ("@dataclasses.dataclass(frozen=True)\nclass Twin:\n    f: int = 0", False),
        ("class Twin(typing.NamedTuple):\n    f: int", False),
        ("class Twin:\n    f: int\n    def __setattr__(self, name, value): raise AttributeError", False),
        ("class Twin:\n    f: int\n    def __setattr__(self, name, value): self.check(name)", None),
    ],
)
def test_whether_a_field_can_be_assigned(source, writable):
    field = member(module(PRELUDE + source).Twin)
    assert (field.kind, field.writable) == ("attribute", writable)


def test_a_constructor_is_never_run():
    assert attributes(twin("def __init__(self):\n    self.a = 1\n    raise SystemExit")) == "a"
