import pytest

from tests.rules.pairs import check, module

STYLES = {
    "dataclass": ("@dataclasses.dataclass\nclass Twin:", "dataclasses.field(default_factory={})"),
    "attrs": ("@attrs.define\nclass Twin:", "attrs.field(factory={})"),
    "pydantic": ("class Twin(pydantic.BaseModel):", "pydantic.Field(default_factory={})"),
    "deferred pydantic": ("class Twin(pydantic.BaseModel, defer_build=True):", "pydantic.Field(default_factory={})"),
    "pydantic dataclass": ("@pydantic.dataclasses.dataclass\nclass Twin:", "dataclasses.field(default_factory={})"),
}
IMPORTS = "import attrs, dataclasses, pydantic, pydantic.dataclasses, time, typing, uuid\n"
pytestmark = pytest.mark.parametrize("style", STYLES)


def constructors(style, left, right):
    """The facts, and the doubts, about a field that each twin declares."""
    twins = [module(f"{IMPORTS}{STYLES[style][0]}\n    a: typing.Any{each}").Twin for each in (left, right)]
    result = check(*twins, members=("__init__",))
    facts = [each.fact for each in result.findings] + [each.fact for one in result.uncompared for each in one.doubts]
    return [(fact.kind, *fact.values) for fact in facts]


def factories(style, left, right):
    return constructors(style, *(" = " + STYLES[style][1].format(each) for each in (left, right)))


def test_defaults(style):
    assert constructors(style, " = 1", " = 1") == []
    assert constructors(style, " = 1", " = 2") == [("defaults", "1", "2")]
    assert constructors(style, "", " = 2") == [("optional",)]


def test_factories(style):
    assert factories(style, "list", "lambda: []") == factories(style, "uuid.uuid4", "uuid.uuid4") == []
    assert factories(style, "list", "dict") == [("defaults", "[]", "{}")]
    assert factories(style, "lambda: [1]", "lambda: [2]") == [("defaults", "[1]", "[2]")]
    assert factories(style, "uuid.uuid4", "time.time") == [("defaults", "uuid4()", "time()")]


def test_a_factory_that_could_have_an_effect_is_not_called(style):
    assert factories(style, "lambda: exit(1)", "lambda: exit(2)") == [("unreadable-default",)]
