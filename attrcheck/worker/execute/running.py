"""Runs one scenario's function on one twin, with fresh instances."""

from __future__ import annotations

import collections
import contextlib
import dis
import fnmatch
import functools
import operator
import re
from collections.abc import Callable, Sequence
from types import AsyncGeneratorType, CodeType, FunctionType, GeneratorType, ModuleType
from typing import Any, NamedTuple

from ..static import full_name, is_a, mro, names
from ..targets import TargetError, explain_failure, summarise
from . import arrays, compare, expressions, modes, probe_module, validation
from .compare import Failure, Outcome
from .floats import Nudge, Precision
from .journal import Journal
from .messages import DECLARED, DECLINED, GRAD, LEFT, PROTECTED, RIGHT, Program, View
from .paths import Tracer
from .plain import BUILT_IN, Converter, Lens
from .safety import FileGuard
from .sandbox import Sandbox
from .stored import Walk
from .tables import Tables
from .waiting import Waiter

_SIDES = ("left", "right")
_FILE = "<scenario>"
_KEPT_ALIVE, _ERROR_WIDTH = 16, 160
_CONTAINERS = (list, dict, set, bytearray)
_TEXTS = ("__format__", "__repr__", "__str__")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


class Case(NamedTuple):
    """A program that is ready to run, and the samples and values to run it on."""

    sources: Sequence[str]  # With none, a run only makes the instances.
    instances: Sequence[str]
    earlier_values: int
    names: Sequence[str]
    receiver: str
    own_settle: Callable[[Any], Any] | None
    tolerance: Precision | None
    is_text: bool
    is_one_definition: bool
    samples: Sequence[str] = ()
    values: Sequence[str] = ()  # expressions


