"""One describing worker, and the questions that it is asked."""

import os
import time
from collections.abc import Sequence
from typing import Any

from attrcheck.cache import imports
from attrcheck.errors import CheckError
from attrcheck.system.interpreter import Interpreter
from attrcheck.system.process import Worker, WorkerDiedError

Reply = dict[str, Any]


class WorkerLostError(CheckError):
    """The worker died or timed out, and can answer nothing more."""

    def __init__(self, doing: str, how: str, output: str, timed_out: bool) -> None:
        super().__init__(f"{doing} {how}{output}")
        self.how = how
        self.timed_out = timed_out


class Conversation:
    def __init__(self, python: Interpreter, timeout: float, watch: bool, shared_packages: Sequence[str] = ()) -> None:
        """With `watch`, the answers can be cached. `shared_packages` are those of several pairs that it will serve."""
        self._started = time.time_ns()
        self._timeout = timeout
        self._worker = Worker(python.executable, "describe")
        self._worker.send({"path": python.import_path, "watch": watch, "shared_packages": shared_packages})

    def __enter__(self) -> "Conversation":
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.stop()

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
