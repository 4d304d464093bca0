"""What an expression may give, from live objects, assignments and annotations. Nothing is run."""

from __future__ import annotations

import builtins
import functools
import inspect
from collections.abc import Iterable, Iterator
from types import CodeType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple, Union

from ..static import annotations_of, class_attribute, closure, has_slot, heirs, is_a, mro, python_layers
from . import abstract, expressions
from .annotations import evaluate, sites, terms
from .annotations.lookup import Context
from .expressions import Expression
from .instances import Attribute, instance_attributes

_MAX_STEPS = 2000
_CALLS = (expressions.CALL, expressions.SPREAD_CALL)
_DISPLAYS = {"BUILD_LIST": list, "BUILD_MAP": dict, "BUILD_SET": set, "BUILD_STRING": str, "BUILD_TUPLE": tuple}
_attributes: dict[int, tuple[type, dict[str, Attribute]]] = {}


class Instance(NamedTuple):
    cls: type
    is_exact: bool = True  # else it is only declared as one, and may be an heir's


class Live(NamedTuple):
    """An object that exists already, such as a module, a class or a function."""

    value: Any
    receiver: Instance | Live | None = None  # of a function that is called as a method


class Super(NamedTuple):
    after: type
    receiver: Instance | Live


Value = Union[Instance, Live, Super]


class Frame(NamedTuple):
    """A function that is running, or code that is nested in it."""

    function: Any
    code: CodeType
    receiver: Instance | Live | None = None
    outer: Frame | None = None


class UnknownError(Exception):
    """The value cannot be told without running something."""


def forget() -> None:
    _attributes.clear()


def values(expression: Expression, frame: Frame) -> list[Value]:
    """All that the expression may give, other than None. Raises UnknownError."""
    return _Inference().of(expression, frame)


def may_be_callable(cls: type, name: str, attributes: dict[str, Attribute]) -> bool:
    """Whether a constructor assigns the attribute from a call or a lookup that is not known to give data."""
    _attributes[id(cls)] = cls, attributes
    if not any(_is_computed(value, frame, set()) for value, frame in _assignments(cls, name)):
        return False
    try:
        return any(map(_is_callable, _Inference().of_instance(cls, name)))
    except UnknownError:
        return True


def constructors(cls: type) -> list[Live]:
    """The functions that get the arguments of a call to the class. Raises UnknownError."""
    if class_attribute(type(cls), "__call__") is not vars(type)["__call__"]:
        raise UnknownError
    new, initialise = (class_attribute(cls, name) for name in ("__new__", "__init__"))
    found = [] if new is object.__new__ else [Live(getattr(new, "__func__", new), Live(cls))]
    return found if found and initialise is object.__init__ else [*found, Live(initialise, Instance(cls))]


def as_called(stored: Any, cls: type | None) -> Live:
    """What a module stores, or what a class does as its instances call it."""
    if is_a(stored, MethodType):
        return Live(stored.__func__, Live(stored.__self__))
    if is_a(stored, staticmethod, classmethod):
        return Live(stored.__func__, Live(cls) if is_a(stored, classmethod) else None)
    return Live(stored, Instance(cls) if cls else None)


def _is_callable(value: Value) -> bool:
    return class_attribute(value.cls, "__call__") is not None if type(value) is Instance else callable(value[0])


def _is_computed(expression: Expression, frame: Frame, seen: set[str]) -> bool:
    if expression.operation == expressions.EITHER:
        return any(_is_computed(each, frame, seen) for each in expression.operands)
    if expression.operation == expressions.LOCAL and expression.argument not in seen:
        seen.add(expression.argument)
        return any(_is_computed(each, frame, seen) for each in _stored(frame.code).get(expression.argument, ()))
    return expression.operation in (*_CALLS, expressions.ITEM)


def _instance_attributes(cls: type) -> dict[str, Attribute]:
    # Keyed by identity, since a metaclass may make classes unhashable.
    if id(cls) not in _attributes:
        _attributes[id(cls)] = cls, instance_attributes(cls)
    return _attributes[id(cls)][1]


