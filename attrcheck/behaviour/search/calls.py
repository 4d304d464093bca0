"""One use of a member, with a guess for each parameter that it passes, and that use as a step of a scenario."""

import enum
import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

from attrcheck.behaviour.inputs.guess import Guess, Wanted
from attrcheck.worker.execute.messages import StatedCall
from attrcheck.worker.scenarios.scenario import INSTANCE, MODULE, VARIABLES, Scenario, Step
from attrcheck.worker.scenarios.values import Array, DtypeOf, NewInstance, Sample, Value, Variable


class Passing(enum.IntEnum):
    USUAL = 0  # required parameters by position, and optional ones by keyword
    BY_POSITION = 1  # as far as both twins allow
    BY_KEYWORD = 2


@dataclass(frozen=True, eq=False)
class Parameter:
    """A parameter that the search may fill."""

    name: str
    wanted: Wanted
    is_required: bool = True
    position: int | None = None  # None if it cannot be passed by position to both twins
    takes_keyword: bool = False
    companion: str = ""  # another parameter, without which it means nothing


@dataclass(frozen=True, eq=False)
class Overload:
    """One way to use a member."""

    member: str
    action: str
    parameters: tuple[Parameter, ...] = ()
    stated: StatedCall | None = None  # arguments that the probe's CALLS, or a protocol, gives
    stated_names: tuple[str, ...] = ()  # the parameters that those fill
    is_of_a_module: bool = False
    wrapped: frozenset[str] | None = None  # the only parameters whose arrays are wrapped, if OPERANDS names any
    stated_parameters: tuple[str, ...] = ()  # the names of the stated arguments that go by position

    @property
    def required(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.is_required]


class Argument(NamedTuple):
    parameter: Parameter
    guess: Guess


class StatedArgument(NamedTuple):
    keyword: str | None
    guess: Guess


class Call(NamedTuple):
    overload: Overload
    sample: Sample  # the one that its guesses were made for
    arguments: tuple[Argument, ...] = ()  # in the order of the overload's parameters
    stated: tuple[StatedArgument, ...] = ()
    passing: Passing = Passing.USUAL

    @property
    def guesses(self) -> list[Guess]:
        return [guess for _, guess in (*self.stated, *self.arguments)]

    @property
    def options(self) -> list[Argument]:
        return [argument for argument in self.arguments if not argument.parameter.is_required]

    def last_position(self) -> int:
        """Return the place of the last argument that goes by position. All places before it have to be filled."""
        last = -1
        for parameter, _ in self.arguments:
            prefers_keyword = self.passing == Passing.BY_KEYWORD or (
                self.passing == Passing.USUAL and not parameter.is_required
            )
            if parameter.position is not None and not (parameter.takes_keyword and prefers_keyword):
                last = parameter.position
        return last

    def keywords(self) -> list[str | None]:
        """Return the keyword under which each of its arguments is passed, or None."""
        last = self.last_position()
        return [each.name if each.position is None or each.position > last else None for each, _ in self.arguments]

    def alone(self) -> Scenario:
        """Return the scenario that has only this call."""
        if not self.overload.is_of_a_module:
            return self.after(Scenario((self._as_operand("self", self.sample),)), INSTANCE)
        # A function's first array is the first instance. Any other sample is made, though no function is given it.
        scenario = self.after(Scenario(() if isinstance(self.sample, Array) else (self.sample,)), MODULE)
        return scenario if scenario.samples else scenario._replace(samples=(self._as_operand("", self.sample),))

    def _as_operand(self, parameter: str, sample: Sample) -> Sample:
        wrapped = self.overload.wrapped
        is_plain = wrapped is not None and parameter not in wrapped
        return sample.replace(is_plain=True) if is_plain and isinstance(sample, Array) else sample

    def after(self, scenario: Scenario, on: str) -> Scenario:
        """Return the scenario with this call as its last step, and with each further instance that the call takes."""
        samples = list(scenario.samples)

        def name_instance(parameter: str, leaf: Any) -> Any:
            if type(leaf) is not NewInstance:
                return leaf
            samples.append(self._as_operand(parameter, leaf.sample or self.sample))
            variable = VARIABLES[len(samples) - 1]
            return DtypeOf(variable) if leaf.kind == "dtype" else Variable(variable)

        arguments: list[Value] = []
        keywords = []
        guessed = zip(self.keywords(), (guess for _, guess in self.arguments), strict=True)
        by_position = iter(self.overload.stated_parameters)
        names = [keyword or next(by_position, "") for keyword, _ in self.stated]
        names += (parameter.name for parameter, _ in self.arguments)
        for name, (keyword, guess) in zip(names, (*self.stated, *guessed), strict=True):
            values = guess.values
            if guess.has_instances:
                values = tuple(value.mapped(functools.partial(name_instance, name)) for value in values)
            if keyword:
                keywords.append((keyword, values[0]))
            else:
                arguments += values
        method = self.overload.stated.method if self.overload.stated else ""
        step = Step(self.overload.action, on, self.overload.member, tuple(arguments), tuple(keywords), method)
        return Scenario(tuple(samples), (*scenario.steps, step))
