"""Finds and reads an allow-list's lock."""

import os
from collections.abc import Sequence

from attrcheck.allowlist import locations
from attrcheck.allowlist.lock import facts
from attrcheck.cache import results as cached
from attrcheck.cache import store
from attrcheck.model.lock import Lock
from attrcheck.model.pair import CHECKS
from attrcheck.system import files

MAX_BYTES = 32 * 2**20


def is_ours(path: str) -> bool:
    """Other tools have files that end in `.lock` too."""
    return b"attrcheck" in files.read(path, MAX_BYTES).partition(b"\n")[0]


def read(
    allowlist: str | None, checks: Sequence[str] = CHECKS, use_cache: bool = False, salvage: bool = False
) -> Lock | None:
    """Return the lines that these checks need, or None if there is no lock.

    Raises CheckError if it is damaged, unless `salvage` asks for whatever lines can be read.
    """
    if not allowlist or not os.path.lexists(path := locations.lock_of(allowlist)):
        return None
    data = files.read(path, MAX_BYTES)

    def parse() -> Lock:
        from attrcheck.allowlist.lock import text

        lock = text.parse(data, path, allowlist, salvage)
        return lock._replace(lines=facts.needed_by(checks, lock.lines))

    return (
        cached.remembered(["lock", path, checks], store.digest(data), parse) if use_cache and not salvage else parse()
    )
