"""Restarts that need no new import: this process stays as the import left it, and copies of it make the calls."""

from __future__ import annotations

import contextlib
import os
import signal

from ..channel import Channel


def return_in_each_copy(channel: Channel) -> None:
    """Makes a copy whenever the checker asks, and reports its end. SIGUSR1 ends the copy that is running."""
    running: list[int] = []

    def end_copy(number: int, frame: object) -> None:
        for copy in running:
            with contextlib.suppress(ProcessLookupError):
                os.kill(copy, signal.SIGKILL)

    usual = signal.signal(signal.SIGUSR1, end_copy)
    channel.send({"forks": True})
    while True:
        request = channel.receive_hand_over()
        running.append(os.fork())
        if not running[0]:
            signal.signal(signal.SIGUSR1, usual or signal.SIG_DFL)
            os.environ["ATTRCHECK_RENDEZVOUS"] = request["rendezvous"]
            os.chdir(request["folder"])
            channel.listen()
            return
        _, status = os.waitpid(running[0], 0)
        running.clear()
        channel.listen()
        channel.send({"ended": os.waitstatus_to_exitcode(status)})
