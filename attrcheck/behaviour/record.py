"""What one member's trials have shown so far: differences, agreement, and first steps for other members."""

import itertools
import re
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from attrcheck.behaviour import choose
from attrcheck.behaviour.calls import Call
from attrcheck.behaviour.guesses.value import STATED
from attrcheck.behaviour.instances import Instances
from attrcheck.behaviour.outline import Sample, array_in
from attrcheck.behaviour.ranks import is_disruptive
from attrcheck.behaviour.starts import Start
from attrcheck.model.finding import Difference, Fact
from attrcheck.model.observations import Outcome, Trial
from attrcheck.model.scenario import ASSIGN, INSTANCE, READ, RESULT, Scenario
from attrcheck.rules.behaviour import values
from attrcheck.rules.behaviour.trials import Judgement, error_name, judge

_MAX_STARTS, _MAX_WILD_STARTS = 48, 4
_MANY = 10
_RETURNS = "returns"
_FIELD = re.compile(r"\.(\w+)")


class Sighting(NamedTuple):
    """A difference that has yet to be shrunk and repeated."""

    difference: Difference
    call: Call
    is_disruptive: bool
    is_deliberate: tuple[bool, ...]  # on each twin, whether a `raise` statement raised

    def oddness(self, sample_order: Mapping[str, int]) -> tuple[object, ...]:
        """Orders sightings from the best example to the worst."""
        steps, arguments, length = self.difference.scenario.size
        texts = [text for each in self.call.values for text in each.texts]
        # 0 and 1 often behave unlike other numbers, so they make poor examples.
        numbers = [text.replace("0", "9").replace("1", "8") for text in texts]
        guesses = sum(each.is_wild + (each.origin != STATED) for each in self.call.values)
        return steps, arguments, guesses, sample_order[self.difference.scenario.steps[0].name], length, numbers


