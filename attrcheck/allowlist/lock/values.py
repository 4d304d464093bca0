"""The small part of Python in which a lock writes values. It is parsed into data, and never executed."""

import ast
import datetime
import decimal
import fractions
from collections.abc import Callable, Container
from typing import Any

from attrcheck.worker.scenarios.values import FUNCTIONS, Dtype, DtypeOf, Function, Given, IteratorOver, RowOf, Variable

_NOT_PLAIN = "its scenario has a value that is not plain"
_FUNCTION_NAMES = ("abs", "bool", "float", "int", "len", "max", "min", "str")
_LAMBDAS = {function.source: function for function in FUNCTIONS}


def _bytes(given: Any = b"") -> bytearray:
    if type(given) is not bytes:
        raise TypeError
    return bytearray(given)


def _set_of(cls: type) -> Callable[..., Any]:
    def construct(items: Any = ()) -> Any:
        if type(items) not in (list, tuple, set):
            raise TypeError
        return cls(items)

    return construct


def _named(cls: Callable[[str], Any]) -> Callable[[Any], Any]:
    def construct(name: Any) -> Any:
        if type(name) is not str or (cls is Dtype and not name.isidentifier()):
            raise TypeError
        return cls(name)

    return construct


def _fraction(*terms: Any) -> fractions.Fraction:
    if any(type(term) is not int for term in terms):
        raise TypeError
    return fractions.Fraction(*terms)


_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    **{cls.__name__: cls for cls in (complex, float, range, slice, decimal.Decimal)},
    **{cls.__name__: cls for cls in (datetime.date, datetime.datetime, datetime.timedelta)},
    "Fraction": _fraction,
    "bytearray": _bytes,
    "set": _set_of(set),
    "frozenset": _set_of(frozenset),
    "iter": lambda items: IteratorOver(_set_of(list)(items)),
    "given": _named(Given),
    "dtype": _named(Dtype),
}


def data_of(node: ast.expr | None, variables: Container[str] = ()) -> Any:
    """Raises ValueError unless it is a literal, an instance, an instance's dtype, or one of a few built-in values."""
    try:
        return _data_of(node, variables)
    except (TypeError, ArithmeticError):
        raise ValueError(_NOT_PLAIN) from None


def _data_of(node: ast.expr | None, variables: Container[str]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() | complex() as number)):
            return -number
        case ast.List(items):
            return [_data_of(item, variables) for item in items]
        case ast.Tuple(items):
            return tuple(_data_of(item, variables) for item in items)
        case ast.Set(items):
            return {_data_of(item, ()) for item in items}
        case ast.Dict(keys, values):
            return {_data_of(key, ()): _data_of(value, variables) for key, value in zip(keys, values, strict=True)}
        case ast.Call(ast.Name(name), arguments, keywords) if name in _CONSTRUCTORS:
            named = {keyword.arg or "": _data_of(keyword.value, ()) for keyword in keywords}
            if named and name != "timedelta":
                raise TypeError
            return _CONSTRUCTORS[name](*(_data_of(argument, ()) for argument in arguments), **named)
        case ast.BinOp(real, ast.Add() | ast.Sub(), ast.Constant(complex())) if not isinstance(real, ast.BinOp):
            return ast.literal_eval(node)
        case ast.Name(name) if name in variables:
            return Variable(name)
        case ast.Attribute(ast.Name(name), "dtype") if name in variables:
            return DtypeOf(name)
        case ast.Subscript(ast.Name(name), ast.Constant(0)) if name in variables:
            return RowOf(name)
        case ast.Name(name) if name in _FUNCTION_NAMES:
            return Function(name)
        case ast.Lambda() if ast.unparse(node) in _LAMBDAS:
            return _LAMBDAS[ast.unparse(node)]
        case ast.Name(name) | ast.Attribute(ast.Name(name), "dtype") if len(name.rstrip("0123456789")) == 1:
            raise ValueError("its scenario uses an instance that it does not make")
    raise TypeError
