from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import read
from attrcheck.cli import options, output
from attrcheck.errors import CheckError
from attrcheck.formats.wording import printable, printable_lines
from attrcheck.model.pair import Pair
from attrcheck.scaffold import plan
from attrcheck.system import files


@click.command("sync", short_help="Scaffold missing members in the twins' source.")
@click.argument("file", type=click.Path())
@click.option("--write", is_flag=True, help="Change the source files, instead of printing a patch.")
@options.comparing
def command(file: str, write: bool, **given: Any) -> None:
    """Scaffold each member that one twin lacks and the allow-list FILE does not excuse.

    Each body raises NotImplementedError, which the `placeholder` rule reports until someone writes it.

    \b
    Examples:
      attrcheck sync allowlists/tensor.yaml
      attrcheck sync allowlists/tensor.yaml --write
    """
    pair = options.overrides(given).applied_to(read.read(file))._replace(checks=("names", "signatures"))
    with options.settings(given) as settings:
        scaffolds = plan.scaffolds(checker.check_pair(pair, settings))
        if write and scaffolds.sources:
            _write_if_it_imports(scaffolds, pair, settings)
    for source in scaffolds.sources:
        if write:
            output.say(f"{files.relative(source.path)}: added {', '.join(source.added)}")
        else:
            output.write_bytes(source.patch())
    for why, code in scaffolds.unplaced:
        output.write(printable_lines(f"# {printable(why)}\n{code}").rstrip() + "\n")
    if not scaffolds.sources and not scaffolds.unplaced:
        output.note("Nothing to scaffold: no member is missing that is not allowed.")


def _write_if_it_imports(scaffolds: plan.Scaffolds, pair: Pair, settings: checker.Settings) -> None:
    written = []
    try:
        for source in scaffolds.sources:
            files.replace(source.path, source.encoded())
            written.append(source)
        checker.check_pair(pair, settings)
    except BaseException as error:
        for source in written:
            files.replace(source.path, source.original)
        if isinstance(error, CheckError):
            raise CheckError(f"nothing was changed, because with the scaffolds in place: {error}") from None
        raise
