"""Keeps ranks in step. Before any of them decides what to run next, all vote through files."""

from __future__ import annotations

import os
import time

# How long ranks may lag behind one that has raised, before they are taken to be waiting for it in a collective.
_GRACE_SECONDS = 1
# Ranks mostly arrive within this time of each other, which is less than the shortest sleep.
_SPIN_SECONDS = 0.002
_LONGEST_NAP = 0.005


class Votes:
    def __init__(self, folder: str, rank: int, ranks: int) -> None:
        self.has_other_ranks = ranks > 1
        self.is_deadlocked = False  # the others are waiting for this rank, which has raised
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
        paths = [os.path.join(folder, f"{number}.votes") for number in range(ranks) if self.has_other_ranks]
        self._others = [os.open(path, flags) for path in paths]
        self._own = self._others.pop(rank) if self.has_other_ranks else -1
        self._last_vote = time.monotonic()

    def on_any_rank(self, is_so: bool, has_raised: bool = False) -> bool:
        """Wait for all ranks to get here, and return whether it is so on any. A rank that has raised gives up soon."""
        if not self.has_other_ranks:
            return is_so
        if self.is_deadlocked:
            return False
        os.write(self._own, b"1" if is_so else b"0")
        arrived = time.monotonic()
        patience = _GRACE_SECONDS + 2 * (arrived - self._last_vote)
        for other in self._others:
            while not (vote := os.read(other, 1)):
                waited = time.monotonic() - arrived
                if has_raised and waited > patience:
                    self.is_deadlocked = True
                    return True
                _pause(waited)
            is_so = is_so or vote == b"1"
        self._last_vote = time.monotonic()
        return is_so

    def start_run(self) -> None:
        """A slow run earns the others more patience, and the wait for a request does not."""
        self._last_vote = time.monotonic()


def _pause(waited: float) -> None:
    if waited < _SPIN_SECONDS and hasattr(os, "sched_yield"):
        os.sched_yield()
    else:
        time.sleep(min(waited / 4, _LONGEST_NAP))
