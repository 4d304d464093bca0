"""The request loop of the executing worker."""

from __future__ import annotations

import gc
import sys
import warnings
from typing import Any

from .. import targets
from ..channel import Channel
from . import constants, forking, probe_module
from .restoring import Restorer
from .running import Executor

_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000


def main() -> None:
    channel = Channel()
    set_up = channel.receive()
    targets.extend_import_path(set_up["path"])
    targets.distrust_stale_bytecode()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    targets.collect_garbage_seldom()
    try:
        twins = [targets.resolve(name) for name in set_up["targets"]]
        probe = probe_module.load(set_up["probe"], set_up["home"])
        # Elsewhere a process that has loaded system libraries is not safe to fork.
        if getattr(probe, "FORK", False) and sys.platform == "linux":
            gc.freeze()
            forking.return_in_each_copy(channel)
        executor = Executor(twins, probe, set_up["home"])
        channel.send(executor.tables.outline)
    except BaseException as error:
        channel.send({"error": targets.explain_failure(error)})
        channel.receive()
        return
    # Unlike the import, calls leave garbage, which may hold threads or connections.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, 10, 10)
    warnings.simplefilter("ignore")
    restorer = Restorer()
    while True:
        request = channel.receive()
        if "constants" in request:
            found = [constants.of_member(twin, name) for twin, name in zip(twins, request["constants"])]
            channel.send({"constants": found[0] + found[1]})
        else:
            _run_batch(channel, executor, restorer, request)


def _run_batch(channel: Channel, executor: Executor, restorer: Restorer, request: dict[str, Any]) -> None:
    def all_have_returned() -> bool:
        channel.send({"status": "called"})
        return bool(channel.receive())

    for index, side in request["runs"]:
        # Settling may be a collective, which a rank that has raised would never join. That costs a restart, so the
        # right twin, which is the distributed one as a rule, waits to hear of the other ranks.
        may_look = all_have_returned if request["keeps_step"] and side else lambda: True
        outcome = executor.run(request, request["scenarios"][index][0], side, may_look)
        restorer.after_scenario()
        channel.send(outcome)
        # Other ranks may still be in a collective, which this rank's next one would be taken to answer.
        if request["keeps_step"] and outcome.get("status") == "raised":
            channel.receive()
        if request["stops_when_huge"] and outcome.get("is_huge"):
            break
    restorer.after_batch()
