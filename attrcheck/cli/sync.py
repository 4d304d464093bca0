from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import read
from attrcheck.cli import options, output
from attrcheck.errors import CheckError
from attrcheck.formats.wording import printable, printable_lines
from attrcheck.model.pair import Pair
from attrcheck.scaffold import plan
from attrcheck.scaffold.source import MAX_BYTES, Source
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
    pair = options.overrides(given).applied_to(read.read(file))
    # The types say which classes in an annotation are the other twin's own.
    pair = pair._replace(checks=("names", "types"))
    with options.settings(given) as settings:
        scaffolds = plan.scaffolds(checker.check_file(pair, settings))
        if write and scaffolds.sources:
            _write_if_it_works(scaffolds, pair, settings)
    for source in scaffolds.sources:
        if write:
            output.say(f"{files.relative(source.path)}: added {', '.join(source.added)}")
        else:
            output.write_bytes(source.patch())
    for why, code in scaffolds.unplaced:
        output.write(printable_lines(f"# {printable(why)}\n{code}").rstrip() + "\n")
    if not scaffolds.sources and not scaffolds.unplaced:
        output.note("Nothing to scaffold: no member is missing that is not allowed.")


def _write_if_it_works(scaffolds: plan.Scaffolds, pair: Pair, settings: checker.Settings) -> None:
    """Write all the sources, and take them back unless the twins then import with their new members."""
    written = []
    try:
        for source in scaffolds.sources:
            if not _holds(source, source.original):
                raise CheckError(f"{files.relative(source.path)} was edited meanwhile. Run `sync` again")
            written.append(source)
            files.replace(source.path, source.edited)
        _verify(scaffolds, pair, settings)
    except BaseException as error:
        kept = [files.relative(source.path) for source in written if not _take_back(source)]
        said = f"the scaffolds stay in what was edited meanwhile ({', '.join(kept)})" if kept else "nothing was changed"
        if isinstance(error, CheckError):
            raise CheckError(f"{said}: {error}") from None
        if kept:
            output.note(f"Interrupted; {said}.")
        raise


def _verify(scaffolds: plan.Scaffolds, pair: Pair, settings: checker.Settings) -> None:
    try:
        results = checker.check_file(pair._replace(checks=("names",)), settings)
    except CheckError as error:
        raise CheckError(f"with the scaffolds in place, {error}") from None
    for result in results:
        for finding in result.failing:
            if (result.pair.left, finding.rule, finding.member) in scaffolds.placed:
                raise CheckError(
                    f"{finding.member} was still missing with its scaffold in place, as when a class is defined twice. "
                    "Without --write, `sync` prints the code to add by hand"
                )


def _take_back(source: Source) -> bool:
    """Return whether the file is as it was. One that someone has edited since is left alone."""
    if _holds(source, source.edited):
        files.replace(source.path, source.original)
    return _holds(source, source.original)


def _holds(source: Source, content: bytes) -> bool:
    try:
        return files.read(source.path, MAX_BYTES) == content
    except CheckError:
        return False
