"""Takes a pair's members through the stages of probing, in one set of processes or several."""

import contextlib
import functools
import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from typing import NamedTuple

from attrcheck.behaviour.explore.guesses.candidates import Guesser
from attrcheck.behaviour.explore.second_steps import Starts
from attrcheck.behaviour.member import CONSTRUCTOR, Member
from attrcheck.behaviour.prepare import eligibility, interface, supplied
from attrcheck.behaviour.prepare.context import Context, prepare
from attrcheck.behaviour.run.ranks import Ranks
from attrcheck.behaviour.run.runner import Runner
from attrcheck.errors import CheckError
from attrcheck.model import surface
from attrcheck.model.finding import Fact
from attrcheck.model.observations import Observation, Replay
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules import matching
from attrcheck.system import stopping
from attrcheck.system.progress import Progress

# The agreeing scenarios that a lock keeps: in all, and at the least and at the most for a member.
_LOCKED, _FEWEST_LOCKED, _MOST_LOCKED = 1200, 2, 120
_MOST_JOBS_UNASKED = 4  # More would wait for the planner, which is one process.
_SECONDS_TO_WIND_UP = 4  # CI systems kill a job about ten seconds after they ask it to stop.
_OF_ARRAYS = Shared(CONSTRUCTOR, CONSTRUCTOR, surface.Member("method"), surface.Member("method"))


class Evidence(NamedTuple):
    """One member's ways of differing, and what a script needs to know to show them."""

    context: Context
    script_features: set[str]
    observation: Observation


def observe(
    twins: Twins, import_timeout: float, progress: Progress, replays: Mapping[str, Replay], may_lock: bool
) -> list[Observation]:
    """Probe the shared members, and replay the lock's scenarios. Raises CheckError.

    Once the program is stopped, it returns only the ways that it can confirm at once, and no member agrees.
    """
    found = {name: Observation(name) for name, each in twins.shared.items() if not matching.is_of_every_object(each)}
    if not stopping.exit_code():
        progress(f"Probing {twins.right.name}", 0, None)
        with contextlib.suppress(stopping.Stopped), _runners(twins, import_timeout) as (context, runners):
            sweep = _Sweep(context, runners, progress, may_lock)
            try:
                names = set(context.twins.shared)
                # What `wrap` fails on is missing from every member's scenarios, so `--member` does not hide it.
                if not twins.pair.members or context.kinds.faults:
                    names.add(CONSTRUCTOR)
                return sweep.observe(names, replays)
            except stopping.Stopped:
                found = {each.member: each for each in sweep.wind_up()}
    return [each._replace(doubt=Fact("stopped")) for each in found.values()]


def examine(twins: Twins, member: str, import_timeout: float, progress: Progress, known: Replay) -> Evidence:
    """Probe one member and replay its known scenarios. The others are probed only if that shows no difference."""
    with _runners(twins, import_timeout) as (context, runners):
        twins, is_of_arrays = context.twins, context.outline.library and member == CONSTRUCTOR
        if member not in twins.shared and not is_of_arrays:
            raise CheckError(f"{twins.pair.allowlist}: the twins share no member {member!r}")
        doubt = None if is_of_arrays else eligibility.why_untouched(twins.shared[member], context.outline)
        found = Observation(member, doubt=doubt)
        for focus in () if doubt else ({member}, twins.shared.keys()):
            observations = _Sweep(context, runners, progress, may_lock=False).observe(focus, {member: known})
            found = next((each for each in observations if each.member == member), found)
            if found.ways:
                break
        return Evidence(context, {each for runner in runners for each in runner.ranks.script_features}, found)


@contextlib.contextmanager
def _runners(twins: Twins, import_timeout: float) -> Iterator[tuple[Context, list[Runner]]]:
    """Give runners whose processes start on first use, and end with the `with` block."""
    if not (twins.left.is_live and twins.right.is_live):
        raise CheckError("a snapshot cannot be probed: the behaviour check needs two live targets")
    every = matching.match_up(twins.pair._replace(members=()), twins.left, twins.right)
    with tempfile.TemporaryDirectory(prefix="attrcheck-", ignore_cleanup_errors=True) as scratch:
        new_ranks = functools.partial(Ranks, twins.pair, interface.of(every), scratch, import_timeout)
        runners = [Runner(every, new_ranks())]
        try:
            context = prepare(twins, runners[0])
            own = supplied.names(context, runners[0])
            context, every = (
                context._replace(twins=matching.with_supplied(twins, own)),
                matching.with_supplied(every, own),
            )
            others = (new_ranks() for _ in range(_jobs(context) - 1))
            runners = [runners[0].copy(every, each) for each in (runners[0].ranks, *others)]
            yield context, runners
        finally:
            for runner in runners:
                runner.ranks.close()


