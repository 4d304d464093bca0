from typing import Any

import click

from attrcheck.cli import destinations, options, output
from attrcheck.errors import CheckError
from attrcheck.formats.wording import count
from attrcheck.model.pair import Runtime, is_snapshot, parse_target
from attrcheck.surfaces import importing, snapshot
from attrcheck.system import files, interpreter


@click.command("snapshot", short_help="Save a target's surface, to compare releases or environments.")
@click.argument("target")
@click.option("-o", "--output", "destination", metavar="FILE", required=True, type=click.Path(), help="Ends in .json.")
@options.importing
def command(target: str, destination: str, **given: Any) -> None:
    """Save TARGET's members, signatures and types. The file can stand wherever a target does.

    \b
    Example:
      attrcheck snapshot pkg.Tensor --python .venv-old -o tensor-1.0.json
      attrcheck diff tensor-1.0.json pkg.Tensor --direction left-to-right
    """
    if is_snapshot(parse_target(target)):
        raise CheckError(f"{target} is a snapshot already. For a module named json, write pkg:json")
    if not is_snapshot(destination):
        raise CheckError(f"{destination}: a snapshot's name must end in .json, which is how it is told from a module")
    destinations.check_snapshot(destination)
    python = interpreter.for_runtime(Runtime(given["python"], given["path"]))
    with options.settings(given) as settings:
        settings.progress(f"Importing {target}", 0, None)
        reply = importing.describe_for_snapshot(python, target, settings.timeout)
    files.replace(destination, snapshot.render(target, reply["surface"], reply["versions"], reply["roots"]).encode())
    output.say(f"Wrote {destination}: {count(len(reply['surface']['members']), 'member')} of {target}.")
