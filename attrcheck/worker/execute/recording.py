"""Notes what the verdicts rest on: the user's functions that run, the files that are read, and what reaches outside."""

from __future__ import annotations

import contextlib
import sys
import traceback
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

from ..watch import Watch
from . import functions_run
from .messages import Footprint
from .own_code import is_installed, is_of_python, is_own

_OUTSIDE = {
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.bind"), "opened a connection"),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"), "started a process"),
    **dict.fromkeys(("os.fork", "os.forkpty"), "started a process"),
}
_THREADS = ("_thread.start_new_thread", "_thread.start_joinable_thread")
_EVENTS = {"exec", "object.__getattr__", *_OUTSIDE, *_THREADS}


class Recorder:
    """One that is not switched on notes nothing, and costs nothing."""

    def __init__(self, is_on: bool) -> None:
        self._watch = Watch() if is_on else None
        self._is_listening = False  # The twins' or the probe's code is running, and not just attrcheck's.
        self._modules: list[str] = []  # the files of the user's modules that have been imported since the start
        self._has_threads = self._is_reading_code = False
        self._outside = ""
        self._read: set[tuple[str, int]] = set()  # the functions that something has taken apart
        self._of_the_start: frozenset[tuple[str, int]] = frozenset()
        if is_on:
            self._detector = functions_run.detector()
            sys.addaudithook(self._on_event)

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        self._is_listening = True
        try:
            yield
        finally:
            self._is_listening = False

    def of_the_start(self) -> dict[str, Any]:
        """Return what the imports and the set-up have depended on. Later footprints leave that out."""
        if not self._watch:
            return {}
        noted = {**self._watch.dependencies(), "footprint": self.take()}
        self._of_the_start, self._modules = self._functions(), []
        return noted

    def take(self) -> Footprint | None:
        """Return the functions and modules of this process so far, and the files since the last time."""
        if not self._watch:
            return None
        functions = self._functions() - self._of_the_start
        return Footprint(functions, tuple(self._modules), self._outside, self._has_threads, **self._watch.take_new())

    def _functions(self) -> frozenset[tuple[str, int]]:
        codes = (code for code in self._detector.have_run() if code.co_name != "<module>")
        return frozenset((code.co_filename, code.co_firstlineno) for code in codes) | self._read

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS:
            return
        if event == "exec":
            self._on_exec(arguments[0])
        elif event == "object.__getattr__":
            if arguments[1] == "__code__" and not self._is_reading_code:
                self._on_code_read(arguments[0])
        elif self._is_the_users_doing(sys._getframe(1)):
            self._outside = _OUTSIDE.get(event, self._outside)
            self._has_threads |= event in _THREADS

    def _on_exec(self, code: object) -> None:
        if not isinstance(code, CodeType) or not is_own(code.co_filename):
            return
        if sys._getframe(2).f_globals.get("__name__") in ("importlib._bootstrap", "_frozen_importlib"):
            self._modules.append(code.co_filename)
        self._detector.add(code)

    def _on_code_read(self, function: object) -> None:
        """A compiler such as Numba never runs the function that it reads. Python's own `inspect` only looks."""
        if type(function) is not FunctionType:
            return
        self._is_reading_code = True  # Else reading it here would come back to this hook.
        try:
            code = function.__code__
            if is_own(code.co_filename) and not is_of_python(sys._getframe(2).f_code.co_filename):
                self._read.add((code.co_filename, code.co_firstlineno))
        finally:
            self._is_reading_code = False

    def _is_the_users_doing(self, frame: FrameType) -> bool:
        """What a library does as it is imported, such as asking a program for its version, is no doing of theirs."""
        for outer, _ in traceback.walk_stack(frame):
            file = outer.f_code.co_filename
            is_an_import = outer.f_code.co_name == "<module>" and outer.f_globals.get("__name__") != "__main__"
            if is_an_import and (is_own(file) or is_installed(file)):
                return is_own(file)
        return self._is_listening
