"""Takes a pair's members through the stages of probing, in one set of processes or several."""

import contextlib
import functools
import itertools
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

from attrcheck.behaviour.explore.guesses.candidates import Guesser
from attrcheck.behaviour.explore.second_steps import Starts
from attrcheck.behaviour.member import Member
from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context, prepare
from attrcheck.behaviour.run.ranks import Ranks
from attrcheck.behaviour.run.runner import Runner
from attrcheck.errors import CheckError
from attrcheck.model.observations import Observation, Replay
from attrcheck.model.twins import Twins
from attrcheck.rules.matching import match_up
from attrcheck.system.progress import Progress

# The agreeing scenarios that a lock keeps: in all, and at the least and at the most for a member.
_LOCKED, _FEWEST_LOCKED, _MOST_LOCKED = 1200, 2, 120


class Evidence(NamedTuple):
    """One member's ways of differing, and what a script needs to know to show them."""

    context: Context
    script_features: set[str]
    observation: Observation


def observe(
    twins: Twins, import_timeout: float, progress: Progress, replays: Mapping[str, Replay]
) -> list[Observation]:
    """Probe the shared members, and replay the lock's scenarios. Raises CheckError."""
    progress(f"Probing {twins.right.name}", 0, None)
    with _runners(twins, import_timeout) as (context, runners):
        return _Sweep(context, runners, progress).observe(twins.shared.keys(), replays)


def examine(twins: Twins, member: str, import_timeout: float, progress: Progress, known: Replay) -> Evidence:
    """Probe one member and replay its known scenarios. The others are probed only if that shows no difference."""
    with _runners(twins, import_timeout) as (context, runners):
        found = Observation(member, doubt=eligibility.why_untouched(twins.shared[member], context.outline))
        for focus in () if found.doubt else ({member}, twins.shared.keys()):
            observations = _Sweep(context, runners, progress).observe(focus, {member: known})
            [found] = [each for each in observations if each.member == member]
            if found.ways:
                break
        return Evidence(context, {each for runner in runners for each in runner.ranks.script_features}, found)


@contextlib.contextmanager
def _runners(twins: Twins, import_timeout: float) -> Iterator[tuple[Context, list[Runner]]]:
    """Give runners whose processes start on first use, and end with the `with` block."""
    if not (twins.left.is_live and twins.right.is_live):
        raise CheckError("a snapshot cannot be probed: the behaviour check needs two live targets")
    every = match_up(twins.pair._replace(members=()), twins.left, twins.right)
    count = min(twins.pair.runtime.jobs, max(len(twins.shared), 1))
    with tempfile.TemporaryDirectory(prefix="attrcheck-", ignore_cleanup_errors=True) as scratch:
        runners = [Runner(every, Ranks(twins.pair, scratch, import_timeout)) for _ in range(count)]
        try:
            context = prepare(twins, runners[0])
            for runner in runners:
                runner.view = context.view
            yield context, runners
        finally:
            for runner in runners:
                runner.ranks.close()


class _Sweep:
    def __init__(self, context: Context, runners: list[Runner], progress: Progress) -> None:
        self._context, self._runners, self._progress = context, runners, progress

    def observe(self, names: Set[str], replays: Mapping[str, Replay]) -> list[Observation]:
        twins, outline, samples, *_ = self._context
        guesser = Guesser(twins, outline, samples)
        shared = [twins.shared[name] for name in sorted(names)]
        members = [Member(self._context, guesser, each) for each in shared if not eligibility.is_routine(each, outline)]
        self._probe(members, members, replays)
        # What earlier members did to the process may have decided these, so each is probed again on its own.
        again = {
            each.name: Member(self._context, guesser, twins.shared[each.name])
            for each in members
            if each.needs_own_process
        }
        if again:
            self._restart()
            self._probe(list(again.values()), members, replays, is_isolated=True)
        members = [again.get(each.name, each) for each in members]
        differing = sum(bool(each.verdict.ways) for each in members)
        locked = min(max(_LOCKED // max(differing, 1), _FEWEST_LOCKED), _MOST_LOCKED)
        return [each.observation(locked) for each in members]

    def _probe(
        self, members: list[Member], others: list[Member], replays: Mapping[str, Replay], is_isolated: bool = False
    ) -> None:
        """`others` give the first steps of longer scenarios."""
        assert self._context.twins.pair.runtime.probe
        # A turn depends only on those before it, so a greater effort includes a lesser one.
        for turn in range(self._context.twins.pair.runtime.probe.effort):
            probed = [each for each in members if each.is_probed]
            self._for_each("Probing", probed, functools.partial(Member.run_own_calls, turn=turn), is_isolated)
            starts = Starts(start for each in others for start in each.starts)
            follow = functools.partial(Member.run_second_steps, turn=turn, starts=starts)
            self._for_each("Chaining", [each for each in members if each.takes_second_steps], follow, False)

        def shrink(member: Member, runner: Runner) -> None:
            member.verdict.choose_examples(runner, replays.get(member.name, Replay()))

        doubtful = [each for each in members if each.is_probed and (each.has_sightings or each.name in replays)]
        self._for_each("Shrinking", doubtful, shrink, is_isolated)
        # Where members have to share a process, each now runs before those that it came after.
        differing = [each for each in reversed(doubtful) if each.verdict.needs_confirming]
        self._restart()
        self._for_each("Confirming", differing, lambda each, runner: each.verdict.confirm(runner), True)

    def _restart(self) -> None:
        for runner in self._runners:
            runner.ranks.restart()

    def _for_each(
        self, doing: str, members: Sequence[Member], work: Callable[[Member, Runner], None], is_isolated: bool
    ) -> None:
        """Each runner takes two members at a time, unless each member is to have its own process."""
        lanes, done = 1 if is_isolated else 2, itertools.count(1)

        def take(runner: Runner, lane: int, own: Sequence[Member]) -> None:
            with runner.turns.lane(lane):
                for member in own:
                    if is_isolated:
                        runner.ranks.isolate()
                    work(member, runner)
                    self._progress(f"{doing} {self._context.twins.right.name}", next(done), len(members))

        for runner in self._runners:
            runner.turns.open(lanes)
        places = list(itertools.product(self._runners, range(lanes)))
        pool = ThreadPoolExecutor(len(places))
        try:
            tasks = [pool.submit(take, *place, members[at :: len(places)]) for at, place in enumerate(places)]
            for task in as_completed(tasks):
                task.result()
        finally:
            pool.shutdown(wait=False)
