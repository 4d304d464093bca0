"""Scenarios to and from the Python in which a lock holds them."""

import ast

from attrcheck.allowlist.lock import enforce, facts
from attrcheck.model.lock import AGREES
from attrcheck.model.observations import Replay
from attrcheck.model.pair import Pair
from attrcheck.model.scenario import ASSIGN, CALL, CLEAR, INSTANCE, MAKE, READ, RESULT, Scenario, Step
from attrcheck.worker.execute import expressions

# `v.clear()` would read as a call of the twins' own member.
_CLEAR = f"clear({RESULT})"


def spell(scenario: Scenario) -> str:
    """Return the scenario as Python, or an empty string if that would not read back."""
    uses = [
        _CLEAR if step.action == CLEAR else text
        for step, text in zip(scenario.uses, scenario.statements(), strict=True)
    ]
    text = "; ".join([*(step.spell() for step in scenario.makes), *uses])
    try:
        return text if parse(text) == scenario else ""
    except ValueError:
        return ""


def parse(text: str) -> Scenario:
    """Raises ValueError unless the text only makes instances, and uses their members with plain values."""
    try:
        steps = tuple(_step(statement, text) for statement in ast.parse(text).body)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError("its scenario is not Python") from None
    scenario = Scenario(steps)
    known = {RESULT, *(step.on for step in scenario.makes)}
    is_in_order = steps == scenario.makes + scenario.uses and [step.on for step in scenario.makes[:1]] == [INSTANCE]
    if not is_in_order or any(step.on not in known for step in scenario.uses):
        raise ValueError("its scenario does not start by making its instances")
    return scenario


def replays(lock: enforce.Index, pair: Pair) -> dict[str, Replay]:
    """Return a pair's stored scenarios, by member."""
    found: dict[str, tuple[list[Scenario], list[Scenario]]] = {}
    for line in (line for line in lock.classes.get(facts.class_of(pair), ()) if line.scenario):
        found.setdefault(line.member, ([], []))[line.rule == AGREES].append(parse(line.scenario))
    return {member: Replay(tuple(differing), tuple(agreeing)) for member, (differing, agreeing) in found.items()}


def _step(statement: ast.stmt, text: str) -> Step:
    def plain(node: ast.expr) -> str:
        if not expressions.is_plain(node):
            raise ValueError("its scenario has a value that is not plain")
        return text.encode()[node.col_offset : node.end_col_offset].decode()

    match statement:
        case ast.Assign([ast.Name(on)], ast.Call(ast.Name("make"), [sample], [])) if expressions.VARIABLE.fullmatch(on):
            return Step(MAKE, on, plain(sample))
        case ast.Assign([ast.Attribute(ast.Name(on), name)], value):
            return Step(ASSIGN, on, name, (plain(value),))
        case ast.Expr(ast.Call(ast.Name("clear"), [ast.Name("v")], [])):
            return Step(CLEAR, RESULT)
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
