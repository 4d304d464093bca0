import os
import shlex
from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import adopt, handwritten, locations
from attrcheck.allowlist.lock import file as lock_file
from attrcheck.cli import destinations, options, output
from attrcheck.discovery import conventions
from attrcheck.errors import CheckError
from attrcheck.formats import scenarios, sentences
from attrcheck.formats.wording import count
from attrcheck.model.pair import Entry, Overrides, Pair, TwinPattern, is_snapshot, parse_target
from attrcheck.model.report import PairResult
from attrcheck.rules.catalogue import STALE
from attrcheck.surfaces import packages
from attrcheck.system import interpreter

_MOST_LISTED = 12
_ENTRIES_WORTH_SAVING = 10
_USUAL_REFUSAL = "NotImplementedError"
_LEFT_OUT = "Likely twins that were left out, and that a line under `twins` would guard"
_NO_TWINS = """\
found no twin classes in {package}, so no file was written.{details}
For two classes, give both: attrcheck init LEFT RIGHT -o FILE
For twins that are spelt in some other way, write a pattern in the file yourself:

  version: 2
  twins:
    "{package}.**.*": "{package}.**.Fast*"

`**` is a module path, perhaps empty, and `*` is part of one name. `attrcheck allow FILE` then adds the differences."""


@click.command("init", short_help="Write a passing allow-list for a package or a pair.")
@click.argument("left", metavar="PACKAGE | LEFT")
@click.argument("right", required=False)
@click.option("-o", "--output", "destination", metavar="FILE", required=True, type=click.Path(), help="Ends in .yaml.")
@click.option("--from", "test", metavar="TEST.py", type=click.Path(), help="A hand-written test. It is read, not run.")
@click.option("--left-list", metavar="NAME", help="Its variable with the names that only LEFT has.")
@click.option("--right-list", metavar="NAME", help="Its variable with the names that only RIGHT has.")
@click.option("--member", "members", metavar="PATTERN", multiple=True, help="Guard only these members.")
@click.option("--force", is_flag=True, help="Replace FILE if it is an allow-list already.")
@options.comparing
def command(left: str, right: str | None, destination: str, test: str | None, force: bool, **given: Any) -> None:
    """Write an allow-list that holds today's differences, so that only new ones fail.

    Given a PACKAGE, it finds how the package names its twins, and writes patterns that also guard those added later.

    \b
    Examples:
      attrcheck init openai -o allowlists/openai.yaml
      attrcheck init pkg.Client pkg.AsyncClient --async-side right -o allowlists/client.yaml
      attrcheck init pkg.Tensor pkg.Value -o allowlists/tensor.yaml \\
          --from test_attrs.py --left-list EAGER_ONLY --right-list STATIC_ONLY
    """
    lists = {"only-left": given["left_list"], "only-right": given["right_list"]}
    if bool(test) != any(lists.values()) or (test and not right):
        raise click.UsageError("--from goes with LEFT and RIGHT, and with --left-list, --right-list, or both.")
    if not destination.lower().endswith(locations.SUFFIXES):
        raise CheckError(f"{destination}: an allow-list's name must end in .yaml or .yml")
    if os.path.lexists(destination) and not force:
        raise CheckError(f"{destination}: already exists. `attrcheck allow` adds to it, and --force replaces it")
    destinations.check_allowlist(destination)
    lock_file.check_writable(destination)
    carried = tuple(
        Entry(rule, subject, f"Listed in {name} in {os.path.basename(test)}.")
        for rule, name in lists.items()
        if name and test
        for subject in handwritten.read_list(test, name)
    )
    overrides, convention = options.overrides(given), None
    with options.settings(given) as settings:
        if right:
            pair = overrides.applied_to(Pair(parse_target(left), parse_target(right), entries=carried))
        else:
            pair, convention = _whole_package(left.rstrip("/"), overrides, settings)
        results = _check(pair._replace(listed_members=pair.members), settings)
    adopt.init(destination, results, scenarios.cause)
    if test:
        _say_what_changed(results[-1], test)
    if convention:
        _say_what_was_paired(results, convention)
    output.say(f"Wrote {destination}: {count(len(adopt.differences(results)), 'difference')} allowed.")
    output.say(f"Commit it with {locations.lock_of(destination)}, which records how they differ. Check it with:")
    output.say(f"  attrcheck diff {shlex.quote(destination)}")