class Record:
    def __init__(self, instances: Instances, samples: dict[str, Sample]) -> None:
        self._instances, self._samples = instances, samples
        self._are_stored_alike = instances.are_stored_alike
        self._sorts = {self._sort(trial.sides[0][0], trial.sides[1][0]) for trial in instances.fresh.values()}
        self.sightings: dict[Fact, list[Sighting]] = {}
        self.returned: Counter[str] = Counter()  # left, right, either, agreeing, and with a value other than None
        self.ways: set[Fact] = set()
        self.doubts: Counter[Fact] = Counter()  # of scenarios that returned on both
        self.failure_doubt: Fact | None = None
        self.has_visible_effect = self.changes_storage = False
        self.first_return: Trial | None = None
        self.read_values: dict[str, None] = {}
        self._read_types: set[str] = set()
        self._agreeing: list[tuple[Scenario, set[Hashable]]] = []
        self._starts: dict[Hashable, tuple[Start, set[Hashable]]] = {}
        self.containers: list[Start] = []  # calls that return a plain list, set or dict
        self.suspects: list[Start] = []  # scenarios after which the twins look alike and store different things
        self.confirmed: set[str] = set()  # members whose unconfirmed difference a step of this one has shown

    def add(self, trial: Trial, call: Call, start: Start | None = None, is_write: bool = False) -> Judgement:
        judgement = judge(trial, self._instances.baseline)
        difference = judgement.difference
        if difference and (difference.way.kind == "lost-write") != is_write:
            return judgement  # It belongs to the other step's member.
        if not is_write:
            self._count(trial, judgement)
        if start and start.unconfirmed and difference and not difference.part:
            self.confirmed.add(start.member)
        if start and start.unconfirmed and (is_private(start.unconfirmed) or (difference and difference.part)):
            return judgement
        if difference and not is_write and self._needs_confirming(difference, trial):
            self._suspect(trial, call, difference.part or RESULT, difference)
        elif difference:
            is_deliberate = tuple(outcomes[0].is_deliberate for outcomes in trial.sides)
            sighting = Sighting(difference, call, any(map(is_disruptive, trial.sides)), is_deliberate)
            self.sightings.setdefault(difference.way, []).append(sighting)
        elif not judgement.doubt and (judgement.worked or trial.sides[0][0].stage == "call"):
            self._agreeing.append((trial.scenario, _features(trial, call)))
        if len(judgement.worked) == 2 and not difference and not is_write:
            self._look_for_starts(trial, call, is_first_step=start is None)
        return judgement

    @property
    def agreements(self) -> int:
        return self.returned["agreeing"]

    def starts(self) -> list[Start]:
        """An instance that holds a wild guess says little of the next step, so such starts are fewer."""
        by_wildness: tuple[list[tuple[Start, set[Hashable]]], ...] = [], []
        for start, features in self._starts.values():
            by_wildness[any(value.is_wild for value in start.call.values)].append((start, features))
        tame, wild = by_wildness
        return choose.varied(tame, _MAX_STARTS) + choose.varied(wild, _MAX_WILD_STARTS if tame else _MAX_STARTS)

    def agreeing(self, count: int) -> tuple[Scenario, ...]:
        """Of a few, all are plain calls that return, if there are such."""
        plain = [each for each in self._agreeing if len(each[0].uses) == 1 and _RETURNS in each[1]]
        return tuple(choose.varied(plain if plain and count < _MANY else self._agreeing, count, pads=False))

    def _count(self, trial: Trial, judgement: Judgement) -> None:
        worked = judgement.worked
        self.returned["left"] += 0 in worked
        self.returned["right"] += 1 in worked
        self.ways |= {judgement.difference.way} if judgement.difference and worked else set()
        self.returned["either"] += bool(worked)
        self.returned["agreeing"] += len(worked) == 2 and not judgement.difference
        self.returned["value"] += any(trial.sides[side][0].value is not None for side in worked)
        if len(worked) == 2:
            self.first_return = self.first_return or trial
        if judgement.doubt and len(worked) == 2:
            self.doubts[judgement.doubt] += 1
        elif judgement.doubt:
            self.failure_doubt = self.failure_doubt or judgement.doubt

    def _needs_confirming(self, difference: Difference, trial: Trial) -> bool:
        """Whether a field differs through the fault of the member that reads it, or may be a mere cache."""
        left, right = trial.sides[0][0], trial.sides[1][0]
        field = _FIELD.match(difference.where)
        variable = difference.part or RESULT
        if not field or variable not in left.stored or difference.part == RESULT or not trial.scenario.uses:
            return False
        if is_private(difference):
            return bool(difference.part) and left.value is not None and left.result_is != "twin"
        is_read = any(each.name == field[1] != trial.scenario.uses[-1].name for each in self._instances.view.members)
        return is_read and left.stored[variable] == right.stored.get(variable) and "?" not in left.stored[variable]

    def _suspect(self, trial: Trial, call: Call, on: str, unconfirmed: Difference | None = None) -> None:
        is_on_result = any(step.on == RESULT for step in trial.scenario.uses)
        if not is_on_result and on in (INSTANCE, RESULT):
            self.suspects.append(Start(trial.scenario, call, on, call.sample, unconfirmed=unconfirmed))

    def _look_for_starts(self, trial: Trial, call: Call, is_first_step: bool) -> None:
        left, right = trial.sides[0][0], trial.sides[1][0]
        if self._are_stored_alike and (
            on := next((v for v in left.stored if left.stored[v] != right.stored.get(v)), "")
        ):
            self._suspect(trial, call, on)
        if not is_first_step:
            return
        sample, scenario = trial.scenario.steps[0].name, trial.scenario
        left_out = self._instances.baseline.unsteady.get(sample)
        before, after = self._instances.state(sample), left.states[INSTANCE]
        change = None
        if left_out is not None and repr(before) != repr(after):
            change = values.compare(values.without(before, left_out), values.without(after, left_out))
        is_visible = bool(change and change.is_certain)
        self.has_visible_effect |= is_visible
        self.changes_storage |= left.changed or right.changed
        # What is assigned without a check can be anything, and only a value of the usual type is a fair start.
        if call.form.action == ASSIGN and not self._read_types & {values.type_name(left.value), "None"}:
            return
        features = _features(trial, call)
        if is_visible or left.changed or right.changed or (left.value is None and call.form.action != READ):
            changes_values = is_visible and _shape(before) == _shape(after)
            state = sample, left.stored[INSTANCE], right.stored[INSTANCE], repr(after) if is_visible else ""
            self._offer(Start(scenario, call, INSTANCE, sample, state, changes_values=changes_values), features)
        if left.result_is == right.result_is == "twin":
            sort = self._sort(left, right)
            like, makeup = self._most_like(left.value, sample), (left.makeup, right.makeup)
            start = Start(scenario, call, RESULT, like, sort, makeup, self._rank(sort, left.value))
            self._offer(start, features | {sort, ("sort", sort), ("result", left.stored[RESULT])})
        elif left.result_is == right.result_is == "container":
            self.containers.append(Start(scenario, call, RESULT, sample))
        if call.form.action == READ:
            self._read_types.add(values.type_name(left.value))
            self.read_values.update({repr(left.value): None} if values.kind(left.value) == "plain" else {})

    def _offer(self, start: Start, features: set[Hashable]) -> None:
        key = (start.on, start.group) if start.on == INSTANCE else start.scenario
        self._starts.setdefault(key, (start, features))

    def _sort(self, left: Outcome, right: Outcome) -> Hashable:
        array = array_in(left.value if left.value is not None else left.states.get(INSTANCE))
        return left.makeup, right.makeup, array and (len(array["shape"]), array["type"], len(array["value"]) == 1)

    def _rank(self, sort: Hashable, value: Any) -> int:
        """Results that are built unlike any sample come first, and those of a dtype that no sample has come last."""
        array, dtypes = array_in(value), [each.dtype for each in self._samples.values()]
        if array and array["type"] not in dtypes:
            return 4
        return 2 * (sort in self._sorts) + bool(array and array["type"] != dtypes[0])

    def _most_like(self, value: Any, sample: str) -> str:
        array = array_in(value)
        if not array:
            return sample
        shape = tuple(array["shape"])

        def likeness(each: Sample) -> tuple[bool, ...]:
            return each.shape == shape, len(each.shape or ()) == len(shape), each.dtype == array["type"]

        return max(self._samples.values(), key=likeness).text


