"""Keeps users' text plain on a terminal and in a CI log."""

import re

# Python calls these unprintable, yet French, Japanese, Persian and emoji are written with them.
_SPACES_AND_JOINERS = "\xa0\u202f\u3000\u200c\u200d"
# CI runners obey `::name::` at the start of a line, and `##[name]` anywhere in it.
_RUNNER_COMMAND = re.compile(r"^(\s*:)(?=:)|(##(?:vso)?)(?=\[)", re.MULTILINE)


def printable(text: str) -> str:
    """On one line, with control characters and terminal escapes spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _SPACES_AND_JOINERS else repr(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    return defuse("\n".join(map(printable, text.split("\n"))))


def defuse(text: str) -> str:
    return _RUNNER_COMMAND.sub(lambda match: match[0] + "\\", text)
