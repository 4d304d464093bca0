"""A probe's processes, kept in step. A call that kills or strands them costs that call, and a restart."""

import os
import tempfile
import time
from typing import Any

from attrcheck.behaviour.calls import Outline
from attrcheck.errors import CheckError
from attrcheck.model.observations import Outcome, Outcomes
from attrcheck.model.pair import Pair
from attrcheck.system import interpreter
from attrcheck.system.process import Worker, WorkerDiedError

# How long ranks may lag behind one that has failed, before they are taken to be waiting for it.
_GRACE_SECONDS = 1.0
_TURN_SECONDS = 0.05


class Ranks:
    def __init__(self, pair: Pair, scratch: str, import_timeout: float) -> None:
        assert pair.runtime.probe
        self._pair, self._probe = pair, pair.runtime.probe
        self._scratch = scratch
        self._import_timeout = import_timeout
        self._workers: list[Worker] = []
        self._is_started = self._forks = False
        self.steps_since_start = 0

    def start(self) -> Outline:
        places = {name: tempfile.mkdtemp(dir=self._scratch) for name in ("rendezvous", "folder")}
        replies = [] if self._forks else self._spawn(**places)
        if self._forks or "forks" in replies[0]:
            self._forks = True
            replies = self._set_up({"hand_over": places})
        self._is_started = True
        return Outline(**replies[0])

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._workers = []
        self._forks = False

    def run(self, step: dict[str, Any]) -> Outcomes:
        if not self._is_started:
            self.start()
        self.steps_since_start += 1
        for worker in self._workers:
            worker.send({**step, "in_step": len(self._workers) > 1})
        replies = self._gather(self._workers, self._probe.timeout)
        if waiting := [rank for rank, reply in enumerate(replies) if reply["status"] == "called"]:
            for rank in waiting:
                self._workers[rank].send(len(waiting) == len(replies))
            settled = self._gather([self._workers[rank] for rank in waiting], self._probe.timeout)
            for rank, reply in zip(waiting, settled, strict=True):
                replies[rank] = reply
        if any(reply["status"] not in ("returned", "raised") for reply in replies):
            self._discard(replies)
        return tuple(Outcome(**reply) for reply in replies)

    def error(self, message: str) -> CheckError:
        return CheckError(f"probe {self._probe.module}: {message}")

    def _spawn(self, rendezvous: str, folder: str) -> list[dict[str, Any]]:
        python = interpreter.for_runtime(self._pair.runtime)
        count = self._probe.processes
        shared = {"WORLD_SIZE": str(count), "ATTRCHECK_RENDEZVOUS": rendezvous, "TMPDIR": self._scratch}
        if "PYTHONPATH" in os.environ:
            shared["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, os.environ["PYTHONPATH"].split(os.pathsep)))
        for rank in range(count):
            self._workers.append(Worker(python.executable, "execute", {**shared, "RANK": str(rank)}, folder))
        return self._set_up(
            {
                "path": python.import_path,
                "home": os.getcwd(),
                "probe": self._probe.module,
                "targets": self._pair.targets,
            }
        )

    def _set_up(self, request: object) -> list[dict[str, Any]]:
        for worker in self._workers:
            worker.send(request)
        replies = self._gather(self._workers, self._import_timeout)
        for worker, reply in zip(self._workers, replies, strict=True):
            if reply.get("status") in ("crashed", "hung"):
                what = "killed the process:" if reply["status"] == "crashed" else "timed out"
                raise self.error(f"starting it {what} {reply['detail']}{worker.last_output()}")
        return replies

    def _discard(self, replies: list[dict[str, Any]]) -> None:
        ends = (
            worker.end_copy(reply["status"] == "crashed", self._probe.timeout)
            for worker, reply in zip(self._workers, replies, strict=True)
        )
        if not (self._forks and all(ends)):
            self.stop()
        self._is_started = False
        self.steps_since_start = 0

    def _gather(self, workers: list[Worker], timeout: float) -> list[dict[str, Any]]:
        replies: dict[Worker, dict[str, Any]] = {}
        deadline = time.monotonic() + timeout
        unanswered = {"status": "hung", "detail": f"after {timeout:g} s"}
        while len(replies) < len(workers) and time.monotonic() < deadline:
            for worker in (worker for worker in workers if worker not in replies):
                try:
                    reply = replies[worker] = worker.receive(_TURN_SECONDS)
                except TimeoutError:
                    continue
                except WorkerDiedError as death:
                    reply = replies[worker] = {"status": "crashed", "detail": str(death)}
                if "error" in reply:
                    raise self.error(reply["error"] + ("" if self.steps_since_start else worker.last_output()))
                if reply.get("status") in ("raised", "crashed"):
                    grace = _GRACE_SECONDS if reply["status"] == "raised" else 0
                    deadline = min(deadline, time.monotonic() + grace)
                    unanswered = {"status": "stranded"}
        return [replies.get(worker, unanswered) for worker in workers]
