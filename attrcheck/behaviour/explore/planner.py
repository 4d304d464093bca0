"""Proposes one member's calls: it seeks calls that the left twin accepts, and varies them in one thing at a time."""

import heapq
import itertools
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from attrcheck.behaviour.explore.calls import BY_KEYWORD, BY_POSITION, USUAL, Call, Form, Slot
from attrcheck.behaviour.explore.draws import Draws
from attrcheck.behaviour.explore.guesses.candidates import SENSELESS, Candidates, Guesser
from attrcheck.behaviour.explore.guesses.value import STATED, TYPED, UNTYPED, Value
from attrcheck.worker.execute.messages import RETURNED, Glimpse

WRONG_TYPE = ("TypeError", "AttributeError")
_MAX_STATED_COMBINATIONS = 256
_MAX_REPEATS = 8  # draws in a row that give nothing new, after which a variation is taken to be used up
_NEW_BASES, _MOST_OF_A_KIND = 8, 4
_MAX_WRONG_TYPES = 3  # after which a kind of value that was never accepted is given up
_ANEW, _ELSEWHERE, _OTHERWISE = "all required values anew", "on another sample", "passed the other way"


@dataclass(eq=False)
class _Variation:
    """One thing to change in an accepted call: a parameter's value to one of some kind, or one of the three above."""

    form: Form
    slot: Slot | None
    kind: str
    weight: float
    musts: int = 1  # the uses that it gets before any other gets more
    uses: int = 0
    rejections: int = 0
    wrong_types: int = 0
    waiting: dict[Call, Iterator[Value]] = field(default_factory=dict)  # by base: the values that it has yet to get


