"""The file in which a rank notes each run as it goes, so that the checker can tell which one killed it or hung.

It holds the side (LEFT or RIGHT) before each run, and a record after each scenario. In a batch of one scenario, it
also holds the side plus READING once the steps are done.
"""

from __future__ import annotations

import io
import os
import pickle

from . import wire

READING = 2  # added to LEFT (0) or RIGHT (1), so that a crash while a result is read can be told from one in a step


class Journal:
    def __init__(self, path: str) -> None:
        self._file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0))
        self.begin_batch(notes_reading=False)

    def begin_batch(self, notes_reading: bool) -> None:
        self._notes_reading = notes_reading
        self._unwritten = io.BytesIO()
        self._pickler = pickle.Pickler(self._unwritten, wire.PROTOCOL)

    def start(self, side: int) -> None:
        self._pickler.dump(side)
        self.flush()

    def start_reading(self, side: int) -> None:
        if self._notes_reading:
            self.start(side + READING)

    def stop_reading(self, side: int) -> None:
        if self._notes_reading:
            self.start(side)

    def finish(self, record: object) -> None:
        """Note what a scenario came to. It is written before anything else runs."""
        self._pickler.dump(record)

    def flush(self) -> None:
        os.write(self._file, self._unwritten.getvalue())
        self._unwritten.seek(0)
        self._unwritten.truncate()
