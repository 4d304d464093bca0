"""Finds and reads an allow-list's lock, and makes sure that the file in its place is that list's."""

import os
import re
from collections.abc import Sequence

from attrcheck.allowlist import locations
from attrcheck.allowlist.lock import facts
from attrcheck.cache import results as cached
from attrcheck.cache import store
from attrcheck.errors import CheckError
from attrcheck.model.lock import Lock
from attrcheck.model.pair import CHECKS
from attrcheck.system import files

MAX_BYTES = 32 * 2**20
# Our header or, where someone has deleted that, our two settings.
_OURS = rf"(?i)#[ \t]*written by attrcheck:|version[ \t]*:[ \t]*\d+\s+checks[ \t]*:[ \t]*(?:{'|'.join(CHECKS)})"


def read(
    allowlist: str | None, checks: Sequence[str] = CHECKS, use_cache: bool = False, salvage: bool = False
) -> Lock | None:
    """Return the lines that these checks need, or None if there is no lock.

    Raises CheckError if it is damaged, unless `salvage` asks for whatever lines can be read.
    """
    if not allowlist or not os.path.lexists(path := locations.lock_of(allowlist)):
        return None
    _refuse_sharing(allowlist)
    data = files.read(path, MAX_BYTES)

    def parse() -> Lock:
        from attrcheck.allowlist.lock import text

        _refuse_foreign(allowlist, data)
        lock = text.parse(data, path, allowlist, salvage)
        return lock._replace(lines=facts.needed_by(checks, lock.lines))

    return (
        cached.remembered(["lock", path, checks], store.digest(data), parse) if use_cache and not salvage else parse()
    )


def check_writable(allowlist: str) -> None:
    """Raises CheckError if this list's lock would replace another program's file, or another list's lock."""
    _refuse_sharing(allowlist)
    if os.path.lexists(path := locations.lock_of(allowlist)):
        _refuse_foreign(allowlist, files.read(path, MAX_BYTES))


def _refuse_foreign(allowlist: str, data: bytes) -> None:
    if data.strip() and not re.search(_OURS.encode(), data):
        raise CheckError(
            f"{locations.lock_of(allowlist)}:1: was not written by attrcheck, and is where the lock of {allowlist} "
            "goes. Give the allow-list another name"
        )


def _refuse_sharing(allowlist: str) -> None:
    if other := next(filter(_is_allowlist, locations.namesakes(allowlist)), None):
        raise CheckError(f"{allowlist}: would share {locations.lock_of(allowlist)} with {other}. Rename one of them")


def _is_allowlist(path: str) -> bool:
    """A file that cannot be read may be a list in the middle of a merge, so it counts as one."""
    from attrcheck.allowlist.document import Document
    from attrcheck.allowlist.fields import keyword

    try:
        return any(keyword(key.text) in ("left", "twins", "allow") for key, _ in Document.open(path).root.items())
    except ValueError:
        return False
    except CheckError:
        return True
