"""Workers' replies, kept for as long as nothing that the import depended on has changed."""

import os
from collections.abc import Iterable
from typing import Any

from attrcheck import __version__
from attrcheck.cache import store
from attrcheck.system import interpreter

# File times come from a clock that runs up to a tick behind.
TICK_NANOSECONDS = 10_000_000
_AFFECTS_IMPORTS = (".pth", ".dist-info", ".egg-info", ".egg-link", ".egg")
Batch = dict[str, Any]  # the replies of one worker, by request, and what they depend on
_by_origin: dict[str, Batch] = {}  # the batches that this process has taken from the cache or put in it


class Entry:
    """The batches of the requests that share an interpreter and a name. Each batch lapses on its own."""

    def __init__(self, python: interpreter.Interpreter, name: object) -> None:
        surroundings = [__version__, __file__, python, store.stamp(python.executable), interpreter.environment()]
        self._key = store.digest([surroundings, name])
        self._batches: list[Batch] = [each for each in store.get(self._key) or [] if is_current(each)]
        _note(self._batches)

    def replies(self) -> dict[str, Any]:
        return {request: reply for each in self._batches for request, reply in each["replies"].items()}

    def add(self, batches: list[Batch]) -> None:
        if batches:
            self._batches += batches
            _note(batches)
            store.put(self._key, self._batches)


def batch(replies: dict[str, Any], depended_on: dict[str, Any], started: int) -> Batch | None:
    """Return None if a file that the replies depend on changed after the import `started`."""
    settled_before = started - TICK_NANOSECONDS
    stamps = {path: store.stamp(path) for path in depended_on["files"]}
    if any(stamp and stamp[0] >= settled_before for stamp in stamps.values()):
        return None
    sought, in_full = set(depended_on["sought"]), set(depended_on["listed_in_full"])
    folders = {}
    for path, names in depended_on["folders"].items():
        stamp = store.stamp(path)
        trusted = stamp if stamp and stamp[0] < settled_before else []
        folders[path] = [trusted, path in in_full, digest_of_listing(names, None if path in in_full else sought)]
    kept = {name: depended_on[name] for name in ("is_folder", "sought")}
    return {**kept, "files": stamps, "folders": folders, "replies": replies}


def conditions(origins: Iterable[str]) -> list[Batch] | None:
    """Return, without their replies, the batches that surfaces came from; or None if one could not be cached."""
    found = {id(each): each for each in map(_by_origin.get, origins)}
    return None if id(None) in found else [each for each in found.values() if each]


def is_current(entry: Batch) -> bool:
    if any(store.stamp(path) != stamp for path, stamp in entry["files"].items()):
        return False
    if any(os.path.isdir(path) != is_folder for path, is_folder in entry["is_folder"].items()):
        return False
    sought = set(entry["sought"])
    for path, (stamp, in_full, digest) in entry["folders"].items():
        if store.stamp(path) != stamp and digest_of_listing(_listing(path), None if in_full else sought) != digest:
            return False
    return True


def _note(batches: list[Batch]) -> None:
    for each in batches:
        bare = {**each, "replies": {}}
        _by_origin.update((reply["origin"], bare) for reply in each["replies"].values())


def _listing(folder: str) -> list[str] | None:
    try:
        return os.listdir(folder)
    except OSError:
        return None


def digest_of_listing(names: list[str] | None, sought: set[str] | None) -> str:
    """Hash a folder's listing. With `sought`, ignore files that could not shadow those modules."""
    relevant = [
        name
        for name in names or []
        if name != "__pycache__" and (sought is None or name.endswith(_AFFECTS_IMPORTS) or _is_module(name, sought))
    ]
    return store.digest(sorted(relevant))


def _is_module(name: str, sought: set[str]) -> bool:
    stem, dot, _ = name.partition(".")
    return stem in sought and (not dot or name.endswith((".py", ".pyi", ".pyc", ".so", ".pyd")))
