"""Runs one scenario on one twin, with fresh instances."""

from __future__ import annotations

import collections
import contextlib
import functools
from collections.abc import Callable
from types import AsyncGeneratorType, GeneratorType
from typing import Any, NamedTuple

from ..scenarios import source
from ..scenarios.scenario import ASSIGN, CALL, CLEAR, INSTANCE, MODULE, OVERWRITE, RESULT, WRITE, Scenario, Step
from ..scenarios.values import SECOND_ORDER, Array, Value
from ..static import full_name
from ..targets import TargetError
from . import modes, program
from .array_probe import OBJECTING, ArrayProbe
from .data import BACKWARD, LAST_STEP, MAKING, SET_UP, SETTLING, Failure, Outcome
from .failures import Naming
from .journal import Journal
from .locating import Locator
from .messages import DECLINED, GRADIENT_PART, LEFT, PROTECTED, RIGHT, Location, Part, Settings, TwinTraits
from .observer import CONTAINERS, Observer
from .paths import Tracer
from .perturbation import Perturbation
from .probe import Instances, Probe, Workshop
from .program import Instruction, Program
from .reader import BUILT_IN
from .safety import FileGuard
from .sandbox import Sandbox
from .tables import Tables
from .votes import Votes
from .waiting import Waiter

# Freed memory is handed out again, which would make an address look like a steady result.
_RUNS_KEPT_ALIVE = 16


class Surroundings(NamedTuple):
    """What a process has for keeping its runs apart and in step."""

    waiter: Waiter
    journal: Journal
    votes: Votes
    sandbox: Sandbox
    guard: FileGuard


