import re
from typing import Any

import click

from attrcheck.allowlist import adopt, locations, subjects
from attrcheck.cli import options, output
from attrcheck.formats import scenarios
from attrcheck.formats.wording import count
from attrcheck.model.report import by_file

# What our own help and advice write where the reason goes.
_STAND_INS = ("TEXT", "REASON")


@click.command("allow", short_help="Allow today's findings, with a reason.")
@click.argument("location", metavar="FILE_OR_FOLDER", type=click.Path())
@click.argument("named", metavar="[SUBJECT]...", nargs=-1)
@click.option(
    "--reason", metavar="TEXT", help="Why the twins differ in this. A change to an allowed member needs none."
)
@click.option("--no-reason", is_flag=True, help="Write entries with no reason, as `init` does, unless one is given.")
@options.of_a_list
def command(location: str, named: tuple[str, ...], reason: str | None, no_reason: bool, **given: Any) -> None:
    """Add today's findings to an allow-list, or to each in a folder: those that a SUBJECT names, or all.

    A member that has changed since it was locked is allowed as it now is. A body that only raises (the
    `placeholder` rule) is allowed only by its own name, and with a reason.

    \b
    Examples:
      attrcheck allow allowlists/tensor.yaml backward "grad*" --reason "Only eager tensors carry gradients."
      attrcheck allow allowlists "*.__del__" --reason "A finaliser cannot await."
    """
    if reason is not None:
        reason = _real_reason(reason)
    try:
        wanted = [subjects.parse(each, with_class=True) for each in named]
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    paths = locations.find([location])
    with options.settings(given) as settings:
        checked = options.check_lists(paths, given, settings._replace(wanted=tuple(each.member for each in wanted)))
    if errors := [result.error for result in checked if result.error]:
        for failure in errors:
            output.error(failure)
        raise click.exceptions.Exit(2)
    files = by_file(checked)
    choices = adopt.choose(files, adopt.Request(wanted, reason, no_reason and not reason), location)
    new = [each for choice in choices for each in choice.taken if not each.finding.changed]
    if new and not reason and not no_reason:
        raise click.UsageError(
            f"Missing option '--reason': say why the twins differ in {new[0].subject}, or give --no-reason."
        )
    for path, results, (chosen, stubs) in zip(paths, files, choices, strict=True):
        adopt.allow(path, results, chosen, reason, scenarios.cause)
        output.say(f"{path}: allowed {count(len(chosen), 'finding')}" if chosen else f"{path}: nothing to allow")
        for each in chosen:
            output.say(f"  {each.subject} ({each.finding.rule}{', changed' * each.finding.changed})")
        for each in stubs:
            output.say(f"Not allowed: {each.subject} is a placeholder. Write its body, or name it and give a --reason.")
        if stale := results[-1].stale:
            output.say(f"It has {count(len(stale), 'stale entry', 'stale entries')}, which `attrcheck prune` removes.")


def _real_reason(reason: str) -> str:
    letters = re.sub(r"[\W_]", "", reason)
    if not letters or letters in _STAND_INS:
        raise click.UsageError("--reason must say in words why the twins differ. To record none, give --no-reason.")
    return reason.strip()
