import json
from collections import Counter

import numpy
import pytest

from tests.support import spell, uncompared

FRAMEWORK_PAIRS = ("paddle-static", "torch-sharded", "torch-dtensor")


def found(pair):
    return {spell(finding) for finding in pair["findings"]}


def rule_counts(pair):
    return Counter(finding["rule"] for finding in pair["findings"])


def test_paddle(shipped):
    pair = shipped["paddle-static"]
    assert [pair["counts"][side] for side in ("left", "right", "shared")] == [620, 596, 560]
    assert (rule_counts(pair)["only-left"], rule_counts(pair)["only-right"]) == (60, 36)
    assert found(pair) >= {"kind type", "parameter-only-left clear_gradient(set_to_zero)"}
    assert found(pair) >= {"raises numpy", "raises tolist", "raises uniform_", "result place"}


def test_a_c_signature_that_its_flags_contradict_is_no_finding(shipped):
    # Tensor.stride says `(dim=None, /)`, and takes `dim=0`.
    assert "may take keywords" in uncompared(shipped["paddle-static"])["stride"]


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
    ways = {spell(each): [way["call"] for way in each.get("ways", ())] for each in shipped["torch-dtensor"]["findings"]}
    assert any(").item() with" in call for call in ways["result item"])
    assert any(call.startswith("v = x[") for call in ways["result __getitem__"])


@pytest.mark.parametrize("name", FRAMEWORK_PAIRS)
def test_coverage(shipped, name):
    counts = shipped[name]["counts"]
    assert counts["compared"]["signatures"] >= 0.97 * counts["shared"]
    assert counts["compared"]["behaviour"] >= 0.8 * counts["shared"]


@pytest.mark.parametrize(("target", "probe"), [("torch.Tensor", "torch_sharded"), ("paddle.Tensor", "paddle_static")])
def test_a_framework_against_itself_and_its_snapshot(project, target, probe):
    taken = f"from attrcheck.probes.{probe} import ARGUMENTS, CALLS, FORK, SAMPLES, SKIP, left"
    # Growing a tensor leaves uninitialised memory. The sharded twins refuse to, so their probes need not skip it.
    project.write("itself.py", f"{taken}\nright = left\nSCENARIOS = 30\nSKIP = [*SKIP, 'resize_*']")
    project.write("allowlists/p.yaml", f"left: {target}\nright: {target}\nbehaviour: {{probe: itself}}")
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
