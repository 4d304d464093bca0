from hypothesis import given
from hypothesis import strategies as st

from attrcheck.allowlist.lock import scenarios, text
from attrcheck.errors import CheckError
from attrcheck.model.finding import Fact
from attrcheck.model.lock import AGREES, Line, Lock
from attrcheck.worker.scenarios.scenario import Scenario, Step
from attrcheck.worker.scenarios.values import Value

NAMES = st.sampled_from(["f", "__add__", "größe", "version", "a b"])
VALUES = st.recursive(st.integers() | st.text(max_size=4) | st.none(), lambda inner: st.lists(inner, max_size=2)).map(
    Value
)
USES = st.builds(
    lambda name, arguments, keywords: Step("call", "x", name, tuple(arguments), tuple(keywords.items())),
    st.sampled_from(["f", "__getitem__", "clear"]),
    st.lists(VALUES, max_size=2),
    st.dictionaries(st.sampled_from("ab"), VALUES),
)
SCENARIOS = st.builds(
    lambda sample, uses, last: Scenario((sample,), (*uses, *last)),
    VALUES,
    st.lists(USES, min_size=1, max_size=2),
    st.sampled_from([(), (Step("clear", "v"),), (Step("read", "v", "g"),), (Step("assign", "x", "g", (Value(1),)),)]),
)
FACTS = st.builds(
    Fact,
    st.just("defaults"),
    st.sampled_from([None, 0, 1]),
    st.lists(st.text(), max_size=2).map(tuple),
    st.just(()),
    st.text(),
)
LINES = st.builds(
    Line,
    st.just(""),
    NAMES,
    st.none() | st.just("*args"),
    st.just("kind"),
    FACTS,
    st.just(""),
    st.just(""),
    st.just("1 #a"),
) | st.builds(lambda name, scenario: Line("", name, None, AGREES, scenario=scenarios.spell(scenario)), NAMES, SCENARIOS)


@given(SCENARIOS)
def test_a_scenario_reads_back(scenario):
    assert scenarios.parse(scenarios.spell(scenario)) == scenario


@given(st.lists(LINES, max_size=6))
def test_a_lock_reads_back_and_its_text_does_not_depend_on_order(lines):
    written = text.render(Lock(("names",), tuple(lines)))
    assert set(text.parse(written.encode(), "a.lock", "a.yaml").lines) == set(lines)
    assert text.render(Lock(("names",), tuple(reversed(lines)))) == written


@given(st.lists(LINES, max_size=3), st.integers(0, 400), st.binary(max_size=3))
def test_damage_is_an_error_with_a_line_and_can_be_salvaged(lines, at, junk):
    written = text.render(Lock((), tuple(lines))).encode()
    damaged = written[:at] + junk + written[at + 1 :]
    try:
        text.parse(damaged, "a.lock", "a.yaml")
    except CheckError as error:
        assert str(error).startswith("a.lock:")
    assert text.render(text.parse(damaged, "a.lock", "a.yaml", salvage=True))
