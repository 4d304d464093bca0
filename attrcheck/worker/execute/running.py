"""Runs one scenario on one twin, with fresh instances."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import dis
import fnmatch
import functools
import inspect
import re
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ..static import full_name, has_slot, is_a, mro, names
from ..targets import TargetError, explain_failure, summarise
from . import expressions, probe_module
from .plain import Converter, Lens
from .stored import Walk

_SIDES = ("left", "right")
_KEPT_ALIVE = 16
_ERROR_WIDTH = 160
_CONTAINERS = (list, dict, set, bytearray)
_NEVER_AWAITED = {type(None), bool, int, float, str, bytes, list, tuple, dict}


class Executor:
    """Makes instances through the probe, and awaits and settles what they give."""

    def __init__(self, twins: list[Any], probe: ModuleType, home: str) -> None:
        self.twins, self.probe = twins, probe
        self._habits: dict[str, None] = {}
        self._classes = [twin for twin in twins if is_a(twin, type)]
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        self.wait(getattr(probe, "start", lambda: None)())
        self.tables = probe_module.Tables(probe, home)
        self.skipped = list(self.tables.outline["skip"])
        self.twin_names = _pattern_of_names(self._classes)
        # Freed memory is handed out again, which would make an address look like a steady result.
        self.recent: collections.deque[object] = collections.deque(maxlen=_KEPT_ALIVE)

    def run(
        self, request: dict[str, Any], steps: list[list[Any]], side: int, may_look: Callable[[], bool]
    ) -> dict[str, Any]:
        """Return an Outcome's fields, or an `error` if the probe is at fault. `may_look` is asked after the steps."""
        outcome, sample = None, ""
        uses = [step for step in steps if step[0] != "make"]
        try:
            with contextlib.ExitStack() as stack:
                instances = {}
                for _, variable, sample, *_ in steps[: len(steps) - len(uses)]:
                    instances[variable] = self._make(side, sample, stack)
                outcome = _Run(self, request, side, instances, stack).outcome(uses, may_look)
        except BaseException as error:
            # A call such as `close` can leave an instance that its teardown trips over.
            if outcome is None or not uses:
                return self._failure(error, side, sample, is_teardown=outcome is not None, is_alone=not uses)
        return {**outcome, "habits": list(self._habits)} if self._habits else outcome

    def note(self, habit: str) -> None:
        """Remember something that a script will have to do too."""
        self._habits[habit] = None

    def settle(self, value: Any) -> Any:
        return self.wait(self.probe.settle(value)) if hasattr(self.probe, "settle") else value

    def wait(self, value: Any) -> Any:
        """Await the value, unless it is a twin or an array that happens to be awaitable."""
        if type(value) in _NEVER_AWAITED or not inspect.isawaitable(value):
            return value
        if is_a(value, *self._classes) or has_slot(value, "__array__"):
            return value

        self.note("awaits")

        async def awaited() -> Any:
            return await value

        if self._loop.is_closed():
            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        return self._loop.run_until_complete(awaited())

    def _failure(
        self, error: BaseException, side: int, sample: str, is_teardown: bool, is_alone: bool
    ) -> dict[str, Any]:
        if not is_alone:
            # The factory works alone, so it is a second instance, or an earlier scenario, that it cannot bear.
            return _raised(error, "making")
        what = f"`{_SIDES[side]}`" + "'s teardown" * is_teardown
        why = explain_failure(error)
        place = "" if why.endswith(")") else probe_module.where(self.probe, _SIDES[side])
        return {"error": f"{what} failed on SAMPLES[{self.tables.samples[sample]}]: {why}{place}"}

    def _make(self, side: int, sample: str, stack: contextlib.ExitStack) -> Any:
        if sample.startswith("given("):
            data = probe_module.copied(self.probe.SAMPLES[self.tables.samples[sample]])
        else:
            data = eval(expressions.compiled(sample), dict(expressions.NAMES))
        made = self.wait(getattr(self.probe, _SIDES[side])(data))
        if inspect.isgenerator(made) or inspect.isasyncgen(made):
            self.note("yields")
        if inspect.isgenerator(made):
            stack.callback(next, made, None)
            made = next(made)
        elif inspect.isasyncgen(made):
            stack.callback(self._finish, made)
            made = self.wait(made.__anext__())
        target = self.twins[side]
        if is_a(target, type) and not self.is_instance(made, side):
            raise TargetError(f"it returned a {full_name(type(made))}, and the twin is {full_name(target)}")
        return made

    def is_instance(self, value: object, side: int) -> bool:
        """Whether it is of this twin. Where one twin subclasses the other, its instances count for it alone."""
        target, other = self.twins[side], self.twins[1 - side]
        is_other = is_a(other, type) and other is not target and issubclass(other, target) and is_a(value, other)
        return is_a(value, target) and not is_other

    def _finish(self, generator: Any) -> None:
        with contextlib.suppress(StopAsyncIteration):
            self.wait(generator.__anext__())


