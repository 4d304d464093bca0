"""What one scenario on both twins shows."""

from collections.abc import Iterator, Mapping, Set
from types import MappingProxyType
from typing import Any, NamedTuple

from attrcheck.model.finding import Difference, Fact, Seen
from attrcheck.model.observations import Outcome, Outcomes, Trial
from attrcheck.model.scenario import INSTANCE, RESULT
from attrcheck.rules.behaviour import values
from attrcheck.rules.behaviour.spelling import spell

# The worst comes first: a rank that crashed explains the others' errors.
_RULES = {"crashed": "crash", "raised": "raises", "hung": "hang"}
_SAME_ERRORS = {"StopAsyncIteration": "StopIteration"}
_BEFORE_THE_CALL = ("making", "set-up")


class Baseline(NamedTuple):
    """What already differs between new instances, and so says nothing of a call."""

    # For each sample whose states can be compared, the fields or keys to leave out.
    unsteady: Mapping[str, Set[str]] = MappingProxyType({})
    unsteady_anywhere: Set[str] = frozenset()


class Judgement(NamedTuple):
    worked: tuple[int, ...]  # the sides on which the scenario returned
    difference: Difference | None = None
    doubt: Fact | None = None


def judge(trial: Trial, baseline: Baseline) -> Judgement:
    failures = [failure(outcomes) for outcomes in trial.sides]
    if not any(failures):
        return _compare_returns(trial, baseline)
    if any(each and each.stage in _BEFORE_THE_CALL for each in failures):
        return Judgement(())
    worked = tuple(side for side in (0, 1) if not failures[side])
    statuses = [each.status if each else "returned" for each in failures]
    # Dying, where the other twin refuses in good order, is a difference too.
    worst = next(status for status in ("crashed", "hung", "raised") if status in statuses)
    side = statuses.index(worst)
    failed = failures[side]
    assert failed
    doubt = None if worst == "raised" else Fact(f"call-{worst}", values=("; ".join(trial.scenario.statements()),))
    if statuses[0] != statuses[1]:
        way = Fact(worst, side, (error_name(failed),) if worst == "raised" else ())
        return Judgement(worked, Difference(_RULES[worst], way, trial.scenario, _seen(trial)), doubt)
    left, right = failures
    assert left and right
    if worst != "raised":
        return Judgement((), None, doubt)
    doubt = next(
        (Fact("settling-raises", values=(each.detail,)) for each in (left, right) if each.stage != "call"), None
    )
    if _is_caught_alike(left, right):
        return Judgement((), None, doubt)
    way = Fact("errors", None, (error_name(left), error_name(right)))
    return Judgement((), Difference("error", way, trial.scenario, _seen(trial)), doubt)


def failure(outcomes: Outcomes) -> Outcome | None:
    """Return the outcome that best explains why a twin did not return on every rank."""
    if len(outcomes) == 1:
        return None if outcomes[0].status == "returned" else outcomes[0]
    return next((each for status in _RULES for each in outcomes if each.status == status), None)


def error_name(outcome: Outcome) -> str:
    return outcome.errors[0].rpartition(".")[2]


def is_repeat(first: Outcomes, second: Outcomes, difference: Difference | None = None) -> bool:
    """Whether two runs on one twin came to the same result or, for a difference in a part, the same part."""
    part = difference.part if difference else ""
    for one, other in zip(first, second, strict=True):
        pair = (one.states.get(part), other.states.get(part)) if part else (one.value, other.value)
        mismatch = values.compare(
            *(values.without(each, set(difference.left_out if difference else ())) for each in pair)
        )
        if one.status != other.status or (mismatch and mismatch.is_certain):
            return False
    return True


def _is_caught_alike(left: Outcome, right: Outcome) -> bool:
    """Whether one exception is of the other's class. That everything is an `Exception` does not count."""
    ours, theirs = ([_SAME_ERRORS.get(name, name) for name in each.errors] for each in (left, right))
    return ours[0] == theirs[0] or ours[0] in theirs[:-2] or theirs[0] in ours[:-2]


