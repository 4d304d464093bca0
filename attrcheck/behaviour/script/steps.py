"""A difference's scenario as the body of a function, in one twin's own spelling."""

from collections.abc import Mapping

from attrcheck.behaviour.run import source
from attrcheck.model.finding import Way
from attrcheck.model.pair import SIDES
from attrcheck.model.scenario import ASSIGN, CALL, READ, RESULT, Step, substitute_given
from attrcheck.model.twins import Twins
from attrcheck.rules.signatures import protocols

_ARGUMENT = "argument"


def body(way: Way, twins: Twins, side: int, places: Mapping[str, str], waits: bool) -> list[str]:
    """Return statements that end by returning what differs. `places` spells each of the probe's own values."""
    scenario, part = way.scenario, way.part
    lines, uses = scenario.makes(), list(scenario.steps)
    if part and part not in (RESULT, *dict(scenario.instances)):
        lines.append(f"{_ARGUMENT} = {part}")
        uses[-1], part = source.with_values(uses[-1], {part: _ARGUMENT}), _ARGUMENT
    for at, step in enumerate(uses, 1):
        text = _spelt(step, twins, side)
        if waits and step.action in (CALL, READ):
            text = f"wait(in_loop(lambda: {text}))" if twins.pair.async_side == SIDES[side] else f"wait({text})"
        if at < len(uses):
            lines.append(f"{RESULT} = " * (uses[at].on == RESULT != step.on) + text)
        elif part:
            # An iterator does its work only as it is read.
            lines.append(text if step.action == ASSIGN else f"plain({text})")
        elif step.action == ASSIGN:
            lines += [text, f"return {_spelt(step._replace(action=READ), twins, side)}"]
        else:
            lines.append(f"return {_as_python_takes_it(step, text)}")
    return [substitute_given(line, dict(places)) for line in (*lines, *[f"return {part}"] * bool(part))]


def _spelt(step: Step, twins: Twins, side: int) -> str:
    return source.respelt(step, twins, side, f"{SIDES[side]}_module").spell()


def _as_python_takes_it(step: Step, text: str) -> str:
    if step.name == "__contains__":
        return f"bool({text})"
    if step.name in ("__exit__", "__aexit__"):
        return f"{text} or None"
    if step.name in ("__eq__", "__ne__"):
        return f"implemented({text}, otherwise={step.name == '__ne__'})"
    is_operator = protocols.is_hook(step.name) and step.arguments and "item" not in step.name
    return f"implemented({text})" if is_operator else text
