"""New processes that need no new import: this one stays as it is, and copies of it make the calls."""

from __future__ import annotations

import contextlib
import gc
import importlib
import itertools
import json
import os
import signal
import sys
import sysconfig
import threading
from collections.abc import Callable
from typing import Any

from ..channel import Channel

# Elsewhere a process that has loaded system libraries is not safe to fork.
IS_POSSIBLE = sys.platform == "linux"
_MADV_COLLAPSE = 25
_FORKS_WORTH_LARGE_PAGES = 40  # Moving to them takes about as long as so many forks.


def held() -> set[str]:
    """Return this process's threads and open files. A copy would lose the first, and share the second."""
    found = set()
    with contextlib.suppress(OSError):
        found.update(os.listdir("/proc/self/task"))
        for number in os.listdir("/proc/self/fd"):
            with contextlib.suppress(OSError):
                found.add(os.readlink(f"/proc/self/fd/{number}"))
    return {each for each in found if not each.startswith(("/dev/", "/proc/"))}


def do_unless_it_holds_more(action: Callable[[], object]) -> None:
    """Try it in a copy first, since a process that it left with a thread or a file could not be copied again.

    An action that raises is done again here, so that its error reaches the caller.
    """
    if not (copy := os.fork()):
        try:
            before = held()
            action()
            os._exit(not held() <= before)
        except Exception:
            os._exit(0)
        finally:
            os._exit(1)
    if not os.waitpid(copy, 0)[1]:
        action()


class LateImports:
    """Notes what the twins import on first use. The process that is copied can import it once for all later copies."""

    def __init__(self) -> None:
        self._installed = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib"))

    def begin(self) -> None:
        self._count, self._held = len(sys.modules), held()

    def new(self) -> list[str]:
        """Return the installed modules that have been imported since the last call, the outermost import first.

        The user's own are left out, since importing one may change a twin. So is all, once a thread or file is held.
        """
        names = list(itertools.islice(reversed(sys.modules), max(len(sys.modules) - self._count, 0)))
        self._count = len(sys.modules)
        if not names or not held() <= self._held:
            return []
        files = {name: getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or "" for name in names}
        return [name for name, file in files.items() if str(file).startswith(self._installed)]


def return_in_each_copy(channel: Channel, waits: bool) -> Callable[[], Any]:
    """Make a copy now and at each `restart`, and pass it the requests. Return, in the copy, what receives them.

    If it `waits`, a copy starts only once the one before it has ended.
    """
    gc.freeze()
    current: list[int] = []
    lock = threading.Lock()

    def report_end(copy: int) -> None:
        _, status = os.waitpid(copy, 0)
        with lock:
            if copy in current:
                current.clear()
                channel.send({"ended": os.waitstatus_to_exitcode(status)})

    count = 0
    while True:
        count += 1
        if count == _FORKS_WORTH_LARGE_PAGES:
            _use_large_pages()
        reading, writing = os.pipe()
        if not (copy := os.fork()):
            os.close(writing)
            requests = os.fdopen(reading, "rb")
            return lambda: json.loads(requests.readline() or os._exit(0))
        os.close(reading)
        current.append(copy)
        watcher = threading.Thread(target=report_end, args=(copy,), daemon=True)
        watcher.start()
        with contextlib.suppress(BrokenPipeError), os.fdopen(writing, "wb") as pipe:
            while not (line := channel.receive_text()).startswith(b'{"restart"'):
                with contextlib.suppress(BrokenPipeError):
                    pipe.write(line)
                    pipe.flush()
            with lock, contextlib.suppress(IndexError, ProcessLookupError):
                os.kill(current.pop(), signal.SIGKILL)
        if waits:
            watcher.join()
        for module in json.loads(line)["imports"]:
            with contextlib.suppress(Exception):
                importlib.import_module(module)
        gc.freeze()
        channel.send({"restarted": True})


def _use_large_pages() -> None:
    """A fork copies an entry for each page of memory. With Linux's large pages, it takes a third of the time."""
    with contextlib.suppress(ImportError, OSError), open("/proc/self/maps") as maps:
        import ctypes

        advise = ctypes.CDLL(None).madvise
        for span, access, _, _, _, *name in map(str.split, maps.readlines()):
            if access == "rw-p" and name in ([], ["[heap]"]):
                start, end = (int(address, 16) for address in span.split("-"))
                advise(ctypes.c_size_t(start), ctypes.c_size_t(end - start), _MADV_COLLAPSE)
