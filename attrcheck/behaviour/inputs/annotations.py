"""Which values an annotation admits, and values to try where it asks for something unusual."""

import ast
import builtins
import collections.abc
import datetime
import decimal
import fractions
import functools
import numbers
import typing
from collections.abc import Iterator, Sequence, Set
from typing import Any

from attrcheck.model.surface import Type
from attrcheck.worker.scenarios.values import Dtype, Function, Given, IteratorOver, NewInstance, Value

_MODULES = {each.__name__: each for each in (builtins, collections.abc, datetime, decimal, fractions, numbers, typing)}
_OTHER_CLASSES = {"builtins.NoneType": type(None), "builtins.ellipsis": type(...), "types.EllipsisType": type(...)}
# Python's typing rules let an int stand for a float, and both for a complex.
_PROMOTIONS: dict[type, tuple[type, ...]] = {float: (int, float), complex: (int, float, complex)}
_UNUSUAL = (
    *(1j, 2 - 0.5j, b"", b"ab", bytearray(b"ab"), range(3), frozenset({1, 2})),
    *(decimal.Decimal("1.5"), decimal.Decimal("-2"), fractions.Fraction(1, 3), fractions.Fraction(-5, 2)),
    *(datetime.date(2020, 2, 29), datetime.datetime(2020, 2, 29, 13, 30), datetime.timedelta(0), datetime.timedelta(2)),
)
_MAX_DEPTH = 2


@functools.lru_cache(maxsize=4096)
def literal(text: str) -> Value | None:
    """Return what a default or a `Literal` in a signature spells, or None if it is no literal."""
    try:
        return Value(ast.literal_eval(text))
    except (ValueError, SyntaxError, TypeError):
        return None


@functools.lru_cache(maxsize=4096)
def says_nothing(expected: Type | None) -> bool:
    if expected is None or expected.kind in ("any", "unresolved") or expected.name == "builtins.object":
        return True
    if expected.kind == "variable":
        return all(map(says_nothing, expected.arguments))
    known = [each for each in expected.alternatives if each.kind != "unresolved" and each.name != "builtins.NoneType"]
    is_optional_unknown = not known and any(each.kind == "unresolved" for each in expected.alternatives)
    return expected.kind == "union" and (is_optional_unknown or any(map(says_nothing, known)))


class Admitter:
    """Judges values against annotations. `own` has the names of the twins and their bases, or None for any class."""

    def __init__(self, own: Set[str] | None) -> None:
        self._own = own

    def admits(self, expected: Type, data: Any) -> bool:
        if says_nothing(expected):
            return True
        if expected.kind in ("union", "variable"):
            return any(self.admits(each, data) for each in expected.arguments if each.kind != "unresolved")
        if expected.kind == "literal":
            return not expected.arguments and expected.name == repr(data)
        if type(data) is Dtype or (type(data) is NewInstance and data.kind == "dtype"):
            return expected.name.lower().endswith("dtype")
        if type(data) is NewInstance:
            return self._is_twin(expected)
        if type(data) is Given:
            return data.cls.rpartition(".")[2] == expected.name.rpartition(".")[2]
        cls = _standard_class(expected.name)
        if type(data) is Function:
            return cls is collections.abc.Callable and _takes_as_many(data, expected.arguments)
        if type(data) is IteratorOver:
            return cls is collections.abc.Iterator and self._admits_items(expected, cls, data.items)
        if cls is None or (isinstance(data, bool) and cls is not bool):
            return False
        return isinstance(data, _PROMOTIONS.get(cls, cls)) and self._admits_items(expected, cls, data)

    def examples(self, expected: Type, common: Sequence[Any], depth: int = 0) -> Iterator[Any]:
        """Yield values made for an annotation: its literals, and containers of admitted items from `common`."""
        for each in expected.arguments if expected.kind in ("union", "variable") else ():
            yield from self.examples(each, common, depth)
        if expected.kind == "literal" and (value := literal(expected.name)):
            yield value.data
        cls = _standard_class(expected.name) if expected.kind == "class" else None
        if cls is None or cls is object:
            return
        yield from (each for each in _UNUSUAL if type(each) is cls)
        if depth == _MAX_DEPTH or not issubclass(cls, collections.abc.Iterable) or cls in (str, bytes):
            return
        columns = [
            [item for item in (*self.examples(each, common, depth + 1), *common) if self.admits(each, item)][:4]
            for each in expected.arguments or (Type("any"),)
            if each.name != "builtins.ellipsis"
        ]
        if all(columns):
            yield from _containers(cls, columns, is_record=cls is tuple and _is_record(expected))

    def _is_twin(self, expected: Type) -> bool:
        is_standard = _standard_class(expected.name) is not None
        if expected.kind == "self" or self._own is None:
            return not is_standard
        if is_standard:
            return expected.name in self._own and all(map(says_nothing, expected.arguments))
        return expected.name in self._own or expected.name.rpartition(".")[2] in self._own

    def _admits_items(self, expected: Type, cls: type, data: Any) -> bool:
        arguments = expected.arguments
        if not arguments or not isinstance(data, collections.abc.Collection):
            return True
        if isinstance(data, dict) and len(arguments) == 2:
            return all(self.admits(arguments[0], key) and self.admits(arguments[1], data[key]) for key in data)
        if cls is tuple and _is_record(expected):
            return len(data) == len(arguments) and all(map(self.admits, arguments, data))
        # An empty string is a sequence of anything, but nobody means it so.
        items = [data] if isinstance(data, str | bytes) else data
        return all(self.admits(arguments[0], item) for item in items)


@functools.cache
def _standard_class(name: str) -> Any:
    module, _, last = name.rpartition(".")
    found = _OTHER_CLASSES.get(name) or getattr(_MODULES.get(module.replace("_extensions", "")), last, None)
    return found if isinstance(found, type) and not name.endswith((".Protocol", ".Any", ".Generic")) else None


def _is_record(expected: Type) -> bool:
    return bool(expected.arguments) and expected.arguments[-1].name != "builtins.ellipsis"


def _takes_as_many(function: Function, arguments: tuple[Type, ...]) -> bool:
    if not arguments or arguments[0].name == "builtins.ellipsis":
        return True
    return function.arity == len(arguments) - 1


def _containers(cls: type, columns: list[list[Any]], is_record: bool) -> Iterator[Any]:
    first = columns[0]
    hashable = [each for each in first if isinstance(each, int | float | str | bytes)]
    if is_record:
        yield from (tuple(column[(row + at) % len(column)] for at, column in enumerate(columns)) for row in range(3))
    elif issubclass(cls, collections.abc.Mapping):
        pairs = list(zip(hashable, columns[-1] * len(hashable), strict=False))
        yield from (dict(pairs[:2]), dict(pairs[2:3]), {})
    elif issubclass(cls, collections.abc.Set):
        build = frozenset if cls is frozenset else set
        yield from (build(hashable[:2]), build(hashable[1:]), build())
    elif cls is collections.abc.Iterator:
        yield from (IteratorOver(items) for items in (hashable, []))
    else:
        yield from (tuple(items) if cls is tuple else items for items in (first[:2], first[:1], first[::-1], []))
