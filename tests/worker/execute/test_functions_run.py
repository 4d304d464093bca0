"""Which of the user's functions have run, on the Python that the worker uses."""

import os
import subprocess
import sys

from attrcheck.worker.execute import functions_run

SOURCE = """
def called(): return (lambda: 1)()
def hot(): pass
def generator(): yield
def traced(): pass
def never(): return called()
class Holder:
    def method(self): pass
    def unused(self): pass
"""
PROGRAM = """
import importlib.machinery, importlib.util, sys
spec = importlib.machinery.ModuleSpec("execute", None, is_package=True)
spec.submodule_search_locations = [sys.argv[1]]
sys.modules["execute"] = importlib.util.module_from_spec(spec)
from execute import functions_run
detector, code = functions_run.detector(), compile(open(sys.argv[2]).read(), sys.argv[2], "exec")
detector.add(code)
exec(code)
called(), list(generator()), Holder().method(), [hot() for _ in range(70_000)]
sys.settrace(lambda *event: None)
traced()
print(*sorted({each.co_name for each in detector.have_run()}))
"""


def test_it_names_all_that_has_run_and_nothing_else(project):
    python = os.environ.get("ATTRCHECK_DEFAULT_PYTHON", sys.executable)
    command = [python, "-c", PROGRAM, os.path.dirname(functions_run.__file__), project.write("own.py", SOURCE)]
    names = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert names == ["<lambda>", "<module>", "Holder", "called", "generator", "hot", "method", "traced"]
