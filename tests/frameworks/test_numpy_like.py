import os
import re
import subprocess
import sys

import numpy

from tests.support import REPOSITORY

TWIN = """
import numpy
class Twin(numpy.ndarray):
    def max(self, axis=None): return numpy.asarray(self).min(axis)
"""


def test_the_short_probe_of_the_docs_and_its_script_need_no_attrcheck(project, tmp_path):
    [probe] = re.findall(r"```py\n(.*?)```", (REPOSITORY / "docs/behaviour.md").read_text(), re.DOTALL)
    probe = probe.replace("dask.array.from_array(left(sample), chunks=2)", "left(sample).view(twin.Twin)")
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
