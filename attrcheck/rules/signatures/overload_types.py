"""Whether one annotation's values fit another's. Only built-in types are told apart: any other name may be an alias."""

import ast
import functools
from collections.abc import Sequence
from typing import NamedTuple

from attrcheck.model.surface import Signature
from attrcheck.rules.signatures.binding import Bound, Call, bind

_BUILT_IN = {"bool", "bytes", "complex", "dict", "float", "frozenset", "int", "list", "set", "slice", "str", "tuple"}
_WIDER = {"bool": {"int", "float", "complex"}, "int": {"float", "complex"}, "float": {"complex"}}
_ANYTHING = {"Any", "object"}


class _Type(NamedTuple):
    name: str
    literal: str | None = None


def takes_types(call: Call, others: Sequence[Signature]) -> bool | None:
    """None where the names of the types do not say."""
    bindings = [bound for other in others if (bound := bind(call, other)) is not None]
    # The forms may share a union's types out among them, so each argument is held against all that may take it.
    verdicts = [
        _is_taken(arguments[0][0].annotation, [taker.annotation for _, taker in arguments])
        for arguments in zip(*bindings, strict=True)
    ]
    # Without unions, one form has to take them all.
    if bindings and not any(_is_union(given.annotation) for given, _ in bindings[0]):
        verdicts.append(not all(map(_refuses_a_type, bindings)))
    return False if False in verdicts else None if None in verdicts else True


def in_one_spelling(annotation: str) -> str:
    """The annotation without what varies between versions of Python: how unions, quotes and modules are written."""
    try:
        return " | ".join(_alternatives(ast.parse(annotation, mode="eval").body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return annotation


def _alternatives(node: ast.expr) -> list[str]:
    items = [node.left, node.right] if isinstance(node, ast.BinOp) else []
    if isinstance(node, ast.Call) and node.args:  # `ForwardRef("Row")`
        return _alternatives(node.args[0])
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return in_one_spelling(node.value).split(" | ")
    if isinstance(node, ast.List):
        return [f"[{', '.join(' | '.join(_alternatives(each)) for each in node.elts)}]"]
    if isinstance(node, ast.Subscript):
        [name] = _alternatives(node.value)
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if name not in ("Union", "Optional"):
            spelt = (ast.unparse(each) if name == "Literal" else " | ".join(_alternatives(each)) for each in items)
            return [f"{name}[{', '.join(spelt)}]"]
        items = [*items, *[ast.Constant(None)] * (name == "Optional")]
    if not items:
        name = node.attr if isinstance(node, ast.Attribute) else ast.unparse(node)
        return ["None" if name == "NoneType" else name]
    return sorted({each for item in items for each in _alternatives(item)}, key=lambda each: (each == "None", each))


def _refuses_a_type(bound: Bound) -> bool:
    return any(_is_taken(given.annotation, [taker.annotation]) is False for given, taker in bound)


def _is_taken(given: str | None, accepted: list[str | None]) -> bool | None:
    if given is None or given in accepted or None in accepted:
        return True
    takes = frozenset().union(*(_types(each) for each in accepted if each))
    names = {each.name for each in takes}
    # Overloads spell out `None` to refine the return type, where one signature leaves it to the default.
    untaken = {each.name for each in _types(given) if each.name != "None" and not _fits(each, takes)}
    if not untaken or names & _ANYTHING:
        return True
    return False if untaken & _BUILT_IN and names <= {*_BUILT_IN, "None"} else None


def _is_union(annotation: str | None) -> bool:
    # Overloads split a `bool` into its two values.
    return annotation is not None and (len(_types(annotation)) > 1 or _Type("bool") in _types(annotation))


def _fits(given: _Type, takes: frozenset[_Type]) -> bool:
    return any(
        each.name in _WIDER.get(given.name, ())
        or (each.name == given.name and (each == given or None in (each.literal, given.literal)))
        for each in takes
    )


@functools.cache
def _types(annotation: str) -> frozenset[_Type]:
    try:
        return frozenset(_walk(ast.parse(annotation, mode="eval").body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset([_Type(annotation)])


def _walk(node: ast.expr) -> set[_Type]:
    if isinstance(node, ast.BinOp):
        return _walk(node.left) | _walk(node.right)
    if isinstance(node, ast.Constant):
        return set(_types(node.value)) if isinstance(node.value, str) else {_Type("None")}
    name = ast.unparse(node.value if isinstance(node, ast.Subscript) else node).rpartition(".")[2]
    if isinstance(node, ast.Subscript) and name in ("Union", "Optional", "Literal"):
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return set(map(_literal, items)) if name == "Literal" else set().union(*map(_walk, items))
    # Stubs write `_int` where a member named `int` hides the built-in; `typing` writes `List`.
    if name.lstrip("_") in (*_BUILT_IN, "Dict", "List", "Set", "Tuple"):
        return {_Type(name.lstrip("_").lower())}
    return {_Type("None" if name == "NoneType" else name)}


def _literal(node: ast.expr) -> _Type:
    try:
        value = ast.literal_eval(node)
    except (TypeError, ValueError):
        return _Type(ast.unparse(node))
    return _Type("None") if value is None else _Type(type(value).__name__, repr(value))
