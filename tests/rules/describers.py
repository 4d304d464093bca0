"""Makes the tests' modules and describes their twins: in this process, or in the Python that workers are told to use.

The second way is for Python 3.9, on which the worker runs and the checker does not. Run as a program, this file is
that other process.
"""

import contextlib
import importlib
import io
import os
import pickle
import subprocess
import sys
import traceback
from types import ModuleType

from attrcheck.worker.describe import callables, live, members
from attrcheck.worker.static import is_a, names

_made = {}


class Here:
    def module(self, name, source, given):
        made = _made[name] = ModuleType(name)
        vars(made).update(given)
        with _importable(name):
            exec(source, vars(made))
        return made

    def describe(self, target):
        callables.forget()
        with _importable(vars(target)["__name__"] if type(target) is ModuleType else names(target)[0]):
            return members.describe(target, with_types=True)


@contextlib.contextmanager
def _importable(name):
    """Only for a while, since some of these modules misbehave, and Hypothesis looks at all that are loaded."""
    if name in _made:
        sys.modules[name] = _made[name]
    try:
        yield
    finally:
        if name in _made:
            del sys.modules[name]


class Elsewhere:
    """Makes each module in both processes, so that a test can point at what the other one is to describe."""

    def __init__(self, python):
        command = [python, "-m", "tests.rules.describers"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._places = {}

    def module(self, name, source, given):
        self._ask("module", name, source, given)
        made = Here().module(name, source, given)
        self._places[id(made)] = (name, None)
        for key, value in vars(made).items():
            self._places.setdefault(id(value), (name, key))
        return made

    def describe(self, target):
        return self._ask("describe", target)

    def _ask(self, *request):
        sent = io.BytesIO()
        pickler = pickle.Pickler(sent, protocol=4)
        pickler.persistent_id = self._place
        pickler.dump(request)
        pickle.dump(sent.getvalue(), self._process.stdin, protocol=4)
        self._process.stdin.flush()
        failure, reply = pickle.load(self._process.stdout)
        assert not failure, failure
        return reply

    def _place(self, value):
        if type(value) is ModuleType:
            return vars(value)["__name__"], None
        return None if is_a(value, str, int, type(None)) else self._places.get(id(value))


def chosen():
    python = os.environ.get("ATTRCHECK_DEFAULT_PYTHON")
    return Elsewhere(python) if python else Here()


def _at(place):
    name, key = place
    module = _made.get(name) or importlib.import_module(name)
    return vars(module)[key] if key else module


def _serve():
    live.record_overloads()
    while sys.stdin.buffer.peek():
        unpickler = pickle.Unpickler(io.BytesIO(pickle.load(sys.stdin.buffer)))
        unpickler.persistent_load = _at
        try:
            method, *arguments = unpickler.load()
            result = getattr(Here(), method)(*arguments)
            reply = None, result if method == "describe" else None
        except Exception:
            reply = traceback.format_exc(), None
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    _serve()
