"""Gets both surfaces of each pair from a snapshot, the cache or a worker."""

from collections.abc import Sequence
from typing import Any

from attrcheck.cache import imports
from attrcheck.errors import CheckError
from attrcheck.model.pair import Pair, is_snapshot
from attrcheck.model.surface import Surface
from attrcheck.surfaces import decode, unpack
from attrcheck.system import interpreter
from attrcheck.system.interpreter import Interpreter
from attrcheck.system.progress import Progress

Request = tuple[Interpreter, tuple[str, ...]]
Loaded = tuple[Surface, Surface] | CheckError
_PURPOSES = ("types", "everything", "names")  # a reply for one also serves those after it


def load(pairs: Sequence[Pair], timeout: float, use_cache: bool, progress: Progress) -> list[Loaded]:
    """Return each pair's surfaces, or the error that kept them from being read."""
    prepared = [_prepare(pair) for pair in pairs]
    requests = [each[0] for each in prepared if not isinstance(each, CheckError) and each[0][1]]
    # Without renames, a name that both twins have is no finding of the names check.
    purpose = "names" if all(pair.checks == ("names",) and not pair.renames for pair in pairs) else "everything"
    if any({"types", "behaviour"} & set(pair.checks) for pair in pairs):
        purpose = "types"
    replies = _describe(list(dict.fromkeys(requests)), purpose, timeout, use_cache, progress)
    loaded: list[Loaded] = []
    for pair, each in zip(pairs, prepared, strict=True):
        if isinstance(each, CheckError):
            loaded.append(each)
            continue
        request, surfaces = each
        reply = replies.get(request, {})
        if "surfaces" in reply:
            surfaces.update(unpack.surfaces(reply))
        loaded.append(CheckError(reply["error"]) if "error" in reply else (surfaces[pair.left], surfaces[pair.right]))
    return loaded


def of_object(name: str, target: object) -> Surface:
    """The surface of a class or module that is already in this process, and may be importable nowhere else."""
    from attrcheck.worker.describe import callables, environment, members, places

    try:
        return decode.surface(name, members.describe(target, with_types=True), environment.versions())
    finally:
        callables.forget()
        places.forget()


def _prepare(pair: Pair) -> tuple[Request, dict[str, Surface]] | CheckError:
    """What to import for the pair, and its snapshots."""
    targets = dict.fromkeys((pair.left, pair.right))
    try:
        snapshots = {target: _read_snapshot(target) for target in targets if is_snapshot(target)}
        return (
            interpreter.for_runtime(pair.runtime),
            tuple(each for each in targets if each not in snapshots),
        ), snapshots
    except CheckError as error:
        return error


def _read_snapshot(path: str) -> Surface:
    from attrcheck.surfaces import snapshot

    return snapshot.read(path)


def _describe(
    requests: list[Request], purpose: str, timeout: float, use_cache: bool, progress: Progress
) -> dict[Request, Any]:
    replies: dict[Request, Any] = {}
    missing = []
    for group in _by_framework(requests):
        python, wanted = group[0][0], [targets for _, targets in group]
        keys = {
            each: imports.key(python, [wanted, each]) for each in _PURPOSES[: _PURPOSES.index(purpose) + 1] if use_cache
        }
        if stored := next(filter(None, map(imports.load, keys.values())), None):
            replies.update(zip(group, stored, strict=True))
        else:
            missing.append((group, (python, wanted, purpose, keys.get(purpose))))
    if missing:
        from attrcheck.surfaces import importing

        packages = {package for group, _ in missing for request in group for _, package in _packages(request)}
        progress(f"Importing {', '.join(sorted(packages))}", 0, None)
        answers = importing.run([importing.Job(*job) for _, job in missing], timeout)
        for (group, _), answer in zip(missing, answers, strict=True):
            replies.update(zip(group, answer, strict=True))
    return replies


def _by_framework(requests: list[Request]) -> list[list[Request]]:
    groups: list[set[tuple[Interpreter, str]]] = []
    for packages in map(_packages, requests):
        joined = packages.union(*(group for group in groups if group & packages))
        groups = [group for group in groups if not group & packages] + [joined]
    return [[request for request in requests if _packages(request) & group] for group in groups]


def _packages(request: Request) -> set[tuple[Interpreter, str]]:
    python, targets = request
    return {(python, target.replace(":", ".").partition(".")[0]) for target in targets}
