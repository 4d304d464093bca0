import pytest

from tests.rules.pairs import both_ways, method, one_way, outcome


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("a, b", "a", ["parameter-only-left f(b)"]),
        ("a, b, c", "a, c", ["parameter-only-left f(b)"]),
        ("a", "b", ["parameter-only-left f(a)", "parameter-only-right f(b)"]),
        ("a, **kw", "b, **kw", ["parameter-only-left f(a)", "parameter-only-right f(b)"]),
        ("a, b", "b, a", ["parameter-order f(a)"]),
        ("a, b, c, d", "b, c, d, a", ["parameter-order f(a)"]),
        ("a, b, c, d", "b, a, d, c", ["parameter-order f(a)", "parameter-order f(c)"]),
        ("a=1", "a=2", ["parameter-default f(a)"]),
        ("a, /", "*, a", ["parameter-kind f(a)"]),
    ],
)
def test_differences_that_break_either_twins_callers(left, right, expected):
    assert both_ways(method(left), method(right)) == expected
    assert one_way(method(left), method(right))
    assert one_way(method(right), method(left))


@pytest.mark.parametrize(
    ("more", "less", "finding"),
    [
        ("a, b=1", "a", "parameter-only-left f(b)"),
        ("a, *, b=1", "a", "parameter-only-left f(b)"),
        ("a, *rest", "a", "parameter-only-left f(rest)"),
        ("a, **options", "a", "parameter-only-left f(options)"),
        ("a, b, c", "a, *, b, c", "parameter-kind f(b)"),
        ("a, b", "x, y, /", "parameter-kind f(a)"),
        ("a=1", "a", "parameter-default f(a)"),
    ],
)
def test_differences_where_one_twin_takes_more(more, less, finding):
    assert both_ways(method(more), method(less)) == one_way(method(more), method(less)) == [finding]
    assert one_way(method(less), method(more)) == []


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("a, /", "b, /"),
        ("a, /", "__b"),
        ("*, a, b", "*, b, a"),
        ("a, *args, **kwargs", "a, *rest, **options"),
        ("a: int", "a: str"),
    ],
)
def test_spelling_that_no_caller_meets_is_quiet(left, right):
    assert both_ways(method(left), method(right)) == []


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("a, *, b=1", "a, **options"),
        ("a, b, /", "a, /, *rest"),
        ("a", "*args, **kwargs"),
        ("a, _cache=None", "a"),
        ("a, b, __cache=None", "a, b"),
    ],
)
def test_what_may_or_may_not_be_taken_is_uncompared(left, right):
    assert both_ways(method(left), f"def f(self, {right}): return locals()") == ["uncompared f"]


def test_an_inserted_parameter_shifts_the_left_twins_calls():
    assert outcome(method("a=0, b=0"), method("a=0, new=0, b=0")) == ["parameter-only-right f(new)"]
    assert one_way(method("a=0, b=0"), method("a=0, new=0, b=0")) == ["parameter-order f(b)"]


@pytest.mark.parametrize(
    ("name", "left", "right", "expected"),
    [
        ("__add__", "other", "y", []),
        ("__add__", "other", "other, alpha=1", []),
        ("__exit__", "kind, error, traceback", "*details", []),
        ("__del__", "", "warn=print", []),
        ("__custom_hook__", "array, context=None", "obj, context=None", []),
        ("__custom_hook__", "array=None, /", "obj=None", []),
        ("__custom_hook__", "array, *, copy=None", "obj", ["parameter-only-left __custom_hook__(copy)"]),
        ("__add__", "other, alpha", "other", ["parameter-only-left __add__(alpha)"]),
        ("__round__", "digits=None", "", ["parameter-only-left __round__(digits)"]),
        ("__pow__", "other, modulus=None", "other", ["parameter-only-left __pow__(modulus)"]),
        ("__call__", "a", "b", ["parameter-only-left __call__(a)", "parameter-only-right __call__(b)"]),
    ],
)
def test_special_methods_are_compared_as_they_are_called(name, left, right, expected):
    assert both_ways(method(left, name), method(right, name)) == expected
