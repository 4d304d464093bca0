"""What `attrcheck diff` does once its options are read."""

import contextlib
from collections.abc import Iterator, Sequence

from attrcheck import checker, formats
from attrcheck.allowlist import locations
from attrcheck.cli import destinations, output
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.formats import text
from attrcheck.model.pair import Overrides, Pair, is_snapshot, parse_target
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
    return checker.check_pairs([_repeating_targets(overrides.applied_to(pair)) for pair in pairs], settings)


def _repeating_targets(pair: Pair) -> Pair:
    """Where the allow-list names other targets, or none, a suggested command has to repeat those given."""
    if not pair.allowlist:
        return pair
    with contextlib.suppress(CheckError):
        if checker.read_allowlist(pair.allowlist, use_cache=False).targets == pair.targets:
            return pair
    return pair._replace(runtime=pair.runtime._replace(options=(*pair.runtime.options, "--targets", *pair.targets)))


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
    yield from result.probed  # Two modules have no `__init__`, though what `wrap` gets wrong goes under that name.
    if twins := result.twins:
        names = [*twins.only_left, *twins.only_right, *(name for each in twins.shared.values() for name in each.names)]
        holders = endings(result.pair.left) if result.pair.prefix else []
        yield from (*names, *(f"{holder}.{name}" for holder in holders for name in names))
    for cls in (finding.fact.values[0] for finding in result.findings if finding.rule == "unpaired"):
        yield from (*endings(cls), *(f"{ending}.*" for ending in endings(cls)))


def report(
    results: list[PairResult], reports: Sequence[tuple[str, str]], verbose: bool, inputs: Sequence[str] = ()
) -> int:
    """Writes each format to its destination, and returns the exit code."""
    say_errors(results)
    for path in files_among(reports):
        destinations.refuse_inputs(path, [*inputs, *_inputs(results)], "report")
    for name, destination in reports:
        if destination != STANDARD_OUTPUT:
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


def files_among(reports: Sequence[tuple[str, str]]) -> list[str]:
    return [destination for _, destination in reports if destination != STANDARD_OUTPUT]


def _inputs(results: list[PairResult]) -> Iterator[str | None]:
    for result in results:
        yield from filter(is_snapshot, result.pair.targets)
        if allowlist := result.pair.allowlist:
            yield from (allowlist, locations.lock_of(allowlist))
        if result.twins:
            yield from (result.twins.left.file, result.twins.right.file)
