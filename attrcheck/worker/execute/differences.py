"""The comparator's mismatches as ways of differing, with the evidence that a report shows."""

from __future__ import annotations

from collections.abc import Sequence

from ..scenarios.scenario import INSTANCE, OVERWRITE, RESULT, WRITE, Scenario
from . import answers, compare, fields, looks
from .compare import Mismatch
from .data import (
    BACKWARD,
    SETTLING,
    Data,
    Items,
    Key,
    Numbers,
    Outcome,
    Record,
    as_numbers,
    child_at,
    contents,
    type_name,
)
from .failures import opening
from .messages import (
    DECLARED_PART,
    GRADIENT_PART,
    INSTANCE_PART,
    LAYOUT_PART,
    LEFT,
    RAISED,
    RESULT_PART,
    RETURNED,
    RIGHT,
    STRIDES,
    Comparison,
    Difference,
    Look,
    Part,
    Seen,
    WayKey,
)
from .printing import show, show_apart

LOST_WRITE = "lost-write"
WHEN_READ = ", when the result is read"  # The call itself has returned.


def kind_of(part: Part, scenario: Scenario) -> str:
    """Say what differs: the `result`, the instance's `state`, an `argument`, a `gradient`, or a lost write."""
    last = scenario.steps[-1] if scenario.steps else None
    if part.kind == LAYOUT_PART:
        return "result"
    if last and last.action == OVERWRITE:
        return LOST_WRITE
    if part.kind in (RESULT_PART, DECLARED_PART):
        return "result"
    if part.kind == GRADIENT_PART:
        return "gradient"
    if last and last.action == WRITE:
        return LOST_WRITE
    if part == Part(INSTANCE_PART, last.on if last else INSTANCE):
        return "state"
    if part == Part(INSTANCE_PART, INSTANCE):
        # A function's first operand counts as its instance.
        return LOST_WRITE if last and last.on == RESULT else "state"
    return "argument"


def key_of(mismatch: Mismatch, left: Outcome, right: Outcome, scenario: Scenario) -> WayKey:
    if mismatch.is_of_a_failure:
        return _key_of_failures(left, right)
    kind, field = kind_of(mismatch.part, scenario), fields.of(mismatch, left, scenario)
    if kind == LOST_WRITE and scenario.steps[-1].action == OVERWRITE:
        return WayKey(kind, None, (compare.VALUE, "to the base"), field)
    if kind in (LOST_WRITE, "argument"):
        # How an unwritten argument or instance differs depends only on what it held before.
        return WayKey(kind, None, (compare.VALUE,), field)
    # Types are named only at the top, since those inside vary with the input.
    if mismatch.aspect == compare.TYPE and not mismatch.keys and kind != "gradient":
        return WayKey(kind, None, (mismatch.aspect, type_name(mismatch.left), type_name(mismatch.right)), field)
    return WayKey(kind, None, (mismatch.aspect,), field)


def _key_of_failures(left: Outcome, right: Outcome) -> WayKey:
    if left.failure and right.failure:
        return WayKey("errors", None, (left.failure.name, right.failure.name))
    side, failure = (LEFT, left.failure) if left.failure else (RIGHT, right.failure)
    assert failure
    return WayKey("backward-raised" if failure.stage == BACKWARD else "raised", side, (failure.name,))


def cause_of(right: Seen) -> str:
    """Tells apart the errors of one class that the right twin raises."""
    return opening(right.text.removesuffix(WHEN_READ)) if right.status == RAISED else ""


def shows(comparison: Comparison, wanted: tuple[WayKey, str]) -> bool:
    """Whether it has the way, with that cause."""
    return any((each.key, cause_of(each.seen[RIGHT])) == wanted for each in comparison.differences)


