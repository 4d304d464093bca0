"""Asking workers to import targets and describe them."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from attrcheck.cache import imports
from attrcheck.errors import CheckError
from attrcheck.surfaces.conversation import Conversation, Reply, WorkerLostError
from attrcheck.surfaces.requests import Job, Request
from attrcheck.system import process
from attrcheck.system.interpreter import Interpreter

_MAX_WORKERS = 4
_HEAD_START_SECONDS = 0.01  # for the threads that start workers, which would else wait for the interpreter lock


class Answers(NamedTuple):
    replies: dict[Request, Reply]  # each holds either packed surfaces or an `error`
    batches: list[imports.Batch]  # those that can be cached


def run(jobs: Sequence[Job], timeout: float, watch: bool, meanwhile: Callable[[], object]) -> list[Answers]:
    interrupted = threading.Event()
    with ThreadPoolExecutor(max(2, min(_MAX_WORKERS, os.cpu_count() or 1))) as pool:
        try:
            answers = pool.map(lambda job: _run_job(job, timeout, watch, interrupted), jobs)
            time.sleep(_HEAD_START_SECONDS)
            meanwhile()
            return list(answers)
        except BaseException:
            interrupted.set()
            process.stop_all()
            raise


def describe_for_snapshot(python: Interpreter, target: str, timeout: float) -> Reply:
    with Conversation(python, timeout, watch=False) as conversation:
        return conversation.ask({"do": "snapshot", "name": target}, f"importing {target}")


def _run_job(job: Job, timeout: float, watch: bool, interrupted: threading.Event) -> Answers:
    answers = Answers({}, [])
    waiting = deque(job.requests)
    try:
        while waiting and not interrupted.is_set():
            if waiting[0].patterns:
                _survey(job, waiting.popleft(), timeout, watch, answers)
            else:
                _serve_pairs(job, waiting, timeout, watch, answers)
    except (CheckError, OSError, ValueError) as error:
        answers.replies.update({each: {"error": str(error)} for each in job.requests if each not in answers.replies})
    return answers


def _survey(job: Job, request: Request, timeout: float, watch: bool, answers: Answers) -> None:
    from attrcheck.surfaces import packages

    answers.replies[request], batch = packages.survey(request, job.purpose, timeout, watch)
    answers.batches.extend([batch] if batch else [])


def _serve_pairs(job: Job, waiting: deque[Request], timeout: float, watch: bool, answers: Answers) -> None:
    """Serve the waiting pairs in one worker until one fails, since a failed import leaves modules half made."""
    served: dict[Request, Reply] = {}
    postponed = []
    shared = job.packages if len(waiting) > 1 else ()
    with Conversation(job.python, timeout, watch, shared) as conversation:
        try:
            while waiting:
                request = waiting.popleft()
                question = {"do": "pair", "names": request.targets, "purpose": job.purpose}
                reply = conversation.ask(question, f"importing {' and '.join(request.targets)}")
                if "needs_own_process" in reply:
                    postponed.append(request)
                else:
                    served[request] = reply
        except CheckError as error:
            answers.replies[request] = {"error": str(error)}
            if watch and isinstance(error, WorkerLostError):
                # What they depend on went with the worker, and without it they could not be cached.
                postponed += served
                served = {}
        waiting += postponed
        answers.replies.update(served)
        if watch and served and (batch := conversation.batch({each.key: served[each] for each in served})):
            answers.batches.append(batch)
