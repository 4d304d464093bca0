"""Classes that Cython really compiled, against the same class in Python."""

import os
import subprocess
import sys

import pytest

from tests.support import failing, uncompared

COMPILED = """
cdef class Packer:
    def __init__(self, int size=3, *, str name="x"):
        "Cython keeps a constructor's signature only with a docstring."
    def pack(self, const unsigned char[:] data, (int, int) span, unsigned long long limit=1): return 1
    async def fetch(self, url): return 1
"""
PLAIN = """
class Packer:
    __slots__ = ()
    def __init__(self, size=3, *, name="x"): ...
    def pack(self, data, span, limit=2): return 1
    async def fetch(self, url): return 1
"""


@pytest.mark.tools
@pytest.mark.parametrize(("style", "binding"), [("c", False), ("python", False), ("c", True)])
def test_signatures_and_async(project, style, binding):
    directives = f"# cython: language_level=3, embedsignature=True, embedsignature.format={style}, binding={binding}"
    project.write("fast.pyx", directives + COMPILED)
    project.write("slow.py", PLAIN)
    build = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "fast.pyx"]
    subprocess.run(build, cwd=project.root, env={**os.environ, "CFLAGS": "-O0"}, check=True, capture_output=True)
    arguments = ("fast.Packer", "slow.Packer", "--member", "__init__", "--member", "pack", "--member", "fetch")
    report = project.report(*arguments)
    assert failing(report) == ["parameter-default pack(limit)"]
    assert list(uncompared(report)) == ([] if binding else ["fetch"])
    project.write("fast.pyi", "class Packer:\n    async def fetch(self, url): ...")
    assert uncompared(project.report(*arguments)) == {}
