"""A probe's processes. A scenario that kills, stalls or strands them costs that scenario, and a restart."""

import json
import math
import os
import tempfile
import time
from typing import Any, NamedTuple

from attrcheck.behaviour.prepare.outline import Outline
from attrcheck.errors import CheckError
from attrcheck.model.pair import Pair
from attrcheck.system import interpreter
from attrcheck.system.process import Worker, WorkerDiedError, manner_of_death
from attrcheck.worker.execute.journal import MARKS
from attrcheck.worker.execute.messages import CRASHED, HUNG, Interface, Library

_TURN_SECONDS = 0.05
_MARKS = [mark.strip() for mark in MARKS]
_SETTINGS = {
    # Else the order of a set of strings, and so the findings, would change from run to run.
    "PYTHONHASHSEED": "0",
    # Small inputs gain nothing from a pool of threads, and a process that has one cannot be forked.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc then fills new and freed memory with one byte, so that a call which reads it gives the same in every run.
    "MALLOC_PERTURB_": "165",
}


class Death(NamedTuple):
    status: str  # crashed or hung
    text: str
    side: int = 0  # the twin that was running


class Batch(NamedTuple):
    """What came of a batch of scenarios."""

    entries: list[list[Any]]  # for each scenario that finished, the entry of each rank that noted one
    death: Death | None = None  # of the scenario after those
    is_stranded: bool = False  # the last scenario left ranks waiting for one that raised


