import os
from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import adopt, handwritten, locations
from attrcheck.cli import options, output
from attrcheck.errors import CheckError
from attrcheck.formats import sentences
from attrcheck.formats.wording import count
from attrcheck.model.pair import Entry, Pair, parse_target
from attrcheck.model.report import PairResult
from attrcheck.rules.catalogue import STALE
from attrcheck.system import files


@click.command("init", short_help="Write a passing allow-list for a pair.")
@click.argument("left")
@click.argument("right")
@click.option("-o", "--output", "destination", metavar="FILE", required=True, type=click.Path(), help="Ends in .yaml.")
@click.option("--from", "test", metavar="TEST.py", type=click.Path(), help="A hand-written test. It is read, not run.")
@click.option("--left-list", metavar="NAME", help="Its variable with the names that only LEFT has.")
@click.option("--right-list", metavar="NAME", help="Its variable with the names that only RIGHT has.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@options.comparing
def command(left: str, right: str, destination: str, test: str | None, force: bool, **given: Any) -> None:
    """Write an allow-list that holds today's differences between LEFT and RIGHT, so that only new ones fail.

    \b
    Examples:
      attrcheck init pkg.Client pkg.AsyncClient --async-side right -o allowlists/client.yaml
      attrcheck init pkg.Tensor pkg.Value -o allowlists/tensor.yaml \\
          --from test_attrs.py --left-list EAGER_ONLY --right-list STATIC_ONLY
    """
    lists = {"only-left": given["left_list"], "only-right": given["right_list"]}
    if bool(test) != any(lists.values()):
        raise click.UsageError("--from goes with --left-list, --right-list, or both.")
    if not destination.lower().endswith(locations.SUFFIXES):
        raise CheckError(f"{destination}: an allow-list's name must end in .yaml or .yml")
    if os.path.lexists(destination) and not force:
        raise CheckError(f"{destination}: already exists. `attrcheck allow` adds to it, and --force replaces it")
    carried = tuple(
        Entry(rule, subject, f"Listed in {name} in {os.path.basename(test)}.")
        for rule, name in lists.items()
        if name and test
        for subject in handwritten.read_list(test, name)
    )
    pair = options.overrides(given).applied_to(Pair(parse_target(left), parse_target(right), entries=carried))
    with options.settings(given) as settings:
        result = checker.check_pair(pair, settings)
    files.replace(destination, adopt.new_text(result).encode())
    if test:
        _say_what_changed(result, test)
    differences = sum(finding.rule != STALE for finding in result.findings)
    output.say(f"Wrote {destination}: {count(differences, 'difference')} allowed. Check it with:")
    output.say(f"  attrcheck diff {destination}")


def _say_what_changed(result: PairResult, test: str) -> None:
    stale = [finding for finding in result.findings if finding.rule == STALE]
    new = [finding for finding in result.failing if finding.rule != STALE]
    output.say(f"Carried over {len(result.findings) - len(result.failing)} from {test}.")
    output.say(f"{len(stale)} stale, left out" + ":" * bool(stale))
    for finding in stale:
        output.say(f"  {sentences.message(result.pair, finding)}")
    output.say(f"{len(new)} new, allowed with no reason" + ":" * bool(new))
    for finding in new:
        output.say(f"  {finding.subject} ({finding.rule})")
