"""The callback through which slow steps report progress. Only the command line shows it."""

from collections.abc import Callable

# Called with what is going on, and with steps done and in all where they can be counted.
Progress = Callable[[str, int, int | None], None]


def silent(doing: str, done: int, total: int | None) -> None:
    pass
