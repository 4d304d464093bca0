import os
from typing import Any

import click

from attrcheck import checker, files, formats
from attrcheck.allowlist import read
from attrcheck.cli import options, output
from attrcheck.errors import CheckError
from attrcheck.formats import text
from attrcheck.pair import Pair, parse_target
from attrcheck.report import PairResult


@click.command("diff", short_help="Compare twins, and set the differences against their allow-lists.")
@click.argument("arguments", metavar="[FILE_OR_FOLDER... | LEFT RIGHT]", nargs=-1, type=click.Path())
@click.option("--allowlist", metavar="FILE", type=click.Path(), help="The allow-list for LEFT and RIGHT.")
@options.comparing
@click.option("--ignore-stale", is_flag=True, help="Stale entries do not fail the run.")
@click.option("--member", "members", metavar="GLOB", multiple=True, help="Check only these members.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(formats.FORMATS, case_sensitive=False),
    default="text",
    help="Default: text.",
)
@click.option("-o", "--output", "destination", metavar="FILE", type=click.Path(), help="Write the report here.")
@click.option(
    "--also", metavar="FORMAT=FILE", multiple=True, help="Write another report of the same run, as in html=parity.html."
)
@click.option("-v", "--verbose", is_flag=True, help="Also list allowed findings, and what is uncompared.")
def command(
    arguments: tuple[str, ...],
    allowlist: str | None,
    format_name: str,
    destination: str | None,
    verbose: bool,
    **given: Any,
) -> None:
    """Compare twins. Exits with 0 if every finding is allowed, 1 if not, and 2 if a pair could not be checked.

    \b
    Examples:
      attrcheck diff                                every allow-list in allowlists/
      attrcheck diff allowlists/tensor.yaml -v
      attrcheck diff httpx.Client httpx.AsyncClient --async-side right
      attrcheck diff --checks names,signatures,behaviour --format html --output parity.html
    """
    overrides = options.overrides(given)
    reports = [_extra_report(each) for each in given["also"]]
    with options.settings(given) as settings:
        if allowlist or _are_targets(arguments):
            results = _check_targets(arguments, allowlist, overrides, settings)
        else:
            results = checker.check_files(read.find(arguments), overrides, settings)
    for result in results:
        if result.error:
            output.error(result.error)
    if given["members"] and not any(result.error or (result.twins and any(result.twins.sizes)) for result in results):
        output.note(f"note: no member matches --member {' '.join(given['members'])}")
    if destination and destination != "-":
        reports.append((format_name, destination))
    elif format_name == "text" and output.wants_colour():
        output.write(text.render_in_colour(results, verbose))
    else:
        output.write(formats.render(format_name, results, verbose))
    for name, path in reports:
        _refuse_to_overwrite_input(path, results)
        files.replace(path, formats.render(name, results, verbose).encode(errors="backslashreplace"))
    raise click.exceptions.Exit(max(2 if result.error else int(not result.ok) for result in results))


def _extra_report(given: str) -> tuple[str, str]:
    name, _, path = given.partition("=")
    if name.lower() not in formats.FORMATS or not path:
        raise click.UsageError(f"--also takes FORMAT=FILE, with one of the formats {', '.join(formats.FORMATS)}.")
    return name.lower(), path


def _are_targets(arguments: tuple[str, ...]) -> bool:
    if any(argument.lower().endswith(read.SUFFIXES) for argument in arguments):
        return False
    # A package's folder has the name of a module target.
    folders = [each for each in arguments if os.path.isdir(each) and not os.path.exists(f"{each}/__init__.py")]
    if len(arguments) == 2:
        return len(folders) < 2
    if unknown := [argument for argument in arguments if not os.path.exists(argument)]:
        raise CheckError(
            f"{unknown[0]}: no such file or folder. To compare targets, give two: attrcheck diff LEFT RIGHT"
        )
    return False


def _check_targets(
    arguments: tuple[str, ...], allowlist: str | None, overrides: dict[str, Any], settings: checker.Settings
) -> list[PairResult]:
    if len(arguments) != 2:
        raise click.UsageError("--allowlist goes with LEFT and RIGHT. To check an allow-list: attrcheck diff FILE")
    targets = parse_target(arguments[0]), parse_target(arguments[1])
    try:
        pair = read.read(allowlist, targets) if allowlist else Pair(*targets)
    except CheckError as error:
        return [PairResult(Pair(*targets, allowlist), str(error))]
    return checker.check_pairs([pair._replace(**overrides)], settings)


def _refuse_to_overwrite_input(destination: str, results: list[PairResult]) -> None:
    inputs = {os.path.realpath(path) for result in results for path in result.pair[:3] if path and os.path.isfile(path)}
    if os.path.realpath(destination) in inputs:
        raise CheckError(f"{destination}: is an input of this run, and the report would overwrite it")
