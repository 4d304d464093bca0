"""A scenario's steps, compiled for one twin. The text is what `scenarios/source.py` also gives to scripts."""

from __future__ import annotations

import datetime
import decimal
import fractions
import functools
from types import CodeType
from typing import NamedTuple

from ..scenarios import source
from ..scenarios.scenario import ASSIGN, Scenario, Step
from ..scenarios.source import Spelling
from ..scenarios.values import Value, for_people

# What the text of a value may name, besides Python's built-ins.
VALUE_NAMES = {
    cls.__name__: cls
    for cls in (datetime.date, datetime.datetime, datetime.timedelta, decimal.Decimal, fractions.Fraction)
}


class Instruction(NamedTuple):
    step: Step
    assignment: CodeType | None
    expression: CodeType | None  # gives the step's result; None for a step that uses no member
    is_followed_on_its_result: bool  # the next step uses a member of this one's result


class Program(NamedTuple):
    arguments: dict[str, Value]  # made before the steps, each under a variable of its own
    watched: dict[str, str]  # the variables of the last step's arguments that it could change, each with its label
    instructions: list[Instruction]
    steps: tuple[Step, ...]  # with those variables


def is_made_first(argument: Value) -> bool:
    """Whether it is made before the steps. A compiler would take any other for a constant."""
    return not argument.is_constant


def of(steps: tuple[Step, ...], spellings: dict[str, Spelling]) -> Program:
    hoisted, arguments = source.hoisted(steps, is_made_first)
    scenario = Scenario((), tuple(hoisted))
    instructions = []
    for position, step in enumerate(hoisted):
        own = source.respelt(step, spellings.get(step.name))
        assignment = expression = None
        if step.action == ASSIGN:
            assignment, own = compiled(source.of_step(own), "exec"), source.read_back(own)
        if step.name:
            expression = compiled(source.of_step(own))
        is_followed = scenario.keeps_result_of(position) and bool(hoisted[position + 1].name)
        instructions.append(Instruction(step, assignment, expression, is_followed))
    # What `copy.deepcopy` passes is filled with addresses.
    last = hoisted[-1].variables if hoisted and hoisted[-1].name != "__deepcopy__" else ()
    watched = {name: value.spell(for_people) for name, value in arguments.items() if name in last and value.is_mutable}
    return Program(arguments, watched, instructions, tuple(hoisted))


@functools.lru_cache(maxsize=1 << 14)
def compiled(text: str, mode: str = "eval") -> CodeType:
    return compile(text, "<scenario>", mode)
