"""Counts the conditions and options that are behind a member's verdict."""

from collections.abc import Collection, Sequence

from attrcheck.behaviour.inputs.conditions import Condition, reaches_the_twin
from attrcheck.behaviour.inputs.guess import Guess
from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.model.finding import Coverage, Fact
from attrcheck.worker.execute.messages import AGREES, DIFFERS, Comparison
from attrcheck.worker.scenarios.values import for_people

Labels = frozenset[str]


class CoverageCounts:
    def __init__(self) -> None:
        self._agreeing: set[str] = set()
        self._refused: set[str] = set()
        self._differing: dict[Fact | None, set[Labels]] = {}  # None where the way was known, and not looked into

    def add(self, candidate: Candidate, comparison: Comparison, facts: Sequence[Fact]) -> None:
        if comparison.status == AGREES:
            (self._agreeing if any(comparison.returned) else self._refused).update(labels(candidate))
        elif facts or (comparison.status == DIFFERS and not comparison.differences):
            shown: Sequence[Fact | None] = facts
            for fact in shown or [None]:
                self._differing.setdefault(fact, set()).add(labels(candidate))

    def total(self, confirmed: Collection[Fact], untried: Sequence[str]) -> Coverage:
        """A label that agreed somewhere is blamed only if it differs alone. Else those that differ together are."""
        groups = {group for fact in (*confirmed, None) if confirmed for group in self._differing.get(fact, ())}
        differing = {label for group in groups for label in group if len(group) == 1 or label not in self._agreeing}
        unexplained = [group for group in groups if group and group.isdisjoint(differing)]
        together = [
            " + ".join(sorted(group)) for group in unexplained if not any(other < group for other in unexplained)
        ]
        return Coverage(
            agreeing=tuple(sorted(self._agreeing - differing)),
            differing=(*sorted(differing), *sorted(together)),
            refused=tuple(sorted(self._refused - self._agreeing - differing)),
            untried=tuple(untried),
        )


def labels(candidate: Candidate) -> Labels:
    """Name its conditions, flags, literals and optional parameters."""
    found = [each.label for each in candidate.conditions if _reaches_the_twin(each, candidate)]
    for parameter, guess in candidate.call.arguments:
        if not parameter.is_required or (guess.is_required and not guess.has_instances):
            found.append(f"{parameter.name}={_value_or_dots(guess)}")
    return frozenset(found)


def _reaches_the_twin(condition: Condition, candidate: Candidate) -> bool:
    """Under a condition that has made some operands plain, the other one may have changed only those."""
    arrays = candidate.scenario.arrays
    if not any(array.is_plain for array in arrays):
        return True
    base = candidate.call.alone()
    if len(base.samples) == len(arrays):
        marked = (old.replace(is_plain=new.is_plain) for old, new in zip(base.arrays, arrays, strict=True))
        base = base._replace(samples=tuple(marked))
    return reaches_the_twin(condition, base)


def _value_or_dots(guess: Guess) -> str:
    """A value is named unless it is one of many."""
    data = guess.values[0].data
    is_simple = len(guess.values) == 1 and (type(data) in (bool, type(None)) or (type(data) is int and abs(data) < 10))
    if is_simple or (guess.is_required and not guess.has_instances):
        return ", ".join(value.spell(for_people) for value in guess.values)
    return "..."
