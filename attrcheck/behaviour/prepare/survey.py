"""Finds out which kinds of array the probe's `wrap` takes. The rest are left out of every member's scenarios."""

from collections.abc import Callable
from typing import NamedTuple

from attrcheck.behaviour.inputs import array_operations, conditions
from attrcheck.behaviour.inputs.conditions import GRADIENT, VIEW, Condition
from attrcheck.behaviour.run.runner import Runner
from attrcheck.patterns import matches
from attrcheck.worker.execute.messages import AGREES, Comparison, Library, Outline
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.values import Array

_ARRAYS_TRIED = 3  # under each condition


class Survey(NamedTuple):
    samples: tuple[Array, ...] = ()  # on which calls are sought
    conditions: tuple[Condition, ...] = ()
    left_out: tuple[str, ...] = ()  # the kinds that `wrap` refuses or gets wrong
    faults: tuple[tuple[Scenario, str], ...] = ()  # an example of each, unless it raises NotImplementedError
    untried: tuple[str, ...] = ()  # the conditions that are left out, for that or any other reason


class _Trial(NamedTuple):
    """One array, made and read on both twins."""

    scenario: Scenario
    comparison: Comparison | None

    @property
    def is_made(self) -> bool:
        return bool(self.comparison and all(self.comparison.returned))

    @property
    def agrees(self) -> bool:
        return bool(self.comparison and self.comparison.status == AGREES)


def survey(runner: Runner, outline: Outline, library: Library) -> Survey:
    """If `wrap` takes nothing, the samples are just one, which will show why."""
    first = _first_arrays(runner, library)
    if not first:
        return Survey((array_operations.first_arrays(library.dtypes[0])[0],))
    # A twin that changes every array a little, as a quantised one does, still has to be compared.
    is_exact = any(trial.agrees for trial in first)

    def is_taken(trial: _Trial) -> bool:
        return trial.agrees if is_exact else trial.is_made

    samples = [trial.scenario.arrays[0] for trial in first if is_taken(trial)]
    every = conditions.of_library(library)
    wanted = [condition for condition in every if _is_wanted(condition, outline)]
    refused: dict[str, _Trial] = {}
    for condition in wanted:
        makes_a_kind = set(condition.needs) <= {condition.name} and not condition.steps
        if makes_a_kind and (refusal := _refusal(runner, condition, samples, is_taken)):
            refused[condition.name] = refusal
    for trial in first:
        [array] = trial.scenario.arrays
        if not trial.agrees and array.dtype not in refused:
            refused[f"{array.dtype}{list(array.shape)}"] = trial
    taken = tuple(each for each in wanted if refused.keys().isdisjoint([each.name, *each.needs]))
    return Survey(
        samples=tuple(samples),
        conditions=taken,
        left_out=tuple(name for name, trial in refused.items() if trial.scenario.samples[0] not in samples),
        faults=tuple(
            (trial.scenario, name)
            for name, trial in refused.items()
            if trial.comparison and trial.comparison.differences
        ),
        untried=tuple(each.name for each in every if each not in taken),
    )


def _try(runner: Runner, scenarios: list[Scenario]) -> list[_Trial]:
    return list(map(_Trial, scenarios, runner.compare(scenarios, is_thorough=True)))


def _first_arrays(runner: Runner, library: Library) -> list[_Trial]:
    """Try them with each of the library's dtypes in turn, until `wrap` takes one. Most have the first variant."""
    variant = library.variants[0] if library.variants else None
    for dtype in library.dtypes:
        arrays = [array.replace(variant=variant) for array in array_operations.first_arrays(dtype)]
        trials = _try(runner, [Scenario((array,)) for array in dict.fromkeys(arrays) if array.dtype in library.dtypes])
        if any(trial.is_made and trial.scenario.arrays[0].dtype == dtype for trial in trials):
            return trials
    return []


def _is_wanted(condition: Condition, outline: Outline) -> bool:
    if condition.category in (GRADIENT, VIEW) and condition.category not in outline.aspects:
        return False
    return not any(matches(pattern, member) for pattern in outline.skip for member in condition.members)


def _refusal(
    runner: Runner, condition: Condition, samples: list[Array], is_taken: Callable[[_Trial], bool]
) -> _Trial | None:
    """Return a trial that shows why the condition has to be left out, or None if it need not."""
    changed = (conditions.applied(Scenario((sample,)), [condition]) for sample in samples)
    trials = _try(runner, list(filter(None, changed))[:_ARRAYS_TRIED])
    if condition.category == GRADIENT:
        return trials[0] if trials and not any(trial.agrees for trial in trials) else None
    # A kind that comes out wrong even once would show in every member.
    if wrong := [trial for trial in trials if trial.is_made and not is_taken(trial)]:
        return wrong[0]
    return trials[0] if trials and not any(map(is_taken, trials)) else None
