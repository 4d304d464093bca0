from typing import Any

import click

from attrcheck import checker
from attrcheck.cli import checking, options
from attrcheck.model.report import Incomplete
from attrcheck.rules.catalogue import RULES


@click.command("diff", short_help="Compare twins, and set the differences against their allow-lists.")
@click.argument("arguments", metavar="[FILE_OR_FOLDER... | LEFT RIGHT...]", nargs=-1, type=click.Path())
@click.option("--allowlist", metavar="FILE", type=click.Path(), help="The allow-list for LEFT and RIGHT.")
@options.comparing
@click.option("--ignore-stale", is_flag=True, help="Stale entries do not fail the run.")
@click.option(
    "--member",
    "members",
    metavar="GLOB",
    multiple=True,
    help="Check only these members; in a package, also Class.member.",
)
@click.option(
    "--rule",
    "rules",
    metavar="NAME",
    type=click.Choice(list(RULES), case_sensitive=False),
    multiple=True,
    help="Keep only this rule's findings. `attrcheck explain` lists the rules.",
)
@options.reporting
def command(
    arguments: tuple[str, ...],
    allowlist: str | None,
    verbose: bool,
    **given: Any,
) -> None:
    """Compare twins. Exits with 0 if every finding is allowed, 1 if not, and 2 if a pair could not be checked.

    \b
    Examples:
      attrcheck diff                                every allow-list in allowlists/
      attrcheck diff allowlists/tensor.yaml -v
      attrcheck diff httpx.Client httpx.AsyncClient --async-side right
      attrcheck diff numpy.ndarray numpy.ma.MaskedArray dask.array.Array --format table
      attrcheck diff --checks names,signatures,behaviour --format html --output parity.html
    """
    if allowlist and len(arguments) != 2:
        raise click.UsageError("--allowlist goes with LEFT and RIGHT. To check an allow-list: attrcheck diff FILE")
    reports = options.reports(given)
    try:
        with options.settings(given) as settings:
            results = checking.check(arguments, allowlist, options.overrides(given), settings)
    except Incomplete as stop:
        checking.report(checker.keep_rules(stop.results, given["rules"]), reports, verbose)
        raise Incomplete(stop.code, []) from None
    checking.refuse_unmatched(given["members"], results)
    raise click.exceptions.Exit(checking.report(checker.keep_rules(results, given["rules"]), reports, verbose))
