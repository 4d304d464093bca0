"""Workers' replies, kept for as long as nothing that the import depended on has changed."""

import contextlib
import importlib.util
import json
import os
from typing import Any

from attrcheck import __version__, files, interpreter
from attrcheck.errors import CheckError

MAX_BYTES = 256 * 2**20
MAX_ENTRIES = 200
_SUFFIX = ".surfaces"
# File times come from a clock that runs up to a tick behind.
_TICK_NANOSECONDS = 10_000_000
_AFFECTS_IMPORTS = (".pth", ".dist-info", ".egg-info", ".egg-link", ".egg")


def key(python: interpreter.Interpreter, requests: object) -> str:
    # The environment may hold secrets, so only this digest of it is stored.
    parts = [__version__, __file__, python, _stamp(python.executable), requests, interpreter.environment()]
    return _hash(json.dumps(parts, sort_keys=True).encode())


def load(name: str) -> Any:
    """The stored replies, or None."""
    path = os.path.join(_folder(), name + _SUFFIX)
    try:
        with open(path, "rb") as stream:
            checksum, body = stream.readline().strip(), stream.read(MAX_BYTES)
        if checksum != _checksum(name, body):
            return None
        entry = json.loads(body)
        if not _is_current(entry):
            return None
    except (OSError, ValueError):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return entry["replies"]


def store(name: str, replies: object, depended_on: dict[str, Any], started: int) -> None:
    """`started` is when the import began: what changed after that may or may not have been seen by it."""
    settled_before = started - _TICK_NANOSECONDS
    stamps = {path: _stamp(path) for path in depended_on["files"]}
    if any(stamp and stamp[0] >= settled_before for stamp in stamps.values()):
        return
    sought, in_full = set(depended_on["sought"]), set(depended_on["listed_in_full"])
    folders = {}
    for path, names in depended_on["folders"].items():
        stamp = _stamp(path)
        trusted = stamp if stamp and stamp[0] < settled_before else []
        folders[path] = [trusted, path in in_full, _digest(names, None if path in in_full else sought)]
    entry = {"files": stamps, "folders": folders, "exists": depended_on["exists"], "sought": depended_on["sought"]}
    body = json.dumps({**entry, "replies": replies}, separators=(",", ":")).encode()
    with contextlib.suppress(OSError, CheckError):
        files.replace(os.path.join(_folder(), name + _SUFFIX), _checksum(name, body) + b"\n" + body)
        _evict()


def _folder() -> str:
    caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return os.environ.get("ATTRCHECK_CACHE_DIR") or os.path.join(caches, "attrcheck")


def _is_current(entry: dict[str, Any]) -> bool:
    if any(_stamp(path) != stamp for path, stamp in entry["files"].items()):
        return False
    if any(os.path.exists(path) != exists for path, exists in entry["exists"].items()):
        return False
    sought = set(entry["sought"])
    for path, (stamp, in_full, digest) in entry["folders"].items():
        if _stamp(path) != stamp and _digest(_listing(path), None if in_full else sought) != digest:
            return False
    return True


def _stamp(path: str) -> list[int] | None:
    """The change time comes first: unlike the modification time, no editor or `touch` can set it back."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]


def _listing(folder: str) -> list[str] | None:
    try:
        return os.listdir(folder)
    except OSError:
        return None


def _digest(names: list[str] | None, sought: set[str] | None) -> str:
    """Of a folder that only the import system listed, just the names that it could have picked."""
    relevant = [
        name
        for name in names or []
        if name != "__pycache__" and (sought is None or name.endswith(_AFFECTS_IMPORTS) or _is_module(name, sought))
    ]
    return _hash(json.dumps(sorted(relevant)).encode())


def _is_module(name: str, sought: set[str]) -> bool:
    stem, dot, _ = name.partition(".")
    return stem in sought and (not dot or name.endswith((".py", ".pyi", ".pyc", ".so", ".pyd")))


def _checksum(name: str, body: bytes) -> bytes:
    return _hash(name.encode() + body).encode()


def _hash(data: bytes) -> str:
    """The hash that Python trusts its own bytecode to. Importing hashlib would load OpenSSL on every run."""
    return importlib.util.source_hash(data).hex()


def _evict() -> None:
    with os.scandir(_folder()) as listing:
        entries = [(each.stat().st_mtime, each.stat().st_size, each.path) for each in listing if _SUFFIX in each.name]
    total = 0
    for count, (_, size, path) in enumerate(sorted(entries, reverse=True), 1):
        total += size
        if total > MAX_BYTES or count > MAX_ENTRIES:
            os.remove(path)
