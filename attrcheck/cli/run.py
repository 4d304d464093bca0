import os
from typing import Any

import click

from attrcheck import programs
from attrcheck.cli import checking, options
from attrcheck.errors import CheckError


@click.command(
    "run",
    short_help="Name the lines of a program that would break on the other twin.",
    context_settings={"allow_interspersed_args": False, "ignore_unknown_options": True},
)
@click.option("--as", "twin", metavar="TWIN", required=True, help=f"{', '.join(programs.TWINS)}, or an allow-list.")
@options.importing
@options.reporting
@click.argument("program", metavar="SCRIPT | -m MODULE [ARGUMENTS]...", nargs=-1, type=click.UNPROCESSED)
def command(twin: str, program: tuple[str, ...], **given: Any) -> None:
    """Run a PyTorch or Paddle program once, and make each of its distinct calls on both twins.

    Exits with 0 if no line differs, 1 if one does, and 2 if the program itself fails. Options go before the script.

    \b
    Examples:
      attrcheck run --as dtensor train.py --steps 1
      attrcheck run --as allowlists/mine.yaml -m pytest tests/
    """
    if not program or program == ("-m",):
        raise click.UsageError("Name the program: a script, or -m and a module.")
    if program[0] != "-m" and program[0].startswith("-"):
        raise click.NoSuchOption(program[0])
    if program[0] != "-m" and not os.path.exists(program[0]):
        raise CheckError(f"{program[0]}: there is no such script")
    reports = options.reports(given)
    with options.settings(given) as settings:
        pair = options.overrides(given).applied_to(programs.pair_for(twin, settings))
        result = programs.check(pair, program, settings)
    raise click.exceptions.Exit(checking.report([result], reports, given["verbose"], inputs=program[:1]))
