"""The behaviour check: findings from what probing saw."""

from collections.abc import Sequence

from attrcheck.model.finding import Doubt, Fact, Finding, Uncompared, Verdict
from attrcheck.model.observations import Observation, Trial
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.behaviour.trials import Judgement, judge


def check(twins: Twins, observations: Sequence[Observation]) -> Verdict:
    findings: list[Finding] = []
    uncompared = []
    for observation in observations:
        judged = [(trial, judge(trial)) for trial in observation.trials]
        if twins.pair.direction == "left-to-right":
            judged = [(trial, judgement) for trial, judgement in judged if 0 in judgement.worked]
        worked = any(judgement.worked for _, judgement in judged)
        first: dict[str, Finding] = {}
        for trial, judgement in judged:
            if worked and judgement.rule and not (judgement.rule == "result" and observation.varies):
                first.setdefault(judgement.rule, _finding(twins, twins.shared[observation.member], trial, judgement))
        findings += first.values()
        if why := _why_uncompared(twins, observation, [judgement for _, judgement in judged], bool(first)):
            uncompared.append(Uncompared("behaviour", observation.member, (Doubt(Fact("unprobed", values=(why,))),)))
    return Verdict(tuple(findings), tuple(uncompared), len(observations))


def _why_uncompared(twins: Twins, observation: Observation, judged: list[Judgement], differs: bool) -> str | None:
    if observation.why_not:
        return observation.why_not
    if differs:
        return None
    if observation.varies:
        return "its result varies between two runs of one twin"
    if not any(judgement.worked for judgement in judged):
        where = "either twin" if twins.pair.direction == "both" else twins.pair.labels[0]
        doubt = next((judgement.doubt for judgement in judged if judgement.doubt), None)
        return f"no call that was tried returns on {where}; " + (
            doubt or "the probe's ARGUMENTS or CALLS can supply one"
        )
    return next((judgement.doubt for judgement in judged if judgement.doubt and judgement.worked), None)


def _finding(twins: Twins, shared: Shared, trial: Trial, judgement: Judgement) -> Finding:
    assert judgement.rule
    labels, (left, right) = twins.pair.labels, judgement.shown
    at_fault = 0 if judgement.worked == (1,) else 1
    members = (shared.left, shared.right)
    place = members[at_fault] if members[at_fault].file else members[1 - at_fault]
    cause = f"on {labels[at_fault]}, {judgement.cause}" if len(judgement.worked) == 1 else judgement.cause
    fact = Fact("call", values=(trial.call, left, right, cause))
    return Finding(judgement.rule, shared.name, None, fact, place.file, place.line)