def of_failures(key: WayKey, left: Outcome, right: Outcome) -> Difference:
    rule = {"errors": "error", "raised": "raises", "backward-raised": "gradient"}[key.kind]
    gradients = [part for outcome in (left, right) for part in outcome.parts if part.kind == GRADIENT_PART]
    part = gradients[0] if rule == "gradient" and gradients else Part(RESULT_PART)

    def seen(outcome: Outcome) -> Seen:
        if not outcome.failure:
            return Seen(RETURNED, show(outcome.parts.get(part)))
        if rule == "gradient":
            return Seen(RAISED, f"{outcome.failure.text}, in the backward pass")
        is_in_reading = rule == "raises" and outcome.failure.stage == SETTLING
        return Seen(RAISED, outcome.failure.text + (WHEN_READ if is_in_reading else ""))

    return Difference(
        rule,
        key,
        (seen(left), seen(right)),
        part,
        looks.at_failure(left, right),
        is_own_error=bool(right.failure and right.failure.is_the_twins_own),
        is_refusal=bool(right.failure and right.failure.is_refusal),
    )


def of_values(key: WayKey, mismatches: Sequence[Mismatch], left: Outcome, right: Outcome) -> Difference:
    """The mismatches are all of one way, and the first is shown."""
    first = mismatches[0]
    if first.aspect == compare.CLASS:
        seen = Seen(RETURNED, show(left.result)), Seen(RETURNED, f"{show(right.result)}, as {first.right.text}")
        return Difference("result", key, seen, look=first.right.look)
    if first.aspect == compare.LAYOUT:
        seen = Seen(RETURNED, f"an array with {first.left.text}"), Seen(RETURNED, f"an array with {first.right.text}")
        return Difference("result", key, seen, look=Look((STRIDES,)))
    shown = show(left.parts[first.part]), show(right.parts[first.part])
    # The difference may lie in what was cut short, or in digits that an array does not show.
    if shown[0] == shown[1] or ("..." in shown[0] and (first.keys or first.positions)):
        where = _where(left.parts[first.part], first.keys)
        apart = show_apart(first.left, first.right)
        if first.positions:
            where += f" item {first.positions[0]}" if type(first.left) is Numbers and first.left.shape else ""
            apart = show_apart(*first.elements_at(first.positions[0]))
        elif type(first.left) is type(first.right) is Items and first.aspect == compare.VALUE:
            where, apart = f"{where} length", (_length(first.left), _length(first.right))
        shown = (
            f"{shown[0]}, with {where.strip() or 'it'} = {apart[0]}",
            f"{shown[1]}, with {where.strip() or 'it'} = {apart[1]}",
        )
    if key.kind == "gradient":
        shown = _of_a_gradient(left.parts[first.part], shown[0]), _of_a_gradient(right.parts[first.part], shown[1])
    return Difference(
        rule="gradient" if key.kind == "gradient" else "result",
        key=key,
        seen=(Seen(RETURNED, shown[0]), Seen(RETURNED, shown[1])),
        part=first.part,
        look=looks.at_mismatch(first, left, right),
        answer=answers.of(mismatches),
        is_of_containers=_is_of_containers(first),
    )


def _of_a_gradient(gradient: Data, shown: str) -> str:
    """A missing gradient is read as zeros, so a report cannot say which of the two it was."""
    is_all_zeros = type(gradient) is Numbers and gradient.size > 0 and not any(gradient.elements)
    return f"None or {shown}" if is_all_zeros else shown


def _is_of_containers(mismatch: Mismatch) -> bool:
    """Such values have their contents compared too, so a wrong value in them is a mismatch of its own."""
    if mismatch.aspect != compare.TYPE:
        return False
    left, right = as_numbers(mismatch.left), as_numbers(mismatch.right)
    if left and right:
        return "array" in (left.form, right.form)
    return type(mismatch.left) is type(mismatch.right) is Items


def _length(items: Items) -> str:
    return f"over {len(items.items)}" if items.is_cut and not items.length else str(items.length or len(items.items))


def _where(data: Data, keys: Sequence[Key]) -> str:
    text = ""
    for key in keys:
        if type(data) is Record and type(key) is int:
            data = contents(data)
        text += {Record: f".{key}", Numbers: f" item {key}"}.get(type(data), f"[{key}]")
        data = child_at(data, key)
    return text