class Executor:
    def __init__(
        self,
        twins: list[Any],
        probe: Probe,
        tables: Tables,
        surroundings: Surroundings,
        refusals: tuple[type[BaseException], ...] = (),
    ) -> None:
        """`refusals` are the allow-list's `unsupported`."""
        self._refusals = refusals
        self.twins, self.probe = twins, probe
        self.naming = Naming(twins)
        self.observer = Observer(twins, probe, surroundings.waiter.wait, surroundings.votes.has_other_ranks)
        self.script_features: set[str] = set()  # what a script will have to do too
        self.factory_error: BaseException | None = None  # of the last run's making, or of its teardown
        self._waiter, self._journal, self._votes, self._sandbox, self._guard = surroundings
        self._locator: Locator | None = None
        self._tracer = Tracer(twins[LEFT])
        self._names = [self._names_for(side, tables) for side in (LEFT, RIGHT)]
        self._program = functools.lru_cache(maxsize=1 << 12)(self._program_of)
        self._recent: collections.deque[object] = collections.deque(maxlen=_RUNS_KEPT_ALIVE)
        self._teardown: list[Callable[[], object]] = []
        self.modes = modes.Decorated(probe.mode)
        self._stage = MAKING
        self._has_run_out_of_memory = self._has_failed_on_the_right = False

    def configure(self, settings: Settings) -> None:
        self._settings, self.traits = settings, settings.traits
        self.observer.configure(settings)
        self._program.cache_clear()

    def run(
        self, scenario: Scenario, side: int, perturbation: Perturbation | None = None, traces: bool = False
    ) -> Outcome:
        """If it `traces`, the outcome tells which lines of the twin's code ran."""
        self._journal.start(side)
        self._votes.start_run()
        self._stage, self.factory_error = MAKING, None
        try:
            if side == LEFT:
                scenario = self._for_the_left_twin(scenario)
            if perturbation:
                scenario = perturbation.of_scenario(scenario)
            with self.probe.context(scenario, is_for_making=True):
                instances = self.probe.make(scenario.samples, self._workshop(side, perturbation))
        except BaseException as error:
            # The factory may work alone, and not bear a second instance or what an earlier scenario did.
            outcome, self.factory_error = Outcome(self._failure(error)), error
            self._has_any_rank_raised(side, True)  # in place of the votes after the steps and after settling
            self._has_any_rank_raised(side, True)
        else:
            if self._locator:
                self._locator.is_making = False
            with self._guard, self.probe.context(scenario, is_for_making=False):
                outcome = self._outcome(scenario, side, instances, traces)
            if self._guard.refused:
                outcome = Outcome(Failure(PROTECTED, "PermissionError", [""], self._guard.refused, True))
            if side == RIGHT and (outcome.failure or not outcome.is_whole):
                self._has_failed_on_the_right = True
        finally:
            self._clear_away()
        if outcome.lost_class and not self._could_keep_its_class(scenario):
            outcome.lost_class = None
        return outcome

    def _could_keep_its_class(self, scenario: Scenario) -> bool:
        """No twin can where the library means to give a plain array, or calls its function without asking the twin."""
        assert isinstance(self.probe, ArrayProbe)
        step = scenario.step_of_the_result
        if self.probe.gives_a_plain_array(step):
            return False
        if step.on != MODULE or self.twins[LEFT] is not self.twins[RIGHT] or not self.probe.has_an_array_that_objects:
            return True
        objecting = [
            array if array.is_plain else array.replace(layout=OBJECTING, is_plain=True) for array in scenario.arrays
        ]
        return bool(self.run(Scenario(tuple(objecting), (step,)), LEFT).failure)

    def locate(self, scenario: Scenario) -> Location | None:
        """Run it on the right twin, and return the line there that a difference most likely comes from."""
        self._locator = locator = Locator(self.twins, self.probe.source.file)
        locator.start()
        try:
            self.run(scenario, RIGHT)
        finally:
            locator.stop()
            self._locator = None
        return locator.location(scenario.member)

    def run_wide(self, scenario: Scenario) -> Outcome | None:
        """Run it on the left twin in double precision, if its samples can be widened."""
        try:
            widened = self.probe.widened(self._for_the_left_twin(scenario))
        finally:
            self._clear_away()
        return widened and self.run(widened, LEFT)

    def through_the_twin(self, array: Array) -> Array | None:
        """Return `settle(wrap(array))`, or None if that fails."""
        assert isinstance(self.probe, ArrayProbe)
        try:
            return self.probe.through_the_twin(array, self._workshop(RIGHT))
        except Exception:
            return None
        finally:
            self._clear_away()

    def traits_of(self, scenario: Scenario) -> TwinTraits:
        assert isinstance(self.probe, ArrayProbe)
        self._journal.start(RIGHT)
        try:
            return self.probe.traits_of(self.probe.make(scenario.samples, self._workshop(RIGHT)).made[0])
        except Exception:
            return TwinTraits()
        finally:
            self._clear_away()

    def _for_the_left_twin(self, scenario: Scenario) -> Scenario:
        """Where the right twin is inexact, the left one gets the numbers that it holds."""
        if not self.traits.is_inexact:
            return scenario
        assert isinstance(self.probe, ArrayProbe)
        workshop = self._workshop(RIGHT)
        arrays = (
            array if array.is_plain else self.probe.through_the_twin(array, workshop) for array in scenario.arrays
        )
        return scenario._replace(samples=tuple(arrays))

    def is_corrupted_after(self, scenario: Scenario) -> bool:
        """Whether the process is unfit for more runs: it may hold all its memory, or `wrap` now fails on what it took.

        The latter is so after an assertion in a GPU's kernel, for as long as the process lives.
        """
        has_failed, self._has_failed_on_the_right = self._has_failed_on_the_right, False
        if self._has_run_out_of_memory:
            return True
        if not has_failed or not scenario.arrays or self._votes.has_other_ranks:
            return False
        self._journal.start(RIGHT)
        try:
            with self.probe.context(scenario, is_for_making=True):
                self.probe.make(scenario.samples, self._workshop(RIGHT))
        except Exception:
            return True
        finally:
            self._clear_away()
        return False

    def _outcome(self, scenario: Scenario, side: int, instances: Instances, traces: bool) -> Outcome:
        steps, outcome, result = self._program(scenario.steps, _spelling_side(scenario, side)), Outcome(), None
        variables = dict(zip(scenario.variables, instances.made))
        arguments: dict[str, Any] = {}
        if traces:
            self._tracer.start()
        try:
            self._stage = LAST_STEP
            arguments = {name: self._evaluate(side, value) for name, value in steps.arguments.items()}
            result = self._take_steps(scenario, steps, side, variables, arguments)
            # A generator's lines run only once it is read.
            if traces and type(result) is not GeneratorType:
                outcome.path, traces = self._tracer.stop(), False
        except BaseException as error:
            is_declined = self.probe.mode and modes.is_declined(error, self.probe.module)
            if side == RIGHT and (is_declined or isinstance(error, _LeftToTheOtherOperandError)):
                self._stage = DECLINED
            outcome.failure = self._failure(error)
        try:
            # Settling may be a collective, which a rank that has raised would never join.
            if not self._has_any_rank_raised(side, bool(outcome.failure)) and not outcome.failure:
                self._stage = SETTLING
                self._journal.start_reading(side)
                if self._locator and not instances.gradient_sources and type(result) is not GeneratorType:
                    self._locator.stop()  # Reading a result runs functions of its own.
                self._recent.append((variables, result))
                if type(result).__module__ == "contextlib":
                    self.script_features.add("enters")
                watched = {label: arguments[name] for name, label in steps.watched.items()}
                self.observer.observe(outcome, scenario, side, result, variables, watched)
                self._take_gradients(outcome, scenario, side, result, instances.gradient_sources)
        except TargetError:
            raise
        except BaseException as error:
            outcome.failure = self._failure(error)
        if traces:
            outcome.path = self._tracer.stop()
        has_raised = self._has_any_rank_raised(side, bool(outcome.failure))
        if has_raised and not (outcome.failure and outcome.failure.stage == BACKWARD):
            outcome.parts.clear()
        return outcome

    def _take_steps(
        self, scenario: Scenario, steps: Program, side: int, variables: dict[str, Any], arguments: dict[str, Any]
    ) -> Any:
        """Return the last step's result. An earlier one that is kept is added to the variables."""
        if not scenario.steps:
            # A new array is read as a result, so that a kind which cannot be settled is known to be refused.
            return variables[INSTANCE] if scenario.arrays else None
        instructions, result = steps.instructions, variables[INSTANCE]
        if side == RIGHT and self.probe.mode and scenario.members:
            result = self._in_the_mode(scenario._replace(steps=steps.steps), variables, arguments)
            instructions = [instruction for instruction in instructions if instruction.step.action in (CLEAR, WRITE)]
        scope = {**variables, **arguments}
        for instruction in instructions:
            self._stage = LAST_STEP if instruction is instructions[-1] else SET_UP
            step = instruction.step
            if step.name:
                result = self._use_member(instruction, side, scope)
            elif step.action == OVERWRITE:
                exec(program.compiled(source.of_step(step), "exec"), {}, scope)
            else:
                self._write_to(result, step, side)
                result = None
            if instruction.is_followed_on_its_result:
                if not self.observer.is_twin(result, side, variables[INSTANCE]):
                    raise TypeError("the step before returned no twin")
                variables[RESULT] = scope[RESULT] = result
        if result is NotImplemented and side == RIGHT and scenario.has_a_plain_receiver:
            raise _LeftToTheOtherOperandError
        return _as_python_takes_it(scenario.step_of_the_result, result)

    def _use_member(self, instruction: Instruction, side: int, scope: dict[str, Any]) -> Any:
        def use() -> Any:
            assert instruction.expression
            if instruction.assignment:
                exec(instruction.assignment, self._names[side], scope)
            return eval(instruction.expression, self._names[side], scope)

        return self._waiter.wait(self._waiter.in_loop(use) if side == self._settings.async_side else use())

    def _in_the_mode(self, scenario: Scenario, variables: dict[str, Any], arguments: dict[str, Any]) -> Any:
        spellings = self._settings.spellings[_spelling_side(scenario, RIGHT)]

        def write(step: Step) -> str:
            spelling = spellings.get(step.name)
            text = source.of_step(source.respelt(step, spelling))
            return f"wait({text})" if step.action == CALL and spelling and spelling.is_async else text

        names = {**self._names[RIGHT], **arguments, "wait": self._waiter.wait}
        decorated = self.modes.function(source.function("steps", scenario, write), names, scenario.arrays)
        return self._waiter.wait(decorated(*variables.values()))

    def _write_to(self, result: Any, step: Step, side: int) -> None:
        if step.action == WRITE:
            stage, self._stage = self._stage, SET_UP
            array = result[step.arguments[0].data] if step.arguments else result
            if side == LEFT and not self.probe.is_array(array):
                raise TypeError("the step before returned no array")
            self._stage = stage
            self.probe.add_one(array, side)
            return
        assert step.action == CLEAR
        if type(result) not in CONTAINERS:
            raise TypeError("the step before returned no list, set or dict")
        # It may belong to the class or the module, and so outlive the scenario.
        refill, contents = getattr(result, "update", None) or result.extend, result.copy()
        self._teardown.append(lambda: refill(contents))
        result.clear()

    def _take_gradients(
        self, outcome: Outcome, scenario: Scenario, side: int, result: Any, sources: dict[str, Any]
    ) -> None:
        # A result that has a form of its own may have arbitrary signs, and so has no one gradient.
        if sources and not self.observer.has_own_form(scenario.member):
            self._stage = BACKWARD
            self._journal.stop_reading(side)
            wraps = not self.traits.is_inexact  # It would change the cotangent's numbers.
            order = 2 if any(array.gradient == SECOND_ORDER for array in scenario.arrays) else 1
            for variable, gradient in zip(
                sources, self.probe.gradients(result, list(sources.values()), side, order, wraps)
            ):
                outcome.parts[Part(GRADIENT_PART, variable)] = self.observer.read(gradient, side)

    def _workshop(self, side: int, perturbation: Perturbation | None = None) -> Workshop:
        evaluate, call_factory = functools.partial(self._evaluate, side), functools.partial(self._call_factory, side)
        return Workshop(side, evaluate, call_factory, perturbation)

    def _call_factory(self, side: int, factory: Callable[..., Any], *arguments: Any) -> Any:
        make, waiter = functools.partial(factory, *arguments), self._waiter
        made = waiter.wait(waiter.in_loop(make) if side == self._settings.async_side else make())
        if type(made) in (GeneratorType, AsyncGeneratorType):
            self.script_features.add("yields")
            generator: Any = made
            advance = generator.__next__ if type(made) is GeneratorType else lambda: waiter.wait(generator.__anext__())
            self._teardown.append(lambda: _finish(advance))
            made = advance()
        if self.observer.classes[side] and not self.observer.is_twin(made, side, made):
            raise TargetError(f"it returned a {full_name(type(made))}, and the twin is {full_name(self.twins[side])}")
        return made

    def _clear_away(self) -> None:
        while self._teardown:
            try:
                self._teardown.pop()()
            except BaseException as error:
                # A call such as `close` can leave an instance that its teardown trips over.
                self.factory_error = self.factory_error or error
        self._waiter.cancel_new_tasks()
        self._sandbox.restore()

    def _evaluate(self, side: int, value: Value) -> Any:
        return eval(program.compiled(value.text), self._names[side])

    def _names_for(self, side: int, tables: Tables) -> dict[str, Any]:
        dtype = functools.partial(self.probe.dtype, side=side)
        own = {"given": tables.given, "dtype": dtype, "round_trip": self.probe.round_trip, MODULE: self.twins[side]}
        library = self.probe.library_by_name() if isinstance(self.probe, ArrayProbe) else {}
        return {**program.VALUE_NAMES, **library, **own}

    def _program_of(self, steps: tuple[Step, ...], side: int) -> Program:
        return program.of(steps, self._settings.spellings[side])

    def _has_any_rank_raised(self, side: int, has_raised: bool) -> bool:
        """Only the right twin's runs are kept in step. That twin is the distributed one, as a rule."""
        return side == RIGHT and self._votes.has_other_ranks and self._votes.on_any_rank(has_raised, has_raised)

    def _failure(self, error: BaseException) -> Failure:
        self._has_run_out_of_memory |= isinstance(error, MemoryError)
        failure = self.naming.failure(error, self._stage)
        if self._locator:
            self._locator.note_error(error)
        breaks_an_invariant = self._stage == SETTLING and isinstance(error, AssertionError)
        is_refusal = isinstance(error, self._refusals) or (
            issubclass(NotImplementedError, self._refusals) and self.probe.says_not_implemented(error)
        )
        if is_refusal and not breaks_an_invariant:
            return failure._replace(is_refusal=True)
        return failure


class _LeftToTheOtherOperandError(Exception):
    """A plain array's operator has returned NotImplemented, so that Python would ask the twin."""


def _spelling_side(scenario: Scenario, side: int) -> int:
    return LEFT if scenario.has_a_plain_receiver else side


def _finish(advance: Callable[[], object]) -> None:
    with contextlib.suppress(StopIteration, StopAsyncIteration):
        advance()


def _as_python_takes_it(step: Step, result: Any) -> Any:
    """Return what the caller of a special method gets, who uses an operator or a statement."""
    if result is NotImplemented and step.action != ASSIGN:
        # `==` then falls back on identity, and any other operator fails.
        if step.name in ("__eq__", "__ne__"):
            return step.name == "__ne__"
        raise TypeError("unsupported operand (it returned NotImplemented)")
    if step.name in ("__setitem__", "__delitem__"):
        return None
    if step.name == "__contains__" and type(result) in BUILT_IN:
        return bool(result)
    if step.name in ("__exit__", "__aexit__") and type(result) in BUILT_IN:
        return result or None
    return result
