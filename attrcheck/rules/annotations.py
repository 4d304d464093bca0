"""Whether one annotation's values fit another's. Only built-in types are told apart: any other name may be an alias."""

import ast
import functools

_BUILT_IN = {"bool", "bytes", "complex", "dict", "float", "frozenset", "int", "list", "set", "slice", "str", "tuple"}
_WIDER = {"bool": {"int", "float", "complex"}, "int": {"float", "complex"}, "float": {"complex"}}
_OTHER = "?"


def is_taken(given: str | None, accepted: list[str | None]) -> bool | None:
    """None where the names do not say."""
    if given is None or given in accepted or None in accepted:
        return True
    takes = frozenset().union(*(_types(each) for each in accepted if each))
    if _OTHER in takes:
        return True
    # Overloads spell out `None` to refine the return type, where one signature leaves it to the default.
    untaken = {each for each in _types(given) - takes - {"None"} if not _WIDER.get(each, set()) & takes}
    return None if untaken == {_OTHER} else not untaken


@functools.cache
def _types(annotation: str) -> frozenset[str]:
    try:
        return frozenset(_walk(ast.parse(annotation, mode="eval").body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset([_OTHER])


def _walk(node: ast.expr) -> set[str]:
    if isinstance(node, ast.BinOp):
        return _walk(node.left) | _walk(node.right)
    if isinstance(node, ast.Constant):
        return set(_types(node.value)) if isinstance(node.value, str) else {"None"}
    head = node.value if isinstance(node, ast.Subscript) else node
    name = ast.unparse(head).removeprefix("typing.").removeprefix("builtins.")
    if isinstance(node, ast.Subscript) and name in ("Union", "Optional", "Literal"):
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if name != "Literal":
            return set().union(*map(_walk, items))
        names = {type(item.value).__name__ if isinstance(item, ast.Constant) else _OTHER for item in items}
        return {each.replace("NoneType", "None") for each in names}
    # Stubs write `_int` where a member named `int` hides the built-in; `typing` writes `List`.
    plain = name.lstrip("_").lower() if name.lstrip("_") in (*_BUILT_IN, "Dict", "List", "Set", "Tuple") else name
    return {plain if plain in _BUILT_IN else "None" if name == "NoneType" else _OTHER}
