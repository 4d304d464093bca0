from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import adopt, locations
from attrcheck.cli import options, output
from attrcheck.errors import CheckError
from attrcheck.formats.wording import count
from attrcheck.model.report import PairResult, by_file


@click.command("prune", short_help="Remove stale entries from allow-lists.")
@click.argument("given_paths", metavar="[FILE]...", nargs=-1, type=click.Path())
@options.of_a_list
def command(given_paths: tuple[str, ...], **given: Any) -> None:
    """Remove the entries that match no finding. With no FILE, from every allow-list in allowlists/.

    Entries of checks that do not run, and those whose `when` does not hold here, are left alone.

    \b
    Example:
      attrcheck prune --checks names,signatures,behaviour
    """
    paths = locations.find(given_paths)
    with options.settings(given) as settings:
        results = options.check_lists(paths, given, settings)
    pruned = [_prune(path, each) for path, each in zip(paths, by_file(results), strict=True)]
    raise click.exceptions.Exit(0 if all(pruned) else 2)


def _prune(path: str, results: list[PairResult]) -> bool:
    try:
        checker.raise_first_error(results)
        removed = adopt.prune(path, results)
    except CheckError as error:
        output.error(str(error))
        return False
    output.say(
        f"{path}: removed {count(len(removed), 'stale entry', 'stale entries')}"
        if removed
        else f"{path}: nothing stale"
    )
    for entry in removed:
        output.say(f"  {entry.subject} ({entry.rule})")
    return True
