"""What a probe's source says: where each name and key stands, and which names the probe uses itself."""

from __future__ import annotations

import ast
import linecache
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from ..targets import TargetError


class ProbeSource:
    def __init__(self, probe: ModuleType) -> None:
        self._probe = probe
        self.file: str = getattr(probe, "__file__", None) or ""
        self._tree = _tree_of(self.file)

    def error(self, name: str, message: str, key: str | None = None) -> TargetError:
        """Return an error with the file and line of one of the probe's names, or of a key in that table."""
        return TargetError(message + self.where(name, key))

    def where(self, name: str, key: str | None = None) -> str:
        """Return the file and line in brackets."""
        definitions = [node for node in self._tree.body if name in _bound_by(node)]
        for node in (inner for definition in definitions for inner in ast.walk(definition)):
            if key is not None and isinstance(node, ast.Constant) and node.value == key:
                return f" ({self.file}:{node.lineno})"
        if definitions:
            return f" ({self.file}:{definitions[-1].lineno})"
        code = getattr(getattr(self._probe, name, None), "__code__", None)
        if code:
            return f" ({code.co_filename}:{code.co_firstlineno})"
        return f" ({self.file}:1)" if self.file else ""

    def unused_names(self) -> list[str]:
        """Return the names that it defines and never reads. Those are meant for attrcheck, and the rest are helpers."""
        trees = [self._tree, *(_tree_of(getattr(module, "__file__", None) or "") for module in self._base_probes())]
        defined = [name for tree in trees for node in tree.body for name in _bound_by(node)]
        read = {node.id for tree in trees for node in ast.walk(tree) if _is_read(node)}  # type: ignore[attr-defined]
        return [name for name in dict.fromkeys(defined) if name not in read and hasattr(self._probe, name)]

    def _base_probes(self) -> Iterator[Any]:
        """Yield each probe that this one takes everything from."""
        for node in self._tree.body:
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                module = sys.modules.get(node.module or "")
                if hasattr(module, "SAMPLES") or hasattr(module, "wrap"):
                    yield module


def _tree_of(file: str) -> ast.Module:
    return ast.parse("".join(linecache.getlines(file)))


def _is_read(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)


def _bound_by(statement: ast.AST) -> Iterator[str]:
    """Yield the module's names that a statement defines or adds to."""
    if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        yield statement.name
    elif isinstance(statement, ast.ImportFrom):
        yield from (alias.asname or alias.name for alias in statement.names)
    elif isinstance(statement, ast.Name) and isinstance(statement.ctx, ast.Store):
        yield statement.id
    elif isinstance(statement, ast.Subscript) and isinstance(statement.ctx, ast.Store):
        yield from (node.id for node in [statement.value] if isinstance(node, ast.Name))
    elif not isinstance(statement, (ast.Lambda, ast.comprehension)):
        for child in ast.iter_child_nodes(statement):
            yield from _bound_by(child)
