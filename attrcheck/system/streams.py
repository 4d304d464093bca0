"""Standard streams that are closed, or whose reader has left, change neither the run nor its exit code."""

import errno
import io
import os
import sys
from typing import Any, TextIO

from attrcheck.errors import CheckError

_STDOUT, _STDERR = 1, 2
_READER_HAS_LEFT = (errno.EPIPE, errno.EINVAL)  # the second on Windows


def prepare() -> None:
    # Else the next file to be opened would take a closed stream's place.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= _STDERR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdout, sys.stderr = _forgiving(sys.stdout, _STDOUT), _forgiving(sys.stderr, _STDERR)


def _forgiving(stream: TextIO | None, descriptor: int) -> TextIO:
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    raw = _Output(descriptor, "w", closefd=False)
    encoding = stream.encoding if stream else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, "backslashreplace", line_buffering=descriptor == _STDERR)


class _Output(io.FileIO):
    """Drops what it cannot write. Only a report that someone wanted, as on a full disk, is an error."""

    _has_failed = False

    def write(self, data: Any) -> int:
        try:
            if not self._has_failed:
                return super().write(data)
        except OSError as failure:
            self._has_failed = True
            if self.fileno() == _STDOUT and failure.errno not in _READER_HAS_LEFT:
                raise CheckError(f"cannot write to standard output: {failure.strerror}") from None
        return len(data)
