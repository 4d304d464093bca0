"""Gives each run the same folder and the same process, whatever the run before it did to them."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import tempfile
from typing import Any

from . import safety

_stat = os.stat  # as it is before it is watched, which would slow each run
_STREAMS = ("stdin", "stdout", "stderr")


class Sandbox:
    """One scratch folder is home from before the import, and the working directory of every run.

    Each run finds in it what the import and the probe's `start()` wrote.
    """

    def __init__(self, root: str) -> None:
        self.is_thorough = False
        self._root = root
        self._folder, self._temporary = os.path.join(root, "home"), os.path.join(root, "temporary")
        self._templates: list[str] = []
        self._lasting: set[str] = set()  # the temporary files of the set-up
        shutil.rmtree(self._folder, ignore_errors=True)
        safety.move_home(self._folder, self._temporary)
        self._clear_temporary()

    def keep_files(self) -> None:
        """Make what has been written so far the state that `renew_files` goes back to."""
        saved_home = tempfile.mkdtemp(dir=self._root)
        _copy(self._folder, saved_home)
        self._templates = [folder for folder in (saved_home, os.getcwd()) if os.listdir(folder)]
        self._lasting = set(os.listdir(self._temporary))

    def renew_files(self) -> None:
        self._clear_temporary()
        self._renew_folder()

    def begin_runs(self) -> None:
        """Note the state of this process, which `restore` goes back to."""
        self._process = os.getpid()
        self.renew_files()
        self._descriptors = [os.dup(number) for number in range(3)]
        self._streams = [getattr(sys, name) for name in _STREAMS]
        self._recursion_limit = sys.getrecursionlimit()
        self._variables: Any = os.environ._data  # type: ignore[attr-defined]  # Far quicker to compare.
        self._environment, self._first_variables = dict(os.environ), dict(self._variables)

    def enter_copy(self) -> None:
        """Go on in a fork. The one before it may have been killed in the middle of a run."""
        self._process = os.getpid()
        try:
            os.chdir(self._folder)
        except OSError:
            self.renew_files()
        self.restore()

    def restore(self) -> None:
        if os.getpid() != self._process:
            os._exit(0)  # The run forked, and this is the child.
        sys.setrecursionlimit(self._recursion_limit)
        if self._variables != self._first_variables:
            os.environ.clear()
            os.environ.update(self._environment)
        if self.is_thorough or _is_any_closed(*self._streams):
            self.restore_descriptors()
        sys.stdin, sys.stdout, sys.stderr = self._streams
        try:
            if self._has_folder_changed():
                self._renew_folder()
            if _stat(self._temporary).st_mtime_ns:
                self._clear_temporary()
        except OSError:
            self.renew_files()

    def restore_descriptors(self) -> None:
        """Few members close the standard streams, so a quick batch sees to them only at its end."""
        for number, stream in enumerate(self._streams):
            os.dup2(self._descriptors[number], number)
            if _is_any_closed(stream):
                mode = "w" if number else "r"
                self._streams[number] = open(number, mode, closefd=False, errors="replace")  # noqa: SIM115

    def _has_folder_changed(self) -> bool:
        here = _stat(os.curdir)
        if here.st_mtime_ns or here.st_ino != self._inode:
            return True
        return bool(self._files) and _listing(self._folder) != self._files

    def _clear_temporary(self) -> None:
        """Compilers keep their caches in temporary folders, so only files go."""
        os.makedirs(self._temporary, exist_ok=True)
        for entry in os.scandir(self._temporary):
            if not entry.is_dir() and entry.name not in self._lasting:
                with contextlib.suppress(OSError):
                    os.remove(entry.path)
        os.utime(self._temporary, (0, 0))

    def _renew_folder(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        os.makedirs(self._folder, exist_ok=True)
        for template in self._templates:
            _copy(template, self._folder)
        os.chdir(self._folder)
        os.utime(self._folder, (0, 0))  # A glance at its time then tells whether a run has added or removed a file.
        self._files, self._inode = _listing(self._folder), os.stat(os.curdir).st_ino


def _copy(source: str, destination: str) -> None:
    with contextlib.suppress(shutil.Error):  # such as for a socket
        shutil.copytree(source, destination, symlinks=True, dirs_exist_ok=True)


def _listing(folder: str) -> list[Any]:
    found: list[Any] = []
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            found.append((entry.path, _listing(entry.path)))
        else:
            status = entry.stat(follow_symlinks=False)
            found.append((entry.path, status.st_mtime_ns, status.st_size))
    return found


def _is_any_closed(*streams: Any) -> bool:
    try:
        return True in [getattr(stream, "closed", False) for stream in streams]
    except ValueError:  # It is detached.
        return True
