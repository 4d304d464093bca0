import shlex
from typing import Any

import click

from attrcheck import checker
from attrcheck.allowlist import locations
from attrcheck.allowlist.lock import enforce, facts
from attrcheck.allowlist.lock.scenarios import replays
from attrcheck.behaviour.script import write
from attrcheck.behaviour.script.evidence import Evidence, examine
from attrcheck.cli import destinations, options, output
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.formats import sentences
from attrcheck.model.pair import Pair, Subject
from attrcheck.rules import catalogue, matching, severity
from attrcheck.rules.behaviour import check
from attrcheck.system import files
from attrcheck.worker.scenarios.scenario import CONSTRUCTOR

_RULES = [name for name, rule in catalogue.RULES.items() if rule.check == "behaviour"]


@click.command("repro", short_help="Write a script that shows how a member's behaviour differs.")
@click.argument("allowlist", metavar="FILE", type=click.Path())
@click.argument("member")
@click.option("-o", "--output", "destination", metavar="SCRIPT", type=click.Path(), help="Default: standard output.")
@click.option("--rule", "rules", type=click.Choice(_RULES), multiple=True, help="Show this rule's. Default: the worst.")
@options.of_a_list
def command(allowlist: str, member: str, destination: str | None, rules: tuple[str, ...], **given: Any) -> None:
    """Write a script for a bug report. It needs no attrcheck, prints both outcomes, and exits 1 while they differ.

    \b
    Example:
      attrcheck repro allowlists/torch-dtensor.yaml item -o item.py
    """
    if destination and destination != "-":
        destinations.check_script(destination)
    with options.settings(given) as settings:
        pair = options.read_list(allowlist, given)
        evidence = _examine(pair, member, settings)
    findings = check(evidence.context.twins, [evidence.observation]).findings
    if not findings:
        doubt = evidence.observation.doubt
        why = f"is uncompared: {sentences.predicate(doubt, pair.labels)}" if doubt else "agrees in every scenario"
        raise CheckError(f"{allowlist}: {member} {why}. There is no difference to show")
    if not (ways := [way for each in findings if each.rule in (rules or _RULES) for way in each.ways]):
        found = ", ".join(each.rule for each in findings)
        raise CheckError(f"{allowlist}: {member} has no such finding. It differs under: {found}")
    text = write.script(evidence, min(ways, key=severity.rank_of_way), destination)
    if not destination or destination == "-":
        output.write(text)
        return
    inputs = (
        allowlist,
        locations.lock_of(allowlist),
        evidence.context.outline.file,
        evidence.context.twins.left.file,
        evidence.context.twins.right.file,
    )
    destinations.refuse_inputs(destination, inputs, "script")
    files.replace(destination, text.encode())
    output.say(f"Wrote {destination}. Run it with:")
    output.say(f"  python {shlex.quote(destination)}")


def _examine(pair: Pair, member: str, settings: checker.Settings) -> Evidence:
    """Take one member's kept verdict, or probe it."""
    if not pair.runtime.probe:
        raise CheckError(f"{pair.allowlist}:{pair.line}: {checker.NO_PROBE}")
    lock = enforce.Index(checker.read_lock(pair._replace(checks=("behaviour",)), settings))
    # The planner draws its values from annotations, which are read for the types check.
    matched = [each.twins for each in checker.check_file(pair._replace(checks=("types",)), settings) if each.twins]
    members = {
        str(twins.pair.qualified(Subject(shared.names[side]))): (twins, shared.name)
        for side in (1, 0)
        for twins in matched
        for shared in matching.with_supplied(twins, matching.may_be_supplied(twins)).shared.values()
    }
    # What `wrap` gets wrong is reported under the constructor, though the twins may be modules.
    for twins in matched:
        members.setdefault(str(twins.pair.qualified(Subject(CONSTRUCTOR))), (twins, CONSTRUCTOR))
    if member not in members:
        raise CheckError(f"{pair.allowlist}: the twins share no member {member!r}.{did_you_mean(member, members)}")
    twins, name = members[member]
    stored = replays(lock.classes.get(facts.class_of(twins.pair), ()))
    return examine(
        twins._replace(pair=twins.pair._replace(checks=pair.checks)),
        name,
        stored,
        settings._replace(may_lock=False).for_probing(),
    )
