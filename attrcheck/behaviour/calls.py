"""The ways in which a member can be used, and one use as a step of a scenario."""

import itertools
from collections.abc import Iterator, Sequence
from keyword import iskeyword
from typing import NamedTuple

from attrcheck.behaviour.guesses import annotations, arrays
from attrcheck.behaviour.guesses.candidates import Guesser, Wanted
from attrcheck.behaviour.guesses.value import STATED, Value
from attrcheck.behaviour.outline import Outline
from attrcheck.model.scenario import ASSIGN, CALL, INSTANCE, MAKE, READ, Scenario, Step
from attrcheck.model.surface import VAR_KEYWORD, VAR_POSITIONAL, Parameter, Signature
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.signatures import protocols, spelling
from attrcheck.worker.execute.probe_module import OPERAND

_OPERAND_NAMES = ("y", "z", "w", "u", "t", "s", *(f"y{number}" for number in range(2, 100)))
# Python's own protocols fix what these are given.
_PROTOCOL_CALLS: dict[str, list[tuple[str, ...]]] = {
    "__exit__": [("None", "None", "None")],
    "__aexit__": [("None", "None", "None")],
    "__deepcopy__": [("{}",)],
    "__format__": [(repr(spec),) for spec in ("", ">8", "<3", "^7", ".2f", "+.1e", "08.3g", ",", "%", "d", "s")],
}
_SUBSCRIPTED = ("__getitem__", "__setitem__", "__delitem__")


class Slot(NamedTuple):
    """A parameter that the planner may fill."""

    name: str
    wanted: Wanted
    is_required: bool = True
    position: int | None = None  # None if it cannot be passed by position
    prefers_keyword: bool = False

    @property
    def is_about_shape(self) -> bool:
        return arrays.is_about_shape(self.wanted.names[0])


class Form(NamedTuple):
    """One way to use a member."""

    member: str
    action: str
    slots: tuple[Slot, ...] = ()
    fixed: tuple[dict[str, str], ...] = ()  # arguments that the probe's CALLS, or a protocol, gives


class Call(NamedTuple):
    form: Form
    sample: str  # the one that its values were chosen for
    chosen: tuple[tuple[Slot, Value], ...] = ()
    fixed: tuple[tuple[str | None, Value], ...] = ()  # each with its keyword

    @property
    def values(self) -> list[Value]:
        return [value for _, value in (*self.fixed, *self.chosen)]


def instance_of(sample: str) -> Scenario:
    return Scenario((Step(MAKE, INSTANCE, sample),))


def extend(scenario: Scenario, on: str, call: Call) -> Scenario:
    """Add the call as a last step, and a step that makes each further instance that it takes."""
    makes = list(scenario.makes)

    def named(text: str, operands: Iterator[str]) -> str:
        while OPERAND in text:
            makes.append(Step(MAKE, _OPERAND_NAMES[len(makes) - 1], next(operands)))
            text = text.replace(OPERAND, makes[-1].on, 1)
        return text

    last = max((slot.position or 0 for slot, _ in call.chosen if not slot.prefers_keyword), default=-1)
    passed = [
        (slot.name if slot.position is None or slot.position > last else None, value) for slot, value in call.chosen
    ]
    arguments, keywords = [], []
    for keyword, value in (*call.fixed, *passed):
        operands = iter(value.operands)
        texts = [named(text, operands) for text in value.texts]
        if keyword:
            keywords.append((keyword, texts[0]))
        else:
            arguments += texts
    step = Step(call.form.action, on, call.form.member, tuple(arguments), tuple(keywords))
    return Scenario((*makes, *scenario.uses, step))


def fixed_arguments(form: Form, guesser: Guesser, sample: str) -> list[tuple[tuple[str | None, Value], ...]]:
    """Return the form's fixed arguments: once, or once for each choice of further instances."""
    choices = [guesser.from_table(entry, sample) for entry in form.fixed]
    keywords = [entry.get("keyword") for entry in form.fixed]
    rows = range(max(map(len, choices), default=1))
    return [tuple(zip(keywords, (each[row % len(each)] for each in choices), strict=True)) for row in rows]


def is_called(shared: Shared, outline: Outline) -> bool:
    return shared.left.is_callable or shared.right.is_callable or shared.name in outline.calls


def forms(twins: Twins, shared: Shared, outline: Outline, constants: tuple[str, ...]) -> list[Form]:
    """Empty where there is no signature to go by: a blind call to a C function can kill the process."""
    if not is_called(shared, outline):
        return [Form(shared.name, READ)]
    left_out = {name for name, listed in outline.arguments.items() if not listed}
    built = [
        Form(shared.name, CALL, tuple(slot for slot in slots if slot.is_required or slot.name not in left_out))
        for slots in dict.fromkeys(_slot_lists(twins, shared, constants))
    ]
    stated = next((outline.calls[name] for name in shared.names if name in outline.calls), None)
    if stated is not None:
        return [Form(shared.name, CALL, _left_open(call, built), tuple(call)) for call in stated]
    if shared.name in _PROTOCOL_CALLS:
        listed = _PROTOCOL_CALLS[shared.name]
        return [Form(shared.name, CALL, (), tuple({"text": text, "kind": STATED} for text in call)) for call in listed]
    if protocols.is_hook(shared.name) and shared.name not in protocols.ARGUMENT_COUNTS:
        # Only the library that calls such a hook knows what to give it.
        return [
            form._replace(slots=tuple(slot for slot in form.slots if slot.is_required))
            for form in built
            if all(slot.wanted.types or slot.name in outline.arguments for slot in form.slots if slot.is_required)
        ]
    return built


