"""Annotated twins, in a module that has the usual names of types."""

import textwrap

from tests.rules import pairs

PRELUDE = """
import asyncio, collections, collections.abc as abc, contextlib, enum, pathlib, queue, threading, typing
from typing import *
from typing_extensions import LiteralString, Never, ParamSpec, Self, deprecated, overload
T, U, P = TypeVar("T"), TypeVar("U"), ParamSpec("P")
class Animal: ...
class Dog(Animal): ...
class Cursor(Generic[T]): ...
class AsyncCursor(Generic[T]): ...
class Colour(enum.Enum): RED, BLUE = 1, 2
class Closer(Protocol):
    def close(self): ...
class Options(TypedDict): size: int
class Settings(TypedDict): name: str
"""


def module(source, lazy=True):
    return pairs.module("from __future__ import annotations\n" * lazy + PRELUDE + textwrap.dedent(source))


def classes(left, right, before="", lazy=True):
    """`Client` and `AsyncClient`, from their bodies."""
    bodies = [textwrap.indent(textwrap.dedent(body), "    ") for body in (left, right)]
    made = module(f"{textwrap.dedent(before)}\nclass Client:\n{bodies[0]}\nclass AsyncClient:\n{bodies[1]}", lazy)
    return made.Client, made.AsyncClient


def outcome(left, right, **options):
    return pairs.outcome(left, right, checks=("types",), **options)


def facts(left, right, **options):
    return [finding.fact for finding in pairs.check(left, right, checks=("types",), **options).findings]


def taking(left, right, before="", lazy=True):
    return classes(*(f"def f(self, x: {each}) -> None: ..." for each in (left, right)), before, lazy)


def giving(left, right, before="", lazy=True):
    return classes(*(f"def f(self) -> {each}: ..." for each in (left, right)), before, lazy)