class Executor:
    def __init__(
        self,
        twins: list[Any],
        probe: ModuleType,
        tables: Tables,
        waiter: Waiter,
        journal: Journal,
        sandbox: Sandbox,
        guard: FileGuard,
    ) -> None:
        self._guard = guard
        self._has_run_out_of_memory = False
        self._twins, self._probe, self._tables = twins, probe, tables
        self._waiter, self._journal, self._sandbox = waiter, journal, sandbox
        self._factories, self.arrays = (probe.left, getattr(probe, "right", probe.left)), arrays.of(probe)
        self._mode, self.aspects = getattr(probe, "mode", None), validation.aspects(probe)
        self._sources: dict[str, Any] = {}  # for each variable whose gradient is taken, what it is taken for
        self._classes = [twin if is_a(twin, type) else None for twin in twins]
        if {"wrap", "right"}.isdisjoint(probe_module.hooks(probe)):
            self._classes[RIGHT] = self._classes[LEFT]  # The right twin's instances exist only within the mode.
        self._tracer = Tracer(twins[LEFT])
        self._functions: list[dict[str, Any]] = [{}, {}]
        self._globals = [{**expressions.NAMES, **self._helpers(side)} for side in (LEFT, RIGHT)]
        self._hidden_names = _pattern_of_names([each for each in self._classes if each])
        left, right = (_words(full_name(twin) if is_a(twin, type) else twin.__name__) for twin in twins)
        self._marks = {*left} ^ {*right} | {"async", "sync"}
        # Freed memory is handed out again, which would make an address look like a steady result.
        self._recent: collections.deque[object] = collections.deque(maxlen=_KEPT_ALIVE)
        self._known_handlers: dict[type, list[str]] = {}
        self._teardown: list[Callable[[], object]] = []
        self._kept: dict[str, Any] = {}
        self._converters: list[Converter] = []
        self._view = View()
        self._async_side: int | None = None
        self._has_failed_on_the_right = False
        self.script_features: set[str] = set()  # what a script will have to do too

    def configure(self, view: View, async_side: int | None) -> None:
        settle, wait = getattr(self._probe, "settle", None), self._waiter.wait
        if self._converters and view == self._view:
            return
        self._view, self._async_side = view, async_side
        self._converters = [
            Converter(
                (lambda value: wait(settle(value))) if settle else lambda value: value,
                wait,
                Lens(
                    self._classes[side] or self._classes[1 - side] or type(None),
                    [(each[0], each[side], each[2]) for each in view.members],
                    view.has_private_attributes,
                    tuple(self._tables.outline["skip"]),
                    reads_values=not {"value", "view", "gradient"}.isdisjoint(self.aspects),
                ),
            )
            for side in (LEFT, RIGHT)
        ]

    def prepare(self, program: Program) -> Case:
        names = program.names or ["__init__"]

        def own(table: str) -> Any:
            listed = getattr(self._probe, table, None)
            return listed and next((listed[key] for key in listed if fnmatch.filter(names, key)), None)

        tolerance, is_text = own("TOLERANCE"), bool(program.names) and program.names[0] in _TEXTS
        is_one = is_text and len({id(getattr(*each)) for each in zip(self._twins, program.names)}) == 1
        own_settle = own("SETTLE") if program.names and program.receiver else None
        return Case(*program, own_settle, tolerance and Precision(*tolerance), is_text, is_one)

    def run(
        self, case: Case, side: int, nudge: Nudge | None = None, traces: bool = False, blames: bool = False
    ) -> Outcome:
        """If it `blames`, raises TargetError when the probe cannot make an instance, or clear it away."""
        self._journal.start(side)
        self._kept.clear()
        self._sources.clear()
        sample, stage = "", "making"
        try:
            # `wrap` may enter a mode, such as a graph's, in which the library would make no more plain arrays.
            unwrapped = [
                (self.arrays.left(self._tables.value(each)),) if self.arrays and side == RIGHT else ()
                for each in case.samples
            ]
            for variable, sample, array in zip(case.instances, case.samples, unwrapped):
                made = self._make(side, sample, nudge, *array)
                if self.arrays and "'gradient': " in sample:
                    again = functools.partial(self._make, side, sample, nudge, *array)
                    self._sources[variable], made = self.arrays.tracked(made, self._tables.value(sample), again)
                self._kept[variable] = made
            stage = "call"
            with self._guard:
                outcome = self._outcome(case, side, nudge, traces) if case.sources else Outcome()
            if self._guard.refused:
                outcome = Outcome(Failure(PROTECTED, "PermissionError", [""], self._guard.refused, True))
            self._has_failed_on_the_right |= side == RIGHT and bool(outcome.failure or not outcome.is_whole)
        except BaseException as error:
            # The factory may work alone, and not bear a second instance or what an earlier scenario did.
            outcome = Outcome(self._failure(error, stage))
            self._vote(side, True)  # in place of those after the call and after settling
            self._vote(side, True)
            if blames:
                raise self._blame(side, sample, error, "") from None
        finally:
            while self._teardown:
                try:
                    self._teardown.pop()()
                except BaseException as error:
                    # A call such as `close` can leave an instance that its teardown trips over.
                    if blames:
                        raise self._blame(side, sample, error, "'s teardown") from None
            self._waiter.cancel_new_tasks()
            self._sandbox.restore()
        return outcome

    def was_spoilt_by(self, case: Case) -> bool:
        """Whether the right twin has raised or could not be read, and `wrap` now fails on arrays that it took.

        So it does after an assertion in a GPU's kernel, for as long as the process lives.
        """
        has_failed, self._has_failed_on_the_right = self._has_failed_on_the_right, False
        if self._has_run_out_of_memory:
            return True  # It may still hold what it took.
        may_ask = self.arrays and not self._journal.has_other_ranks
        return bool(has_failed and may_ask and self.run(case._replace(sources=()), RIGHT).failure)

    def in_double_precision(self, case: Case) -> dict[str, Any]:
        """Return the parts of the left twin's outcome on wider arrays. Other probes' samples cannot be widened."""
        if not self.arrays:
            return {}
        samples = [self.arrays.widened(self._tables.value(each)) for each in case.samples]
        return self.run(case._replace(samples=samples), LEFT).parts

    def _outcome(self, case: Case, side: int, nudge: Nudge | None, traces: bool) -> Outcome:
        function = self._functions[side].get(case.sources[side]) or self._compile(case.sources[side], side)
        values = [*map(self._tables.value, case.values)]
        values = nudge.data(values) if nudge else values
        instances, outcome = list(self._kept.values()), Outcome()
        if traces:
            self._tracer.start()
        try:
            result = self._waiter.wait(function(*instances, *values))
            if traces and type(result) is not GeneratorType:
                outcome.path, traces = self._tracer.stop(), False
            # A new array is read as a result, so that a kind which cannot be settled is known to be refused.
            result = _as_python_takes_it(case.names[0], result) if case.names else self.arrays and instances[0]
        except BaseException as error:
            is_declined = self._mode and side == RIGHT and modes.is_declined(error, self._probe)
            outcome.failure = self._failure(error, DECLINED if is_declined else _stage(error, case.sources[side]))
        # Settling may be a collective, which a rank that has raised would never join.
        stage = "settling"
        try:
            if not self._vote(side, bool(outcome.failure)) and not outcome.failure:
                self._recent.append((instances, result))
                self._look(outcome, case, side, result, values)
                if self.arrays and self._sources and not case.own_settle:
                    stage, convert = "backward", self._converters[side].result
                    found = self.arrays.gradients(result, [*self._sources.values()], side == RIGHT)
                    outcome.parts.update({name + GRAD: convert(each) for name, each in zip(self._sources, found)})
        except BaseException as error:
            outcome.failure = self._failure(error, stage)
        outcome.path = self._tracer.stop() if traces else outcome.path
        if self._vote(side, bool(outcome.failure)) and not (outcome.failure and stage == "backward"):
            outcome.parts.clear()
        return outcome

    def _look(self, outcome: Outcome, case: Case, side: int, result: Any, values: list[Any]) -> None:
        converter, parts, kept = self._converters[side], outcome.parts, self._kept
        if not any(self._classes) and kept:
            converter.lens = converter.lens._replace(twin=type(next(iter(kept.values()))))
        converter.hidden_names = self._hidden_names if case.is_text or "y" in kept else None
        is_twin = self._is_twin(result, side)
        is_container = type(result) in _CONTAINERS and bool(result)
        outcome.result_is = "twin" if is_twin else "container" if is_container else "value" * (result is not None)
        if type(result).__module__ == "contextlib":
            self.script_features.add("enters")
        parts[""] = converter.result(result, case.own_settle)
        outcome.is_whole = converter.is_whole
        outcome.is_erased = bool(case.own_settle) and parts[""] is None and result is not None
        unlike = self._view.unlike_samples
        unlike = unlike and [name for name, each in zip(case.instances, case.samples) if each in unlike]
        for variable, instance in kept.items():
            if instance is result and not case.own_settle:
                outcome.returns = variable
            if variable not in unlike:
                is_known = outcome.returns == variable and compare.kind(parts[""]) == "array"
                parts[variable] = parts[""] if is_known else self._without_left_out(self._state(converter, instance))
        if is_twin:
            parts[""] = self._without_left_out(parts[""])
        if (
            self.arrays
            and self.arrays.may_be_lazy
            and compare.kind(parts[""]) == compare.kind(parts.get("x")) == "array"
        ):
            parts[DECLARED] = self.arrays.declared(result, parts[""], kept["x"], parts["x"])
        for at in range(case.earlier_values, len(values)):
            is_changeable = type(values[at]) in _CONTAINERS or "given(" in case.values[at]
            # What `copy.deepcopy` passes is filled with addresses.
            if is_changeable and "__deepcopy__" not in case.names:
                parts[case.values[at]] = self._state(converter, values[at])
        if "x" in kept and compare.kind(parts.get("x")) != "array":
            outcome.stored = {"x": Walk(kept["x"]).digest(), **({"v": Walk(result).digest()} if is_twin else {})}
        if side == RIGHT and is_twin:
            outcome.makeup = Walk(result).makeup()

    def _state(self, converter: Converter, value: Any) -> Any:
        try:
            return converter.state(value) if is_a(value, converter.lens.twin) else converter.result(value)
        except Exception as error:
            if self._journal.has_other_ranks:
                raise  # They may be waiting for this one.
            return "text", "unreadable", "<cannot be read>", summarise(error)

    def _without_left_out(self, state: Any) -> Any:
        if not self._view.left_out or compare.kind(state) not in ("dict", "object"):
            return state
        return (*state[:2], {key: item for key, item in state[2].items() if key not in self._view.left_out}, state[3])

    def _vote(self, side: int, has_raised: bool) -> bool:
        """Return whether the right twin has raised on any rank. That twin is the distributed one, as a rule."""
        return side == RIGHT and self._journal.has_other_ranks and self._journal.on_any_rank(has_raised, has_raised)

    def _compile(self, source: str, side: int) -> Any:
        if self._mode and side == RIGHT:
            return modes.new_function(source, {**self._globals[side], "mode": self._mode})
        return self._functions[side].setdefault(source, FunctionType(_code(source), self._globals[side]))

    def _helpers(self, side: int) -> dict[str, Any]:
        """Return the names that a scenario's function may use, besides those of plain values."""

        def keep(result: Any) -> Any:
            if not self._is_twin(result, side):
                raise TypeError("the step before returned no twin")
            self._kept["v"] = result
            return result

        def clear(result: Any) -> None:
            if type(result) not in _CONTAINERS:
                raise TypeError("the step before returned no list, set or dict")
            # It may belong to the class or the module, and so outlive the scenario.
            refill, contents = getattr(result, "update", None) or result.extend, result.copy()
            self._teardown.append(lambda: refill(contents))
            result.clear()

        def iadd(result: Any, number: int) -> None:
            if side == LEFT and not (self.arrays and self.arrays.is_array(result)):
                raise TypeError("the step before returned no array")
            getattr(self.arrays and self.arrays.libraries[side], "iadd", operator.iadd)(result, number)

        def assign(holder: Any, name: str, value: Any) -> Any:
            setattr(holder, name, value)
            return getattr(holder, name)

        waiter = self._waiter
        own: dict[str, Any] = {"keep": keep, "assign": assign, "clear": clear, "iadd": iadd}
        own |= {"wait": waiter.wait, "in_loop": waiter.in_loop}
        return {**own, "__builtins__": __builtins__, "given": self._tables.given, "module": self._twins[side]}

    def _make(self, side: int, sample: str, nudge: Nudge | None, *array: Any) -> Any:
        data, moved = self._tables.value(sample), nudge and nudge.moved
        data = nudge.data(data) if nudge else data
        make, waiter = functools.partial(self._factories[side], data, *array), self._waiter
        made = waiter.wait(waiter.in_loop(make) if side == self._async_side else make())
        if type(made) in (GeneratorType, AsyncGeneratorType):
            self.script_features.add("yields")
            generator: Any = made
            step = generator.__next__ if type(made) is GeneratorType else lambda: waiter.wait(generator.__anext__())
            self._teardown.append(lambda: _finish(step))
            made = step()
        if self._classes[side] and not self._is_twin(made, side):
            raise TargetError(f"it returned a {full_name(type(made))}, and the twin is {full_name(self._twins[side])}")
        if nudge and nudge.moved == moved and not self._skips_any("__setitem__", "tolist"):
            with contextlib.suppress(Exception):
                nudge.array(made)
        return made

    def _skips_any(self, *members: str) -> bool:
        return any(fnmatch.filter(members, pattern) for pattern in self._tables.outline["skip"])

    def _is_twin(self, value: object, side: int) -> bool:
        """Where one twin subclasses the other, its instances count for it alone."""
        own, other = self._classes[side], self._classes[1 - side]
        if type(value) is own:
            return True
        if not own:
            return bool(other) and type(value) is type(self._kept.get("x"))
        return is_a(value, own) and not (other and other is not own and issubclass(other, own) and is_a(value, other))

    def _blame(self, side: int, sample: str, error: BaseException, what: str) -> TargetError:
        why = explain_failure(error)
        if self.arrays:
            return probe_module.error(self._probe, "wrap", f"`wrap`{what} takes no array. For {sample}: {why}")
        place = "" if why.endswith(")") else probe_module.where(self._probe, _SIDES[side])
        return TargetError(f"`{_SIDES[side]}`{what} failed on SAMPLES[{self._tables.samples[sample]}]: {why}{place}")

    def _failure(self, error: BaseException, stage: str) -> Failure:
        self._has_run_out_of_memory |= isinstance(error, MemoryError)
        name = names(type(error))[1].rpartition(".")[2]
        return Failure(stage, name, self._handlers(type(error)), summarise(error, _ERROR_WIDTH), _is_deliberate(error))

    def _handlers(self, cls: type) -> list[str]:
        """Each twin's own classes correspond, as their names differ only as the twins' do."""
        if cls not in self._known_handlers:
            self._known_handlers[cls] = [
                name.replace("StopAsync", "Stop")
                if module == "builtins"
                else " ".join(word for word in _words(name) if word not in self._marks)
                for module, name in map(names, mro(cls)[:-1])
            ]
        return self._known_handlers[cls]


