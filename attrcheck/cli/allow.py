from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import adopt, read, subjects
from attrcheck.cli import options, output
from attrcheck.formats.wording import count


@click.command("allow", short_help="Allow today's findings, with a reason.")
@click.argument("file", type=click.Path())
@click.argument("named", metavar="[SUBJECT]...", nargs=-1)
@click.option("--reason", metavar="TEXT", required=True, help="Why the twins differ in this.")
@options.comparing
def command(file: str, named: tuple[str, ...], reason: str, **given: Any) -> None:
    """Add today's findings to the allow-list FILE: those that a SUBJECT names, or all.

    \b
    Example:
      attrcheck allow allowlists/tensor.yaml backward "grad*" --reason "Only eager tensors carry gradients."
    """
    if not reason.strip():
        raise click.UsageError("--reason must say why the twins differ.")
    try:
        wanted = [subjects.parse(each) for each in named]
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    with options.settings(given) as settings:
        result = checker.check_pair(options.overrides(given).applied_to(read.read(file)), settings)
    allowed = adopt.allow(file, result, wanted, reason.strip())
    output.say(f"{file}: allowed {count(len(allowed), 'finding')}" if allowed else f"{file}: nothing to allow")
    for finding in allowed:
        output.say(f"  {finding.subject} ({finding.rule})")
    if result.stale:
        output.say(
            f"It has {count(len(result.stale), 'stale entry', 'stale entries')}, which `attrcheck prune` removes."
        )
