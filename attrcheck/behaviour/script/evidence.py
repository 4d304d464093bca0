"""Gets what a script needs: one member's ways of differing, from its kept verdict or by probing it."""

from typing import NamedTuple

from attrcheck.behaviour import stages, sweep
from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.reuse.plan import Plan
from attrcheck.errors import CheckError
from attrcheck.model.observations import Example, Observation, Replay, Stored
from attrcheck.model.twins import Twins
from attrcheck.worker.scenarios.scenario import CONSTRUCTOR


class Evidence(NamedTuple):
    context: Context
    script_features: set[str]
    observation: Observation
    is_inexact: bool = False


def examine(twins: Twins, member: str, stored: Stored, options: sweep.Options) -> Evidence:
    """Raises CheckError."""
    plan = Plan(twins, options.use_cache, stored.digest, [member])
    with stages.started(twins, stored, plan, options) as run:
        context = run.context
        is_of_wrap = context.outline.library and member == CONSTRUCTOR
        if member not in context.twins.shared and not is_of_wrap:
            raise CheckError(f"{twins.pair.allowlist}: the twins share no member {member!r}")
        doubt = None if is_of_wrap else eligibility.why_untouched(context.twins.shared[member], context.outline)
        found = Observation(member, doubt=doubt) if doubt else _observation(run, plan, member, stored)
        return Evidence(context, run.script_features, found, run.runners[0].settings.traits.is_inexact)


def _observation(run: stages.Stages, plan: Plan, member: str, stored: Stored) -> Observation:
    """The other members are probed only if nothing else shows a difference, since one may need a longer scenario."""

    def among(observations: list[Observation]) -> Observation:
        return next((each for each in observations if each.member == member), Observation(member))

    if member in plan.kept:
        found = among(sweep.observations(plan.kept, plan))
    else:
        earlier = plan.outdated[member].observation.ways if member in plan.outdated else ()
        # One way's scenario may show another way too, and the first that does becomes its example.
        recent = sorted((way.scenario for way in earlier), key=lambda scenario: scenario.complexity)
        locked = stored.replay(member)
        known = Replay((*locked.differing, *(Example(None, scenario) for scenario in recent)), locked.agreeing)
        found = among(sweep.observations(run.probe([member], {}, stored._replace(replay=lambda _: known)), plan))
    return found if found.ways else among(sweep.observations(run.all_members(), plan))
