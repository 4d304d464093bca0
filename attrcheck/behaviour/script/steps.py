"""A way's scenario as the body of a script's function, in one twin's own spelling. It returns what differs."""

from collections.abc import Sequence
from typing import Any

from attrcheck.behaviour.run.runner import spellings
from attrcheck.behaviour.script import arrays
from attrcheck.behaviour.script.evidence import Evidence
from attrcheck.model.finding import Way
from attrcheck.model.pair import SIDES
from attrcheck.model.twins import Twins
from attrcheck.patterns import matches
from attrcheck.rules.signatures import protocols
from attrcheck.worker.execute import program
from attrcheck.worker.execute.messages import (
    ARGUMENT_PART,
    GRADIENT_PART,
    INSTANCE_PART,
    ITEMS,
    LEFT,
    SETTLE,
    SETTLE_EACH,
    THE_RESULT,
)
from attrcheck.worker.execute.reader import MAX_ITEMS
from attrcheck.worker.scenarios import source
from attrcheck.worker.scenarios.scenario import ASSIGN, CLEAR, INSTANCE, OVERWRITE, RESULT, WRITE, Scenario, Step
from attrcheck.worker.scenarios.values import Dtype, Given, Sample, Value, for_people

_FATAL = ("crash", "hang")


def module_name(twins: Twins, side: int) -> str:
    return "module" if twins.left.target == twins.right.target else f"{SIDES[side]}_module"


def indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]


