"""One describing worker, and the questions that it is asked."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any

from attrcheck.cache import imports
from attrcheck.errors import CheckError
from attrcheck.system.interpreter import Interpreter
from attrcheck.system.process import Worker, WorkerDiedError

Reply = dict[str, Any]
_at_hand: list[Worker] = []


class WorkerLostError(CheckError):
    """The worker died or timed out, and can answer nothing more."""

    def __init__(self, doing: str, how: str, output: str, timed_out: bool) -> None:
        super().__init__(f"{doing} {how}{output}")
        self.how = how
        self.timed_out = timed_out


@contextlib.contextmanager
def worker_at_hand() -> Iterator[None]:
    """Start this interpreter's worker now, so that it loads while the checker does. It is ended if nothing needs it."""
    _at_hand.append(Worker(sys.executable, "describe"))
    try:
        yield
    finally:
        while _at_hand:
            _at_hand.pop().stop()


def _worker_of(executable: str) -> Worker:
    with contextlib.suppress(IndexError):
        if executable == sys.executable:
            return _at_hand.pop()
    return Worker(executable, "describe")


class Conversation:
    def __init__(self, python: Interpreter, timeout: float, watch: bool, shared_packages: Sequence[str] = ()) -> None:
        """With `watch`, the answers can be cached. `shared_packages` are those of several pairs that it will serve."""
        self._started = time.time_ns()
        self._timeout = timeout
        self._worker = _worker_of(python.executable)
        self._worker.send({"path": python.import_path, "watch": watch, "shared_packages": shared_packages})

    def __enter__(self) -> "Conversation":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        # A large process takes a while to give back its memory.
        self._worker.stop(waits=failure is not None)

    def ask(self, request: dict[str, Any], doing: str) -> Reply:
        """Raises CheckError with what the worker printed. `doing` opens the message if the worker is lost."""
        self._worker.send(request)
        try:
            reply: Reply = self._worker.receive(self._timeout)
        except TimeoutError:
            how = f"timed out after {self._timeout:g} s; --timeout gives it longer"
            raise WorkerLostError(doing, how, self._worker.last_output(), timed_out=True) from None
        except WorkerDiedError as death:
            how = f"killed the process: {death}"
            raise WorkerLostError(doing, how, self._worker.last_output(), timed_out=False) from None
        if "error" in reply:
            raise CheckError(reply["error"] + self._worker.last_output())
        return reply

    def batch(self, replies: dict[str, Reply]) -> imports.Batch | None:
        """Return the replies with what they depend on, for the cache; or None if that cannot be told."""
        try:
            depended_on = self.ask({"do": "dependencies"}, "listing the files that were read")
        except CheckError:
            return None
        for reply in replies.values():
            reply["origin"] = os.urandom(8).hex()
        return imports.batch(replies, depended_on, self._started)
