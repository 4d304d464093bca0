"""Lets two threads share one set of processes, so that one member is planned while another runs."""

import contextlib
import threading
from collections import deque
from collections.abc import Iterator


class Turns:
    """The threads alternate strictly, so the processes see the same batches in the same order on every run."""

    def __init__(self) -> None:
        self._order: deque[int] = deque()
        self._changed = threading.Condition()
        self._own = threading.local()

    def open(self, lanes: int) -> None:
        self._order = deque(range(lanes))

    @contextlib.contextmanager
    def lane(self, number: int) -> Iterator[None]:
        """Take part in the turns, as one of the lanes that were opened."""
        self._own.lane = number
        try:
            yield
        finally:
            self._own.lane = None
            with self._changed:
                self._order.remove(number)
                self._changed.notify_all()

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        lane = getattr(self._own, "lane", None)
        with self._changed:
            self._changed.wait_for(lambda: lane is None or self._order[0] == lane)
        try:
            yield
        finally:
            with self._changed:
                self._order.rotate(-1)
                self._changed.notify_all()
