"""The one function that says whether repeated outcomes agree, differ or are flaky."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .compare import UNKNOWN, VALUE, Comparator, Mismatch
from .data import Key, Outcome
from .messages import AGREES, DIFFERS, FLAKY, LEFT, RIGHT, THE_RESULT, Part

# Gives the mismatches between a left and a right outcome that count.
MismatchFinder = Callable[[Outcome, Outcome], Sequence[Mismatch]]


class Variation(NamedTuple):
    """A place at which one twin's own runs differ from each other."""

    part: Part
    keys: tuple[Key, ...]
    aspect: str


class Classification(NamedTuple):
    status: str
    left: Outcome  # the two outcomes that show the mismatches
    right: Outcome
    mismatches: list[Mismatch]  # without those at places that vary on both twins
    variations: tuple[frozenset[Variation], frozenset[Variation]] = (frozenset(), frozenset())

    def varies_on(self, mismatch: Mismatch) -> int | None:
        """Return the one twin on which the mismatch's place varies, if there is one."""
        return next((side for side in (LEFT, RIGHT) if _covers(self.variations[side], mismatch)), None)


def classify(lefts: Sequence[Outcome], rights: Sequence[Outcome], find: MismatchFinder) -> Classification:
    """What varies on one twin alone is a difference. What varies on both is left out, and the rest is compared.

    The scenario is flaky if the result itself varies on both, and nothing else differs.
    """
    variations = variations_in(lefts), variations_in(rights)
    # Where one twin varies, the first two outcomes may happen to agree.
    for left, right in zip(lefts, rights):
        steady = [each for each in find(left, right) if not all(_covers(own, each) for own in variations)]
        if steady:
            return Classification(DIFFERS, left, right, steady, variations)
    is_flaky = all(any(each.part == THE_RESULT and not each.keys for each in own) for own in variations)
    return Classification(FLAKY if is_flaky else AGREES, lefts[0], rights[0], [], variations)


def variations_in(runs: Sequence[Outcome]) -> frozenset[Variation]:
    mismatches = (mismatch for run in runs[1:] for mismatch in Comparator().outcomes(runs[0], run))
    return frozenset(Variation(each.part, each.keys, each.aspect) for each in mismatches if each.aspect != UNKNOWN)


def _covers(variations: frozenset[Variation], mismatch: Mismatch) -> bool:
    """Whether a twin's own runs vary where the mismatch is. Random values leave a shape and a dtype to be compared."""
    for variation in variations:
        if Mismatch(variation.aspect).is_of_a_failure:
            return True
        if mismatch.is_of_a_failure or variation.part != mismatch.part:
            continue
        if variation.keys == mismatch.keys:
            if mismatch.aspect in (VALUE, variation.aspect):
                return True
        elif variation.keys == mismatch.keys[: len(variation.keys)]:
            return True
    return False
