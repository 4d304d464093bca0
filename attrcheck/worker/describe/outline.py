"""The classes of a source file and the names that they bind, read statement by statement.

A syntax tree of the whole file would take over a hundred times the file's size in memory.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

Condition = tuple[ast.expr, bool]  # the test of an `if`, and the value that it must have
_STRING = "|".join(rf"{q * 3}(?:[^\\]|\\.)*?{q * 3}|{q}(?:[^\\{q}\n]|\\.)*{q}" for q in "'\"")
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|\\\n|[()\[\]{{}}\n]", re.DOTALL)
_DEFINITION = re.compile(r"(class|def|async\s+def)\s+(\w+)")
_CLAUSE = re.compile(r"(if|elif|else|try|except|finally|with|for|while|match|case)\b(?!\s*[=.,])")
_OPENING, _CLOSING = set("([{"), set(")]}")


class Block:
    """A module, or one `class` statement."""

    def __init__(self, line: int, conditions: tuple[Condition, ...] = ()) -> None:
        self.first_line = self.last_line = line
        self.bindings: dict[str, int] = {}  # the line that first binds each name
        self.conditions = conditions  # under which it runs


class _Open(NamedTuple):
    """A compound statement whose body is being read."""

    indent: int
    block: Block | None  # None in a function
    prefix: str
    conditions: tuple[Condition, ...]
    earlier_tests: tuple[ast.expr, ...] = ()  # of an `if` and its `elif`s so far


def blocks(source: str) -> dict[str, list[Block]]:
    """By qualified name. The module's own is under ""."""
    found = {"": [Block(1)]}
    stack = [_Open(-1, found[""][0], "", ())]
    for line, indent, text in _statements(source):
        tests: tuple[ast.expr, ...] = ()
        while indent <= stack[-1].indent:
            tests = stack.pop().earlier_tests
        for each in stack:
            if each.block:
                each.block.last_line = line
        _, block, prefix, conditions, _ = stack[-1]
        if definition := _DEFINITION.match(text):
            name, inner = definition[2], Block(line, conditions) if definition[1] == "class" else None
            if block:
                block.bindings.setdefault(name, line)
            if inner:
                found.setdefault(prefix + name, []).append(inner)
                inner.bindings.update(dict.fromkeys(_assigned(text), line))
            stack.append(_Open(indent, inner, f"{prefix}{name}." + "<locals>." * (not inner), conditions))
        elif block:
            if clause := _CLAUSE.match(text):
                stack.append(_clause(stack[-1]._replace(indent=indent), clause[1], text, tests))
            for name in _assigned(text):
                block.bindings.setdefault(name, line)
    return found


def _clause(around: _Open, keyword: str, text: str, earlier: tuple[ast.expr, ...]) -> _Open:
    earlier = earlier if keyword in ("elif", "else") else ()
    own = [node.test for node in _parsed(text.removeprefix("el")) if isinstance(node, ast.If)]
    conditions = (*around.conditions, *((test, False) for test in earlier), *((test, True) for test in own))
    return around._replace(conditions=conditions, earlier_tests=(*earlier, *own))


def _assigned(text: str) -> list[str]:
    nodes = (node for statement in _parsed(text) for node in ast.walk(statement)) if "=" in text or ":" in text else ()
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _parsed(text: str) -> list[ast.stmt]:
    """The statement, which may be only the head of a compound one."""
    for whole in (text, text + "\n pass"):
        try:
            return ast.parse(whole).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return []


def _statements(source: str) -> Iterator[tuple[int, int, str]]:
    """Each logical line, with its number and its indentation."""
    line, start, depth = 1, 0, 0
    for token in _TOKEN.finditer(source + "\n"):
        mark = token[0]
        if mark == "\n" and depth <= 0:
            whole = source[start : token.start()]
            if (text := whole.lstrip()) and text[0] != "#":
                yield line, len(whole) - len(text), text
            line, start, depth = line + whole.count("\n") + 1, token.end(), 0
        else:
            depth += (mark in _OPENING) - (mark in _CLOSING)
