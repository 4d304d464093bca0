import os
import re
import subprocess
import sys

import numpy
import pytest

from tests.support import REPOSITORY

TWIN = """
import numpy
class Twin(numpy.ndarray):
    def max(self, axis=None): return numpy.asarray(self).min(axis)
"""
IMPORTS = {
    "names": ("from attrcheck.probes.numpy_like import SAMPLES, SKIP, left, settle", ""),
    "from the package": ("from attrcheck.probes import numpy_like", "numpy_like"),
    "by its path": ("import attrcheck.probes.numpy_like", "attrcheck.probes.numpy_like"),
    "under another name": ("import attrcheck.probes.numpy_like as ready", "ready"),
}


@pytest.mark.parametrize("form", IMPORTS)
def test_the_short_probe_of_the_docs_and_its_script_need_no_attrcheck(project, tmp_path, form):
    [probe] = re.findall(r"```py\n(.*?)```", (REPOSITORY / "docs/behaviour.md").read_text(), re.DOTALL)
    probe = probe.replace("dask.array.from_array(left(sample), chunks=2)", "left(sample).view(twin.Twin)")
    statement, ready = IMPORTS[form]
    taken = "".join(f"\n{name} = {ready}.{name}" for name in ("SAMPLES", "SKIP", "left", "settle") if ready)
    assert IMPORTS["names"][0] in probe
    probe = probe.replace(IMPORTS["names"][0], statement + taken)
    project.write("probe.py", probe.replace("dask.array", "twin"))
    project.write("twin.py", TWIN)
    project.write("p.yaml", "left: numpy.ndarray\nright: twin.Twin\nbehaviour: {probe: probe}")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    [packages] = (tmp_path / "bare").glob("lib/*/site-packages")
    for name in ("numpy", "numpy.libs"):
        (packages / name).symlink_to(os.path.join(os.path.dirname(numpy.__path__[0]), name))
    python = tmp_path / "bare/bin/python"

    options = ("--checks", "behaviour", "--member", "m*", "--python", python)
    assert "result max" in project.failing("p.yaml", *options)
    project.run("repro", "p.yaml", "max", "--python", python, "-o", "show.py", exits=0)
    done = subprocess.run([python, "show.py"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    project.write("twin.py", TWIN.replace(".min(", ".max("))
    assert subprocess.run([python, "-B", "show.py"], cwd=project.root).returncode == 0


@pytest.mark.parametrize(
    "more", ["# import attrcheck.probes.numpy_like", "import attrcheck.probes.numpy_like, attrcheck.reference"]
)
def test_a_script_leaves_the_rest_of_attrcheck_within_a_probes_reach(project, more):
    rest = "importlib.import_module('attrcheck.reference')\ndef right(sample): return left(sample).view(twin.Twin)"
    project.write("probe.py", f"import importlib, twin\n{IMPORTS['names'][0]}\n{more}\n{rest}")
    project.write("twin.py", TWIN)
    project.write("p.yaml", "left: numpy.ndarray\nright: twin.Twin\nbehaviour: {probe: probe}")
    project.run("repro", "p.yaml", "max", "-o", "show.py", exits=0)
    done = subprocess.run([sys.executable, "show.py"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