def _jobs(context: Context) -> int:
    """The processes of a probe may share a server, unless it only wraps arrays and has opened nothing."""
    twins, outline, *_ = context
    usual = min(os.cpu_count() or 1, _MOST_JOBS_UNASKED) if outline.library and outline.restarts_quickly else 1
    return min(twins.pair.runtime.jobs or usual, len(twins.shared))


class _Sweep:
    def __init__(self, context: Context, runners: list[Runner], progress: Progress, may_lock: bool) -> None:
        self._context, self._runners, self._progress, self._may_lock = context, runners, progress, may_lock
        self._members: list[Member] = []
        self._tasks: list[Future[None]] = []

    def observe(self, names: Set[str], replays: Mapping[str, Replay]) -> list[Observation]:
        twins, outline, samples, *_ = self._context
        guesser = Guesser(twins, outline, samples)
        shared = {name: twins.shared[name] for name in sorted(names) if name in twins.shared}
        # What `wrap` gets wrong is the constructor's, though the twins may be modules or inherit it from `object`.
        shared |= {CONSTRUCTOR: _OF_ARRAYS} if outline.library and CONSTRUCTOR in names else {}
        probed = (
            each
            for each in shared.values()
            if not eligibility.is_routine(each, outline) or each.name in twins.pair.members
        )
        members = self._members = [Member(self._context, guesser, each) for each in probed]
        # Compiled kernels can damage the memory on odd input, which no look at the twins' modules would show.
        self._probe(members, members, replays, is_isolated=bool(outline.library))
        # What earlier members did to the process may have decided these, so each is probed again on its own.
        is_alone = outline.library and outline.restarts_quickly
        again = {
            each.name: Member(self._context, guesser, shared[each.name])
            for each in members
            if each.needs_own_process and not is_alone
        }
        if again:
            self._restart()
            self._probe(list(again.values()), members, replays, is_isolated=True)
        members = [again.get(each.name, each) for each in members]
        missing = {each.name for each in members if each.fails_on_the_right}.intersection(matching.supplied(twins))
        return [each.observation() for each in members if each.name not in missing]

    def wind_up(self) -> list[Observation]:
        """Break off the work in hand, and confirm what has been sighted for a few seconds, the wrong answers first."""
        self._progress("Stopping", 0, None)
        for runner in self._runners:
            runner.ranks.deadline = 0
        if not wait(self._tasks, _SECONDS_TO_WIND_UP).not_done:
            self._restart()
            self._runners[0].ranks.deadline = time.monotonic() + _SECONDS_TO_WIND_UP
            with contextlib.suppress(TimeoutError, CheckError):
                for member in sorted(self._members, key=lambda each: not each.may_give_a_wrong_answer):
                    member.verdict.confirm_in_haste(self._runners[0])
        return [each.observation() for each in self._members]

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
        count = sum(each.verdict.needs_confirming for each in others)
        locked = min(max(_LOCKED // max(count, 1), _FEWEST_LOCKED), _MOST_LOCKED) if self._may_lock else 0
        self._restart()
        self._for_each("Confirming", differing, lambda each, runner: each.verdict.confirm(runner, locked), True)

    def _restart(self) -> None:
        for runner in self._runners:
            runner.ranks.restart()

    def _for_each(
        self, doing: str, members: Sequence[Member], work: Callable[[Member, Runner], None], is_isolated: bool
    ) -> None:
        """Share the members out among the runners. If `is_isolated`, each gets its own process where that is quick."""
        done = itertools.count(1)

        def take(runner: Runner, own: Sequence[Member]) -> None:
            for member in own:
                if is_isolated:
                    runner.ranks.isolate()
                work(member, runner)
                self._progress(f"{doing} {self._context.twins.right.name}", next(done), len(members))

        pool = ThreadPoolExecutor(count := len(self._runners))
        try:
            self._tasks = [pool.submit(take, runner, members[at::count]) for at, runner in enumerate(self._runners)]
            for task in as_completed(self._tasks):
                task.result()
        finally:
            pool.shutdown(wait=False)