class _Run:
    def __init__(
        self,
        executor: Executor,
        request: dict[str, Any],
        side: int,
        instances: dict[str, Any],
        stack: contextlib.ExitStack,
    ) -> None:
        self._executor, self._request, self._side, self._stack = executor, request, side, stack
        self._target = executor.twins[side]
        self._instances = instances
        self._variables = {**expressions.NAMES, "__builtins__": {}, "given": executor.tables.given, **instances}
        self._arguments: dict[str, Any] = {}

    def outcome(self, uses: list[list[Any]], may_look: Callable[[], bool]) -> dict[str, Any]:
        looks = self._request["looks"]
        before = Walk(self._instances["x"]).digest() if looks and len(uses) == 1 else ""
        result = None
        for number, step in enumerate(uses, 1):
            if step[1] == "v" and "v" not in self._instances:
                self._instances["v"] = self._variables["v"] = result
            try:
                result = _as_python_takes_it(step[2], self._finished(functools.partial(self._take, *step)))
            except BaseException as error:
                return _raised(error, "call" if number == len(uses) else "set-up")
        self._executor.recent.append((self._instances, result))
        if not looks or not may_look():
            return {"status": "returned"}
        try:
            return self._look(result, uses[-1][2] if uses else "", before)
        except BaseException as error:
            return _raised(error, "settling")

    def _finished(self, action: Callable[[], Any]) -> Any:
        """Run a step to its end. On the async side even a plain `def` may need a running loop, to start a task."""

        async def in_loop() -> Any:
            return action()

        wait = self._executor.wait
        return wait(wait(in_loop()) if self._request["async_side"] == self._side else action())

    def _take(self, action: str, on: str, member: str, arguments: list[str], keywords: list[list[str]]) -> Any:
        instance = self._instances[on]
        self._arguments = {}
        if on == "v" and not (type(instance) in _CONTAINERS if action == "clear" else self._is_twin(instance)):
            raise _UnsuitableResultError
        if action == "clear":
            # It may belong to the class or the module, and so outlive the scenario.
            self._stack.callback(instance.update if type(instance) in (dict, set) else instance.extend, instance.copy())
            return instance.clear()
        name, keyword_names, takes_instance = self._request["spellings"][member][self._side]
        holder = instance if is_a(self._target, type) else self._target
        values = [self._evaluate(text) for text in arguments]
        named = {keyword_names.get(keyword, keyword): self._evaluate(text) for keyword, text in keywords}
        if action == "assign":
            setattr(holder, name, values[0])
            return getattr(holder, name)
        if action == "read":
            return getattr(holder, name)
        return getattr(holder, name)(*[instance] * takes_instance, *values, **named)

    def _evaluate(self, text: str) -> Any:
        code = expressions.compiled(text)
        value = eval(code, self._variables)
        if "given" in code.co_names or (type(value) in _CONTAINERS and not code.co_names):
            self._arguments[text] = value
        return value

    def _is_twin(self, value: object) -> bool:
        if is_a(self._target, type):
            return self._executor.is_instance(value, self._side)
        return is_a(self._executor.twins[1 - self._side], type) and type(value) is type(self._instances["x"])

    def _look(self, result: Any, member: str, before: str) -> dict[str, Any]:
        executor, request, instance = self._executor, self._request, self._instances["x"]
        stored = {"x": Walk(instance).digest()}
        outcome: dict[str, Any] = {"status": "returned", "stored": stored, "changed": stored["x"] != before}
        if self._is_twin(result):
            walk = Walk(result)
            stored["v"] = walk.digest()
            outcome.update(result_is="twin", makeup=walk.makeup())
        elif type(result) in _CONTAINERS and result:
            outcome["result_is"] = "container"
        elif not member:
            outcome["makeup"] = Walk(instance).makeup()
        if type(result).__module__ == "contextlib":
            executor.note("enters")
        twin = self._target if is_a(self._target, type) else type(instance)
        hidden = executor.twin_names if "y" in self._instances else None
        lens = Lens(twin, request["view"][self._side], request["private"], executor.skipped, hidden)
        own_ways = getattr(executor.probe, "SETTLE", {})
        spelt = [each[0] for each in request["spellings"].get(member, ())]
        own_way = next((own_ways[key] for key in own_ways if fnmatch.filter(spelt, key)), None)
        converter = Converter(executor.settle, executor.wait, lens)
        outcome["value"] = converter.result(result, own_way)
        outcome.update(is_whole=converter.is_whole, is_huge=converter.is_huge)
        # What `copy.deepcopy` passes is filled with addresses.
        parts = {**self._instances, **({} if member == "__deepcopy__" else self._arguments)}
        outcome["states"] = {label: self._state(part, lens) for label, part in parts.items()}
        return outcome

    def _state(self, value: Any, lens: Lens) -> Any:
        converter = Converter(self._executor.settle, self._executor.wait, lens)
        try:
            return converter.state(value) if is_a(value, lens.twin) else converter.result(value)
        except Exception as error:
            if self._request["keeps_step"]:
                raise  # Other ranks may be waiting for this one.
            return {"kind": "broken", "type": summarise(error), "value": None}


