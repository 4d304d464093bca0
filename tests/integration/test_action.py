import json
import os
import re
import subprocess
import sys

import pytest
import yaml

from tests.discovery import sdk
from tests.support import REPOSITORY

TOOLS = REPOSITORY / ".tools/bin"
ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())
RESTORE, STEP, SAVE = ACTION["runs"]["steps"]


@pytest.mark.tools
def test_the_workflows_and_the_docs_recipe_pass_actionlint(tmp_path):
    for page in ("automation", "tables"):
        [recipe] = re.findall(r"```yaml\n(on:.*?)```", (REPOSITORY / f"docs/{page}.md").read_text(), re.DOTALL)
        (tmp_path / f"{page}.yml").write_text(recipe)
    workflows = [*(REPOSITORY / ".github/workflows").iterdir(), *tmp_path.glob("*.yml")]
    assert subprocess.run([TOOLS / "actionlint", "-shellcheck", TOOLS / "shellcheck", *workflows]).returncode == 0


@pytest.mark.tools
def test_the_script_passes_shellcheck_and_has_no_input_pasted_in():
    assert "${{" not in STEP["run"]
    assert subprocess.run([TOOLS / "shellcheck", "--shell=bash", "-"], input=STEP["run"], text=True).returncode == 0


def test_the_action_s_script(project, published, tmp_path):
    project.write("my src/twins.py", "import numpy\nclass Left:\n    extra = 1\nclass Right: ...")
    project.write("$(touch ran) lists/pair.yaml", "left: twins.Left\nright: twins.Right")
    sdk.write(project, {"m": sdk.twins("Runs", right="...")}, None)
    project.write("$(touch ran) lists/sdk.yaml", sdk.HEAD)
    inputs = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
    inputs |= {"allowlists": "$(touch ran) lists\n", "path": "my src", "sarif": "out.sarif"}
    environment = {name: inputs[re.search(r"inputs\.([\w-]+)", value)[1]] for name, value in STEP["env"].items()}
    environment |= {
        "GITHUB_ACTION_PATH": str(published),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        "RUNNER_TEMP": str(tmp_path),
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
    }
    done = subprocess.run(
        ["bash", "-c", STEP["run"]], cwd=project.root, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stderr
    assert "::error file=my src/twins.py,line=3," in done.stdout
    assert "::error file=sdk/m.py,line=2," in done.stdout
    assert "`extra`" in (tmp_path / "summary.md").read_text()
    assert len(json.loads(project.read("out.sarif"))["runs"][0]["results"]) == 2
    assert not (project.root / "ran").exists()
    assert RESTORE["with"]["path"] == SAVE["with"]["path"]
    assert os.listdir(SAVE["with"]["path"].replace("${{ runner.temp }}", str(tmp_path)))
