"""A probe's processes, one for each rank. It starts, replaces and watches them, and reads their journals."""

import math
import os
import tempfile
import time
from typing import Any, NamedTuple

from attrcheck.behaviour.run import replacement
from attrcheck.behaviour.run.replacement import Death, Occasion, Traits
from attrcheck.errors import CheckError
from attrcheck.model.pair import Pair
from attrcheck.system import interpreter
from attrcheck.system.process import Worker, WorkerDiedError, manner_of_death, wait_for_the_dying
from attrcheck.worker.execute import wire
from attrcheck.worker.execute.differences import WHEN_READ
from attrcheck.worker.execute.journal import READING
from attrcheck.worker.execute.messages import CRASHED, HUNG, LEFT, Footprint, Interface, Outline, Request, Settings

_TURN_SECONDS = 0.05
# Else the order of a set of strings, and so the findings, would change from run to run.
_FIXED_VARIABLES = {"PYTHONHASHSEED": "0"}
_DEFAULT_VARIABLES = {
    # Small inputs gain nothing from a pool of threads, and a process that has one cannot be forked.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc then fills new and freed memory with one byte, so that a call which reads it gives the same in every run.
    "MALLOC_PERTURB_": "165",
}
Reply = dict[str, Any]


class Batch(NamedTuple):
    """What came of a batch of scenarios."""

    records: list[list[Any]]  # for each scenario that finished, each rank's record, or None where it has none
    was_first: bool  # no scenario had run in these processes before
    death: Death | None = None  # of the scenario after those
    is_deadlocked: bool = False  # the last scenario left ranks waiting for one that raised


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="attrcheck-", ignore_cleanup_errors=True)