class Ranks:
    def __init__(self, pair: Pair, interface: Interface, scratch: str, import_timeout: float) -> None:
        assert pair.runtime.probe
        self._pair, self._probe, self._interface = pair, pair.runtime.probe, interface
        # Files that are older than this are the user's.
        self._guarded = {"scratch": scratch, "started": os.stat(scratch).st_ctime}
        self._scratch = tempfile.mkdtemp(dir=scratch)
        self._journals = [os.path.join(self._scratch, f"{rank}.journal") for rank in range(self._probe.processes)]
        self._readers = [open(each, "a+b", buffering=0) for each in self._journals]  # noqa: SIM115 - until close()
        self._import_timeout = import_timeout
        self._workers: list[Worker] = []
        self._outline: Outline | None = None
        self._is_closed = self._needs_restart = self._has_residue = False
        self.is_new = True  # no scenario has run in these processes
        self.script_features: set[str] = set()
        self.deadline = math.inf  # after which a run raises TimeoutError. Another thread may set it.

    @property
    def is_of_arrays(self) -> bool:
        return bool(self._outline and self._outline.library)

    def start(self) -> Outline:
        if self._is_closed:
            raise self.error("it was stopped")
        self._stop()
        python, count = interpreter.for_runtime(self._pair.runtime), self._probe.processes
        places = self._new_places(wants_outline=True)
        variables = {**_SETTINGS, **{name: os.environ[name] for name in list(_SETTINGS)[1:] if name in os.environ}}
        variables |= {"WORLD_SIZE": str(count), "ATTRCHECK_RENDEZVOUS": places["rendezvous"], "TMPDIR": self._scratch}
        if "PYTHONPATH" in os.environ:
            variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, os.environ["PYTHONPATH"].split(os.pathsep)))
        shared = {"path": python.import_path, "home": os.getcwd(), "probe": self._probe.module}
        for rank, journal in enumerate(self._journals):
            worker = Worker(python.executable, "execute", {**variables, "RANK": str(rank)}, places["folder"])
            self._workers.append(worker)
            own = {"rank": rank, "ranks": count, "journal": journal, "sandbox": f"{journal}.sandbox"}
            worker.send({**shared, **own, **self._guarded, "interface": self._interface})
            worker.send(places)
        told = self._started()[0]
        self._outline = Outline(**{**told, "library": told["library"] and Library(*told["library"])})
        self.is_new, self._needs_restart = True, False
        return self._outline

    def close(self) -> None:
        """Stop for good, even if another thread is in the middle of a run."""
        self._is_closed = True
        self._stop()
        for reader in self._readers:
            reader.close()

    def restart(self) -> None:
        """Have the next run made in new processes."""
        self._needs_restart |= not self.is_new
        self.is_new, self._has_residue = True, False

    def isolate(self, only_from_residue: bool = False) -> None:
        """Restart, if that is quick enough to do for every member. Residue is a change to the twins' modules."""
        if self._outline and self._outline.restarts_quickly and (self._has_residue or not only_from_residue):
            self.restart()

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Return the first rank's answer to a request that runs none of the twins' code."""
        self._ready()
        self._send(request)
        return self._started()[0]

    def run(self, request: dict[str, Any]) -> Batch:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        self._ready()
        for reader in self._readers:
            reader.seek(0, os.SEEK_END)
        self._send(request)
        self.is_new = False
        replies = self._gather(self._probe.timeout)
        lines = [reader.read().split(b"\n")[:-1] for reader in self._readers]
        noted = [json.loads(b"[" + b",".join(line for line in each if line not in _MARKS) + b"]") for each in lines]
        if not isinstance(replies, Death):
            self.script_features.update(replies[0]["script_features"])
            self._has_residue = replies[0]["has_residue"]
        is_stranded = not isinstance(replies, Death) and any(each["is_stranded"] for each in replies)
        count = (max if is_stranded else min)(map(len, noted))
        entries = [[each[at] if at < len(each) else None for each in noted] for at in range(count)]
        if isinstance(replies, Death) or is_stranded or replies[0]["is_spoilt"]:
            self.restart()
        if not isinstance(replies, Death):
            return Batch(entries, None, is_stranded)
        # The rank that is furthest behind is the one that died or stalled.
        last = min(lines, key=len)[-1:]
        return Batch(entries, replies._replace(side=int(last == _MARKS[1:])))

    def error(self, message: str, about: str = "") -> CheckError:
        """`about` is a name in the probe, whose file and line are added."""
        place = self._outline.lines.get(about, "") if self._outline else ""
        return CheckError(f"probe {self._probe.module}: {message}{place}")

    def _stop(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._workers = []

    def _new_places(self, wants_outline: bool) -> dict[str, Any]:
        folders = {name: tempfile.mkdtemp(dir=self._scratch) for name in ("rendezvous", "votes", "folder")}
        return {**folders, "wants_outline": wants_outline}

    def _ready(self) -> None:
        if not self._workers or (self._needs_restart and not self._fork()):
            self.start()
        self._needs_restart = False

    def _send(self, request: object) -> None:
        for worker in self._workers:
            worker.send(request)

    def _fork(self) -> bool:
        """Replace each process with a new copy of the one that imported the twins. Return whether that worked."""
        assert self._outline
        if not self._outline.forks:
            return False
        try:
            self._send({"restart": True})
            for worker in self._workers:
                while "restarted" not in worker.receive(self._import_timeout):
                    pass
        except (TimeoutError, WorkerDiedError):
            return False
        if self._outline.forks == "before start":
            self._send(self._new_places(wants_outline=False))
            self._started()
        return True

    def _started(self) -> list[dict[str, Any]]:
        replies = self._gather(self._import_timeout)
        if isinstance(replies, Death):
            what = "killed the process:" if replies.status == CRASHED else "timed out"
            raise self.error(f"starting it {what} {replies.text}{self._workers[0].last_output()}")
        return replies

    def _gather(self, timeout: float) -> list[dict[str, Any]] | Death:
        """Wait for each rank's reply, for as long as the journals grow."""
        waiting, replies = list(self._workers), []
        progress, deadline = [0], time.monotonic() + timeout
        while waiting and not self._is_closed:
            worker = waiting.pop(0)
            try:
                reply = worker.receive(_TURN_SECONDS)
            except TimeoutError:
                if time.monotonic() > self.deadline and not self.is_new:
                    raise
                waiting.append(worker)
                sizes = [*map(os.path.getsize, self._journals)]
                if sum(sizes) != progress[0]:
                    progress[0], deadline = sum(sizes), time.monotonic() + timeout
                elif time.monotonic() > deadline:
                    return Death(HUNG, f"after {timeout:g} s")
                continue
            except WorkerDiedError as death:
                return Death(CRASHED, str(death))
            if "ended" in reply:
                return Death(CRASHED, manner_of_death(reply["ended"]))
            if "error" in reply:
                raise self.error(reply["error"] + (worker.last_output() if self.is_new else ""))
            replies.append(reply)
            if reply.get("is_stranded"):
                break
        if not replies:
            raise self.error("it was stopped")
        return replies
