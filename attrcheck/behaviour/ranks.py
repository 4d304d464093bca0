"""A probe's processes, kept in step. A scenario that kills or strands them costs that scenario, and a restart."""

import os
import tempfile
import time
from typing import Any

from attrcheck.behaviour.outline import Outline
from attrcheck.errors import CheckError
from attrcheck.model.observations import Outcome, Outcomes
from attrcheck.model.pair import Pair
from attrcheck.system import interpreter
from attrcheck.system.process import Worker, WorkerDiedError

# How long ranks may lag behind one that has failed, before they are taken to be waiting for it.
_GRACE_SECONDS = 0.5
_TURN_SECONDS = 0.05


class Ranks:
    def __init__(self, pair: Pair, scratch: str, import_timeout: float) -> None:
        assert pair.runtime.probe
        self._pair, self._probe = pair, pair.runtime.probe
        self._scratch = scratch
        self._import_timeout = import_timeout
        self._workers: list[Worker] = []
        self._lines: dict[str, str] = {}
        self._is_started = self._forks = self._is_closed = False
        self.runs_since_start = 0

    def start(self) -> Outline:
        places = {name: tempfile.mkdtemp(dir=self._scratch) for name in ("rendezvous", "folder")}
        replies = [] if self._forks else self._spawn(**places)
        if self._forks or "samples" not in replies[0]:
            self._forks = True
            replies = self._set_up({"hand_over": places})
        self._is_started = True
        self._lines = replies[0].pop("lines")
        return Outline(**replies[0])

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._workers = []
        self._is_started = self._forks = False
        self.runs_since_start = 0

    def close(self) -> None:
        """Stop for good, even if another thread is in the middle of a run."""
        self._is_closed = True
        self.stop()

    def restart(self) -> None:
        """Have the next run made in a new process."""
        if self._is_started and self.runs_since_start:
            self._discard([{} for _ in self._workers])

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Return the first rank's answer to a request that runs none of the twins' code."""
        self._send(request)
        return self._gather(self._workers, self._probe.timeout + self._import_timeout)[0]

    def run(self, request: dict[str, Any]) -> list[Outcomes]:
        """Return the outcomes of the request's runs, up to the first that forces a restart or is huge."""
        is_alone = self._probe.processes == 1
        keeps_step = request["looks"] and not is_alone
        self._send({**request, "keeps_step": keeps_step, "stops_when_huge": is_alone})
        found = []
        for _ in request["runs"]:
            self.runs_since_start += 1
            replies = self._gather(self._workers, self._probe.timeout)
            statuses = [reply["status"] for reply in replies]
            if "called" in statuses and set(statuses) <= {"called", "raised"}:
                waiting = [worker for worker, status in zip(self._workers, statuses, strict=True) if status == "called"]
                for worker in waiting:
                    worker.send(len(waiting) == len(replies))
                looked = iter(self._gather(waiting, self._probe.timeout))
                replies = [next(looked) if reply["status"] == "called" else reply for reply in replies]
            found.append(tuple(Outcome(**reply) for reply in replies))
            if is_disruptive(found[-1]):
                self._discard(replies)
                break
            if is_alone and found[-1][0].is_huge:
                break
            for worker, reply in zip(self._workers, replies, strict=True):
                if keeps_step and reply["status"] == "raised":
                    worker.send(True)
        return found

    def error(self, message: str, about: str = "") -> CheckError:
        """`about` is a name in the probe, whose file and line are added."""
        return CheckError(f"probe {self._probe.module}: {message}{self._lines.get(about, '')}")

    def _send(self, request: object) -> None:
        if not self._is_started:
            self.start()
        for worker in self._workers:
            worker.send(request)

    def _spawn(self, rendezvous: str, folder: str) -> list[dict[str, Any]]:
        if self._is_closed:
            raise self.error("it was stopped")
        python = interpreter.for_runtime(self._pair.runtime)
        count = self._probe.processes
        shared = {"WORLD_SIZE": str(count), "ATTRCHECK_RENDEZVOUS": rendezvous, "TMPDIR": self._scratch}
        # Else the order of a set of strings, and so the findings, would change from run to run.
        shared["PYTHONHASHSEED"] = "0"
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
            worker.end_copy(reply.get("status") == "crashed", self._probe.timeout)
            for worker, reply in zip(self._workers, replies, strict=True)
        )
        if not (self._forks and all(ends)):
            self.stop()
        self._is_started = False
        self.runs_since_start = 0

    def _gather(self, workers: list[Worker], timeout: float) -> list[dict[str, Any]]:
        if not workers:
            raise self.error("it was stopped")
        replies: dict[Worker, dict[str, Any]] = {}
        started = time.monotonic()
        deadline = started + timeout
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
                    raise self.error(reply["error"] + ("" if self.runs_since_start else worker.last_output()))
                if reply.get("status") in ("raised", "crashed"):
                    now = time.monotonic()
                    grace = _GRACE_SECONDS + 2 * (now - started) if reply["status"] == "raised" else 0
                    deadline = min(deadline, now + grace)
                    unanswered = {"status": "stranded"}
        return [replies.get(worker, unanswered) for worker in workers]


def is_disruptive(outcomes: Outcomes) -> bool:
    """Whether a process died, hung, or was left waiting for one that raised."""
    return any(each.status not in ("returned", "raised") for each in outcomes)
