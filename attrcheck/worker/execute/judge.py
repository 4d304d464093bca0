"""Runs a scenario on both twins, and again as often as it takes to tell a difference from chance or rounding."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Sequence

from ..scenarios.scenario import OVERWRITE, Scenario
from . import differences
from .classify import Classification, Variation, classify, variations_in
from .compare import Comparator, Mismatch
from .data import MAKING, SET_UP, Outcome, array_in, fingerprint
from .excuses import TEXT_MEMBERS, Sieve, Sifted
from .executor import Executor
from .floats import Precision
from .messages import (
    AGREES,
    DECLINED,
    DIFFERS,
    GRADIENT_PART,
    LEFT,
    NO_VERDICT,
    PROTECTED,
    RIGHT,
    THE_RESULT,
    Comparison,
    Difference,
    Reason,
    Request,
    WayKey,
)
from .observer import FIRST_INSTANCE
from .perturbation import Perturbation
from .rounding import Rounding
from .votes import Votes

# The order of the two twins in each further round. It is uneven, lest a result that alternates look steady.
_ORDERS = ((RIGHT, LEFT), (LEFT, RIGHT), (LEFT, RIGHT), (RIGHT, LEFT), (RIGHT, LEFT))
_ENOUGH_EXAMPLES = 3  # of one way in one batch


class Judge:
    """Serves one batch of scenarios. On several ranks, each choice to run more is put to a vote."""

    def __init__(self, executor: Executor, votes: Votes, request: Request) -> None:
        self._executor, self._votes, self._request = executor, votes, request
        self._examples: Counter[WayKey] = Counter()
        self._tolerance = functools.cache(self._tolerance_of)

    def compare(self, scenario: Scenario, left: Outcome | None = None) -> Comparison:
        """`left` is the left twin's outcome, if the search has just given it."""
        left = left or self._run(scenario, LEFT)
        sieve = self._sieve(scenario)
        right = self._first_right_run(scenario, sieve, left)
        left_out = _left_out(scenario, left, right)
        sifted = Sifted([]) if left_out else sieve.sift(left, right)
        keys = {differences.key_of(mismatch, left, right, scenario) for mismatch in sifted.mismatches}
        is_known = all(map(self._has_enough_examples, keys))
        # A single call that raises on one twin needs no second look until it is confirmed.
        is_plain_failure = len(scenario.steps) < 2 and any(each.is_of_a_failure for each in sifted.mismatches)
        if self._votes.on_any_rank(not is_known and not is_plain_failure) or self._request.repeats:
            comparison = self._look_again(scenario, sieve, left, right, sifted)
        elif keys and is_known:
            comparison = Comparison(DIFFERS, (not left.failure, not right.failure))
        else:
            comparison = self._comparison(scenario, Classification(AGREES, left, right, sifted.mismatches), sifted)
        return left_out or comparison

    def _run(self, scenario: Scenario, side: int, perturbation: Perturbation | None = None) -> Outcome:
        return self._executor.run(_as_given(scenario) if side == LEFT else scenario, side, perturbation)

    def _first_right_run(self, scenario: Scenario, sieve: Sieve, left: Outcome) -> Outcome:
        """It may reuse a compiled function. That may have kept its first input, so only agreement counts."""
        decorated = self._executor.modes
        decorated.may_reuse, decorated.has_reused = not (self._request.is_thorough or self._request.repeats), False
        right = self._run(scenario, RIGHT)
        decorated.may_reuse = False
        if decorated.has_reused:
            sifted = sieve.sift(left, right)
            keys = (differences.key_of(mismatch, left, right, scenario) for mismatch in sifted.mismatches)
            if self._votes.on_any_rank(not all(map(self._has_enough_examples, keys))):
                return self._run(scenario, RIGHT)
        return right

    def _look_again(
        self, scenario: Scenario, sieve: Sieve, left: Outcome, right: Outcome, sifted: Sifted
    ) -> Comparison:
        run, on_any_rank = self._run, self._votes.on_any_rank
        lefts, rights = [left], [right]
        rounding = Rounding(
            functools.partial(run, scenario, LEFT), lambda: self._executor.run_wide(_as_given(scenario)), on_any_rank
        )
        unexplained = None
        if not self._request.repeats:
            # Rounding is the usual cause, and only the left twin has to run again to show it.
            lefts.append(run(scenario, LEFT))
            if not on_any_rank(bool(variations_in(lefts))):
                unexplained = rounding.unexplained(sifted.mismatches)
                if not on_any_rank(bool(unexplained)):
                    return self._comparison(scenario, Classification(AGREES, left, right, []), sifted)
            rights.append(run(scenario, RIGHT))
        for order in (_ORDERS * 2)[: self._request.repeats]:
            for side in order:
                (lefts, rights)[side].append(run(scenario, side))

        def find(one: Outcome, other: Outcome) -> Sequence[Mismatch]:
            if one is left and other is right and unexplained is not None:
                return unexplained
            return [] if _left_out(scenario, one, other) else sieve.sift(one, other).mismatches

        found = classify(lefts, rights, find)
        if unexplained is None or on_any_rank(found.right is not right):
            # Runs that vary by themselves would move as far with no perturbation.
            varying = [each for each in found.mismatches if found.varies_on(each) == LEFT]
            steady = [each for each in found.mismatches if found.varies_on(each) != LEFT]
            found = found._replace(mismatches=varying + rounding.unexplained(steady))
        is_suspect = len(scenario.steps) > 1 and on_any_rank(bool(found.mismatches))
        if is_suspect and (self._differs_earlier(scenario) or self._is_a_wrong_write(scenario, found)):
            return Comparison(NO_VERDICT)
        return self._comparison(scenario, found, sifted)

    def _differs_earlier(self, scenario: Scenario) -> bool:
        """Whether the steps before the last already differ. A difference belongs to the first step that shows it.

        Arrays that agree only within rounding count too, since a step such as `floor` would magnify that.
        """
        earlier = scenario._replace(steps=scenario.steps[:-1])
        comparison = Judge(self._executor, self._votes, Request(self._request.task, is_thorough=True)).compare(earlier)
        is_magnified = not comparison.is_exact and bool(scenario.steps[-1].name)
        return self._votes.on_any_rank(comparison.status == DIFFERS or is_magnified)

    def _is_a_wrong_write(self, scenario: Scenario, found: Classification) -> bool:
        """Whether the write that should show a view has gone wrong itself, which is no fault of the call before it."""
        if not scenario.ends_in_a_write:
            return False
        parts = {each.part for each in found.mismatches if not each.is_of_a_failure}
        if scenario.steps[-1].action == OVERWRITE:
            return self._votes.on_any_rank(FIRST_INSTANCE in parts)
        # If it has reached the operand on both twins, the result is a view on both.
        has_reached: list[bool] = []
        for side, after in ((LEFT, found.left), (RIGHT, found.right)):
            before = self._run(scenario._replace(steps=scenario.steps[:-1]), side)
            has_reached += (fingerprint(before.parts.get(part)) != fingerprint(after.parts[part]) for part in parts)
        return self._votes.on_any_rank(bool(parts) and all(has_reached))

    def _comparison(self, scenario: Scenario, found: Classification, sifted: Sifted) -> Comparison:
        left, right = found.left, found.right
        shown = self._differences(scenario, found)
        if shown:
            status = DIFFERS
        elif found.status == DIFFERS or found.status == AGREES:
            status = NO_VERDICT if sifted.reason else AGREES
        else:
            status = found.status
        return Comparison(
            status,
            returned=(not left.failure, not right.failure),
            differences=shown,
            reason=sifted.reason,
            varying=(_places(found.variations[LEFT]), _places(found.variations[RIGHT])),
            stores_alike=sifted.stores_alike,
            is_exact=_is_exact(left, right),
        )

    def _differences(self, scenario: Scenario, found: Classification) -> tuple[Difference, ...]:
        # A gradient has to agree only where the forward pass does.
        mismatches = [each for each in found.mismatches if each.part.kind != GRADIENT_PART] or found.mismatches
        ways: dict[WayKey, list[Mismatch]] = {}
        for mismatch in mismatches:
            ways.setdefault(differences.key_of(mismatch, found.left, found.right, scenario), []).append(mismatch)
        # The instance may differ only because the write to the result did.
        ways = {key: each for key, each in ways.items() if key.kind != differences.LOST_WRITE} or ways
        shown = []
        for key, alike in ways.items():
            if alike[0].is_of_a_failure:
                difference = differences.of_failures(key, found.left, found.right)
            else:
                difference = differences.of_values(key, alike, found.left, found.right)
                self._examples[key] += 1
            shown.append(difference._replace(varies=found.varies_on(alike[0])))
        return tuple(shown)

    def _has_enough_examples(self, key: WayKey) -> bool:
        if self._request.is_thorough or self._request.repeats:
            return False
        return key in self._request.known or self._examples[key] >= _ENOUGH_EXAMPLES

    def _sieve(self, scenario: Scenario) -> Sieve:
        executor, probe, member = self._executor, self._executor.probe, scenario.member
        # A zero's sign counts only between frameworks. Within one, it follows the order of a sum.
        minds_signed_zeros = probe.is_between_frameworks and _has_negative_zero(scenario)
        comparator = Comparator(self._tolerance(member), minds_signed_zeros, executor.naming.correspond)
        # Ranks may see unlike mismatches, and `settle` is a collective.
        is_inexact = executor.traits.is_inexact and scenario.steps and not self._votes.has_other_ranks
        through_the_twin = executor.through_the_twin if is_inexact else None
        is_one_definition = False
        if member in TEXT_MEMBERS:
            ours, theirs = (getattr(twin, member, None) for twin in executor.twins)
            is_one_definition = ours is theirs
        return Sieve(scenario, comparator, probe.aspects, probe.unspecified, is_one_definition, through_the_twin)

    def _tolerance_of(self, member: str) -> Precision | None:
        stated = self._executor.probe.entry("TOLERANCE", self._executor.observer.names_of(member))
        return Precision(*stated) if stated else None


