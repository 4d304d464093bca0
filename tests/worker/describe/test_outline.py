import argparse
import ast
import dataclasses
import inspect
import typing

import pytest

from attrcheck.worker.describe import outline

AWKWARD = '''
text = """
class InAString:
"""
class Outer(
Base):  # class InAComment:
    size: int
    a, (b, c) = 1, ("#", ")")
    total = 1 + \\
2
    def method(self):
        local = 1
        class Local: inside = 1
    if FAST: match = 1
    elif SLOW:
        class Inner: ...
    else:
        last = 1
'''


def test_awkward_source():
    found = outline.blocks(AWKWARD)
    assert {name: blocks[0].bindings for name, blocks in found.items()} == {
        "": {"text": 2, "Outer": 5},
        "Outer": {"size": 7, "a": 8, "b": 8, "c": 8, "total": 9, "method": 11, "match": 14, "Inner": 16, "last": 18},
        "Outer.method.<locals>.Local": {"inside": 13},
        "Outer.Inner": {},
    }
    assert [(test.id, value) for test, value in found["Outer.Inner"][0].conditions] == [("FAST", False), ("SLOW", True)]


@pytest.mark.parametrize("module", [argparse, ast, dataclasses, inspect, typing])
def test_it_agrees_with_python_s_parser(module):
    source = inspect.getsource(module)
    found = outline.blocks(source)
    for cls in (node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)):
        [block] = (each for each in found[cls.name] if each.first_line == cls.lineno)
        methods = {node.name: node.lineno for node in reversed(cls.body) if isinstance(node, ast.FunctionDef)}
        assert methods.items() <= block.bindings.items()
        assert cls.body[-1].lineno <= block.last_line <= cls.end_lineno