class Processes:
    def __init__(self, pair: Pair, scratch: str, import_timeout: float, records: bool = False) -> None:
        """If it `records`, the worker notes what each run depends on."""
        assert pair.runtime.probe
        self.pair, self.scratch, self.made_at = pair, scratch, time.time_ns()
        self.interface: Interface | None = None  # The import can begin before it is known.
        self._probe = pair.runtime.probe
        # Files that are older than the scratch folder are the user's.
        self._guarded = {"scratch": scratch, "started": os.stat(scratch).st_ctime}
        self._folder = tempfile.mkdtemp(dir=scratch)
        self._journals = [os.path.join(self._folder, f"{rank}.journal") for rank in range(self._probe.processes)]
        self._readers = [open(path, "a+b", buffering=0) for path in self._journals]  # noqa: SIM115 - until close()
        self._import_timeout = import_timeout
        self._workers: list[Worker] = []
        self._outline: Outline | None = None
        self._told: Settings | None = None
        self._late_imports: list[str] = []  # which the next fork should have already
        self._first_places: dict[str, Any] = {}
        self._is_closed = self._is_used = self._needs_replacing = self._is_importing = False
        self._records = records
        self._footprints: list[Footprint | None] = []
        self.start_noted: dict[str, Any] = {}  # what the imports and the probe's set-up have depended on
        self.traits = Traits()
        self.script_features: set[str] = set()
        self.deadline = math.inf  # after which a run raises TimeoutError. Another thread may set it.

    def launch(self) -> None:
        """Have new processes import the twins, and do not wait for that."""
        if self._is_closed:
            raise self.error("it was stopped")
        self._stop()
        wait_for_the_dying()
        python, places = interpreter.for_runtime(self.pair.runtime), self._new_places(wants_outline=True)
        set_up = {"path": python.import_path, "project": os.getcwd(), "probe": self._probe.module, **self._guarded}
        set_up |= {"targets": self.pair.targets, "ranks": self._probe.processes}
        place = f"{self.pair.allowlist}:{self._probe.unsupported_line}"
        set_up |= {"unsupported": self._probe.unsupported, "unsupported_place": place, "records": self._records}
        for rank, journal in enumerate(self._journals):
            worker = Worker(python.executable, "execute", self._variables(rank, places), places["folder"])
            self._workers.append(worker)
            worker.send({**set_up, "rank": rank, "journal": journal, "sandbox": f"{journal}.sandbox"})
        self._first_places, self._is_importing = places, True

    def has_imported(self, timeout: float) -> bool:
        """Launch them if need be, and wait so long for the import."""
        if not self._workers:
            self.launch()
        return not self._is_importing or all(worker.has_something_to_say(timeout) for worker in self._workers)

    def start(self) -> Outline:
        """Import the twins anew, unless that has begun, and start the probe. Raises CheckError if it fails."""
        if not self._is_importing:
            self.launch()
        self._is_importing = False
        self._await_start()
        self._send(self.interface)
        self._send(self._first_places)
        reply = self._await_start()[0]
        outline: Outline = wire.from_text(reply["outline"])
        self.start_noted = self.start_noted or wire.from_text(reply["noted"])
        self._outline, self.traits = (
            outline,
            Traits(outline.restarts_quickly, outline.library is not None, outline.has_own_code),
        )
        self._is_used = self._needs_replacing = False
        self._told = None
        return outline

    def close(self) -> None:
        """Stop for good, even if another thread is in the middle of a run."""
        self._is_closed = True
        self._stop()
        for reader in self._readers:
            reader.close()

    def prepare_for(self, occasion: Occasion) -> None:
        """Have the next run made in new processes, if the occasion calls for that."""
        if self._is_used and replacement.is_due(occasion, self.traits):
            self._needs_replacing, self._is_used = True, False

    def ask(self, request: Request) -> Reply:
        """Return the first rank's answer to a request that runs none of the twins' code."""
        self._make_ready()
        self._send({"request": wire.to_text(request)})
        return self._await_start()[0]

    def run(self, request: Request, settings: Settings) -> Batch:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        self._make_ready()
        if settings is not self._told:
            request, self._told = request._replace(settings=settings), settings
        for reader in self._readers:
            reader.truncate(0)
        was_first, self._is_used = not self._is_used, True
        self._send({"request": wire.to_text(request)})
        replies = self._await_replies(self._probe.timeout)
        journals = [self._read(reader) for reader in self._readers]
        # A journal has the side before each run, and a record after each scenario.
        records = [[entry for entry in journal if type(entry) is not int] for journal in journals]
        if isinstance(replies, Death):
            self.prepare_for(Occasion.UNFIT)
            self._footprints.append(None)
            # The rank that is furthest behind is the one that died or stalled.
            last = (min(journals, key=len) or [LEFT])[-1]
            death = replies._replace(side=last % READING if type(last) is int else LEFT)
            if type(last) is int and last >= READING:
                death = death._replace(text=death.text + WHEN_READ)
            return Batch([list(each) for each in zip(*records, strict=False)], was_first, death)
        self.script_features.update(replies[0]["script_features"])
        self._footprints += (wire.from_text(reply["footprint"]) for reply in replies if self._records)
        self._late_imports += replies[0]["imports"]
        is_deadlocked = any(reply["is_deadlocked"] for reply in replies)
        if is_deadlocked or replies[0]["is_corrupted"]:
            self.prepare_for(Occasion.UNFIT)
        count = max(map(len, records)) if is_deadlocked else min(map(len, records))
        rows = [[own[position] if position < len(own) else None for own in records] for position in range(count)]
        return Batch(rows, was_first, None, is_deadlocked)

    def take_footprints(self) -> list[Footprint | None]:
        """Return those of the runs since the last call. None stands for that of a process which died."""
        taken, self._footprints = self._footprints, []
        return taken

    def error(self, message: str, about: str = "") -> CheckError:
        """`about` is a name in the probe, whose file and line are added."""
        place = self._outline.lines.get(about, "") if self._outline else ""
        return CheckError(f"probe {self._probe.module}: {message}{place}")

    def _variables(self, rank: int, places: dict[str, Any]) -> dict[str, str]:
        variables = {name: os.environ.get(name, default) for name, default in _DEFAULT_VARIABLES.items()}
        variables |= {**_FIXED_VARIABLES, "TMPDIR": self._folder, "ATTRCHECK_RENDEZVOUS": places["rendezvous"]}
        variables |= {"RANK": str(rank), "WORLD_SIZE": str(self._probe.processes)}
        if "PYTHONPATH" in os.environ:
            variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, os.environ["PYTHONPATH"].split(os.pathsep)))
        return variables

    @staticmethod
    def _read(reader: Any) -> list[Any]:
        reader.seek(0)
        return list(wire.records_in(reader.read()))

    def _stop(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._workers = []

    def _new_places(self, wants_outline: bool) -> dict[str, Any]:
        folders = {name: tempfile.mkdtemp(dir=self._folder) for name in ("rendezvous", "votes", "folder")}
        return {**folders, "wants_outline": wants_outline}

    def _make_ready(self) -> None:
        if not self._workers or self._is_importing or (self._needs_replacing and not self._fork()):
            self.start()
        self._needs_replacing = False

    def _send(self, message: object) -> None:
        for worker in self._workers:
            worker.send(message)

    def _fork(self) -> bool:
        """Replace each process with a new copy of the one that imported the twins. Return whether that worked."""
        assert self._outline
        if not self._outline.forks:
            return False
        try:
            self._send({"restart": True, "imports": self._late_imports})
            for worker in self._workers:
                while "restarted" not in worker.receive(self._import_timeout):
                    pass
        except (TimeoutError, WorkerDiedError):
            return False
        self._late_imports, self._told = [], None
        if self._outline.forks == "before start":
            self._send(self._new_places(wants_outline=False))
            self._await_start()
        return True

    def _await_start(self) -> list[Reply]:
        replies = self._await_replies(self._import_timeout, is_starting=True)
        if isinstance(replies, Death):
            what = "killed the process:" if replies.status == CRASHED else "timed out"
            raise self.error(f"starting it {what} {replies.text}{self._workers[0].last_output()}")
        return replies

    def _await_replies(self, timeout: float, is_starting: bool = False) -> list[Reply] | Death:
        """Wait for each rank's reply, for as long as the journals grow."""
        waiting, replies = list(self._workers), []
        written, deadline = 0, time.monotonic() + timeout
        while waiting and not self._is_closed:
            worker = waiting.pop(0)
            try:
                reply = worker.receive(_TURN_SECONDS)
            except TimeoutError:
                if time.monotonic() > self.deadline and not is_starting:
                    raise
                waiting.append(worker)
                if (size := sum(map(os.path.getsize, self._journals))) != written:
                    written, deadline = size, time.monotonic() + timeout
                elif time.monotonic() > deadline:
                    return Death(HUNG, f"after {timeout:g} s")
                continue
            except WorkerDiedError as death:
                return Death(CRASHED, str(death))
            if "ended" in reply:
                return Death(CRASHED, manner_of_death(reply["ended"]))
            if "error" in reply:
                raise self.error(reply["error"] + (worker.last_output() if is_starting else ""))
            replies.append(reply)
            if reply.get("is_deadlocked"):
                break
        if not replies:
            raise self.error("it was stopped")
        return replies
