"""The command line: one module a command."""

import gc
import signal
import sys
from typing import NoReturn

from attrcheck.cli import output
from attrcheck.system import stopping, streams


def main() -> NoReturn:
    # A run is short and frees little, so looking for cycles is mostly wasted.
    gc.set_threshold(200_000, 50, 100)
    streams.prepare()
    # A signal that the caller ignores, as `nohup` does SIGHUP, stays ignored.
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    usual = {
        each: signal.signal(each, stopping.on_signal)
        for each in numbers
        if signal.getsignal(each) is not signal.SIG_IGN
    }
    try:
        with output.expected_failures():
            sys.exit(_run(sys.argv[1:]))
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        gc.freeze()


def _run(arguments: list[str]) -> int:
    # The run of every commit has no option to parse, and loading click would add half to its time.
    if arguments[:1] == ["diff"] and not any(argument.startswith("-") for argument in arguments):
        from attrcheck.cli import plain_diff

        return plain_diff.run(arguments[1:])
    from attrcheck.cli.group import attrcheck

    return int(attrcheck(prog_name="attrcheck"))
