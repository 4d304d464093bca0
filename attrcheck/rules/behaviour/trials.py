"""What one call on both twins shows."""

import re
import textwrap
from typing import NamedTuple

from attrcheck.model.observations import Outcome, Outcomes, Trial
from attrcheck.rules.behaviour import values

# The worst comes first: a rank that crashed explains the others' errors.
_FAILURES = {"crashed": "crash", "raised": "raises", "hung": "hang"}
_MAX_CAUSE = 90


class Judgement(NamedTuple):
    rule: str | None  # None where the twins agree, or cannot be compared
    worked: tuple[int, ...]  # the sides on which the call returned
    doubt: str | None = None
    shown: tuple[str, str] = ("", "")
    cause: str = ""


def judge(trial: Trial) -> Judgement:
    worked = tuple(side for side in (0, 1) if all(each.status == "returned" for each in trial.sides[side]))
    if len(worked) == 2:
        return _compare_results(trial)
    shown = (_describe(trial.sides[0]), _describe(trial.sides[1]))
    if worked:
        failure = _failure(trial.sides[1 - worked[0]])
        return Judgement(_FAILURES[failure.status], worked, None, shown, _cause(failure))
    failures = [_failure(outcomes) for outcomes in trial.sides]
    statuses = [each.status for each in failures]
    # Dying, where the other twin refuses in good order, is a difference, once some call is known to work.
    worse = next((side for status in ("crashed", "hung") for side in (0, 1) if statuses[side] == status), None)
    if worse is not None:
        rule = _FAILURES[statuses[worse]] if statuses[0] != statuses[1] else None
        return Judgement(rule, (), f"{trial.call} {shown[worse]}", shown, _cause(failures[worse]))
    settling = next((each.detail for each in failures if each.when_settling), None)
    return Judgement(None, (), settling and f"settling the result raises {settling}", shown)


def is_repeat(first: Outcomes, second: Outcomes) -> bool:
    """Whether two runs on one twin came to the same."""
    mismatches = [
        values.compare(*pair)
        for one, other in zip(first, second, strict=True)
        for pair in ((one.value, other.value), (one.state, other.state))
    ]
    same_end = [each.status == "returned" for each in first] == [each.status == "returned" for each in second]
    return same_end and not any(each and each.is_certain for each in mismatches)


def _compare_results(trial: Trial) -> Judgement:
    doubt = None
    for rank, (left, right) in enumerate(zip(*trial.sides, strict=True)):
        on_rank = f" on rank {rank}" if rank else ""
        for verb, noun, one, other in (
            ("returns", "result", left.value, right.value),
            ("leaves the instance as", "state", left.state, right.state),
        ):
            mismatch = values.compare(one, other)
            if mismatch and mismatch.is_certain:
                first, second = (f"{verb} {each}{on_rank}" for each in _contrast(one, other, mismatch))
                return Judgement("result", (0, 1), None, (first, second), f"the {noun} differs in {mismatch.what}")
            if mismatch and noun == "result":
                doubt = (
                    f"its results cannot be compared ({mismatch.what}); the probe's `settle` can make them plain data"
                )
    return Judgement(None, (0, 1), doubt)


def _contrast(left: object, right: object, mismatch: values.Mismatch) -> list[str]:
    shown = [values.show(left), values.show(right)]
    if shown[0] != shown[1] or not mismatch.where:
        return shown
    # The difference lies in what was cut short.
    return [
        f"{shown[0]}, with {mismatch.where.strip()} = {values.show(part)}" for part in (mismatch.left, mismatch.right)
    ]


def _failure(outcomes: Outcomes) -> Outcome:
    return next(each for status in _FAILURES for each in outcomes if each.status == status)


def _describe(outcomes: Outcomes) -> str:
    if all(each.status == "returned" for each in outcomes):
        return f"returns {values.show(outcomes[0].value)}"
    failure = _failure(outcomes)
    text = {"crashed": "kills the process: ", "raised": "raises ", "hung": "is still running "}[failure.status]
    ranks = [str(rank) for rank, each in enumerate(outcomes) if each.status == failure.status]
    # Which rank is seen to die first is a race.
    only = f" (on rank {', '.join(ranks)} only)" if len(ranks) < len(outcomes) and failure.status != "crashed" else ""
    return text + failure.detail + only


def _cause(failure: Outcome) -> str:
    """An error with its particulars left out, so that members that fail alike are listed together."""
    text = re.sub(r"'[^']*'|\"[^\"]*\"|`[^`]*`|\S*[_.]\w\S*|\d+", "...", failure.detail)
    head, colon, message = text.partition(": ")
    first_clause = re.split(r"[,:;]| \(|(?<!\.)\. ", message, maxsplit=1)[0]
    return textwrap.shorten(head + colon + first_clause, _MAX_CAUSE, placeholder=" ...")