def _check(pair: Pair, settings: checker.Settings) -> list[PairResult]:
    """Check a probed pair as a partial twin, if that saves many entries."""
    if not pair.runtime.probe or "behaviour" not in pair.checks:
        return checker.check_file(pair, settings)
    # Most twins refuse nothing or much in this way, so one run is usually enough.
    [result] = checker.check_file(_refusing(pair, _USUAL_REFUSAL), settings)
    refusing = sum(each.has_refused for each in result.probed.values())
    own = Counter(
        name
        for finding in result.findings
        for name in {way.fact.values[0] for way in finding.ways if way.rule == "raises" and way.is_own_error}
    )
    counts = {_USUAL_REFUSAL: refusing, **dict(sorted(own.items()))}
    worthwhile = [name for name, members in counts.items() if members >= _ENTRIES_WORTH_SAVING]
    if worthwhile == [_USUAL_REFUSAL]:
        return [result]
    if not worthwhile and not refusing:
        return [result._replace(pair=pair)]
    return checker.check_file(_refusing(pair, *worthwhile), settings)


def _refusing(pair: Pair, *exceptions: str) -> Pair:
    assert pair.runtime.probe
    return pair._replace(runtime=pair.runtime._replace(probe=pair.runtime.probe._replace(unsupported=exceptions)))


def _whole_package(
    package: str, overrides: Overrides, settings: checker.Settings
) -> tuple[Pair, conventions.Convention]:
    if is_snapshot(parse_target(package)) or ":" in package:
        raise CheckError(f"{package} is no package. For one pair, give both twins: attrcheck init LEFT RIGHT -o FILE")
    pair = overrides.applied_to(Pair("", "", checks=("names", "signatures", "types")))
    settings.progress(f"Searching {package}", 0, None)
    classes, unimported = packages.classes_of(interpreter.for_runtime(pair.runtime), package, settings.timeout)
    convention = conventions.infer(package, classes)
    if not convention.patterns:
        failures = [f"  {each.module} cannot be imported: {each.error}" for each in unimported if each.error]
        details = [*failures[:_MOST_LISTED], *_listed(_LEFT_OUT, _as_lines_of_twins(convention.missed, pair))]
        raise CheckError(_NO_TWINS.format(package=package, details="".join(f"\n{line}" for line in details)))
    patterns = convention.patterns
    if pair.async_side == "left":
        patterns = tuple(TwinPattern(each.right, each.left) for each in patterns)
    async_side = pair.async_side or ("right" if convention.is_async else None)
    exclude = tuple(right for _, right in convention.unlike)
    return pair._replace(patterns=patterns, exclude=exclude, async_side=async_side), convention


def _say_what_was_paired(results: Sequence[PairResult], convention: conventions.Convention) -> None:
    *pairs, own = results
    output.say(f"Found {count(len(pairs), 'pair')} of twin classes, with {count(len(own.pair.patterns), 'pattern')}:")
    for left, right in own.pair.patterns:
        output.say(f'  "{left}": "{right}"')
    _say_list("With no twin, and allowed as `unpaired`", [finding.fact.values[0] for finding in own.findings])
    _say_list("Named like twins but with no member in common, and excluded", [*map(" and ".join, convention.unlike)])
    _say_list(_LEFT_OUT, _as_lines_of_twins(convention.missed, own.pair))
    _say_list("Not read", [f"{each.member}: {sentences.why(own.pair, each)}" for each in own.uncompared])


def _as_lines_of_twins(missed: Sequence[tuple[str, str]], pair: Pair) -> list[str]:
    if pair.async_side == "left":
        missed = [(right, left) for left, right in missed]
    return [f'"{left}": "{right}"' for left, right in missed]


def _say_list(heading: str, lines: list[str]) -> None:
    for line in _listed(heading, lines):
        output.say(line)


def _listed(heading: str, lines: list[str]) -> list[str]:
    if not lines:
        return []
    shown = [f"{heading} ({len(lines)}):", *(f"  {line}" for line in lines[:_MOST_LISTED])]
    if len(lines) > _MOST_LISTED:
        shown.append(f"  and {len(lines) - _MOST_LISTED} more")
    return shown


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
