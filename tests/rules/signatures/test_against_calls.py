"""The signature rules, held to what really calling generated twins does."""

import functools
import itertools

from hypothesis import example, given, settings
from hypothesis import strategies as st

from attrcheck import checker
from attrcheck.model.pair import Pair
from tests.rules import pairs

NAMES = "abc"
CALLS = [
    (tuple(f"#{at}" for at in range(count)), {name: f"{name}=" for name in keywords})
    for count in range(len(NAMES) + 2)
    for size in range(len(NAMES) + 2)
    for keywords in itertools.combinations([*NAMES, "other"], size)
]
EXAMPLES = 250


@st.composite
def parameter_lists(draw):
    names = draw(st.lists(st.sampled_from(NAMES), unique=True))
    positional = draw(st.integers(0, len(names)))
    required, positional_only = draw(st.integers(0, positional)), draw(st.integers(0, positional))
    parts = []
    for at, name in enumerate(names):
        is_optional = at >= required if at < positional else draw(st.booleans())
        parts.append(name + (draw(st.sampled_from(["=0", "=1"])) if is_optional else ""))
    star = ["*args"] if draw(st.integers(0, 3)) == 3 else ["*"] * (positional < len(names))
    slash = ["/"] * bool(positional_only)
    rest = ["**kwargs"] * (draw(st.integers(0, 3)) == 3)
    return ", ".join(
        [*parts[:positional_only], *slash, *parts[positional_only:positional], *star, *parts[positional:], *rest]
    )


single = st.tuples(parameter_lists())
# A form that takes anything would leave nothing to compare.
several = st.lists(parameter_lists().filter(lambda each: each != "*args, **kwargs"), min_size=2, max_size=3).map(tuple)
members = single | several


@functools.cache
def bindings(parameters):
    """For each call, what each parameter gets, or None if the call is refused."""
    function = eval(f"lambda {parameters}: locals()")

    def bind(arguments, keywords):
        try:
            return function(*arguments, **keywords)
        except TypeError:
            return None

    return [bind(*call) for call in CALLS]


def taken(forms):
    return {at for form in forms for at, bound in enumerate(bindings(form)) if bound is not None}


@functools.cache
def surface(forms, side):
    declared = "".join(f"@overload\n{pairs.method(form)}\n" for form in forms) + pairs.method("*args, **kwargs")
    whole = pairs.surface(declared if len(forms) > 1 else pairs.method(*forms))
    return whole._replace(members={"f": whole.members["f"]})


def check(left, right, direction="both"):
    pair = Pair("left", "right", direction=direction)
    return checker.check_surfaces(pair, surface(left, "left"), surface(right, "right"), checker.Settings())


@settings(max_examples=EXAMPLES)
@given(members, members)
@example(("a=1, c=0, *, b=0",), ("*, c=0, b=0", "a, c=0"))
def test_a_call_that_binds_on_one_twin_only_is_never_passed_in_silence(left, right):
    result = check(left, right)
    assert result.findings or result.uncompared or taken(left) == taken(right)


@settings(max_examples=EXAMPLES)
@given(members, members)
@example(("*args, a",), ("a=0, *args",))
@example(("a, c",), ("c, *, a=1", "c=0, a=0"))
@example(("a, /, **kwargs",), ("a, **kwargs",))
def test_left_to_right_reports_whatever_breaks_a_left_call(left, right):
    result = check(left, right, "left-to-right")
    assert result.findings or result.uncompared or taken(left) <= taken(right)


@settings(max_examples=EXAMPLES)
@given(single, single, st.sampled_from(["both", "left-to-right"]))
def test_every_finding_is_borne_out_by_a_call(left, right, direction):
    outcomes = zip(bindings(*left), bindings(*right), strict=True)
    differ = any(one != other for one, other in outcomes if one is not None or direction == "both")
    assert differ or not check(left, right, direction).findings


@settings(max_examples=EXAMPLES)
@given(members, members)
def test_an_overload_finding_is_borne_out_by_a_call(left, right):
    rules = {finding.rule for finding in check(left, right, "left-to-right").findings}
    assert "overload" not in rules or not taken(left) <= taken(right)


@given(members)
def test_equal_signatures_give_nothing(forms):
    result = check(forms, forms)
    assert result.findings == ()
    assert not result.uncompared or "*args, **kwargs" in forms


@settings(max_examples=EXAMPLES)
@given(members, members)
def test_swapping_the_twins_mirrors_the_findings(left, right):
    forth, back = check(left, right), check(right, left)
    found = [[f"{finding.rule} {finding.subject}" for finding in result.findings] for result in (forth, back)]
    assert sorted(found[0]) == pairs.mirrored(found[1])
    assert len(forth.uncompared) == len(back.uncompared)
