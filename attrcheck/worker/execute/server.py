"""Answers the checker's requests. What each scenario of a batch comes to goes to the journal."""

from __future__ import annotations

import gc
import zlib
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from ..scenarios.scenario import Scenario
from . import baselines, constants, describing, differences, wire
from .data import Numbers, Outcome
from .executor import Executor, Surroundings
from .forking import LateImports
from .judge import Judge
from .messages import BASELINE, COMPARE, CONSTANTS, LEFT, LOCATE, TRAITS, Baseline, Outline, Request
from .recording import Recorder

_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000
# The left twin's outcomes are kept from the search, so that comparing need not run them again.
_MOST_KEPT, _MOST_ITEMS_KEPT = 1500, 2000


class Server:
    def __init__(self, executor: Executor, outline: Outline, surroundings: Surroundings, recorder: Recorder) -> None:
        self._executor, self._outline, self._surroundings, self._recorder = executor, outline, surroundings, recorder
        self._searched: OrderedDict[Scenario, Outcome] = OrderedDict()
        self.late_imports = LateImports()
        # Never scan what the import made. What calls leave is collected, since it may hold threads or connections.
        gc.freeze()
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, 10, 10)
        surroundings.waiter.keep_tasks()

    def answer(self, request: Request) -> dict[str, Any]:
        executor, (waiter, _, votes, sandbox, _) = self._executor, self._surroundings
        if request.settings:
            executor.configure(request.settings)
        if request.task == CONSTANTS:
            found = [
                each for twin, name in zip(executor.twins, request.names) for each in constants.of_member(twin, name)
            ]
            return {"constants": wire.to_text(found)}
        sandbox.is_thorough = request.is_thorough or bool(request.repeats)
        executor.observer.describes = request.wants_description
        with self._recorder.listening():
            is_corrupted = self._run_batch(request)
        sandbox.restore_descriptors()
        features = [*executor.script_features, *executor.probe.script_features()]
        return {
            "is_deadlocked": votes.is_deadlocked,
            "is_corrupted": is_corrupted,
            "script_features": [*features, "awaits"] if waiter.has_awaited else features,
            "footprint": wire.to_text(self._recorder.take()),
            "imports": self.late_imports.new(),
        }

    def _run_batch(self, request: Request) -> bool:
        """Return whether it had to stop, because the process is unfit for more."""
        journal, votes = self._surroundings.journal, self._surroundings.votes
        self._executor.probe.seed(_seed_for(request))
        work = self._work(request)
        journal.begin_batch(notes_reading=len(request.scenarios) == 1 and not votes.has_other_ranks)
        try:
            for scenario in request.scenarios:
                record = work(scenario)
                is_corrupted = self._executor.is_corrupted_after(scenario)
                journal.finish(record)
                if is_corrupted:
                    return True
                if votes.is_deadlocked or (
                    request.until and votes.on_any_rank(differences.shows(record, request.until))
                ):
                    break
        finally:
            journal.flush()
        return False

    def _work(self, request: Request) -> Callable[[Scenario], Any]:
        if request.task == BASELINE:
            return lambda scenario: self._baseline(scenario, request)
        if request.task == LOCATE:
            return lambda scenario: [self._executor.locate(scenario)]
        if request.task == TRAITS:
            return self._executor.traits_of
        if request.task != COMPARE:
            return lambda scenario: describing.new_instances(self._executor, self._outline, scenario)
        judge = Judge(self._executor, self._surroundings.votes, request)
        if request.is_thorough or request.repeats:
            return judge.compare
        return lambda scenario: judge.compare(scenario, self._searched.pop(scenario, None))

    def _baseline(self, scenario: Scenario, request: Request) -> Baseline:
        # A library's arrays are compiled code, which has no lines to trace.
        traces = request.side == LEFT and not (self._outline.library and self._executor.observer.classes[LEFT])
        outcome = self._executor.run(scenario, request.side, traces=traces)
        if request.side == LEFT and _is_small(outcome):
            self._searched[scenario] = outcome
            if len(self._searched) > _MOST_KEPT:
                self._searched.popitem(last=False)
        return baselines.of(outcome, request.wants_text)


def _seed_for(request: Request) -> int:
    """The search follows results, so random ones must not depend on what the process has run before."""
    steps = [
        (step.name, *(value.text for value in step.values)) for each in request.scenarios[:2] for step in each.steps
    ]
    return zlib.crc32(ascii((request.task, request.side, request.repeats, len(request.scenarios), steps)).encode())


def _is_small(outcome: Outcome) -> bool:
    result = outcome.result
    items = result.elements if type(result) is Numbers else getattr(result, "items", ())
    return len(items) <= _MOST_ITEMS_KEPT
