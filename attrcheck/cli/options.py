"""Options that several commands share."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import click

from attrcheck import checker, formats
from attrcheck.checker import Settings
from attrcheck.cli import checking, destinations, output
from attrcheck.model.pair import (
    DIRECTIONS,
    MAX_EFFORT,
    MAX_PROCESSES,
    SIDES,
    Overrides,
    Pair,
    parse_checks,
    parse_target,
)
from attrcheck.model.report import PairResult

Function = TypeVar("Function", bound=Callable[..., Any])
_MAX_TIMEOUT = 1e6


def _all_of(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


importing = _all_of(
    click.option(
        "--python",
        metavar="PATH",
        type=click.Path(),
        help="The interpreter, or its venv, that has the targets. It needs no attrcheck.",
    ),
    click.option(
        "--path", metavar="DIR", type=click.Path(), multiple=True, help="Import from here too, as for a src/ layout."
    ),
    click.option(
        "--timeout",
        metavar="SECONDS",
        type=click.FloatRange(0, _MAX_TIMEOUT, min_open=True),
        default=Settings().timeout,
        show_default=True,
        help="For importing a pair's targets.",
    ),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
)
comparing = _all_of(
    click.option(
        "--checks",
        metavar="LIST",
        help="Any of names,signatures,types,behaviour. Default: the first two, and behaviour where there is a probe.",
    ),
    click.option(
        "--direction",
        type=click.Choice(DIRECTIONS, case_sensitive=False),
        help="left-to-right asks only that what works on the left works on the right.",
    ),
    click.option("--async-side", type=click.Choice(SIDES, case_sensitive=False), help="The asynchronous twin."),
    importing,
    click.option("--probe", metavar="MODULE", help="The probe for the behaviour check, which it turns on."),
    click.option("--processes", type=click.IntRange(1, MAX_PROCESSES), metavar="N", help="Run the probe as N ranks."),
    click.option(
        "--effort", type=click.IntRange(1, MAX_EFFORT), metavar="N", help="Try N times as many scenarios. Default: 1."
    ),
    click.option("--jobs", type=click.IntRange(1, MAX_PROCESSES), metavar="N", help="Probe N members at once."),
)
reporting = _all_of(
    click.option(
        "--format",
        "format_name",
        type=click.Choice(formats.FORMATS, case_sensitive=False),
        default="text",
        help="Default: text.",
    ),
    click.option("-o", "--output", "destination", metavar="FILE", type=click.Path(), help="Write the report here."),
    click.option(
        "--also",
        metavar="FORMAT=FILE",
        multiple=True,
        help="Write another report of the same run, as in html=parity.html.",
    ),
    click.option("-v", "--verbose", is_flag=True, help="Also list allowed findings, and what is uncompared."),
)
of_a_list = _all_of(
    click.option(
        "--targets", nargs=2, metavar="LEFT RIGHT", help="In place of the list's own, as `diff --allowlist` takes them."
    ),
    comparing,
)


def read_list(path: str, given: dict[str, Any]) -> Pair:
    """Read an allow-list as the options change it. Raises CheckError."""
    if not given["targets"]:
        return overrides(given).applied_to(checker.read_allowlist(path, not given["no_cache"]))
    from attrcheck.allowlist import read

    left, right = map(parse_target, given["targets"])
    return overrides(given).applied_to(read.read(path, (left, right)))


def check_lists(paths: Sequence[str], given: dict[str, Any], settings: Settings) -> list[PairResult]:
    if given["targets"]:
        return checker.check_pairs([read_list(path, given) for path in paths], settings)
    return checker.check_files(paths, overrides(given), settings)


def overrides(given: dict[str, Any]) -> Overrides:
    """Collect the options that were given."""
    given = {**given, "checks": None if given.get("checks") is None else parse_checks(given["checks"])}
    words = ["--checks", ",".join(given["checks"])] if given["checks"] else []
    for name in ("direction", "async_side", "python", "probe", "processes", "effort"):
        words += ["--" + name.replace("_", "-"), str(given[name])] if given.get(name) else []
    words += [word for folder in given.get("path", ()) for word in ("--path", folder)]
    given.update(options=tuple(words), module=given.get("probe"))

    def chosen(*names: str) -> tuple[tuple[str, Any], ...]:
        return tuple((name, given[name]) for name in names if given.get(name))

    return Overrides(
        chosen("checks", "direction", "async_side", "ignore_stale", "members"),
        chosen("python", "path", "options", "jobs"),
        chosen("module", "processes", "effort"),
    )


def reports(given: dict[str, Any]) -> list[tuple[str, str]]:
    """Return each format that is asked for, with its destination. Raises CheckError for one that cannot be written."""
    found = [
        (given["format_name"], given["destination"] or checking.STANDARD_OUTPUT),
        *map(_extra_report, given["also"]),
    ]
    destinations.check_reports(checking.files_among(found))
    return found


def _extra_report(given: str) -> tuple[str, str]:
    name, _, path = given.partition("=")
    if name.lower() not in formats.FORMATS or not path:
        raise click.UsageError(f"--also takes FORMAT=FILE, with one of the formats {', '.join(formats.FORMATS)}.")
    return name.lower(), path


@contextlib.contextmanager
def settings(given: dict[str, Any]) -> Iterator[Settings]:
    with output.progress() as progress:
        yield Settings(given["timeout"], not given["no_cache"], progress)