def _assignments(cls: type, name: str) -> Iterator[tuple[Expression, Frame]]:
    for function in _instance_attributes(cls)[name].assigned_in:
        frame = Frame(function, function.__code__, Instance(cls))
        yield from ((value, frame) for value in _stored(frame.code).get(f".{name}", ()))


@functools.lru_cache(maxsize=512)
def _stored(code: CodeType) -> dict[str, list[Expression]]:
    """The values that are assigned to each variable, and to each `.attribute` of a variable."""
    found: dict[str, list[Expression]] = {}
    for each in expressions.of(code):
        if each.operation == expressions.STORE:
            found.setdefault(each.argument, []).extend(each.operands)
        elif each.operation == "STORE_ATTR" and each.operands[-1].operation == expressions.LOCAL:
            found.setdefault(f".{each.argument}", []).append(each.operands[0])
    return found


def _distinct(found: Iterable[Value]) -> list[Value]:
    """Told apart by identity, since comparing live objects would run their code."""

    def key(value: object) -> object:
        return (type(value), *map(key, value)) if isinstance(value, (Instance, Live, Super)) else id(value)

    return list({key(each): each for each in found}.values())


class _Inference:
    def __init__(self) -> None:
        self._steps = 0
        self._in_progress: set[Expression] = set()

    def of(self, expression: Expression, frame: Frame) -> list[Value]:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise UnknownError
        if expression not in self._in_progress:
            self._in_progress.add(expression)
            try:
                return _distinct(self._of(expression, frame))
            finally:
                self._in_progress.remove(expression)
        return []  # In `x = x.copy()`, the inner `x` is what the other assignments gave.

    def _of(self, expression: Expression, frame: Frame) -> list[Value]:
        operation, argument, operands = expression.operation, expression.argument, expression.operands
        if operation == expressions.CONSTANT:
            return [] if argument is None else [Live(argument)]
        if operation == expressions.LOCAL:
            return self._variable(argument, frame)
        if operation == expressions.GLOBAL:
            return _held(argument, frame.function.__globals__, vars(builtins))
        if operation == "LOAD_SUPER_ATTR":
            return self._attribute(self._super(operands[1:2], frame), argument)
        if operation == expressions.EITHER:
            return [each for operand in operands for each in self.of(operand, frame)]
        if operation in _DISPLAYS:
            return [Instance(_DISPLAYS[operation])]
        if operation not in (expressions.ATTRIBUTE, expressions.ITEM, expressions.AWAIT, *_CALLS) or not operands:
            raise UnknownError
        first = self.of(operands[0], frame)
        if operation == expressions.ATTRIBUTE:
            return [each for holder in first for each in self._attribute(holder, argument)]
        if operation == expressions.AWAIT:
            # A call to an `async def` has been taken for its result already.
            if any(type(each) is not Instance or class_attribute(each.cls, "__await__") for each in first):
                raise UnknownError
            return first
        if operation == expressions.ITEM:
            first = [each for holder in first for each in self._attribute(holder, "__getitem__")]
        if len(first) == 1 and first[0][0] is super:
            return [self._super(operands[1:2], frame)]
        if len(first) == 1 and first[0][0] is type and len(operands) == 2:
            return [*map(_class_of, self.of(operands[1], frame))]
        return [each for callee in first for each in _result(callee)]

    def _variable(self, name: str, frame: Frame) -> list[Value]:
        code = frame.code
        if name in code.co_freevars:
            return self._variable(name, frame.outer) if frame.outer else _held(name, closure(frame.function))
        found = [each for value in _stored(code).get(name, ()) for each in self.of(value, frame)]
        if name not in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
            if name not in _stored(code):
                raise UnknownError
            return found
        if frame.outer:
            raise UnknownError
        if frame.receiver and code.co_argcount and name == code.co_varnames[0]:
            return [frame.receiver, *found]
        annotation, live = annotations_of(frame.function).get(name), frame.function.__globals__
        context = Context(live.get("__name__", ""), "source", live)
        return _declared(annotation and evaluate.term_of(annotation, context), None) + found

    def _super(self, stated: list[Expression], frame: Frame) -> Super:
        found = self.of(stated[0], frame) if stated else self._variable("__class__", frame)
        if not frame.receiver or len(found) != 1 or type(found[0]) is not Live:
            raise UnknownError
        return Super(found[0].value, frame.receiver)

    def _attribute(self, holder: Value, name: str) -> list[Value]:
        if isinstance(holder, Super):
            return _bound(class_attribute(holder.receiver[0], name, after=holder.after), holder.receiver)
        if name == "__class__":
            return [_class_of(holder)]
        if isinstance(holder, Instance):
            found = self.of_instance(holder.cls, name)
            for heir in () if holder.is_exact else heirs(holder.cls):
                stored = class_attribute(heir, name)
                found += _bound(stored, Instance(heir)) if callable(stored) else self.of_instance(heir, name)
            return found
        if is_a(holder.value, ModuleType):
            return _held(name, vars(holder.value))
        if is_a(holder.value, type):
            return _bound(class_attribute(holder.value, name), holder)
        # An object that exists already holds what it holds, whatever its constructor assigns.
        stored = inspect.getattr_static(holder.value, name, None)
        is_own = stored is not class_attribute(type(holder.value), name)
        return [Live(stored)] if is_own else _bound(stored, Instance(type(holder.value)))

    def of_instance(self, cls: type, name: str) -> list[Value]:
        self._steps += 1
        stored, attribute = class_attribute(cls, name), _instance_attributes(cls).get(name)
        if abstract.is_protocol(cls) or abstract.is_stub(cls, name) or self._steps > _MAX_STEPS:
            raise UnknownError
        if not attribute or (has_slot(stored, "__set__") and not is_a(stored, MemberDescriptorType)):
            return _bound(stored, Instance(cls))
        term = sites.of_declared(cls, name)
        if term is None and attribute.function and attribute.line:
            term = sites.of_assignment(attribute.function, attribute.owner, name, attribute.line)
        if term:
            return _declared(term, Instance(cls))
        assigned = [self.of(value, frame) for value, frame in _assignments(cls, name)]
        if not assigned or not all(assigned):
            raise UnknownError  # What starts as None is set later, to anything.
        return [each for found in assigned for each in found] + (_bound(stored, Instance(cls)) if stored else [])