def is_private(difference: Difference) -> bool:
    return difference.where.startswith("._") and not difference.where.startswith(".__")


def _shape(state: Any) -> object:
    array = array_in(state)
    return array and (array["shape"], array["type"])


def _features(trial: Trial, call: Call) -> set[Hashable]:
    """Return what sets a scenario apart: its sample, its arguments, its set-up and its outcome."""
    left = trial.sides[0][0]
    sample = trial.scenario.steps[0].name
    outcome = (error_name(left), left.detail[:24]) if left.errors else values.type_name(left.value)
    found: set[Hashable] = {("sample", sample), ("outcome", outcome), ("sample", sample, outcome)}
    if left.status == "returned":
        names = tuple(slot.name for slot, _ in call.chosen)
        found |= {
            _RETURNS,
            ("names", names),
            ("returned", sample),
            ("value", repr(left.value)[:200], left.stored[INSTANCE]),
        }
        found |= {("argument", slot.name, value.identity) for slot, value in call.chosen}
        found |= {("kind", slot.name, value.kind, value.is_likely and sample) for slot, value in call.chosen}
        # An argument that equals the instance is where `<` and `<=` part.
        found |= {
            ("equal", each.kind, sample in (*each.texts, *each.operands), repr(left.value)[:5]) for each in call.values
        }
        found |= {("pair", one.identity, other.kind) for one, other in itertools.permutations(call.values[:3], 2)}
        found |= {("before", step.name) for step in trial.scenario.uses[:-1]}
    return found
