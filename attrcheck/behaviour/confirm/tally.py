"""Counts up the conditions and options that are behind a member's verdict."""

import re
from collections.abc import Collection, Iterator, Sequence

from attrcheck.behaviour.explore.calls import Call
from attrcheck.model.finding import Coverage, Fact
from attrcheck.model.scenario import readable
from attrcheck.worker.execute.messages import Trial

_SIMPLE = re.compile(r"True|False|None|-?\d")
Labels = frozenset[str]


class Tally:
    def __init__(self) -> None:
        self._agreeing: set[str] = set()
        self._refused: set[str] = set()
        self._differing: dict[Fact | None, set[Labels]] = {}  # None where the worker had examples enough to not look

    def add(self, call: Call, conditions: Sequence[str], trial: Trial, facts: Sequence[Fact]) -> None:
        if trial.agrees:
            (self._agreeing if any(trial.returned) else self._refused).update(conditions, _options(call))
        elif facts or (all(trial.returned) and not (trial.doubt or trial.disagreements)):
            for fact in (*facts,) or (None,):
                self._differing.setdefault(fact, set()).add(frozenset([*conditions, *_options(call)]))

    def coverage(self, confirmed: Collection[Fact], untried: Sequence[str]) -> Coverage:
        """A label that agreed somewhere is blamed only if it differs alone. Else those that differ together are."""
        found = {labels for fact in (*confirmed, *[None] * bool(confirmed)) for labels in self._differing.get(fact, ())}
        differing = {label for labels in found for label in labels if len(labels) == 1 or label not in self._agreeing}
        rest = [labels for labels in found if labels and labels.isdisjoint(differing)]
        together = (" + ".join(sorted(labels)) for labels in rest if not any(other < labels for other in rest))
        agreeing, refused = self._agreeing - differing, self._refused - self._agreeing - differing
        return Coverage((*sorted(agreeing),), (*sorted(differing), *sorted(together)), (*sorted(refused),), (*untried,))


def _options(call: Call) -> Iterator[str]:
    """Yield each flag, literal and optional parameter, with its value unless that is one of many."""
    for slot, value in call.chosen:
        is_named = value.is_a_must and not value.operands
        if is_named or not slot.is_required:
            text = ", ".join(value.texts)
            yield f"{slot.name}={readable(text) if is_named or _SIMPLE.fullmatch(text) else '...'}"
