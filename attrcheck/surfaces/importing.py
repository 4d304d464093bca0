"""Asking workers to import targets and describe them."""

import os
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from attrcheck.cache import imports
from attrcheck.errors import CheckError
from attrcheck.system import process
from attrcheck.system.interpreter import Interpreter
from attrcheck.system.process import Worker, WorkerDiedError

Reply = dict[str, Any]
_MAX_WORKERS = 4


class Job(NamedTuple):
    """The pairs that share a framework, and so a worker."""

    python: Interpreter
    requests: Sequence[tuple[str, ...]]
    purpose: str  # `names` leaves unread what both twins have; `everything` does not
    cache_key: str | None


def run(jobs: Sequence[Job], timeout: float) -> list[list[Reply]]:
    """One reply for each request of each job. A reply holds either packed surfaces or an `error`."""
    interrupted = threading.Event()
    if len(jobs) == 1:
        return [_run_job(jobs[0], timeout, interrupted)]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(max(2, min(_MAX_WORKERS, os.cpu_count() or 1))) as pool:
        try:
            return list(pool.map(lambda job: _run_job(job, timeout, interrupted), jobs))
        except BaseException:
            interrupted.set()
            process.stop_all()
            raise


def describe_for_snapshot(python: Interpreter, target: str, timeout: float) -> Reply:
    worker = _start(python, watch=False)
    try:
        reply = _ask(worker, (target,), "snapshot", timeout)
    finally:
        worker.stop()
    if "error" in reply:
        raise CheckError(reply["error"])
    return reply


def _run_job(job: Job, timeout: float, interrupted: threading.Event) -> list[Reply]:
    started = time.time_ns()
    replies: list[Reply] = []
    worker = None
    try:
        for targets in job.requests:
            if interrupted.is_set():
                return replies
            worker = worker or _start(job.python, watch=job.cache_key is not None)
            replies.append(_ask(worker, targets, job.purpose, timeout))
            if "error" in replies[-1]:
                # A failed import leaves modules half made, so the next pair gets a fresh process.
                worker.stop()
                worker = None
        if worker and job.cache_key and not any("error" in reply for reply in replies):
            worker.send({})
            for reply in replies:
                reply["origin"] = os.urandom(8).hex()
            imports.save(job.cache_key, replies, worker.receive(timeout), started)
    except (TimeoutError, WorkerDiedError):
        pass  # Only the cache entry is lost.
    except (CheckError, OSError, ValueError) as error:
        replies += [{"error": str(error)}] * (len(job.requests) - len(replies))
    finally:
        if worker:
            worker.stop()
    return replies


def _start(python: Interpreter, watch: bool) -> Worker:
    worker = Worker(python.executable, "describe")
    worker.send({"path": python.import_path, "watch": watch})
    return worker


def _ask(worker: Worker, targets: tuple[str, ...], purpose: str, timeout: float) -> Reply:
    worker.send({"targets": targets, "purpose": purpose})
    names = " and ".join(targets)
    try:
        reply: Reply = worker.receive(timeout)
    except TimeoutError:
        reply = {"error": f"importing {names} timed out after {timeout:g} s; --timeout gives it longer"}
    except WorkerDiedError as death:
        reply = {"error": f"importing {names} killed the process: {death}"}
    return {"error": reply["error"] + worker.last_output()} if "error" in reply else reply
