"""Scenarios to and from the Python in which a lock holds them."""

import ast
import functools
from collections.abc import Iterable

from attrcheck.model.lock import AGREES, ANSWERS, Line
from attrcheck.model.observations import Example, Replay
from attrcheck.model.scenario import ASSIGN, CALL, CLEAR, INSTANCE, READ, RESULT, WRITE, Scenario, Step, variables_in
from attrcheck.worker.execute import expressions

# `v.clear()` would read as a call of the twins' own member.
_CLEAR = f"clear({RESULT})"
_MAKE = "make"


def spell(scenario: Scenario) -> str:
    """Return the scenario as Python, or an empty string if that would not read back."""
    uses = [
        _CLEAR if step.action == CLEAR else text
        for step, text in zip(scenario.steps, scenario.statements(), strict=True)
    ]
    text = "; ".join([*scenario.makes(), *uses])
    try:
        return text if parse(text) == scenario else ""
    except ValueError:
        return ""


@functools.lru_cache(maxsize=1 << 14)
def parse(text: str) -> Scenario:
    """Raises ValueError unless the text only makes instances, and uses their members with plain values."""
    try:
        steps = tuple(_step(statement, text) for statement in ast.parse(text).body)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError("its scenario is not Python") from None
    makes = [step for step in steps if step.action == _MAKE]
    scenario = Scenario(tuple((step.on, step.name) for step in makes), steps[len(makes) :])
    known = {RESULT, *(step.on for step in makes)}
    is_in_order = [*steps[: len(makes)]] == makes and [step.on for step in makes[:1]] == [INSTANCE]
    if not is_in_order or len(known) <= len(makes) or any(step.on not in known for step in scenario.steps):
        raise ValueError("its scenario does not start by making its instances")
    if scenario.steps and (scenario.steps[0].on == RESULT or any(not step.name for step in scenario.steps[:-1])):
        raise ValueError("its scenario uses a result that no step has given")
    for step in scenario.steps:
        if not variables_in(" ".join(step.values)) <= known:
            raise ValueError("its scenario uses an instance that it does not make")
    return scenario


def replays(lines: Iterable[Line]) -> dict[str, Replay]:
    """Return the scenarios of a pair's lines, by member."""
    found: dict[str, tuple[list[Line], list[Line]]] = {}
    for line in (line for line in lines if line.scenario):
        found.setdefault(line.member, ([], []))[line.rule == AGREES].append(line)
    return {
        member: Replay(
            tuple(Example(line.fact, parse(line.scenario), line.answer, line.rule == ANSWERS) for line in differing),
            tuple(parse(line.scenario) for line in agreeing),
        )
        for member, (differing, agreeing) in found.items()
    }


def _step(statement: ast.stmt, text: str) -> Step:
    def plain(node: ast.expr) -> str:
        if not expressions.is_plain(node):
            raise ValueError("its scenario has a value that is not plain")
        return text.encode()[node.col_offset : node.end_col_offset].decode()

    match statement:
        case ast.Assign([ast.Name(on)], ast.Call(ast.Name("make"), [sample], [])) if expressions.VARIABLE.fullmatch(on):
            return Step(_MAKE, on, plain(sample))
        case ast.Assign([ast.Attribute(ast.Name(on), name)], value):
            return Step(ASSIGN, on, name, (plain(value),))
        case ast.Expr(ast.Call(ast.Name("clear"), [ast.Name("v")], [])):
            return Step(CLEAR, RESULT)
        case ast.Expr(ast.Call(ast.Name("iadd"), [ast.Name("v"), ast.Constant(1)], [])):
            return Step(WRITE, RESULT)
        case ast.Expr(ast.Call(ast.Name("iadd"), [ast.Subscript(ast.Name("v"), index), ast.Constant(1)], [])):
            return Step(WRITE, RESULT, "", (plain(index),))
        case ast.Assign([ast.Name("v")], use) | ast.Expr(use):
            match use:
                case ast.Attribute(ast.Name(on), name):
                    return Step(READ, on, name)
                case ast.Subscript(ast.Name(on), index):
                    return Step(CALL, on, "__getitem__", (plain(index),))
                case ast.Call(ast.Attribute(ast.Name(on), name), values, named) if all(each.arg for each in named):
                    keywords = tuple((each.arg or "", plain(each.value)) for each in named)
                    return Step(CALL, on, name, tuple(map(plain, values)), keywords)
    raise ValueError("its scenario does more than use the twins' members")
