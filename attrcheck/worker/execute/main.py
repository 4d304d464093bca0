"""The worker that makes calls: one at a time, each on fresh instances, as the checker asks."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import copy
import gc
import inspect
import sys
import warnings
from collections.abc import Callable
from typing import Any

from .. import targets
from ..channel import Channel
from ..static import full_name, is_a
from ..targets import TargetError, explain_failure, summarise
from . import forking, probe_module
from .plain import Converter, Lens

_SIDES = ("left", "right")
_KEPT_ALIVE = 16
_ERROR_WIDTH = 160


def main() -> None:
    channel = Channel()
    set_up = channel.receive()
    targets.extend_import_path(set_up["path"])
    targets.distrust_stale_bytecode()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    usual_thresholds = gc.get_threshold()
    targets.collect_garbage_seldom()
    try:
        caller = _Caller(channel, set_up)
        # Elsewhere a process that has loaded system libraries is not safe to fork.
        if getattr(caller.probe, "FORK", False) and sys.platform == "linux":
            forking.return_in_each_copy(channel)
            caller.renew_loop()
        caller.start()
        channel.send(probe_module.outline(caller.probe))
    except BaseException as error:
        channel.send({"error": explain_failure(error)})
    # Unlike the import, calls leave garbage, which may hold threads or connections.
    gc.freeze()
    gc.set_threshold(*usual_thresholds)
    warnings.simplefilter("ignore")
    while True:
        step = channel.receive()
        channel.send(caller.run(step))


class _Caller:
    def __init__(self, channel: Channel, set_up: dict[str, Any]) -> None:
        self._channel = channel
        self.renew_loop()
        self._targets = [targets.resolve(name) for name in set_up["targets"]]
        self.probe = probe_module.load(set_up["probe"], set_up["home"])
        # Freed memory is handed out again, which would make an address look like a steady result.
        self._recent: collections.deque[object] = collections.deque(maxlen=_KEPT_ALIVE)

    def renew_loop(self) -> None:
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)

    def start(self) -> None:
        self._wait(getattr(self.probe, "start", lambda: None)())

    def run(self, step: dict[str, Any]) -> dict[str, Any]:
        outcome = None
        try:
            with contextlib.ExitStack() as stack:
                instance = self._make(step, stack)
                arguments = [self._argument(step, each, stack) for each in step["arguments"]]
                keywords = {name: self._argument(step, each, stack) for name, each in step["keywords"].items()}
                outcome = self._observe(step, instance, arguments, keywords)
        except BaseException as error:
            # A call such as `close` can leave an instance that its teardown trips over.
            if outcome is None or step["name"] is None:
                what = f"`{_SIDES[step['side']]}`" + "'s teardown" * bool(outcome)
                return {"error": f"{what} failed on SAMPLES[{step['sample']}]: {explain_failure(error)}"}
        return outcome

    def _observe(self, step: dict[str, Any], instance: Any, arguments: list[Any], keywords: Any) -> dict[str, Any]:
        target = self._targets[step["side"]]
        twin = target if is_a(target, type) else type(instance)
        lens = Lens(twin, step["view"], step["private"], list(getattr(self.probe, "SKIP", ())))
        called = False
        try:
            result = self._finished(step, lambda: self._call(step, target, instance, arguments, keywords))
            called = True
            self._recent.append((instance, result))
            # Settling may need every rank, so it waits until all are known to have come this far.
            if step["in_step"]:
                self._channel.send({"status": "called"})
                if not self._channel.receive():
                    return {"status": "returned", "value": {"kind": "opaque", "type": "result", "value": None}}
            if step["name"] in ("__exit__", "__aexit__"):
                result = result or None  # Python only asks whether it is true.
            value = Converter(self._settle, self._wait, lens).result(result) if step["name"] else None
        except BaseException as error:
            return {"status": "raised", "detail": summarise(error, _ERROR_WIDTH), "when_settling": called}
        outcome = {"status": "returned", "value": value}
        if step["with_state"]:
            try:
                outcome["state"] = Converter(self._settle, self._wait, lens).state(instance)
            except Exception as error:
                outcome["state"] = {"kind": "broken", "type": summarise(error), "value": None}
        return outcome

    def _finished(self, step: dict[str, Any], action: Callable[[], Any]) -> Any:
        """On the async side even a plain `def` may need a running loop, to start a task."""

        async def in_loop() -> Any:
            return action()

        return self._wait(self._wait(in_loop()) if step["in_loop"] else action())

    def _call(self, step: dict[str, Any], target: Any, instance: Any, arguments: list[Any], keywords: Any) -> Any:
        if step["name"] is None:
            return None
        member = getattr(instance if is_a(target, type) else target, step["name"])
        if not step["is_called"]:
            return member
        result = member(*[instance] * step["pass_instance"], *arguments, **keywords)
        if result is NotImplemented:
            # What Python then does: `==` falls back on identity, and any other operator fails.
            if step["name"] in ("__eq__", "__ne__"):
                return step["name"] == "__ne__"
            raise TypeError("unsupported operand (it returned NotImplemented)")
        return result

    def _make(self, step: dict[str, Any], stack: contextlib.ExitStack) -> Any:
        factory = getattr(self.probe, _SIDES[step["side"]])
        made = self._wait(factory(_copied(self.probe.SAMPLES[step["sample"]])))
        if inspect.isgenerator(made):
            stack.callback(next, made, None)
            made = next(made)
        elif inspect.isasyncgen(made):
            stack.callback(self._finish, made)
            made = self._wait(made.__anext__())
        target, other = self._targets[step["side"]], self._targets[1 - step["side"]]
        if is_a(target, type):
            # Where one twin subclasses the other, its instances would pass for both.
            is_other_twin = (
                is_a(other, type) and other is not target and issubclass(other, target) and is_a(made, other)
            )
            if not is_a(made, target) or is_other_twin:
                raise TargetError(f"it returned a {full_name(type(made))}, and the twin is {full_name(target)}")
        return made

    def _argument(self, step: dict[str, Any], recipe: list[Any], stack: contextlib.ExitStack) -> Any:
        def fresh(value: Any) -> Any:
            if probe_module.is_factory(self.probe, value):
                return self._make(step, stack)
            return [fresh(item) for item in value] if type(value) is list else _copied(value)

        source, *position = recipe
        if source == "constant":
            return position[0]
        value = getattr(self.probe, source)
        for key in position:
            value = value[key]
        return fresh(value)

    def _settle(self, value: Any) -> Any:
        return self._wait(self.probe.settle(value)) if hasattr(self.probe, "settle") else value

    def _finish(self, generator: Any) -> None:
        with contextlib.suppress(StopAsyncIteration):
            self._wait(generator.__anext__())

    def _wait(self, value: Any) -> Any:
        if not inspect.isawaitable(value):
            return value

        async def awaited() -> Any:
            return await value

        return self._loop.run_until_complete(awaited())


def _copied(value: Any) -> Any:
    """So that no call can change a sample or an argument for the next."""
    try:
        return copy.deepcopy(value)
    except Exception:
        return value