class Planner:
    def __init__(self, forms: Sequence[Form], guesser: Guesser) -> None:
        self._guesser = guesser
        self._samples = list(guesser.samples)
        self._candidates: dict[tuple[Slot, str], Candidates] = {}
        self.forms = [form for form in forms if not self.unfilled(form)]
        self.accepted: list[Call] = []
        self._bases: dict[Form, list[Call]] = {form: [] for form in self.forms}
        self._without: dict[Slot, dict[Call, None]] = {}  # for each parameter, the bases with it left out
        self._variations: dict[Hashable, _Variation] = {}
        self._proposed: dict[Call, _Variation | None] = {}
        self._seen: set[Hashable] = set()
        self._successes: Counter[tuple[str, str]] = Counter()  # by parameter and kind of value

    def unfilled(self, form: Form) -> list[str]:
        """Return the required parameters for which there is no value to try."""
        required = (slot for slot in form.slots if slot.is_required)
        return [slot.name for slot in required if not any(self.options(slot, each) for each in self._samples)]

    def stated(self) -> list[Call]:
        """Return the calls that need no guess, on every sample: bare ones, and those from the probe's tables."""
        found = [call for sample in self._samples for form in self.forms for call in self._stated(form, sample)]
        return [call for call in found if self._is_new(call)]

    def likeliest(self, with_an_option: bool = False) -> list[Call]:
        """Return, for each sample, the call with the first guess for each required parameter."""
        found: list[Call | None] = []
        for sample, form in itertools.product(self._samples, self.forms):
            firsts = {slot: each[0] for slot in form.slots for each in [*self.options(slot, sample).values()][:1]}
            if all(slot in firsts for slot in form.slots if slot.is_required):
                chosen = tuple(each for each in firsts.items() if each[0].is_required)
                call = Call(form, sample, chosen, self._fixed(form, sample)[0])
                optional = (slot for slot in firsts if not slot.is_required)
                changed = (self.changed(call, slot, firsts[slot], Draws(slot.name)) for slot in optional)
                found += changed if with_an_option else [call]
        return [call for call in found if call and self._is_new(call)]

    def propose(self, count: int, draws: Draws) -> list[Call]:
        """Return calls that were not proposed before. Each variation has a share by its weight, less if it fails."""
        for form in self.forms:
            self._open(form)
        found = self._take_turns(count, draws)
        # Once the variations of the bases are used up, further accepted calls become bases.
        used = {base for bases in self._bases.values() for base in bases}
        spare = [each for each in self.accepted if each.form.slots[1:] and each not in used] * (len(found) < count)
        for call in draws.shuffled(spare)[:_NEW_BASES]:
            self._add_base(call)
        return found + (self._take_turns(count - len(found), draws) if spare else [])

    @property
    def has_musts(self) -> bool:
        """Whether a kind of value, a flag or a literal is yet to be tried."""
        return any(
            each.slot and each.uses < each.musts and not self._is_given_up(each) for each in self._variations.values()
        )

    def missed_musts(self) -> list[Call]:
        """Return an accepted call changed to each flag, literal or stated value that no call has been given."""
        given = {(slot, value.texts) for call in self._proposed for slot, value in call.chosen}
        plainest = {call.form: call for call in sorted(self.accepted, key=lambda each: -len(each.chosen))}
        found = (
            self.changed(base, slot, value, Draws(slot.name))
            for form, base in plainest.items()
            for slot in form.slots
            for values in self.options(slot, base.sample).values()
            for value in values
            if value.is_a_must and (slot, value.texts) not in given
        )
        return [call for call in found if call and self._is_new(call)]

    def with_each_option(self, base: Call, only_musts: bool) -> list[Call]:
        """Return the call changed to each flag, literal and stated value, and perhaps to all that suit a name."""
        found = (
            self.changed(base._replace(passing=passing), slot, value, Draws(slot.name))
            for slot in base.form.slots
            for passing in (USUAL, BY_KEYWORD if slot.is_required else BY_POSITION)
            for values in self.options(slot, base.sample).values()
            for value in values[: None if values[0].is_a_must else _MOST_OF_A_KIND]
            if value.is_a_must or (value.is_likely and not only_musts)
            if passing == USUAL or not value.operands
        )
        return [call for call in found if call and self._is_new(call)]

    def _take_turns(self, count: int, draws: Draws) -> list[Call]:
        variations = draws.shuffled(list(self._variations.values()))
        waiting = [(self._cost(each), at) for at, each in enumerate(variations) if not self._is_given_up(each)]
        heapq.heapify(waiting)
        found: list[Call] = []
        while waiting and len(found) < count:
            variation = variations[at := heapq.heappop(waiting)[1]]
            calls = itertools.islice(self._vary(variation, draws), _MAX_REPEATS)
            if call := next((each for each in calls if each and self._is_new(each, variation)), None):
                found.append(call)
                variation.uses += 1
                # A kind that is yet to be accepted waits to hear of its first tries.
                if self._is_proven(variation) or variation.uses - variation.rejections < _MAX_WRONG_TYPES:
                    heapq.heappush(waiting, (self._cost(variation), at))
            else:
                variation.musts = 0
        return found

    def learn(self, call: Call, glimpse: Glimpse) -> None:
        if glimpse.status != RETURNED:
            if variation := self._proposed.get(call):
                variation.rejections += 1
                variation.wrong_types += glimpse.error in WRONG_TYPE
            return
        kinds = [(slot.name, value.kind) for slot, value in call.chosen]
        is_senseless = any(value is SENSELESS for _, value in call.chosen)
        # Python's `==` takes anything, which is no sign that its operand is ignored.
        self._successes.update(() if is_senseless and call.form.member in ("__eq__", "__ne__") else kinds)
        if is_senseless:
            return
        self.accepted.append(call)
        flags = ((slot.name, value.texts) for slot, value in call.chosen if value.is_a_must)
        features = {(call.form, each) for each in (call.sample, glimpse.path, *kinds, *flags)}
        if not features <= self._seen:
            self._seen |= features
            self._add_base(call)

    def is_ill_typed(self, call: Call, unless_all_are: bool = False) -> bool:
        """Whether it has a guess of a kind that the left twin never accepted for that parameter."""
        return any(
            value.origin == UNTYPED
            and not self._successes[slot.name, value.kind]
            and (not unless_all_are or any(name == slot.name for name, _ in self._successes))
            for slot, value in call.chosen
        )

    def is_senseless(self, call: Call) -> bool:
        """Whether it has a guess for a parameter that the left twin ignores."""
        return any(
            value is SENSELESS or (value.origin == UNTYPED and self._successes[slot.name, SENSELESS.kind])
            for slot, value in call.chosen
        )

    def options(self, slot: Slot, sample: str) -> Candidates:
        if (slot, sample) not in self._candidates:
            self._candidates[slot, sample] = self._guesser.candidates(slot.wanted, sample)
        return self._candidates[slot, sample]

    def changed(self, call: Call, slot: Slot, value: Value, draws: Draws) -> Call | None:
        chosen = {**dict(call.chosen), slot: value}
        return self._completed(call, chosen, draws)

    def moved(self, call: Call, sample: str, draws: Draws) -> Call | None:
        """Return the call on another sample, with the values that play the same part there."""
        if sample == call.sample:
            return call
        chosen = {}
        for slot, value in call.chosen:
            before, after = (self.options(slot, each).get(value.kind, [value]) for each in (call.sample, sample))
            chosen[slot] = after[before.index(value) % len(after)] if value in before else value
        fixed = draws.pick(self._fixed(call.form, sample)) if call.fixed else ()
        return self._completed(call._replace(sample=sample, fixed=fixed), chosen, draws)

    def anew(self, form: Form, sample: str, draws: Draws) -> Call | None:
        """Return a call with a value drawn for each required parameter. Neighbours often want the same kind."""
        chosen: dict[Slot, Value] = {}
        kind = None
        for slot in (slot for slot in form.slots if slot.is_required):
            if not (value := self._draw(slot, sample, draws, kind if draws.below(2) else None)):
                return None
            chosen[slot], kind = value, value.kind
        return Call(form, sample, tuple(chosen.items()), draws.pick(self._fixed(form, sample)))

    def _open(self, form: Form) -> None:
        """Give a form its first variations. With no accepted call to vary, the bare one on each sample serves."""
        required = sum(slot.is_required for slot in form.slots)
        if required and (form, _ANEW) not in self._variations:
            self._variations[form, _ANEW] = _Variation(form, None, _ANEW, 8 * (required - 1) + 0.5)
        if not self._bases[form] and required < 2:
            for sample in self._samples:
                self._add_base(Call(form, sample, (), self._fixed(form, sample)[0]))

    def _add_base(self, call: Call) -> None:
        form = call.form
        self._bases[form].append(call)
        required = [slot for slot in form.slots if slot.is_required and not call.chosen]
        for slot in required or form.slots:
            others = tuple(each for each in call.chosen if each[0] is not slot)
            self._without.setdefault(slot, {})[call._replace(chosen=others)] = None
            for kind, values in self.options(slot, call.sample).items():
                if (slot, kind) not in self._variations:
                    musts = sum(each.is_a_must for each in values)
                    self._variations[slot, kind] = _Variation(form, slot, kind, _weight(values), max(1, musts))
        for kind in (_ELSEWHERE, _OTHERWISE) if call.chosen else ():
            self._variations.setdefault((form, kind), _Variation(form, None, kind, 4))

    def _vary(self, variation: _Variation, draws: Draws) -> Iterator[Call | None]:
        bases, slot = self._bases[variation.form], variation.slot
        if slot:
            # Bases that differ only in this parameter would give the same calls.
            others = list(self._without[slot])
            first = draws.below(len(others))
            for base in others[first:] + others[:first]:
                if base not in variation.waiting:
                    # Each base takes up the values where the others have got to, so that all are soon tried.
                    values = self.options(slot, base.sample).get(variation.kind, [])
                    start = variation.uses % (len(values) or 1)
                    variation.waiting[base] = iter(values[start:] + values[:start])
                calls = (self.changed(base, slot, value, draws) for value in variation.waiting[base])
                yield from (call for call in calls if call not in self._proposed)
            return
        while True:
            if variation.kind == _ANEW:
                yield self.anew(variation.form, draws.pick(self._samples), draws)
            elif not (base := draws.pick(bases)).chosen:
                yield None
            elif variation.kind == _ELSEWHERE:
                yield self.moved(base, draws.pick(self._samples), draws)
            else:
                yield self._completed(
                    base._replace(passing=draws.pick((BY_POSITION, BY_KEYWORD))), dict(base.chosen), draws
                )

    def _completed(self, call: Call, chosen: dict[Slot, Value], draws: Draws) -> Call | None:
        """Put the values in order, and fill the places before the last one that goes by position."""
        slots = call.form.slots
        call = Call(*call[:2], tuple((slot, chosen[slot]) for slot in slots if slot in chosen), *call[3:])
        last = call.last_position()
        if call.passing != USUAL and last == call._replace(passing=USUAL).last_position():
            call = call._replace(passing=USUAL)
        if last < 1:
            return call
        before = [slot for slot in slots if slot.position is not None and slot.position < last]
        gaps = {slot: _default(slot) or self._draw(slot, call.sample, draws) for slot in before if slot not in chosen}
        if len(before) < last or None in gaps.values():
            return None
        return (
            self._completed(call, chosen | {slot: value for slot, value in gaps.items() if value}, draws)
            if gaps
            else call
        )

    def _draw(self, slot: Slot, sample: str, draws: Draws, kind: str | None = None) -> Value | None:
        if not (options := self.options(slot, sample)):
            return None
        if kind not in options:
            accepted = [each for each in options if (slot.name, each) in self._successes]
            kinds = accepted if accepted and draws.below(4) else list(options)
            kind = draws.weighted(kinds, (_weight(options[each]) for each in kinds))
        values = options[kind]
        return values[min(draws.below(len(values)), draws.below(len(values)))]  # The likeliest come first.

    def _stated(self, form: Form, sample: str) -> Iterator[Call]:
        stated = [[(slot, value) for value in self._guesser.stated(slot.wanted, sample)] for slot in form.slots]
        required = [each for slot, each in zip(form.slots, stated, strict=True) if slot.is_required]
        added = [(one,) for each in stated for one in each if not one[0].is_required and one[0].takes_keyword]
        for fixed in self._fixed(form, sample):
            for at, chosen in enumerate(itertools.islice(itertools.product(*required), _MAX_STATED_COMBINATIONS)):
                yield from (Call(form, sample, chosen + each, fixed) for each in ((), *(() if at else added)))

    def _fixed(self, form: Form, sample: str) -> list[tuple[tuple[str | None, Value], ...]]:
        """Return the form's fixed arguments: once, or once for each choice of further instances."""
        if not form.fixed:
            return [()]
        choices = [self._guesser.from_table(entry, sample) for entry in form.fixed]
        keywords = [entry.get("keyword") for entry in form.fixed]
        rows = range(max(map(len, choices), default=1))
        return [tuple(zip(keywords, (each[row % len(each)] for each in choices), strict=True)) for row in rows]

    def _is_proven(self, variation: _Variation) -> bool:
        return not variation.slot or self._successes[variation.slot.name, variation.kind] > 0

    def _is_given_up(self, variation: _Variation) -> bool:
        if variation.slot and variation.kind != SENSELESS.kind and self._successes[variation.slot.name, SENSELESS.kind]:
            return True
        return variation.wrong_types >= _MAX_WRONG_TYPES and not self._is_proven(variation)

    def _cost(self, variation: _Variation) -> float:
        if variation.uses < variation.musts:
            return 0
        return variation.uses / variation.weight * (1 if self._is_proven(variation) else 1 + variation.rejections)

    def _is_new(self, call: Call, variation: _Variation | None = None) -> bool:
        is_new = call not in self._proposed
        self._proposed.setdefault(call, variation)
        return is_new


def _weight(values: list[Value]) -> float:
    """A kind of value deserves more tries if it has many, and if something speaks for it."""
    first = values[0]
    return float(len(values) ** 0.5 * (3 if first.origin == STATED or not first.is_wild else 1))


def _default(slot: Slot) -> Value | None:
    """Return the parameter's default, to fill its place with, if that is a plain constant."""
    text = slot.wanted.default or ""
    is_plain = text in ("None", "True", "False") or text.lstrip("-").replace(".", "", 1).isdigit()
    return Value((text,), "default", origin=TYPED) if is_plain else None
