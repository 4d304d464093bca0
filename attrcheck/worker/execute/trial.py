"""Runs a scenario on both twins, and again as often as it takes to tell a difference from chance or rounding."""

from __future__ import annotations

import functools
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from . import answers, compare, disagreements, fields, floats
from .compare import DOUBT, ERROR, STATUS, VALUE, Mismatch, Outcome
from .floats import Path
from .journal import Journal
from .messages import DECLINED, GRAD, LEFT, PROTECTED, RAISED, RETURNED, RIGHT, Disagreement, Effect, Glimpse, Trial
from .plain import HIDDEN_NAME, HIDDEN_OBJECT
from .running import Case, Executor
from .spelling import fingerprint, spell

# The order of the two twins in each further round. It is uneven, lest a result that alternates look steady.
_ORDERS = ((RIGHT, LEFT), (LEFT, RIGHT), (LEFT, RIGHT), (RIGHT, LEFT), (RIGHT, LEFT))
_ENOUGH_EXAMPLES, _WORDS_OF_A_CAUSE = 3, 3
_NEGATIVE_ZERO = re.compile(r"-0\.0\b")
_ROUGHLY = compare.Comparer(floats.Precision(0.01, 0.001))
Varying = dict[Path, set[str]]  # the aspects that vary at each place


