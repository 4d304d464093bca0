"""Words for a behaviour difference: its scenario as Python, what each twin did, and its cause."""

import re

from attrcheck.model.finding import Difference, Seen
from attrcheck.model.scenario import INSTANCE, RESULT, readable

_VERBS = {"raised": "raises", "crashed": "kills the process:", "hung": "is still running"}
_MAX_CAUSE = 90


def call(difference: Difference) -> str:
    """Return the scenario on one line, as in `x.close(); x.read() with x = [1, 2]`."""
    scenario = difference.scenario
    uses, statements = scenario.uses, scenario.statements()
    if len(uses) == 2 and uses[1].on == RESULT and not difference.part:
        statements = [uses[0].spell() + uses[1].spell().removeprefix(RESULT)]
    makes, text = scenario.makes, "; ".join(statements) or INSTANCE
    if difference.is_of_modules:
        makes, text = makes[1:], text.removeprefix(f"{INSTANCE}.")
    by_sample: dict[str, list[str]] = {}
    for step in makes:
        by_sample.setdefault(step.name, []).append(step.on)
    made = ", ".join(" = ".join([*names, sample]) for sample, names in by_sample.items())
    return readable(text + f" with {made}" * bool(made))


def heading(difference: Difference) -> str:
    """Return the scenario, and which value is looked at afterwards if it is not the result."""
    return call(difference) + f", then a look at {readable(difference.part)}" * bool(difference.part)


def sentence(difference: Difference, labels: tuple[str, str]) -> str:
    left, right = outcomes(difference)
    return f"{call(difference)}: {labels[0]} {left}; {labels[1]} {right}"


def outcomes(difference: Difference) -> tuple[str, str]:
    return _outcome(difference, difference.sides[0]), _outcome(difference, difference.sides[1])


def cause(difference: Difference, labels: tuple[str, str]) -> str:
    """Say what goes wrong without the particulars, so that members that fail alike can be listed together."""
    way = difference.way
    if way.side is not None:
        return f"on {labels[way.side]}, {_without_particulars(difference.sides[way.side].text)}"
    if difference.rule == "error":
        return f"{way.values[0]} on {labels[0]}, {way.values[1]} on {labels[1]}"
    if way.kind == "lost-write":
        return "a write to the result reaches the instance on one twin alone"
    return f"the {way.kind} differs in {way.values[0]}"


def _outcome(difference: Difference, seen: Seen) -> str:
    ranks = ", ".join(map(str, seen.ranks))
    if seen.status != "returned":
        return f"{_VERBS[seen.status]} {seen.text}" + f" (on rank {ranks} only)" * bool(ranks)
    if not difference.part:
        return f"returns {seen.text}" + f" on rank {ranks}" * bool(ranks)
    is_only_instance = difference.part == INSTANCE and difference.way.kind == "state"
    part = "the instance" if is_only_instance else readable(difference.part)
    part = f"the argument {part}" if difference.way.kind == "argument" else part
    return f"leaves {part} as {seen.text}" + f" on rank {ranks}" * bool(ranks)


def _without_particulars(error: str) -> str:
    import textwrap

    text = re.sub(r"'[^']*'|\"[^\"]*\"|`[^`]*`|\S*[_.]\w\S*|\d+", "...", error)
    head, colon, message = text.partition(": ")
    first_clause = re.split(r"[,:;]| \(|(?<!\.)\. ", message, maxsplit=1)[0]
    return textwrap.shorten(head + colon + first_clause, _MAX_CAUSE, placeholder=" ...")
