"""What becomes of a keyword that goes into a function's `**kwargs`, through every call that it is handed to."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ..static import closure, is_a, layers, mro, namespace, wrapped_by
from . import abstract, bodies, expressions, inference
from .expressions import Expression
from .forms import VAR_KEYWORD, takes_anything
from .inference import Frame, Instance, Live, UnknownError, Value
from .keyword_uses import Uses

_MAX_CALLS = 300
_MAX_DEPTH_OF_MENTIONS = 4
_TAKE_NO_KEYWORDS = (object.__init__, vars(object)["__init_subclass__"])


class Fate(NamedTuple):
    """A keyword that is not `taken` is refused or else dropped, unless the trail is lost."""

    taken: frozenset[str] = frozenset()
    is_refused: bool = False
    lost_in: tuple[object, ...] = ()  # the functions that may do anything with any keyword
    edited: frozenset[str] = frozenset()  # the keywords that a function on the way looks at, sets or removes
    is_updated: bool = False  # with keywords that are not known


def of_member(member: dict[str, Any], stored: Any, cls: type | None = None, name: str = "") -> dict[str, Any]:
    """The `extras` of a member of a class or a module, given the rest of its description."""
    is_followed = any(each["kind"] == VAR_KEYWORD for form in member["signatures"] for each in form["parameters"])
    if not is_followed or _is_a_stand_in(member, stored, cls, name):
        fate = _lost(stored)
    elif cls and name in ("__init__", "__new__"):
        fate = of(Live(cls))  # Both get every argument.
    else:
        fate = of(inference.as_called(stored, cls))
    if fate.lost_in:
        return {"extras": {"keywords": "unknown"}}
    return {"extras": {"keywords": "refused" if fate.is_refused else "dropped", "except": sorted(fate.taken)}}


def _is_a_stand_in(member: dict[str, Any], stored: Any, cls: type | None, name: str) -> bool:
    """Whether the body says nothing about any one keyword, like that of `def f(*args, **kwargs): ...`."""
    if member.get("abstract") or member.get("placeholder") or (cls and abstract.is_stub(cls, name)):
        return True
    return all(map(takes_anything, member["signatures"])) and bodies.is_empty(stored)


def of(callee: Live) -> Fate:
    try:
        return _Trail().of(callee)
    except RecursionError:
        return _lost(callee.value)


def _lost(function: object) -> Fate:
    return Fate(lost_in=(function,))


def _joined(fates: Iterable[Fate]) -> Fate:
    """A keyword counts as taken if any path takes it."""
    taken, refused, lost_in, edited, updated = zip(Fate(), *fates)
    return Fate(frozenset().union(*taken), any(refused), sum(lost_in, ()), frozenset().union(*edited), any(updated))


class _Trail:
    def __init__(self) -> None:
        self._calls = 0
        self._running: set[tuple[int, int]] = set()

    def of(self, callee: Value) -> Fate:
        self._calls += 1
        if not isinstance(callee, Live) or self._calls > _MAX_CALLS:
            return _lost(None)
        value, receiver = callee
        if any(value is each for each in _TAKE_NO_KEYWORDS):
            return Fate(is_refused=True)
        key = id(value), id(receiver and receiver[0])
        if key in self._running:
            return Fate()
        self._running.add(key)
        try:
            if is_a(value, type):
                return _joined(map(self.of, inference.constructors(value)))
            if type(value) is FunctionType:
                return self._of_function(Frame(value, value.__code__, receiver))
            # A cache or a like object in C hands everything to what it wraps.
            inner = layers(value)[1:2] if type(value).__module__ == "functools" else []
            return self.of(Live(inner[0], receiver)) if inner else _lost(value)
        except UnknownError:
            return _lost(value)
        finally:
            self._running.remove(key)

    def _of_function(self, frame: Frame) -> Fate:
        function, code = frame.function, frame.code
        named = frozenset(code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount])
        if abstract.is_marked(function) or bodies.is_placeholder(function):
            return _lost(function)
        if not code.co_flags & inspect.CO_VARKEYWORDS:
            return Fate(named, is_refused=True)
        uses = Uses(frame)
        fates = [Fate(named | uses.read, uses.must_be_empty, (), named | uses.read | uses.written, uses.is_updated)]
        escapes, wrapped, reaches_wrapped = uses.escapes, wrapped_by(function), False
        for call, inner, added in uses.calls:
            callees = inference.values(call.operands[0], inner)
            reaches_wrapped |= any(each[0] is wrapped for each in callees)
            found = [self.of(_with_receiver(each, wrapped, frame.receiver)) for each in callees]
            if not found or any(each.lost_in for each in found):
                # Only a trail that is lost in one place alone can still say what was edited on the way.
                is_alone = found and len(uses.calls) == 1 and not escapes
                return _joined([*fates, *found]) if is_alone else _lost(function)
            fates += [each._replace(taken=each.taken - added) for each in found]
            if all(each.is_refused for each in found):
                escapes = [(use, at) for use, at in escapes if not (at.code is inner.code and _follows(use, call))]
        if escapes:
            if not reaches_wrapped or uses.is_rebound or not _knows_its_keywords(code, escapes):
                return _lost(function)
            # A decorator is seen through here as in a signature, but for the keywords that it has a name for.
            fates.append(Fate(frozenset(_mentions(function, wrapped, _MAX_DEPTH_OF_MENTIONS))))
        return _joined(fates)


def _follows(use: Expression, call: Expression) -> bool:
    return use.block == call.block and use.position > call.position


def _with_receiver(callee: Value, wrapped: object, receiver: Instance | Live | None) -> Value:
    """A wrapper passes its receiver on, and so does `Base.method(self)`."""
    if not isinstance(callee, Live) or callee.receiver or not receiver:
        return callee
    name = callee.value.__name__ if type(callee.value) is FunctionType else ""
    bases = mro(receiver.cls) if isinstance(receiver, Instance) else ()
    is_passed = callee.value is wrapped or any(namespace(base).get(name) is callee.value for base in bases)
    return callee._replace(receiver=receiver) if is_passed else callee


def _knows_its_keywords(code: CodeType, escapes: list[tuple[Expression, Frame]]) -> bool:
    """Whether a wrapper can pick keywords out only by name: not by a prefix, nor with the help of its arguments."""
    for use, _ in escapes:
        root = use
        while root.operands and root.operation in (expressions.CALL, expressions.ATTRIBUTE, expressions.ITEM):
            root = root.operands[0]
        is_variable = root.operation == expressions.LOCAL and root.argument not in code.co_freevars
        if use.operation == "STORE_ATTR" or (use.operation == expressions.CALL and is_variable):
            return False
    return {"startswith", "endswith"}.isdisjoint(code.co_names)


def _mentions(value: Any, wrapped: object, depth: int) -> Iterator[str]:
    """The names among a function's constants, and among those of the collections and helpers that it refers to."""
    held: Iterable[Any] = ()
    if type(value) is str:
        yield from [value] if value.isidentifier() else ()
    elif type(value) is FunctionType and value is not wrapped:
        code = value.__code__
        held = [*code.co_consts, *closure(value).values(), *map(value.__globals__.get, code.co_names)]
    elif type(value) is CodeType:
        held = value.co_consts
    elif type(value) in (dict, frozenset, list, set, tuple):
        held = value
    for each in held if depth else ():
        yield from _mentions(each, wrapped, depth - 1)
