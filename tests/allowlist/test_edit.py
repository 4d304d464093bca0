import difflib
import random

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
RULES = ["kind", "async", "raises"]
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
        ("allow:\n  kind:  # why\n    []\n", "allow:\n  kind:  # why\n" + GROUP),
        ("allow:\n  kind:\n    - new\n    - a\n", "allow:\n  kind:\n    - a\n" + GROUP),
        (
            "allow:\n  kind:\n    - new  # keep\n    - a\n",
            "allow:\n  kind:\n    - names: [new]  # keep\n      reason: Why.\n    - a\n",
        ),
        ("allow:\n  kind:\n    # keep\n    - new\n", "allow:\n  kind:\n    # keep\n" + GROUP),
        ("allow:\n  kind: [new, a]  # keep\n", "allow:\n  kind: [{names: [new], reason: Why.}, a]  # keep\n"),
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
        ("  kind:  # of all\n    - x  # of x\n  async: a\n", "  # of all\n  async: a\n"),
        ("  kind: [x, y]  # of all\n", "  # of all\n"),
        ("  kind: {names: x, reason: 'a # b'}\n", ""),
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
    st.dictionaries(st.sampled_from(RULES), RULE_BODIES),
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


def commented_file(chance):
    """An allow-list in a mix of layouts, and each comment with the entries that it is about."""
    about, serial = {}, iter(range(1000))

    def comment(names, prefix="  "):
        if chance.random() < 0.3:
            return ""
        text = f"# note {next(serial)}."
        about[text] = names
        return prefix + text

    def listed(names, margin, owners):
        """What follows a key's colon."""
        style = chance.choice(["block", "flow", "tall", "commas first", *["single"] * (len(names) == 1)])
        if style in ("single", "flow"):
            return (f" {names[0]}" if style == "single" else f" [{', '.join(names)}]") + comment(owners or names)
        if style == "block":
            rows = [f"{comment(None, chr(10) + margin)}\n{margin}- {name}{comment([name])}" for name in names]
            return comment(owners) + "".join(rows)
        spelt = [f"{', ' * bool(at)}{name}" if style != "tall" else f"{name}," for at, name in enumerate(names)]
        rows = [f"\n{margin}{text}{comment([name])}" for text, name in zip(spelt, names, strict=True)]
        return f" [{comment(owners)}{''.join(rows)}\n{margin}]"

    def fresh():
        return [f"n{next(serial)}" for _ in range(chance.randint(1, 3))]

    text = HEAD + "allow:" + comment(None)
    for rule in chance.sample(RULES, chance.randint(1, 3)):
        if chance.random() < 0.5:
            names = fresh()
            text += f"\n  {rule}:" + listed(names, "    ", None)
            continue
        text += f"\n  {rule}:" + comment(None)
        for names in (fresh() for _ in range(chance.randint(1, 3))):
            text += "\n    - names:" + listed(names, " " * 8, names)
            text += chance.choice(["", f"\n      reason: 'Old # one.'{comment(names)}"])
    text += chance.choice(["", "\n"])
    return text.replace("\n", chance.choice(["\n", "\r\n"])), {key: about[key] for key in about if key in text}


@pytest.mark.parametrize("seed", range(20))
def test_the_comments_of_what_remains_survive_any_run_of_edits(seed):
    chance = random.Random(seed)
    for _ in range(15):
        text, about = commented_file(chance)
        document = Document("f.yaml", text.encode())
        for step in range(4):
            before = entries(document)
            chosen = chance.sample(before, min(len(before), chance.randint(1, 3)))
            if chosen and chance.random() < 0.5:
                document = edit.remove(document, chosen)
            else:
                rule = chosen[0].rule if chosen else "kind"
                bare = [each.subject for each in chosen if each.rule == rule and not each.reason]
                document = edit.add(
                    document, rule, [*bare, *[Subject(f"new{step}")] * chance.randint(not bare, 1)], "Why."
                )
            remaining = {each.subject.member for each in entries(document)}
            lost = [note for note in about if note not in document.text]
            assert [note for note in lost if about[note] is None or remaining & set(about[note])] == [], text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "    # one\n    # two\n    - names: [x]  # three\n      reason: Old.  # four\n    - a\n",
            "    # one\n    # two\n    - names: [x]  # three\n      reason: Why.  # four\n    - a\n",
        ),
        ("    # one\n    - names: [x]\n    - a\n", "    # one\n    - names: [x]\n      reason: Why.\n    - a\n"),
        ("    # one\n    - {names: x}\n    - a\n", "    # one\n    - {names: x, reason: Why.}\n    - a\n"),
        ("    - names: x\n      reason: >  # one\n        Old.\n", "    - names: x\n      reason: Why.  # one\n"),
        (
            "    - names:\n        # one\n        # two\n        - x  # three\n        - a\n",
            "    - names:\n        - a\n    # one\n    # two\n    - names: [x]  # three\n      reason: Why.\n",
        ),
        (
            "    - names: [\n        # one\n        x,\n        a,\n      ]\n",
            "    - names: [\n        a,\n      ]\n    # one\n    - names: [x]\n      reason: Why.\n",
        ),
        (
            "    # of both\n    - names: [x, a]\n",
            "    # of both\n    - names: [a]\n    - names: [x]\n      reason: Why.\n",
        ),
        ("    - x\n  async: a\n", "    - names: [x]\n      reason: Why.\n  async: a\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_entry_that_gets_a_new_reason_keeps_its_comments(before, after, line_end):
    start = HEAD + "allow:\n  # of the rule\n  kind:\n"
    document = Document("f.yaml", (start + before).replace("\n", line_end).encode())
    outdated = [each for each in entries(document) if each.subject.member == "x"]
    assert edit.add(document, "kind", [Subject("x")], "Why.", outdated).text == (start + after).replace("\n", line_end)
