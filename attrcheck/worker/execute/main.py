"""The request loop of the executing worker."""

from __future__ import annotations

import contextlib
import gc
import os
import random
import sys
import warnings
import zlib
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from .. import targets
from ..channel import Channel
from ..static import is_a
from . import arrays, constants, describing, forking, modes, probe_module, rehearsal, safety, trial
from .compare import Outcome
from .journal import Journal
from .messages import LEFT, Interface, Program, View
from .residue import Residue
from .running import Case, Executor
from .sandbox import Sandbox
from .spelling import fingerprint
from .tables import Tables
from .waiting import Waiter

_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000
_MOST_KEPT, _MOST_BYTES_KEPT = 800, 20_000


def main() -> None:
    channel = Channel()
    receive: Callable[[], Any] = channel.receive
    try:
        set_up = receive()
        before = forking.held()
        guard = safety.FileGuard(set_up["scratch"], set_up["started"], set_up["path"])
        sandbox = Sandbox(set_up["sandbox"])
        twins, probe = _load(set_up)
        waiter = Waiter([each for each in twins if is_a(each, type)])
        wish = getattr(probe, "FORK", None) if forking.IS_POSSIBLE else False
        if wish:
            sandbox.keep_files()
            receive = forking.return_in_each_copy(channel, waits=True)
            sandbox.renew_files()
        places = receive()
        os.environ["ATTRCHECK_RENDEZVOUS"] = places["rendezvous"]
        if wish:
            os.chdir(places["folder"])
        random.seed(0)
        before = forking.held() if wish else before
        waiter.wait(getattr(probe, "start", lambda: None)())
        tables = Tables(probe, set_up["home"], set_up["scratch"])
        is_clean = wish is not False and set_up["ranks"] == 1 and forking.held() <= before
        _rehearse(probe, twins, waiter, will_fork=is_clean and not wish)
        sandbox.keep_files()
        safety.limit_memory()
        forks = "before start" if wish else "after start" if is_clean else ""
        channel.send(
            {**tables.outline, "forks": forks, "restarts_quickly": is_clean} if places["wants_outline"] else {}
        )
        if is_clean and not wish:
            state = random.getstate()
            receive = forking.return_in_each_copy(channel, waits=False)
            random.setstate(state)  # Python seeds each copy anew, and runs should repeat.
        journal = Journal(set_up["journal"], places["votes"], set_up["rank"], set_up["ranks"])
        sandbox.begin_runs()
        executor = Executor(twins, probe, tables, waiter, journal, sandbox, guard)
        server = _Server(twins, probe, executor, waiter, journal, sandbox, is_clean)
        while True:
            request = receive()
            channel.send(getattr(server, "on_" + request.pop("do"))(**request))
    except MemoryError:
        os.abort()  # A scenario has used up the memory. As a crash, it costs only that scenario.
    except BaseException as error:
        channel.send({"error": targets.explain_failure(error)})
        while True:
            receive()


def _rehearse(probe: Any, twins: list[Any], waiter: Waiter, will_fork: bool) -> None:
    """A mode's first use may load a compiler and fill its cache, which takes far longer than a scenario may."""

    def rehearse() -> None:
        rehearsal.rehearse(probe, twins, waiter.wait)
        if {"mode", "wrap"}.intersection(probe_module.hooks(probe)) == {"mode"} and (library := arrays.of(probe)):
            modes.warm_up(probe.mode, library.plain_and_tracked())

    if will_fork and hasattr(probe, "mode"):
        forking.do_unless_it_holds_more(rehearse)
    else:
        rehearse()


def _load(set_up: dict[str, Any]) -> tuple[list[Any], Any]:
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
    interface = Interface(*set_up["interface"])
    twins = [targets.resolve(name) for name in (interface.left_target, interface.right_target)]
    probe = probe_module.load(set_up["probe"], set_up["home"], twins, interface)
    warnings.simplefilter("ignore")
    return twins, probe


class _Server:
    """Has one method for each kind of request. What a batch of scenarios shows goes to the journal."""

    def __init__(
        self,
        twins: list[Any],
        probe: Any,
        executor: Executor,
        waiter: Waiter,
        journal: Journal,
        sandbox: Sandbox,
        restarts_quickly: bool,
    ) -> None:
        self._twins, self._probe, self._waiter, self._journal = twins, probe, waiter, journal
        self._executor = executor
        self._sandbox = sandbox
        self._residue = Residue(twins if restarts_quickly else [])  # Else nothing would be done about it.
        self._explored: OrderedDict[object, Outcome] = OrderedDict()  # which comparing need not run again
        # Unlike the import, calls leave garbage, which may hold threads or connections.
        gc.freeze()
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, 10, 10)
        waiter.keep_tasks()

    def on_constants(self, names: list[str]) -> dict[str, Any]:
        return {
            "constants": [each for twin, name in zip(self._twins, names) for each in constants.of_member(twin, name)]
        }

    def on_explore(self, side: int, has_text: bool, **batch: Any) -> dict[str, Any]:
        def explore(case: Case) -> object:
            outcome = self._executor.run(case, side, traces=side == LEFT)
            if side == LEFT and len(fingerprint(outcome.parts)) < _MOST_BYTES_KEPT:
                self._explored[_key(case)] = outcome
                if len(self._explored) > _MOST_KEPT:
                    self._explored.popitem(last=False)
            return trial.glimpse(outcome, has_text)

        return self._serve(explore, ("explore", side), **batch)

    def on_compare(self, repeats: int, is_thorough: bool, **batch: Any) -> dict[str, Any]:
        judge = trial.Judge(self._executor, self._journal, repeats, is_thorough)
        self._sandbox.is_thorough = is_thorough or bool(repeats)
        explored = {} if self._sandbox.is_thorough else self._explored
        return self._serve(lambda case: judge.trial(case, explored.pop(_key(case), None)), repeats, **batch)

    def on_describe(self, **batch: Any) -> dict[str, Any]:
        return self._serve(lambda case: describing.new_instances(self._executor, self._probe, case), None, **batch)

    def _serve(
        self,
        work: Callable[[Case], object],
        salt: object,
        programs: list[Any],
        runs: list[Any],
        view: list[Any],
        async_side: Any,
    ) -> dict[str, Any]:
        """The `salt` gives other random draws to another look at the same scenarios."""
        if made := self._executor.arrays:
            # Plans follow results, so random ones must not depend on what the process has run before.
            made.seed(zlib.crc32(ascii((salt, runs)).encode()))
        self._executor.configure(View(*view), async_side)
        prepared = [self._executor.prepare(Program(*each))[:-2] for each in programs]
        is_spoilt = False
        for number, samples, values in runs:
            case = Case._make((*prepared[number], samples, values))
            entry, is_spoilt = work(case), self._executor.was_spoilt_by(case)
            self._journal.finish(entry)
            if is_spoilt or self._journal.is_stranded:
                break
        self._journal.flush()
        self._sandbox.restore_descriptors()
        features = ["awaits"] * self._waiter.has_awaited
        features += ["tracks before wrapping"] * bool(made and made.tracks_before_wrapping)
        return {
            "is_stranded": self._journal.is_stranded,
            "is_spoilt": is_spoilt,
            "script_features": [*self._executor.script_features, *features],
            "has_residue": self._residue.exists(),
        }


def _key(case: Case) -> object:
    return (case.sources[LEFT], *case.values, *case.samples)