def _as_given(scenario: Scenario) -> Scenario:
    """The left twin's new arrays stay as they are, so that comparing them shows what an inexact twin loses."""
    if scenario.steps or not scenario.arrays or scenario.arrays[0].gradient:
        return scenario
    return Scenario(tuple(array.replace(is_plain=True) for array in scenario.arrays))


def _left_out(scenario: Scenario, left: Outcome, right: Outcome) -> Comparison | None:
    """Return a comparison with no verdict, unless both twins got to the last step."""
    for failure in filter(None, (left.failure, right.failure)):
        if failure.stage == PROTECTED:
            return Comparison(NO_VERDICT, reason=Reason(PROTECTED, failure.text))
        if failure.stage == DECLINED:
            return Comparison(
                NO_VERDICT, reason=None if left.failure else Reason(DECLINED, failure.text.partition(": ")[2])
            )
        # A probe leaves a kind of instance out by raising this. Any other refusal is the constructor's difference.
        is_the_constructors = not scenario.steps and not left.failure and "NotImplementedError" not in failure.handlers
        if failure.stage in (MAKING, SET_UP) and not is_the_constructors:
            return Comparison(NO_VERDICT)
    if not right.failure and not right.parts:
        return Comparison(NO_VERDICT, (not left.failure, True))  # It raised on another rank, which tells of that.
    return None


def _has_negative_zero(scenario: Scenario) -> bool:
    numbers = (number for array in scenario.arrays for number in array.numbers if type(number) is float)
    return any(number == 0 and math.copysign(1, number) < 0 for number in numbers)


def _places(variations: frozenset[Variation]) -> frozenset[str]:
    """Name the places that vary, without the positions in sequences."""
    return frozenset(".".join([*each.part, *(key for key in each.keys if type(key) is str)]) for each in variations)


def _is_exact(left: Outcome, right: Outcome) -> bool:
    for part in (THE_RESULT, FIRST_INSTANCE):
        ours, theirs = array_in(left.parts.get(part)), array_in(right.parts.get(part))
        if not ours or not theirs:
            continue
        are_equal_lists = type(ours.elements) is type(theirs.elements) is list and ours.elements == theirs.elements
        if not are_equal_lists and fingerprint(ours) != fingerprint(theirs):
            return False
    return True
