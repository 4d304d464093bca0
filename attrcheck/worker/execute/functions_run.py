"""Tells which of the user's functions have run in this process, in the cheapest way that each Python has.

A profiler makes a wrapper of a tensor half as slow again, so it serves only where there is nothing better.
"""

from __future__ import annotations

import contextlib
import cProfile
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, Protocol

from .own_code import is_own

_MONITORING_TOOL = 4  # Python keeps the other numbers for debuggers, coverage tools, profilers and optimisers.


class Detector(Protocol):
    def add(self, module: CodeType) -> None:
        """Note the code of one of the user's files, before it is executed."""

    def have_run(self) -> list[CodeType]:
        """Return all the user's code that has run so far."""


def detector() -> Detector:
    if hasattr(sys, "monitoring"):
        return _Monitor()
    with contextlib.suppress(ImportError):  # Some builds lack ctypes.
        if sys.implementation.name == "cpython" and sys.version_info[:2] == (3, 11):
            return _WarmUpCounters()
    return _Profiler()


class _Monitor:
    """From 3.12, Python can report only the first start of each function."""

    def __init__(self) -> None:
        self._monitoring: Any = vars(sys)["monitoring"]
        self._started: list[CodeType] = []
        start = self._monitoring.events.PY_START
        self._monitoring.use_tool_id(_MONITORING_TOOL, "attrcheck")
        self._monitoring.register_callback(_MONITORING_TOOL, start, self._on_start)

    def add(self, module: CodeType) -> None:
        for code in _with_nested(module):
            self._monitoring.set_local_events(_MONITORING_TOOL, code, self._monitoring.events.PY_START)

    def have_run(self) -> list[CodeType]:
        return self._started

    def _on_start(self, code: CodeType, offset: int) -> object:
        self._started.append(code)
        return self._monitoring.DISABLE


class _WarmUpCounters:
    """CPython 3.11 counts the first calls of all code, to know when to optimise it. A count that has moved tells."""

    def __init__(self) -> None:
        import ctypes

        class Head(ctypes.Structure):
            """What follows the object header in `PyCodeObject`, as Include/cpython/code.h has it."""

            _fields_ = (
                ("ob_size", ctypes.c_ssize_t),
                ("co_consts", ctypes.c_void_p),
                ("co_names", ctypes.c_void_p),
                ("co_exceptiontable", ctypes.c_void_p),
                ("co_flags", ctypes.c_int),
                ("co_warmup", ctypes.c_short),
            )

        self._head_at = Head.from_address
        new_code = compile("", "", "exec")
        self._count_of_new_code = self._head_of(new_code).co_warmup
        self._heads: list[tuple[CodeType, Any]] = []  # Holding the code keeps its address valid.

    def add(self, module: CodeType) -> None:
        self._heads += ((code, self._head_of(code)) for code in _with_nested(module))

    def have_run(self) -> list[CodeType]:
        return [code for code, head in self._heads if head.co_warmup != self._count_of_new_code]

    def _head_of(self, code: CodeType) -> Any:
        return self._head_at(id(code) + object.__basicsize__)


class _Profiler:
    def __init__(self) -> None:
        self._profile = cProfile.Profile(builtins=False, subcalls=False)

    def add(self, module: CodeType) -> None:
        self._profile.enable()

    def have_run(self) -> list[CodeType]:
        codes = (entry.code for entry in self._profile.getstats())
        return [code for code in codes if isinstance(code, CodeType) and is_own(code.co_filename)]


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
