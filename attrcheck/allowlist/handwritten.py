"""The lists of names in a hand-written test, read without running it."""

import ast

from attrcheck.allowlist import subjects
from attrcheck.allowlist.locations import MAX_BYTES
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.model.pair import Subject
from attrcheck.system import files


def read_list(path: str, name: str) -> list[Subject]:
    try:
        tree = ast.parse(files.read(path, MAX_BYTES), path)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise CheckError(f"{path}:{getattr(error, 'lineno', 1) or 1}: is not valid Python: {error.args[0]}") from None
    values = _assignments(tree)
    holder, _, variable = name.rpartition(".")
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and node.name == holder:
            values |= _assignments(node)
    if variable not in values:
        raise CheckError(f"{path}: assigns nothing to {name!r}.{did_you_mean(variable, values)}")
    return list(dict.fromkeys(_Reader(path, values).variable(variable)))


def _assignments(tree: ast.AST) -> dict[str, list[ast.expr]]:
    """All that goes into each variable, `+=` and `.extend()` included."""
    values: dict[str, list[ast.expr]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
            targets, value = node.targets if isinstance(node, ast.Assign) else [node.target], node.value
            if isinstance(node, ast.AugAssign):
                value = ast.copy_location(ast.BinOp(ast.List([]), node.op, value), node)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and len(node.args) == 1:
            if node.func.attr not in ("add", "append", "extend", "update"):
                continue
            targets, value = [node.func.value], node.args[0]
        else:
            continue
        for target in targets:
            values.setdefault(ast.unparse(target).rpartition(".")[2], []).append(value)
    return values


class _Reader:
    def __init__(self, path: str, values: dict[str, list[ast.expr]]) -> None:
        self._path = path
        self._unread = dict(values)
        self._known = set(values)

    def variable(self, name: str) -> list[Subject]:
        return [subject for value in self._unread.pop(name, []) for subject in self._names(value)]

    def _names(self, node: ast.expr) -> list[Subject]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            try:
                return [subjects.parse(node.value)]
            except ValueError as error:
                raise CheckError(f"{self._path}:{node.lineno}: {error}") from None
        if isinstance(node, ast.Name) and node.id in self._known:
            return self.variable(node.id)
        if isinstance(node, ast.List | ast.Set | ast.Tuple):
            parts = node.elts
        elif isinstance(node, ast.Starred):
            parts = [node.value]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.BitOr):
            parts = [node.left, node.right]
        elif isinstance(node, ast.Call) and _only_wraps(node):
            parts = node.args
        else:
            shown = ast.unparse(node)[:60]
            raise CheckError(f"{self._path}:{node.lineno}: `{shown}` is computed, and only literal names can be read")
        return [subject for part in parts for subject in self._names(part)]


def _only_wraps(call: ast.Call) -> bool:
    """`OrderedSet([...])` or `set()`, and not `load("names.txt")` or `compute()`."""
    if not call.args:
        return ast.unparse(call.func).lower().endswith(("set", "list", "tuple"))
    return len(call.args) == 1 and not call.keywords and not isinstance(call.args[0], ast.Constant)
