"""Words for a way of differing: its scenario as Python, what each twin did, and its cause."""

import re

from attrcheck.model.finding import Seen, Way
from attrcheck.model.scenario import INSTANCE, RESULT, readable

_VERBS = {"raised": "raises", "crashed": "kills the process:", "hung": "is still running"}
_MAX_CAUSE = 90


def call(way: Way) -> str:
    """Return the scenario on one line, as in `x.close(); x.read() with x = [1, 2]`."""
    scenario = way.scenario
    uses, statements = scenario.steps, scenario.statements()
    if len(uses) == 2 and uses[1].on == RESULT and not way.part:
        statements = [uses[0].spell() + uses[1].spell().removeprefix(RESULT)]
    makes, text = scenario.instances, "; ".join(statements) or INSTANCE
    if way.is_of_modules:
        makes, text = makes[1:], text.removeprefix(f"{INSTANCE}.")
    by_sample: dict[str, list[str]] = {}
    for variable, sample in makes:
        by_sample.setdefault(sample, []).append(variable)
    made = ", ".join(" = ".join([*names, sample]) for sample, names in by_sample.items())
    return readable(text + f" with {made}" * bool(made))


def heading(way: Way) -> str:
    """Return the scenario, and which value is looked at afterwards if it is not the result."""
    return call(way) + f", then a look at {readable(way.part)}" * bool(way.part)


def sentence(way: Way, labels: tuple[str, str]) -> str:
    left, right = outcomes(way)
    return f"{call(way)}: {labels[0]} {left}; {labels[1]} {right}"


def outcomes(way: Way) -> tuple[str, str]:
    left, right = (
        _outcome(way, seen) + ", though not every time" * (side == way.varies) for side, seen in enumerate(way.sides)
    )
    return left, right


def cause(way: Way, labels: tuple[str, str]) -> str:
    """Say what goes wrong without the particulars, so that members that fail alike can be listed together."""
    fact = way.fact
    if fact.side is not None:
        return f"on {labels[fact.side]}, {_without_particulars(way.sides[fact.side].text)}"
    if way.rule == "error":
        return f"{fact.values[0]} on {labels[0]}, {fact.values[1]} on {labels[1]}"
    if fact.kind == "lost-write":
        return "a write to the result reaches the instance on one twin alone"
    return f"the {fact.kind} differs in {fact.values[0]}"


def _outcome(way: Way, seen: Seen) -> str:
    ranks = ", ".join(map(str, seen.ranks))
    if seen.status != "returned":
        return f"{_VERBS[seen.status]} {seen.text}" + f" (on rank {ranks} only)" * bool(ranks)
    if not way.part:
        return f"returns {seen.text}" + f" on rank {ranks}" * bool(ranks)
    is_only_instance = way.part == INSTANCE and way.fact.kind == "state"
    part = "the instance" if is_only_instance else readable(way.part)
    part = f"the argument {part}" if way.fact.kind == "argument" else part
    return f"leaves {part} as {seen.text}" + f" on rank {ranks}" * bool(ranks)


def _without_particulars(error: str) -> str:
    import textwrap

    text = re.sub(r"'[^']*'|\"[^\"]*\"|`[^`]*`|\S*[_.]\w\S*|\d+", "...", error)
    head, colon, message = text.partition(": ")
    first_clause = re.split(r"[,:;]| \(|(?<!\.)\. ", message, maxsplit=1)[0]
    return textwrap.shorten(head + colon + first_clause, _MAX_CAUSE, placeholder=" ...")
