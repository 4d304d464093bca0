import os
import subprocess
import sys

import pytest

from tests.discovery import sdk
from tests.support import REPOSITORY, git

# NumPy is in our environment and not in the one that pre-commit makes.
TWINS = "import numpy\nopen('imports.log', 'a').write('x')\nclass Left:\n    {}\nclass Right:\n    {}\n"


@pytest.mark.parametrize(("hook", "setting"), [("attrcheck", f"python: {sys.prefix}\n"), ("attrcheck-system", "")])
def test_a_drifting_commit_is_refused(project, published, tmp_path, monkeypatch, hook, setting):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "hooks"))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)

    def commit():
        git(project.root, "add", ".")
        return git(project.root, "commit", "-m", "Change")

    git(project.root, "init")
    project.write(".gitignore", "__pycache__\n*.log")
    project.write(".pre-commit-config.yaml", f"repos: [{{repo: {published}, rev: release, hooks: [id: {hook}]}}]")
    project.pair(TWINS.format("pass", "pass"), setting)
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=project.root, check=True)
    assert commit().returncode == 0

    project.write("notes.txt", "Nothing that the twins import.")
    assert (commit().returncode, project.read("imports.log")) == (0, "x")

    project.write("twins.py", TWINS.format("def backward(self): ...", "pass"))
    refused = commit()
    assert (refused.returncode, "backward  twins.py:4" in refused.stderr) == (1, True)
    project.write("twins.py", TWINS.format(*["def backward(self): ..."] * 2))
    assert commit().returncode == 0

    project.write("twins.py", TWINS.format("pass", "graph = None"))
    assert commit().returncode == 1
    project.run("allow", "allowlists/pair.yaml", "graph", "--reason", "Only graphs have one.", exits=0)
    assert commit().returncode == 0

    sdk.write(project, {"client": sdk.CLIENT})
    assert commit().returncode == 0
    sdk.write(project, {"batches": "class AsyncBatches: ..."})
    assert "AsyncBatches" in commit().stderr


def test_our_own_configuration_is_valid():
    for check, file in (
        ("validate-config", ".pre-commit-config.yaml"),
        ("validate-manifest", ".pre-commit-hooks.yaml"),
    ):
        assert subprocess.run([sys.executable, "-m", "pre_commit", check, REPOSITORY / file]).returncode == 0
