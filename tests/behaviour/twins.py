"""Twins and a probe for them, in a scratch project."""

import textwrap

PROBE = """
from twins import *
SAMPLES = [[3, 1, 2], []]
def left(sample): return Left(sample)
def right(sample): return Right(sample)
"""
BASE = """
import asyncio, contextlib, ctypes, decimal, itertools, math, os, random, sys, time, typing
class Base:
    def __init__(self, items): self._items = items
    def __iter__(self): return iter(self._items)
"""


def set_up(project, left, right, probe="", settings="", base=BASE):
    write_twins(project, left, right, base)
    project.pair(project.read("twins.py"), f"checks: behaviour\nbehaviour: {{probe: probe, {settings}}}")
    project.write("probe.py", PROBE + textwrap.dedent(probe))


def write_twins(project, left, right, base=BASE):
    bodies = [textwrap.indent(textwrap.dedent(body) + "\npass", "    ") for body in (left, right)]
    project.write("twins.py", f"{base}\nclass Left(Base):\n{bodies[0]}\nclass Right(Base):\n{bodies[1]}\n")


def methods(**bodies):
    return "\n".join(f"def {name}(self): {body}" for name, body in bodies.items())
