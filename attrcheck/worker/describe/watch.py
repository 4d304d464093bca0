"""Records what an import depended on, so that the cache can tell when it must be done again."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
from typing import Any

_stat = os.stat  # as it is before it is watched
_NOT_FILES = ("/proc/", "/sys/", "/dev/")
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
        self._busy = False
        sys.addaudithook(self._on_event)
        sys.meta_path.insert(0, self)
        for name in ("stat", "lstat", "access"):
            self._watch_test(name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self._sought.add(name.rpartition(".")[2])

    def dependencies(self) -> dict[str, Any]:
        self._busy = True
        try:
            for folder in sys.path:
                self._list(os.path.abspath(folder))
            used = (self._read | self._files_tested) - self._written
            files = {*map(_source_of, used), *_loaded_files(), *self._start_up_files()}
            tested = {**self._possible_packages(), **dict.fromkeys(self._folders_tested, True)}
            return {
                "files": sorted(file for file in files if not file.startswith(_NOT_FILES)),
                "exists": {
                    path: exists
                    for path, exists in tested.items()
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
        if event in ("os.listdir", "os.scandir"):
            self._list(path)
            if not sys._getframe(1).f_globals.get("__name__", "").startswith(_IMPORT_MACHINERY):
                self._listed_in_full.add(path)
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL) and path not in self._read:
            self._written.add(path)
        else:
            self._read.add(path)

    def _list(self, folder: str) -> None:
        if folder not in self._listings:
            self._listings[folder] = None
            with contextlib.suppress(OSError):
                self._listings[folder] = os.listdir(folder)

    def _watch_test(self, name: str) -> None:
        """`os.path.exists`, `os.path.getsize` and their like raise no audit event."""
        original = getattr(os, name)

        def test(path: Any, *arguments: Any, **options: Any) -> Any:
            absolute = None if self._busy or options.get("dir_fd") else _absolute(path)
            if absolute and absolute not in self._folders_tested:
                # A folder changes with each file put in it, so only that it is there counts.
                (self._folders_tested if _is_folder(absolute) else self._files_tested).add(absolute)
            return original(path, *arguments, **options)

        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if original in supported:
                supported.add(test)
        setattr(os, name, test)

    def _start_up_files(self) -> list[str]:
        listed = [(folder, name) for folder, names in self._listings.items() for name in names or []]
        hooks = [os.path.join(folder, name) for folder, name in listed if name.endswith(".pth")]
        archives = [entry for entry in sys.path if os.path.isfile(entry)]
        return [sys.executable, os.path.join(sys.prefix, "pyvenv.cfg"), *hooks, *archives]

    def _possible_packages(self) -> dict[str, bool]:
        """A plain folder with a sought name turns into a package, and shadows one, by gaining an `__init__.py`."""
        folders = [os.path.join(folder, name) for folder, names in self._listings.items() for name in names or []]
        markers = [os.path.join(each, "__init__.py") for each in folders if os.path.basename(each) in self._sought]
        user_site = [getattr(sys.modules.get("site"), "USER_SITE", None) or sys.prefix]
        return {path: os.path.exists(path) for path in markers + user_site}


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
