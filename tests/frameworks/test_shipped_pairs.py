import json
from collections import Counter

import pytest

from attrcheck.allowlist import read
from attrcheck.patterns import is_pattern
from tests.support import REPOSITORY, spell, uncompared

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


@pytest.mark.parametrize("name", FRAMEWORK_PAIRS)
def test_coverage(shipped, name):
    counts = shipped[name]["counts"]
    assert counts["compared"]["signatures"] >= 0.97 * counts["shared"]
    assert counts["compared"]["behaviour"] >= 0.8 * counts["shared"]


def test_every_shipped_entry_is_named_and_has_a_reason():
    entries = [entry for path in (REPOSITORY / "allowlists").iterdir() for entry in read.read(str(path)).entries]
    assert [entry for entry in entries if not entry.reason or is_pattern(str(entry.subject))] == []


@pytest.mark.parametrize(("target", "probe"), [("torch.Tensor", "_torch"), ("paddle.Tensor", "paddle_static")])
def test_a_framework_against_itself_and_its_snapshot(project, target, probe):
    project.write("itself.py", f"from attrcheck.probes.{probe} import ARGUMENTS, CALLS, SAMPLES, left\nright = left")
    project.write("allowlists/p.yaml", f"left: {target}\nright: {target}\nbehaviour: {{probe: itself}}")
    pair = project.report("--checks", "names,signatures,behaviour", exits=0)
    assert len(uncompared(pair)) < 0.25 * pair["counts"]["shared"]
    project.run("snapshot", target, "-o", "s.json", exits=0)
    assert project.failing("s.json", target) == []
    members = json.loads(project.read("s.json"))["members"].values()
    callables = [member for member in members if member["kind"].endswith("method")]
    assert sum("signatures" in member for member in callables) >= len(callables) - 15
    assert "site-packages" not in project.read("s.json")


def test_a_member_added_to_one_paddle_twin_fails_the_shipped_list(project):
    project.write("patched.py", "from paddle import Tensor\n\ndef novel(self): ...\nTensor.novel = novel")
    done = project.run(
        "diff", "patched.Tensor", "paddle.pir.Value", "--allowlist", REPOSITORY / "allowlists/paddle-static.yaml"
    )
    assert (done.returncode, "novel  patched.py:3" in done.stdout, "\n1 finding " in done.stdout) == (1, True, True)
