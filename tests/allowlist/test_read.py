import contextlib
import json

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.allowlist import conditions, locations, read, subjects
from attrcheck.allowlist.document import Document
from attrcheck.errors import CheckError
from attrcheck.model.pair import Probe, Subject
from attrcheck.rules.catalogue import ALLOWABLE
from tests.support import REPOSITORY

HEAD = "left: a.A\nright: a.B\n"
CLEAN = HEAD + "allow:\n  only-left:\n    - names: [größe, f(x)]\n      reason: Größe zählt.\n"
EVERY_KEY = (REPOSITORY / "tests/released/v1/allowlist.yaml").read_text(encoding="utf-8")
SCHEMA = json.loads((REPOSITORY / "schema/allowlist.schema.json").read_text())


def parse(content):
    return read.parse(Document("pair.yaml", content if isinstance(content, bytes) else content.encode()))


def meaning(content):
    pair = parse(content)
    return pair._replace(line=1, entries=[entry._replace(line=None) for entry in pair.entries])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.rstrip(),
        f"---\n{CLEAN}...\n",
        CLEAN.replace("only-left", "Only_Left").replace("names", "NAMES").replace("left: a", "Left: a"),
        CLEAN.replace("f(x)", '" f ( x ) "'),
        CLEAN.replace("größe", "gro\u0308ße"),
        CLEAN + "  only-right:\n  kind: []\n  async: null\n  raises:\n    -\nlabels:\nrename: {}\nbehavior:\n",
        CLEAN.replace("    - names", "      names"),
        json.dumps(yaml.safe_load(CLEAN)),
    ],
)
def test_a_file_as_people_save_it_means_the_same(content):
    assert meaning(content) == meaning(CLEAN)


@pytest.mark.parametrize("name", ["on", "no", "null", "true", "NO", "y"])
@pytest.mark.parametrize("layout", ["[{}]", "\n    - {}", "\n    - names: {}"])
def test_yaml_s_special_words_are_names(name, layout):
    [entry] = parse(f"{HEAD}allow:\n  only-left: {layout.format(name)}\n").entries
    assert entry.subject == Subject(name)


def test_one_value_stands_for_a_list():
    pair = parse(HEAD + "checks: Behavior, names\npath: src\nallow:\n  kind: size\n")
    assert (pair.checks, pair.runtime.path, pair.entries[0].subject) == (
        ("names", "behaviour"),
        ("src",),
        Subject("size"),
    )


def test_behaviour_settings():
    assert parse(HEAD + "behavior: {probe: p, processes: 2, timeout: 0.5}").runtime.probe == Probe("p", 2, 0.5)