def _compare_returns(trial: Trial, baseline: Baseline) -> Judgement:
    doubt = None
    for rank, (left, right) in enumerate(zip(*trial.sides, strict=True)):
        # Text tells 6 from 6.0, and takes NaN for NaN.
        if left.is_whole and repr((left.value, left.states)) == repr((right.value, right.states)):
            continue
        scale = values.Scale(max(map(values.magnitude, left.states.values()), default=0))
        for part, left_out, *pair in _parts(trial, left, right, baseline):
            one, other = (values.without(each, left_out) for each in pair)
            mismatch = values.compare(one, other, scale)
            if not mismatch:
                continue
            is_own_form = not part and left.result_is == right.result_is == "twin" and not mismatch.where
            if mismatch.is_certain and not (
                is_own_form and mismatch.what == "type" and "object" in map(values.kind, pair)
            ):
                first, second = (
                    Seen("returned", text, (rank,) * bool(rank)) for text in _contrast(one, other, mismatch)
                )
                kind = _kind_of_way(trial, part)
                # How an unwritten argument or instance differs depends only on what it held before.
                way = Fact(kind, None, _how(mismatch) if kind in ("result", "state") else ("value",))
                is_lazy = "iterable" in map(values.type_name, (left.value, right.value)) or "enters" in left.habits
                found = Difference("result", way, trial.scenario, (first, second), part, mismatch.where)
                return Judgement((0, 1), found._replace(left_out=tuple(sorted(left_out)), is_lazy=is_lazy))
            if not part:
                doubt = Fact("unlike-results", values=(mismatch.what,))
    return Judgement((0, 1), None, doubt)


def _parts(trial: Trial, left: Outcome, right: Outcome, baseline: Baseline) -> Iterator[tuple[str, Set[str], Any, Any]]:
    """Yield the result, then each instance and argument, with what to leave out and its value on each twin."""
    is_twin = left.result_is == right.result_is == "twin"
    yield "", baseline.unsteady_anywhere if is_twin else frozenset(), left.value, right.value
    samples = {step.on: step.name for step in trial.scenario.makes}
    # The result of an earlier step comes first: a difference in `x` alone is then a lost write.
    for part in sorted(left.states, key=lambda part: (part != RESULT, part != INSTANCE)):
        if part not in samples:
            yield part, baseline.unsteady_anywhere, left.states[part], right.states.get(part)
        elif samples[part] in baseline.unsteady:
            yield part, baseline.unsteady[samples[part]], left.states[part], right.states[part]


def _kind_of_way(trial: Trial, part: str) -> str:
    uses = trial.scenario.uses
    if not part:
        return "result"
    if not uses or part == uses[-1].on:
        return "state"
    return "lost-write" if part == INSTANCE else "argument"


def _how(mismatch: values.Mismatch) -> tuple[str, ...]:
    """Say in what two values differ. Types are named only at the top, since those inside vary with the input."""
    if mismatch.what == "type" and not mismatch.where:
        return "type", values.type_name(mismatch.left), values.type_name(mismatch.right)
    return ("value" if mismatch.what == "length" else mismatch.what,)


def _contrast(left: object, right: object, mismatch: values.Mismatch) -> list[str]:
    shown = [spell(left), spell(right)]
    if shown[0] != shown[1] or not mismatch.where:
        return shown
    # The difference lies in what was cut short.
    return [f"{shown[0]}, with {mismatch.where.strip()} = {spell(part)}" for part in (mismatch.left, mismatch.right)]


def _seen(trial: Trial) -> tuple[Seen, Seen]:
    return _seen_on(trial.sides[0]), _seen_on(trial.sides[1])


def _seen_on(outcomes: Outcomes) -> Seen:
    failed = failure(outcomes)
    if not failed:
        return Seen("returned", spell(outcomes[0].value))
    ranks = tuple(rank for rank, each in enumerate(outcomes) if each.status == failed.status)
    # Which rank is seen to die first is a race.
    is_everywhere = len(ranks) == len(outcomes) or failed.status == "crashed"
    return Seen(failed.status, failed.detail, () if is_everywhere else ranks)
