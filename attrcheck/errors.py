"""The one error that users are meant to see."""

from collections.abc import Iterable


class CheckError(Exception):
    """A pair could not be checked, or a command could not be carried out. The message says why."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    import difflib

    matches = difflib.get_close_matches(word, list(known), n=1, cutoff=0.5)
    return f" Did you mean {matches[0]!r}?" if matches else ""
