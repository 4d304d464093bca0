"""Ctrl-C and SIGTERM. They unwind the program, and probing catches that once, to report what it has."""

import time

# `timeout` and `make` send one signal to the process and another to its group.
_ECHO_SECONDS = 1.0
_received: list[tuple[int, float]] = []


class Stopped(SystemExit):
    pass


def on_signal(number: int, frame: object) -> None:
    if not _received or time.monotonic() - _received[0][1] > _ECHO_SECONDS:
        _received.append((number, time.monotonic()))
        raise Stopped(exit_code())


def exit_code() -> int | None:
    """Return None unless a signal has come."""
    return 128 + _received[0][0] if _received else None
