"""Records which files and folders a process depends on, so that the cache can tell when its work must be done again."""

from __future__ import annotations

import contextlib
import functools
import os
import stat
import sys
from collections.abc import Callable
from types import BuiltinFunctionType, ModuleType
from typing import Any

_stat = os.stat  # as it is before it is watched
_NOT_FILES = ("/proc/", "/sys/", "/dev/")
_MAX_PTH_BYTES = 2**16  # PyTorch gives its weights the same suffix
_IMPORT_MACHINERY = ("importlib", "_frozen_importlib", "_attrcheck_worker", "pkg_resources")


class Watch:
    def __init__(self) -> None:
        self._read: set[str] = set()
        self._written: set[str] = set()
        self._files_tested: set[str] = set()
        self._folders_tested: set[str] = set()
        self._listings: dict[str, list[str] | None] = {}
        self._listed_in_full: set[str] = set()
        self._sought = {name.rpartition(".")[2] for name in sys.modules} | {"__init__", "sitecustomize"}
        self._new: dict[str, set[str]] = {
            kind: set() for kind in ("files", "imported", "folders", "import_folders", "sought")
        }
        self._imported: set[str] = set()
        self._busy = False
        sys.addaudithook(self._on_event)
        sys.meta_path.insert(0, self)
        for name in ("stat", "lstat", "access"):
            self._watch_test(os, name)
        # On Windows these are written in C, and do not go through `os.stat`.
        for name in ("exists", "lexists", "isfile", "isdir", "islink"):
            if isinstance(getattr(os.path, name), BuiltinFunctionType):
                self._watch_test(os.path, name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self._sought.add(name.rpartition(".")[2])
        self._new["sought"].add(name.rpartition(".")[2])

    def take_new(self) -> dict[str, frozenset[str]]:
        """Return what has been read, listed and sought since the last call, by imports and by other code."""
        found = {kind: frozenset(paths) for kind, paths in self._new.items()}
        for paths in self._new.values():
            paths.clear()
        return found

    def dependencies(self) -> dict[str, Any]:
        self._busy = True
        try:
            for folder in sys.path:
                self._list(os.path.abspath(folder))
            used = (self._read | self._files_tested) - self._written
            files = {*map(_source_of, used), *_loaded_files(), *self._start_up_files(), *self._package_markers()}
            tested = {path: _is_folder(path) for path in self._start_up_folders()}
            tested.update(dict.fromkeys(self._folders_tested, True))
            return {
                "files": sorted(file for file in files if not file.startswith(_NOT_FILES)),
                "is_folder": {
                    path: is_folder
                    for path, is_folder in tested.items()
                    if path not in files and path not in self._written and not path.startswith(_NOT_FILES)
                },
                "folders": {path: names for path, names in self._listings.items() if not path.startswith(_NOT_FILES)},
                "listed_in_full": sorted(self._listed_in_full),
                "sought": sorted(self._sought),
            }
        finally:
            self._busy = False

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir", "sqlite3.connect") or self._busy:
            return
        path = _absolute(arguments[0] or ".")
        if path is None:
            return
        caller = sys._getframe(1).f_globals.get("__name__", "")
        if caller == __name__:
            return  # It is `_list` below.
        is_an_import = caller.startswith(("importlib._bootstrap", "_frozen_importlib"))
        if event in ("os.listdir", "os.scandir"):
            self._list(path)
            # `importlib.metadata` lists the whole import path too, and minds only the names of packages.
            is_in_full = caller.endswith(".describe.listing") or not caller.startswith(_IMPORT_MACHINERY)
            self._new["folders" if is_in_full else "import_folders"].add(path)
            if is_in_full:
                self._listed_in_full.add(path)
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL) and path not in self._read:
            self._written.add(path)
        else:
            self._read.add(path)
            self._new["imported" if is_an_import else "files"].add(_source_of(path))
            if is_an_import:
                self._imported.add(_source_of(path))

    def _list(self, folder: str) -> None:
        if folder not in self._listings:
            self._listings[folder] = None
            with contextlib.suppress(OSError):
                self._listings[folder] = os.listdir(folder)

    def _watch_test(self, module: ModuleType, name: str) -> None:
        """`os.path.exists`, `os.path.getsize` and their like raise no audit event."""
        original = getattr(module, name)
        stand_in = _StandIn(original, self._on_test)
        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if original in supported:
                supported.add(stand_in)
        setattr(module, name, stand_in)

    def _on_test(self, path: object) -> None:
        absolute = None if self._busy else _absolute(path)
        if absolute and absolute not in self._folders_tested:
            # A folder changes with each file put in it, so only that it is there counts.
            (self._folders_tested if _is_folder(absolute) else self._files_tested).add(absolute)
        # `inspect` tests the file of every module, which does not read it as data.
        if absolute in self._imported:
            return
        # attrcheck itself tests the user's modules, to see whether their bytecode is stale.
        if absolute and not sys._getframe(2).f_globals.get("__name__", "").startswith(
            ("_attrcheck_worker", "linecache")
        ):
            self._new["files"].add(absolute)

    def _listed(self, is_wanted: Callable[[str], bool]) -> list[str]:
        listings = self._listings.items()
        return [os.path.join(folder, name) for folder, names in listings for name in names or [] if is_wanted(name)]

    def _pth_files(self) -> list[str]:
        return self._listed(lambda name: name.endswith(".pth"))

    def _start_up_files(self) -> list[str]:
        archives = [entry for entry in sys.path if os.path.isfile(entry)]
        return [sys.executable, os.path.join(sys.prefix, "pyvenv.cfg"), *self._pth_files(), *archives]

    def _start_up_folders(self) -> list[str]:
        """Python puts these on the import path only if they exist: the user's own, and those that `.pth` files name."""
        folders = [getattr(sys.modules.get("site"), "USER_SITE", None) or sys.prefix]
        for hook in (path for path in self._pth_files() if os.path.dirname(path) in sys.path):
            with contextlib.suppress(OSError), open(hook, "rb") as stream:
                lines = [os.fsdecode(line.strip()) for line in stream.read(_MAX_PTH_BYTES).splitlines()]
                named = [line for line in lines if line and not line.startswith(("#", "import ", "import\t"))]
                folders += [os.path.abspath(os.path.join(os.path.dirname(hook), line)) for line in named]
        return folders

    def _package_markers(self) -> list[str]:
        """A plain folder with a sought name turns into a package, and shadows one, by gaining an `__init__.py`."""
        markers = [os.path.join(each, "__init__.py") for each in self._listed(lambda name: name in self._sought)]
        return [marker for marker in markers if not os.path.exists(marker)]


