"""Proposes one member's calls: it seeks a call that the left twin accepts, and then varies it."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from attrcheck.behaviour import calls
from attrcheck.behaviour.calls import Call, Form, Slot
from attrcheck.behaviour.chance import Chance
from attrcheck.behaviour.guesses import arrays
from attrcheck.behaviour.guesses.candidates import SENSELESS, Candidates, Guesser
from attrcheck.behaviour.guesses.value import STATED, UNTYPED, Value

_MAX_STATED_COMBINATIONS = 256
_MAX_REPEATS_IN_A_ROW = 40
_OPENING_KINDS, _OPENING_VALUES = 2, 3
Chosen = dict[str, tuple[Slot, Value]]


class Planner:
    def __init__(self, forms: Sequence[Form], guesser: Guesser) -> None:
        self._guesser = guesser
        self._samples = list(guesser.samples)
        self._candidates: dict[tuple[int, str], Candidates] = {}
        self.forms = [form for form in forms if not self.unfilled(form)]
        self._proposed: set[object] = set()
        self._accepted: dict[str, list[Call]] = {}  # by sample
        # By parameter and kind of value.
        self._tries: Counter[tuple[str, str]] = Counter()
        self._successes: Counter[tuple[str, str]] = Counter()
        self._float_refusals: Counter[str] = Counter()  # by parameter, of float operands that broadcast
        self._used: set[tuple[str, object]] = set()
        self._odds: dict[tuple[int, str], tuple[list[str], list[float]]] = {}  # kinds and their running weights
        self._turn = 0
        self._optional_turns: dict[int, Iterator[tuple[Slot, ...]]] = {}

    @property
    def breadth(self) -> int:
        """The most parameters that one call can have."""
        return max((len(form.slots) for form in self.forms), default=0)

    def unfilled(self, form: Form) -> list[str]:
        """Return the required parameters for which there is no value to try."""
        required = (slot for slot in form.slots if slot.is_required)
        return [slot.name for slot in required if not any(self._options(slot, each) for each in self._samples)]

    def stated(self) -> list[Call]:
        """Return the calls that need no guess, on every sample."""
        return [
            call
            for sample in self._samples
            for form in self.forms
            for call in calls.stated_calls(form, self._guesser, sample, _MAX_STATED_COMBINATIONS)
            if self._is_new(call)
        ]

    def openings(self) -> list[Call]:
        """Return, on every sample, the first few values of a leading axis, shape or index, with no other argument."""
        found = []
        for form in (each for each in self.forms if each.slots and each.slots[0].is_about_shape and not each.fixed):
            first, *others = form.slots
            for sample in self._samples if not any(slot.is_required for slot in others) else ():
                kinds = sorted(self._options(first, sample).values(), key=lambda values: bool(values[0].operands))
                values = [value for values in kinds[:_OPENING_KINDS] for value in values[:_OPENING_VALUES]]
                found += [Call(form, sample, ((first, value),)) for value in values]
        return [call for call in found if self._is_new(call)]

    def pairings(self) -> list[Call]:
        """Return each sample with each other of its dtype, given for all the required parameters."""
        found = []
        for form, sample in itertools.product(self.forms, self._samples):
            required = [slot for slot in form.slots if slot.is_required]
            options = [self._options(slot, sample) for slot in required]
            kinds = [kind for kind in options[0] if all(kind in each for each in options)] if options else []
            for kind in (kind for kind in kinds if kind.startswith("twin") and "dtype" not in kind and not form.fixed):
                found += [Call(form, sample, tuple((slot, value) for slot in required)) for value in options[0][kind]]
        return [call for call in found if self._is_new(call)]

    @property
    def is_elementwise(self) -> bool:
        """Whether it has taken its operands as an element-wise operation does: all that broadcast, and no others."""
        required = {slot.name for form in self.forms for slot in form.slots if slot.is_required}
        return not any(self._successes[name, arrays.UNRELATED] or self._float_refusals[name] for name in required)

    def propose(self, count: int, chance: Chance) -> list[Call]:
        """Return calls that were not proposed before. There are fewer once the choices run out."""
        found: list[Call] = []
        repeats = 0
        while self.breadth and len(found) < count and repeats < _MAX_REPEATS_IN_A_ROW:
            call = self._next(chance)
            repeats += 1
            if call and self._is_new(call):
                found.append(call)
                repeats = 0
        return found

    def draw(self, sample: str, chance: Chance, echoes: Sequence[Value] = ()) -> Call | None:
        """Return a call for the second step of a scenario. It may repeat `echoes`, the values of the first."""
        known = self._accepted.get(sample)
        base = chance.pick(known) if known and chance.holds(0.6) else self._fresh(sample, chance)
        if not base or not base.form.slots:
            return base
        chosen = _by_name(base)
        if not known and chance.holds(0.3):
            self._fill(chosen, chance.pick(base.form.slots), sample, chance)
        for slot, echo in zip(base.form.slots, echoes if chance.holds(0.5) else (), strict=False):
            if any(each.identity == echo.identity for each in self._options(slot, sample).get(echo.kind, ())):
                chosen[slot.name] = slot, echo
        return self._call(base, chosen, chance)

    def learn(self, call: Call, is_accepted: bool) -> None:
        self._odds.clear()
        keys = [(slot.name, value.kind) for slot, value in call.chosen]
        broadcasts = all(kind in ("twin", arrays.SPREADS) for _, kind in keys)
        if broadcasts and not is_accepted and "float" in self._guesser.samples[call.sample].dtype:
            self._float_refusals.update(name for name, _ in keys)
        if is_accepted:
            self._successes.update(keys)
            if not any(value is SENSELESS for value in call.values):
                self._accepted.setdefault(call.sample, []).append(call)
        # A kind that has worked before is not to blame.
        self._tries.update(key for key in keys if is_accepted or not self._successes[key])

    def is_ill_typed(self, call: Call, unless_all_are: bool = False) -> bool:
        """Whether it has a guess of a kind that the left twin never accepted for that parameter."""
        accepting = {name for name, _ in self._successes}
        return any(
            value.origin == UNTYPED and not self._successes[slot.name, value.kind]
            for slot, value in call.chosen
            if slot.name in accepting or not unless_all_are
        )

    def is_senseless(self, call: Call) -> bool:
        """Whether it has a guess for a parameter that the left twin ignores."""
        return any(
            value is SENSELESS or (value.origin == UNTYPED and self._successes[slot.name, SENSELESS.kind])
            for slot, value in call.chosen
        )

    def _next(self, chance: Chance) -> Call | None:
        self._turn += 1
        is_fresh = not self._accepted or self._turn % 3 == 0
        if is_fresh:
            # The first calls stay with the first sample, so that the same kinds are not rejected on each.
            base = self._fresh(chance.pick(self._samples) if self._turn > 4 else self._samples[0], chance)
        else:
            base = chance.pick(self._accepted[chance.pick(list(self._accepted))])
        if not base or not base.form.slots:
            return base
        chosen = _by_name(base)
        optional = [slot for slot in base.form.slots if not slot.is_required]
        if is_fresh and chosen and chance.holds(0.7):
            changed: Sequence[Slot] = ()
        elif optional and (is_fresh or chance.holds(0.7)):
            chosen = {name: each for name, each in chosen.items() if each[0].is_required}
            changed = next(self._optional_turns.setdefault(id(base.form), _alone_and_in_pairs(optional)))
        else:
            changed = [chance.pick(base.form.slots)]
        for slot in changed:
            self._fill(chosen, slot, base.sample, chance)
        return self._call(base, chosen, chance)

    def _fresh(self, sample: str, chance: Chance) -> Call | None:
        form = chance.pick(self.forms)
        chosen: Chosen = {}
        for slot in (slot for slot in form.slots if slot.is_required):
            before = [value.kind for _, value in chosen.values()]
            if not self._fill(chosen, slot, sample, chance, before[-1] if before and chance.holds(0.4) else None):
                return None
        fixed = chance.pick(calls.fixed_arguments(form, self._guesser, sample)) if form.fixed else ()
        return Call(form, sample, tuple(chosen.values()), fixed)

    def _call(self, base: Call, chosen: Chosen, chance: Chance) -> Call | None:
        """Put the arguments in order, and fill the places before one that must go by position."""
        slots = base.form.slots
        last = max((slot.position or 0 for slot, _ in chosen.values() if not slot.prefers_keyword), default=-1)
        before = [slot for slot in slots if slot.position is not None and slot.position < last]
        if len(before) < last or not all(
            slot.name in chosen or self._fill(chosen, slot, base.sample, chance) for slot in before
        ):
            return None
        return base._replace(chosen=tuple(chosen[slot.name] for slot in slots if slot.name in chosen))

    def _fill(self, chosen: Chosen, slot: Slot, sample: str, chance: Chance, kind: str | None = None) -> bool:
        options = self._options(slot, sample)
        if not options:
            return False
        if kind not in options:
            if (id(slot), sample) not in self._odds:
                weights = (self._weight(slot, values) for values in options.values())
                self._odds[id(slot), sample] = list(options), list(itertools.accumulate(weights))
            kind = chance.weighted(*self._odds[id(slot), sample])
        values = options[kind]
        value = next((each for each in values if (slot.name, each.identity) not in self._used), None)
        if value is None or (value.origin != STATED and chance.holds(0.3)):
            likely = [each for each in values if each.is_likely]
            value = chance.pick(likely if likely and chance.holds(0.4) else values)
        self._used.add((slot.name, value.identity))
        chosen[slot.name] = slot, value
        return True

    def _weight(self, slot: Slot, values: list[Value]) -> float:
        first = values[0]
        tries, successes = self._tries[slot.name, first.kind], self._successes[slot.name, first.kind]
        worth: float = len(values) ** 0.5 * (3 if first.is_likely or first.kind in ("int", "twin") else 1)
        if not tries:
            return worth * (20 if first.origin == STATED or first is SENSELESS else 2)
        if first is SENSELESS and successes:
            return 0
        return worth if successes else worth * 2 / (1 + tries) ** 2

    def _options(self, slot: Slot, sample: str) -> Candidates:
        # Hashing a slot's types for every choice would be slow.
        key = id(slot), sample
        if key not in self._candidates:
            self._candidates[key] = self._guesser.candidates(slot.wanted, sample)
        return self._candidates[key]

    def _is_new(self, call: Call) -> bool:
        chosen = tuple((slot.name, value.identity) for slot, value in call.chosen)
        key = call.form.action, call.sample, chosen, call.fixed
        is_new = key not in self._proposed
        self._proposed.add(key)
        return is_new


def _by_name(call: Call) -> Chosen:
    return {slot.name: (slot, value) for slot, value in call.chosen}


def _alone_and_in_pairs(optional: list[Slot]) -> Iterator[tuple[Slot, ...]]:
    """Yield each parameter alone, and then pairs and single ones in turn, without end."""
    singles = [(slot,) for slot in optional]
    yield from singles
    pairs = sorted(itertools.combinations(range(len(optional)), 2), key=lambda pair: pair[1] - pair[0])
    both = [(optional[first], optional[second]) for first, second in pairs] or singles
    for pair, single in zip(itertools.cycle(both), itertools.cycle(singles)):
        yield from (pair, single)
