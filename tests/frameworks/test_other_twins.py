"""Each probe on the page about compilers, tracers and other frameworks, on a sample of members."""

import re
import subprocess
import sys

import pytest

from tests.support import REPOSITORY, Project, failing, spell

pytestmark = pytest.mark.slow

FOLDER = REPOSITORY / "examples/other_twins"
PAGE = (REPOSITORY / "docs/other-twins.md").read_text()
JAX = REPOSITORY / ".tools/jax/bin/python"
TENSORS = "torch.Tensor torch.Tensor"
# For each probe and its targets: the members that agree, and what some findings have to show.
CASES = [
    ("compiled", TENSORS, "sin", {"raises mul_": "can't be cast.*returns int64"}),
    ("mixed_precision", TENSORS, "sin", {"result matmul": "float32.*bfloat16"}),
    ("traced", "torch.Tensor torch.fx.Proxy", "sin add_ shape", {"raises __bool__": "TraceError"}),
    ("meta", TENSORS, "sin reshape", {"raises nonzero": "register_meta"}),
    (
        "static",
        "paddle.Tensor paddle.Tensor",
        "dim",
        {"result abs_": r"instance as .* 1.7, 2.1\].*instance as .* -1.7, 2.1\]"},
    ),
    # Eager mode gets z's gradient wrong only when x's is asked for too.
    ("static", "paddle.Tensor paddle.Tensor", "", {"gradient masked_fill": "z.grad"}),
    ("in_paddle", "torch.Tensor paddle.Tensor", "", {"result split": r"value x.split\(1\)"}),
    ("in_paddle", "torch.nn.functional paddle.nn.functional", "", {"gradient leaky_relu": "x.grad"}),
    ("in_jax", "numpy.ndarray jax.Array", "__neg__", {"raises sum": "'out' argument"}),
    ("in_jax", "numpy jax.numpy", "", {"result sign": "value.*-0", "result concatenate": "dtype.*float64.*float32"}),
]


def test_the_page_shows_each_probe():
    for source in (each.read_text() for each in FOLDER.glob("*.py")):
        assert f"```python\n{source}```" in PAGE or f"`{source.splitlines()[-1]}`" in PAGE


def test_the_page_s_report():
    command, shown = re.search(r"```console\n\$ attrcheck (.*?)\n(.*?)```", PAGE, re.DOTALL).groups()
    assert shown in Project(FOLDER).run(*command.split(), exits=1).stdout


@pytest.mark.parametrize(("probe", "targets", "agreeing", "differing"), CASES, ids=[each[0] for each in CASES])
def test_a_probe_finds_what_differs_and_its_script_shows_it(project, probe, targets, agreeing, differing):
    python, (left, right) = JAX if "jax" in probe else sys.executable, targets.split()
    project.write("probe.py", (FOLDER / f"{probe}.py").read_text())
    project.write("pair.yaml", f"left: {left}\nright: {right}\nchecks: [names, behaviour]\nbehaviour: {{probe: probe}}")
    members = [*agreeing.split(), *(each.split()[1] for each in differing)]
    pair = project.report("pair.yaml", "--python", python, *(f"--member={each}" for each in members))
    assert {each["name"] for each in pair["members"] if each["status"] == "agrees"} == {*agreeing.split()}
    assert {*failing(pair)} >= {*differing}
    for finding in (each for each in pair["findings"] if spell(each) in differing):
        shown = [f"{way.get('aspect')} {way['call']} {way['left']} {way['right']}" for way in finding["ways"]]
        assert any(re.search(differing[spell(finding)], each) for each in shown), shown
    rule, member = next(iter(differing)).split()
    project.run("repro", "pair.yaml", member, "--rule", rule, "--python", python, "-o", "show.py", exits=0)
    done = subprocess.run([python, "show.py"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, "NameError" in done.stdout, "Traceback" in done.stderr) == (1, False, False), done.stdout


def test_between_frameworks_rounding_and_senseless_calls_are_no_finding():
    arguments = ["torch.nn.functional", "paddle.nn.functional", "--probe=in_paddle", "--checks=behaviour"]
    pair = Project(FOLDER).report(*arguments, "--member=gelu", "--member=smooth_l1_loss")
    # Rounding differs on plainer inputs than these, so it would be the example if it counted.
    [call] = [each["call"] for each in pair["findings"] if spell(each) == "result gelu"]
    assert "-0.0" in call or "'inf'" in call  # On some processors, PyTorch makes NaN of an infinity.
    assert all(way["left"].startswith(("returns", "leaves")) for each in pair["findings"] for way in each["ways"])


def test_the_ready_probe_compiles_each_scenario_and_leaves_out_a_graph_break(project):
    probe = """
        from attrcheck.probes import torch_compile
        def backend(graph, inputs):
            return lambda *given: [each + 1 for each in graph(*given)]
        def mode(function):
            return torch_compile.mode(function, backend)
    """
    project.write("probe.py", probe)
    members = ["--member=exp", "--member=is_shared"]
    pair = project.report(*TENSORS.split(), "--probe=probe", "--checks=behaviour", *members)
    [exp] = [each for each in pair["members"] if each["name"] == "exp"]
    assert ("result exp" in failing(pair), exp["scenarios"] > 8) == (True, True)
    assert ["the graph breaks" in each["why"] for each in pair["uncompared"]] == [True]


def test_a_mode_that_starts_a_thread_still_gives_each_member_a_process(project):
    probe = """
        import os, threading
        def mode(function):
            threading.Thread(target=threading.Event().wait, daemon=True).start()
            with open(os.environ["NOTES"], "a") as notes:
                print(os.getpid(), file=notes)
            return function
    """
    project.write("probe.py", probe)
    members, notes = [f"--member={each}" for each in ("sum", "max", "min", "any", "all")], project.root / "notes"
    options = "--probe=probe", "--checks=behaviour", "--jobs=1"
    project.run("diff", "numpy.ndarray", "numpy.ndarray", *options, *members, env={"NOTES": str(notes)}, exits=0)
    assert len({*notes.read_text().split()}) > len(members)
