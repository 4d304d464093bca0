"""Going through the shared members: first to learn how an instance's state can be seen, then to try each."""

import difflib
import tempfile
from collections.abc import Iterator

from attrcheck.behaviour import calls
from attrcheck.behaviour.calls import Call
from attrcheck.behaviour.ranks import Ranks
from attrcheck.behaviour.trying import Trier
from attrcheck.errors import CheckError
from attrcheck.model.observations import Observation, Trial
from attrcheck.model.twins import Shared, Twins
from attrcheck.patterns import matches
from attrcheck.rules.behaviour import values
from attrcheck.rules.behaviour.trials import judge
from attrcheck.rules.matching import match_up
from attrcheck.system.progress import Progress

_SHOWS_CONTENTS = ("__len__", "__iter__", "__aiter__")
_UNSEEN = "it returns nothing, and no effect of it can be seen; the probe's `settle` can show an instance's state"


def observe(twins: Twins, import_timeout: float, progress: Progress) -> list[Observation]:
    if not (twins.left.is_live and twins.right.is_live):
        raise CheckError("a snapshot cannot be probed: the behaviour check needs two live targets")
    doing = f"Probing {twins.right.name}"
    progress(doing, 0, None)
    with tempfile.TemporaryDirectory(prefix="attrcheck-", ignore_cleanup_errors=True) as scratch:
        ranks = Ranks(twins.pair, scratch, import_timeout)
        try:
            observations = []
            for observation in _Sweep(twins, ranks).observations():
                observations.append(observation)
                progress(doing, len(observations), len(twins.shared))
            return observations
        finally:
            ranks.stop()


class _Sweep:
    def __init__(self, twins: Twins, ranks: Ranks) -> None:
        self._chosen = twins.shared.values()
        # `--member` narrows what is reported, and must not change how it is judged.
        self._twins = match_up(twins.pair._replace(members=()), twins.left, twins.right)
        self._ranks = ranks
        self._trier = Trier(twins, ranks)
        self._refuse_misspelt_skips()
        self._fresh = self._make_instances()
        self._sees_all = bool(self._trier.unsteady) and not any(map(_fields, self._states()))

    def observations(self) -> Iterator[Observation]:
        done = {} if self._trier.unsteady else self._find_a_view()
        for shared in self._chosen:
            if shared.name == "__init__":
                yield self._construction()
            elif shared.name in done and not any(judge(trial).doubt for trial in done[shared.name].trials):
                yield done[shared.name]
            else:
                observation = self._trier.member(shared)
                yield observation._replace(why_not=_UNSEEN) if self._shows_nothing(shared, observation) else observation

    def _refuse_misspelt_skips(self) -> None:
        skip, names = self._trier.outline.skip, [*self._twins.left.members, *self._twins.right.members]
        exposed = [
            each.name for each in self._twins.shared.values() if not any(matches(key, each.name) for key in skip)
        ]
        for key in (key for key in skip if not any(matches(key, name) for name in names)):
            if near := difflib.get_close_matches(key, exposed, n=1, cutoff=0.9):
                raise self._ranks.error(f"SKIP has {key!r}, which is no member, and {near[0]!r} would be called")

    def _make_instances(self) -> list[Trial]:
        """Also notes which samples' states can be compared, and without which parts."""
        trier = self._trier
        trials = [self._checked(trier.trial(None, Call(), sample)) for sample in trier.samples]
        trier.unsteady = {}
        for trial in trials:
            pairs = [(left.state, right.state) for left, right in zip(*trial.sides, strict=True)]
            parts = {part for pair in pairs for part in values.differing_parts(*pair)}
            if all(values.compare(*(values.without(state, parts) for state in pair)) is None for pair in pairs):
                trier.unsteady[trial.sample] = parts
        return trials

    def _checked(self, trial: Trial) -> Trial:
        for factory, outcomes in zip(("left", "right"), trial.sides, strict=True):
            for each in outcomes:
                if each.status in ("crashed", "hung"):
                    what = f"`{factory}` {each.status} on SAMPLES[{trial.sample}], or reading its instance did"
                    raise self._ranks.error(f"{what}: {each.detail}")
                if isinstance(each.state, dict) and each.state["kind"] == "broken":
                    raise self._ranks.error(f"`settle` failed on what `{factory}` makes: {each.state['type']}")
        return trial

    def _find_a_view(self) -> dict[str, Observation]:
        """With no `settle` for them, instances are seen through the members that are read and agree."""
        trier, shared = self._trier, self._twins.shared.values()
        readable = [each for each in shared if not calls.is_called(each, trier.outline) or each.name in _SHOWS_CONTENTS]
        done = {each.name: trier.member(each) for each in readable}
        trier.view = [each for each in readable if _agrees(done[each.name])]
        self._sees_all = any(each.name in _SHOWS_CONTENTS[1:] for each in trier.view)
        # Failing their contents, twins that store the very same attributes are compared by those.
        if not self._sees_all:
            trier.sees_private = True
            self._fresh = self._make_instances()
            states = self._states()
            is_alike = all(
                _fields(left) == _fields(right) for left, right in zip(states[::2], states[1::2], strict=True)
            )
            trier.sees_private = self._sees_all = is_alike and not any(trier.unsteady.values()) and bool(trier.unsteady)
        self._fresh = self._make_instances()
        return done

    def _states(self) -> list[object]:
        return [outcomes[0].state for trial in self._fresh for outcomes in trial.sides]

    def _construction(self) -> Observation:
        differing = [trial for trial in self._fresh if judge(trial).rule]
        if not differing and not self._trier.unsteady:
            return Observation("__init__", why_not=_UNSEEN)
        varies = any(not self._trier.repeats(None, Call(), trial.sample, trial) for trial in differing[:1])
        return Observation("__init__", tuple(self._fresh), varies=varies)

    def _shows_nothing(self, shared: Shared, observation: Observation) -> bool:
        """Two calls that return None agree only if a difference in what they did would have shown."""
        trials, unsteady = observation.trials, self._trier.unsteady
        if not trials or not calls.is_called(shared, self._trier.outline) or any(judge(each).rule for each in trials):
            return False
        if any(
            outcome.status != "returned" or outcome.value is not None for each in trials for outcome in each.sides[0]
        ):
            return False
        seen = [each for each in trials if each.sample in unsteady]
        before = [values.without(self._fresh[each.sample].sides[0][0].state, unsteady[each.sample]) for each in seen]
        has_effect = any(values.compare(each.sides[0][0].state, old) for each, old in zip(seen, before, strict=True))
        return not (seen and (self._sees_all or has_effect))


def _agrees(observation: Observation) -> bool:
    judged = [judge(trial) for trial in observation.trials]
    return bool(judged) and not observation.varies and not any(each.rule or each.doubt for each in judged)


def _fields(state: object) -> set[str]:
    return set(state["value"]) if isinstance(state, dict) and state["kind"] == "object" else set()
