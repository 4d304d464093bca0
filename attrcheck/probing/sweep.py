"""Going through the shared members, and making each one's calls on both twins."""

import tempfile
from collections.abc import Iterator

from attrcheck.errors import CheckError
from attrcheck.observations import Observation, Outcomes, Trial
from attrcheck.probing import calls
from attrcheck.probing.calls import Call
from attrcheck.probing.ranks import Ranks
from attrcheck.progress import Progress
from attrcheck.rules import forms, values
from attrcheck.rules.trials import Judgement, is_repeat, judge
from attrcheck.twins import Shared, Twins

# Guessing stops for a sample once this many guesses have returned.
_GOOD_GUESSES = 2
# A difference is believed only if each twin repeats itself. Mixed up, lest a result that alternates look steady.
_REPEATS = (1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1)
_SHOWS_CONTENTS = ("__len__", "__iter__", "__aiter__")


def observe(twins: Twins, import_timeout: float, progress: Progress) -> list[Observation]:
    if not (twins.left.is_live and twins.right.is_live):
        raise CheckError("a snapshot cannot be probed: the behaviour check needs two live targets")
    doing = f"Probing {twins.right.name}"
    progress(doing, 0, None)
    with tempfile.TemporaryDirectory(prefix="attrcheck-", ignore_cleanup_errors=True) as scratch:
        ranks = Ranks(twins.pair, scratch, import_timeout)
        try:
            observations = {}
            for observation in _Sweep(twins, ranks).observations():
                observations[observation.member] = observation
                progress(doing, len(observations), len(twins.shared))
            return [observations[shared.name] for shared in twins.shared]
        finally:
            ranks.stop()