class _StandIn:
    """Reports the path that a function is given. Like the built-in that it replaces, it does not bind as a method."""

    def __init__(self, original: Callable[..., Any], report: Callable[[object], None]) -> None:
        functools.update_wrapper(self, original)
        self._original, self._report = original, report

    def __call__(self, path: Any, *arguments: Any, **options: Any) -> Any:
        if not options.get("dir_fd"):
            self._report(path)
        return self._original(path, *arguments, **options)

    def __repr__(self) -> str:
        return repr(self._original)


def _is_folder(path: str) -> bool:
    try:
        return stat.S_ISDIR(_stat(path).st_mode)
    except (OSError, ValueError):
        return False


def _absolute(path: object) -> str | None:
    return os.path.abspath(os.fsdecode(path)) if isinstance(path, (str, bytes, os.PathLike)) else None


def _source_of(file: str) -> str:
    folder, name = os.path.split(file)
    if os.path.basename(folder) != "__pycache__":
        return file
    return os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")


def _loaded_files() -> set[str]:
    files = set()
    for module in list(sys.modules.values()):
        with contextlib.suppress(AttributeError, KeyError, TypeError):
            files.add(os.path.abspath(object.__getattribute__(module, "__dict__")["__file__"]))
    # C methods can live in shared libraries that are no module. Linux lists them; elsewhere they go unseen.
    with contextlib.suppress(OSError), open("/proc/self/maps", "rb") as maps:
        mapped = {os.fsdecode(line.split(None, 5)[-1].rstrip(b"\n")) for line in maps}
        files.update(path for path in mapped if path.startswith("/") and not path.endswith("(deleted)"))
    return files
