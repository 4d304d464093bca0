"""Takes a pair's members through the stages of probing, in one set of processes or several."""

import collections
import contextlib
import functools
import itertools
import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait

from attrcheck.behaviour.constructor import Constructor
from attrcheck.behaviour.member import Member
from attrcheck.behaviour.prepare import eligibility, interface
from attrcheck.behaviour.prepare.context import Context, prepare
from attrcheck.behaviour.reuse import footprints, records
from attrcheck.behaviour.reuse.plan import Plan
from attrcheck.behaviour.reuse.records import Record
from attrcheck.behaviour.run.processes import Processes, scratch_folder
from attrcheck.behaviour.run.replacement import Occasion
from attrcheck.behaviour.run.runner import Runner, settings_for
from attrcheck.behaviour.search.sequences import Partners, Start
from attrcheck.behaviour.sweep import Options
from attrcheck.behaviour.verdict import locking
from attrcheck.errors import CheckError
from attrcheck.model import surface
from attrcheck.model.observations import Observation, Stored
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules import matching
from attrcheck.worker.execute.messages import Settings, View
from attrcheck.worker.execute.own_code import OURS
from attrcheck.worker.scenarios.scenario import CONSTRUCTOR

_MOST_JOBS_UNASKED = 4  # More would wait for the search, which is one process.
_MEMBERS_WORTH_A_JOB = 12  # Fewer take less time than the import does that a further job starts with.
_SECONDS_BETWEEN_LOOKS = 0.02  # at a job that is still importing
_SECONDS_TO_WIND_UP = 4  # CI systems kill a job about ten seconds after they ask it to stop.
# What `wrap` gets wrong is the constructor's, though the twins may be modules or inherit it from `object`.
_WRAP_AS_CONSTRUCTOR = Shared(CONSTRUCTOR, CONSTRUCTOR, surface.Member("method"), surface.Member("method"))


@contextlib.contextmanager
def prepared(
    twins: Twins, import_timeout: float, keeps_a_record: bool = False, head_start: Processes | None = None
) -> Iterator[tuple[Context, list[Runner]]]:
    """Start the probe. Its processes end with the `with` block. Raises CheckError."""
    every = matching.match_up(twins.pair._replace(members=(), listed_members=()), twins.left, twins.right)
    known = interface.of(every)
    with contextlib.ExitStack() as stack:
        scratch = head_start.scratch if head_start else stack.enter_context(scratch_folder())

        def new_runner(settings: Settings, processes: Processes | None = None) -> Runner:
            processes = processes or Processes(twins.pair, scratch, import_timeout, keeps_a_record)
            processes.interface = known
            stack.callback(processes.close)
            return Runner(processes, settings)

        first = new_runner(settings_for(every, View()), head_start)
        context = prepare(twins, every, first)
        # A further runner's processes start on first use.
        yield context, [first, *(new_runner(first.settings) for _ in range(_jobs(context) - 1))]


@contextlib.contextmanager
def started(twins: Twins, stored: Stored, plan: Plan, options: Options) -> Iterator["Stages"]:
    with prepared(twins, options.import_timeout, plan.is_on, options.head_start) as (context, runners):
        reader = footprints.Reader(runners[0].processes.scratch, context.outline.file, OURS)
        yield Stages(context, runners, stored, plan, options, reader)


def _jobs(context: Context) -> int:
    """The processes of a probe may share a server, unless it only wraps arrays and has opened nothing."""
    may_share_nothing = context.outline.library and context.outline.restarts_quickly
    usual = min(os.cpu_count() or 1, _MOST_JOBS_UNASKED) if may_share_nothing else 1
    return min(context.twins.pair.runtime.jobs or usual, len(context.twins.shared))


def _run_own_calls(member: Member, runner: Runner, turn: int) -> None:
    member.run_own_calls(runner, turn)  # The constructor has its own.


def _next_for(runner: Runner, waiting: collections.deque[Member]) -> Member | None:
    """A further job takes no member until its import is done, since the others may finish them all before that."""
    with contextlib.suppress(IndexError):
        while waiting:
            if runner.processes.has_imported(_SECONDS_BETWEEN_LOOKS):
                return waiting.popleft()
    return None


