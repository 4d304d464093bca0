"""A Python file as what runs on import and its functions, each with a digest that comments and layout do not change."""

import ast
import functools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from attrcheck.cache import store

Function = ast.FunctionDef | ast.AsyncFunctionDef
_PLAIN_DECORATORS = ("property", "staticmethod", "classmethod")


class Anchor(NamedTuple):
    """A line, in terms that still hold once the code around it has moved."""

    function: str  # empty for a line outside any
    position: int  # of the line's first node, among the function's or the module's


class Source:
    def __init__(self, text: bytes) -> None:
        """Raises SyntaxError or ValueError."""
        self._tree = ast.parse(text)
        self._functions: dict[str, Function] = {}  # A nested function is part of the outer one.
        namesakes: Counter[str] = Counter()  # Registered handlers are often all called `_`.
        for name, function in _functions_in(self._tree, ""):
            namesakes[name] += 1
            self._functions[name if namesakes[name] == 1 else f"{name} (number {namesakes[name]})"] = function

    @functools.cached_property
    def functions(self) -> dict[str, str]:
        return {name: store.digest(ast.dump(node)) for name, node in self._functions.items()}

    @functools.cached_property
    def outline(self) -> str:
        """A digest of all but the functions' bodies. Their decorators, defaults and docstrings are in it."""
        return store.digest(_outline(self._tree))

    @property
    def whole(self) -> str:
        return store.digest(ast.dump(self._tree))

    def function_at(self, line: int) -> str:
        """Return the name of the function that has this line, or an empty string."""
        return self._by_line.get(line, "")

    def line_of_def(self, first_line: int) -> int:
        """A function's code starts at its first decorator."""
        functions = (node for node in ast.walk(self._tree) if isinstance(node, Function))
        return next((node.lineno for node in functions if _first_line(node) == first_line), first_line)

    def anchor(self, line: int) -> Anchor:
        name = self.function_at(line)
        lines = self._lines_of(name)
        return Anchor(name, lines.index(line) if line in lines else 0)

    def line(self, anchor: Anchor) -> int:
        lines = self._lines_of(anchor.function)
        return lines[anchor.position] if anchor.position < len(lines) else 1

    def _lines_of(self, function: str) -> list[int]:
        root = self._functions.get(function) or self._tree
        return [line for node in ast.walk(root) if (line := getattr(node, "lineno", 0))]

    @functools.cached_property
    def _by_line(self) -> dict[int, str]:
        found: dict[int, str] = {}
        for name, node in self._functions.items():
            found.update(dict.fromkeys(range(_first_line(node), (node.end_lineno or node.lineno) + 1), name))
        return found


def of(path: str) -> Source | None:
    """Return None if the file is gone, or is no Python."""
    return _parsed(path, str(store.stamp(path)))


@functools.lru_cache(maxsize=2048)
def _parsed(path: str, stamp: str) -> Source | None:
    try:
        return Source(Path(path).read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None


def _first_line(function: Function) -> int:
    return min(node.lineno for node in (function, *function.decorator_list))


def _functions_in(node: ast.AST, prefix: str) -> Iterator[tuple[str, Function]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield prefix + child.name, child
        elif not isinstance(child, ast.expr):
            yield from _functions_in(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)


def _outline(node: object) -> object:
    if isinstance(node, list):
        return list(map(_outline, _in_a_fixed_order(node)))
    if isinstance(node, Function):
        # Whether it is a generator can be seen without running it.
        yields = any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(node))
        header = [_outline(value) for field, value in ast.iter_fields(node) if field != "body"]
        return [type(node).__name__, header, ast.get_docstring(node, clean=False), yields]
    if isinstance(node, ast.expr):
        return ast.dump(node)
    if isinstance(node, ast.AST):
        return [type(node).__name__, *(_outline(value) for _, value in ast.iter_fields(node))]
    return repr(node)


def _in_a_fixed_order(statements: list[object]) -> list[object]:
    """Sort each run of plain functions by name, since their order changes nothing. That of a registered one may."""
    ordered: list[object] = []
    run: list[Function] = []
    for statement in [*statements, None]:
        if isinstance(statement, Function) and _is_plain(statement):
            run.append(statement)
        else:
            ordered += [*sorted(run, key=lambda function: function.name), statement]
            run = []
    return ordered[:-1]


def _is_plain(function: Function) -> bool:
    defaults = filter(None, (*function.args.defaults, *function.args.kw_defaults))
    has_plain_decorators = all(ast.unparse(each) in _PLAIN_DECORATORS for each in function.decorator_list)
    return has_plain_decorators and all(isinstance(default, ast.Constant) for default in defaults)
