"""The cache folder: JSON files under a checksum, bounded in size. A failure to read or write one costs time only."""

import contextlib
import importlib.util
import json
import os
from typing import Any

from attrcheck.errors import CheckError
from attrcheck.system import files

MAX_BYTES = 256 * 2**20
MAX_ENTRIES = 500
_SUFFIX = ".attrcheck-cache"


def get(name: object, valid_for: object = None) -> Any:
    """Return what was stored under this name with the same `valid_for`, or None."""
    path = _path(name)
    try:
        with open(path, "rb") as stream:
            checksum, body = stream.readline(), stream.read(MAX_BYTES)
    except OSError:
        return None
    if checksum != _checksum(name, valid_for, body):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return json.loads(body)


def put(name: object, value: object, valid_for: object = None) -> None:
    """Store JSON data. Only digests of `name` and `valid_for` are stored, so they may hold secrets."""
    body = json.dumps(value, separators=(",", ":")).encode()
    with contextlib.suppress(OSError, CheckError):
        files.replace(_path(name), _checksum(name, valid_for, body) + body, durable=False)
        _evict()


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
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]


def _folder() -> str:
    if chosen := os.environ.get("ATTRCHECK_CACHE_DIR"):
        return chosen
    import platformdirs

    return platformdirs.user_cache_dir("attrcheck", appauthor=False)


def _path(name: object) -> str:
    return os.path.join(_folder(), digest(name) + _SUFFIX)


def _checksum(name: object, valid_for: object, body: bytes) -> bytes:
    return digest([name, valid_for, digest(body)]).encode() + b"\n"


def _evict() -> None:
    with os.scandir(_folder()) as listing:
        entries = [(each.stat().st_mtime, each.stat().st_size, each.path) for each in listing if _SUFFIX in each.name]
    total = 0
    for count, (_, size, path) in enumerate(sorted(entries, reverse=True), 1):
        total += size
        if total > MAX_BYTES or count > MAX_ENTRIES:
            os.remove(path)
