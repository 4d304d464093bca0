"""Takes a pair's members through the stages of probing, in one set of processes or several."""

import contextlib
import functools
import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence, Set
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from typing import NamedTuple

from attrcheck.behaviour.constructor import Constructor
from attrcheck.behaviour.member import Member
from attrcheck.behaviour.prepare import eligibility, interface
from attrcheck.behaviour.prepare.context import Context, prepare
from attrcheck.behaviour.run.processes import Processes
from attrcheck.behaviour.run.replacement import Occasion
from attrcheck.behaviour.run.runner import Runner, settings_for
from attrcheck.behaviour.verdict import blame, locking
from attrcheck.errors import CheckError
from attrcheck.model import surface
from attrcheck.model.finding import Fact
from attrcheck.model.observations import Observation, Replay
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules import matching
from attrcheck.system import stopping
from attrcheck.system.progress import Progress
from attrcheck.worker.execute.messages import View
from attrcheck.worker.scenarios.scenario import CONSTRUCTOR

_MOST_JOBS_UNASKED = 4  # More would wait for the search, which is one process.
_SECONDS_TO_WIND_UP = 4  # CI systems kill a job about ten seconds after they ask it to stop.
# What `wrap` gets wrong is the constructor's, though the twins may be modules or inherit it from `object`.
_WRAP_AS_CONSTRUCTOR = Shared(CONSTRUCTOR, CONSTRUCTOR, surface.Member("method"), surface.Member("method"))
Stored = Callable[[str], Replay]  # gives what the lock holds of a member


class Evidence(NamedTuple):
    """One member's ways of differing, and what a script needs to know to show them."""

    context: Context
    script_features: set[str]
    observation: Observation
    is_inexact: bool = False


def observe(
    twins: Twins, import_timeout: float, progress: Progress, stored: Stored, may_lock: bool
) -> list[Observation]:
    """Probe the shared members, and replay the lock's scenarios. Raises CheckError.

    Once the program is stopped, it returns only the ways that it can confirm at once, and no member agrees.
    """
    found = [Observation(name) for name, shared in twins.shared.items() if not matching.is_of_every_object(shared)]
    if not stopping.exit_code():
        progress(f"Probing {twins.right.name}", 0, None)
        with contextlib.suppress(stopping.Stopped), _runners(twins, import_timeout) as (context, runners):
            sweep = _Sweep(context, runners, progress, stored)
            names = set(context.twins.shared)
            # What `wrap` fails on is missing from every member's scenarios, so `--member` does not hide it.
            if twins.pair.selects(CONSTRUCTOR) or context.survey.faults:
                names.add(CONSTRUCTOR)
            try:
                return sweep.observe(names, may_lock)
            except stopping.Stopped:
                found = sweep.wind_up()
    return [observation._replace(doubt=Fact("stopped")) for observation in found]


def examine(twins: Twins, member: str, import_timeout: float, progress: Progress, known: Replay) -> Evidence:
    """Probe one member and replay its known scenarios. The others are probed only if that shows no difference."""
    with _runners(twins, import_timeout) as (context, runners):
        twins, is_of_wrap = context.twins, context.outline.library and member == CONSTRUCTOR
        if member not in twins.shared and not is_of_wrap:
            raise CheckError(f"{twins.pair.allowlist}: the twins share no member {member!r}")
        doubt = None if is_of_wrap else eligibility.why_untouched(twins.shared[member], context.outline)
        found = Observation(member, doubt=doubt)
        for names in () if doubt else ({member}, twins.shared.keys()):
            sweep = _Sweep(context, runners, progress, lambda name: known if name == member else Replay())
            found = next((each for each in sweep.observe(names, may_lock=False) if each.member == member), found)
            if found.ways:
                break
        return Evidence(
            context,
            {each for runner in runners for each in runner.processes.script_features},
            found,
            runners[0].settings.traits.is_inexact,
        )


@contextlib.contextmanager
def _runners(twins: Twins, import_timeout: float) -> Iterator[tuple[Context, list[Runner]]]:
    """Give runners whose processes start on first use, and end with the `with` block."""
    if not (twins.left.is_live and twins.right.is_live):
        raise CheckError("a snapshot cannot be probed: the behaviour check needs two live targets")
    every = matching.match_up(twins.pair._replace(members=(), listed_members=()), twins.left, twins.right)
    with tempfile.TemporaryDirectory(prefix="attrcheck-", ignore_cleanup_errors=True) as scratch:
        new_processes = functools.partial(Processes, twins.pair, interface.of(every), scratch, import_timeout)
        runners = [Runner(new_processes(), settings_for(every, View()))]
        try:
            context = prepare(twins, every, runners[0])
            runners += [Runner(new_processes(), runners[0].settings) for _ in range(_jobs(context) - 1)]
            yield context, runners
        finally:
            for runner in runners:
                runner.processes.close()


def _jobs(context: Context) -> int:
    """The processes of a probe may share a server, unless it only wraps arrays and has opened nothing."""
    may_share_nothing = context.outline.library and context.outline.restarts_quickly
    usual = min(os.cpu_count() or 1, _MOST_JOBS_UNASKED) if may_share_nothing else 1
    return min(context.twins.pair.runtime.jobs or usual, len(context.twins.shared))


def _run_own_calls(member: Member, runner: Runner, turn: int) -> None:
    member.run_own_calls(runner, turn)  # The constructor has its own.


