"""Finds out which kinds of array the probe's `wrap` takes, and which conditions the twin bears at all.

What fails here would fail in every member. So it is one finding on `__init__`, and is left out of all scenarios.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrcheck.behaviour.inputs import array_operations, conditions
from attrcheck.behaviour.inputs.conditions import GRADIENT, PLAIN, VIEW, Condition
from attrcheck.behaviour.run.runner import Runner
from attrcheck.patterns import matches
from attrcheck.worker.execute.differences import cause_of
from attrcheck.worker.execute.messages import AGREES, RIGHT, Comparison, Library, Outline, TwinTraits
from attrcheck.worker.scenarios.scenario import CALL, INSTANCE, VARIABLES, Scenario, Step
from attrcheck.worker.scenarios.values import Array, Value, Variable

_ARRAYS_TRIED = 3  # under each condition
# Where `wrap` refuses the small arrays, their longest axes get one of these lengths.
_BLOCK_LENGTHS = (4, 8, 16, 32, 64, 128)
INEXACT, INTEGER_OUT = "its own numbers", "an `out` of integers"
_IN_PLACE = ("__iadd__", "__imul__")  # the simplest calls that write their result to an array


class Survey(NamedTuple):
    samples: tuple[Array, ...] = ()  # on which calls are sought
    conditions: tuple[Condition, ...] = ()
    left_out: tuple[str, ...] = ()  # the kinds that `wrap` refuses or gets wrong
    faults: tuple[tuple[Scenario, str], ...] = ()  # an example of each, and of each condition that the twin cannot bear
    untried: tuple[str, ...] = ()  # the conditions that are left out, for that or any other reason
    write_errors: frozenset[str] = frozenset()  # the causes for which the right twin refuses a write to a new array


class _Trial(NamedTuple):
    """One scenario of the survey, on both twins."""

    scenario: Scenario
    comparison: Comparison | None

    @property
    def array(self) -> Array:
        return self.scenario.arrays[0]

    @property
    def returns(self) -> bool:
        return bool(self.comparison and all(self.comparison.returned))

    @property
    def agrees(self) -> bool:
        return bool(self.comparison and self.comparison.status == AGREES)

    @property
    def is_a_fault(self) -> bool:
        """A kind of array that `wrap` refuses with NotImplementedError is none."""
        return bool(self.comparison and any(not each.is_refusal for each in self.comparison.differences))

    @property
    def is_right(self) -> bool:
        """Whether it gives the right answer. Its class and its strides may still differ."""
        differences = self.comparison.differences if self.comparison else ()
        is_lesser = bool(differences) and all(each.key.values[:1] in (("class",), ("layout",)) for each in differences)
        return self.returns and (self.agrees or is_lesser)


def survey(runner: Runner, outline: Outline, library: Library) -> Survey:
    """Give the runner the twin's traits too. If `wrap` takes nothing, the samples are just one, which will show why."""
    first, is_in_blocks = _first_arrays(runner, library)
    if not first:
        return Survey((array_operations.first_arrays(library.dtypes[0])[0],))
    usual = max((trial for trial in first if trial.returns), key=lambda trial: _is_telling(trial.array))
    # A twin that changes the numbers, as a quantised one does, still has to be compared.
    is_inexact = not usual.agrees

    def is_taken(trial: _Trial) -> bool:
        return trial.returns if is_inexact else trial.agrees

    traits = runner.traits(usual.scenario) if "wrap" in outline.hooks else TwinTraits()
    traits = traits._replace(is_inexact=is_inexact and "wrap" in outline.hooks, is_floating=usual.array.is_floating)
    runner.settings = runner.settings._replace(traits=traits)
    samples = [trial.array for trial in first if is_taken(trial)]
    every = conditions.of_library(library, has_wrap="wrap" in outline.hooks)
    wanted = [condition for condition in every if _is_wanted(condition, outline)]
    refused = _refused_kinds(runner, wanted, samples, is_taken)
    for trial in first:
        if not is_taken(trial) and trial.array.dtype not in refused:
            refused[f"{trial.array.dtype}{list(trial.array.shape)}"] = trial
    shapes = {condition.name for condition in every if condition.category in ("shape", "size")}
    faults = [(usual.scenario, INEXACT)] if is_inexact else []
    for name, trial in refused.items():
        is_by_design = is_in_blocks and not trial.returns and (name in shapes or "[" in name)
        if trial.is_a_fault and not is_by_design:
            faults.append((trial.scenario, name))
    unborne = _unborne(runner, [each for each in wanted if each.name not in refused], usual.array, set(refused))
    faults += ((trial.scenario, name) for name, trial in unborne.items() if trial and trial.is_a_fault)
    integer_out = _integer_out_fault(runner, outline, usual.array) if "int64" not in refused else None
    faults += [(integer_out.scenario, INTEGER_OUT)] if integer_out else []
    taken = tuple(each for each in wanted if {*refused, *unborne}.isdisjoint([each.name, *each.needs]))
    if unborne.get("conjugate"):
        # A complex gradient is taken through conjugate views, so it would be wrong in every member too.
        taken = tuple(conditions.for_real_arrays(each) if each.category == GRADIENT else each for each in taken)
    if any(condition.category == PLAIN for condition in taken):
        # An array that `wrap` refuses, such as a bias or an index, still serves as a plain operand.
        samples += (trial.array.replace(is_plain=True) for trial in first if not is_taken(trial))
    return Survey(
        samples=tuple(samples),
        conditions=taken,
        left_out=(*refused, *([INTEGER_OUT] if integer_out else [])),
        faults=tuple(faults),
        untried=tuple(each.name for each in every if each.name not in {one.name for one in taken}),
        write_errors=_write_errors(runner, taken, usual.array),
    )