class Stages:
    def __init__(
        self,
        context: Context,
        runners: list[Runner],
        stored: Stored,
        plan: Plan,
        options: Options,
        reader: footprints.Reader,
    ) -> None:
        self.context, self.runners = context, runners
        self._stored, self._plan, self._options, self._reader = stored, plan, options, reader
        self._members: dict[str, Member] = {}  # those that are probed
        self._names: list[str] = []  # those and the reused ones
        self._tasks: list[Future[None]] = []
        self._preparation = runners[0].processes.take_footprints()
        self._context_digest = context.digest(runners[0].settings)
        plan.check_context(self._context_digest)

    @property
    def script_features(self) -> set[str]:
        return set(self._plan.script_features).union(*(runner.processes.script_features for runner in self.runners))

    def all_members(self) -> dict[str, Record]:
        """Return each member's verdict, and keep it for the next run."""
        twins, names = self.context.twins, set(self.context.twins.shared)
        # What `wrap` fails on is missing from every member's scenarios, so `--member` does not hide it.
        if twins.pair.selects(CONSTRUCTOR) or self.context.survey.faults:
            names.add(CONSTRUCTOR)
        probed = self.probe(names, self._plan.kept, self._stored)
        if self._plan.is_on:
            reader = self._reader
            start = reader.of_the_start(self.runners[0].processes.start_noted)
            preparation = reader.of(self._preparation)
            probed = {name: self._with_its_basis(self._members[name], record) for name, record in probed.items()}
            self._plan.remember(
                probed, self._names, reader, start, preparation, self._context_digest, self.script_features
            )
        return {name: probed.get(name) or self._plan.kept[name] for name in self._names}

    def probe(self, names: Collection[str], kept: Mapping[str, Record], stored: Stored) -> dict[str, Record]:
        """Return the verdicts of those members that are not kept, or whose partners have changed."""
        self._names, self._stored = [name for name in sorted(names) if self._is_listed(name)], stored
        self._members = {name: self._new_member(name) for name in self._names if name not in kept}
        self._search(list(self._members.values()), kept)
        if not self.context.outline.restarts_quickly:
            # They have shared a process, and what earlier members did to it may have decided some.
            again = {
                name: self._new_member(name) for name, each in self._members.items() if each.may_have_met_leaked_state
            }
            self._members |= again
            self._next_stage()
            self._search(list(again.values()), kept)
        self._finish()
        supplied = matching.supplied(self.context.twins)
        return {name: member.record(is_supplied=name in supplied) for name, member in self._members.items()}

    def wind_up(self) -> list[Observation]:
        """Break off the work in hand, and confirm what has been seen for a few seconds, the wrong answers first."""
        self._options.progress("Stopping", 0, None)
        for runner in self.runners:
            runner.processes.deadline = 0
        if not wait(self._tasks, _SECONDS_TO_WIND_UP).not_done:
            self._next_stage()
            self.runners[0].processes.deadline = time.monotonic() + _SECONDS_TO_WIND_UP
            with contextlib.suppress(TimeoutError, CheckError):
                for member in sorted(self._members.values(), key=lambda each: not each.may_give_a_wrong_answer):
                    member.confirm_in_haste(self.runners[0])
        found = {name: record.observation for name, record in self._plan.kept.items() if name in self._names}
        return list((found | {name: member.observation() for name, member in self._members.items()}).values())

    def _search(self, members: list[Member], kept: Mapping[str, Record]) -> None:
        assert self.context.twins.pair.runtime.probe
        for turn in range(self.context.twins.pair.runtime.probe.effort):
            own_calls = functools.partial(_run_own_calls, turn=turn)
            self._for_each("Probing", [each for each in members if each.is_probed], own_calls, Occasion.NEXT_MEMBER)
            partners = self._partners(kept, turn)
            if followers := self._with_other_partners(kept, partners) if turn == 0 else []:
                self._for_each("Probing", followers, own_calls, Occasion.NEXT_MEMBER)
                members = members + followers
            follow = functools.partial(Member.run_sequences, partners=partners)
            self._for_each(
                "Chaining", [each for each in members if each.takes_sequences], follow, Occasion.NEXT_SEQUENCES
            )
        self._for_each(
            "Shrinking", [each for each in members if each.has_new_ways], Member.shrink, Occasion.NEXT_MEMBER
        )
        # Where members have to share a process, each now runs before those that it came after.
        if pending := [member for member in reversed(members) if member.confirmation.pending]:
            self._next_stage()
            self._for_each("Confirming", pending, Member.confirm, Occasion.NEXT_MEMBER)

    def _finish(self) -> None:
        """A verdict that is kept may serve `allow` or `lock` later, so it gets what a lock needs too."""
        members, locks = list(self._members.values()), self._options.may_lock or self._plan.is_on
        reused = sum(
            bool(record.observation.agreeing) for name, record in self._plan.kept.items() if name in self._names
        )
        share = (
            locking.share_of_each(reused + sum(member.has_scenarios_to_lock for member in members)) if locks else None
        )
        unfinished = [each for each in members if each.confirmation.ways or (locks and each.has_something_to_lock)]
        self._for_each("Finishing", unfinished, functools.partial(Member.finish, share=share), Occasion.NEXT_MEMBER)

    def _partners(self, kept: Mapping[str, Record], turn: int) -> Partners:
        starts: dict[str, Sequence[Start]] = {}
        for name in self._names if not self.context.twins.are_modules else ():
            member = self._members.get(name)
            starts[name] = member.openings.starts if member else records.unpack(kept[name].starts) or ()
        return Partners(starts, self.context.inputs, turn)

    def _with_other_partners(self, kept: Mapping[str, Record], partners: Partners) -> list[Member]:
        """Return the kept members whose longer scenarios would now start otherwise, which have to be probed too."""
        plan = self._plan
        before = {
            name: records.unpack(plan.outdated[name].starts) if name in plan.outdated else None
            for name in self._members
        }
        if not plan.has_another_selection and all(
            each.openings.starts == (before[name] or ()) for name, each in self._members.items()
        ):
            return []
        reused = [name for name in self._names if name not in self._members and kept[name].partners]
        followers = [name for name in reused if kept[name].partners != partners.digest(name)]
        for name in followers:
            plan.drop(name, "a member that its longer scenarios start with has changed")
            self._members[name] = self._new_member(name)
        return [self._members[name] for name in followers]

    def _with_its_basis(self, member: Member, record: Record) -> Record:
        assert self.context.twins.pair.runtime.probe
        basis, outline = self._reader.of(member.footprints), self.context.outline
        if not outline.restarts_quickly or "mode" in outline.hooks:
            # A function behind a cache runs for one member and serves the next, and a compiler only reads functions.
            basis = basis._replace(doubt="the members share a process or a compiler")
        elif self.context.twins.pair.runtime.probe.effort > 1:
            basis = basis._replace(doubt="a greater effort builds on the other members' calls")
        basis = basis._replace(why_never=basis.why_never or member.why_never_reused)
        return record._replace(basis=basis, inputs=self._plan.inputs_of(member.name))

    def _is_listed(self, name: str) -> bool:
        """Python's own machinery is neither probed nor counted, unless `--member` names it."""
        twins, outline = self.context.twins, self.context.outline
        if name == CONSTRUCTOR and outline.library:
            return True
        return name in twins.shared and (
            name in twins.pair.members or not eligibility.is_routine(twins.shared[name], outline)
        )

    def _new_member(self, name: str) -> Member:
        context, stored = self.context, self._stored.replay(name)
        if name != CONSTRUCTOR:
            return Member(context, context.twins.shared[name], stored)
        return Constructor(
            context, _WRAP_AS_CONSTRUCTOR if context.outline.library else context.twins.shared[name], stored
        )

    def _next_stage(self) -> None:
        for runner in self.runners:
            runner.processes.prepare_for(Occasion.NEXT_STAGE)

    def _for_each(
        self, doing: str, members: Sequence[Member], work: Callable[[Member, Runner], None], occasion: Occasion
    ) -> None:
        """Have each runner take the next member that is waiting, until there is none."""
        waiting, done = collections.deque(members), itertools.count(1)  # Both are safe to share between threads.

        def take_members(runner: Runner) -> None:
            while member := _next_for(runner, waiting):
                runner.processes.prepare_for(occasion)
                work(member, runner)
                member.footprints += runner.processes.take_footprints()
                self._options.progress(f"{doing} {self.context.twins.right.name}", next(done), len(members))

        is_asked = self.context.twins.pair.runtime.jobs
        count = len(self.runners) if is_asked else 1 + len(self._members) // _MEMBERS_WORTH_A_JOB
        pool = ThreadPoolExecutor(len(self.runners))
        try:
            self._tasks = [pool.submit(take_members, runner) for runner in self.runners[:count]]
            for task in as_completed(self._tasks):
                task.result()
        finally:
            pool.shutdown(wait=False)
