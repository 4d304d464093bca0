"""The cache folder: JSON files under a checksum, bounded in size. A failure to read or write one costs time only."""

import contextlib
import functools
import importlib.util
import json
import os
import sys
from typing import Any

from attrcheck.errors import CheckError
from attrcheck.system import files

MAX_BYTES = 256 * 2**20
_BLOCK_BYTES = 4096  # the least that a file takes on disk
_SUFFIX = ".attrcheck-cache"
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_UNCACHED_FOLDERS = ("__pycache__", "probes", "reference", "scaffold", "worker")
_used: set[str] = set()  # the entries that this process has read or written
_grown: set[str] = set()  # the folders that it has written to since they were last trimmed


def get(name: object, valid_for: object = None) -> Any:
    """Return what was stored under this name with the same `valid_for`, or None."""
    if not (path := _path(name)):
        return None
    try:
        with open(path, "rb") as stream:
            checksum, body = stream.readline(), stream.read()
    except OSError:
        return None
    if checksum != _checksum(name, valid_for, body):
        return None
    _used.add(path)
    with contextlib.suppress(OSError):
        os.utime(path)
    return json.loads(body)


def put(name: object, value: object, valid_for: object = None) -> None:
    """Store JSON data. Only digests of `name` and `valid_for` are stored, so they may hold secrets."""
    if not (path := _path(name)):
        return
    body = json.dumps(value, separators=(",", ":")).encode()
    _used.add(path)
    _grown.add(os.path.dirname(path))
    with contextlib.suppress(CheckError):
        files.replace(path, _checksum(name, valid_for, body) + body, durable=False)


def trim() -> None:
    """Remove the least recently used entries until the rest fit. Those that this process has used are kept."""
    while _grown:
        with contextlib.suppress(OSError), os.scandir(_grown.pop()) as listing:
            entries = [(each.path in _used, each.stat(), each.path) for each in listing if _SUFFIX in each.name]
            total = 0
            for is_used, status, path in sorted(entries, key=lambda each: (each[0], each[1].st_mtime), reverse=True):
                total += max(status.st_size, _BLOCK_BYTES)
                if total > MAX_BYTES and not is_used:
                    os.remove(path)


def digest(value: object) -> str:
    """Hash bytes or JSON data. It uses Python's bytecode hash, since hashlib would load OpenSSL on every run."""
    data = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return importlib.util.source_hash(data).hex()


def stamp(path: str) -> list[int] | None:
    """Return a file's change time, modification time, size and inode, or None if it is missing."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    # On Windows, `st_ctime` is when the file was made.
    changed = max(status.st_ctime_ns, status.st_mtime_ns) if sys.platform == "win32" else status.st_ctime_ns
    return [changed, status.st_mtime_ns, status.st_size, status.st_ino]


@functools.cache
def code_version() -> str:
    """A digest that changes with any of our code whose results are cached. The worker's is watched as it runs."""
    stamps = []
    for folder, inner, names in os.walk(_PACKAGE):
        inner[:] = sorted(set(inner).difference(_UNCACHED_FOLDERS))
        stamps += [stamp(os.path.join(folder, name)) for name in sorted(names)]
    return digest(stamps)


def _folder() -> str | None:
    """Return None where the user has no home folder, and so no cache."""
    if chosen := os.environ.get("ATTRCHECK_CACHE_DIR"):
        return chosen
    import platformdirs

    with contextlib.suppress(RuntimeError):
        if os.path.isabs(folder := platformdirs.user_cache_dir("attrcheck", appauthor=False)):
            return folder
    return None


def _path(name: object) -> str | None:
    return (folder := _folder()) and os.path.join(folder, digest(name) + _SUFFIX)


def _checksum(name: object, valid_for: object, body: bytes) -> bytes:
    return digest([name, valid_for, digest(body)]).encode() + b"\n"
