"""Gets both surfaces of each pair, and all the twins of each package, from a snapshot, the cache or a worker."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from attrcheck.cache import imports, store
from attrcheck.errors import CheckError
from attrcheck.model.package import Package
from attrcheck.model.pair import Pair, is_snapshot
from attrcheck.model.surface import Surface
from attrcheck.model.twins import Lead
from attrcheck.surfaces import decode, requests, unpack
from attrcheck.surfaces.requests import PURPOSES, Job, Request
from attrcheck.system import interpreter
from attrcheck.system.progress import Progress


class Surfaces(NamedTuple):
    left: Surface
    right: Surface
    leads: tuple[Lead, ...] = ()


Loaded = Surfaces | Package | CheckError


def load(
    pairs: Sequence[Pair], timeout: float, use_cache: bool, progress: Progress, meanwhile: Callable[[], object] = tuple
) -> list[Loaded]:
    """Return what was read for each pair or package, or the error that kept it from being read.

    `meanwhile` is called if, and while, workers import.
    """
    prepared = [_prepare(pair) for pair in pairs]
    purposes: dict[Request, str] = {}
    for pair, each in zip(pairs, prepared, strict=True):
        if not isinstance(each, CheckError) and each[0].packages:
            purposes[each[0]] = max(requests.purpose_of(pair), purposes.get(each[0], PURPOSES[0]), key=PURPOSES.index)
    replies = _describe(requests.jobs(purposes), timeout, use_cache, progress, meanwhile)
    return [
        each if isinstance(each, CheckError) else _unpacked(pair, replies.get(each[0], {}), each[1])
        for pair, each in zip(pairs, prepared, strict=True)
    ]


def of_object(name: str, target: object) -> Surface:
    """The surface of a class or module that is already in this process, and may be importable nowhere else."""
    from attrcheck.worker.describe import callables, environment, members, places

    try:
        return decode.surface(name, members.describe(target, with_types=True), environment.versions())
    finally:
        callables.forget()
        places.forget()


def leads_of_objects(left: object, right: object) -> tuple[Lead, ...]:
    from attrcheck.worker.describe import leads

    return tuple(map(Lead._make, leads.between(left, right)))


def _prepare(pair: Pair) -> tuple[Request, dict[str, Surface]] | CheckError:
    """What to import for the pair, and its snapshots."""
    targets = dict.fromkeys(() if pair.is_package else pair.targets)
    try:
        snapshots = {target: _read_snapshot(target) for target in targets if is_snapshot(target)}
        imported = tuple(each for each in targets if each not in snapshots)
        return Request(interpreter.for_runtime(pair.runtime), imported, pair.patterns, pair.exclude), snapshots
    except CheckError as error:
        return error


def _read_snapshot(path: str) -> Surface:
    from attrcheck.surfaces import snapshot

    return snapshot.read(path)


def _unpacked(pair: Pair, reply: Any, snapshots: dict[str, Surface]) -> Loaded:
    if "error" in reply:
        return CheckError(reply["error"])
    if pair.is_package:
        return unpack.package(reply)
    surfaces = {**snapshots, **(unpack.surfaces(reply) if reply else {})}
    return Surfaces(surfaces[pair.left], surfaces[pair.right], tuple(map(Lead._make, reply.get("leads", ()))))


def _describe(
    jobs: list[Job], timeout: float, use_cache: bool, progress: Progress, meanwhile: Callable[[], object]
) -> dict[Request, Any]:
    replies: dict[Request, Any] = {}
    missing = []
    for job in jobs:
        entry = _take_from_cache(job, replies) if use_cache else None
        if waiting := tuple(request for request in job.requests if request not in replies):
            missing.append((job._replace(requests=waiting), entry))
    if missing:
        from attrcheck.surfaces import importing

        progress(f"Importing {', '.join(sorted({each for job, _ in missing for each in job.packages}))}", 0, None)
        answered = importing.run([job for job, _ in missing], timeout, use_cache, meanwhile)
        for (_, entry), answers in zip(missing, answered, strict=True):
            replies.update(answers.replies)
            if entry:
                entry.add(answers.batches)
    return replies


def _take_from_cache(job: Job, replies: dict[Request, Any]) -> imports.Entry:
    """Add to `replies` those that the cache has. Return the entry in which to keep the others."""
    # What a package's reply holds is decided by attrcheck's own code as well as by the worker's.
    package = [job.requests[0].key, store.code_version()] if job.requests[0].patterns else None
    entries = []
    for purpose in PURPOSES[PURPOSES.index(job.purpose) :]:
        entries.append(imports.Entry(job.python, [job.packages, purpose, package]))
        kept = entries[-1].replies()
        replies.update({each: kept[each.key] for each in job.requests if each not in replies and each.key in kept})
        if all(each in replies for each in job.requests):
            break
    return entries[0]
