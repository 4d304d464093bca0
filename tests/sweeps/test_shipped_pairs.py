import json
import re
from collections import Counter

import numpy
import pytest

from tests.support import REPOSITORY, Project, spell, uncompared

FRAMEWORK_PAIRS = ("paddle-static", "torch-sharded", "torch-dtensor")


def found(pair):
    return {spell(finding) for finding in pair["findings"]}


def rule_counts(pair):
    return Counter(finding["rule"] for finding in pair["findings"])


def unprobed(name):
    return Project(REPOSITORY).report(f"allowlists/{name}.yaml", exits=0)


def calls(pair, finding):
    [ways] = [each["ways"] for each in pair["findings"] if spell(each) == finding]
    return [f"{way['severity']} {way.get('aspect')}: {way['call']} | {way['left']} | {way['right']}" for way in ways]


def test_paddle(shipped):
    pair = unprobed("paddle-static")
    assert [pair["counts"][side] for side in ("left", "right", "shared")] == [620, 596, 560]
    assert (rule_counts(pair)["only-left"], rule_counts(pair)["only-right"]) == (60, 36)
    assert found(pair) >= {"kind type", "parameter-only-left clear_gradient(set_to_zero)"}
    assert found(shipped["paddle-static"]) >= {"raises numpy", "raises tolist", "raises uniform_", "result place"}


@pytest.mark.parametrize(
    ("name", "finding", "shown"),
    [
        ("paddle-static", "result unique", r"wrong dtype: .*int64.* declares its result as float32"),
        ("paddle-static", "result __getitem__", r"wrong view: v = x\["),
        ("paddle-static", "raises scatter_reduce", r"fails .* z = .*a first length of -1"),
        ("torch-dtensor", "result item", r"wrong value: .*Partial"),
        ("torch-dtensor", "result __getitem__", r"wrong view: v = x\["),
        ("torch-dtensor", "result max", r"wrong value: .*returns float32\[\] \[nan\] \| returns float32\[\] \[\d"),
        ("torch-dtensor", "gradient amax", r"wrong value: .*nan"),
        ("torch-dtensor", "gradient cummax", r"fails .*in the backward pass"),
        ("torch-functional", "result mse_loss", r"wrong value: mse_loss\(x, y\)"),
        ("torch-functional", "result nll_loss", r"wrong value: nll_loss\(x, y, z\)"),
        ("torch-compile", "raises mul_", r"fails .*can't be cast.* returns int64"),
        ("paddle-to-static", "result abs_", r"wrong value: .*leaves the instance"),
        ("torch-functional", "result conv2d", r"wrong shape: "),
    ],
)
def test_a_known_difference_is_found_as_itself(shipped, name, finding, shown):
    assert any(re.match(shown, each) for each in calls(shipped[name], finding)), calls(shipped[name], finding)


def test_dtensor_on_a_flattened_square_mesh(project):
    targets = "torch.Tensor", "torch.distributed.tensor.DTensor"
    pair = project.report(*targets, "--probe=attrcheck.probes.torch_dtensor", "--processes=4", "--member=__init__")
    assert any(re.match("wrong value: .*flattened", each) for each in calls(pair, "result __init__"))


def test_a_c_signature_that_its_flags_contradict_is_no_finding():
    # Tensor.stride says `(dim=None, /)`, and takes `dim=0`.
    assert "may take keywords" in uncompared(unprobed("paddle-static"))["stride"]


def test_sharded_tensor(shipped):
    pair = shipped["torch-sharded"]
    assert (rule_counts(pair)["only-left"], rule_counts(pair)["only-right"]) == (0, 8)
    assert found(pair) >= {"parameter-only-left is_pinned(device)", "parameter-only-right cpu(process_group)"}
    assert found(pair) >= {"parameter-only-left gather(dim)", "raises numel", "raises stride", "raises element_size"}
    agreeing = {"shape", "size", "dtype", "layout", "requires_grad", "is_pinned", "is_contiguous"}
    assert not agreeing & {each["member"] for each in pair["uncompared"] if each["check"] == "behaviour"}
    assert not {f"{rule} {name}" for rule in ("raises", "result") for name in agreeing} & found(pair)


def test_dtensor(shipped):
    assert found(shipped["torch-dtensor"]) >= {"crash share_memory_", "raises tolist", "raises nonzero", "raises tril_"}
    assert found(shipped["torch-dtensor"]) >= {"raises add_", "raises reshape", "raises expand"}


@pytest.mark.parametrize("name", FRAMEWORK_PAIRS)
def test_coverage(shipped, name):
    counts = unprobed(name)["counts"]
    assert counts["compared"]["signatures"] >= 0.97 * counts["shared"]
    counts = shipped[name]["counts"]
    assert counts["compared"]["behaviour"] >= 0.8 * counts["shared"]


@pytest.mark.parametrize("target", ["torch.Tensor", "paddle.Tensor"])
def test_a_framework_against_itself_and_its_snapshot(project, target):
    project.write("itself.py", "SCENARIOS = 30\ndef wrap(array): return array")
    project.write("allowlists/p.yaml", f"left: {target}\nright: {target}\nbehaviour: {{probe: itself, timeout: 3}}")
    pair = project.report(exits=0)
    assert len(uncompared(pair)) < 0.25 * pair["counts"]["shared"]
    project.run("snapshot", target, "-o", "s.json", exits=0)
    assert project.failing("s.json", target) == []
    members = json.loads(project.read("s.json"))["members"].values()
    callables = [member for member in members if member["kind"].endswith("method")]
    assert sum("signatures" in member for member in callables) >= len(callables) - 15
    assert "site-packages" not in project.read("s.json")


@pytest.mark.parametrize("name", ("masked", "dask", "sparse"))
def test_most_of_a_numpy_twin_s_methods_are_judged(shipped, name):
    pair = shipped[name]
    whys = {each["member"]: each["why"] for each in pair["uncompared"] if each["check"] == "behaviour"}
    one_sided = {each["member"] for each in pair["findings"] if each["rule"].startswith("only-")}
    shared = [each["name"] for each in pair["members"] if each["name"] not in one_sided]
    methods = [each for each in shared if callable(getattr(numpy.ndarray, each)) and "itself" not in whys.get(each, "")]
    assert sum(each not in whys for each in methods) >= 0.85 * len(methods)


def test_the_locks_hold_every_allowed_finding(shipped):
    assert [name for name, pair in shipped.items() if "unlocked" in pair or "newly_uncompared" in pair] == []
