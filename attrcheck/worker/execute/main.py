"""The executing worker: it imports the twins, starts the probe, and then answers requests."""

from __future__ import annotations

import contextlib
import os
import random
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .. import targets
from ..channel import Channel
from ..static import is_a
from . import forking, loading, modes, own_code, refusals, rehearsal, safety, wire
from .array_probe import ArrayProbe
from .executor import Executor, Surroundings
from .journal import Journal
from .messages import Interface
from .probe import Probe
from .recording import Recorder
from .sandbox import Sandbox
from .server import Server
from .tables import Tables
from .votes import Votes
from .waiting import Waiter


def main() -> None:
    channel = Channel()
    process = _Process(channel)
    try:
        server = process.start(channel.receive())
        while True:
            channel.send(server.answer(wire.from_text(process.receive()["request"])))
    except MemoryError:
        os.abort()  # A scenario has used up the memory. As a crash, it costs only that scenario.
    except BaseException as error:
        channel.send({"error": targets.explain_failure(error)})
        while True:
            process.receive()


class _Process:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.receive: Callable[[], Any] = channel.receive  # A copy gets its requests from the process that it copies.

    def start(self, set_up: dict[str, Any]) -> Server:
        """Where new processes are forks, this returns once in each of them."""
        held_at_first = forking.held()
        guard = safety.FileGuard(set_up["scratch"], set_up["started"], set_up["path"])
        sandbox = Sandbox(set_up["sandbox"])
        recorder = Recorder(set_up["records"])
        twins, module = _import(set_up)
        self._channel.send({})  # The import is done. The checker answers with what it knows of the members.
        probe = loading.as_probe(module, twins, Interface(*self.receive()))
        warnings.simplefilter("ignore")
        waiter = Waiter([twin for twin in twins if is_a(twin, type)])
        wish = getattr(probe.module, "FORK", None) if forking.IS_POSSIBLE else False
        if wish:
            sandbox.keep_files()
            self.receive = forking.return_in_each_copy(self._channel, waits=True)
            sandbox.renew_files()
            held_at_first = forking.held()
        places = self.receive()
        os.environ["ATTRCHECK_RENDEZVOUS"] = places["rendezvous"]
        os.chdir(places["folder"])
        random.seed(0)
        with recorder.listening():
            waiter.wait(getattr(probe.module, "start", lambda: None)())
        refusing = refusals.classes(set_up["unsupported"], set_up["unsupported_place"])
        tables = Tables(probe, set_up["project"], set_up["scratch"])
        # A process that has opened no file, connection or thread can be copied as it is.
        restarts_quickly = wish is not False and set_up["ranks"] == 1 and forking.held() <= held_at_first
        forks = "before start" if wish else "after start" if restarts_quickly else ""
        _rehearse(probe, twins, waiter, recorder, will_fork=forks == "after start")
        sandbox.keep_files()
        safety.limit_memory()
        noted = recorder.of_the_start()
        outline = tables.outline._replace(
            forks=forks, restarts_quickly=restarts_quickly, has_own_code=own_code.is_any_imported(but=probe.source.file)
        )
        self._channel.send(
            {"outline": wire.to_text(outline), "noted": wire.to_text(noted)} if places["wants_outline"] else {}
        )
        sandbox.begin_runs()
        votes = Votes(places["votes"], set_up["rank"], set_up["ranks"])
        surroundings = Surroundings(waiter, Journal(set_up["journal"]), votes, sandbox, guard)
        server = Server(Executor(twins, probe, tables, surroundings, refusing), outline, surroundings, recorder)
        if forks == "after start":
            state = random.getstate()
            self.receive = forking.return_in_each_copy(self._channel, waits=False)
            random.setstate(state)  # Python seeds each copy anew, and runs should repeat.
            sandbox.enter_copy()
        server.late_imports.begin()
        return server


def _rehearse(probe: Probe, twins: list[Any], waiter: Waiter, recorder: Recorder, will_fork: bool) -> None:
    """A mode's first use may load a compiler and fill its cache, which takes far longer than a scenario may."""

    def rehearse() -> None:
        with recorder.listening() if not probe.mode else contextlib.nullcontext():
            rehearsal.rehearse(probe, twins, waiter.wait)
        if isinstance(probe, ArrayProbe) and "wrap" not in probe.hooks:
            modes.warm_up(probe.mode, probe.warm_up_arrays())

    if will_fork and probe.mode:
        forking.do_unless_it_holds_more(rehearse)
    else:
        rehearse()


def _import(set_up: dict[str, Any]) -> tuple[list[Any], ModuleType]:
    """Return the twins, and the probe's module."""
    targets.extend_import_path(set_up["path"])
    targets.distrust_stale_bytecode()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux" and set_up["ranks"] > 1:
        # Else gloo's thread preempts the one that woke it and spins on its lock, which doubles a collective's time.
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    targets.collect_garbage_seldom()
    twins = list(map(targets.resolve, set_up["targets"]))
    return twins, loading.module(set_up["probe"], set_up["project"])
