"""Which lines of the left twin's own code a scenario runs. One that takes a new path is worth trying."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

from ..static import is_a, mro, names

_MAX_EVENTS = 500  # Tracing would make a long loop ten times as slow.


class Tracer:
    def __init__(self, target: Any) -> None:
        modules = [sys.modules.get(names(base)[0]) for base in mro(target)] if is_a(target, type) else [target]
        self._files = {getattr(module, "__file__", None) for module in modules}
        self._lines: list[int] = []

    def start(self) -> None:
        self._lines.clear()
        sys.settrace(self._on_call)

    def stop(self) -> int:
        """Return a digest of the lines that have run."""
        sys.settrace(None)
        return hash(frozenset(self._lines)) & 0xFFFFFFF

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        return self._on_line if frame.f_code.co_filename in self._files else None

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        self._lines.append(frame.f_lineno or 0)
        if len(self._lines) > _MAX_EVENTS:
            sys.settrace(None)
        return self._on_line
