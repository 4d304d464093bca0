"""The behaviour check of one pair: it reuses the verdicts that still hold, and has the other members probed."""

import contextlib
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

from attrcheck.behaviour.reuse.plan import Plan
from attrcheck.behaviour.reuse.records import Record
from attrcheck.behaviour.verdict import blame
from attrcheck.errors import CheckError
from attrcheck.model.finding import Fact
from attrcheck.model.observations import Observation, Stored
from attrcheck.model.twins import Twins
from attrcheck.rules import matching
from attrcheck.system import stopping
from attrcheck.system.progress import Progress

if TYPE_CHECKING:
    from attrcheck.behaviour.run.processes import Processes


class Options(NamedTuple):
    import_timeout: float
    progress: Progress
    use_cache: bool
    may_lock: bool  # If not, probing need not choose the scenarios that a lock would keep.
    wanted: Collection[str] = ()  # if any, the patterns of the only members that a command is about
    head_start: "Processes | None" = None  # they are importing this pair's twins already


def observe(twins: Twins, stored: Stored, options: Options) -> list[Observation]:
    """Probe the shared members, and replay the lock's scenarios. Raises CheckError.

    Once the program is stopped, it returns only the ways that it can confirm at once, and no member agrees.
    """
    if not (twins.left.is_live and twins.right.is_live):
        raise CheckError("a snapshot cannot be probed: the behaviour check needs two live targets")
    found = [Observation(name) for name, shared in twins.shared.items() if not matching.is_of_every_object(shared)]
    if not stopping.exit_code():
        plan = Plan(twins, options.use_cache, stored.digest, options.wanted)
        if options.head_start:
            plan.started = options.head_start.made_at
        if (kept := plan.all_kept()) is not None:
            return observations(kept, plan)
        from attrcheck.behaviour import stages  # A run that reuses every verdict loads none of the engine.

        options.progress(f"Probing {twins.right.name}", 0, None)
        with contextlib.suppress(stopping.Stopped), stages.started(twins, stored, plan, options) as run:
            try:
                return observations(run.all_members(), plan)
            except stopping.Stopped:
                found = run.wind_up()
    return [observation._replace(doubt=Fact("stopped")) for observation in found]


def observations(records: Mapping[str, Record], plan: Plan) -> list[Observation]:
    """Blame each bad first step, and say of each member whether it was reused."""
    ways = {name: list(record.observation.ways) for name, record in records.items()}
    movable = {name: [way for way in ways[name] if way.fact in record.movable] for name, record in records.items()}
    for way, follower, first in blame.moves(movable, {name for name, each in records.items() if not each.stores_alike}):
        ways[follower].remove(way)
        if all(way.fact != other.fact for other in ways[first]):
            ways[first].append(way)
    return [
        record.observation._replace(
            ways=tuple(ways[name]), why_probed="" if name in plan.kept else plan.why_probed(name)
        )
        for name, record in records.items()
        if not record.is_missing
    ]
