from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import adopt, locations, subjects
from attrcheck.cli import options, output
from attrcheck.formats import scenarios
from attrcheck.formats.wording import count
from attrcheck.model.report import by_file


@click.command("allow", short_help="Allow today's findings, with a reason.")
@click.argument("location", metavar="FILE_OR_FOLDER", type=click.Path())
@click.argument("named", metavar="[SUBJECT]...", nargs=-1)
@click.option(
    "--reason", metavar="TEXT", help="Why the twins differ in this. A change to an allowed member needs none."
)
@options.comparing
def command(location: str, named: tuple[str, ...], reason: str | None, **given: Any) -> None:
    """Add today's findings to an allow-list, or to each in a folder: those that a SUBJECT names, or all.

    A member that has changed since it was locked is allowed as it now is.

    \b
    Examples:
      attrcheck allow allowlists/tensor.yaml backward "grad*" --reason "Only eager tensors carry gradients."
      attrcheck allow allowlists "*.__del__" --reason "A finaliser cannot await."
    """
    if reason is not None and not (reason := reason.strip()):
        raise click.UsageError("--reason must say why the twins differ.")
    try:
        wanted = [subjects.parse(each, with_class=True) for each in named]
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    paths = locations.find([location])
    with options.settings(given) as settings:
        checked = checker.check_files(paths, options.overrides(given), settings)
    if errors := [result.error for result in checked if result.error]:
        for failure in errors:
            output.error(failure)
        raise click.exceptions.Exit(2)
    files = by_file(checked)
    choices = adopt.choose(files, wanted, location)
    if not reason and (new := [each for chosen in choices for each in chosen if not each.finding.changed]):
        raise click.UsageError(f"Missing option '--reason': say why the twins differ in {new[0].subject}.")
    for path, results, chosen in zip(paths, files, choices, strict=True):
        adopt.allow(path, results, chosen, reason, scenarios.cause)
        output.say(f"{path}: allowed {count(len(chosen), 'finding')}" if chosen else f"{path}: nothing to allow")
        for each in chosen:
            output.say(f"  {each.subject} ({each.finding.rule}{', changed' * each.finding.changed})")
        if stale := results[-1].stale:
            output.say(f"It has {count(len(stale), 'stale entry', 'stale entries')}, which `attrcheck prune` removes.")