@functools.cache
def _code(source: str) -> CodeType:
    return next(each for each in compile(source, _FILE, "exec").co_consts if type(each) is CodeType)


def _finish(step: Callable[[], object]) -> None:
    with contextlib.suppress(StopIteration, StopAsyncIteration):
        step()


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _pattern_of_names(classes: list[type]) -> re.Pattern[str] | None:
    """Match the twins' own names, with or without their modules, also as `masked_array` for `MaskedArray`."""
    spelt = sorted({names(cls) for cls in classes})
    choices = (rf"(?:{re.escape(module)}\.)?{'_?'.join(_words(name)) or re.escape(name)}" for module, name in spelt)
    return re.compile(rf"\b(?:{'|'.join(choices)})\b", re.IGNORECASE) if len(spelt) == 2 else None


def _as_python_takes_it(name: str, result: Any) -> Any:
    if result is NotImplemented:
        # `==` then falls back on identity, and any other operator fails.
        if name in ("__eq__", "__ne__"):
            return name == "__ne__"
        raise TypeError("unsupported operand (it returned NotImplemented)")
    if name in ("__exit__", "__aexit__", "__contains__") and type(result) in BUILT_IN:
        return bool(result) if name == "__contains__" else result or None
    return result


def _stage(error: BaseException, source: str) -> str:
    """The last step is on the function's last line."""
    frame = error.__traceback__ and error.__traceback__.tb_next
    is_early = frame and frame.tb_frame.f_code.co_filename == _FILE and frame.tb_lineno <= source.count("\n")
    return "set-up" if is_early else "call"


def _is_deliberate(error: BaseException) -> bool:
    """Whether a `raise` statement of the twin's raised it, rather than an operation that failed."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return bool(last and last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"])