def _class_of(value: Value) -> Live:
    if not isinstance(value, Instance) or not value.is_exact:
        raise UnknownError
    return Live(value.cls)


def _held(name: str, *holders: dict[str, Any]) -> list[Value]:
    value = next((each[name] for each in holders if name in each), None)
    if value is None:
        raise UnknownError
    return [as_called(value, None)]


def _bound(stored: Any, receiver: Instance | Live) -> list[Value]:
    """What an attribute that a class stores gives on an instance, or on the class."""
    is_instance = isinstance(receiver, Instance)
    if is_a(stored, staticmethod, classmethod):
        return [as_called(stored, receiver[0])]
    if is_instance and is_a(stored, property, functools.cached_property):
        return _result(Live(stored.fget if is_a(stored, property) else stored.func, receiver))
    if stored is None or (has_slot(stored, "__get__") and not callable(stored)):
        raise UnknownError
    return [Live(stored, receiver if is_instance else None)]


def _result(callee: Value) -> list[Value]:
    if not isinstance(callee, Live):
        raise UnknownError
    if is_a(callee.value, type):
        # `type(x)` gives a class, and a `__new__` in Python may give anything.
        if type in mro(callee.value) or python_layers(class_attribute(callee.value, "__new__")):
            return [Instance(callee.value, is_exact=False)]
        return [Instance(callee.value)]
    receiver = callee.receiver and callee.receiver[0]
    owner: Any = receiver if is_a(receiver, type) else object
    return _declared(sites.result_of(callee.value, owner), None if owner is object else Instance(owner))


def _declared(term: terms.Term | None, receiver: Instance | None) -> list[Value]:
    if term is None:
        raise UnknownError
    found: list[Value] = []
    for each in term.arguments if term.kind == "union" else [term]:
        cls: Any = evaluate.named_classes.get(each.name) if each.kind == "class" else None
        if each.kind == "self" and receiver:
            found.append(receiver)
        elif is_a(cls, type) and cls is not object:
            found += [] if cls is type(None) else [Instance(cls, is_exact=False)]
        elif each != terms.NONE:
            raise UnknownError
    return found
