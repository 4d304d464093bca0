"""A difference's scenario as the body of a function, in one twin's own spelling."""

from collections.abc import Mapping

from attrcheck.behaviour.runner import spellings
from attrcheck.model.finding import Difference
from attrcheck.model.pair import SIDES
from attrcheck.model.scenario import ASSIGN, CALL, CLEAR, READ, RESULT, Step, substitute_given
from attrcheck.model.twins import Twins
from attrcheck.rules.signatures import protocols

_ARGUMENT = "argument"


def body(difference: Difference, twins: Twins, side: int, places: Mapping[str, str], waits: bool) -> list[str]:
    """Return statements that end by returning what differs. `places` spells each of the probe's own values."""
    scenario, part = difference.scenario, difference.part
    lines = [step.spell() for step in scenario.makes]
    uses = list(scenario.uses)
    if part and part not in (RESULT, *(step.on for step in scenario.makes)):
        lines.append(f"{_ARGUMENT} = {part}")
        uses[-1], part = _with_argument_named(uses[-1], part), _ARGUMENT
    for at, step in enumerate(uses, 1):
        text = _spelt(step, twins, side)
        if waits and step.action in (CALL, READ):
            text = f"wait(in_loop(lambda: {text}))" if twins.pair.async_side == SIDES[side] else f"wait({text})"
        if at < len(uses):
            lines.append(f"{RESULT} = " * (uses[at].on == RESULT != step.on) + text)
        elif part:
            # An iterator does its work only as it is read.
            lines.append(f"plain({text})" if difference.is_lazy else text)
        elif step.action == ASSIGN:
            lines += [text, f"return {_spelt(step._replace(action=READ), twins, side)}"]
        else:
            lines.append(f"return {_as_python_takes_it(step, text)}")
    return [substitute_given(line, dict(places)) for line in (*lines, *[f"return {part}"] * bool(part))]


def _spelt(step: Step, twins: Twins, side: int) -> str:
    if step.action == CLEAR:
        return step.spell()
    name, keywords, takes_instance = spellings(twins, twins.shared[step.name])[side]
    on = step.on if (twins.left, twins.right)[side].kind == "class" else f"{SIDES[side]}_module"
    arguments = (step.on,) * takes_instance + step.arguments
    renamed = tuple((keywords.get(keyword, keyword), value) for keyword, value in step.keywords)
    return Step(step.action, on, name, arguments, renamed).spell()


def _with_argument_named(step: Step, value: str) -> Step:
    return step._replace(
        arguments=tuple(_ARGUMENT if each == value else each for each in step.arguments),
        keywords=tuple((name, _ARGUMENT if each == value else each) for name, each in step.keywords),
    )


def _as_python_takes_it(step: Step, text: str) -> str:
    if step.name == "__contains__":
        return f"bool({text})"
    if step.name in ("__exit__", "__aexit__"):
        return f"{text} or None"
    if step.name in ("__eq__", "__ne__"):
        return f"implemented({text}, otherwise={step.name == '__ne__'})"
    is_operator = protocols.is_hook(step.name) and step.arguments and "item" not in step.name
    return f"implemented({text})" if is_operator else text
