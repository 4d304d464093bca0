"""Files saved with a release open, whole, in every later one. Never edit the samples."""

import shutil
from pathlib import Path

from tests.discovery import sdk
from tests.support import Project, failing, spell

V1 = Project(Path(__file__).parent / "v1")
V2 = Project(Path(__file__).parent / "v2")


def test_version_1_allow_list_and_snapshot():
    pair = V1.report("allowlist.yaml")
    assert failing(pair) == []
    assert [(spell(finding), finding["reason"]) for finding in pair["findings"]] == [
        ("only-left backward", "Only eager tensors have these."),
        ("only-left is_sparse_coo", "Only eager tensors have these."),
        ("only-left unit", None),
        ("parameter-only-left tensor_sum(keep)", None),
        ("overload pick", None),
        ("placeholder empty", None),
    ]


def test_version_1_snapshot_still_describes_its_class():
    assert V1.failing("snapshot.json", "twins.Eager") == []


def test_version_2_allow_list():
    pairs = sdk.report(V2, "allowlist.yaml", exits=0)
    assert [(pair.get("class"), [spell(finding) for finding in pair["findings"]]) for pair in pairs] == [
        ("orders.Client", ["only-left __del__", "only-left cancel"]),
        ("users.Client", []),
        ("BaseSyncPage", ["return-type size"]),
        (None, ["unpaired AsyncWatcher"]),
    ]


def test_version_1_lock(project):
    shutil.copytree(Path(__file__).parent / "lock-v1", project.root, dirs_exist_ok=True)
    pair = project.report("allowlist.yaml", exits=0)
    assert not {"unlocked", "newly_uncompared"} & set(pair)
    source = project.read("twins.py").replace("size=100", "size=99").replace("async def push", "def push")
    project.write("twins.py", source.replace("/ len(self.items)\n", "/ 0\n"))
    assert project.failing("allowlist.yaml") == ["async push", "parameter-default scan(size)", "raises mean"]


def test_version_1_lock_with_scenarios_on_arrays(project):
    shutil.copytree(Path(__file__).parent / "arrays-v1", project.root, dirs_exist_ok=True)
    pair = project.report("allowlist.yaml", "--rule=result", "--rule=gradient", "--rule=unchecked", exits=0)
    assert not {"unlocked", "not_replayed"} & set(pair)
    project.write(
        "twins.py", project.read("twins.py").replace("self.is_contiguous()", "self.is_contiguous() and self.ndim < 3")
    )
    [changed] = [each for each in project.report("allowlist.yaml", "--member=sum")["findings"] if not each["allowed"]]
    assert "when this scenario agreed" in changed["message"]


def test_version_1_lock_and_snapshot_with_defaults_in_their_coarser_form(project):
    shutil.copytree(Path(__file__).parent / "defaults-v1", project.root, dirs_exist_ok=True)
    pair = project.report("allowlist.yaml", exits=0)
    assert (len(pair["findings"]), pair.get("unlocked")) == (7, None)
    assert project.failing("snapshot.json", "twins.Flags") == []
    assert project.failing("snapshot.json", "twins.Numbers") == [f"parameter-default f({each})" for each in "ab"]
    project.write("twins.py", project.read("twins.py").replace("1e9", "5"))
    assert project.failing("allowlist.yaml") == ["parameter-default f(large)"]
