"""The worker's end of the pipe: one JSON message a line, out of the inspected code's reach."""

from __future__ import annotations

import faulthandler
import json
import os
import queue
import signal
import sys
import threading
from typing import Any

# Start-up files such as sitecustomize can print before the pipe is ours, so messages carry a mark.
MARK = b"\x1eattrcheck "
# The last message that a process reads before a forked copy of it takes the pipe over.
_HAND_OVER = b'{"hand_over":'


class Channel:
    def __init__(self) -> None:
        self._incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        faulthandler.enable()
        self.listen()

    def listen(self) -> None:
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def receive(self) -> Any:
        return json.loads(self._requests.get())

    def receive_hand_over(self) -> Any:
        """Stops listening. Messages before it were meant for a copy that has died."""
        while not (line := self._requests.get()).startswith(_HAND_OVER):
            pass
        self._listener.join()
        return json.loads(line)["hand_over"]

    def send(self, message: object) -> None:
        self._outgoing.write(b"\n" + MARK + json.dumps(message).encode() + b"\n")
        self._outgoing.flush()

    def _listen(self) -> None:
        for line in self._incoming:
            self._requests.put(line)
            if line.startswith(_HAND_OVER):
                return
        # The checker is gone, perhaps killed: take along whatever the inspected code started.
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)
