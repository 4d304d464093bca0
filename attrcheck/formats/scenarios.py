"""Words for a way of differing: its scenario as Python, what each twin did, and its cause."""

import re

from attrcheck.model.finding import Way
from attrcheck.worker.execute.messages import DECLARED_PART, GRADIENT_PART, RESULT_PART, THE_RESULT, Seen
from attrcheck.worker.scenarios import source
from attrcheck.worker.scenarios.scenario import INSTANCE, RESULT, Step
from attrcheck.worker.scenarios.values import for_people

_VERBS = {"raised": "raises", "crashed": "kills the process:", "hung": "is still running"}
_CAUSE_WORDS, _MAX_CAUSE, _MAX_SAMPLE = 6, 90, 240


def call(way: Way) -> str:
    """Return the scenario on one line, as in `x.close(); x.read() with x = [1, 2]`."""
    if way.call:
        return way.call
    scenario, steps = way.scenario, way.scenario.steps
    statements = source.statements(scenario, _written)
    if len(steps) == 2 and steps[1].on == RESULT and steps[1].name and way.part == THE_RESULT:
        statements = [_written(steps[0]) + _written(steps[1]).removeprefix(RESULT)]
    used = {name for step in steps for name in step.variables} or {INSTANCE}
    by_sample: dict[str, list[str]] = {}
    for variable, sample in zip(scenario.variables, scenario.samples, strict=True):
        if variable in used:
            by_sample.setdefault(sample.spell(for_people), []).append(variable)
    made = ", ".join(" = ".join([*names, _abridged(sample)]) for sample, names in by_sample.items())
    text = "; ".join(statements) or INSTANCE
    return f"{text} with {made}" if made else text


def _written(step: Step) -> str:
    return source.of_step(step, lambda value: value.spell(for_people), module="")


def aspect(way: Way) -> str | None:
    """Return what differs between two results: `value`, `shape`, `dtype`, `view`, `type`, `class` or `layout`."""
    if any(side.status != "returned" for side in way.sides):
        return None
    if way.fact.kind == "described":
        return "description"
    return "view" if way.fact.kind == "lost-write" else way.fact.values[0]


def sentence(way: Way, labels: tuple[str, str]) -> str:
    left, right = outcomes(way)
    return f"{call(way)}: {labels[0]} {left}; {labels[1]} {right}"


def outcomes(way: Way) -> tuple[str, str]:
    if way.fact.kind == "described":
        return "is not described", f"gives {way.sides[1].text}, and the lock has {way.sides[0].text}"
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
    if fact.kind == "described":
        return "the result has another class or description"
    if fact.kind == "lost-write" and fact.values[1:]:
        return "a write to the instance reaches the result on one twin alone"
    if fact.kind == "lost-write":
        return "a write to the result reaches the instance on one twin alone"
    if fact.values[0] in ("class", "layout"):
        return (
            "the result has lost its class or a field" if fact.values[0] == "class" else "the result has other strides"
        )
    under = f", under {' and '.join(way.conditions)}" * bool(way.conditions)
    return f"the {fact.kind} differs in {fact.values[0]}{under}"


def refusal(error: str) -> str:
    """Say what a partial twin's refusals have in common."""
    return _without_particulars(error)


def _abridged(sample: str) -> str:
    """Keep both ends, where special values and an array's marks are."""
    if len(sample) <= _MAX_SAMPLE:
        return sample
    return f"{sample[: _MAX_SAMPLE // 3].rpartition(' ')[0]} ... {sample[-_MAX_SAMPLE // 2 :].partition(' ')[2]}"


def _outcome(way: Way, seen: Seen) -> str:
    ranks = ", ".join(map(str, seen.ranks))
    if seen.status != "returned":
        return f"{_VERBS[seen.status]} {seen.text}" + f" (on rank {ranks} only)" * bool(ranks)
    where = f" on rank {ranks}" if ranks else ""
    kind, name = way.part
    if kind == RESULT_PART and way.fact.kind == "lost-write":
        return f"leaves {RESULT} as {seen.text}{where}"
    if kind == RESULT_PART:
        return f"returns {seen.text}{where}"
    if kind == DECLARED_PART:
        return f"declares its result as {seen.text}{where}"
    if kind == GRADIENT_PART:
        name += ".grad"
    elif way.fact.kind == "argument":
        name = f"the argument {name}"
    elif name == INSTANCE and way.fact.kind == "state":
        name = "the instance"
    return f"leaves {name} as {seen.text}{where}"


def _without_particulars(error: str) -> str:
    """Keep the class and the first few words. Names, numbers and the end of a long message vary among members."""
    head, colon, message = error.partition(": ")
    text = re.sub(r"'[^']*'|\"[^\"]*\"|`[^`]*`|\S*(?:[_.]\w|\(\))\S*|\d+(?![\dA-Z])", "...", message)
    first_clause = re.split(r"[,:;]| \(|(?<!\.)\. ", text.removeprefix("... "), maxsplit=1)[0]
    start = "".join(re.findall(r"\W*\w\S*", first_clause)[:_CAUSE_WORDS])[:_MAX_CAUSE].rstrip(".")
    return f"{head}{colon}{start}{' ...' * (start != first_clause.removesuffix('.'))}".replace("  ", " ")
