"""Replaces several files together, or none of them."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator, Mapping

from attrcheck.system import files

_INTERRUPTS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def replace(contents: Mapping[str, bytes]) -> None:
    """Write all the files or none. Ctrl-C takes effect afterwards."""
    written: dict[str, bytes | None] = {}
    with _interrupts_held():
        try:
            for path, data in contents.items():
                before = _contents(path)
                if before != data:
                    files.replace(path, data)
                    written[path] = before
        except BaseException:
            for path, before in written.items():
                os.remove(path) if before is None else files.replace(path, before)
            raise


def _contents(path: str) -> bytes | None:
    return files.read(path, os.path.getsize(path)) if os.path.isfile(path) else None


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    received: list[int] = []
    held = _INTERRUPTS if threading.current_thread() is threading.main_thread() else []
    usual = {number: signal.signal(number, lambda number, _: received.append(number)) for number in held}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        for pending in received[:1]:
            signal.raise_signal(pending)
