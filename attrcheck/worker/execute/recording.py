"""Notes what the verdicts rest on: the user's functions that run, the files that are read, and what reaches outside."""

from __future__ import annotations

import contextlib
import cProfile
import importlib.machinery
import sys
from collections.abc import Iterator
from typing import Any

from ..watch import Watch
from .messages import LEFT, Footprint
from .own_code import is_own

_OUTSIDE = {
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.bind"), "opened a connection"),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"), "started a process"),
    **dict.fromkeys(("os.fork", "os.forkpty"), "started a process"),
}
_THREADS = ("_thread.start_new_thread", "_thread.start_joinable_thread")
# A library's own array runs none of the user's code, unless that has patched it. So many runs tell whether it has.
_LEFT_RUNS_WATCHED = 30


class Recorder:
    """One that is not switched on notes nothing, and costs nothing."""

    def __init__(self, is_on: bool) -> None:
        self._watch = Watch() if is_on else None
        self._profile = cProfile.Profile(builtins=False, subcalls=False)
        self._is_profiling = self._is_listening = self._has_threads = False
        self._outside = self._probe_file = ""
        self._left_runs_to_watch: float = _LEFT_RUNS_WATCHED
        self._imported: list[str] = []  # the user's modules
        self.has_own_code = False  # apart from the probe
        self._watch_imports()
        if is_on:
            sys.addaudithook(self._on_event)

    @contextlib.contextmanager
    def starting(self) -> Iterator[None]:
        """Around the probe's own set-up."""
        self._switch(True)
        try:
            yield
        finally:
            self._switch(False)

    def of_the_start(self, probe_file: str, is_of_a_library: bool) -> dict[str, Any]:
        """Return what the imports and the set-up have depended on."""
        self.has_own_code = any(file != probe_file for file in self._imported)
        self._probe_file = probe_file
        if not is_of_a_library:
            self._left_runs_to_watch = float("inf")
        if not self._watch:
            return {}
        imported = self._watch.dependencies()
        return {**imported, "footprint": self.take()}

    def begin_run(self, side: int) -> None:
        self._is_listening = True
        if side == LEFT and self._left_runs_to_watch <= 0:
            return
        self._switch(True)
        if side == LEFT:
            self._left_runs_to_watch -= 1

    def end_run(self, side: int) -> None:
        self._switch(False)
        if side == LEFT and self._watch and self._left_runs_to_watch == 0:
            has_met_own_code = any(file != self._probe_file for file, _ in self._functions())
            self._left_runs_to_watch = float("inf") if has_met_own_code else -1

    def take(self) -> Footprint | None:
        """Return what has been noted since the last time."""
        if not self._watch:
            return None
        functions = self._functions()
        if self._left_runs_to_watch <= 0 or self._left_runs_to_watch == float("inf"):
            self._profile.clear()
        return Footprint(functions, tuple(self._imported), self._outside, self._has_threads, **self._watch.take_new())

    def _functions(self) -> frozenset[tuple[str, int]]:
        codes = (entry.code for entry in self._profile.getstats() if not isinstance(entry.code, str))
        return frozenset((code.co_filename, code.co_firstlineno) for code in codes if is_own(code.co_filename))

    def _switch(self, is_on: bool) -> None:
        self._is_listening = is_on
        if self._watch and is_on != self._is_profiling:
            self._is_profiling = is_on
            self._profile.enable() if is_on else self._profile.disable()

    def _watch_imports(self) -> None:
        """Profile the user's modules as they are imported, and not the libraries that those import."""
        loader = importlib.machinery.SourceFileLoader
        execute = loader.exec_module

        def exec_module(instance: Any, module: Any) -> None:
            was_on, is_the_users = self._is_listening, is_own(instance.path)
            if is_the_users:
                self._imported.append(instance.path)
            self._switch(is_the_users)
            try:
                execute(instance, module)
            finally:
                self._switch(was_on)

        loader.exec_module = exec_module  # type: ignore[method-assign, assignment]

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._is_listening:
            if event in _OUTSIDE:
                self._outside = _OUTSIDE[event]
            elif event in _THREADS:
                self._has_threads = True