class _Sweep:
    def __init__(self, twins: Twins, ranks: Ranks) -> None:
        self._twins = twins
        self._ranks = ranks
        self._outline = ranks.start()
        self._samples = range(len(self._outline.samples))
        self._view: list[Shared] | str = []
        self._samples_with_state: set[int] = set()

    def observations(self) -> Iterator[Observation]:
        fresh = self._fresh_instances()
        done = {}
        if not all(map(_has_like_states, fresh)):
            # With no `settle` for them, instances are seen through the members that are read and agree.
            for shared in self._twins.shared:
                if not calls.is_called(shared, self._outline) or shared.name in _SHOWS_CONTENTS:
                    done[shared.name] = self._member(shared)
                    yield done[shared.name]
            self._view = [shared for shared in self._twins.shared if shared.name in done and _agrees(done[shared.name])]
            fresh = self._fresh_instances() if self._view else self._try_private_view(fresh)
        self._samples_with_state = {sample for sample in self._samples if _has_like_states(fresh[sample])}
        for shared in self._twins.shared:
            if shared.name == "__init__":
                yield self._construction(fresh)
            elif shared.name not in done or any(judge(trial).doubt for trial in done[shared.name].trials):
                yield self._member(shared)

    def _fresh_instances(self) -> list[Trial]:
        trials = [self._trial(None, Call(), sample) for sample in self._samples]
        for sample, trial in enumerate(trials):
            for factory, outcomes in zip(("left", "right"), trial.sides, strict=True):
                for each in outcomes:
                    if each.status in ("crashed", "hung"):
                        raise self._ranks.error(f"`{factory}` {each.status} on SAMPLES[{sample}]: {each.detail}")
                    if each.status == "raised" or (isinstance(each.state, dict) and each.state["kind"] == "broken"):
                        what = "None, which calls return" if each.detail else f"what `{factory}` makes"
                        raise self._ranks.error(f"`settle` failed on {what}: {each.detail or each.state['type']}")
        return trials

    def _try_private_view(self, fresh: list[Trial]) -> list[Trial]:
        """With no public member to see by, twins that store the very same attributes are compared by those."""
        self._view = "private"
        private = self._fresh_instances()
        states = [[outcomes[0].state for outcomes in trial.sides] for trial in private]
        if all(map(_has_like_states, private)) and all(_fields(left) == _fields(right) for left, right in states):
            return private
        self._view = []
        return fresh

    def _construction(self, fresh: list[Trial]) -> Observation:
        differing = [sample for sample in self._samples if judge(fresh[sample]).rule]
        if not differing and not self._samples_with_state:
            return Observation(
                "__init__", why_not="no call's effect on an instance can be seen; give the probe a `settle`"
            )
        varies = any(not self._repeats(None, Call(), sample, fresh[sample]) for sample in differing[:1])
        return Observation("__init__", tuple(fresh), varies=varies)

    def _member(self, shared: Shared) -> Observation:
        if why_not := calls.why_untouched(shared, self._outline):
            return Observation(shared.name, why_not=why_not)
        planned = calls.plan(self._twins, shared, self._outline)
        if not planned:
            return Observation(shared.name, why_not="it has no signature to build a call from; CALLS can supply one")
        trials: list[Trial] = []
        found: set[tuple[str, tuple[int, ...]]] = set()
        varies = False
        for call, sample, trial, judgement in self._trials(shared, planned):
            kind = (judgement.rule or "", judgement.worked)
            if judgement.rule == "result" and varies:
                continue
            if judgement.rule and kind not in found:
                if not _is_fatal(trial) and not self._repeats(shared, call, sample, trial):
                    varies = True
                    continue
                found.add(kind)
            elif judgement.worked == (0, 1) and not trials:
                varies |= not is_repeat(trial.sides[0], self._run(shared, call, sample, 0))
            if judgement.worked or judgement.rule:
                trials.append(trial)
            # Each further death would cost a restart, and say little more.
            if _is_fatal(trial):
                break
        return Observation(shared.name, tuple(trials), varies=varies)

    def _trials(self, shared: Shared, planned: list[Call]) -> Iterator[tuple[Call, int, Trial, Judgement]]:
        for sample in self._samples:
            good_guesses = 0
            for call in planned:
                if call.is_guess and good_guesses == _GOOD_GUESSES:
                    break
                trial = self._trial(shared, call, sample)
                judgement = judge(trial)
                yield call, sample, trial, judgement
                for variant in call.variants if judgement.worked and not good_guesses else ():
                    varied = self._trial(shared, variant, sample)
                    yield variant, sample, varied, judge(varied)
                good_guesses += call.is_guess and bool(judgement.worked)

    def _repeats(self, shared: Shared | None, call: Call, sample: int, trial: Trial) -> bool:
        if judge(trial).rule == "result":
            return all(is_repeat(trial.sides[side], self._run(shared, call, sample, side)) for side in _REPEATS)
        return judge(self._trial(shared, call, sample))[:2] == judge(trial)[:2]

    def _trial(self, shared: Shared | None, call: Call, sample: int) -> Trial:
        text = "x" if not shared else f"x.{shared.name}"
        if shared and calls.is_called(shared, self._outline):
            text += f"({call.spell()})"
        text += f" with x = {'y = ' * _uses_second_instance(call)}{self._outline.samples[sample]}"
        return Trial(text, (self._run(shared, call, sample, 0), self._run(shared, call, sample, 1)))

    def _run(self, shared: Shared | None, call: Call, sample: int, side: int) -> Outcomes:
        members = (shared.left, shared.right) if shared else None
        view = self._view
        step = {
            "side": side,
            "sample": sample,
            "name": shared and shared[side],
            "is_called": shared and calls.is_called(shared, self._outline),
            "pass_instance": bool(members and forms.takes_receiver(members[side], members[1 - side])),
            "arguments": [argument.recipe for argument in call.arguments],
            "keywords": {keyword[side]: keyword[2].recipe for keyword in call.keywords},
            "with_state": not shared or sample in self._samples_with_state,
            "view": view
            if isinstance(view, str)
            else [(each.name, each[side], each.left.is_callable) for each in view],
        }
        is_fresh = not self._ranks.steps_since_start
        outcomes = self._ranks.run(step)
        # An earlier call may have damaged the process, so a crash has to happen again in a new one.
        if not is_fresh and any(each.status == "crashed" for each in outcomes):
            return self._ranks.run(step)
        return outcomes


def _uses_second_instance(call: Call) -> bool:
    arguments = [*call.arguments, *(keyword[2] for keyword in call.keywords)]
    return any("y" in argument.text.strip("[]").split(", ") for argument in arguments)


def _is_fatal(trial: Trial) -> bool:
    return any(each.status not in ("returned", "raised") for outcomes in trial.sides for each in outcomes)


def _has_like_states(trial: Trial) -> bool:
    return all(values.compare(left.state, right.state) is None for left, right in zip(*trial.sides, strict=True))


def _agrees(observation: Observation) -> bool:
    judged = [judge(trial) for trial in observation.trials]
    return bool(judged) and not observation.varies and not any(each.rule or each.doubt for each in judged)


def _fields(state: object) -> set[str]:
    return set(state["value"]) if isinstance(state, dict) and state["kind"] == "object" else set()
