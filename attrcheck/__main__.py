"""The `attrcheck` program."""

import os
import signal


def main() -> None:
    # Nothing needs clearing away while the program loads or exits, and Python would print a traceback.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(128 + number))
    from attrcheck import cli

    cli.main()


if __name__ == "__main__":
    main()
