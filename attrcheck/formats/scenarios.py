"""Words for a way of differing: its scenario as Python, what each twin did, and its cause."""

import re

from attrcheck.model.finding import Seen, Way
from attrcheck.model.scenario import INSTANCE, RESULT, readable, variables_in
from attrcheck.worker.execute.messages import DECLARED

_VERBS = {"raised": "raises", "crashed": "kills the process:", "hung": "is still running"}
_CAUSE_WORDS, _MAX_CAUSE, _MAX_SAMPLE = 6, 90, 240


def call(way: Way) -> str:
    """Return the scenario on one line, as in `x.close(); x.read() with x = [1, 2]`."""
    scenario = way.scenario
    uses, statements = scenario.steps, scenario.statements()
    if len(uses) == 2 and uses[1].on == RESULT and uses[1].name and not way.part:
        statements = [uses[0].spell() + uses[1].spell().removeprefix(RESULT)]
    makes, text = scenario.instances, "; ".join(statements) or INSTANCE
    if way.is_of_modules:
        is_passed = INSTANCE in variables_in(" ".join(value for step in uses for value in step.values))
        makes, text = makes if is_passed or not uses else makes[1:], text.replace(f"{INSTANCE}.", "", 1)
    by_sample: dict[str, list[str]] = {}
    for variable, sample in makes:
        by_sample.setdefault(sample, []).append(variable)
    made = ", ".join(" = ".join([*names, _abridged(readable(sample))]) for sample, names in by_sample.items())
    return readable(text + f" with {made}" * bool(made))


def aspect(way: Way) -> str | None:
    """Return what differs between two results: `value`, `shape`, `dtype`, `view` or `type`."""
    if any(side.status != "returned" for side in way.sides):
        return None
    return "view" if way.fact.kind == "lost-write" else way.fact.values[0]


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
        where = f"on {labels[fact.side]}" + ", in the backward pass" * (way.rule == "gradient")
        seen = way.sides[fact.side]
        return f"{where}, {_without_particulars(seen.text) if seen.status == 'raised' else _outcome(way, seen)}"
    if way.rule == "error":
        return f"{fact.values[0]} on {labels[0]}, {fact.values[1]} on {labels[1]}"
    if fact.kind == "lost-write":
        return "a write to the result reaches the instance on one twin alone"
    under = f", under {' and '.join(way.conditions)}" * bool(way.conditions)
    return f"the {fact.kind} differs in {fact.values[0]}{under}"


def _abridged(sample: str) -> str:
    """Keep both ends, where special values and an array's marks are."""
    if len(sample) <= _MAX_SAMPLE:
        return sample
    return f"{sample[: _MAX_SAMPLE // 3].rpartition(' ')[0]} ... {sample[-_MAX_SAMPLE // 2 :].partition(' ')[2]}"


def _outcome(way: Way, seen: Seen) -> str:
    ranks = ", ".join(map(str, seen.ranks))
    if seen.status != "returned":
        return f"{_VERBS[seen.status]} {seen.text}" + f" (on rank {ranks} only)" * bool(ranks)
    if not way.part:
        return f"returns {seen.text}" + f" on rank {ranks}" * bool(ranks)
    if way.part == DECLARED:
        return f"declares its result as {seen.text}" + f" on rank {ranks}" * bool(ranks)
    is_only_instance = way.part == INSTANCE and way.fact.kind == "state"
    part = "the instance" if is_only_instance else readable(way.part)
    part = f"the argument {part}" if way.fact.kind == "argument" else part
    return f"leaves {part} as {seen.text}" + f" on rank {ranks}" * bool(ranks)


def _without_particulars(error: str) -> str:
    """Keep the class and the first few words. Names, numbers and the end of a long message vary among members."""
    head, colon, message = error.partition(": ")
    text = re.sub(r"'[^']*'|\"[^\"]*\"|`[^`]*`|\S*(?:[_.]\w|\(\))\S*|\d+", "...", message)
    first_clause = re.split(r"[,:;]| \(|(?<!\.)\. ", text.removeprefix("... "), maxsplit=1)[0]
    start = "".join(re.findall(r"\W*\w\S*", first_clause)[:_CAUSE_WORDS])[:_MAX_CAUSE].rstrip(".")
    return f"{head}{colon}{start}{' ...' * (start != first_clause.removesuffix('.'))}".replace("  ", " ")