class _UnsuitableResultError(Exception):
    """The step before did not return what this step is to be taken on."""


def _pattern_of_names(classes: list[type]) -> re.Pattern[str] | None:
    """Match the twins' own names, with or without their modules, if those differ."""
    spelt = {names(cls) for cls in classes}
    choices = "|".join(rf"(?:{re.escape(module)}\.)?{re.escape(name)}" for module, name in sorted(spelt))
    return re.compile(rf"\b(?:{choices})\b") if len(spelt) == 2 else None


def _as_python_takes_it(name: str, result: Any) -> Any:
    if result is NotImplemented:
        # `==` then falls back on identity, and any other operator fails.
        if name in ("__eq__", "__ne__"):
            return name == "__ne__"
        raise TypeError("unsupported operand (it returned NotImplemented)")
    if name in ("__exit__", "__aexit__", "__contains__") and type(result) in _NEVER_AWAITED:
        return bool(result) if name == "__contains__" else result or None
    return result


def _raised(error: BaseException, stage: str) -> dict[str, Any]:
    # A class that is not built in gets a dot, to tell it from a built-in one of its name.
    errors = [name if module == "builtins" else "." + name for module, name in map(names, mro(type(error))[:-1])]
    stage = "set-up" if isinstance(error, _UnsuitableResultError) else stage
    described = {"detail": summarise(error, _ERROR_WIDTH), "errors": errors, "is_deliberate": _is_deliberate(error)}
    return {"status": "raised", "stage": stage, **described}


def _is_deliberate(error: BaseException) -> bool:
    """Whether a `raise` statement raised it, rather than an operation that failed."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return bool(last and last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"])
