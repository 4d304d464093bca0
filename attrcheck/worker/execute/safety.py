"""Keeps the twins' code from costing the user a file, or the machine its memory.

A script that `repro` writes includes this code, so it uses only the standard library.
"""

from __future__ import annotations

import os
import sys
import tempfile
from typing import Any

# What a process may allocate beyond what it held once the probe had started.
MEMORY_LIMIT = 4 * 2**30


def move_home(home: str, temporary: str) -> None:
    """Point home and the temporary folder at scratch ones. Call it before an import can compute a path from them."""
    os.makedirs(home, exist_ok=True)
    os.makedirs(temporary, exist_ok=True)
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "APPDATA", "LOCALAPPDATA"):
        if name in os.environ:
            os.environ[name] = home
    os.environ.update(HOME=home, USERPROFILE=home, PWD=home, TMPDIR=temporary)
    tempfile.tempdir = temporary


def limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with open("/proc/self/status") as status:
            held = next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmData"))
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > held + MEMORY_LIMIT:
            resource.setrlimit(resource.RLIMIT_DATA, (held + MEMORY_LIMIT, hard))


class FileGuard:
    """Within a `with` block, refuses to delete, move or overwrite a file that is older than the scratch folder."""

    def __init__(self, scratch: str, started: float, project: list[str]) -> None:
        """`started` is when the scratch folder was made, and `project` has the folders of the user's code."""
        self.refused = ""  # the file that was last protected
        self._is_active = False
        self._scratch, self._started = scratch, started
        # Temporary files are nobody's, unless the project or home is among them.
        self._temporary = os.path.dirname(os.path.realpath(scratch)) + os.sep
        self._precious = tuple(os.path.realpath(folder) + os.sep for folder in (*project, os.path.expanduser("~")))
        sys.addaudithook(self._audit)

    def __enter__(self) -> None:
        self.refused, self._is_active = "", True

    def __exit__(self, *error: object) -> None:
        self._is_active = False

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._is_active:
            return
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._opened(arguments[0], is_appending=bool(arguments[2] & os.O_APPEND))
        elif event in ("os.remove", "os.truncate", "shutil.rmtree"):
            self._protect(arguments[0])
        elif event == "os.rename":
            self._protect(arguments[0])
            self._protect(arguments[1])

    def _opened(self, path: Any, is_appending: bool) -> None:
        if isinstance(path, int) or not os.path.isfile(path) or not os.path.getsize(path):
            return
        if not is_appending:
            self._protect(os.path.realpath(path))
        elif self._is_the_users(os.path.realpath(os.fsdecode(path))):
            # Appending loses nothing, but would make the file look new.
            os.makedirs(self._mark_of(os.path.realpath(os.fsdecode(path))), exist_ok=True)

    def _protect(self, path: Any) -> None:
        if isinstance(path, int) or not os.path.lexists(path):
            return
        folder, name = os.path.split(os.path.abspath(os.fsdecode(path)))
        path = os.path.join(os.path.realpath(folder), name)
        files = [path]
        if os.path.isdir(path) and not os.path.islink(path):
            files = [os.path.join(inner, name) for inner, _, names in os.walk(path) for name in names]
        for file in filter(self._is_the_users, files):
            self.refused = file
            raise PermissionError(f"{file} is outside the scratch folder")

    def _is_the_users(self, file: str) -> bool:
        if "__pycache__" in file or (file.startswith(self._temporary) and not file.startswith(self._precious)):
            return False
        return os.lstat(file).st_ctime < self._started or os.path.exists(self._mark_of(file))

    def _mark_of(self, file: str) -> str:
        return os.path.join(self._scratch, "appended", str(os.lstat(file).st_ino))
