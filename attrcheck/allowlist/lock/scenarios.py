"""Scenarios to and from the Python in which a lock holds them."""

import ast
import functools
import re
from collections.abc import Iterable, Sequence

from attrcheck.allowlist.lock.values import data_of
from attrcheck.cache import store
from attrcheck.model.finding import Description
from attrcheck.model.lock import AGREES, ANSWERS, DESCRIBES, Line
from attrcheck.model.observations import Example, Replay, Stored
from attrcheck.worker.scenarios import source
from attrcheck.worker.scenarios.scenario import (
    ASSIGN,
    CALL,
    CLEAR,
    INSTANCE,
    MODULE,
    OVERWRITE,
    READ,
    RESULT,
    TRIP,
    VARIABLES,
    WRITE,
    Scenario,
    Step,
)
from attrcheck.worker.scenarios.values import Value

_VARIABLE = re.compile(r"[s-z]\d*")
_DOTTED_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*")


def spell(scenario: Scenario, module: str = MODULE) -> str:
    """Return the scenario as Python, or an empty string if that would not read back.

    `module` is the left twin's name, for twins that are modules.
    """
    if not _DOTTED_NAME.fullmatch(module) or _VARIABLE.fullmatch(module.partition(".")[0]):
        module = MODULE
    text = _as_python(scenario, module)
    try:
        return text if _as_python(parse(text, scenario.member), module) == text else ""
    except ValueError:
        return ""


def _as_python(scenario: Scenario, module: str) -> str:
    def write(step: Step) -> str:
        # `v.clear()` would read as a call of the twins' own member.
        return f"clear({RESULT})" if step.action == CLEAR else source.of_step(step, module=module)

    makes = (f"{name} = make({sample.text})" for name, sample in zip(VARIABLES, scenario.samples, strict=False))
    return "; ".join([*makes, *source.statements(scenario, write)])


def first_statement(text: str) -> str:
    """Return the one that makes the scenario's first instance."""
    return text.encode()[: ast.parse(text).body[0].end_col_offset].decode()


@functools.lru_cache(maxsize=1 << 14)
def parse(text: str, member: str = "member") -> Scenario:
    """Raises ValueError unless the text only makes instances, and uses their members with plain values.

    An array comes back as the tuple that it is written as, since only the probe says that its samples are arrays.
    `member` is the one that the scenario is locked under, which a round trip does not name.
    """
    try:
        statements = ast.parse(text).body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError("its scenario is not Python") from None
    samples: dict[str, Value] = {}
    while statements and (made := _instance(statements[0])) and made[0] not in (RESULT, *samples):
        samples[made[0]] = made[1]
        statements.pop(0)
    if list(samples)[:1] != [INSTANCE] or any(map(_instance, statements)):
        raise ValueError("its scenario does not start by making its instances")
    steps = [_step(statement, [*samples, RESULT], member) for statement in statements]
    if steps and (steps[0].on == RESULT or steps[0].action == OVERWRITE or any(not step.name for step in steps[:-1])):
        raise ValueError("its scenario uses a result that no step has given")
    names = dict(zip(samples, VARIABLES, strict=False))
    if any(old != new for old, new in names.items()):
        steps = [step.renamed(names) for step in steps]
    return Scenario(tuple(samples.values()), tuple(steps))


def replays(lines: Iterable[Line]) -> Stored:
    """Return what gives a member's scenarios among a pair's lines. They are parsed only when it is asked."""
    by_member: dict[str, list[Line]] = {}
    for line in lines:
        if line.scenario:
            by_member.setdefault(line.member, []).append(line)

    def of_member(member: str) -> Replay:
        own = by_member.get(member, [])
        differing = (line for line in own if line.rule not in (AGREES, DESCRIBES))
        return Replay(
            tuple(
                Example(line.fact, parse(line.scenario, member), line.answer, line.rule == ANSWERS)
                for line in differing
            ),
            tuple(parse(line.scenario, member) for line in own if line.rule == AGREES),
            tuple(
                Description(parse(line.scenario, member), "".join(line.fact.values))
                for line in own
                if line.rule == DESCRIBES
            ),
        )

    return Stored(
        of_member,
        lambda member: store.digest(sorted(repr(line._replace(remark="")) for line in by_member.get(member, ()))),
    )


def _instance(statement: ast.stmt) -> tuple[str, Value] | None:
    """Return the variable and the sample, if the statement makes an instance."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("make"), [sample], [])) if _VARIABLE.fullmatch(name):
            return name, Value(data_of(sample))
    return None


def _step(statement: ast.stmt, variables: Sequence[str], member: str) -> Step:
    def value(node: ast.expr) -> Value:
        return Value(data_of(node, variables))

    def holder(node: ast.expr) -> str:
        name = node.id if isinstance(node, ast.Name) else ast.unparse(node)
        if name in variables:
            return name
        if _VARIABLE.fullmatch(name):
            raise ValueError("its scenario does not start by making its instances")
        if not _DOTTED_NAME.fullmatch(name) or name.partition(".")[0] in variables:
            raise ValueError("its scenario does more than use the twins' members")
        return MODULE  # whatever it is called

    match statement:
        case ast.Assign([ast.Attribute(on, name)], assigned):
            return Step(ASSIGN, holder(on), name, (value(assigned),))
        case ast.Assign([ast.Subscript(ast.Name("x"), ast.Constant(0))], ast.Constant(7)):
            return Step(OVERWRITE, INSTANCE)
        case ast.Expr(ast.Call(ast.Name("clear"), [ast.Name("v")], [])):
            return Step(CLEAR, RESULT)
        case ast.Expr(ast.Call(ast.Name("iadd"), [ast.Name("v"), ast.Constant(1)], [])):
            return Step(WRITE, RESULT)
        case ast.Expr(ast.Call(ast.Name("iadd"), [ast.Subscript(ast.Name("v"), index), ast.Constant(1)], [])):
            return Step(WRITE, RESULT, "", (value(index),))
        case ast.Assign([ast.Name("v")], use) | ast.Expr(use):
            match use:
                case ast.Attribute(on, name):
                    return Step(READ, holder(on), name)
                case ast.Subscript(ast.Name() as on, index):
                    return Step(CALL, holder(on), "__getitem__", (value(index),))
                case ast.Call(ast.Name("round_trip"), [ast.Constant(str()) as trip, ast.Name() as on], []):
                    return Step(TRIP, holder(on), member, (value(trip),))
                case ast.Call(ast.Attribute(ast.Attribute(on, name), method), arguments, []) if (
                    name == member != method
                ):
                    return Step(CALL, holder(on), name, tuple(map(value, arguments)), (), method)
                case ast.Call(ast.Attribute(on, name), arguments, named) if all(keyword.arg for keyword in named):
                    keywords = tuple((keyword.arg or "", value(keyword.value)) for keyword in named)
                    return Step(CALL, holder(on), name, tuple(map(value, arguments)), keywords)
    raise ValueError("its scenario does more than use the twins' members")
