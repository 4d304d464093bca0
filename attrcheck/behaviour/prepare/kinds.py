"""Finds out which kinds of array the probe's `wrap` takes. The rest are left out of every member's scenarios."""

from typing import NamedTuple

from attrcheck.behaviour.arrays import array, conditions
from attrcheck.behaviour.arrays.array import Array
from attrcheck.behaviour.arrays.conditions import Condition
from attrcheck.behaviour.prepare.outline import Outline
from attrcheck.behaviour.run.runner import Runner
from attrcheck.model.scenario import Scenario, on_sample
from attrcheck.patterns import matches
from attrcheck.worker.execute.messages import Library, Trial

_ARRAYS_TRIED = 3


class Kinds(NamedTuple):
    samples: list[str]  # on which calls are sought
    conditions: list[Condition]
    left_out: list[str]  # the kinds that `wrap` refuses or gets wrong
    faults: dict[Scenario, str]  # an example of each, unless it raises NotImplementedError
    untried: tuple[str, ...] = ()  # the conditions that are left out, for that or any other reason


def survey(runner: Runner, outline: Outline, library: Library) -> Kinds:
    """If `wrap` takes nothing, the samples are just one, which will show why."""
    for dtype in library.dtypes:
        arrays = _with_variants(array.first_arrays(dtype), library)
        first = {each.text: f"{each.dtype}{list(each.shape)}" for each in arrays if each.dtype in library.dtypes}
        trials = dict(zip(first, runner.compare([*map(on_sample, first)]), strict=True))
        made = [text for text, trial in trials.items() if trial and all(trial.returned)]
        if any(array.parse(text).dtype == dtype for text in made):
            break
    else:
        return Kinds([array.first_arrays(library.dtypes[0])[0].text], [], [], {})
    # A twin that changes every array a little, as a quantised one does, still has to be compared.
    is_exact = any(trial and trial.agrees for trial in trials.values())

    def is_taken(trial: Trial | None) -> bool:
        return bool(trial and (trial.agrees if is_exact else all(trial.returned)))

    samples = [text for text in made if is_taken(trials[text])]
    unwanted = {conditions.GRADIENT, conditions.VIEW}.difference(outline.aspects)
    every = [each for each in conditions.of_library(library) if each.kind not in unwanted]
    listed = [each for each in every if not any(matches(key, name) for key in outline.skip for name in each.members)]
    refused: dict[str, tuple[Scenario, Trial | None]] = {}
    for condition in (each for each in listed if {*each.needs} <= {each.name}):
        changed = (conditions.applied(on_sample(text), [condition]) for text in samples if not condition.steps)
        scenarios = [each for each in changed if each][:_ARRAYS_TRIED]
        outcomes = [*zip(scenarios, runner.compare(scenarios, is_thorough=True), strict=True)]
        if condition.kind == conditions.GRADIENT:
            if scenarios and not any(each and each.agrees for _, each in outcomes):
                refused[condition.name] = outcomes[0]
        # A kind that comes out wrong even once would show in every member.
        elif wrong := [(one, each) for one, each in outcomes if each and all(each.returned) and not is_taken(each)]:
            refused[condition.name] = wrong[0]
        elif scenarios and not any(is_taken(each) for _, each in outcomes):
            refused[condition.name] = outcomes[0]
    for text, trial in trials.items():
        if not (trial and trial.agrees) and array.parse(text).dtype not in refused:
            refused[first[text]] = on_sample(text), trial
    faults = {scenario: name for name, (scenario, trial) in refused.items() if trial and trial.disagreements}
    left_out = [name for name, (scenario, _) in refused.items() if scenario.sample not in samples]
    taken = [each for each in listed if refused.keys().isdisjoint([each.name, *each.needs])]
    untried = tuple(
        each.name for each in conditions.of_library(library) if each.name not in {one.name for one in taken}
    )
    return Kinds(samples, taken, left_out, faults, untried)


def _with_variants(arrays: list[Array], library: Library) -> list[Array]:
    """Most have the first variant, and the conditions try the others."""
    return [each.marked("variant", library.variants[0]) for each in arrays] if library.variants else arrays
