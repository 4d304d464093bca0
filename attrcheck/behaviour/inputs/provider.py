"""The two providers of inputs, behind one interface: a probe's own samples, and the arrays that attrcheck makes."""

import abc
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrcheck import earlier_formats
from attrcheck.behaviour.inputs import smaller_arrays
from attrcheck.behaviour.inputs.conditions import ESSENTIAL, FURTHER, Condition
from attrcheck.behaviour.inputs.guess import SampleFacts
from attrcheck.behaviour.inputs.guesser import Guesser
from attrcheck.worker.execute.messages import Baseline, Library
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.values import Array, Sample, Value

USUAL_BUDGET, COSTLY_BUDGET = 150, 21  # scenarios for a member, unless the probe sets SCENARIOS
_SAMPLES_TRIED = 3  # in place of one that shows a difference


class Share(NamedTuple):
    """How many of one mutation's scenarios are compared, beyond those that are required."""

    accepted: int
    rejected: int = 0  # by the left twin


class Budget(NamedTuple):
    scenarios: int  # as the probe's SCENARIOS gives it
    stated: Share | None  # None for all of them
    arguments: Share
    conditions: Share = Share(0)
    pairs_of_conditions: Share = Share(0)
    is_compiled: bool = False
    partners: int = 0  # other members whose calls may come first in a longer scenario
    with_each_partner: int = 0  # longer scenarios
    twice: int = 0  # scenarios in which the member is used twice
    fewest_runs: int = 0  # of the member's own calls, on each twin

    def requirement(self, condition: Condition) -> str:
        """One scenario is compared for each requirement. Conditions that share one stand for each other."""
        # Other numbers go through a function that is compiled already.
        is_free = self.is_compiled and condition.category == "values"
        if self.scenarios >= USUAL_BUDGET or condition.rank == ESSENTIAL or is_free:
            return condition.name
        return condition.category if self.is_compiled or condition.rank == FURTHER else condition.name


class Inputs(abc.ABC):
    """What the search and the shrinker know of where values come from."""

    conditions: Sequence[Condition] = ()
    # The left twin runs compiled kernels, which may damage the memory or read stray bytes on an odd input.
    is_native = False

    def __init__(self, samples: Sequence[SampleFacts], guesser: Guesser, budget: Budget) -> None:
        self.facts = {facts.sample: facts for facts in samples}
        self.samples = list(self.facts)
        self.guesser, self.budget = guesser, budget

    @abc.abstractmethod
    def dullness(self, scenario: Scenario, baseline: Baseline) -> tuple[int, ...]:
        """Orders accepted calls from those in which a mistake is likeliest to show."""

    @abc.abstractmethod
    def with_simpler_samples(self, scenario: Scenario) -> Iterator[Scenario]:
        """Yield the scenario on samples that are easier to read, the boldest change first."""

    def from_the_lock(self, sample: Sample) -> Sample | None:
        """Return a sample that a lock holds as this provider has them, or None if it can make no such instance."""
        return sample


class SampleInputs(Inputs):
    @staticmethod
    def divide(scenarios: int, samples: int) -> Budget:
        """Two thirds go to the member's own calls, and each sample gets a place however many there are."""
        own = Share(max(scenarios * 3 // 5, samples, 1), scenarios // 6)
        each_partner = max(scenarios // 25, 1)
        return Budget(
            scenarios,
            None,
            own,
            partners=16,
            with_each_partner=each_partner,
            twice=each_partner,
            fewest_runs=scenarios // 10,
        )

    def dullness(self, scenario: Scenario, baseline: Baseline) -> tuple[int, ...]:
        return (self.facts[scenario.samples[0]].length == 0,)

    def with_simpler_samples(self, scenario: Scenario) -> Iterator[Scenario]:
        shortest = sorted(self.samples, key=lambda sample: Scenario((sample,)).complexity)[:_SAMPLES_TRIED]
        for position in range(len(scenario.samples)):
            for sample in shortest:
                other = scenario._replace(
                    samples=(*scenario.samples[:position], sample, *scenario.samples[position + 1 :])
                )
                if other.complexity < scenario.complexity:
                    yield other


class ArrayInputs(Inputs):
    is_native = True

    def __init__(
        self,
        samples: Sequence[SampleFacts],
        guesser: Guesser,
        budget: Budget,
        library: Library,
        conditions: Sequence[Condition],
    ) -> None:
        super().__init__(samples, guesser, budget)
        self.conditions, self._library = conditions, library

    @staticmethod
    def divide(scenarios: int, is_compiled: bool) -> Budget:
        """Most of it goes to the conditions. A compiler is too slow to meet each of them with a small budget."""
        return Budget(
            scenarios,
            stated=Share(scenarios // 10, scenarios // 30),
            arguments=Share(max(scenarios // 4, 1), max(scenarios // 10, 3)),
            conditions=Share(scenarios // 2, max(scenarios // 16, 2)),
            pairs_of_conditions=Share(scenarios // 6),
            is_compiled=is_compiled,
            partners=scenarios // 25 + 1,
            with_each_partner=1,
            twice=1,
        )

    def dullness(self, scenario: Scenario, baseline: Baseline) -> tuple[int, ...]:
        """Floats show more than integers, a result with elements more than none, and matrices more than vectors."""
        arrays = scenario.arrays
        first = arrays[0]
        dtype_rank = ["float" in first.dtype, first.dtype != "bool", True].index(True)
        is_degenerate = 0 in (baseline.result_shape or ()) or any(array.size < 2 for array in arrays)
        is_matrix = len(first.shape) >= 2 and first.shape[0] >= 2
        return dtype_rank, is_degenerate, not is_matrix, len({array.dtype for array in arrays}) - len(arrays)

    def with_simpler_samples(self, scenario: Scenario) -> Iterator[Scenario]:
        usual = self.samples[0]
        assert isinstance(usual, Array)
        return smaller_arrays.simpler(scenario, usual)

    def from_the_lock(self, sample: Sample) -> Sample | None:
        if isinstance(sample, Array):
            return sample
        variants = [variant.data for variant in self._library.variants]
        match earlier_formats.with_its_numbers(sample.data, variants):
            case (str(dtype), rows) if dtype in self._library.dtypes:
                return Array.of_rows(dtype, rows)
            case (str(dtype), rows, dict(marks)) if dtype in self._library.dtypes:
                layout, variant = marks.get("layout", ""), Value(marks["variant"]) if "variant" in marks else None
                context, is_plain = marks.get("context", ""), marks.get("plain") is True
                if layout in ("", *self._library.layouts) and context in ("", *self._library.contexts):
                    return Array.of_rows(
                        dtype,
                        rows,
                        layout=layout,
                        variant=variant,
                        gradient=marks.get("gradient", False),
                        is_plain=is_plain,
                        context=context,
                    )
        return None
