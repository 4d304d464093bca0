"""Two targets, and all that says how to compare them."""

from typing import NamedTuple

from attrcheck.errors import CheckError, did_you_mean

CHECKS = ("names", "signatures", "behaviour")
DIRECTIONS = ("both", "left-to-right")
SIDES = ("left", "right")


class Subject(NamedTuple):
    """`member` or `member(parameter)`; either part may be a pattern."""

    member: str
    parameter: str | None = None

    def __str__(self) -> str:
        return self.member if self.parameter is None else f"{self.member}({self.parameter})"


class Entry(NamedTuple):
    rule: str
    subject: Subject
    reason: str | None = None
    when: str | None = None
    line: int | None = None


class Probe(NamedTuple):
    module: str
    processes: int = 1
    timeout: float = 10


class Pair(NamedTuple):
    left: str
    right: str
    allowlist: str | None = None
    line: int = 1  # where the allow-list names the pair
    labels: tuple[str, str] = SIDES
    checks: tuple[str, ...] = ("names", "signatures")
    direction: str = "both"
    async_side: str | None = None
    python: str | None = None
    path: tuple[str, ...] = ()
    ignore_stale: bool = False
    members: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # from the command line, which a suggested command has to repeat
    renames: tuple[tuple[Subject, Subject], ...] = ()
    probe: Probe | None = None
    entries: tuple[Entry, ...] = ()


def is_snapshot(target: str) -> bool:
    return target.lower().endswith(".json")


def parse_target(text: str) -> str:
    if is_snapshot(text) or all(part.isidentifier() for part in text.replace(":", ".", 1).split(".")):
        return text
    raise CheckError(f"{text!r} is not a target: write pkg.mod.Class, pkg.mod:Class, pkg.mod, or a snapshot's .json")


def parse_checks(text: str) -> tuple[str, ...]:
    asked = text.lower().replace("behavior", "behaviour").replace(",", " ").split()
    for word in asked:
        if word not in CHECKS:
            raise CheckError(f"unknown check {word!r}; the checks are {', '.join(CHECKS)}.{did_you_mean(word, CHECKS)}")
    if not asked:
        raise CheckError(f"name at least one check of {', '.join(CHECKS)}")
    return tuple(check for check in CHECKS if check in asked)
