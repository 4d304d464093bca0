"""The words for each kind of fact."""

from attrcheck.formats import behaviour_sentences, scenarios, signature_sentences
from attrcheck.model.finding import Fact, Finding, Locked, Uncompared
from attrcheck.model.pair import Pair, Subject
from attrcheck.rules.catalogue import STALE, UNCHECKED

_MAX_NAMED = 3
MEMBER_KINDS = {
    "method": "a method",
    "staticmethod": "a static method",
    "classmethod": "a class method",
    "function": "a function",
    "class": "a class",
    "property": "a property",
    "attribute": "an attribute",
    "value": "a plain value",
    "dynamic": "an attribute",
}
# {this} is the label of the fact's side and {other} the other twin's. {0} and {1} are its values.
_TEMPLATES = {
    # Names
    "present": "is on {this}, missing from {other}",
    # Packages. {0} is the class's dotted name, or why the module failed.
    "no-twin": "is on {this}, and has no twin",
    "no-twin-at": "has no twin: there is no {1}",
    "twin-lost": "had a twin when the lock was written, and no longer has",
    "no-twin-unlike-base": "has no twin, though its base {1} has",
    "unimported": "cannot be imported: {0}",
    "script": "looks like a script, and was not run",
    **signature_sentences.TEMPLATES,
    **behaviour_sentences.TEMPLATES,
    "other-position": "is at another position on each twin",
    # What the lock knows as compared
    "member-unchecked": "was compared by the {0} check when the lock was written, and is now uncompared",
    "arrays-unchecked": "was given these kinds of array when the lock was written, and no longer is: {0}",
    "check-unchecked": "was covered by the {0} check, which the allow-list no longer turns on",
    # Why an entry is stale. {0} is its rule.
    "stale-absent": "under {0}, but now on neither twin",
    "stale-one-sided": "under {0}, but now on {this} alone",
    "stale-shared": "under {0}, but now on both twins",
    "stale-agrees": "under {0}, but no longer a difference of this kind",
    "stale-bookkeeping": "under {0}, but Python's own bookkeeping, which is never a finding",
    "stale-imported": "under {0}, but only imported from another package, which is never a finding",
    "stale-unpaired": "under {0}, but no class of that name lacks a twin",
    "stale-ambiguous": "under {0}, but could mean {1}. Write more of its module",
    "stale-wrong-side": "under the wrong side: it is {1}",
}


def predicate(fact: Fact, labels: tuple[str, str]) -> str:
    """Word a fact as the part of a sentence that follows its subject."""
    this, other = ("either twin", "") if fact.side is None else (labels[fact.side], labels[1 - fact.side])
    values = [MEMBER_KINDS[kind] for kind in fact.values] if fact.kind == "kinds" else fact.values
    text = _TEMPLATES[fact.kind].format(*values, this=this, other=other, left=labels[0], right=labels[1])
    return text + (f" at {fact.field}" if fact.field.strip("*") else "") + _likewise(fact)


def message(pair: Pair, finding: Finding) -> str:
    """Word a finding as one sentence, or as two if it has changed since it was locked."""
    if finding.ways:
        said = scenarios.sentence(finding.ways[0], pair.labels)
    else:
        listed, hint = "is listed " * (finding.rule == STALE), near_name(pair, finding)
        said = f"{pair.qualified(finding.subject)} {listed}{predicate(finding.fact, pair.labels)}"
        said += f"; {hint}" * bool(hint)
    return f"{said}. {change(pair, finding)}" if finding.changed and finding.rule != UNCHECKED else said


def change(pair: Pair, finding: Finding) -> str:
    """Say what the lock allows of a member that has changed."""
    if finding.lost_scenarios:
        return f"The probe can no longer run or compare {finding.lost_scenarios} of its locked scenarios"
    if finding.is_only_a_change:
        what = "worked" if finding.ways[0].is_refusal else f"gave {finding.ways[0].sides[0].text}"
        return f"It has changed since it was locked, when this scenario {what}"
    ways = [_locked_way(pair, finding, each) for each in finding.locked[:_MAX_NAMED]]
    more = f"; and {len(finding.locked) - _MAX_NAMED} more" if len(finding.locked) > _MAX_NAMED else ""
    then = ""
    if finding.ways and finding.ways[0].has_changed:
        then = f", when this scenario {'agreed' if finding.ways[0].once_agreed else 'gave another wrong answer'}"
    return f"It has changed since it was locked{then}. What was allowed: {'; '.join(ways)}{more}"


def _locked_way(pair: Pair, finding: Finding, locked: Locked) -> str:
    fact = locked.fact._replace(kind="other-position") if locked.fact.kind == "positions" else locked.fact
    try:
        said = predicate(fact, pair.labels)
    except LookupError:  # The lock was edited by hand.
        said = " ".join([fact.kind, *fact.values])
    subject = Subject(finding.member, locked.parameter)
    return f"{subject} {said} in `{locked.scenario}`" if locked.scenario else f"{subject} {said}"


def near_name(pair: Pair, finding: Finding) -> str:
    """Say that the other twin has a similar name, if it has."""
    return f"{pair.labels[finding.fact.side == 0]} has {finding.near_name}" if finding.near_name else ""


def why(pair: Pair, uncompared: Uncompared) -> str:
    """Say why a member is uncompared, naming together the parameters that share a cause."""
    parameters: dict[str, dict[str, None]] = {}
    for fact, parameter, place in uncompared.doubts:
        text = f"at {place}, " * bool(place) + predicate(fact, pair.labels)
        parameters.setdefault(text, {}).update({f"`{parameter}`": None} if parameter else {})
    return "; ".join(f"{', '.join(names)} {text}".lstrip() for text, names in parameters.items())


def _likewise(fact: Fact) -> str:
    if not fact.also:
        return ""
    if fact.kind == "form":
        return f" (likewise {len(fact.also)} more)"
    more = f" and {len(fact.also) - _MAX_NAMED} more" if len(fact.also) > _MAX_NAMED else ""
    return f" (likewise {', '.join(fact.also[:_MAX_NAMED])}{more})"
