"""A twin's source file, and where new members go in it."""

import ast
import builtins
import difflib
import functools
import io
import re
import tokenize
from collections.abc import Iterator

from attrcheck.errors import CheckError
from attrcheck.system import files

MAX_BYTES = 64 * 2**20
Function = ast.FunctionDef | ast.AsyncFunctionDef


class Holder:
    """A module or a class, and the code that is to go at its end."""

    def __init__(self, node: ast.Module | ast.ClassDef, module: ast.Module) -> None:
        self.node, self._module = node, module
        self.additions: dict[str, str] = {}  # by the member's name

    def add(self, name: str, code: str) -> None:
        self.additions.setdefault(name, code)
        self.usable_names.discard(name)  # A new method `list` hides the built-in from those after it.

    @functools.cached_property
    def usable_names(self) -> set[str]:
        """What is certainly bound when a new definition at the end is run."""
        if isinstance(self.node, ast.Module):
            return {*dir(builtins), *self.bound_names}
        earlier = (node for node in self._module.body if (node.end_lineno or 0) < self.node.lineno)
        shadowed = {name for node in self.node.body for name in _bound_by(node)}
        return {*dir(builtins), *(name for node in earlier for name in _bound_by(node))} - shadowed

    @functools.cached_property
    def bound_names(self) -> set[str]:
        """What a new definition would override: a module's own names, or the attributes that methods set."""
        if isinstance(self.node, ast.Module):
            return {name for node in self.node.body for name in _bound_by(node)}
        attributes = (node for node in ast.walk(self.node) if isinstance(node, ast.Attribute))
        return {
            each.attr for each in attributes if isinstance(each.ctx, ast.Store) and ast.unparse(each.value) == "self"
        }


class Source:
    """The file is parsed once, as it was found. What is added to its holders is put in by `edited`."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.original = files.read(path, MAX_BYTES)
        try:
            self._encoding = tokenize.detect_encoding(io.BytesIO(self.original).readline)[0]
            text = self.original.decode(self._encoding)
            tree = ast.parse(text)
        except (SyntaxError, ValueError) as error:
            raise CheckError(f"{files.relative(path)}: cannot be read as Python: {error}") from None
        self._lines = io.StringIO(text, newline="").readlines()
        self._newline = end[0] if (end := re.search(r"\r\n|\r|\n", text)) else "\n"
        nodes = list(ast.walk(tree))
        self.module = Holder(tree, tree)
        self.classes = {
            (node.lineno, node.name): Holder(node, tree) for node in nodes if isinstance(node, ast.ClassDef)
        }
        self.functions = {node.lineno: node for node in nodes if isinstance(node, Function)}
        futures = (node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__")
        self.postpones_annotations = any(alias.name == "annotations" for node in futures for alias in node.names)

    @property
    def added(self) -> list[str]:
        return [name for holder in (*self.classes.values(), self.module) for name in holder.additions]

    @functools.cached_property
    def edited(self) -> bytes:
        """Raises CheckError if the result would not be Python."""
        lines = list(self._lines)
        after: dict[int, list[str]] = {}
        # An inner class ends before the one around it, even on the same line.
        for holder in (*(self.classes[key] for key in sorted(self.classes, reverse=True)), self.module):
            if holder.additions:
                self._insert(holder, lines, after)
        text = "".join(after.get(0, ())) + "".join(
            line + self._newline * (not line.endswith(("\n", "\r"))) + "".join(after[at]) if at in after else line
            for at, line in enumerate(lines, 1)
        )
        try:
            ast.parse(text)
            return text.encode(self._encoding)
        except (SyntaxError, ValueError) as error:
            raise CheckError(f"{files.relative(self.path)}: {', '.join(self.added)} cannot be added: {error}") from None

    def patch(self) -> bytes:
        name = files.relative(self.path).encode()
        before, after = (io.BytesIO(data).readlines() for data in (self.original, self.edited))
        lines = difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name)
        return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)

    def _insert(self, holder: Holder, lines: list[str], after: dict[int, list[str]]) -> None:
        """Add to `after`, under the number of the line that the holder's new code follows."""
        margin, step, end, gap = "", "    ", len(lines), 2
        if isinstance(node := holder.node, ast.ClassDef):
            first, outer = node.body[0], _margin(lines[node.lineno - 1])
            line = lines[first.lineno - 1]
            head = line.encode()[: first.col_offset].decode()
            is_on_the_class_line = head.rstrip().endswith(":")  # `class Twin: pass`
            margin = outer + step if is_on_the_class_line else _margin(line)
            if is_on_the_class_line:
                lines[first.lineno - 1] = head.rstrip() + self._newline + margin + line[len(head) :]
            step, end, gap = margin[len(outer) :] or step, self._last_line(node, outer), 1
        for at, code in enumerate(holder.additions.values()):
            indented = [margin + line.replace("\t", step) if line else "" for line in code.split("\n")]
            blank = [""] * gap if end or at else []
            after.setdefault(end, []).extend(line + self._newline for line in blank + indented)

    def _last_line(self, node: ast.ClassDef, outer: str) -> int:
        """The last that belongs to the class: the comments that are indented under it do."""
        last = node.end_lineno or node.lineno
        for at in range(last, len(self._lines)):
            line = self._lines[at]
            if line.strip() and not line.lstrip().startswith("#"):
                break
            if line.strip() and len(_margin(line)) > len(outer):
                last = at + 1
        return last


def _margin(line: str) -> str:
    return re.split(r"\S", line, maxsplit=1)[0]


def _bound_by(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, Function | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Import | ast.ImportFrom):
        yield from ((alias.asname or alias.name).partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        yield from (
            name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
        )
