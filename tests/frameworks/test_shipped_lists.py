import re
import shlex
import subprocess
import sys

import pytest

from attrcheck.allowlist import read
from attrcheck.patterns import is_pattern
from tests.support import REPOSITORY, Project

LISTS = [*(REPOSITORY / "allowlists").glob("*.yaml"), *(REPOSITORY / "examples/numpy").glob("*.yaml")]
LISTS += (REPOSITORY / "examples/compilers").glob("*.yaml")


def test_the_shipped_lists_pass_and_are_locked():
    report = Project(REPOSITORY).run("diff", "allowlists", "examples/numpy", "--checks", "names,signatures", exits=0)
    assert "unlocked" not in report.stdout


def test_every_shipped_entry_is_named_and_has_a_reason():
    entries = [entry for path in LISTS for entry in read.read(str(path)).entries]
    assert [entry for entry in entries if not entry.reason or is_pattern(str(entry.subject))] == []


@pytest.mark.parametrize(
    ("member", "shown"),
    [("item", "sharded on rank"), ("__getitem__", "sharded on rank"), ("reshape", ": RuntimeError(")],
)
@pytest.mark.slow
def test_dtensor_s_silent_differences(tmp_path, member, shown):
    script = tmp_path / "show.py"
    Project(REPOSITORY).run("repro", "allowlists/torch-dtensor.yaml", member, "-o", script, exits=0)
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.returncode, shown in done.stdout, "attrcheck" in script.read_text()) == (1, True, False)
    assert "Traceback" not in done.stderr


def test_a_member_added_to_one_paddle_twin_fails_the_shipped_list(project):
    project.write("patched.py", "from paddle import Tensor\n\ndef novel(self): ...\nTensor.novel = novel")
    done = project.run(
        "diff", "patched.Tensor", "paddle.pir.Value", "--allowlist", REPOSITORY / "allowlists/paddle-static.yaml"
    )
    assert (done.returncode, "novel  patched.py:3" in done.stdout, "\n1 finding " in done.stdout) == (1, True, True)


@pytest.mark.slow
def test_the_example_script_is_what_repro_writes_and_shows_what_its_page_says(tmp_path):
    page = (REPOSITORY / "docs/example-script.md").read_text()
    [script] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert Project(REPOSITORY).run("repro", "allowlists/torch-functional.yaml", "mse_loss", exits=0).stdout == script
    (tmp_path / "show.py").write_text(script)
    done = subprocess.run([sys.executable, "show.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    printed = {label: float(value) for label, value in re.findall(r"(\w+) on rank \d: ([\d.]+)", done.stdout)}
    shown = {label: float(value) for label, value in re.findall(r"\| (\w+) +returns float32\[\] \[(.*)\]", page)}
    assert (done.returncode, printed) == (1, pytest.approx(shown, rel=1e-5))


def test_the_readme_s_report_and_its_entry(project):
    readme = (REPOSITORY / "README.md").read_text()
    command, shown = re.search(r"```console\n\$ attrcheck (.*?)\n(.*?)```", readme, re.DOTALL).groups()
    assert shown in project.run(*shlex.split(command), exits=1).stdout
    project.write("allowlists/tensor.yaml", re.search(r"```yaml\n(.*?)```", readme, re.DOTALL)[1])
    assert "1 allowed" in project.run("diff", "--member", "backward", exits=0).stdout


@pytest.mark.slow
@pytest.mark.parametrize(("position", "folder"), [(1, "subclass"), (2, "programs")])
def test_the_readme_s_examples_for_each_kind_of_user(position, folder):
    blocks = re.findall(r"```console\n\$ attrcheck (.*?)\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.DOTALL)
    command, shown = blocks[position]
    assert shown in Project(REPOSITORY / "examples" / folder).run(*shlex.split(command), exits=1).stdout
