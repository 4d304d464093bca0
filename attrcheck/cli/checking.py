"""What `attrcheck diff` does once its options are read."""

import os
from collections.abc import Iterator, Sequence

from attrcheck import checker, formats
from attrcheck.allowlist import locations
from attrcheck.cli import output
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.formats import text
from attrcheck.model.pair import Overrides, Pair, parse_target
from attrcheck.model.report import PairResult
from attrcheck.patterns import endings, matches
from attrcheck.system import files

STANDARD_OUTPUT = "-"


def check(
    arguments: Sequence[str], allowlist: str | None, overrides: Overrides, settings: checker.Settings
) -> list[PairResult]:
    settings = settings._replace(may_lock=False)
    if not allowlist and not locations.are_targets(arguments):
        return checker.check_files(locations.find(arguments), overrides, settings)
    from attrcheck.allowlist import read

    left, *rights = map(parse_target, arguments)
    if rights[1:] and "module" in dict(overrides.probe):
        raise CheckError("a probe serves one pair. For several twins, give each an allow-list that names its probe")
    try:
        pairs = [
            read.read(allowlist, (left, each)) if allowlist else Pair(left, each) for each in dict.fromkeys(rights)
        ]
    except CheckError as error:
        return [PairResult(Pair(left, rights[0], allowlist), str(error))]
    return checker.check_pairs(list(map(overrides.applied_to, pairs)), settings)


def refuse_unmatched(patterns: Sequence[str], results: Sequence[PairResult]) -> None:
    """Raises CheckError for a `--member` that matches nothing in the whole run, which would pass unseen."""
    if not patterns or any(result.error for result in results):
        return
    known = {name for result in results for name in _selectable(result)}
    for pattern in patterns:
        if not any(matches(pattern, name) for name in known):
            surfaces = (each for result in results if result.twins for each in (result.twins.left, result.twins.right))
            names = {name for surface in surfaces for name in surface.members}
            hint = " The comparison leaves that name out." if pattern in names else did_you_mean(pattern, names)
            raise CheckError(f"--member {pattern} matches no member, so nothing of it was checked.{hint}")


def _selectable(result: PairResult) -> Iterator[str]:
    """Yield each way in which `--member` can name what the result judged."""
    if twins := result.twins:
        names = [*twins.only_left, *twins.only_right, *(name for each in twins.shared.values() for name in each.names)]
        holders = endings(result.pair.left) if result.pair.prefix else []
        yield from (*names, *(f"{holder}.{name}" for holder in holders for name in names))
    for cls in (finding.fact.values[0] for finding in result.findings if finding.rule == "unpaired"):
        yield from (*endings(cls), *(f"{ending}.*" for ending in endings(cls)))


def report(results: list[PairResult], reports: Sequence[tuple[str, str]], verbose: bool) -> int:
    """Writes each format to its destination, and returns the exit code."""
    say_errors(results)
    for name, destination in reports:
        if destination != STANDARD_OUTPUT:
            _refuse_to_overwrite_input(destination, results)
            files.replace(destination, formats.render(name, results, verbose).encode(errors="backslashreplace"))
        else:
            output.write(shown(name, results, verbose))
    return exit_code(results)


def say_errors(results: list[PairResult]) -> None:
    for result in results:
        if result.error:
            output.error(result.error)


def shown(name: str, results: list[PairResult], verbose: bool) -> str:
    """The report as it goes to standard output."""
    if name == "text" and output.wants_colour():
        return text.render_in_colour(results, verbose)
    return formats.render(name, results, verbose)


def exit_code(results: list[PairResult]) -> int:
    return max(2 if result.error else int(not result.ok) for result in results)


def _refuse_to_overwrite_input(destination: str, results: list[PairResult]) -> None:
    paths = [path for result in results for path in (*result.pair.targets, result.pair.allowlist)]
    paths += [locations.lock_of(result.pair.allowlist) for result in results if result.pair.allowlist]
    paths += [surface.file for result in results if result.twins for surface in (result.twins.left, result.twins.right)]
    inputs = {os.path.realpath(path) for path in paths if path and os.path.isfile(path)}
    if os.path.realpath(destination) in inputs:
        raise CheckError(f"{destination}: is an input of this run, and the report would overwrite it")
