"""Tells rounding from a wrong value, by running the left twin again on wider and on perturbed inputs."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

from . import floats
from .compare import Mismatch
from .data import Outcome, as_numbers
from .floats import Evidence, Precision
from .perturbation import Perturbation, ScalingDown

_FAR_RUNS, _FIRST_NEAR_RUNS, _MOST_NEAR_RUNS = 2, 2, 32
_ENOUGH_ELEMENTS = 64  # that differ, after which the rest of a large array is not looked into


class Rounding:
    """Serves one scenario."""

    def __init__(
        self,
        run_perturbed: Callable[[Perturbation], Outcome],
        run_wide: Callable[[], Outcome | None],
        on_any_rank: Callable[[bool], bool],
    ) -> None:
        self._run_perturbed, self._run_wide, self._on_any_rank = run_perturbed, run_wide, on_any_rank
        self._wide: Outcome | None = None
        self._scaled: Outcome | None = None
        self._near: list[Outcome] = []
        self._far: list[Outcome] = []

    def unexplained(self, mismatches: Sequence[Mismatch]) -> list[Mismatch]:
        """Return the mismatches without the elements that lie within the left twin's own error."""
        remaining = list(mismatches)
        if not self._on_any_rank(any(mismatch.may_be_rounding for mismatch in remaining)):
            return remaining
        self._wide = self._run_wide()
        lefts = (each.elements_at(each.positions[0])[0] for each in remaining if each.may_be_rounding)
        if self._on_any_rank(any(number != number for number in lefts)):
            self._scaled = self._run_perturbed(ScalingDown())
        for precision in floats.FINEST_FIRST:
            own = [mismatch for mismatch in remaining if mismatch.may_be_rounding and mismatch.precision is precision]
            if self._on_any_rank(bool(own)):
                others = [mismatch for mismatch in remaining if not any(mismatch is one for one in own)]
                remaining = others + self._of_one_precision(own, precision)
        return remaining

    def _of_one_precision(self, suspects: list[Mismatch], precision: Precision) -> list[Mismatch]:
        # A sample's floats may be stored in a coarser dtype than the result has, which swallows a fine perturbation.
        coarser = floats.FINEST_FIRST[floats.FINEST_FIRST.index(precision) :]
        for precision in coarser[:1] if self._wide else coarser:
            self._near = []
            self._far = [
                self._run_perturbed(Perturbation(precision, floats.FAR_STEPS, run)) for run in range(_FAR_RUNS)
            ]
            if self._on_any_rank(any(evidence.movement(evidence.far) for _, evidence in self._elements(suspects))):
                break
        count = _FIRST_NEAR_RUNS
        while True:
            self._near += (
                self._run_perturbed(Perturbation(precision, 1, run)) for run in range(len(self._near), count)
            )
            self._far += (
                self._run_perturbed(Perturbation(precision, floats.FAR_STEPS, run))
                for run in range(len(self._far), count)
            )
            suspects = [
                left_over for mismatch in suspects if (left_over := self._without_rounding(mismatch, precision))
            ]
            if count == _MOST_NEAR_RUNS or not self._on_any_rank(self._may_yet_be_explained(suspects, precision)):
                return suspects
            count *= 2

    def _without_rounding(self, mismatch: Mismatch, precision: Precision) -> Mismatch | None:
        elements = zip(mismatch.positions, self._elements([mismatch]))
        wrong = (at for at, (other, evidence) in elements if not floats.is_explained(other, evidence, precision))
        positions = list(itertools.islice(wrong, _ENOUGH_ELEMENTS))
        if len(positions) == _ENOUGH_ELEMENTS:
            positions += mismatch.positions[mismatch.positions.index(positions[-1]) + 1 :]
        return mismatch._replace(positions=positions) if positions else None

    def _may_yet_be_explained(self, suspects: list[Mismatch], precision: Precision) -> bool:
        """More runs are worth making while every gap is within what the far runs moved, or a few times the slack."""
        elements = itertools.islice(self._elements(suspects), _ENOUGH_ELEMENTS)
        return bool(suspects) and all(
            floats.is_explained(other, evidence._replace(near=[*evidence.near, *evidence.far], far=()), precision)
            or floats.is_explained((other + 3 * evidence.value) / 4, evidence, precision)
            for other, evidence in elements
        )

    def _elements(self, mismatches: Sequence[Mismatch]) -> Iterator[tuple[complex, Evidence]]:
        """Yield the right twin's number for each element that differs, with what is known of the left twin's."""
        for mismatch in mismatches:
            near, far = ([_same_place(run, mismatch) for run in runs] for runs in (self._near, self._far))
            wide, scaled = _same_place(self._wide, mismatch), _same_place(self._scaled, mismatch)
            for at in mismatch.positions:
                left, right = mismatch.elements_at(at)
                yield right, Evidence(left, [run(at) for run in near], [run(at) for run in far], wide(at), scaled(at))


def _same_place(outcome: Outcome | None, mismatch: Mismatch) -> Callable[[int], object]:
    """Return what reads another run's elements at the mismatch's place. It gives None if that run has no such place."""
    numbers, own = as_numbers(outcome and outcome.at(mismatch.part, mismatch.keys)), as_numbers(mismatch.left)
    if numbers and own and len(numbers.elements) == len(own.elements):
        return numbers.element
    return lambda position: None
