"""The small part of Python in which a scenario's values are written. A lock is replayed, so nothing else may run."""

from __future__ import annotations

import ast
import datetime
import decimal
import fractions
import functools
import math
import re
from types import CodeType
from typing import Any

VARIABLE = re.compile(r"[s-z]\d*")
LAMBDAS = ("lambda a: a", "lambda a: -a", "lambda a: a == 1", "lambda a, b: a + b", "lambda: 1")
_FUNCTIONS = (abs, bool, float, int, len, max, min, str)
_CONSTRUCTORS = (
    *(bytearray, complex, float, frozenset, iter, range, set, slice),
    *(datetime.date, datetime.datetime, datetime.timedelta, decimal.Decimal, fractions.Fraction),
)
NAMES: dict[str, Any] = {each.__name__: each for each in (*_FUNCTIONS, *_CONSTRUCTORS)}
_CALLED = {"given", *(each.__name__ for each in _CONSTRUCTORS)}


@functools.lru_cache(maxsize=1 << 14)
def compiled(text: str) -> CodeType:
    """Raises ValueError or SyntaxError if the text is not a plain value."""
    tree = ast.parse(text, mode="eval")
    if not is_plain(tree.body):
        raise ValueError(f"{text} is not a plain value")
    return compile(tree, "<argument>", "eval")


def is_plain(node: ast.AST | None, may_name_instances: bool = True) -> bool:
    """Whether it is a literal, an instance, an instance's dtype, or one of a few built-in values."""
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant)
    if isinstance(node, (ast.Tuple, ast.List)):
        return all(is_plain(item, may_name_instances) for item in node.elts)
    if isinstance(node, ast.Set):
        return all(is_plain(item, False) for item in node.elts)
    if isinstance(node, ast.Dict):
        return all(
            is_plain(key, False) and is_plain(item, may_name_instances) for key, item in zip(node.keys, node.values)
        )
    if isinstance(node, ast.Call):
        is_known = isinstance(node.func, ast.Name) and node.func.id in _CALLED
        return is_known and not node.keywords and all(is_plain(item, False) for item in node.args)
    if isinstance(node, ast.Attribute):
        return node.attr == "dtype" and may_name_instances and _is_variable(node.value)
    if isinstance(node, ast.Name):
        return node.id in NAMES or (may_name_instances and _is_variable(node))
    if isinstance(node, ast.Lambda):
        return any(ast.dump(node) == ast.dump(ast.parse(each, mode="eval").body) for each in LAMBDAS)
    return isinstance(node, ast.Constant)


def of_numbers(value: Any) -> str:
    """Spell a number, or nested lists of them."""
    if type(value) is list:
        return f"[{', '.join(map(of_numbers, value))}]"
    if type(value) is complex:
        return f"complex({of_numbers(value.real)}, {of_numbers(value.imag)})"
    return f"float('{value}')" if type(value) is float and not math.isfinite(value) else repr(value)


def _is_variable(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and bool(VARIABLE.fullmatch(node.id))
