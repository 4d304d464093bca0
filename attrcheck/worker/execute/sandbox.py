"""Gives each run the same folder and the same process, whatever the run before it did to them."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import tempfile
from typing import Any

_STREAMS = ("stdin", "stdout", "stderr")
_FOLDERS_IN_HOME = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "APPDATA", "LOCALAPPDATA")


class Sandbox:
    """One scratch folder is the working directory and home. It starts with the files that the probe's set-up wrote."""

    def __init__(self, root: str) -> None:
        self.is_thorough = False
        self._process = os.getpid()
        self._template = os.getcwd() if os.listdir() else None
        self._folder, self._temporary = os.path.join(root, "home"), os.path.join(root, "temporary")
        shutil.rmtree(self._temporary, ignore_errors=True)
        self._clear_temporary()
        self._renew_folder()
        self.was_written_to = bool(self._template)
        os.environ.update(HOME=self._folder, USERPROFILE=self._folder, TMPDIR=self._temporary)
        os.environ.update({name: self._folder for name in _FOLDERS_IN_HOME if name in os.environ})
        tempfile.tempdir = self._temporary
        self._descriptors = [os.dup(number) for number in range(3)]
        self._streams = [getattr(sys, name) for name in _STREAMS]
        self._recursion_limit = sys.getrecursionlimit()
        self._variables: Any = os.environ._data  # type: ignore[attr-defined]  # Far quicker to compare.
        self._environment = dict(os.environ), dict(self._variables)

    def restore(self) -> None:
        if os.getpid() != self._process:
            os._exit(0)  # The run forked, and this is the child.
        sys.setrecursionlimit(self._recursion_limit)
        if self._variables != self._environment[1]:
            os.environ.clear()
            os.environ.update(self._environment[0])
        if self.is_thorough or _is_any_closed(*self._streams):
            self.restore_descriptors()
        sys.stdin, sys.stdout, sys.stderr = self._streams
        try:
            here = os.stat(os.curdir)
            if (
                here.st_mtime_ns
                or here.st_ino != self._inode
                or (self._files and _listing(self._folder) != self._files)
            ):
                self._renew_folder()
            if os.stat(self._temporary).st_mtime_ns:
                self._clear_temporary()
        except OSError:
            self._clear_temporary()
            self._renew_folder()

    def restore_descriptors(self) -> None:
        """Few members close the standard streams, so a quick batch sees to them only at its end."""
        for number, stream in enumerate(self._streams):
            os.dup2(self._descriptors[number], number)
            if _is_any_closed(stream):
                mode = "w" if number else "r"
                self._streams[number] = open(number, mode, closefd=False, errors="replace")  # noqa: SIM115

    def _clear_temporary(self) -> None:
        """Libraries keep their caches in temporary folders, so only files go."""
        os.makedirs(self._temporary, exist_ok=True)
        for path in (each.path for each in os.scandir(self._temporary) if not each.is_dir()):
            with contextlib.suppress(OSError):
                os.remove(path)
        os.utime(self._temporary, (0, 0))
        self.was_written_to = True

    def _renew_folder(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        os.makedirs(self._folder, exist_ok=True)
        if self._template:
            with contextlib.suppress(shutil.Error):  # such as for a socket
                shutil.copytree(self._template, self._folder, symlinks=True, dirs_exist_ok=True)
        os.chdir(self._folder)
        os.utime(self._folder, (0, 0))  # A glance at its time then tells whether a run has added or removed a file.
        self._files, self._inode = _listing(self._folder), os.stat(os.curdir).st_ino
        self.was_written_to = True


def _listing(folder: str) -> list[Any]:
    found = []
    for path in (os.path.join(folder, name) for name in os.listdir(folder)):
        status = os.lstat(path)
        is_folder = os.path.isdir(path) and not os.path.islink(path)
        found.append((path, _listing(path) if is_folder else (status.st_mtime_ns, status.st_size)))
    return found


def _is_any_closed(*streams: Any) -> bool:
    try:
        return True in [getattr(each, "closed", False) for each in streams]
    except ValueError:  # It is detached.
        return True
