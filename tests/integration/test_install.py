import subprocess
import sys

import pytest


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_alone_it_checks_two_plain_classes(project, published, tmp_path, source):
    requirement = f"git+{published.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, published], check=True)
        [requirement] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", requirement], check=True)
    assert not [
        path for name in ("torch", "paddle", "numpy") for path in tmp_path.glob(f"env/lib/*/site-packages/{name}")
    ]
    project.pair("class Left:\n    extra = 1\nclass Right: ...")
    command = [tmp_path / "env/bin/attrcheck", "diff", "--also", "html=page.html"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, "extra  twins.py:2" in done.stdout) == (1, True)
    assert "extra" in project.read("page.html")


@pytest.mark.parametrize(("version", "outcome"), [("6.2.5", "needs pytest 7"), ("7.0.1", "2 passed")])
@pytest.mark.slow
def test_an_old_pytest_still_runs(project, published, tmp_path, version, outcome):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", published, f"pytest=={version}"], check=True)
    project.pair("class Left: ...\nclass Right: ...")
    project.write("tests/test_own.py", "def test_own(): pass")
    plain, asked = (
        subprocess.run([tmp_path / "env/bin/pytest", "tests", *more], cwd=project.root, capture_output=True, text=True)
        for more in ([], ["--attrcheck"])
    )
    assert "1 passed" in plain.stdout
    assert outcome in asked.stdout + asked.stderr
