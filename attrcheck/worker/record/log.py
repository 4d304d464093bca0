"""Tells a program's distinct calls from its repeated ones, and writes each of the former down as a scenario."""

from __future__ import annotations

import itertools
import math
import numbers
import os
import pickle
import string
from collections.abc import Hashable, Sequence
from types import FrameType
from typing import Any, Protocol

from ..execute import wire
from ..execute.own_code import is_own
from ..scenarios.scenario import INSTANCE, VARIABLES, Scenario, Step
from ..scenarios.values import OF_A_COPY, Array, Constant, Value, Variable
from . import calls
from .calls import Call, Totals

_LITERALS = (type(None), type(...), bool, int, str)
_MAX_ITEMS = 900  # in an argument that is a list


class Framework(Protocol):
    """What `probes/_recording_torch.py` and its like tell of a framework."""

    CLASS: type
    TAKE_GRADIENTS: Sequence[str]  # the members and functions that do

    def metadata(self, tensor: Any) -> tuple[object, tuple[int, ...], bool] | None:
        """Return its dtype, its shape and whether autograd follows it, or None unless it is a plain dense tensor."""

    def numbers(self, tensor: Any) -> list[Any]:
        """Return them row by row."""

    def source_of(self, option: object) -> str | None:
        """Return one of the framework's own constants, such as a dtype, as Python."""

    def changes_its_receiver(self, name: str) -> bool: ...


class _UnwritableError(Exception):
    pass


class Log:
    def __init__(self, framework: Framework, folder: str) -> None:
        self._framework, self._folder, self._process = framework, folder, os.getpid()
        self._seen: dict[Hashable, set[object]] = {}  # by line, member and operands, each set of other arguments
        self._made = self._distinct = 0
        self._takes_gradients = False

    def note(
        self, holder: str, name: str, action: str, arguments: Sequence[Any], keywords: dict[str, Any], caller: FrameType
    ) -> None:
        """Take in a call that is about to be made. `holder` is the function's module, or empty for a method."""
        tensors: dict[int, Any] = {}
        options = self._outline((arguments, keywords) if keywords else arguments, tensors)
        if not tensors:
            return
        self._made += 1
        self._takes_gradients |= action == "call" and name in self._framework.TAKE_GRADIENTS
        frame: FrameType | None = caller
        while frame and not is_own(frame.f_code.co_filename):
            frame = frame.f_back
        file, line = (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
        operands = tuple(map(self._framework.metadata, tensors.values()))
        seen = self._seen.setdefault((file, line, holder, name, action, operands), set())
        # A loader's forked worker has a copy of this log, and would write over its files.
        if options in seen or len(seen) > calls.MAX_OPTIONS or os.getpid() != self._process:
            return
        seen.add(options)
        call = Call(name, file, line, None)
        if len(seen) > calls.MAX_OPTIONS:
            call = call._replace(why_not_kept=(calls.TOO_MANY, str(calls.MAX_OPTIONS)))
        elif sum(math.prod(operand[1]) for operand in operands if operand) > calls.MAX_ELEMENTS:
            call = call._replace(why_not_kept=(calls.TOO_LARGE, f"{calls.MAX_ELEMENTS:,}"))
        else:
            try:
                step = self._step(holder, name, action, arguments, keywords, dict(zip(tensors, VARIABLES)))
                scenario = Scenario(self._arrays(list(tensors.values()), name), (step,))
                call = call._replace(scenario=scenario, labels=_labels(list(tensors), frame))
            except _UnwritableError as error:
                call = call._replace(why_not_kept=(calls.UNWRITABLE, str(error)))
        self._write(str(self._distinct), call)
        self._distinct += 1

    def close(self) -> None:
        if os.getpid() == self._process:
            self._write(calls.TOTALS_FILE, Totals(self._made, self._distinct, self._takes_gradients))

    def _outline(self, value: Any, tensors: dict[int, Any]) -> object:
        """Return what tells one call's arguments from another's, and gather their tensors.

        A float is a value like a tensor's, since a learning rate or a running mean is another at each step.
        """
        cls = type(value)
        if cls in _LITERALS:
            return cls, value
        if isinstance(value, self._framework.CLASS):
            tensors.setdefault(id(value), value)
            return list(tensors).index(id(value))
        if isinstance(value, (list, tuple)):
            return tuple([self._outline(item, tensors) for item in value[: _MAX_ITEMS + 1]])
        if cls is dict:
            return tuple([(key, self._outline(item, tensors)) for key, item in value.items()])
        if cls is slice:
            return cls, self._outline((value.start, value.stop, value.step), tensors)
        return self._framework.source_of(value) or cls

    def _step(
        self,
        holder: str,
        name: str,
        action: str,
        arguments: Sequence[Any],
        keywords: dict[str, Any],
        variables: dict[int, str],
    ) -> Step:
        values = tuple(Value(self._as_data(argument, variables)) for argument in arguments)
        named = tuple((keyword, Value(self._as_data(argument, variables))) for keyword, argument in keywords.items())
        if holder:
            return Step(action, holder, name, values, named)
        if not values or values[0].data != Variable(INSTANCE):
            raise _UnwritableError("receiver that is no tensor")
        return Step(action, INSTANCE, name, values[1:], named)

    def _as_data(self, value: Any, variables: dict[int, str]) -> Any:
        if type(value) in (*_LITERALS, float, complex):
            return value
        if id(value) in variables:
            return Variable(variables[id(value)])
        if isinstance(value, (list, tuple)) and len(value) <= _MAX_ITEMS:
            items = [self._as_data(item, variables) for item in value]
            return items if isinstance(value, list) else tuple(items)
        if type(value) is slice:
            return slice(*self._as_data((value.start, value.stop, value.step), variables))
        if source := self._framework.source_of(value):
            return Constant(source)
        if isinstance(value, numbers.Real):  # as NumPy's scalars are
            return int(value) if isinstance(value, numbers.Integral) else float(value)
        raise _UnwritableError(type(value).__name__)

    def _arrays(self, tensors: list[Any], name: str) -> tuple[Array, ...]:
        arrays = []
        for position, tensor in enumerate(tensors):
            if not (metadata := self._framework.metadata(tensor)):
                raise _UnwritableError("tensor that is not plain and dense")
            dtype, shape, is_followed = metadata
            # A framework refuses to write to the very array whose gradient is asked for.
            is_written_to = position == 0 and self._framework.changes_its_receiver(name)
            gradient = OF_A_COPY if is_followed and is_written_to else is_followed
            elements = tuple(self._framework.numbers(tensor))
            arrays.append(Array(str(dtype).rpartition(".")[2], tuple(shape), elements, gradient=gradient))
        return tuple(arrays)

    def _write(self, name: str, record: object) -> None:
        with open(os.path.join(self._folder, name), "wb") as file:
            pickle.dump(record, file, wire.PROTOCOL)


def _labels(identities: list[int], frame: FrameType | None) -> tuple[str, ...]:
    """Name each tensor as the frame does. One that has no name there gets a letter that the frame does not use."""
    variables = dict(frame.f_locals) if frame else {}
    names = {id(value): name for name, value in variables.items() if name.isidentifier()}
    letters = (letter + "_" * turn for turn in itertools.count() for letter in string.ascii_lowercase)
    unused = (letter for letter in letters if letter not in variables)
    return tuple(names.get(identity) or next(unused) for identity in identities)
