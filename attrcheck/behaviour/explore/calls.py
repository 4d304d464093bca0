"""One use of a member, with a value for each parameter that it passes, and that use as a step of a scenario."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from attrcheck.behaviour.explore.guesses.candidates import Wanted
from attrcheck.behaviour.explore.guesses.value import Value
from attrcheck.model.scenario import INSTANCE, Scenario, Step
from attrcheck.worker.execute.tables import OPERAND

# Required parameters go by position and optional ones by keyword, unless all that can go one way.
USUAL, BY_POSITION, BY_KEYWORD = range(3)
_OPERAND_NAMES = ("y", "z", "w", "u", "t", "s", *(f"y{number}" for number in range(2, 100)))


@dataclass(frozen=True, eq=False)
class Slot:
    """A parameter that the planner may fill."""

    name: str
    wanted: Wanted
    is_required: bool = True
    position: int | None = None  # None if it cannot be passed by position to both twins
    takes_keyword: bool = False


@dataclass(frozen=True, eq=False)
class Form:
    """One way to use a member."""

    member: str
    action: str
    slots: tuple[Slot, ...] = ()
    fixed: tuple[dict[str, Any], ...] = ()  # arguments that the probe's CALLS, or a protocol, gives
    stated: tuple[str, ...] = ()  # the parameters that those fill


class Call(NamedTuple):
    form: Form
    sample: str  # the one that its values were chosen for
    chosen: tuple[tuple[Slot, Value], ...] = ()  # in the order of the form's slots
    fixed: tuple[tuple[str | None, Value], ...] = ()  # each with its keyword
    passing: int = USUAL

    @property
    def values(self) -> list[Value]:
        return [value for _, value in (*self.fixed, *self.chosen)]

    def last_position(self) -> int:
        """Return the place of the last argument that goes by position. All places before it have to be filled."""
        last = -1
        for slot, _ in self.chosen:
            prefers_keyword = self.passing == BY_KEYWORD or (self.passing == USUAL and not slot.is_required)
            if slot.position is not None and not (slot.takes_keyword and prefers_keyword):
                last = slot.position
        return last

    def keywords(self) -> list[str | None]:
        """Return the keyword under which each chosen value is passed, or None."""
        last = self.last_position()
        return [slot.name if slot.position is None or slot.position > last else None for slot, _ in self.chosen]


def extend(scenario: Scenario, on: str, call: Call) -> Scenario:
    """Add the call as a last step, with each further instance that it takes."""
    instances = list(scenario.instances)

    def named(text: str, operands: Iterator[str]) -> str:
        while OPERAND in text:
            instances.append((_OPERAND_NAMES[len(instances) - 1], next(operands)))
            text = text.replace(OPERAND, instances[-1][0], 1)
        return text

    arguments: list[str] = []
    keywords = []
    for keyword, value in (*call.fixed, *zip(call.keywords(), (value for _, value in call.chosen), strict=True)):
        operands = iter(value.operands)
        texts = [named(text, operands) for text in value.texts] if value.operands else value.texts
        if keyword:
            keywords.append((keyword, texts[0]))
        else:
            arguments += texts
    step = Step(call.form.action, on, call.form.member, tuple(arguments), tuple(keywords))
    return Scenario(tuple(instances), (*scenario.steps, step))


def alone(call: Call, sample: str | None = None) -> Scenario:
    return extend(Scenario(((INSTANCE, sample or call.sample),)), INSTANCE, call)


def on_first_operand(call: Call) -> Scenario | None:
    """Return a function's call, with the first instance that it takes as `x`."""
    if not (first := next((each for each in call.values if each.operands), None)):
        return None
    texts = "\n".join(first.texts).replace(OPERAND, INSTANCE, 1).split("\n")
    named, at = first._replace(texts=tuple(texts), operands=first.operands[1:]), call.values.index(first)
    pairs: list[Any] = [*call.fixed, *call.chosen]
    pairs[at] = pairs[at][0], named
    fixed, chosen = tuple(pairs[: len(call.fixed)]), tuple(pairs[len(call.fixed) :])
    return alone(call._replace(fixed=fixed, chosen=chosen), first.operands[0])
