"""What to compare, and how to run the comparison."""

from typing import Any, NamedTuple

from attrcheck.errors import CheckError, did_you_mean
from attrcheck.patterns import matches

CHECKS = ("names", "signatures", "types", "behaviour")
DIRECTIONS = ("both", "left-to-right")
SIDES = ("left", "right")
MAX_EFFORT, MAX_PROCESSES = 100, 64


class Subject(NamedTuple):
    """`member` or `member(parameter)`; either part may be a pattern. In a package, `member` is `Class.member`."""

    member: str
    parameter: str | None = None

    def __str__(self) -> str:
        return self.member if self.parameter is None else f"{self.member}({self.parameter})"


class Rename(NamedTuple):
    old: Subject  # the left twin's spelling
    new: Subject


class TwinPattern(NamedTuple):
    """One line of `twins`: how the two classes of a pair are named."""

    left: str
    right: str


class Entry(NamedTuple):
    """One subject that an allow-list allows under one rule."""

    rule: str
    subject: Subject
    reason: str | None = None
    when: str | None = None
    line: int | None = None


class Probe(NamedTuple):
    module: str
    processes: int = 1
    timeout: float = 10
    effort: int = 1
    unsupported: tuple[str, ...] = ()  # the exceptions with which a partial twin refuses a call
    unsupported_line: int = 1


class Runtime(NamedTuple):
    """How to import and probe a pair's targets."""

    python: str | None = None
    path: tuple[str, ...] = ()
    probe: Probe | None = None
    jobs: int | None = None
    options: tuple[str, ...] = ()  # from the command line, which a suggested command has to repeat


class Pair(NamedTuple):
    """Two targets, what to compare of them, and their allowed differences.

    A whole package has `patterns` and no targets. Each pair that is found in it is a copy with targets and a `prefix`.
    """

    left: str
    right: str
    allowlist: str | None = None
    line: int = 1  # where the allow-list names the pair
    labels: tuple[str, str] = SIDES
    checks: tuple[str, ...] = ("names", "signatures")
    direction: str = "both"
    async_side: str | None = None
    ignore_stale: bool = False
    members: tuple[str, ...] = ()
    listed_members: tuple[str, ...] = ()  # the allow-list's own `members`, which `--member` can only narrow
    members_line: int = 1
    renames: tuple[Rename, ...] = ()
    entries: tuple[Entry, ...] = ()
    runtime: Runtime = Runtime()
    patterns: tuple[TwinPattern, ...] = ()
    exclude: tuple[str, ...] = ()
    prefix: str = ""  # the left class, with as much of its module as tells it from the package's other left twins
    listed_checks: tuple[str, ...] = ()  # those that the allow-list asks for, whatever the options say
    has_chosen_checks: bool = False  # `checks` or `--checks` has named them
    has_emptied_probe: bool = False  # the allow-list has entries for behaviour, and nothing under `behaviour`

    @property
    def targets(self) -> tuple[str, str]:
        return self.left, self.right

    @property
    def is_package(self) -> bool:
        return bool(self.patterns) and not self.prefix

    def selects(self, member: str) -> bool:
        """Whether `--member`, or else the allow-list's `members`, leaves it in."""
        return not self.members or any(matches(pattern, member) for pattern in self.members)

    def qualified(self, subject: Subject) -> Subject:
        """Return a finding's subject as this pair's allow-list spells it."""
        return Subject(f"{self.prefix}.{subject.member}", subject.parameter) if self.prefix else subject


class Overrides(NamedTuple):
    """Command-line options that take the place of an allow-list's keys, by the name of the field that each sets."""

    pair: tuple[tuple[str, Any], ...] = ()
    runtime: tuple[tuple[str, Any], ...] = ()
    probe: tuple[tuple[str, Any], ...] = ()

    def applied_to(self, pair: Pair) -> Pair:
        runtime, probe = pair.runtime._replace(**dict(self.runtime)), dict(self.probe)
        if runtime.probe or "module" in probe:
            runtime = runtime._replace(probe=(runtime.probe or Probe(""))._replace(**probe))
        # Naming a probe asks for its check, unless the checks are given too.
        if "module" in probe and "behaviour" not in pair.checks:
            pair = pair._replace(checks=(*pair.checks, "behaviour"))
        has_chosen_checks = pair.has_chosen_checks or "checks" in dict(self.pair)
        return pair._replace(**dict(self.pair), runtime=runtime, has_chosen_checks=has_chosen_checks)


def default_checks(runtime: Runtime) -> tuple[str, ...]:
    """Return the checks of an allow-list that has no `checks`."""
    return ("names", "signatures", *["behaviour"] * bool(runtime.probe))


def is_snapshot(target: str) -> bool:
    return target.lower().endswith(".json")


def parse_target(text: str) -> str:
    """Return the text if it is spelt like a target. Raises CheckError."""
    if is_snapshot(text) or all(part.isidentifier() for part in text.replace(":", ".", 1).split(".")):
        return text
    raise CheckError(f"{text!r} is not a target: write pkg.mod.Class, pkg.mod:Class, pkg.mod, or a snapshot's .json")


def parse_checks(text: str) -> tuple[str, ...]:
    """Return the checks that the text lists, in the order in which they run. Raises CheckError."""
    asked = text.lower().replace("behavior", "behaviour").replace(",", " ").split()
    for word in asked:
        if word not in CHECKS:
            raise CheckError(f"unknown check {word!r}; the checks are {', '.join(CHECKS)}.{did_you_mean(word, CHECKS)}")
    if not asked:
        raise CheckError(f"name at least one check of {', '.join(CHECKS)}")
    return tuple(check for check in CHECKS if check in asked)