class Body:
    def __init__(self, evidence: Evidence, way: Way, side: int, waits: bool) -> None:
        """If it `waits`, whatever may be awaitable goes through the script's `wait`."""
        self._twins, self._outline = evidence.context.every, evidence.context.outline
        self._features, self._way, self._side, self._waits = evidence.script_features, way, side, waits
        self._is_inexact = evidence.is_inexact
        self._spellings = spellings(self._twins, LEFT if way.scenario.has_a_plain_receiver else side)

    def lines(self, is_guarded: bool) -> list[str]:
        steps, subject = self._steps()
        used = [*steps, *self._gradients(), *self._look(subject)]
        if self._outline.library:
            used = arrays.within(self._way.scenario, self._outline.library, 1, used)
        return [*self._making(), *(["with guard:", *indented(used)] if is_guarded else used)]

    def _making(self) -> list[str]:
        scenario = self._way.scenario
        if self._outline.library:
            return arrays.making(scenario, self._outline, "tracks before wrapping" in self._features, self._value)
        samples = zip(scenario.variables, scenario.samples, strict=True)
        return [f"{variable} = make({self._value(sample)})" for variable, sample in samples]

    def _steps(self) -> tuple[list[str], str]:
        """Return their lines, and the variable that then holds what differs."""
        scenario, part = self._way.scenario, self._way.part
        if not scenario.steps:
            return [], part.name or INSTANCE
        has_mode = "mode" in self._outline.hooks

        def needs_a_variable(value: Value) -> bool:
            is_looked_at = part.kind == ARGUMENT_PART and value.spell(for_people) == part.name
            return is_looked_at or (has_mode and program.is_made_first(value))

        steps, arguments = source.hoisted(scenario.steps, needs_a_variable)
        lines = [f"{name} = {self._value(value)}" for name, value in arguments.items()]
        if steps[-1].action == ASSIGN and not has_mode:
            steps.append(source.read_back(steps[-1]))
        scenario = scenario._replace(steps=tuple(steps))
        *earlier, last = self._in_the_mode(scenario) if has_mode else source.statements(scenario, self._step)
        if steps[-1].action == OVERWRITE and not has_mode:
            earlier, last = [*earlier, last], RESULT
        if part.kind == INSTANCE_PART:
            return [*lines, *earlier, last], part.name
        if part.kind == ARGUMENT_PART:
            looked_at = [name for name, value in arguments.items() if value.spell(for_people) == part.name]
            return [*lines, *earlier, last], looked_at[-1]
        return [*lines, *earlier, f"result = {last}", *self._as_python_takes_it(steps[-1])], "result"

    def _in_the_mode(self, scenario: Scenario) -> list[str]:
        call = f"decorate(steps)({', '.join(scenario.variables)})"
        lines = source.function("steps", scenario, self._step)
        if scenario.steps[-1].action not in (CLEAR, WRITE):
            return [*lines, call]
        return [*lines, f"{RESULT} = {call}", self._step(scenario.steps[-1])]

    def _step(self, step: Step) -> str:
        own = source.respelt(step, self._spellings.get(step.name))
        text = source.of_step(own, self._value, module_name(self._twins, self._side))
        if not self._waits or step.action == ASSIGN or not step.name:
            return text
        is_async = step.name in self._twins.shared and self._twins.shared[step.name].members[self._side].is_async
        if self._twins.pair.async_side == SIDES[self._side] and not is_async:
            return f"wait(wait(in_loop(lambda: {text})))"
        return f"wait({text})"

    def _value(self, value: Sample) -> str:
        return value.spell(self._placeholder)

    def _placeholder(self, leaf: Any) -> str | None:
        if type(leaf) is Given:
            place = self._outline.places[leaf.name]
            return f"copy.deepcopy({place})" if "[" in place else place
        if type(leaf) is Dtype and self._outline.library:
            return self._outline.library.dtype[self._side].format(dtype=leaf.name)
        return None

    def _as_python_takes_it(self, step: Step) -> list[str]:
        lines = []
        if step.name in ("__contains__", "__exit__", "__aexit__"):
            lines = ["result = bool(result)"]
        elif step.name in ("__setitem__", "__delitem__"):
            lines = ["result = None"]
        elif step.name in ("__eq__", "__ne__"):
            lines = ["if result is NotImplemented:", f"    result = {step.name == '__ne__'}"]
        elif protocols.is_hook(step.name) and step.arguments and step.name != "__getitem__":
            lines = ["if result is NotImplemented:", "    raise TypeError('unsupported operand')"]
        if "enters" in self._features:
            entered = "wait((getattr(result, '__aenter__', None) or result.__enter__)())"
            lines += [
                "if type(result).__module__ == 'contextlib':",
                "    manager = result  # One that is collected runs its end.",
                f"    result = {entered if self._waits else 'result.__enter__()'}",
            ]
        return lines

    def _gradients(self) -> list[str]:
        way, tracked = self._way, arrays.tracked(self._way.scenario)
        if not tracked or not way.scenario.steps or way.rule not in ("gradient", *_FATAL):
            return []
        gradients = arrays.gradients(way.scenario, self._outline, self._value, self._is_inexact)
        if way.rule in _FATAL:
            # It may be the backward pass that never came back.
            return [f"for gradient in {gradients}:", f"    {self._settled('gradient')}"]
        return [f"result = {gradients}[{tracked.index(way.part.name) if way.part.kind == GRADIENT_PART else 0}]"]

    def _look(self, subject: str) -> list[str]:
        """Return the lines that lead from the subject to what differs, and return that."""
        templates, lines = list(self._way.look.steps or [SETTLE]), []
        if templates[0] == SETTLE and (own_form := self._own_form()):
            templates[:1] = [SETTLE_EACH, f"{own_form}({{}})", SETTLE]
        for template in templates:
            new = self._looking(template, subject)
            lines += new
            subject = "seen" if new else subject
        if self._way.rule in _FATAL and self._way.scenario.steps:
            lines += self._reading(subject)
        return [*lines, f"return {subject}"]

    def _looking(self, template: str, subject: str) -> list[str]:
        if template == ITEMS and self._waits:
            return [f"seen = wait(drain({subject}))"]
        if template not in (SETTLE, SETTLE_EACH):
            return [f"seen = {template.format(subject)}"]
        if self._settled(subject) == subject:
            is_lazy = f"hasattr({subject}, '__next__')"
            return [] if template == SETTLE else [f"seen = list({subject}) if {is_lazy} else {subject}"]
        if template == SETTLE:
            return [f"seen = {self._settled(subject)}"]
        return [
            f"if isinstance({subject}, (list, tuple)) or hasattr({subject}, '__next__'):",
            f"    items = [{self._settled('item')} for item in {subject}]",
            f"    rebuild = getattr({subject}, '_make', type({subject}) if isinstance({subject}, tuple) else list)",
            "    seen = rebuild(items)",
            "else:",
            f"    seen = {self._settled(subject)}",
        ]

    def _settled(self, text: str) -> str:
        if "settle" in self._outline.hooks:
            text = f"wait(settle({text}))" if self._waits else f"settle({text})"
        # Only NumPy's arrays, with their scalars, often need the library's own settling.
        return f"as_plain({text})" if self._outline.library and self._outline.library.name == "numpy" else text

    def _own_form(self) -> str:
        """Return the member's function in the probe's SETTLE, or in the library's CANONICAL."""
        way, outline = self._way, self._outline
        if way.rule != "result" or way.part != THE_RESULT or way.scenario.member not in self._twins.shared:
            return ""
        names = self._twins.shared[way.scenario.member].names
        if outline.library and names[0] in outline.library.canonical:
            return f"CANONICAL[{names[0]!r}]"
        keys = (key for key in outline.settled if any(matches(key, name) for name in names))
        return next((f"SETTLE[{key!r}]" for key in keys), "")

    def _reading(self, subject: str) -> list[str]:
        """It may be reading the result that never came back. Printing it reads no iterator, and no plain object."""
        lines = [f"if hasattr({subject}, '__next__'):", f"    list(itertools.islice({subject}, {MAX_ITEMS}))"]
        if self._waits:
            lines += [f"elif hasattr({subject}, '__aiter__'):", f"    wait(drain({subject}))"]
        return [*lines, f"elif ' at 0x' in repr({subject}):", f"    inspect.getmembers({subject})"]
