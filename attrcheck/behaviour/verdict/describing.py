"""What the probe's `describe` says of a few results of each member. The lock holds it, so that a change shows."""

from collections.abc import Sequence

from attrcheck.behaviour.run.hazards import Hazards
from attrcheck.behaviour.run.runner import Runner
from attrcheck.behaviour.search import corpus
from attrcheck.behaviour.verdict.log import ResultLog
from attrcheck.model.finding import Description, Fact, Way
from attrcheck.worker.execute.messages import RETURNED, RIGHT, THE_RESULT, Baseline, Look, Seen
from attrcheck.worker.scenarios.scenario import Scenario

_CALLS_TRIED, _FEWEST_KEPT, _MOST_KEPT = 24, 2, 5


def of(runner: Runner, scenarios: Sequence[Scenario]) -> list[Description]:
    """Return the descriptions of those that could be run."""
    baselines = runner.baselines(scenarios, Hazards(), RIGHT, wants_text=True, wants_description=True)
    pairs = zip(scenarios, baselines, strict=True)
    return [Description(scenario, _text(baseline)) for scenario, baseline in pairs if baseline and baseline.is_reached]


def _text(baseline: Baseline) -> str:
    return baseline.description if baseline.status == RETURNED else f"raises {baseline.error}"


def chosen(runner: Runner, log: ResultLog) -> list[Description]:
    """Return one call for each description, the plainest first. A description that varies is left out."""
    plainest, others = log.working[:1], log.working[1:]
    varied = corpus.most_varied([(each, each.features()) for each in others], _CALLS_TRIED)
    scenarios = [candidate.scenario for candidate in (*plainest, *varied)]
    again = set(of(runner, scenarios))
    steady = [description for description in of(runner, scenarios) if description in again]
    distinct = {description.text: description for description in reversed(steady)}
    kept = [each for position, each in enumerate(steady) if position < _FEWEST_KEPT or distinct[each.text] is each]
    return kept[:_MOST_KEPT]


def changes(locked: Sequence[Description], present: Sequence[Description]) -> list[Way]:
    earlier = dict(locked)
    return [
        Way(
            rule="result",
            fact=Fact("described", values=(earlier[scenario],)),
            scenario=scenario,
            sides=(Seen(RETURNED, earlier[scenario]), Seen(RETURNED, text)),
            part=THE_RESULT,
            look=Look(),
            has_new_answer=True,
        )
        for scenario, text in present
        if earlier.get(scenario, text) != text
    ]