class Judge:
    """Serves one batch of scenarios."""

    def __init__(self, executor: Executor, journal: Journal, repeats: int, is_thorough: bool) -> None:
        """With `repeats`, each scenario is run that many more times, whatever it shows.

        Unless it `is_thorough`, a difference in values is looked into only until there are a few examples of its way.
        """
        self._is_thorough = is_thorough or bool(repeats)
        self._executor, self._journal, self._repeats = executor, journal, repeats
        self._examples: Counter[object] = Counter()

    def trial(self, case: Case, left: Outcome | None) -> Trial:
        """`left` is the left twin's outcome, if exploring has given it."""
        run, journal = self._executor.run, self._journal
        left = left or run(case, LEFT)
        right = run(case, RIGHT)
        returned = not left.failure, not right.failure
        if right.failure and right.failure.stage == DECLINED:
            journal.on_any_rank(False)
            return Trial((False, False), doubt=(DECLINED, right.failure.text.partition(": ")[2]) if returned[0] else ())
        if protected := [
            each.failure.text for each in (left, right) if each.failure and each.failure.stage == PROTECTED
        ]:
            journal.on_any_rank(False)
            return Trial((False, False), doubt=(PROTECTED, protected[0]))
        # On another rank the right twin raised, and that rank tells of it.
        is_silent = not right.failure and not right.parts
        if any(each.failure and each.failure.stage in ("making", "set-up") for each in (left, right)):
            # A probe leaves a kind of instance out by raising this. Any other refusal is the constructor's difference.
            is_refusal = not case.names and right.failure and "NotImplementedError" not in right.failure.handlers
            is_silent, returned = bool(left.failure) or not is_refusal, (False, False)
        found, doubt, stored_unlike = ([], (), "") if is_silent else self._first_look(case, left, right)
        is_of_values = bool(found and found[0].path)
        sighted = (self._examples[self._way(case, each), fields.of(each, left, case)] for each in found)
        is_known = is_of_values and all(count >= _ENOUGH_EXAMPLES for count in sighted)
        is_repeated = journal.on_any_rank(is_of_values and not is_known) or self._repeats
        if is_known and not is_repeated:
            return Trial(returned)
        runs = [left], [right]
        for order in (_ORDERS * 2)[: self._repeats or 1] if is_repeated else ():
            for side in order:
                runs[side].append(run(case, side))
        varying = _varying(runs[LEFT]), _varying(runs[RIGHT])
        if is_repeated and not is_silent:
            # Where one twin varies, the first pair of outcomes may happen to agree.
            for left, right in zip(*runs):
                if found := self._first_look(case, left, right)[0] if right.failure or right.parts else []:
                    break
            if all(any(not path[1:] and not any(path) for path in each) for each in varying):
                doubt = ("varies",)
        judged = [(each, [_varies(each, places) for places in varying]) for each in found]
        judged = [(each, varies) for each, varies in judged if not all(varies)]
        if is_repeated and journal.on_any_rank(any(_may_be_rounding(each) for each, _ in judged)):
            judged = self._beyond_rounding(case, left, judged)
        ways = self._ways(case, left, right, judged)
        agrees = not (ways or doubt or is_silent)
        effect = _effect(left, right, stored_unlike) if agrees and all(returned) else None
        return Trial(
            returned, ways, agrees, doubt, [sorted({_place(path) for path in each}) for each in varying], effect
        )

    def _first_look(self, case: Case, left: Outcome, right: Outcome) -> tuple[list[Mismatch], Sequence[str], str]:
        """Return the mismatches that are this member's doing, a doubt, and a variable that another step should try."""
        # Within one framework a zero's sign follows the order of a sum, and even the path that its kernel takes.
        arrays = self._executor.arrays
        is_signed = bool(arrays and arrays.other and any(map(_NEGATIVE_ZERO.search, case.samples)))
        mismatches = compare.outcomes(left, right, case.tolerance, is_signed)
        mismatches = [each for each in mismatches if self._counts(case, each)]
        if left.failure or right.failure:
            # A backward pass has to work only where the forward pass agrees. Other scenarios tell of that one.
            if left.parts and right.parts and any(_ROUGHLY.values(left.parts[""], right.parts[""])):
                return [], ("unlike-results", "they differ before the backward pass"), ""
            unsettled = [each.failure.text for each in (left, right) if each.failure and each.failure.stage != "call"]
            return mismatches, ("settling-raises", unsettled[0]) if unsettled and not mismatches else (), ""
        stored_unlike = next((name for name, digest in left.stored.items() if digest != right.stored.get(name)), "")
        found, doubt = [], ()
        for each in mismatches:
            if each.aspect == DOUBT:
                doubt = doubt if each.path[0] else ("unlike-results", each.left)  # type: ignore[assignment]
            elif case.is_text and not each.path[0] and _describes_the_object(case, each):
                doubt = ("about-the-object",)  # type: ignore[assignment]
            elif self._needs_another_step(case, each, left, right):
                stored_unlike = each.path[0] or "v"
            else:
                found.append(each)
        # A gradient has to agree only where the forward pass does.
        return [each for each in found if not each.path[0].endswith(GRAD)] or found, doubt, stored_unlike

    def _counts(self, case: Case, mismatch: Mismatch) -> bool:
        """Whether the probe's ASPECTS have it."""
        if not mismatch.path or mismatch.aspect == DOUBT:
            return True
        kind = self._way(case, mismatch)[0]
        return {"gradient": kind, "lost-write": "view"}.get(kind, mismatch.aspect) in self._executor.aspects

    def _needs_another_step(self, case: Case, mismatch: Mismatch, left: Outcome, right: Outcome) -> bool:
        """Whether a field may be a mere cache, or differs through the fault of the member that reads it."""
        part, field = mismatch.path[0], next(iter(mismatch.path[1:]), None)
        variable = part or "v"
        if compare.kind(left.parts[part]) != "object" or type(field) is not str or not case.names:
            return False
        if field.startswith("_") and not field.startswith("__"):
            return bool(part) and left.result_is not in ("", "twin")
        digest = left.stored.get(variable, "?")
        return field not in case.names and "?" not in digest and digest == right.stored.get(variable)

    def _beyond_rounding(self, case: Case, left: Outcome, judged: list[Any]) -> list[Any]:
        """Leave out the floats that nudging or widening the left twin's inputs moves as far."""
        if left.failure or case.tolerance:
            return judged
        epsilon = compare.coarsest(left).epsilon
        nudged = [self._executor.run(case, LEFT, floats.Nudge(number, epsilon)) for number in range(floats.NUDGES)]
        whole, *others = (("dict", "", each.parts, None) for each in (left, *nudged))
        scale = max((abs(number) for path, number in floats.numbers(whole) if path[0]), default=0)
        wide = "dict", "", self._executor.in_double_precision(case), None
        slack = floats.slack(whole, others, wide, epsilon, scale)
        if self._executor.arrays and self._executor.arrays.other:
            slack = {path: max(gap, floats.slack_of_another_formula(epsilon, scale)) for path, gap in slack.items()}
        return [
            (each, varies)
            for each, varies in judged
            # Runs that vary by themselves would move as far with no nudge.
            if varies[LEFT]
            or not (
                _may_be_rounding(each) and floats.is_explained(each.left, each.right, slack.get(each.path, 0), scale)
            )
        ]

    def _ways(self, case: Case, left: Outcome, right: Outcome, judged: list[Any]) -> list[Disagreement]:
        alike: dict[tuple[tuple[str, ...], str], list[Mismatch]] = {}
        varying: dict[tuple[tuple[str, ...], str], int | None] = {}
        for each, varies in judged:
            side = varies.index(True) if any(varies) else None
            if not each.path:
                return [disagreements.of_failures(left, right, side)]
            way = self._way(case, each), fields.of(each, left, case)
            alike.setdefault(way, []).append(each)
            varying.setdefault(way, side)
        # The instance may differ only because the write to the result did.
        if len(alike) > 1:
            alike.pop((("lost-write", VALUE), ""), None)
        self._examples.update(() if self._is_thorough else alike.keys())
        return [
            disagreements.of_values(mismatches[0], left, right, case.receiver, varying[way])._replace(
                field=way[1], answer=answers.of(mismatches)
            )
            for way, mismatches in alike.items()
        ]

    def _way(self, case: Case, mismatch: Mismatch) -> tuple[str, ...]:
        return disagreements.way_of(mismatch, case.receiver)


