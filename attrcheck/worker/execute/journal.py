"""The file in which a rank notes each run as it goes, so that the checker can tell which one killed it or hung.

Writing to a file costs a scenario far less than a message does. Ranks keep in step through files too.
"""

from __future__ import annotations

import json
import os
import time
from typing import Any

MARKS = (b"L\n", b"R\n")
# How long ranks may lag behind one that has raised, before they are taken to be waiting for it.
_GRACE_SECONDS = 1
_SHORTEST_NAP, _LONGEST_NAP = 0.0001, 0.005
_BINARY = getattr(os, "O_BINARY", 0)


class Journal:
    def __init__(self, path: str, meeting_place: str, rank: int, ranks: int) -> None:
        self._file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | _BINARY)
        self._encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
        votes = [os.path.join(meeting_place, f"{each}.votes") for each in range(ranks if ranks > 1 else 0)]
        self._others = [os.open(each, os.O_RDWR | os.O_CREAT | _BINARY) for each in votes]
        self._own = self._others.pop(rank) if votes else None
        self._unwritten, self._started = b"", 0.0
        self.has_other_ranks = bool(votes)
        self.is_stranded = False

    def start(self, side: int) -> None:
        self._unwritten += MARKS[side]
        self.flush()

    def finish(self, entry: Any) -> None:
        """Note what a scenario came to. It is written before anything else runs."""
        self._unwritten += self._encode(entry).encode() + b"\n"

    def flush(self) -> None:
        os.write(self._file, self._unwritten)
        self._unwritten, self._started = b"", time.monotonic()

    def on_any_rank(self, is_so: bool, has_raised: bool = False) -> bool:
        """Wait for all ranks to get here, and return whether it is so on any. A rank that has raised gives up soon."""
        if self._own is None or self.is_stranded:
            return is_so and not self.is_stranded
        os.write(self._own, b"1" if is_so else b"0")
        now = time.monotonic()
        deadline = now + _GRACE_SECONDS + 2 * (now - self._started)
        for other in self._others:
            while not (vote := os.read(other, 1)):
                if has_raised and time.monotonic() > deadline:
                    self.is_stranded = True
                    return True
                time.sleep(min(_SHORTEST_NAP + (time.monotonic() - now) / 4, _LONGEST_NAP))
            is_so |= vote == b"1"
        return is_so
