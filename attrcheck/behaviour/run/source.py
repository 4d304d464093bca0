"""A scenario as a small Python function of its instances, in each twin's own spelling.

Compiling a function costs more than running most. So the function also takes the names of the members and the plain
values that they are given, and all scenarios of one shape share it:

    def scenario(x, y, value0, value1, value2):
        v = keep(wait(getattr(x, value0)(value1)))
        return getattr(v, value2)(y)

A compiler or a tracer should see what its users write. So for a probe's `mode` the right twin's steps are spelt out:

    def scenario(x, y, value0, value1, value2):
        def steps(x, y):
            v = x.sum(0)
            return v.add_(y)
        return mode(steps)(x, y)
"""

import functools
import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

from attrcheck.model.pair import SIDES
from attrcheck.model.scenario import ASSIGN, CALL, CLEAR, INSTANCE, READ, RESULT, WRITE, Scenario, Step, variables_in
from attrcheck.model.twins import Twins
from attrcheck.rules.signatures import spelling
from attrcheck.worker.execute.messages import Program

_VALUE = "\0"  # stands for the next of the function's values
_OBJECT = re.compile(r"[\[{]|\w\(")
Shape = tuple[str, str]  # one step's source on each twin


class Writer:
    """Writes the functions for one pair."""

    def __init__(self, twins: Twins) -> None:
        self._twins = twins
        self._shape = functools.lru_cache(maxsize=1 << 14)(self._shape_of)

    def batch(self, scenarios: Sequence[Scenario], has_mode: bool) -> dict[str, Any]:
        """Return the programs, and for each scenario its program's number, its samples and its values."""
        numbers: dict[tuple[Any, ...], int] = {}
        runs = []
        for instances, steps in scenarios:
            variables, samples = zip(*instances, strict=True)
            shapes, values = zip(*map(self._shape, steps), strict=True) if steps else ((), ())
            last = steps[-2 if steps[-1].action == WRITE else -1].name if steps else None
            in_mode = self._in_mode(variables, steps, values) if has_mode and steps else ""
            key = variables, shapes, tuple(step[:2] for step in steps), last, in_mode
            runs.append((numbers.setdefault(key, len(numbers)), samples, sum(values, ())))
        return {"programs": [self._program(*each) for each in numbers], "runs": runs}

    def _program(
        self,
        variables: tuple[str, ...],
        shapes: tuple[Shape, ...],
        uses: tuple[tuple[str, str], ...],
        last: str | None,
        in_mode: str,
    ) -> Program:
        names = () if last is None else self._twins.shared[last].names if last else ("", "")
        earlier = sum(left.count(_VALUE) for left, _ in shapes[:-1])
        sources = [_function(variables, tuple(each[side] for each in shapes), uses) for side in (0, 1)]
        action, receiver = uses[-1] if uses else (CALL, INSTANCE)
        sources[1] = in_mode or sources[1]
        return Program(sources, variables, earlier, names, "" if action == WRITE else receiver)

    def _in_mode(self, variables: tuple[str, ...], steps: tuple[Step, ...], values: Sequence[tuple[str, ...]]) -> str:
        """A write to the result comes after the mode, as it does for a caller. Objects are made before it."""
        numbers, parameters, inner = itertools.count(), [], []
        for step, own in zip(steps, values, strict=True):
            parameters += (named := [f"value{next(numbers)}" for _ in own])
            inner += [_with_objects(step, named)] if step.name else []

        def spelt(step: Step) -> str:
            text = respelt(step, self._twins, 1, "module").spell()
            return f"wait({text})" if step.action == CALL and self._twins.shared[step.name].right.is_async else text

        ending = "{}" if steps[-1].name else self._shape(steps[-1])[0][0].replace(f"({RESULT}", "({}", 1)
        lines = function_lines("steps", variables, inner, spelt)
        lines.append("return " + ending.format(f"mode(steps)({', '.join(variables)})"))
        return "\n    ".join([f"def scenario({', '.join([*variables, *parameters])}):", *lines])

    def _shape_of(self, step: Step) -> tuple[Shape, tuple[str, ...]]:
        """Return the step's source with a mark for each value that has no instance in it, and those values."""
        if not step.name:
            return (f"clear({RESULT})" if step.action == CLEAR else step.spell(),) * 2, ()
        values = [each for each in step.values if not variables_in(each)]
        marked = with_values(step, dict.fromkeys(values, _VALUE))
        left, right = (respelt(marked, self._twins, side, "module") for side in (0, 1))
        is_named_alike = left.name == right.name
        sources = [
            _expression(each, _VALUE if is_named_alike else repr(each.name), self._twins.pair.async_side == side)
            for each, side in zip((left, right), SIDES, strict=True)
        ]
        return (sources[0], sources[1]), (*[repr(left.name)] * is_named_alike, *values)


