"""A twin's source file, and where new members go in it."""

import ast
import builtins
import difflib
import io
import re
import tokenize
from collections.abc import Iterator

from attrcheck.errors import CheckError
from attrcheck.system import files

MAX_BYTES = 64 * 2**20
Holder = ast.Module | ast.ClassDef


class Source:
    def __init__(self, path: str) -> None:
        self.path = path
        self.added: list[str] = []
        self.original = files.read(path, MAX_BYTES)
        try:
            self._encoding = tokenize.detect_encoding(io.BytesIO(self.original).readline)[0]
            self._set(self.original.decode(self._encoding))
        except (SyntaxError, ValueError) as error:
            raise CheckError(f"{files.relative(path)}: cannot be read as Python: {error}") from None

    def holder(self, line: int | None, name: str) -> ast.ClassDef | None:
        """The class of that name nearest the line, which earlier additions may have shifted."""
        namesakes = [node for node in ast.walk(self.tree) if isinstance(node, ast.ClassDef) and node.name == name]
        return min(namesakes, key=lambda node: abs(node.lineno - (line or 0)), default=None)

    def function_at(self, line: int | None) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
        functions = (node for node in ast.walk(self.tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
        return next((node for node in functions if node.lineno == line), None)

    def postpones_annotations(self) -> bool:
        futures = (node for node in self.tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__")
        return any(alias.name == "annotations" for node in futures for alias in node.names)

    def has_export_list(self) -> bool:
        return any("__all__" in _bound_by(node) for node in self.tree.body)

    def usable_names(self, holder: Holder) -> set[str]:
        """What is certainly bound when a new definition at the end of the holder is run."""
        if isinstance(holder, ast.Module):
            return {*dir(builtins), *(name for node in holder.body for name in _bound_by(node))}
        earlier = (node for node in self.tree.body if (node.end_lineno or 0) < holder.lineno)
        shadowed = {name for node in holder.body for name in _bound_by(node)}
        return {*dir(builtins), *(name for node in earlier for name in _bound_by(node))} - shadowed

    def append(self, holder: Holder, name: str, code: str) -> None:
        lines = list(self._lines)
        newline = next((line[len(line.rstrip("\r\n")) :] for line in lines if line.endswith(("\n", "\r"))), "\n")
        margin, step, end, gap = "", "    ", len(lines), 2 * bool(lines)
        if isinstance(holder, ast.ClassDef):
            first, outer = holder.body[0], _margin(lines[holder.lineno - 1])
            line = lines[first.lineno - 1]
            head = line.encode()[: first.col_offset].decode()
            margin = outer + step if head.strip() else head
            if head.strip():  # `class Twin: pass`
                lines[first.lineno - 1] = head.rstrip() + newline + margin + line[len(head) :]
            step, end, gap = margin[len(outer) :] or step, holder.end_lineno or end, 1
        if end and not lines[end - 1].endswith(("\n", "\r")):
            lines[end - 1] += newline
        indented = [margin + line.replace("\t", step) if line else "" for line in code.split("\n")]
        lines[end:end] = [line + newline for line in [""] * gap + indented]
        try:
            self._set("".join(lines))
            self.encoded()
        except (SyntaxError, ValueError) as error:
            raise CheckError(f"{files.relative(self.path)}: {name} cannot be added: {error}") from None
        self.added.append(name)

    def encoded(self) -> bytes:
        return "".join(self._lines).encode(self._encoding)

    def patch(self) -> bytes:
        name = files.relative(self.path).encode()
        before, after = (io.BytesIO(data).readlines() for data in (self.original, self.encoded()))
        lines = difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name)
        return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)

    def _set(self, text: str) -> None:
        self.tree = ast.parse(text)
        self._lines = io.StringIO(text, newline="").readlines()


def binds(holder: Holder, name: str) -> bool:
    """Whether a new definition would override one of the module's, or shadow an attribute that a method sets."""
    if isinstance(holder, ast.Module):
        return any(name in _bound_by(node) for node in holder.body)
    stored = (node for node in ast.walk(holder) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
    return any(ast.unparse(node) == f"self.{name}" for node in stored)


def _margin(line: str) -> str:
    return re.split(r"\S", line, maxsplit=1)[0]


def _bound_by(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Import | ast.ImportFrom):
        yield from ((alias.asname or alias.name).partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        yield from (
            name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
        )