def _try(runner: Runner, scenarios: list[Scenario]) -> list[_Trial]:
    return list(map(_Trial, scenarios, runner.compare(scenarios, is_thorough=True)))


def _is_telling(array: Array) -> bool:
    return array.size > 1


def _first_arrays(runner: Runner, library: Library) -> tuple[list[_Trial], bool]:
    """Try them with each dtype, and then with longer axes, until `wrap` takes one. Say too if it needed those."""
    variant = library.variants[0] if library.variants else None
    fallback: list[_Trial] = []
    for length in (None, *_BLOCK_LENGTHS):
        for dtype in library.dtypes:
            listed = (each.replace(variant=variant) for each in array_operations.first_arrays(dtype, length))
            arrays = [array for array in dict.fromkeys(listed) if array.dtype in library.dtypes]
            trials = _try(runner, [Scenario((array,)) for array in arrays])
            made = [trial.array for trial in trials if trial.returns and trial.array.dtype == dtype]
            if any(map(_is_telling, made)):
                return trials, length is not None
            fallback = fallback or (trials if made else [])
    return fallback, False


def _is_wanted(condition: Condition, outline: Outline) -> bool:
    if condition.category in (GRADIENT, VIEW) and condition.category not in outline.aspects:
        return False
    return not any(matches(pattern, member) for pattern in outline.skip for member in condition.members)


def _refused_kinds(
    runner: Runner, wanted: list[Condition], samples: list[Array], is_taken: Callable[[_Trial], bool]
) -> dict[str, _Trial]:
    """Return, for each condition whose arrays `wrap` refuses or gets wrong, a trial that shows it."""
    refused = {}
    for condition in wanted:
        if not condition.makes_a_kind_of_array:
            continue
        changed = (conditions.applied(Scenario((sample,)), [condition]) for sample in samples)
        trials = _try(runner, list(filter(None, changed))[:_ARRAYS_TRIED])
        # A kind that comes out wrong even once would show in every member.
        wrong = [trial for trial in trials if trial.returns and not is_taken(trial)]
        if condition.category == GRADIENT:
            if trials and not any(trial.agrees for trial in trials):
                refused[condition.name] = trials[0]
        elif wrong or (trials and not any(map(is_taken, trials))):
            refused[condition.name] = (wrong or trials)[0]
    return refused


def _unborne(runner: Runner, wanted: list[Condition], array: Array, lacking: set[str]) -> dict[str, _Trial | None]:
    """Return the conditions under which even the simplest calls fail, with one of those if it is the twin's fault."""
    found: dict[str, _Trial | None] = {}
    for condition in wanted:
        if not condition.witnesses or not {*lacking, *found}.isdisjoint(condition.needs):
            continue
        usual = []
        for steps in condition.witnesses:
            count = len({name for step in steps for name in step.variables}.intersection(VARIABLES))
            usual.append(Scenario((array,) * count, steps))
        trials = _try(runner, [conditions.with_its_arrays(scenario, condition) for scenario in usual])
        if condition.needs_a_witness:
            if not any(trial.returns if condition.name == VIEW else trial.is_right for trial in trials):
                found[condition.name] = None
            continue
        # A partial twin may take none of them anyway, which says nothing of the condition.
        telling = [trial for trial, without in zip(trials, _try(runner, usual), strict=True) if without.is_right]
        # The one witness of plain operands is a member like any other, so a wrong answer there is its own.
        fail = [
            not (trial.returns if condition.category == PLAIN and not condition.rewrite else trial.is_right)
            for trial in telling
        ]
        if telling and all(fail):
            found[condition.name] = telling[0] if condition.is_owed else None
    return found


def _write_errors(runner: Runner, taken: Sequence[Condition], array: Array) -> frozenset[str]:
    """Make each write that follows a call on each kind of new array, with no call before it."""
    writes = [each.steps[0]._replace(on=INSTANCE) for each in taken if each.steps and not each.needs_several_results]
    kinds = [condition for condition in taken if condition.makes_a_kind_of_array and condition.category != "size"]
    changed = (conditions.applied(Scenario((array,), (write,)), [kind]) for write in writes for kind in kinds)
    comparisons = filter(None, runner.compare(list(filter(None, changed))))
    differences = (each for comparison in comparisons for each in comparison.differences if each.key.side == RIGHT)
    return frozenset(cause_of(each.seen[RIGHT]) for each in differences) - {""}


def _integer_out_fault(runner: Runner, outline: Outline, array: Array) -> _Trial | None:
    """Return a call that shows it, if results are written rightly to floats, and never to integers."""
    if not array.is_floating or any(matches(pattern, member) for pattern in outline.skip for member in _IN_PLACE):
        return None

    def trials(operand: Array) -> list[_Trial]:
        steps = (Step(CALL, INSTANCE, member, (Value(Variable(VARIABLES[1])),)) for member in _IN_PLACE)
        return _try(runner, [Scenario((operand, operand), (step,)) for step in steps])

    on_integers = trials(array_operations.cast(array, "int64"))
    is_always_wrong = all(trial.returns and not trial.is_right for trial in on_integers)
    return on_integers[0] if is_always_wrong and all(trial.is_right for trial in trials(array)) else None