def _with_objects(step: Step, parameters: list[str]) -> Step:
    """Put the function's parameters in place of the values that are objects. Constants stay as they are."""
    waiting = parameters[len(parameters) - sum(not variables_in(each) for each in step.values) :]

    def named(value: str) -> str:
        name = value if variables_in(value) else waiting.pop(0)
        return name if _OBJECT.search(value) else value

    return Step(*step[:3], (*map(named, step.arguments),), tuple((key, named(each)) for key, each in step.keywords))


def function_lines(
    name: str, variables: Sequence[str], steps: Sequence[Step], spelt: Callable[[Step], str]
) -> list[str]:
    """Return the lines of a function of the instances that takes the steps, and returns the last one's result."""
    if steps[-1].action == ASSIGN:
        steps = [*steps, steps[-1]._replace(action=READ, arguments=())]
    lines = [
        f"{RESULT} = " * (after.on == RESULT != step.on) + spelt(step) for step, after in itertools.pairwise(steps)
    ]
    return [f"def {name}({', '.join(variables)}):", *(f"    {each}" for each in (*lines, f"return {spelt(steps[-1])}"))]


def with_values(step: Step, replacements: dict[str, str]) -> Step:
    arguments = tuple(replacements.get(each, each) for each in step.arguments)
    return Step(*step[:3], arguments, tuple((name, replacements.get(each, each)) for name, each in step.keywords))


def respelt(step: Step, twins: Twins, side: int, module: str) -> Step:
    """Return the step with one twin's names. A module's function takes the instance first, if it faces a method."""
    if not step.name:
        return step
    shared = twins.shared[step.name]
    is_class = (twins.left, twins.right)[side].kind == "class"
    if is_class and not (side and (shared.renames or shared.name != shared.right_name)):
        return step
    keywords = spelling.comparable(twins, shared).right_names if side and shared.renames else {}
    receiver = (step.on,) * spelling.takes_receiver(shared.members[side], shared.members[1 - side])
    renamed = tuple((keywords.get(name, name), value) for name, value in step.keywords)
    return Step(step.action, step.on if is_class else module, shared.names[side], receiver + step.arguments, renamed)


def _expression(step: Step, name: str, is_async: bool) -> str:
    listed = ", ".join([*step.arguments, *(f"{keyword}={value}" for keyword, value in step.keywords)])
    forms = {READ: "getattr({}, {})", CALL: "getattr({}, {})({})", ASSIGN: "assign({}, {}, {})"}
    text = forms[step.action].format(step.on, name, listed)
    return f"in_loop(lambda: {text})" if is_async else text


@functools.lru_cache(maxsize=1 << 14)
def _function(variables: tuple[str, ...], expressions: tuple[str, ...], uses: tuple[tuple[str, str], ...]) -> str:
    """`uses` has each step's action, and the variable that it is taken on."""
    lines = []
    for text, (_, on), (action, next_on) in zip(expressions, uses, uses[1:], strict=False):
        kept = f"{RESULT} = keep({{}})" if action not in (CLEAR, WRITE) else f"{RESULT} = {{}}"
        lines.append((kept if next_on == RESULT != on else "{}").format(f"wait({text})"))
    first, *pieces = "\n    ".join(["", *lines, f"return {''.join(expressions[-1:])}"]).split(_VALUE)
    values = [f"value{at}" for at in range(len(pieces))]
    return f"def scenario({', '.join([*variables, *values])}):{first}" + "".join(map(str.__add__, values, pieces))
