"""Undoes what a scenario may do to the process, so that it cannot spoil the next."""

from __future__ import annotations

import contextlib
import os
import sys


class Restorer:
    """Remembers the standard streams, the working directory, the environment and the recursion limit."""

    def __init__(self) -> None:
        self._process = os.getpid()
        self._folder = os.getcwd()
        self._descriptors = [os.dup(number) for number in range(3)]
        self._environment = dict(os.environ)
        self._recursion_limit = sys.getrecursionlimit()
        self._streams = {"stdin": sys.stdin, "stdout": sys.stdout, "stderr": sys.stderr}

    def after_scenario(self) -> None:
        if os.getpid() != self._process:
            os._exit(0)  # The scenario forked, and this is the child.
        sys.setrecursionlimit(self._recursion_limit)
        with contextlib.suppress(OSError):
            for number, (name, stream) in enumerate(self._streams.items()):
                os.dup2(self._descriptors[number], number)
                if _is_closed(stream):
                    mode = "w" if number else "r"
                    self._streams[name] = open(number, mode, closefd=False, errors="replace")  # noqa: SIM115
                setattr(sys, name, self._streams[name])
            os.chdir(self._folder)

    def after_batch(self) -> None:
        if dict(os.environ) != self._environment:
            os.environ.clear()
            os.environ.update(self._environment)


def _is_closed(stream: object) -> bool:
    try:
        return bool(getattr(stream, "closed", False))
    except ValueError:  # It is detached.
        return True