@pytest.mark.parametrize(
    ("tail", "line", "cause"),
    [
        ("alow:\n", 3, "Did you mean 'allow'"),
        ("allow:\n  only-lfet: [a]\n", 4, "Did you mean 'only-left'"),
        ("allow:\n  stale-entry: [a]\n", 4, "unknown key"),
        ("allow:\n  kind:\n    - name: a\n", 5, "Did you mean 'names'"),
        ("allow:\n  kind: [a]\n  Kind: [b]\n", 5, "repeated; it is first on line 4"),
        ("left: c.D\n", 3, "repeated"),
        ("path:\xa0src\nallow:\n", 3, "no-break space"),
        ("```\n", 3, "code fence"),
        ("allow:\n\tkind: [a]\n", 4, "tab"),
        ("allow:\n  kind:\n    - *_\n", 5, "unquoted `*`"),
        ("allow:\n  kind: [a, *]\n", 4, "unquoted `*`"),
        ("rename:\n  *(dim): x\n", 4, "unquoted `*`"),
        ("<<<<<<< HEAD\nallow:\n=======\n>>>>>>> other\n", 3, "merge-conflict"),
        ("version: 3\nnew-key: 1\n", 3, "version 3"),
        ("allow:\n  kind:\n    - names: [a]\n    - reason: why\n", 6, "no `names`"),
        ("allow:\n  kind:\n    - names: [a]\n      reason: note: this\n", 6, "in quotes"),
        ("allow:\n  kind:\n    - a, b\n", 5, "go in a list"),
        ("allow:\n  kind: {names: a, when: torch 2}\n", 4, "not a condition"),
        ("allow: [a]\n", 3, "key: value"),
        ("direction: up\n", 3, "both or left-to-right"),
        ("checks: [nmes]\n", 3, "Did you mean 'names'"),
        ("ignore-stale: maybe\n", 3, "true or false"),
        ("behaviour: {probe: p, processes: 0}\n", 3, "whole number"),
        ("behaviour: {probe: p, timeout: .nan}\n", 3, "a number"),
        ("behaviour: {timeout: 3}\n", 3, "needs `probe"),
        ('rename: {"a*b*": "*"}\n', 3, "one `*`"),
        ('rename: {"f(a)": g}\n', 3, "both sides"),
        ("python: !!python/object:os.system ls\n", 3, "tag"),
        ("---\nleft: x\n", 4, "second YAML document"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(tail, line, cause):
    with pytest.raises(CheckError) as raised:
        parse(HEAD + tail)
    assert str(raised.value).startswith(f"pair.yaml:{line}: ")
    assert cause in str(raised.value)


def test_another_encoding_is_named():
    with pytest.raises(CheckError, match=r"pair.yaml:5: is not UTF-8"):
        parse(CLEAN.encode("cp1252"))


def test_an_empty_file_asks_for_the_twins():
    with pytest.raises(CheckError, match="needs `left"):
        parse("")


def test_limits(tmp_path):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    with pytest.raises(CheckError, match="with aliases expanded"):
        parse(bomb)
    with pytest.raises(CheckError, match="nest"):
        parse("allow: " + "[" * 500_000)
    with pytest.raises(CheckError, match="nested deeper"):
        parse("allow: " + "[" * 30 + "]" * 30)
    (tmp_path / "big.yaml").write_bytes(b"#" * (locations.MAX_BYTES + 1))
    with pytest.raises(CheckError, match="larger than the limit"):
        read.read(str(tmp_path / "big.yaml"))


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("torch>=2.1,<3", True),
        ("Torch == 2.13.0", True),
        ("torch<2", False),
        ("my_package", True),
        ("absent<9", False),
        ("python<=3.11", True),
        ("python>3.11", False),
        ("python>=3.11.8", False),
    ],
)
def test_when(condition, holds):
    assert conditions.holds(condition, {"torch": "2.13.0+cpu", "python": "3.11.7", "my-package": "1rc1"}) == holds


@given(st.text(max_size=20) | st.text("ab_*?() ,é", max_size=12))
def test_a_subject_is_refused_or_reads_back_the_same(text):
    with contextlib.suppress(ValueError):
        subject = subjects.parse(text)
        assert subjects.parse(str(subject)) == subject


@given(
    st.integers(0, len(EVERY_KEY)), st.integers(0, 30), st.text(" \t\n\r:-[]{}*&!|>'\"#?,%\x00\x85\ufeffa", max_size=4)
)
def test_a_damaged_file_is_read_or_refused_with_a_line(at, cut, inserted):
    try:
        assert parse(EVERY_KEY[:at] + inserted + EVERY_KEY[at + cut :]).left
    except CheckError as error:
        assert str(error).split(":")[1].isdigit()


def test_the_schema_has_the_reader_s_keys():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    assert set(SCHEMA["properties"]) == {*read.KEYS, "behavior"}
    assert tuple(SCHEMA["properties"]["allow"]["properties"]) == ALLOWABLE
    assert tuple(SCHEMA["definitions"]["group"]["properties"]) == read.GROUP_KEYS
    assert tuple(SCHEMA["definitions"]["behaviour"]["properties"]) == read.BEHAVIOUR_KEYS


@pytest.mark.parametrize(
    "content",
    [
        EVERY_KEY,
        *(path.read_text() for path in sorted((REPOSITORY / "allowlists").glob("*.yaml"))),
        *(
            HEAD + tail
            for tail in [
                *("version: 2", "direction: up", "async-side: left", "checks: names,signatures", "checks: [all]"),
                *(
                    "allow:",
                    "allow: {kind: a}",
                    "allow: {kind: [a.b]}",
                    "allow: {kinds: a}",
                    "allow: {kind: {reason: r}}",
                ),
                *("behaviour: {timeout: 1}", "behaviour: {probe: p, processes: 65}", "labels: {middle: m}"),
            ]
        ),
        "left: a.A",
        *(HEAD + tail for tail in ["version: 3", "exclude: a.B", "twins: {a.*: b.*}"]),
        *(
            "twins: {a.**.*: [b.**.*, a.**.Async*]}\n" + tail
            for tail in [
                *(
                    "version: 2",
                    "version: 1",
                    "exclude: [a.tests, a.**.Fake*]",
                    "exclude: a/b",
                    "behaviour: {probe: p}",
                ),
                *("allow: {kind: [A.b(c), '*.b', b], unpaired: m.A}", "allow: {kind: A..b}", "rename: {A.b: c}"),
            ]
        ),
        *("twins: {a: b}", "twins: {a.*: []}", "twins: {'**.A': b.A}", "twins: [a.*]", "twins:"),
    ],
    ids=lambda content: content[-30:],
)
def test_the_schema_and_the_reader_agree(content):
    try:
        is_read = bool(parse(content))
    except CheckError:
        is_read = False
    assert jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.safe_load(content)) == is_read
