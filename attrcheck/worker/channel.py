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


class Channel:
    def __init__(self) -> None:
        self._incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        faulthandler.enable()
        threading.Thread(target=self._listen, daemon=True).start()

    def receive(self) -> Any:
        return json.loads(self.receive_text())

    def receive_text(self) -> bytes:
        return self._requests.get()

    def send(self, message: object) -> None:
        self._outgoing.write(b"\n" + MARK + json.dumps(message).encode() + b"\n")
        self._outgoing.flush()

    def _listen(self) -> None:
        for line in self._incoming:
            self._requests.put(line)
        # The checker is gone, perhaps killed: take along whatever the inspected code started.
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)
