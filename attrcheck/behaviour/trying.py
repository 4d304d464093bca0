"""One member's calls, made on both twins, and made again where they differ."""

from collections.abc import Iterator, Sequence

from attrcheck.behaviour import calls
from attrcheck.behaviour.calls import Call
from attrcheck.behaviour.ranks import Ranks
from attrcheck.model.observations import Observation, Outcomes, Trial
from attrcheck.model.pair import SIDES
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.behaviour import values
from attrcheck.rules.behaviour.trials import Judgement, is_repeat, judge
from attrcheck.rules.signatures import spelling

# Guessing stops for a sample once this many guesses have returned.
_GOOD_GUESSES = 2
# A difference is believed only if each twin repeats itself. Mixed up, lest a result that alternates look steady.
_REPEATS = (1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1)
_REPEATS_OF_AN_ERROR = 5
_MAX_DEATHS = 2


class Trier:
    def __init__(self, twins: Twins, ranks: Ranks) -> None:
        self._twins = twins
        self._ranks = ranks
        self.outline = ranks.start()
        self.samples = range(len(self.outline.samples))
        # How instances are seen where `settle` does not say: by these members, and by private attributes.
        self.view: Sequence[Shared] = ()
        self.sees_private = False
        # For each sample whose states can be compared, the parts that already differ in new instances.
        self.unsteady: dict[int, set[str]] = {}

    def member(self, shared: Shared) -> Observation:
        if why_not := calls.why_untouched(shared, self.outline):
            return Observation(shared.name, why_not=why_not)
        planned = calls.plan(self._twins, shared, self.outline)
        if not planned:
            return Observation(shared.name, why_not="there is no call to make: it needs a signature, or CALLS")
        trials: list[Trial] = []
        found: set[tuple[str, tuple[int, ...]]] = set()
        varying: set[str] = set()
        deaths = 0
        for call, sample, trial, judgement in self._trials(shared, planned):
            if judgement.rule in varying:
                continue
            if judgement.rule and (judgement.rule, judgement.worked) not in found:
                if not _is_fatal(trial) and not self.repeats(shared, call, sample, trial):
                    varying.add(judgement.rule)
                    continue
                found.add((judgement.rule, judgement.worked))
            elif (
                judgement.worked == (0, 1)
                and not trials
                and not is_repeat(trial.sides[0], self._run(shared, call, sample, 0))
            ):
                varying.add("result")
            if judgement.worked or judgement.doubt:
                trials.append(trial)
            # Each further death would cost a restart, and say little more.
            deaths += _is_fatal(trial)
            if deaths == _MAX_DEATHS or (_is_fatal(trial) and judgement.worked):
                break
        return Observation(shared.name, tuple(trials), varies=bool(varying))

    def repeats(self, shared: Shared | None, call: Call, sample: int, trial: Trial) -> bool:
        if judge(trial).rule == "result":
            return all(is_repeat(trial.sides[side], self._run(shared, call, sample, side)) for side in _REPEATS)
        again = (self.trial(shared, call, sample) for _ in range(_REPEATS_OF_AN_ERROR))
        return all(judge(each).worked == judge(trial).worked for each in again)

    def trial(self, shared: Shared | None, call: Call, sample: int) -> Trial:
        """With no member, the instances are only made."""
        text = f"x.{shared.name}" if shared else "x"
        if shared and calls.is_called(shared, self.outline):
            text += f"({call.spell()})"
        if shared and self._twins.left.kind == self._twins.right.kind == "module":
            text = text.removeprefix("x.") + f" with y = {self.outline.samples[sample]}" * call.has_second_instance()
        else:
            text += f" with x = {'y = ' * call.has_second_instance()}{self.outline.samples[sample]}"
        return Trial(text, sample, (self._run(shared, call, sample, 0), self._run(shared, call, sample, 1)))

    def _trials(self, shared: Shared, planned: list[Call]) -> Iterator[tuple[Call, int, Trial, Judgement]]:
        for sample in self.samples:
            good_guesses = 0
            for call in planned:
                if call.is_guess and good_guesses == _GOOD_GUESSES:
                    break
                trial = self.trial(shared, call, sample)
                judgement = judge(trial)
                yield call, sample, trial, judgement
                for variant in call.variants if judgement.worked and not good_guesses else ():
                    varied = self.trial(shared, variant, sample)
                    yield variant, sample, varied, judge(varied)
                good_guesses += call.is_guess and bool(judgement.worked)

    def _run(self, shared: Shared | None, call: Call, sample: int, side: int) -> Outcomes:
        members = (shared.left, shared.right) if shared else None
        step = {
            "side": side,
            "sample": sample,
            "name": shared and shared[side],
            "is_called": shared and calls.is_called(shared, self.outline),
            "pass_instance": bool(members and spelling.takes_receiver(members[side], members[1 - side])),
            "arguments": [argument.recipe for argument in call.arguments],
            "keywords": {keyword[side]: keyword[2].recipe for keyword in call.keywords},
            "in_loop": self._twins.pair.async_side == SIDES[side],
            "with_state": not shared or sample in self.unsteady,
            "view": [(each.name, each[side], each.left.is_callable) for each in self.view],
            "private": self.sees_private,
        }
        is_fresh = not self._ranks.steps_since_start
        outcomes = self._ranks.run(step)
        # An earlier call may have damaged the process, so a crash has to happen again in a new one.
        if not is_fresh and any(each.status == "crashed" for each in outcomes):
            outcomes = self._ranks.run(step)
        if shared and (parts := self.unsteady.get(sample)):
            return tuple(each._replace(state=values.without(each.state, parts)) for each in outcomes)
        return outcomes


def _is_fatal(trial: Trial) -> bool:
    return any(each.status not in ("returned", "raised") for outcomes in trial.sides for each in outcomes)
