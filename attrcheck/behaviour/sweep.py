"""Takes a pair's members through the rounds of probing, in one set of processes or several."""

import contextlib
import queue
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from attrcheck.behaviour import budget, eligibility, instances, starts
from attrcheck.behaviour.chance import Chance
from attrcheck.behaviour.context import Context
from attrcheck.behaviour.guesses.candidates import Guesser
from attrcheck.behaviour.outline import Outline, describe_samples
from attrcheck.behaviour.prober import MemberProber
from attrcheck.behaviour.ranks import Ranks
from attrcheck.behaviour.record import is_private
from attrcheck.behaviour.runner import Runner, View
from attrcheck.behaviour.shrink import Shrinker
from attrcheck.behaviour.verdict import MemberVerdict
from attrcheck.errors import CheckError
from attrcheck.model.finding import Fact
from attrcheck.model.observations import Observation, Replay
from attrcheck.model.scenario import Scenario
from attrcheck.model.twins import Twins
from attrcheck.patterns import matches
from attrcheck.rules.behaviour.trials import Baseline, judge
from attrcheck.rules.matching import match_up
from attrcheck.system.progress import Progress

_CONSTRUCTOR = "__init__"
_MAX_SUSPECTS = 24
_PASSES_A_ROUND = 2


class _Member(NamedTuple):
    prober: MemberProber
    verdict: MemberVerdict

    @property
    def name(self) -> str:
        return self.prober.shared.name


class Evidence(NamedTuple):
    """One member's differences, and what a script needs to know to show them."""

    twins: Twins
    outline: Outline
    view: View
    habits: set[str]
    observation: Observation


def observe(
    twins: Twins, import_timeout: float, progress: Progress, replays: Mapping[str, Replay]
) -> list[Observation]:
    """Probe the shared members, and replay the lock's scenarios. Raises CheckError."""
    progress(f"Probing {twins.right.name}", 0, None)
    with _runners(twins, import_timeout, min(twins.pair.runtime.jobs, max(len(twins.shared), 1))) as runners:
        return _Sweep(_prepare(twins, runners), runners, progress, twins.shared.keys()).observe(replays)


def examine(twins: Twins, member: str, import_timeout: float, progress: Progress, known: Replay) -> Evidence:
    """Probe one member and replay its known scenarios. The others are probed only if that shows no difference."""
    with _runners(twins, import_timeout, twins.pair.runtime.jobs) as runners:
        context = _prepare(twins, runners)
        for focus in ({member}, twins.shared.keys()):
            observations = _Sweep(context, runners, progress, focus).observe({member: known})
            [found] = [each for each in observations if each.member == member]
            if found.differences or eligibility.why_untouched(twins.shared[member], context.outline):
                break
        habits = {habit for runner in runners for habit in runner.habits}
        return Evidence(twins, context.outline, context.instances.view, habits, found)


@contextlib.contextmanager
def _runners(twins: Twins, import_timeout: float, count: int) -> Iterator[list[Runner]]:
    """Give runners whose processes start on first use, and end with the `with` block."""
    if not (twins.left.is_live and twins.right.is_live):
        raise CheckError("a snapshot cannot be probed: the behaviour check needs two live targets")
    every = match_up(twins.pair._replace(members=()), twins.left, twins.right)
    with tempfile.TemporaryDirectory(prefix="attrcheck-", ignore_cleanup_errors=True) as scratch:
        runners = [Runner(every, Ranks(twins.pair, scratch, import_timeout)) for _ in range(count)]
        try:
            yield runners
        finally:
            for runner in runners:
                runner.ranks.close()


def _prepare(twins: Twins, runners: list[Runner]) -> Context:
    """Start the probe, and learn what its instances are like. Raises CheckError."""
    assert twins.pair.runtime.probe
    runner, *others = runners
    outline = runner.ranks.start()
    if misspelt := eligibility.misspelt_skip(runner.twins, outline):
        message = "SKIP has {!r}, which is no member, and {!r} would be called".format(*misspelt)
        raise runner.ranks.error(message, "SKIP")
    seen = instances.study(runner, runner.twins, twins, outline)
    for each in others:
        each.view = seen.view
    samples = describe_samples(outline, {sample: seen.state(sample) for sample in seen.fresh})
    allowance = budget.for_pair(outline, samples, twins.pair.runtime.probe.processes, len(runner.twins.shared))
    return Context(twins, outline, seen, Guesser(twins, outline, samples), allowance)


