"""The event loop in which asynchronous twins run. It is made on first use, since most twins need none."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from types import GeneratorType
from typing import Any

from ..static import has_slot, is_a


class Waiter:
    def __init__(self, twins: list[type]) -> None:
        self._twins = twins
        self._loop: Any = None
        self._tasks: set[Any] = set()
        self.has_awaited = False

    @property
    def loop(self) -> Any:
        import asyncio

        if not self._loop or self._loop.is_closed():
            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        return self._loop

    def wait(self, value: Any) -> Any:
        """Await the value, unless it is a twin or an array that happens to be awaitable."""
        if not hasattr(type(value), "__await__") and not (type(value) is GeneratorType and inspect.isawaitable(value)):
            return value
        if is_a(value, *self._twins) or has_slot(value, "__array__"):
            return value

        async def awaited() -> Any:
            return await value

        self.has_awaited = True
        return self.loop.run_until_complete(awaited())

    def in_loop(self, action: Callable[[], Any]) -> Any:
        """Call it while the loop runs, as even a plain `def` may need to start a task."""

        async def called() -> Any:
            return action()

        return self.wait(called())

    def keep_tasks(self) -> None:
        """Leave running the tasks that there are now, such as a server's."""
        self._tasks = self._all_tasks()

    def cancel_new_tasks(self) -> None:
        for task in self._all_tasks() - self._tasks if self._loop else ():
            with contextlib.suppress(RuntimeError):
                task.cancel()

    def _all_tasks(self) -> set[Any]:
        if not self._loop:
            return set()
        import asyncio

        return asyncio.all_tasks(self._loop)
