import pytest

from tests.rules.pairs import both_ways, messages, method, one_way


def overloaded(*forms, implementation="*args, **kwargs"):
    return "".join(f"@overload\n{method(form)}\n" for form in forms) + method(implementation)


def typed(*annotations):
    return overloaded(*(f"dim: {each}" for each in annotations), implementation="dim")


def paired(*pairs):
    return overloaded(*(f"a: {first}, b: {second}" for first, second in pairs), implementation="a, b")


@pytest.mark.parametrize(
    ("more", "less"),
    [
        (typed("int", "str"), method("dim: int")),
        (typed("int", "str", "bytes"), typed("int", "float")),
        (typed("typing.Literal['r']", "typing.Literal['w']"), method("dim: typing.Literal['r']")),
        (paired(("int", "int"), ("str", "str"), ("int", "str")), paired(("int", "int"), ("str", "str"))),
        (overloaded("a", "a, b, c"), method("a")),
        (overloaded("a", "*, x, y"), overloaded("a", "a, /")),
    ],
)
def test_a_form_that_only_one_twin_takes(more, less):
    assert one_way(more, less) == ["overload f"]
    assert "overload f" in both_ways(more, less)


def test_the_twin_with_fewer_forms_breaks_no_caller():
    assert one_way(method("dim: int"), typed("int", "str")) == []
    assert one_way(method("a"), overloaded("a", "a, b, c")) == []


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (typed("int", "str"), typed("str", "int")),
        (typed("int", "str"), method("dim: 'int | str'")),
        (typed("int", "str"), method("dim: typing.Union[str, float]")),
        (typed("int", "str"), method("dim")),
        (typed("int", "str"), method("dim: typing.Any")),
        (typed("int", "None"), method("dim: int")),
        (typed("typing.Literal[True]", "typing.Literal[False]"), method("dim: bool")),
        (typed("typing.List[int]", "'pkg.Tensor'"), method("dim: 'list[int] | Tensor'")),
        (overloaded("a", "a, b"), overloaded("a, b", "a")),
    ],
)
def test_forms_that_take_the_same_calls_are_quiet(left, right):
    assert both_ways(left, right) == []


@pytest.mark.parametrize("other", ["int", "'Index'", "'int | Tensor'"])
def test_a_name_that_may_be_an_alias_is_uncompared(other):
    left = typed("int", "'Name'" if other == "int" else "str")
    assert both_ways(left, method(f"dim: {other}")) == ["uncompared f"]


def test_a_parameter_missing_from_every_form_is_one_finding():
    left = overloaded("a, *, out=None", "a, b, *, out=None")
    assert both_ways(left, overloaded("a", "a, b")) == ["parameter-only-left f(out)"]


def test_defaults_are_compared_within_forms():
    assert both_ways(overloaded("a=1", "a, b"), overloaded("a=2", "a, b")) == ["parameter-default f(a)"]


def test_several_untaken_forms_are_one_finding():
    [message] = messages(typed("int", "str", "bytes"), method("dim: int"))
    assert message == "f takes (dim: str) on left, and no form on right does (likewise 1 more)"


def test_a_default_is_compared_with_the_form_that_takes_the_parameter():
    assert both_ways(overloaded("a", "a, b=1"), overloaded("a", "a, b=2")) == ["parameter-default f(b)"]
