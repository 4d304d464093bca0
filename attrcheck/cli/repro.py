import os
import shlex
from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import locations
from attrcheck.behaviour.script import write
from attrcheck.cli import options, output
from attrcheck.errors import CheckError
from attrcheck.formats import scenarios, sentences
from attrcheck.system import files


@click.command("repro", short_help="Write a script that shows how a member's behaviour differs.")
@click.argument("path", metavar="FILE", type=click.Path())
@click.argument("member")
@click.option("-o", "--output", "destination", metavar="SCRIPT", type=click.Path(), help="Default: standard output.")
@options.comparing
def command(path: str, member: str, destination: str | None, **given: Any) -> None:
    """Write a script for a bug report. It needs no attrcheck, prints both outcomes, and exits 1 while they differ.

    \b
    Example:
      attrcheck repro allowlists/torch-dtensor.yaml item -o item.py
    """
    with options.settings(given) as settings:
        pair = options.overrides(given).applied_to(checker.read_allowlist(path, settings.use_cache))
        evidence, findings = checker.examine(pair, member, settings)
    if not findings:
        doubt = evidence.observation.doubt
        why = f"is uncompared: {sentences.predicate(doubt, pair.labels)}" if doubt else "agrees in every scenario"
        raise CheckError(f"{path}: {member} {why}. There is no difference to show")
    titles = {each: scenarios.heading(each) for finding in findings for each in finding.differences}
    text = write.script(evidence, titles, destination)
    if not destination or destination == "-":
        output.write(text)
        return
    inputs = (path, locations.lock_of(path), evidence.outline.file, evidence.twins.left.file, evidence.twins.right.file)
    if os.path.realpath(destination) in {os.path.realpath(each) for each in inputs if each}:
        raise CheckError(f"{destination}: is an input of this run, and the script would overwrite it")
    files.replace(destination, text.encode())
    output.say(f"Wrote {destination}. Run it with:")
    output.say(f"  python {shlex.quote(destination)}")
