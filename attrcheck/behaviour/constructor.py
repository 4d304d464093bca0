"""The member `__init__`. A constructor is given only what the factories give it, so its scenarios have no step."""

from attrcheck.behaviour.inputs.conditions import ONE_OPERAND
from attrcheck.behaviour.member import Member
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.run.runner import Runner
from attrcheck.behaviour.verdict import replay
from attrcheck.behaviour.verdict.confirm import Confirmation
from attrcheck.behaviour.verdict.log import VARIES, ResultLog, Unconfirmed
from attrcheck.model.finding import Coverage, Fact, Way
from attrcheck.model.observations import Observation, Replay
from attrcheck.model.twins import Shared
from attrcheck.worker.execute.messages import Comparison
from attrcheck.worker.scenarios.scenario import CONSTRUCTOR, Scenario


class _Log(ResultLog):
    """Each kind of array that `wrap` fails on is a way of its own."""

    def __init__(self, kinds: dict[Scenario, str]) -> None:
        super().__init__(CONSTRUCTOR)
        self._kinds = kinds

    def ways(
        self,
        scenario: Scenario,
        comparison: Comparison | None,
        is_all_its_own: bool = False,
        with_refusals: bool = False,
    ) -> list[Way]:
        ways = super().ways(scenario, comparison, is_all_its_own=True)
        if scenario not in self._kinds:
            return ways
        # Its scenario is not shrunk, since a smaller array would be of another kind.
        return [
            way._replace(fact=way.fact._replace(values=(*way.fact.values, self._kinds[scenario])), is_stated=True)
            for way in ways
        ]


class Constructor(Member):
    def __init__(self, context: Context, shared: Shared, stored: Replay) -> None:
        super().__init__(context, shared, stored)
        # The lock names the kind after the other values of a way.
        locked = [example for example in stored.differing if example.fact and context.outline.library]
        samples = [(context.inputs.from_the_lock(each.scenario.samples[0]), each.fact) for each in locked]
        kinds = {Scenario((sample,)): fact.values[-1] for sample, fact in samples if sample and fact and fact.values}
        self.log = _Log(kinds | dict(context.survey.faults))
        self.confirmation = Confirmation(self.log, context.inputs)

    @property
    def may_have_met_leaked_state(self) -> bool:
        return bool(self.confirmation.pending)

    def run_own_calls(self, runner: Runner, turn: int) -> None:
        if turn:
            return
        context = self._context
        # The survey makes the scenarios that have steps anew, and their members may be outside `--member`.
        stored = Replay(
            tuple(each for each in self._stored.differing if not each.scenario.steps), self._stored.agreeing
        )
        self.confirmation.take_replay(replay.run(stored, context, runner, self._hazards))
        scenarios = [scenario for scenario, _ in context.survey.faults]
        scenarios = scenarios or [Scenario((sample,)) for sample in context.inputs.samples]
        for scenario, comparison in zip(
            scenarios, runner.compare(scenarios, is_thorough=bool(context.survey.faults)), strict=True
        ):
            for way in self.log.ways(scenario, comparison):
                self.log.unconfirmed.setdefault(way.fact, []).append(Unconfirmed(way))

    def observation(self) -> Observation:
        observation, context = super().observation(), self._context
        if not self.is_probed:
            return observation
        doubt: Fact | None
        if context.survey.left_out:
            doubt = Fact("left-out", values=(", ".join(context.survey.left_out),))
        elif all(self.log.varying):
            doubt = VARIES
        else:
            doubt = None if context.are_instances_seen else Fact("no-visible-effect")
        tried = sorted(each.name for each in context.survey.conditions if each.category != ONE_OPERAND)
        coverage = Coverage(tuple(tried), refused=context.survey.untried)
        count = len(context.inputs.samples)
        return observation._replace(doubt=doubt, returned=(count, count), coverage=coverage)
