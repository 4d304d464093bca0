import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import attrcheck
from attrcheck.surfaces import snapshot
from tests.support import REPOSITORY

SOURCE = """
import pathlib
class Twin:
    def save(self, to=pathlib.Path(__file__).parent, modes={"a", "b", "c"}, marker=object()): ...
    def load(self, path): ...
"""
SAMPLE = REPOSITORY / "tests/released/v1/snapshot.json"


def test_a_snapshot_is_stable_portable_and_equal_to_its_target(project):
    project.write("twins.py", SOURCE)
    project.run("snapshot", "twins.Twin", "-o", "a.json", exits=0, env={"PYTHONHASHSEED": "1"})
    project.write("twins.py", "# moved down a line" + SOURCE)
    project.run("snapshot", "twins.Twin", "-o", "b.json", exits=0, env={"PYTHONHASHSEED": "2"})
    assert project.read("a.json") == project.read("b.json")
    assert str(project.root) not in project.read("a.json")
    assert project.failing("a.json", "twins.Twin") == project.failing("a.json", "b.json") == []


def test_a_release_against_its_snapshot(project):
    project.write("twins.py", SOURCE)
    project.run("snapshot", "twins.Twin", "-o", "old.json", exits=0)
    project.write("twins.py", SOURCE.replace("path):", "path, strict=True):"))
    project.run("snapshot", "twins.Twin", "-o", "new.json", exits=0)
    assert project.failing("old.json", "twins.Twin") == ["parameter-only-right load(strict)"]
    assert len(set(project.read("new.json").splitlines()) - set(project.read("old.json").splitlines())) <= 2


def test_when_is_tested_against_a_snapshot_s_versions(project):
    project.run("snapshot", "yaml.Loader", "-o", "loader.json", exits=0)
    assert set(json.loads(project.read("loader.json"))["versions"]) == {"python", "pyyaml"}
    project.write("p.yaml", "left: loader.json\nright: loader.json\nallow: {kind: {names: gone, when: PyYAML>=6}}")
    assert project.failing("p.yaml") == ["stale-entry gone"]


def test_a_snapshot_keeps_what_kwargs_does_with_a_keyword(project):
    project.write(
        "twins.py",
        """
        class Named:
            def get(self, *, timeout=None, retries=0): ...
        class Absorbing:
            def get(self, **kw): return kw.get("retries")
        """,
    )
    project.run("snapshot", "twins.Absorbing", "-o", "s.json", exits=0)
    assert project.failing("twins.Named", "s.json") == ["parameter-only-left get(timeout)"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_snapshot_saved_on_windows(project, encoding):
    project.write("s.json", SAMPLE.read_text().replace("\n", "\r\n").encode(encoding))
    assert project.failing("s.json", SAMPLE) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"version": 2}', "snapshot version 2"),
        ('{"version": 1,\n<<<<<<< HEAD', "s.json:2: has a merge-conflict marker"),
        ("", "s.json:1: is not valid JSON"),
        ("[]", "not a snapshot"),
        ('{"version": 1, "kind": "class", "name": "A", "members": {"f": {"kind": 3}}}', "member 'f'"),
        ("[" * 100_000, "nested too deeply"),
        ("[" + "0," * snapshot.MAX_VALUES + "0]", "more than the limit"),
        (" " * (snapshot.MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_snapshot(project, content, message):
    project.write("s.json", content.encode())
    assert message in project.run("diff", "s.json", SAMPLE, exits=2).stderr


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@given(st.data(), st.sampled_from([None, True, 0, "", "{0", "method", "var-keyword", "key", [], {}, [{}]]))
def test_a_damaged_snapshot_is_compared_or_refused(tmp_path_factory, data, junk):
    content = json.loads(SAMPLE.read_text())
    content["members"] = {name: member for name, member in content["members"].items() if "twins" in member["owner"]}
    del content["members"]["backward"]
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    holder, key = data.draw(st.sampled_from(list(slots(content))))
    holder[key] = junk
    path.write_text(json.dumps(content))
    with contextlib.suppress(attrcheck.CheckError):
        assert not attrcheck.diff(path, SAMPLE).ok


@pytest.mark.parametrize(
    "damage",
    [
        {"classes": []},
        {"classes": {"a.B": {"bases": [1]}}},
        {"classes": {"a.B": {"bases": ["list[int"]}}},
        {"lineage": [None]},
        {"members": {"f": {"kind": "method", "extras": {"keywords": "dropped", "except": [[]]}}}},
        {"members": {"f": {"kind": "value", "type": "int |"}}},
    ],
)
def test_damaged_types_are_refused(project, damage):
    project.write("old.json", json.dumps({"version": 1, "kind": "class", "name": "A", "members": {}, **damage}))
    assert "old.json: is not a snapshot" in project.run("diff", "old.json", "builtins.int", exits=2).stderr
