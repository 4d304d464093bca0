"""The ways in which a member can be used, from the twins' signatures and the probe's CALLS."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from keyword import iskeyword
from typing import NamedTuple

from attrcheck.behaviour.inputs import annotations
from attrcheck.behaviour.inputs.guess import Wanted
from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.search.calls import Overload, Parameter
from attrcheck.model import surface
from attrcheck.model.surface import VAR_KEYWORD, VAR_POSITIONAL, Signature
from attrcheck.model.twins import Shared, Twins
from attrcheck.patterns import matches
from attrcheck.rules.signatures import protocols, spelling
from attrcheck.worker.execute.messages import Outline, StatedCall
from attrcheck.worker.scenarios.scenario import ASSIGN, CALL, READ, TRIP
from attrcheck.worker.scenarios.values import Value

# Python's own protocols fix what these are given.
_PROTOCOL_CALLS: dict[str, list[tuple[object, ...]]] = {
    "__exit__": [(None, None, None)],
    "__aexit__": [(None, None, None)],
    "__deepcopy__": [({},)],
    "__format__": [(spec,) for spec in ("", ">8", "<3", "^7", ".2f", "+.1e", "08.3g", ",", "%", "d", "s")],
}
_SUBSCRIPTED = ("__getitem__", "__setitem__", "__delitem__")


def of_member(
    twins: Twins, shared: Shared, outline: Outline, constants: Callable[[], tuple[Value, ...]]
) -> list[Overload]:
    """Empty where there is no signature to go by: a blind call to a C function can kill the process.

    `constants` gives those in the member's code, which make good arguments.
    """
    listed = (names for key, names in outline.operands.items() if any(matches(key, name) for name in shared.names))
    wrapped = next(map(frozenset, listed), None)
    bare = Overload(shared.name, CALL, is_of_a_module=twins.are_modules, wrapped=wrapped)
    trips = [
        dataclasses.replace(bare, action=TRIP, stated=StatedCall((Value(name),)))
        for name in eligibility.round_trips(shared, outline)
    ]
    if trips and eligibility.is_about_the_object(shared) and shared.name not in outline.calls:
        return trips
    methods = [dataclasses.replace(bare, stated=call) for call in outline.method_calls.get(shared.name, ())]
    return [*_of_its_own_calls(bare, twins, shared, outline, constants), *trips, *methods]


def _of_its_own_calls(
    bare: Overload, twins: Twins, shared: Shared, outline: Outline, constants: Callable[[], tuple[Value, ...]]
) -> list[Overload]:
    if not eligibility.is_called(shared, outline):
        return [dataclasses.replace(bare, action=READ)]
    has_code = any(member.file and any(form.parameters for form in member.signatures) for member in shared.members)
    reader = _SignatureReader(twins, shared, outline, constants() if has_code else ())
    distinct = {_as_key(parameters): parameters for parameters in reader.parameter_lists()}
    guessed = [dataclasses.replace(bare, parameters=parameters) for parameters in distinct.values()]
    guessed += _with_stated_keywords(shared, guessed[:1], outline)
    stated = next((outline.calls[name] for name in shared.names if name in outline.calls), None)
    if stated is not None:
        overloads = [_of_stated_call(bare, call, guessed) for call in stated if call is not None]
        return overloads + guessed if None in stated else overloads
    if shared.name in _PROTOCOL_CALLS:
        return [
            dataclasses.replace(bare, stated=StatedCall(tuple(map(Value, call))))
            for call in _PROTOCOL_CALLS[shared.name]
        ]
    if protocols.is_hook(shared.name) and shared.name not in protocols.ARGUMENT_COUNTS:
        # Only the library that calls such a hook knows what to give it.
        return [
            dataclasses.replace(overload, parameters=tuple(overload.required))
            for overload in guessed
            if all(each.wanted.types or each.name in outline.arguments for each in overload.required)
        ]
    return guessed


def _as_key(parameters: tuple[Parameter, ...]) -> object:
    """Both twins often declare the very same overload."""
    return tuple(tuple(vars(parameter).values()) for parameter in parameters)


def is_assigned(twins: Twins, shared: Shared) -> bool:
    """Whether to assign to it: code may run when it is set, or the constructor takes it as a setting."""
    if twins.are_modules or shared.name.startswith("_") or any(member.writable is False for member in shared.members):
        return False
    constructor = twins.left.members.get("__init__")
    settings = {each.name for form in (constructor.signatures if constructor else ()) for each in form.parameters}
    return any(member.kind not in ("attribute", "value") for member in shared.members) or shared.name in settings


def assignment(shared: Shared, examples: tuple[Value, ...]) -> Overload:
    """`examples` are what reading the attribute gave."""
    types = (member.type for member in shared.members if member.type and not annotations.says_nothing(member.type))
    wanted = Wanted(shared.names, tuple(dict.fromkeys(types)), examples=examples)
    return Overload(shared.name, ASSIGN, (Parameter(shared.name, wanted, position=0),))


def _with_stated_keywords(shared: Shared, overloads: list[Overload], outline: Outline) -> Iterator[Overload]:
    """Yield an overload for each dict that ARGUMENTS has for the member's `**kwargs`."""
    parameters = (each for member in shared.members for form in member.signatures for each in form.parameters)
    for name in dict.fromkeys(each.name for each in parameters if each.kind == VAR_KEYWORD):
        for value in outline.arguments.get(name, ()):
            if type(value.data) is dict:
                keywords = tuple((keyword, Value(data)) for keyword, data in value.data.items())
                yield from (dataclasses.replace(each, stated=StatedCall((), keywords)) for each in overloads)


