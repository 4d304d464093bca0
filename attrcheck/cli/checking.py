"""What `attrcheck diff` does once its options are read."""

import os
from collections.abc import Sequence

from attrcheck import checker, formats
from attrcheck.allowlist import locations
from attrcheck.allowlist.lock import file as lock_file
from attrcheck.cli import output
from attrcheck.errors import CheckError
from attrcheck.formats import text
from attrcheck.model.pair import Overrides, Pair, parse_target
from attrcheck.model.report import PairResult
from attrcheck.system import files

STANDARD_OUTPUT = "-"


def with_defaults(arguments: Sequence[str]) -> int:
    with output.progress() as progress:
        results = check(arguments, None, Overrides(), checker.Settings(progress=progress))
    return report(results, [("text", STANDARD_OUTPUT)], verbose=False)


def check(
    arguments: Sequence[str], allowlist: str | None, overrides: Overrides, settings: checker.Settings
) -> list[PairResult]:
    if not allowlist and not _are_targets(arguments):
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


def report(results: list[PairResult], reports: Sequence[tuple[str, str]], verbose: bool) -> int:
    """Writes each format to its destination, and returns the exit code."""
    for result in results:
        if result.error:
            output.error(result.error)
    for name, destination in reports:
        if destination != STANDARD_OUTPUT:
            _refuse_to_overwrite_input(destination, results)
            files.replace(destination, formats.render(name, results, verbose).encode(errors="backslashreplace"))
        elif name == "text" and output.wants_colour():
            output.write(text.render_in_colour(results, verbose))
        else:
            output.write(formats.render(name, results, verbose))
    return max(2 if result.error else int(not result.ok) for result in results)


def _are_targets(arguments: Sequence[str]) -> bool:
    if any(argument.lower().endswith(locations.SUFFIXES) for argument in arguments):
        return False
    # A package's folder has the name of a module target.
    folders = [each for each in arguments if os.path.isdir(each) and not os.path.exists(f"{each}/__init__.py")]
    if len(arguments) >= 2 and not any(
        name.endswith(locations.SUFFIXES) for each in folders for name in os.listdir(each)
    ):
        return True
    if unknown := [argument for argument in arguments if not os.path.exists(argument)]:
        raise CheckError(
            f"{unknown[0]}: no such file or folder. To compare targets, give two: attrcheck diff LEFT RIGHT"
        )
    return False


def _refuse_to_overwrite_input(destination: str, results: list[PairResult]) -> None:
    paths = [path for result in results for path in (*result.pair.targets, result.pair.allowlist)]
    paths += [lock_file.path_of(result.pair.allowlist) for result in results if result.pair.allowlist]
    paths += [surface.file for result in results if result.twins for surface in (result.twins.left, result.twins.right)]
    inputs = {os.path.realpath(path) for path in paths if path and os.path.isfile(path)}
    if os.path.realpath(destination) in inputs:
        raise CheckError(f"{destination}: is an input of this run, and the report would overwrite it")