def assignment(shared: Shared, examples: tuple[str, ...]) -> Form:
    types = tuple(each.type for each in shared.members if each.type and not annotations.says_nothing(each.type))
    wanted = Wanted(shared.names, tuple(dict.fromkeys(types)), examples=examples)
    return Form(shared.name, ASSIGN, (Slot(shared.name, wanted, position=0),))


def _left_open(call: list[dict[str, str]], built: list[Form]) -> tuple[Slot, ...]:
    """Return the optional parameters that a stated call leaves out, if it is clear which form it is of."""
    count, keywords = sum("keyword" not in each for each in call), {each.get("keyword") for each in call}
    return tuple(
        slot._replace(position=None)
        for slot in (built[0].slots if len(built) == 1 else ())
        if slot.prefers_keyword and not slot.is_required and slot.name not in keywords
        if slot.position is None or slot.position >= count
    )


def _slot_lists(twins: Twins, shared: Shared, constants: tuple[str, ...]) -> Iterator[tuple[Slot, ...]]:
    bindings, declared, right_names = spelling.comparable(twins, shared)
    # What only one twin takes is the signatures check's business.
    takers = [side for side in bindings if side and not any(form.takes_anything for form in side)]
    described = [(side, form) for side in (0, 1) for form in declared[side] if not form.takes_anything]
    if not described and shared.name in protocols.ARGUMENT_COUNTS:
        described = [(0, protocols.assumed(protocols.ARGUMENT_COUNTS[shared.name][0]))]
    elif not described and any(bindings):
        described = [(0, protocols.assumed(count)) for count in (0, 1)]
    usable = [(side, form) for side, form in described if all(_fits(form, each) for each in takers)] or described
    for side, form in usable:
        others = declared[1 - side]
        slots = []
        for at, parameter in enumerate(form.parameters):
            name = "subscript" if not at and shared.name in _SUBSCRIPTED else parameter.name
            typed = [parameter, *(_counterparts(parameter, at, others[0]) if len(others) == 1 else ())]
            types = {each.type: None for each in typed if each.type and not annotations.says_nothing(each.type)}
            wanted = Wanted(
                (name, parameter.name, right_names.get(parameter.name, parameter.name)),
                tuple(sorted(types)),
                parameter.default and parameter.default.text,
                parameter.is_variadic,
                constants,
            )
            if slot := _slot(parameter, at, wanted, takers):
                slots.append(slot)
        yield tuple(slots)


def _counterparts(parameter: Parameter, at: int, other: Signature) -> list[Parameter]:
    named = [each for each in other.parameters if each.name == parameter.name and each.by_keyword]
    placed = [each for each in other.parameters[at : at + 1] if each.by_position and parameter.is_required]
    return named or (placed if parameter.by_position else [])


def _slot(parameter: Parameter, at: int, wanted: Wanted, takers: list[spelling.Forms]) -> Slot | None:
    """Return None for an optional parameter that is private, or that cannot be passed to both twins."""
    position = at if parameter.by_position or parameter.kind == VAR_POSITIONAL else None
    if parameter.is_required:
        return Slot(parameter.name, wanted, True, position, position is None)
    if parameter.kind == VAR_KEYWORD or (parameter.name.startswith("_") and parameter.by_keyword):
        return None
    is_nameable = parameter.by_keyword and not iskeyword(parameter.name)
    by_keyword = is_nameable and all(any(_takes(form, parameter.name) for form in side) for side in takers)
    by_position = position is not None and all(any(_has_place(form, at) for form in side) for side in takers)
    if not (by_keyword or by_position):
        return None
    return Slot(parameter.name, wanted, False, position if by_position else None, by_keyword)


def _takes(form: Signature, keyword: str) -> bool:
    return form.has(VAR_KEYWORD) or any(each.name == keyword and each.by_keyword for each in form.parameters)


def _has_place(form: Signature, at: int) -> bool:
    return form.has(VAR_POSITIONAL) or at < sum(each.by_position for each in form.parameters)


def _fits(form: Signature, others: Sequence[Signature]) -> bool:
    count = sum(each.is_required and each.by_position for each in form.parameters)
    return any(
        sum(each.is_required and each.by_position for each in other.parameters) <= count + form.has(VAR_POSITIONAL)
        and (not count or _has_place(other, count - 1))
        for other in others
    )


def stated_calls(form: Form, guesser: Guesser, sample: str, limit: int) -> Iterator[Call]:
    """Yield the calls that need no guess: required values from the probe's tables, and each optional one added."""
    required = [slot for slot in form.slots if slot.is_required]
    choices = [[(slot, value) for value in guesser.stated(slot.wanted, sample)] for slot in required]
    optional = [slot for slot in form.slots if not slot.is_required and slot.prefers_keyword]
    added = [((slot, value),) for slot in optional for value in guesser.stated(slot.wanted, sample)]
    for fixed in fixed_arguments(form, guesser, sample):
        for at, chosen in enumerate(itertools.islice(itertools.product(*choices), limit)):
            yield from (Call(form, sample, chosen + each, fixed) for each in ((), *(() if at else added)))