def _of_stated_call(bare: Overload, call: StatedCall, guessed: list[Overload]) -> Overload:
    """The options that a stated call leaves out are still varied, as the first overload that it fits has them."""
    keywords = {keyword for keyword, _ in call.keywords}
    parameters = [parameter for overload in guessed for parameter in overload.parameters]
    filled = [
        parameter.name
        for parameter in parameters
        if parameter.name in keywords or (parameter.position is not None and parameter.position < len(call.arguments))
    ]
    fitting = next((each.parameters for each in guessed if all(one.name in filled for one in each.required)), ())
    names = tuple(parameter.name for parameter in fitting if parameter.position is not None)
    left_open = tuple(
        dataclasses.replace(parameter, position=None)
        for parameter in fitting
        if parameter.takes_keyword and not parameter.is_required and parameter.name not in filled
    )
    return dataclasses.replace(
        bare, parameters=left_open, stated=call, stated_names=tuple(filled), stated_parameters=names
    )


class _Declared(NamedTuple):
    side: int
    signature: Signature


class _SignatureReader:
    """Reads the parameters that both twins take. The others are left to the signatures check."""

    def __init__(self, twins: Twins, shared: Shared, outline: Outline, constants: tuple[Value, ...]) -> None:
        self._shared, self._outline, self._constants = shared, outline, constants
        self._bindings, self._declared, self._right_names = spelling.comparable(twins, shared)
        if outline.library and outline.library.other:
            self._declared = self._declared[0], ()  # The calls are those that the left framework's users would write.
        # Each twin's signatures, unless it takes anything.
        self._limits = [forms for forms in self._bindings if forms and not any(form.takes_anything for form in forms)]
        self._is_of_array_functions = bool(outline.library) and twins.are_modules
        self._companions = outline.library.companions.get(shared.name, {}) if outline.library else {}

    def parameter_lists(self) -> Iterator[tuple[Parameter, ...]]:
        declared = self._signatures()
        usable = [each for each in declared if all(_fits(each.signature, forms) for forms in self._limits)]
        for side, signature in usable or declared:
            others = self._declared[1 - side]
            found = (self._parameter(each, at, others) for at, each in enumerate(signature.parameters))
            yield tuple(filter(None, found))

    def _signatures(self) -> list[_Declared]:
        name = self._shared.name
        found = [
            _Declared(side, form)
            for side in (0, 1)
            for form in self._declared[side]
            if not form.takes_anything or form.parameters[0].name in self._outline.arguments
        ]
        if found:
            return found
        if name in protocols.ARGUMENT_COUNTS:
            return [_Declared(0, protocols.assumed(protocols.ARGUMENT_COUNTS[name][0]))]
        return [_Declared(0, protocols.assumed(count)) for count in (0, 1) if any(self._bindings)]

    def _parameter(self, declared: surface.Parameter, at: int, others: Sequence[Signature]) -> Parameter | None:
        """Return None for an optional one that is private or withheld, or that cannot be passed to both twins."""
        name, wanted = declared.name, self._wanted(declared, at, others)
        position = at if declared.by_position or declared.kind == VAR_POSITIONAL else None
        is_nameable = declared.by_keyword and not iskeyword(name)
        by_keyword = is_nameable and all(any(_takes(form, name) for form in forms) for forms in self._limits)
        if declared.is_required:
            return Parameter(name, wanted, True, position, by_keyword and not protocols.is_hook(self._shared.name))
        stated = self._outline.arguments.get(name)
        is_private = name.startswith("_") and declared.by_keyword and not stated
        if declared.kind == VAR_KEYWORD or is_private or stated == []:
            return None
        if not all(any(_has_place(form, at) for form in forms) for forms in self._limits):
            position = None
        if not by_keyword and position is None:
            return None
        return Parameter(name, wanted, False, position, by_keyword, self._companions.get(name, ""))

    def _wanted(self, declared: surface.Parameter, at: int, others: Sequence[Signature]) -> Wanted:
        name = "subscript" if at == 0 and self._shared.name in _SUBSCRIPTED else declared.name
        annotated = [declared, *(_counterparts(declared, at, others[0]) if len(others) == 1 else ())]
        types = {each.type for each in annotated if each.type and not annotations.says_nothing(each.type)}
        return Wanted(
            names=(name, declared.name, self._right_names.get(declared.name, declared.name)),
            types=tuple(sorted(types)),
            default=annotations.literal(declared.default.text) if declared.default else None,
            is_variadic=declared.is_variadic,
            is_required=declared.is_required,
            examples=self._constants,
            is_primary=self._is_of_array_functions and at == 0,
        )


def _counterparts(parameter: surface.Parameter, at: int, other: Signature) -> list[surface.Parameter]:
    """Return the other twin's parameter of that name or, for a required one, at that place."""
    if named := [each for each in other.parameters if each.name == parameter.name and each.by_keyword]:
        return named
    if not (parameter.by_position and parameter.is_required):
        return []
    return [each for each in other.parameters[at : at + 1] if each.by_position]


def _takes(form: Signature, keyword: str) -> bool:
    return form.has(VAR_KEYWORD) or any(each.name == keyword and each.by_keyword for each in form.parameters)


def _has_place(form: Signature, at: int) -> bool:
    return form.has(VAR_POSITIONAL) or at < sum(each.by_position for each in form.parameters)


def _required_count(form: Signature) -> int:
    return sum(each.is_required and each.by_position for each in form.parameters)


def _fits(form: Signature, others: Sequence[Signature]) -> bool:
    """Whether one of the others takes this one's required arguments, and needs no more."""
    count = _required_count(form)
    most = count + 1 if form.has(VAR_POSITIONAL) else count
    return any(_required_count(other) <= most and (not count or _has_place(other, count - 1)) for other in others)
