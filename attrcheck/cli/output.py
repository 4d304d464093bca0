"""Standard output for reports, standard error for errors and progress."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from attrcheck.errors import CheckError
from attrcheck.formats.escaping import printable, printable_lines
from attrcheck.model.report import Incomplete
from attrcheck.system.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_SECONDS_A_LINE = 15


def write(text: str) -> None:
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        text = text.replace(" · ", ", ")
    sys.stdout.write(text)
    sys.stdout.flush()


def write_bytes(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.flush()


def say(line: str) -> None:
    write(printable_lines(printable(line)) + "\n")


def error(message: str) -> None:
    note(f"error: {message}")


def note(message: str) -> None:
    print(printable_lines(message), file=sys.stderr, flush=True)


@contextlib.contextmanager
def expected_failures() -> Iterator[None]:
    """Turn an expected error into a message and an exit code."""
    try:
        yield
    except (CheckError, OSError) as failure:
        error(str(failure))
        sys.exit(2)
    except Incomplete as stop:
        from attrcheck.formats import text

        write(text.render(stop.results, verbose=False))
        note("The run was stopped, and is incomplete. No allow-list or lock was written from it.")
        sys.exit(stop.code)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextlib.contextmanager
def progress() -> Iterator[Progress]:
    """A spinner, or a bar where steps are counted. Nothing is loaded or drawn until there is something to wait for."""
    if not sys.stderr.isatty():
        yield in_lines()
        return
    displays: list[rich.progress.Progress] = []
    with contextlib.ExitStack() as stack:

        def show(doing: str, done: int, total: int | None) -> None:
            if not displays:
                displays.append(stack.enter_context(_display()))
                displays[0].add_task("", total=None, steps="")
            steps = f"{done}/{total}" if total else ""
            displays[0].update(
                displays[0].task_ids[0], description=printable(doing), completed=done, total=total, steps=steps
            )

        yield show


def in_lines(clock: Callable[[], float] = time.monotonic) -> Progress:
    """Progress for a log: a line now and then, so that a short run has none."""
    times = [clock()]

    def show(doing: str, done: int, total: int | None) -> None:
        if (now := clock()) - times[-1] >= _SECONDS_A_LINE:
            times.append(now)
            steps = f", {done} of {total}" * bool(total)
            note(printable(f"attrcheck: {doing}{steps}, after {now - times[0]:.0f} s"))

    return show


def _display() -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Display

    console = Console(stderr=True)
    return Display(
        SpinnerColumn("line" if console.options.ascii_only else "dots"),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[steps]}"),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
