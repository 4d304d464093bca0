import difflib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.allowlist import edit, read
from attrcheck.allowlist.document import Document
from attrcheck.errors import CheckError
from attrcheck.model.pair import Subject
from tests.support import REPOSITORY

HEAD = "left: a.A  # the first\nright: a.B\n"
GROUP = "    - names: [new]\n      reason: Why.\n"


def entries(document):
    return read.parse(document).entries


def added(text, reason="Why."):
    return edit.add(Document("f.yaml", text.encode()), "kind", [Subject("new")], reason).text


def pruned(text, *members):
    document = Document("f.yaml", text.encode())
    return edit.remove(document, {entry for entry in entries(document) if entry.subject.member in members}).text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "allow:\n  kind:\n" + GROUP),
        ("allow:  # none yet\n", "allow:  # none yet\n  kind:\n" + GROUP),
        ("allow: {}\n# end\n", "allow:\n  kind:\n" + GROUP + "# end\n"),
        ("allow:\n  kind: []\npath: src\n", "allow:\n  kind:\n" + GROUP + "path: src\n"),
        (
            "allow:\n  kind:\n    - a  # why\n\n  async: b\n",
            "allow:\n  kind:\n    - a  # why\n" + GROUP + "\n  async: b\n",
        ),
        ("allow:\n  kind:\n  - a", "allow:\n  kind:\n  - a\n  - names: [new]\n    reason: Why."),
        ("allow:\n  kind: [a]\n", "allow:\n  kind: [a, {names: [new], reason: Why.}]\n"),
        ("allow:\n  kind: a  # why\n", "allow:\n  kind:\n    - a  # why\n" + GROUP),
        (
            "allow:\n  kind:\n    names: a\n    reason: R\n",
            "allow:\n  kind:\n    - names: a\n      reason: R\n" + GROUP,
        ),
        (
            "allow:\n  kind:\n    - names: a\n      reason: |\n        R\n\npath: src\n",
            "allow:\n  kind:\n    - names: a\n      reason: |\n        R\n" + GROUP + "\npath: src\n",
        ),
    ],
)
def test_add(before, after):
    assert added(HEAD + before) == HEAD + after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  kind: [x, a, b]  # why\n", "  kind: [a, b]  # why\n"),
        ("  kind: [a, x, y, b]\n", "  kind: [a, b]\n"),
        ("  kind: [a, x, y]\n", "  kind: [a]\n"),
        ("  kind: [\n    a, x,\n    y,\n    b,  # why\n  ]\n", "  kind: [\n    a,\n    b,  # why\n  ]\n"),
        ("  kind:\n    # why\n    - x\n    - a\n", "  kind:\n    # why\n    - a\n"),
        ("  kind:\n    - a\n    - names: [x, y]\n      reason: >\n        R\n        # of R\n", "  kind:\n    - a\n"),
        ("  kind:\n    - x\n  async: a\n", "  async: a\n"),
        ("  kind:\n    -\n      names: x\n    - a\n", "  kind:\n    - a\n"),
        ("  kind: [a, {names: x, reason: R}]\n", "  kind: [a]\n"),
        ("  kind: x", ""),
    ],
)
def test_remove(before, after):
    assert pruned(HEAD + "allow:\n" + before, "x", "y") == HEAD + "allow:\n" + after


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_are_kept(encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    start = "# größe 😀\n" + HEAD + "allow:\n  kind:\n"
    document = edit.add(Document("f.yaml", saved(start + "    - é\n")), "kind", [Subject("new")], "Why.")
    document = edit.remove(document, entries(document)[:1])
    assert document.encode(document.text) == saved(start + GROUP)


def test_an_edit_that_would_reach_through_an_alias_is_refused():
    with pytest.raises(CheckError, match="by hand"):
        added(HEAD + "allow:\n  kind: &both [a]\n  async: *both\n")


@given(st.text(min_size=1).map(str.strip).filter(bool))
def test_any_reason_reads_back_in_any_yaml_reader(reason):
    for before in ("", "allow: {kind: [a]}\n"):
        assert yaml.safe_load(added(HEAD + before, reason))["allow"]["kind"][-1]["reason"] == reason


NAMES = st.lists(st.sampled_from(["a", "bb", "c*", "d(e)", "größe"]), min_size=1, max_size=4)
GROUPS = st.fixed_dictionaries(
    {"names": NAMES | st.just("one")}, optional={"reason": st.sampled_from(["R", "x\n# y\nz"])}
)
RULE_BODIES = st.lists(GROUPS | st.just("bare"), max_size=3) | GROUPS | st.just("alone") | st.none()


@given(
    st.dictionaries(st.sampled_from(["kind", "async", "raises"]), RULE_BODIES),
    st.sampled_from([True, False, None]),
    st.sampled_from([2, 4]),
    st.sampled_from([20, 200]),
    st.data(),
)
def test_any_layout_can_be_edited(allow, flow, indent, width, data):
    content = {"left": "a.A", "allow": allow, "right": "a.B"}
    text = yaml.safe_dump(content, default_flow_style=flow, indent=indent, width=width, sort_keys=False)
    document = edit.add(Document("f.yaml", text.encode()), "kind", [Subject("new")], "Why.")
    before = entries(document)
    assert len(before) == len(entries(Document("f.yaml", text.encode()))) + 1
    doomed = data.draw(st.sets(st.sampled_from(before), min_size=1))
    assert [each[:4] for each in entries(edit.remove(document, doomed))] == [
        each[:4] for each in before if each not in doomed
    ]


def test_pruning_one_name_of_a_shipped_list_changes_one_line():
    text = (REPOSITORY / "allowlists/torch-sharded.yaml").read_text()
    changes = difflib.ndiff(text.splitlines(), pruned(text, "numel").splitlines())
    assert [line[0] for line in changes if line[0] in "+-"] == ["-", "+"]
