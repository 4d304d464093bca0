"""Starts a worker process, exchanges messages with it, and kills it with all that it started."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from typing import Any

from attrcheck.errors import CheckError
from attrcheck.system import interpreter
from attrcheck.worker.channel import MARK

_LAUNCHER = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "worker", "__main__.py")
_POLL_SECONDS = 0.1
_OUTPUT_BYTES, _OUTPUT_LINES = 16_000, 15
# Lines of a crash report that are about the worker and Python itself.
_NOISE = (
    *(os.path.dirname(_LAUNCHER), "<frozen importlib", "importlib" + os.sep),
    *("Extension modules:", "C stack trace", '  Binary file "', "<truncated rest of calls>"),
)
_running: set["Worker"] = set()
_dying: list[threading.Thread] = []  # each waits for a worker that has been killed


class WorkerDiedError(Exception):
    """The message says how: `segmentation fault`, `exit code 3`."""


class Worker:
    def __init__(
        self, executable: str, program: str, variables: Mapping[str, str] | None = None, folder: str | None = None
    ) -> None:
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._stopping = threading.Lock()
        self._has_replied = threading.Event()
        self._lifeline = os.pipe() if sys.platform == "linux" else ()
        try:
            self._process = subprocess.Popen(
                [executable, _LAUNCHER, program],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._output,
                env={**interpreter.environment(), **(variables or {})},
                cwd=folder,
                start_new_session=True,
                pass_fds=self._lifeline[:1],
            )
        except OSError as error:
            self._close_files()
            raise CheckError(f"cannot start {executable}: {error.strerror}") from None
        _running.add(self)
        if self._lifeline:
            _kill_when_closed(self._lifeline[0], self._process.pid)
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, request: object) -> None:
        assert self._process.stdin
        # A dead worker is reported by receive().
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def has_something_to_say(self, timeout: float) -> bool:
        """Wait so long for its first reply, or its death."""
        return self._has_replied.wait(timeout) or self._process.poll() is not None

    def receive(self, timeout: float) -> Any:
        """The next reply. Raises TimeoutError or WorkerDiedError."""
        deadline = time.monotonic() + timeout
        while True:
            # Something that the worker forked may hold the pipe open, so its end says nothing.
            exit_code = self._process.poll()
            try:
                reply = json.loads(self._replies.get(timeout=max(0, min(_POLL_SECONDS, deadline - time.monotonic()))))
            except queue.Empty:
                if exit_code is not None:
                    raise WorkerDiedError(manner_of_death(exit_code)) from None
                if time.monotonic() >= deadline:
                    raise TimeoutError from None
                continue
            return reply

    def last_output(self) -> str:
        """Return the last lines that it printed, indented for an error message."""
        size = self._output.seek(0, os.SEEK_END)
        self._output.seek(max(0, size - _OUTPUT_BYTES))
        lines = self._output.read().decode(errors="replace").splitlines()
        lines = [line for line in lines if line.strip() and not any(each in line for each in _NOISE)]
        return "".join(f"\n  | {line}" for line in lines[-_OUTPUT_LINES:])

    def stop(self, waits: bool = True) -> None:
        with self._stopping:
            if self not in _running:
                return
            with contextlib.suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()
            if waits:
                self._process.wait()
            else:
                thread = threading.Thread(target=self._process.wait, daemon=True)
                thread.start()
                _dying.append(thread)
            assert self._process.stdin
            with contextlib.suppress(OSError):
                self._process.stdin.close()
            self._close_files()
            _running.discard(self)

    def _close_files(self) -> None:
        self._output.close()
        for descriptor in self._lifeline:
            os.close(descriptor)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if line.startswith(MARK) and line.endswith(b"\n"):
                    self._replies.put(line[len(MARK) :])
                    self._has_replied.set()


def _kill_when_closed(reading_end: int, group: int) -> None:
    """Have Linux kill the process group once this process is gone. A worker in a long C call could not notice that."""
    import fcntl

    fcntl.fcntl(reading_end, fcntl.F_SETOWN, -group)
    fcntl.fcntl(reading_end, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(reading_end, fcntl.F_SETFL, os.O_ASYNC)


def wait_for_the_dying() -> None:
    """One that has been killed may still hold what its import took, such as a port or a lock."""
    with contextlib.suppress(IndexError):
        while True:
            _dying.pop().join()


def stop_all() -> None:
    for worker in list(_running):
        worker.stop()


def manner_of_death(exit_code: int) -> str:
    if exit_code >= 0:
        return f"exit code {exit_code}"
    return (signal.strsignal(-exit_code) or f"signal {-exit_code}").lower()
