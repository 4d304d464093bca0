"""The state of the files that verdicts rest on, in terms that hold in a fresh checkout at another path."""

import os
from collections.abc import Iterable, Set
from pathlib import Path
from typing import NamedTuple

from attrcheck.behaviour.reuse import sources
from attrcheck.cache import imports, store
from attrcheck.worker.execute.own_code import is_installed

# What counts of a file: all its bytes, its syntax, what runs on import, or the names in a folder.
DATA, PROBE, MODULE, FOLDER, IMPORT_FOLDER = "data", "probe", "module", "folder", "import folder"
_LARGEST_INSTALLED_READ = 2**21  # A larger file of an installed package goes by its size and that package's version.


class File(NamedTuple):
    kind: str
    path: str  # from the working directory, if it is within that

    @classmethod
    def of(cls, kind: str, path: str) -> "File":
        return cls(kind, portable(path))


class State(NamedTuple):
    stamp: list[int] | None  # While this stays as it is, the file need not be read.
    digest: str


def portable(path: str) -> str:
    return path.removeprefix(os.path.join(os.getcwd(), "")) if path != os.getcwd() else os.curdir


def state_of(file: File, sought: Set[str], known: State | None = None) -> State:
    """`sought` are the names that imports have looked for. Only a file of such a name could shadow a module."""
    stamp = store.stamp(file.path)
    return known if known and known.stamp == stamp else State(stamp, _digest(file, sought) if stamp else "missing")


def relevant_listing(names: Iterable[str] | None, sought: Set[str]) -> str:
    return imports.digest_of_listing(list(names or ()), set(sought))


def _digest(file: File, sought: Set[str]) -> str:
    try:
        if file.kind == IMPORT_FOLDER:
            return relevant_listing(os.listdir(file.path), sought)
        if file.kind == FOLDER:
            return imports.digest_of_listing(os.listdir(file.path), None)
        if not os.path.isfile(file.path):
            return "no file"
        if file.kind != DATA and (source := sources.of(file.path)):
            return source.whole if file.kind == PROBE else source.outline
        size = os.path.getsize(file.path)
        if size > _LARGEST_INSTALLED_READ and is_installed(file.path):
            return f"{size} bytes"
        return store.digest(Path(file.path).read_bytes())
    except OSError:
        return "unreadable"