class _Sweep:
    def __init__(self, context: Context, runners: list[Runner], progress: Progress, focus: Set[str]) -> None:
        twins = context.twins
        assert twins.pair.runtime.probe
        self._context, self._twins, self._runners, self._progress, self._focus = (
            context,
            twins,
            runners,
            progress,
            focus,
        )
        probers = [MemberProber(context, twins.shared[name]) for name in sorted(focus) if name != _CONSTRUCTOR]
        self._members = [_Member(prober, MemberVerdict(self._context, prober)) for prober in probers]
        self._effort = twins.pair.runtime.probe.effort
        self._done = 0

    def observe(self, replays: Mapping[str, Replay]) -> list[Observation]:
        found = [self._construction()] if _CONSTRUCTOR in self._focus else []
        # A round depends only on those before it, so a greater effort includes a lesser one.
        for number in range(self._effort):
            self._round(number)
        self._in_new_processes(replays)
        return sorted([*found, *(each.verdict.observation() for each in self._members)], key=lambda each: each.member)

    def _round(self, number: int) -> None:
        self._for_each(lambda runner, each: each.prober.call_alone(runner, Chance(each.name, number, "alone")), True)
        steady = [each for each in self._members if not each.verdict.varies and not self._is_settled_apart(each)]
        differing = {each.name for each in self._members if each.verdict.differs_in_a_good_call}
        known = starts.gather(
            (start for each in steady for start in each.prober.record.starts()), differing, self._context.sample_order
        )
        self._for_each(lambda runner, each: each.prober.call_after(runner, Chance(each.name, number), known), True)
        self._follow_suspects([each for each in steady if not each.verdict.varies], number)

    def _follow_suspects(self, steady: Sequence[_Member], number: int) -> None:
        """Where the twins look alike and store different things, see whether any member can tell."""
        suspects = {
            each.name: _shortest_and_others(each.prober.record.suspects, Chance(each.name, number, "suspects"))
            for each in steady
            if each.prober.record.suspects and not each.verdict.differences
        }
        if not suspects:
            return
        groups = list(suspects.values())
        self._for_each(lambda runner, each: each.prober.call_after_suspects(runner, Chance(each.name, number), groups))
        confirmed = {name for each in self._members for name in each.prober.record.confirmed}
        for member in (each for each in steady if each.name in suspects):
            waiting = next((start.unconfirmed for start in suspects[member.name] if start.unconfirmed), None)
            # A private attribute counts if some member shows it, and a field that is read if no member is to blame.
            if waiting and is_private(waiting) == (member.name in confirmed):
                member.verdict.adopt(self._runners[0], waiting)

    def _in_new_processes(self, replays: Mapping[str, Replay]) -> None:
        """Look again at whatever the scenarios before it, in the same process, may have decided."""
        silent = [each for each in self._members if each.prober.was_always_refused]
        if not (silent or replays or any(each.verdict.differences for each in self._members)):
            return
        runner = self._runners[0]
        runner.ranks.restart()
        for member in self._members:
            member.verdict.check_in_new_process(runner)
        for member in silent:
            member.prober.call_again(runner)
            member.verdict.weigh(runner)
        for member in (each for each in self._members if each.name in replays and not each.prober.why_not):
            member.verdict.replay(runner, *(list(filter(self._may_run, each)) for each in replays[member.name]))

    def _may_run(self, scenario: Scenario) -> bool:
        """A stored scenario needs its samples and values to be in the probe still, and its members to be probed."""
        outline, shared = self._context.outline, self._twins.shared
        return (
            all(step.name in outline.sample_texts for step in scenario.makes)
            and all(given in outline.places for given in scenario.given_values)
            and all(
                name in shared and not eligibility.why_untouched(shared[name], outline) for name in scenario.members
            )
        )

    def _for_each(self, work: Callable[[Runner, _Member], None], counts: bool = False) -> None:
        idle: queue.SimpleQueue[Runner] = queue.SimpleQueue()
        for runner in self._runners:
            idle.put(runner)

        def take_turn(member: _Member) -> None:
            runner = idle.get()
            try:
                work(runner, member)
                member.verdict.weigh(runner)
            finally:
                idle.put(runner)

        pool = ThreadPoolExecutor(len(self._runners))
        try:
            for _ in (map if len(self._runners) == 1 else pool.map)(take_turn, self._members):
                self._done += counts
                total = len(self._members) * self._effort * _PASSES_A_ROUND
                self._progress(f"Probing {self._twins.right.name}", self._done, total)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _is_settled_apart(self, member: _Member) -> bool:
        """Such a member's results agree only once settled, so no step can follow them."""
        return any(matches(key, name) for key in self._context.outline.settled for name in member.prober.shared.names)

    def _construction(self) -> Observation:
        seen = self._context.instances
        if doubt := eligibility.why_untouched(self._twins.shared[_CONSTRUCTOR], self._context.outline):
            return Observation(_CONSTRUCTOR, doubt=doubt)
        whole = Baseline(dict.fromkeys(seen.fresh, frozenset[str]()))
        found = [each for trial in seen.fresh.values() if (each := judge(trial, whole).difference)]
        shortest = min(found, key=lambda each: each.scenario.size, default=None)
        counts = len(seen.fresh), len(seen.fresh)
        if not shortest:
            return Observation(_CONSTRUCTOR, (), None if seen.baseline.unsteady else Fact("no-visible-effect"), counts)
        if not Shrinker(self._runners[0], whole, [], self._context.budget.repeats).is_steady(shortest):
            return Observation(_CONSTRUCTOR, (), Fact("varies"), counts)
        return Observation(_CONSTRUCTOR, (shortest,), None, counts)


def _shortest_and_others(suspects: list[starts.Start], chance: Chance) -> list[starts.Start]:
    ordered = sorted(suspects, key=lambda each: (not each.unconfirmed, each.scenario.size))
    half = _MAX_SUSPECTS // 2
    return ordered[:half] + chance.shuffled(ordered[half:])[:half]