def glimpse(outcome: Outcome, has_text: bool) -> Glimpse:
    if failure := outcome.failure:
        is_reached = failure.stage not in ("making", "set-up")
        cause, text = zlib.crc32(_cause(failure.text)), failure.text * has_text
        return Glimpse(RAISED, failure.name, is_reached, failure.is_deliberate, outcome.path, cause=cause, text=text)
    result = outcome.parts.get("")
    array = compare.array_in(result)
    sort = f"{array[1]}{array[3]}" if array else compare.type_name(result)
    state = zlib.crc32(fingerprint(outcome.parts.get("x")))
    return Glimpse(
        RETURNED,
        "",
        True,
        False,
        outcome.path,
        zlib.crc32(fingerprint(result), state),
        state,
        sort,
        spell(result) if has_text else "",
        is_erased=outcome.is_erased,
    )


def _cause(message: str) -> bytes:
    """A message opens with what is wrong, and goes on to the sizes and dtypes at hand."""
    return " ".join(re.findall(r"\b[a-z_]+\b", message)[:_WORDS_OF_A_CAUSE]).encode()


def _effect(left: Outcome, right: Outcome, stored_unlike: str) -> Effect:
    state = left.parts.get("x")
    own, given = (array and array[1::2] for array in map(compare.array_in, (state, left.parts[""])))
    result_is = left.result_is if left.result_is == right.result_is else "value"
    stored = left.stored.get("x", ""), right.stored.get("x", "")
    arrays = ([compare.array_in(each.parts.get(part)) for each in (left, right)] for part in ("", "x"))
    is_exact = all(fingerprint(ours[2]) == fingerprint(theirs[2]) for ours, theirs in arrays if ours and theirs)
    return Effect(zlib.crc32(fingerprint(state)), stored, own, result_is, given, right.makeup, stored_unlike, is_exact)


def _varying(runs: Sequence[Outcome]) -> Varying:
    places: Varying = {}
    for other in runs[1:]:
        for each in compare.outcomes(runs[0], other, floats.DOUBLE if runs[0].failure else None):
            if each.aspect != DOUBT:
                places.setdefault(each.array or each.path, set()).add(each.aspect)
    return places


def _varies(mismatch: Mismatch, places: Varying) -> bool:
    """Random values leave an array's shape and dtype to be compared."""
    path = mismatch.array or mismatch.path
    if not path:
        return path in places
    around = (places.get(path[:length], ()) for length in range(len(path)))
    here = places.get(path, set())
    return any(around) or bool(here if mismatch.aspect == VALUE else here & {mismatch.aspect, STATUS, ERROR})


def _place(path: Path) -> str:
    return ".".join(key for key in path if type(key) is str)


def _may_be_rounding(mismatch: Mismatch) -> bool:
    types = {type(mismatch.left), type(mismatch.right)}
    return mismatch.aspect == VALUE and types <= {float, complex} and mismatch.left != mismatch.right


def _describes_the_object(case: Case, mismatch: Mismatch) -> bool:
    """Whether two texts differ by nature, as they name the twins' classes or addresses."""
    marked = map(functools.partial(_has_any, (HIDDEN_NAME, HIDDEN_OBJECT, " at 0x")), mismatch[2:4])
    return any(marked) if case.names[0] == "__repr__" or case.is_one_definition else all(marked)


def _has_any(marks: Sequence[str], text: object) -> bool:
    return type(text) is str and any(mark in text for mark in marks)