class _Sweep:
    def __init__(self, context: Context, runners: list[Runner], progress: Progress, stored: Stored) -> None:
        self._context, self._runners, self._progress, self._stored = context, runners, progress, stored
        self._members: dict[str, Member] = {}
        self._tasks: list[Future[None]] = []

    def observe(self, names: Set[str], may_lock: bool) -> list[Observation]:
        self._members = {name: self._new_member(name) for name in sorted(names) if self._is_listed(name)}
        self._probe(list(self._members.values()))
        if not self._context.outline.restarts_quickly:
            # They have shared a process, and what earlier members did to it may have decided some.
            again = {
                name: self._new_member(name) for name, each in self._members.items() if each.may_have_met_leaked_state
            }
            self._members |= again
            self._next_stage()
            self._probe(list(again.values()))
        self._blame_first_steps()
        if may_lock:
            differing = [member for member in self._members.values() if member.has_scenarios_to_lock]
            choose = functools.partial(Member.choose_for_the_lock, count=locking.share_of_each(len(differing)))
            self._for_each("Locking", differing, choose, Occasion.NEXT_MEMBER)
            described = [member for member in self._members.values() if member.has_results_to_describe]
            self._for_each("Describing", described, Member.describe_for_the_lock, Occasion.NEXT_SEQUENCES)
        # A name that only `__getattr__` supplies stays missing if it never works.
        supplied = matching.supplied(self._context.twins)
        return [
            each.observation()
            for each in self._members.values()
            if not (each.name in supplied and each.fails_on_the_right)
        ]

    def wind_up(self) -> list[Observation]:
        """Break off the work in hand, and confirm what has been seen for a few seconds, the wrong answers first."""
        self._progress("Stopping", 0, None)
        for runner in self._runners:
            runner.processes.deadline = 0
        if not wait(self._tasks, _SECONDS_TO_WIND_UP).not_done:
            self._next_stage()
            self._runners[0].processes.deadline = time.monotonic() + _SECONDS_TO_WIND_UP
            with contextlib.suppress(TimeoutError, CheckError):
                for member in sorted(self._members.values(), key=lambda each: not each.may_give_a_wrong_answer):
                    member.confirm_in_haste(self._runners[0])
        return [member.observation() for member in self._members.values()]

    def _is_listed(self, name: str) -> bool:
        """Python's own machinery is neither probed nor counted, unless `--member` names it."""
        twins, outline = self._context.twins, self._context.outline
        if name == CONSTRUCTOR and outline.library:
            return True
        return name in twins.shared and (
            name in twins.pair.members or not eligibility.is_routine(twins.shared[name], outline)
        )

    def _new_member(self, name: str) -> Member:
        context = self._context
        if name != CONSTRUCTOR:
            return Member(context, context.twins.shared[name], self._stored(name))
        return Constructor(
            context, _WRAP_AS_CONSTRUCTOR if context.outline.library else context.twins.shared[name], self._stored(name)
        )

    def _probe(self, members: list[Member]) -> None:
        assert self._context.twins.pair.runtime.probe
        for turn in range(self._context.twins.pair.runtime.probe.effort):
            probed = [member for member in members if member.is_probed]
            self._for_each("Probing", probed, functools.partial(_run_own_calls, turn=turn), Occasion.NEXT_MEMBER)
            openings = {name: member.openings for name, member in self._members.items()}
            follow = functools.partial(Member.run_sequences, turn=turn, others=openings)
            self._for_each(
                "Chaining", [each for each in members if each.takes_sequences], follow, Occasion.NEXT_SEQUENCES
            )
        self._for_each(
            "Shrinking", [each for each in members if each.has_new_ways], Member.shrink, Occasion.NEXT_MEMBER
        )
        # Where members have to share a process, each now runs before those that it came after.
        pending = [member for member in reversed(members) if member.confirmation.pending]
        if pending:
            self._next_stage()
            self._for_each("Confirming", pending, Member.confirm, Occasion.NEXT_MEMBER)

    def _blame_first_steps(self) -> None:
        members = self._members
        # A way that the lock has under the follower stays there.
        ways = {
            name: [way for way in each.confirmation.ways.values() if not each.confirmation.replayed.example_of(way)]
            for name, each in members.items()
        }
        unlike = {
            name for name, each in members.items() if not all(start.stores_alike for start in each.openings.starts)
        }
        for way, follower, first in blame.moves(ways, unlike):
            del members[follower].confirmation.ways[way.fact], members[follower].confirmation.examples[way.fact]
            members[first].confirmation.ways.setdefault(way.fact, way)

    def _next_stage(self) -> None:
        for runner in self._runners:
            runner.processes.prepare_for(Occasion.NEXT_STAGE)

    def _for_each(
        self, doing: str, members: Sequence[Member], work: Callable[[Member, Runner], None], occasion: Occasion
    ) -> None:
        """Have each runner take the next member that is waiting, until there is none."""
        waiting, done = iter(list(members)), itertools.count(1)  # Both are safe to share between threads.

        def take_members(runner: Runner) -> None:
            for member in waiting:
                runner.processes.prepare_for(occasion)
                work(member, runner)
                self._progress(f"{doing} {self._context.twins.right.name}", next(done), len(members))

        pool = ThreadPoolExecutor(len(self._runners))
        try:
            self._tasks = [pool.submit(take_members, runner) for runner in self._runners]
            for task in as_completed(self._tasks):
                task.result()
        finally:
            pool.shutdown(wait=False)
