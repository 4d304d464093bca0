"""Why a member that shows no difference still cannot be said to agree."""

from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.verdict.log import VARIES, ResultLog
from attrcheck.model.finding import Fact
from attrcheck.worker.execute.messages import TOO_LARGE
from attrcheck.worker.scenarios.scenario import CALL

# A member is uncompared if more than one in this many of its results could not be compared.
_TOLERATED_SHARE = 4


def is_mostly_random(log: ResultLog) -> bool:
    """One odd call that reads stray memory says nothing of the others."""
    return log.varied_on_both * _TOLERATED_SHARE > log.returned_on_either


def for_no_verdict(log: ResultLog, context: Context, has_unconfirmed: bool, exhausted: str | None) -> Fact | None:
    """`exhausted` is the kind of hazard at whose limit the search was given up."""
    if has_unconfirmed:
        return VARIES if all(log.varying) else Fact("does-not-repeat")
    # An option may make an array's member random, as a rate of dropout does. Its other scenarios still count.
    if log.reasons[VARIES] and not context.inputs.is_native:
        return VARIES
    if not log.returned_on_either:
        return log.reason_for_failing or Fact("never-returns")
    if exhausted:
        return Fact("cut-short", values=(exhausted,))
    if too_large := [reason for reason in log.reasons if reason.kind == TOO_LARGE]:
        return too_large[0]
    if log.reasons.total() * _TOLERATED_SHARE > log.returned_on_either:
        return log.reasons.most_common(1)[0][0]
    return None if _shows_what_it_does(log, context) else Fact("no-visible-effect")


def _shows_what_it_does(log: ResultLog, context: Context) -> bool:
    """Two calls that return None agree only if a difference in what they did would have shown."""
    if context.shows_every_change and context.are_instances_seen:
        return True
    for candidate, _ in log.agreed:
        baseline, facts = candidate.baseline, context.inputs.facts.get(candidate.scenario.samples[0])
        has_changed_the_instance = facts and facts.fresh and baseline.state != facts.fresh.state
        if candidate.is_accepted and (
            candidate.call.overload.action != CALL or baseline.result_is or has_changed_the_instance
        ):
            return True
    return False
