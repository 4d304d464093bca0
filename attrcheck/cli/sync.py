from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import locations
from attrcheck.cli import options, output
from attrcheck.errors import CheckError
from attrcheck.formats.escaping import printable, printable_lines
from attrcheck.model.pair import Pair
from attrcheck.model.report import PairResult
from attrcheck.scaffold import plan
from attrcheck.scaffold.source import MAX_BYTES, Source
from attrcheck.system import files


@click.command("sync", short_help="Scaffold missing members in the twins' source.")
@click.argument("given_paths", metavar="[FILE_OR_FOLDER]...", nargs=-1, type=click.Path())
@click.option("--write", is_flag=True, help="Change the source files, instead of printing a patch.")
@options.of_a_list
def command(given_paths: tuple[str, ...], write: bool, **given: Any) -> None:
    """Scaffold each member that one twin lacks and no entry allows. With no FILE, for all in allowlists/.

    Each body raises NotImplementedError, which the `placeholder` rule reports until someone writes it.

    \b
    Examples:
      attrcheck sync
      attrcheck sync allowlists/tensor.yaml --write
    """
    pairs = [options.read_list(path, given) for path in locations.find(given_paths)]
    with options.settings(given) as settings:
        # The types say which classes in an annotation are the other twin's own.
        scaffolds = plan.scaffolds(_check(pairs, ("names", "types"), settings))
        if write and scaffolds.sources:
            _write_if_it_works(scaffolds, pairs, settings)
    for source in scaffolds.sources:
        if write:
            output.say(f"{files.relative(source.path)}: added {', '.join(source.added)}")
        else:
            output.write_bytes(source.patch())
    for why, code in scaffolds.unplaced:
        output.write(printable_lines(f"# {printable(why)}\n{code}").rstrip() + "\n")
    if not scaffolds.sources and not scaffolds.unplaced:
        output.note("Nothing to scaffold: no member is missing that is not allowed.")


def _check(pairs: list[Pair], checks: tuple[str, ...], settings: checker.Settings) -> list[PairResult]:
    results = checker.check_pairs([pair._replace(checks=checks) for pair in pairs], settings)
    checker.raise_first_error(results)
    return results


def _write_if_it_works(scaffolds: plan.Scaffolds, pairs: list[Pair], settings: checker.Settings) -> None:
    """Write all the sources, and take them back unless the twins then import with their new members."""
    written = []
    try:
        for source in scaffolds.sources:
            if not _holds(source, source.original):
                raise CheckError(f"{files.relative(source.path)} was edited meanwhile. Run `sync` again")
            written.append(source)
            files.replace(source.path, source.edited)
        _verify(scaffolds, pairs, settings)
    except BaseException as error:
        kept = [files.relative(source.path) for source in written if not _take_back(source)]
        said = f"the scaffolds stay in what was edited meanwhile ({', '.join(kept)})" if kept else "nothing was changed"
        if isinstance(error, CheckError):
            raise CheckError(f"{said}: {error}") from None
        if kept:
            output.note(f"Interrupted; {said}.")
        raise


def _verify(scaffolds: plan.Scaffolds, pairs: list[Pair], settings: checker.Settings) -> None:
    try:
        results = _check(pairs, ("names",), settings)
    except CheckError as error:
        raise CheckError(f"with the scaffolds in place, {error}") from None
    for result in results:
        for finding in result.failing:
            if (result.pair.targets, finding.rule, finding.member) in scaffolds.placed:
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
