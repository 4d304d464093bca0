from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import adopt, locations
from attrcheck.cli import options, output
from attrcheck.errors import CheckError
from attrcheck.formats.wording import count
from attrcheck.model.report import PairResult, by_file


@click.command("lock", short_help="Record how each allowed member differs.")
@click.argument("given_paths", metavar="[FILE]...", nargs=-1, type=click.Path())
@options.of_a_list
def command(given_paths: tuple[str, ...], **given: Any) -> None:
    """Write x.lock beside each x.yaml, for what its entries allow today. With no FILE, for all in allowlists/.

    From then on, a member that differs in another way fails the run. Lines of checks that do not run, and of entries
    whose `when` does not hold here, are kept.

    \b
    Example:
      attrcheck lock --checks names,signatures,behaviour
    """
    paths = locations.find(given_paths)
    with options.settings(given) as settings:
        results = options.check_lists(paths, given, settings._replace(salvages_locks=True))
    written = [_lock(path, each) for path, each in zip(paths, by_file(results), strict=True)]
    raise click.exceptions.Exit(0 if all(written) else 2)


def _lock(path: str, results: list[PairResult]) -> bool:
    try:
        checker.raise_first_error(results)
        adopt.lock(path, results)
    except CheckError as error:
        output.error(str(error))
        return False
    found = adopt.differences(results)
    changed = [each for each in found if each.finding.changed]
    failing = [each for each in found if not each.finding.allowed and not each.finding.changed]
    output.say(f"{locations.lock_of(path)}: locked {count(len(found) - len(failing), 'difference')}")
    for each in changed:
        output.say(f"  {each.subject} ({each.finding.rule}) had changed, and is now allowed as it is")
    if failing:
        output.say(f"No entry allows {count(len(failing), 'more finding')}, which `attrcheck diff` shows:")
    for each in failing:
        output.say(f"  {each.subject} ({each.finding.rule})")
    return True
