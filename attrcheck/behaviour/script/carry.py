"""Copies what a script needs out of a ready probe, so that the script runs without attrcheck."""

import ast
import functools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

READY = "attrcheck.probes."


class Carried(NamedTuple):
    imports: list[str]
    definitions: list[str]


class Imported(NamedTuple):
    names: dict[str, list[str]]  # by ready probe
    packages: set[str]  # through which a ready probe is reached that is imported whole


def carry(probe: str, names: Iterable[str]) -> Carried:
    """Return the statements that define these names in the probe, after those that they depend on."""
    carrier = _Carrier()
    for name in names:
        carrier.take(probe.removeprefix(READY), name)
    return Carried(sorted(carrier.imports), list(carrier.definitions))


def safety(with_guard: bool) -> list[str]:
    """Return the code that keeps the twins from the user's files, just as the worker has it."""
    source = Path(__file__).parents[2].joinpath("worker", "execute", "safety.py").read_text("utf-8")
    kinds = (ast.Assign, ast.FunctionDef, ast.ClassDef) if with_guard else (ast.Assign, ast.FunctionDef)
    return [ast.unparse(each) for each in _Bare().visit(ast.parse(source)).body if isinstance(each, kinds)]


def imported_by(source: str) -> Imported:
    """Return what a user's probe takes from the ready ones, or nothing if it needs attrcheck installed anyway."""
    found: dict[str, set[str]] = {}
    packages: set[str] = set()
    nodes = list(ast.walk(ast.parse(source)))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    for node in (each for each in nodes if isinstance(each, ast.Import | ast.ImportFrom)):
        start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for path in (start + alias.name for alias in node.names if f"{start}{alias.name}.".startswith("attrcheck.")):
            if not path.startswith(READY):
                return Imported({}, set())
            module, _, name = path.removeprefix(READY).partition(".")
            names = _exported(module) if name == "*" else [name] if name else attributes.intersection(_exported(module))
            found.setdefault(READY + module, set()).update(names)
            packages.update([] if name else ["attrcheck.probes"] if start else ["attrcheck.probes", "attrcheck"])
    return Imported({module: sorted(names) for module, names in found.items()}, packages)


def _exported(module: str) -> list[str]:
    statements = _statements(module)
    listed = [each.value for each in statements if isinstance(each, ast.Assign) and "__all__" in _defined_by(each)]
    defined = [name for each in statements for name in _defined_by(each) if not name.startswith("_")]
    return list(ast.literal_eval(listed[0])) if listed else defined


class _Carrier:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.definitions: dict[str, None] = {}
        self._taken: set[tuple[str, str]] = set()

    def take(self, module: str, name: str) -> None:
        if (module, name) in self._taken:
            return
        self._taken.add((module, name))
        for statement in _statements(module):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._take_import(statement, name)
            elif name in _defined_by(statement):
                for node in (each for each in ast.walk(statement) if isinstance(each, ast.Name)):
                    self.take(module, node.id)
                self.definitions[ast.unparse(statement)] = None

    def _take_import(self, statement: ast.Import | ast.ImportFrom, name: str) -> None:
        for alias in (each for each in statement.names if (each.asname or each.name).partition(".")[0] == name):
            if isinstance(statement, ast.Import):
                self.imports.add(f"import {ast.unparse(alias)}")
            elif not statement.level:
                self.imports.add(f"from {statement.module} import {ast.unparse(alias)}")
            else:
                self.take(statement.module or "", alias.name)
                self.definitions.update({f"{alias.asname} = {alias.name}": None} if alias.asname else {})


class _Bare(ast.NodeTransformer):
    """Takes out annotations, docstrings, and the refusal of arrays that no scenario has."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | None:
        return None if ast.unparse(node.body[0]).startswith("raise NotImplementedError") else self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return ast.copy_location(ast.Assign([node.target], node.value), node) if node.value else None


@functools.cache
def _statements(module: str) -> list[ast.stmt]:
    tree: ast.Module = _Bare().visit(ast.parse(_file(module).read_text("utf-8")))
    return tree.body


def _file(module: str) -> Path:
    return Path(__file__).parents[2].joinpath("probes", *module.split(".")).with_suffix(".py")


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
