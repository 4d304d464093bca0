"""Finds the line in the right twin's own source that a difference is most likely to come from."""

from __future__ import annotations

import os
import sys
import traceback
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ..static import is_a, names
from .messages import Location
from .own_code import is_own

_MAX_CALLS = 5000


class _Call(NamedTuple):
    code: CodeType
    is_named: bool  # one of its callers names it, as it would a helper. A handler is taken from a table.
    depth: int
    is_within_another_call: bool  # the twin has called itself again, for another operator


class Locator:
    """Traces one run on the right twin."""

    def __init__(self, twins: list[Any], probe_file: str) -> None:
        self._probe_file = probe_file
        left, right = (names(twin)[0] if is_a(twin, type) else twin.__name__ for twin in twins)
        # An installed twin's own source is its package, or only its folder where both twins are in one package.
        package = right if left.partition(".")[0] == right.partition(".")[0] else right.partition(".")[0]
        file = getattr(sys.modules.get(package), "__file__", None) if left != right else None
        self._folder = os.path.join(os.path.dirname(file), "") if file and not is_own(file) else "\0"
        self._calls: list[_Call] = []
        self._general: set[CodeType] = set()  # what making an instance runs too
        self._last_lines: dict[CodeType, int] = {}
        self._raised_at: Location | None = None
        self.is_making = True

    def start(self) -> None:
        sys.settrace(self._on_call)

    def stop(self) -> None:
        sys.settrace(None)

    def note_error(self, error: BaseException) -> None:
        frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        own = [(code, line) for code, line in frames if self._is_the_twins(code.co_filename)]
        self._raised_at = Location(own[-1][0].co_filename, own[-1][1]) if own else None

    def location(self, member: str) -> Location | None:
        """Where it raised, or else the function that is most particular to the call."""
        if self._raised_at:
            return self._raised_at
        calls = [call for call in self._calls if not call.is_within_another_call and call.code not in self._general]
        functions = [
            call for call in calls if not call.code.co_name.startswith(("<l", "<g", "<d", "<s")) or not call.is_named
        ]
        plain = [call for call in functions if not _is_a_hook(call.code) or call.code.co_name == member]
        namesakes = [
            call for call in plain if member.strip("_") in call.code.co_name.split("_") or call.code.co_name == member
        ]
        handlers = sorted((call for call in plain if not call.is_named), key=lambda call: -call.depth)
        registered = [call for call in namesakes if call.depth and not call.is_named]
        for call in [*registered, *handlers, *namesakes][:1]:
            return Location(call.code.co_filename, call.code.co_firstlineno, is_a_function=True)
        # One function handles every operator, so the line at which it returned says the most.
        for call in functions[:1]:
            return Location(call.code.co_filename, self._last_lines.get(call.code, call.code.co_firstlineno))
        return None

    def _is_the_twins(self, file: str) -> bool:
        return (is_own(file) and file != self._probe_file) or file.startswith(self._folder)

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if not self._is_the_twins(code.co_filename) or len(self._calls) > _MAX_CALLS:
            return None
        if self.is_making:
            self._general.update([] if _is_a_hook(code) else [code])
            return None
        outer = [each.f_code for each, _ in traceback.walk_stack(frame.f_back)]
        callers = [each for each in outer if self._is_the_twins(each.co_filename)]
        is_named = any(code.co_name in each.co_names or code in each.co_consts for each in callers)
        hooks = [each for each in (*callers, code) if _is_a_hook(each)]
        self._calls.append(_Call(code, is_named, len(callers), len(set(hooks)) < len(hooks)))
        return self._on_line if not callers else None

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "return":
            self._last_lines.setdefault(frame.f_code, frame.f_lineno)
        return self._on_line


def _is_a_hook(code: CodeType) -> bool:
    """Such as `__torch_dispatch__` or `__init__`, which every call may go through."""
    return code.co_name.startswith("__") and code.co_name.endswith("__")
