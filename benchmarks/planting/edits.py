"""One-line edits to a class's methods, made on its module's syntax tree."""

import ast
import copy
import importlib.util
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_OPERATORS: dict[type, type] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.FloorDiv: ast.Mult,
    ast.Div: ast.Mult,
}
# What these return names the object, its module or its address, so two copies differ in it by nature.
_NOT_EDITED = ("__hash__", "__repr__", "__reduce__", "__getstate__", "__getnewargs__", "__del__", "_check")


class Edit(NamedTuple):
    kind: str  # comparison, operator, constant, exception or keyword
    method: str
    line: int
    node: int  # its place in `ast.walk` of the method
    before: str
    after: str


def load(module: str) -> ast.Module:
    """Return the module's tree, changed so that a copy under another name is all Python and imports the same."""
    spec = importlib.util.find_spec(module)
    assert spec and spec.origin
    with open(spec.origin, "rb") as source:
        tree = ast.parse(source.read())
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            node.module, node.level = (
                importlib.util.resolve_name("." * node.level + (node.module or ""), spec.parent),
                0,
            )
    tree.body = [node for node in tree.body if not _imports_speedups(node, module)]
    return tree


def possible(tree: ast.Module, name: str) -> list[Edit]:
    found = []
    for method in _methods(tree, name):
        for at, node in enumerate(ast.walk(method)):
            edited = copy.deepcopy(node) if isinstance(node, ast.expr | ast.AugAssign | ast.Raise) else ast.Pass()
            if kind := _edit(edited):
                found.append(Edit(kind, method.name, method.lineno, at, ast.unparse(node), ast.unparse(edited)))
    return found


def applied(tree: ast.Module, name: str, edits: Sequence[Edit]) -> str:
    """Return the module's source with the edits made."""
    cls = _class(tree, name)
    edited = copy.deepcopy(cls)
    methods = {method.lineno: method for method in edited.body if isinstance(method, ast.FunctionDef)}
    for node in [list(ast.walk(methods[edit.line]))[edit.node] for edit in edits]:
        _edit(node)
    return ast.unparse(ast.Module([edited if node is cls else node for node in tree.body], []))


def _imports_speedups(node: ast.stmt, module: str) -> bool:
    first = node.body[0] if isinstance(node, ast.Try) else None
    return isinstance(first, ast.ImportFrom) and first.module == f"_{module}" and first.names[0].name == "*"


def _class(tree: ast.Module, name: str) -> ast.ClassDef:
    return next(node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == name)


def _methods(tree: ast.Module, name: str) -> Iterator[ast.FunctionDef]:
    body = _class(tree, name).body
    return (node for node in body if isinstance(node, ast.FunctionDef) and node.name not in _NOT_EDITED)


def _edit(node: ast.AST) -> str | None:
    """Change the node in place, and return the kind of change, or None if there is none for such a node."""
    if isinstance(node, ast.Compare):
        node.ops[0] = _OPERATORS[type(node.ops[0])]()
        return "comparison"
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp) and type(node.op) in _OPERATORS:
        node.op = _OPERATORS[type(node.op)]()
        return "operator"
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        node.value = not node.value if isinstance(node.value, bool) else node.value + 1
        return "constant"
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and isinstance(node.exc.func, ast.Name):
        node.exc.func.id = "KeyError" if node.exc.func.id == "ValueError" else "ValueError"
        return "exception"
    if isinstance(node, ast.Call) and node.keywords and node.keywords[-1].arg:
        node.keywords.pop()
        return "keyword"
    return None
