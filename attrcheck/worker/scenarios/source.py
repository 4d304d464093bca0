"""Steps as Python. The executor runs this very text, and scripts, reports and the lock print it."""

from __future__ import annotations

import itertools
import keyword
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .scenario import ASSIGN, CALL, CLEAR, MODULE, OVERWRITE, READ, RESULT, TRIP, WRITE, Scenario, Step
from .values import Value, Variable

Speller = Callable[[Value], str]


class Spelling(NamedTuple):
    """How one twin writes a member, where that is not just as the step has it."""

    name: str
    keywords: dict[str, str]  # its own names for parameters
    is_in_module: bool  # it is the module's, though the step is taken on an instance
    takes_instance: bool  # it is such a function, and the instance is its first argument
    is_async: bool


def respelt(step: Step, spelling: Spelling | None) -> Step:
    """Return the step as one twin takes it."""
    if not spelling:
        return step
    instance = (Value(Variable(step.on)),) if spelling.takes_instance else ()
    keywords = tuple((spelling.keywords.get(name, name), value) for name, value in step.keywords)
    on = MODULE if spelling.is_in_module else step.on
    return step._replace(on=on, name=spelling.name, arguments=instance + step.arguments, keywords=keywords)


def as_in_the_lock(value: Value) -> str:
    return value.text


def of_step(step: Step, spell: Speller = as_in_the_lock, module: str = MODULE) -> str:
    """Return the step as an expression, or as a statement if it assigns."""
    holder = module if step.on == MODULE else step.on
    arguments = [spell(value) for value in step.arguments]
    if step.action == CLEAR:
        return f"{holder}.clear()"
    if step.action == WRITE:
        return f"iadd({holder}{''.join(f'[{index}]' for index in arguments)}, 1)"
    if step.action == OVERWRITE:
        return f"{holder}[0] = 7"
    if step.action == TRIP:
        return f"round_trip({arguments[0]}, {holder})"
    is_nameable = step.name.isidentifier() and not keyword.iskeyword(step.name)
    member = f"{holder}.{step.name}".lstrip(".") if is_nameable else f"getattr({holder}, {step.name!r})"
    if step.method:
        member += f".{step.method}"
    if step.action == READ:
        return member
    if step.action == ASSIGN:
        return f"{member} = {arguments[0]}" if is_nameable else f"setattr({holder}, {step.name!r}, {arguments[0]})"
    if step.name == "__getitem__" and step.on != MODULE and len(arguments) == 1 and not step.keywords:
        return f"{holder}[{arguments[0]}]"
    arguments += (f"{name}={spell(value)}" for name, value in step.keywords)
    return f"{member}({', '.join(arguments)})"


def statements(scenario: Scenario, write: Callable[[Step], str] = of_step) -> list[str]:
    """Return a line for each step. One whose result the next step uses is assigned to `v`."""
    return [
        f"{RESULT} = {write(step)}" if scenario.keeps_result_of(position) else write(step)
        for position, step in enumerate(scenario.steps)
    ]


def read_back(step: Step) -> Step:
    """The result of an assignment is what the attribute then holds."""
    return Step(READ, step.on, step.name)


def function(name: str, scenario: Scenario, write: Callable[[Step], str]) -> list[str]:
    """Return the lines of a function of the instances, which takes the steps and returns the last one's result.

    That is what a probe's `mode` decorates. A write to the result is left out, since a caller does it afterwards.
    """
    steps = [step for step in scenario.steps if step.action not in (CLEAR, WRITE)]
    if steps[-1].action == ASSIGN:
        steps.append(read_back(steps[-1]))
    *earlier, last = statements(scenario._replace(steps=tuple(steps)), write)
    if steps[-1].action == OVERWRITE:
        earlier, last = [*earlier, last], RESULT
    return [f"def {name}({', '.join(scenario.variables)}):", *(f"    {line}" for line in (*earlier, f"return {last}"))]


def hoisted(steps: Sequence[Step], is_wanted: Callable[[Value], bool]) -> tuple[list[Step], dict[str, Value]]:
    """Give some arguments variables of their own. Return the steps that use those, and each variable's value.

    They are made before the steps, so that a compiler sees no call that makes them, and can be looked at afterwards.
    """
    values: dict[str, Value] = {}
    numbers = itertools.count(1)

    def hoist(value: Value) -> Value:
        if value.variables or not is_wanted(value):
            return value
        name = f"argument{next(numbers)}"
        values[name] = value
        return Value(Variable(name))

    return [step.with_values(hoist) if step.action in (CALL, ASSIGN) else step for step in steps], values
